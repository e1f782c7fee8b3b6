from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from site_builder.cli.terminal import brief_option, print_json, say, say_problems
from site_builder.cli.vote_options import Function, options_of, vote_options

if TYPE_CHECKING:
    from site_builder.commands.report import Report


def output_options(function: Function) -> Function:
    output = click.option(
        "-o",
        "--output",
        type=click.Path(path_type=Path),
        metavar="FILE",
        help="A .html, .md or .pdf, or a .csv of final labels; by default the first file's name with .html.",
    )
    as_json = click.option(
        "--json", "as_json", is_flag=True, help="Print the results document. Without -o, write no file."
    )
    return output(as_json(brief_option(function)))


@click.command("report")
@output_options
@vote_options
def command(files: tuple[Path, ...], output: Path | None, as_json: bool, brief: bool, **flags: Any) -> None:
    """Turn a file of votes into one page. No project is needed.

    FILE is a table (CSV, TSV, xlsx, JSON, JSON Lines, Parquet) or an export of promptfoo, Inspect AI,
    Label Studio, MLflow, DeepEval or Phoenix. It may be packed with gzip, and - is standard input.
    Several files are joined on the item.
    """
    from site_builder.commands.report import report

    target = target_of(files, output, as_json, brief)
    show(report(files, **options_of(flags)), target, as_json, brief)


def target_of(files: tuple[Path, ...], output: Path | None, as_json: bool, brief: bool) -> Path | None:
    """The file to write, if any. It is checked before the votes are read, which can take long."""
    from site_builder.commands.report.overwriting import check_target
    from site_builder.tables import table_name

    target = output or (
        None if as_json else Path(f"{'votes' if str(files[0]) == '-' else table_name(files[0])}.html")
    )
    if target:
        from site_builder.site.reports import suffix_of

        suffix_of(target, labels=not brief)
        check_target(target, files)
    return target


def show(made: Report, target: Path | None, as_json: bool, brief: bool) -> None:
    from site_builder.core.documents import dump_json

    for line in made.account:
        say(line)
    say_problems(made.warnings)
    say()
    for name, conclusion in made.conclusions.items():
        say(f"{name}: {conclusion}" if len(made.conclusions) > 1 else conclusion)
    if target:
        say(f"Open {made.save(target, brief=brief)}")
    if as_json:
        print_json(dump_json(made.results, indent=1))
