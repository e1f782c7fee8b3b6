"""The rounds of a live study. `run --again` starts a new round, which is named after that day's date."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from site_builder.records import Records
from site_builder.studies.ensembles.live import LiveCall


@dataclass(frozen=True)
class Round:
    """All the calls that one round might need. `date` is given to its votes, and is empty if undated."""

    date: str
    calls: Sequence[LiveCall]


def rounds_of(calls: Sequence[LiveCall], records: Records, opened: str, *, dated: bool) -> list[Round]:
    """The rounds, oldest first. The last is the current one, in which calls are due.

    A round takes the date of its earliest non-stale reply, because a changed prompt re-runs the round.

    Args:
        calls: The calls of the first round, which has no name.
        records: The study's records.
        opened: The round that `run --again` opens, if any.
        dated: Whether the votes need a date even in a single round, because the study's tables have dates.
    """
    if not (names := sorted({*records.rounds, opened} - {""})) and not dated:
        return [Round("", calls)]
    rounds: list[Round] = []
    for name in ["", *names]:
        if opened and name > opened:  # Recorded by a clock that runs ahead.
            break
        own = [_in_round(call, name, records) for call in calls] if name else calls
        times = [call.outcome.time for call in own if call.outcome.replied and call.outcome.time]
        if times or name == (opened or max(names, default="")):
            rounds.append(Round(_after(min(times, default=name)[:10], rounds), own))
    return rounds


def _in_round(call: LiveCall, name: str, records: Records) -> LiveCall:
    request = replace(call.request, round=name)
    return replace(call, request=request, outcome=records.outcome(request))


def _after(day: str, earlier: Sequence[Round]) -> str:
    """`day` if it sorts after the `earlier` rounds, or else their last date with a "(round N)" suffix."""
    if not earlier or day > earlier[-1].date:
        return day
    return f"{earlier[-1].date[:10]} (round {len(earlier) + 1})"
