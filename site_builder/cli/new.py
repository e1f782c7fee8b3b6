from pathlib import Path

import click

from site_builder.cli.terminal import project_option, say


@click.command("new")
@click.argument("kind", type=click.Choice(["drill", "suite", "rubric", "ensemble", "scoring", "proposal"]))
@click.argument("name")
@project_option
def command(kind: str, name: str, project: Path) -> None:
    """Write a commented starter for a study, rubric or proposal."""
    from site_builder.commands.init import start_study

    for path in start_study(project, kind, name):
        say(f"Wrote {project / path}")
