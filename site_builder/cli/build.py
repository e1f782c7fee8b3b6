from collections import Counter
from pathlib import Path

import click

from site_builder.cli.terminal import INCOMPLETE, print_json, project_argument, say, say_problems


@click.command("build")
@project_argument
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), metavar="DIR", help="Write here, not to public/."
)
@click.option("--run", is_flag=True, help="First ask live auditors for what is not yet recorded.")
@click.option("--strict", is_flag=True, help="Turn warnings into errors.")
@click.option("--private", is_flag=True, help="Show real names and unpublished studies. Needs -o.")
@click.option("--json", "as_json", is_flag=True, help="Print the results document on standard output.")
def command(
    project: Path, output: Path | None, run: bool, strict: bool, private: bool, as_json: bool
) -> None:
    """Run every study and write the site."""
    from site_builder.commands.build import build, output_folder
    from site_builder.core.documents import dump_json

    complete = True
    if run:
        from site_builder.cli.run import run_project
        from site_builder.core.problems import Problems
        from site_builder.project import load_project

        output_folder(project, output, private=private)  # Refused before any money is spent.
        complete = run_project(load_project(project, Problems()))
    built = build(project, output, strict=strict, private=private)
    for key, conclusion in built.conclusions.items():
        say(f"{key}: {conclusion}")
    if statuses := Counter(proposal["status"] for proposal in built.results["proposals"].values()):
        say(f"proposals: {', '.join(f'{count} {status}' for status, count in statuses.items())}")
    say_problems(built.warnings)
    say(f"Open {built.index}")
    if as_json:
        print_json(dump_json(built.results, indent=1))
    if not complete:
        raise click.exceptions.Exit(INCOMPLETE)
