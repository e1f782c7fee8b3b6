from pathlib import Path

import click

from site_builder.cli.terminal import say


@click.command("init")
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(file_okay=False, path_type=Path))
@click.option("--example", is_flag=True, help="Start with the example's content.")
@click.option("--github", is_flag=True, help="Add a workflow that checks pull requests and deploys to Pages.")
def command(folder: Path, example: bool, github: bool) -> None:
    """Start a project. Overwrites nothing."""
    from site_builder.commands.init import WORKFLOW, start_project
    from site_builder.core.phrasing import counted

    written = start_project(folder, example=example, github=github)
    say(f"Wrote {counted(len(written), 'file')} in {folder.resolve()}")
    if github:
        say(f"The top of {WORKFLOW} names the two settings that the repository needs.")
    step = "judgeboard build" if example else "judgeboard add votes.csv, or judgeboard new KIND NAME"
    say(f"Next, in that folder: {step}")
