"""What each judge of a scoring did and cost, and what its tie-break changed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from site_builder.auditors import Identity
from site_builder.core.phrasing import listed
from site_builder.core.values import Estimate, Spend
from site_builder.records import Usage
from site_builder.stats.rates import wilson
from site_builder.studies.scorings.candidates import Candidate
from site_builder.studies.scorings.settings import Role
from site_builder.studies.scorings.sheet import key_of
from site_builder.studies.scorings.study import Scoring, without_tie_break
from site_builder.studies.summary import Standing

_PARTS = {
    "high": "argues high",
    "low": "argues low",
    "third-judge": "third judge",
    "spread": "settles spreads",
}


@dataclass(frozen=True)
class JudgeUse:
    """One role. `missing` calls are due and not recorded. Only a live judge has `usage`."""

    judge: Identity
    role: Role
    answered: int
    failed: int
    missing: int
    scores: int
    mean_score: Decimal | None
    spend: Spend
    usage: Usage | None

    @property
    def part(self) -> str:
        return _PARTS[self.role]


@dataclass(frozen=True)
class TieBreakUse:
    """`fired` is of the candidates for a third judge, and of their runs for a spread.

    `flips` are the candidates whose promotion it changed, each without it and with it.
    """

    use: JudgeUse
    threshold: Decimal
    fired: Estimate
    flips: tuple[tuple[Candidate, Candidate], ...]


def judge_use(study: Scoring, role: Role) -> JudgeUse:
    calls = [call for candidate in study.candidates for call in candidate.calls if call.role == role]
    statuses = Counter(call.status for call in calls)
    scores = [mark.score for call in calls for mark in call.marks.values()]
    outcomes = [asked.outcome for asked in study.asked if asked.call.role == role]
    name, auditors = study.settings.judges[role], study.context.auditors
    # A table matches names whatever their case, so one spelled otherwise must stay as anonymous.
    spellings = (
        [name] if name in auditors.listed else [n for n in auditors.listed if key_of(n) == key_of(name)]
    )
    return JudgeUse(
        auditors.identity(next(iter(spellings), name)),
        role,
        answered=statuses["answered"],
        failed=statuses["failed"],
        missing=statuses["waiting"] + statuses["absent"],
        scores=len(scores),
        mean_score=sum(scores, Decimal(0)) / len(scores) if scores else None,
        spend=Spend.total(call.spend for call in calls if call.made),
        usage=Usage.of(outcomes) if outcomes else None,
    )


def standings(uses: Sequence[JudgeUse]) -> Iterator[Standing]:
    """A scoring ranks its candidates. Its judges stand unranked, with their parts and their spend."""
    for judge in dict.fromkeys(use.judge for use in uses):
        own = [use for use in uses if use.judge == judge]
        made = [use for use in own if use.answered or use.failed]
        calls, spend = sum(use.answered + use.failed for use in made), Spend.total(use.spend for use in made)
        yield Standing(judge, "recorded", None, listed(use.part for use in own), calls, spend=spend)


def tie_break_use(study: Scoring, candidates: Sequence[Candidate], use: JudgeUse) -> TieBreakUse | None:
    rule = study.settings.active_tie_break
    if rule is None:
        return None
    if rule.rule == "spread":
        fired = [bool(run.tiebreak) for c in candidates for run in c.runs if run.total is not None]
    else:
        fired = [bool(c.third_judge) for c in candidates if c.composite is not None]
    pairs = zip(without_tie_break(study).candidates, candidates, strict=True)
    flips = tuple((old.without_text(), new) for old, new in pairs if old.promoted != new.promoted)
    return TieBreakUse(
        use, rule.threshold, wilson(sum(fired), len(fired), "nothing is scored in full"), flips
    )
