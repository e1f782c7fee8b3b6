from pathlib import Path

import click

from site_builder.cli.terminal import project_option, say
from site_builder.core.bundled import bundled

# Each folder of starter files is a kind. The starter of a project belongs to `init`.
_KINDS = sorted(path.name for path in (bundled("templates") / "starters").iterdir() if path.name != "project")


@click.command("new")
@click.argument("kind", type=click.Choice(_KINDS))
@click.argument("name")
@project_option
def command(kind: str, name: str, project: Path) -> None:
    """Write a commented starter for a study, rubric or proposal."""
    from site_builder.commands.init import start_study

    for path in start_study(project, kind, name):
        say(f"Wrote {project / path}")
