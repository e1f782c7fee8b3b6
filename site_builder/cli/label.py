from pathlib import Path
from typing import Any

import click

from site_builder.cli.terminal import project_option, say, say_problems


@click.command("label")
@click.argument("name", metavar="STUDY")
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="A .html, .xlsx or .csv.",
)
@click.option(
    "-n",
    "--size",
    type=click.IntRange(min=1),
    help="How many items in all; by default those drawn before, or 100.",
)
@click.option("--unlabelled", is_flag=True, help="Leave out the items that someone has labelled.")
@click.option("--show", multiple=True, metavar="COLUMN", help="Show only this text. Repeat it for each.")
@click.option("--instructions", metavar="TEXT", help="What to tell the people who label.")
@project_option
@click.option("--private", is_flag=True, help="Keep e-mail addresses in the text.")
def command(name: str, output: Path, project: Path, **options: Any) -> None:
    """Draw items at random, and write a blind sheet for people to label.

    Asking again gives the same items, and a larger -n extends them. Filled sheets go in the
    study's labelled/, and the next build takes them as the truth.
    """
    from site_builder.commands.label import label
    from site_builder.core.phrasing import counted, listed
    from site_builder.core.problems import Problems, quoted

    problems = Problems()
    written = label(project, name, output, problems, **options)
    sheet = written.sheet
    say_problems(problems)
    items = len({row.item for row in sheet.rows})
    say(f"Wrote {output}: {items:,} of {counted(written.population, 'item')}, drawn at random.")
    if written.shown:
        say(f"It shows {listed(map(quoted, written.shown))}.")
    if written.hidden:
        say(f"It leaves out {listed(map(quoted, written.hidden))}, which may sway people; --show chooses.")
    if written.swaps_pairs:
        say("The two answers are in a random order, which the build turns back.")
    for criterion, options_of in sheet.options.items():
        offered = listed((quoted(option.name) for option in options_of), most=12) or "any number"
        say(f"Labels{f' for {criterion}' if criterion else ''}: {offered}.")
    say(f"Next: put each person's filled sheet or download in {written.folder}, and run `judgeboard build`.")
