from pathlib import Path

import click

from site_builder.cli.terminal import CHECK_FAILED, project_argument, say, say_problems


@click.command("check")
@project_argument
def command(project: Path) -> None:
    """Check self-tests, references and acceptance criteria.

    For CI: it names each check with its outcome, exits 1 if one fails, and writes nothing.
    """
    from site_builder.core.problems import Problems
    from site_builder.project import load_project
    from site_builder.project.results import evaluate

    problems = Problems()
    results = evaluate(load_project(project, problems), problems)
    say_problems(problems)
    outcomes = []
    for study in results.summaries:
        say(study.key if study.checks else f"{study.key}: nothing to check")
        for check in study.checks:
            detail = f" ({check.detail})" if check.detail else ""
            say(
                f"  {'pass' if check.passed else 'FAIL'}  {check.says}{detail}",
                None if check.passed else "red",
            )
            outcomes.append(check.passed)
    say(f"{outcomes.count(True)} passed, {outcomes.count(False)} failed")
    if not all(outcomes):
        raise click.exceptions.Exit(CHECK_FAILED)
