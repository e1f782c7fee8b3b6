from pathlib import Path

import click

from site_builder.cli.terminal import CHECK_FAILED, project_argument, say, say_problems


@click.command("check")
@project_argument
@click.option("--strict", is_flag=True, help="Also fail on a comparison or a gating trial that is unsettled.")
@click.option("--markdown", is_flag=True, help="Print the comparisons as Markdown, for a job's summary.")
def command(project: Path, strict: bool, markdown: bool) -> None:
    """Check self-tests, references, acceptance criteria, comparisons and gating trials.

    For CI: it names each check with its outcome, exits 1 if one fails, and writes no file.
    """
    from site_builder.core.problems import Problems
    from site_builder.project import load_project
    from site_builder.project.results import evaluate

    problems = Problems()
    results = evaluate(load_project(project, problems), problems)
    say_problems(problems)
    outcomes = []
    checks = {study.key: study.checks for study in results.summaries}
    for key, own in (checks | {key: (gate,) for key, gate in results.gates.items()}).items():
        say(key if own else f"{key}: nothing to check")
        for check in own:
            detail = f" ({check.detail})" if check.detail else ""
            passed = check.holds(strict=strict)
            say(f"  {'pass' if passed else 'FAIL'}  {check.says}{detail}", None if passed else "red")
            outcomes.append(passed)
    say(f"{outcomes.count(True)} passed, {outcomes.count(False)} failed")
    if markdown:
        from site_builder.site.comment import comment

        click.echo(comment(results).encode(errors="replace"), nl=False)
    if not all(outcomes):
        raise click.exceptions.Exit(CHECK_FAILED)
