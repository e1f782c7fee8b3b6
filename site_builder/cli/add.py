from pathlib import Path
from typing import Any

import click

from site_builder.cli.terminal import project_option, say, say_problems
from site_builder.cli.vote_options import options_of, vote_options


@click.command("add")
@project_option
@click.option("--name", help="The ensemble's folder; by default the first file's name.")
@click.option(
    "--judge",
    "live",
    multiple=True,
    metavar="VENDOR:MODEL",
    help="A model to ask about each item, or a live auditor's name. Repeat it for each; needs --labels.",
)
@vote_options
def command(
    files: tuple[Path, ...], project: Path, name: str | None, live: tuple[str, ...], **flags: Any
) -> None:
    """Keep a file of votes as an ensemble of the project.

    FILE and the options are those of report. With --judge, FILE is a table of items to be judged
    live. Where there is no project, one is started. Nothing is overwritten, and no model is called.
    """
    from site_builder.commands.add import add
    from site_builder.core.phrasing import listed

    added = add(project, files, options_of(flags), name=name, live=live)
    for line in added.account:
        say(line)
    say_problems(added.warnings)
    say()
    for path in added.written:
        say(f"Wrote {project / path}")
    if live:
        keys = f", set {listed(added.keys)}" if added.keys else ""
        say(f"Next: sharpen the prompt in ensemble.yaml{keys}, and run `judgeboard build --run`.")
    else:
        say("Next: run `judgeboard build`.")
