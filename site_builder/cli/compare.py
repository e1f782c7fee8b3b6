from pathlib import Path
from typing import Any

import click

from site_builder.cli.report import output_options, show, target_of
from site_builder.cli.terminal import CHECK_FAILED, say
from site_builder.cli.vote_options import options_of, vote_options


@click.command("compare")
@output_options
@click.option("--strict", is_flag=True, help="Also exit 1 if the comparison is unsettled.")
@vote_options
def command(
    files: tuple[Path, ...], output: Path | None, as_json: bool, brief: bool, strict: bool, **flags: Any
) -> None:
    """Tell whether a new version of a judge is better or worse. Exits 1 if it is worse.

    Name two judges with --before and --after, or give two files, the earlier version first. Their judges
    are paired by name, and a third file can hold the truth. A .md output fits a pull request's comment.
    """
    from site_builder.commands.report import compare

    target = target_of(files, output, as_json, brief)
    made = compare(files, **options_of(flags))
    show(made, target, as_json, brief)
    if not made.passed(strict=strict):
        if made.passed():
            say("This fails under --strict, since a regression is not ruled out.", "red")
        raise click.exceptions.Exit(CHECK_FAILED)
