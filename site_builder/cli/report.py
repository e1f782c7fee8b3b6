from pathlib import Path
from typing import Any

import click

from site_builder.cli.terminal import print_json, say, say_problems
from site_builder.cli.vote_options import options_of, vote_options


@click.command("report")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A .html, .md or .pdf, or a .csv of the final labels; by default the first file's name with .html.",
)
@click.option(
    "--json", "as_json", is_flag=True, help="Print the results document. Without -o, write no file."
)
@vote_options
def command(files: tuple[Path, ...], output: Path | None, as_json: bool, **flags: Any) -> None:
    """Turn a file of votes into one page. No project is needed.

    FILE is a table (CSV, TSV, xlsx, JSON, JSON Lines, Parquet) or an export of promptfoo, Inspect AI,
    Label Studio, MLflow, DeepEval or Phoenix. It may be packed with gzip, and - is standard input.
    Several files are joined on the item.
    """
    from site_builder.commands.report import report
    from site_builder.commands.report.overwriting import check_target
    from site_builder.core.documents import dump_json
    from site_builder.tables import table_name

    target = output or (
        None if as_json else Path(f"{'votes' if str(files[0]) == '-' else table_name(files[0])}.html")
    )
    if target:
        from site_builder.site.reports import suffix_of

        suffix_of(target, labels=True)
        check_target(target, files)
    made = report(files, **options_of(flags))
    for line in made.account:
        say(line)
    say_problems(made.warnings)
    say()
    for name, conclusion in made.conclusions.items():
        say(f"{name}: {conclusion}" if len(made.conclusions) > 1 else conclusion)
    if target:
        say(f"Open {made.save(target)}")
    if as_json:
        print_json(dump_json(made.results, indent=1))
