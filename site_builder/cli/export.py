from pathlib import Path

import click

from site_builder.cli.terminal import brief_option, project_option, say, say_problems


@click.command("export")
@click.argument("name", metavar="[STUDY or PROPOSAL]", required=False)
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="A .html, .md or .pdf, or a .csv for an ensemble's final labels.",
)
@project_option
@click.option("--private", is_flag=True, help="Show real names and unpublished studies.")
@click.option("--worksheet", is_flag=True, help="A drill's sheet without its key, and a blank CSV beside it.")
@click.option("--auditor", metavar="NAME", help="One rater's feedback on a drill.")
@brief_option
def command(
    name: str | None,
    output: Path,
    project: Path,
    private: bool,
    worksheet: bool,
    auditor: str | None,
    brief: bool,
) -> None:
    """Write a study, a proposal or the whole board as one file."""
    from site_builder.commands.export import export
    from site_builder.core.problems import Problems

    if worksheet + (auditor is not None) + brief > 1:
        raise click.UsageError("--worksheet, --auditor and --brief do not go together")
    problems = Problems()
    written = export(
        project, name, output, problems, private=private, worksheet=worksheet, auditor=auditor, brief=brief
    )
    say_problems(problems)
    for path in written:
        say(f"Wrote {path}")
