from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import TYPE_CHECKING

import click

from site_builder.cli.terminal import INCOMPLETE, project_option, say, say_problems
from site_builder.core.phrasing import counted, dollars, spent
from site_builder.core.problems import ContentError, Problems, quoted
from site_builder.core.values import Spend

if TYPE_CHECKING:
    from site_builder.live import AuditorUsage, PlannedCalls
    from site_builder.project import Askable, Project


def _dollars(_context: click.Context, _option: click.Parameter, text: str | None) -> Decimal | None:
    if text is None:
        return None
    try:
        if 0 <= (amount := Decimal(text.removeprefix("$"))) < 10**12:
            return amount
    except InvalidOperation:
        pass
    raise click.BadParameter(f"{quoted(text)} is not an amount of dollars; write one such as 2.50")


@click.command("run")
@click.argument("names", nargs=-1, metavar="[STUDY or PROPOSAL]...")
@project_option
@click.option("--dry-run", is_flag=True, help="List who would be asked, how often and at what cost.")
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    metavar="N",
    help="Pilot on each study's first N items, and the first N cards.",
)
@click.option("--budget", callback=_dollars, metavar="USD", help="Stop before this run spends more.")
@click.option("--again", is_flag=True, help="Ask the ensembles' judges anew, as today's round.")
def command(
    names: tuple[str, ...],
    project: Path,
    dry_run: bool,
    again: bool,
    limit: int | None,
    budget: Decimal | None,
) -> None:
    """Ask live auditors for what is not yet recorded.

    This runs the commands in auditors.yaml, and may spend money. With no name it takes every study.
    """
    from site_builder.project import load_project

    problems = Problems()
    loaded = load_project(project, problems)
    _validate_trials(loaded, names, problems)
    if again:
        loaded = replace(loaded, round=datetime.now(UTC).date().isoformat())
        _require_rounds(loaded, names)
    say_problems(problems)
    if dry_run:
        _dry_run(loaded, names, limit, budget)
    elif not run_project(loaded, names, limit, budget):
        raise click.exceptions.Exit(INCOMPLETE)


def run_project(
    project: Project, names: Sequence[str] = (), limit: int | None = None, budget: Decimal | None = None
) -> bool:
    """Make the missing calls, print the usage of each auditor, and return whether the run is complete."""
    from site_builder.live import ask

    report = ask(_chosen(project, names), project.auditors, project.root, limit=limit, budget=budget)
    for entry in report.usages:
        say(_usage_line(entry), "yellow" if entry.usage.missing else None)
        if entry.advice:
            say(f"  {entry.advice}", "yellow")
    if not report.usages:
        say(_nothing_to_ask(project, limit))
    if missing := sum(entry.usage.missing for entry in report.usages):
        mend = any(entry.unusable_only for entry in report.usages)
        step = "Make the change above, then run it again." if mend else "Run it again to go on."
        say(f"The run is incomplete: {counted(missing, 'call')} still to make. {step}")
    return report.complete


def _validate_trials(project: Project, names: Sequence[str], warnings: Problems) -> None:
    """Raise any errors in the chosen proposals' trials, before the run spends money or reports success."""
    from site_builder.studies import proposals

    keys = {askable.key for askable in _chosen(project, names)}
    tried = [card for card in project.cards if card.trial and f"proposals/{card.id}" in keys]
    proposals.evaluate(tried, project.studies, warnings)


def _chosen(project: Project, names: Sequence[str]) -> list[Askable]:
    """The named studies and proposals, or all of them if none is named."""
    from site_builder.project import find_key

    askables, problems, wanted = project.askables(), Problems(), set()
    for name in names:
        with problems.collect():
            wanted.add(find_key(name, {askable.key for askable in askables}))
    problems.raise_errors()
    return [askable for askable in askables if not names or askable.key in wanted]


def _require_rounds(project: Project, names: Sequence[str]) -> None:
    """Refuse `--again` unless one of the chosen studies is an ensemble with live judges."""
    if not any(request.round for askable in _chosen(project, names) for request in askable.requests()):
        message = "--again asks the live judges of an ensemble, and none is chosen"
        raise ContentError.at(None, message, "name an ensemble that is judged live, or leave out --again")


def _nothing_to_ask(project: Project, limit: int | None) -> str:
    which = " of today's round" * bool(project.round) + (f" within --limit {limit}" if limit else "")
    return f"Nothing to ask: every call{which} is recorded."


def _usage_line(entry: AuditorUsage) -> str:
    usage = entry.usage
    parts = [f"{usage.answered:,} answered"]
    if usage.unusable:
        parts.append(f"{usage.unusable:,} unusable (most often: {usage.reasons[0][0]})")
    if usage.replies:
        parts.append(f"spend {spent(usage.spend)}")
    if usage.missing:
        parts.append(f"{usage.missing:,} missing: {entry.missing_reason}")
    return f"{entry.study}: {entry.auditor}: {', '.join(parts)}"


def _dry_run(project: Project, names: Sequence[str], limit: int | None, budget: Decimal | None) -> None:
    from site_builder.live import backlogs_of, plan, require_prices

    planned = plan(backlogs_of(_chosen(project, names), project.auditors, limit))
    for part in planned:
        say(f"{part.askable.key}: {part.auditor}: {_calls_and_cost([part])}")
        say(f"  {part.target}")
        for fault in filter(None, (part.key_problem, part.warning)):
            say(f"  {fault}", "yellow")
    if not planned:
        say(_nothing_to_ask(project, limit))
        return
    say(f"In all: {_calls_and_cost(planned)}. Nothing was asked.")
    say("Calls that depend on these answers, such as tie-breaks, are not counted.")
    if any(None in part.output_tokens and part.ceiling_usd for part in planned):
        say(
            "The likely cost assumes short replies, and a reasoning model can reach the highest. "
            "After a pilot with --limit 5, it uses the recorded lengths."
        )
    require_prices(planned, project.auditors, budget)


def _calls_and_cost(planned: Sequence[PlannedCalls]) -> str:
    calls = counted(sum(len(part.requests) for part in planned), "call")
    if stale := sum(part.stale for part in planned):
        calls += f" ({stale:,} in place of stale replies)"
    likely = Spend.of(None if (usd := part.estimate_usd) is None else float(usd) for part in planned)
    if likely.usd is None:
        return f"{calls}, cost {dollars(None)}"
    most = dollars(sum((part.ceiling_usd or Decimal(0) for part in planned), Decimal(0)))
    cost = f"about {dollars(likely.usd)} and at most {most}" if likely.usd else "free"
    return f"{calls}, {cost}" if likely.complete else f"{calls}; those with a known price {cost}"
