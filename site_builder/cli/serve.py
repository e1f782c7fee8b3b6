from contextlib import suppress
from pathlib import Path

import click

from site_builder.cli.terminal import project_argument, say, say_problems


@click.command("serve")
@project_argument
@click.option(
    "--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0 takes a free one."
)
def command(project: Path, port: int) -> None:
    """Preview the site, and reload it on each change.

    It is served from memory on 127.0.0.1, and content errors show in the page. `build` writes public/.
    """
    from site_builder.commands.serve import Preview, serve
    from site_builder.project import find_settings

    find_settings(project)
    preview = Preview(project)

    def report_build() -> None:
        say_problems(preview.problems)
        say("Waiting for a mend." if preview.errors else "Built.")

    preview.refresh()
    report_build()
    with suppress(KeyboardInterrupt):
        serve(preview, port, lambda address: say(f"Serving on {address} (Ctrl+C stops it)"), report_build)
