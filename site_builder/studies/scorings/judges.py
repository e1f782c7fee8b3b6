"""The calls and spend of each judge of a scoring, and the effect of its tie-break."""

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
from site_builder.studies.scorings.score_table import name_key
from site_builder.studies.scorings.settings import Role
from site_builder.studies.scorings.study import Scoring, without_tie_break
from site_builder.studies.summary import Standing

_ROLE_NAMES = {
    "high": "argues high",
    "low": "argues low",
    "third-judge": "third judge",
    "spread": "settles spreads",
}


@dataclass(frozen=True)
class JudgeStats:
    """The calls made in one role. `missing` counts calls that are needed but not recorded.

    `usage` (tokens and latency) is None unless the judge is live.
    """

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
        """The role in words, such as "argues high"."""
        return _ROLE_NAMES[self.role]


@dataclass(frozen=True)
class TieBreakStats:
    """How often the tie-break fired, and which decisions it changed. `stats` describes its judge.

    `fired` is a share of candidates for the third-judge rule, and of runs for the spread rule. `flips` has
    a pair (without the tie-break, with it) for each candidate whose promotion it changed.
    """

    stats: JudgeStats
    threshold: Decimal
    fired: Estimate
    flips: tuple[tuple[Candidate, Candidate], ...]


def judge_stats(study: Scoring, role: Role) -> JudgeStats:
    calls = [call for candidate in study.candidates for call in candidate.calls if call.role == role]
    statuses = Counter(call.status for call in calls)
    scores = [mark.score for call in calls for mark in call.marks.values()]
    outcomes = [live.outcome for live in study.live_calls if live.call.role == role]
    name, auditors = study.settings.judges[role], study.context.auditors
    # A judge's id is its key in `auditors.yaml`, even if the settings spell that differently.
    spellings = (
        [name] if name in auditors.listed else [n for n in auditors.listed if name_key(n) == name_key(name)]
    )
    return JudgeStats(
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


def standings(judges: Sequence[JudgeStats]) -> Iterator[Standing]:
    """The judges' leaderboard rows, with their roles and spend. They have no score or rank."""
    for judge in dict.fromkeys(stats.judge for stats in judges):
        own = [stats for stats in judges if stats.judge == judge]
        made = [stats for stats in own if stats.answered or stats.failed]
        calls, spend = (
            sum(stats.answered + stats.failed for stats in made),
            Spend.total(stats.spend for stats in made),
        )
        yield Standing(judge, "recorded", None, listed(stats.part for stats in own), calls, spend=spend)


def tie_break_stats(
    study: Scoring, candidates: Sequence[Candidate], stats: JudgeStats
) -> TieBreakStats | None:
    rule = study.settings.active_tie_break
    if rule is None:
        return None
    if rule.rule == "spread":
        fired = [bool(run.tiebreak) for c in candidates for run in c.runs if run.total is not None]
    else:
        fired = [bool(c.third_judge) for c in candidates if c.composite is not None]
    pairs = zip(without_tie_break(study).candidates, candidates, strict=True)
    flips = tuple((study.published(old), new) for old, new in pairs if old.promoted != new.promoted)
    return TieBreakStats(
        stats, rule.threshold, wilson(sum(fired), len(fired), "nothing is scored in full"), flips
    )
