"""Evaluates a scoring: the ranking, the effect of the tie-break, and the cost."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from site_builder.core.phrasing import counted, listed, number
from site_builder.core.values import Estimate, Spend
from site_builder.stats.rates import wilson
from site_builder.studies.scorings.candidates import Candidate
from site_builder.studies.scorings.histogram import Bin, histogram
from site_builder.studies.scorings.judges import (
    JudgeStats,
    TieBreakStats,
    judge_stats,
    standings,
    tie_break_stats,
)
from site_builder.studies.scorings.settings import QuartileRule, Settings
from site_builder.studies.scorings.study import Scoring
from site_builder.studies.summary import Figure, Headline, Need, Summary


@dataclass(frozen=True)
class ScoringResult:
    """The publishable result of a scoring.

    `inactive_tie_break` says why a configured tie-break is not applied. `inverted` is how often the low
    judge scored above the high judge, and `match` is how often the decision equals the truth. `account`
    describes how the score table was read.
    """

    summary: Summary
    criteria: tuple[str, ...]
    scale: str
    runs: int
    floor: Decimal | None
    kill_if: str | None
    iqr_rule: QuartileRule
    iqr_penalty: Decimal
    candidates: tuple[Candidate, ...]
    judges: tuple[JudgeStats, ...]
    tie_break: TieBreakStats | None
    inactive_tie_break: str
    histogram: tuple[Bin, ...]
    inverted: Estimate
    match: Estimate | None
    spend: Spend
    account: tuple[str, ...]
    notes: str

    @property
    def decides(self) -> bool:
        """Whether the study promotes or rejects candidates, as well as ranking them."""
        return self.floor is not None or self.kill_if is not None

    @property
    def ranking(self) -> list[Candidate]:
        """The candidates, best first, with the unranked ones last."""
        return sorted(self.candidates, key=lambda candidate: candidate.rank or len(self.candidates) + 1)

    def document(self) -> dict[str, Any]:
        """The scoring's entry in `results.json`."""
        return {"candidates": {candidate.id: _candidate_json(candidate) for candidate in self.candidates}}


def _candidate_json(candidate: Candidate) -> dict[str, Any]:
    figures = {"median": candidate.median, "iqr": candidate.iqr, "composite": candidate.composite}
    return {
        **{name: None if value is None else float(value) + 0.0 for name, value in figures.items()},
        "rank": candidate.rank,
        "promoted": candidate.promoted,
        "vetoed": candidate.vetoed,
        "tiebreak_used": candidate.tiebreak_used,
        "provisional": candidate.provisional,
    }


def evaluate(study: Scoring) -> ScoringResult:
    settings, candidates = study.settings, tuple(map(study.published, study.candidates))
    judges = tuple(judge_stats(study, role) for role in settings.judges)
    tie_break = tie_break_stats(study, candidates, judges[-1])
    third_judge = tie_break.threshold if tie_break and tie_break.stats.role == "third-judge" else None
    scored = [candidate.right for candidate in candidates if candidate.right is not None]
    match = wilson(sum(scored), len(scored)) if scored else None
    sentences = list(_conclusion(candidates, settings, tie_break))
    summary = Summary(
        "scorings",
        study.id,
        study.title,
        " ".join(sentences),
        study.publish,
        needs=tuple(_needs(candidates)),
        measure="part",
        standings=tuple(standings(judges)),
        headline=_headline(candidates, match, sentences[0]),
    )
    return ScoringResult(
        summary,
        settings.criteria,
        settings.scale_in_words,
        settings.runs,
        settings.floor,
        settings.kill_if,
        settings.iqr,
        settings.iqr_penalty,
        candidates,
        judges,
        tie_break,
        _inactive_tie_break(study),
        histogram([c.iqr for c in candidates if c.iqr is not None], third_judge),
        _inverted(candidates),
        match,
        Spend.total(call.spend for c in candidates for call in c.calls if call.made),
        study.sources.table.account,
        study.sources.notes,
    )


def _headline(candidates: Sequence[Candidate], match: Estimate | None, line: str) -> Headline:
    ranked = sum(candidate.composite is not None for candidate in candidates)
    decided = [candidate.promoted for candidate in candidates if candidate.promoted is not None]
    figure = (
        (match and Figure("Match with the truth", match))
        or Figure.of_count("Candidates promoted", sum(decided), len(decided))
        or Figure.of_count("Candidates ranked", ranked, len(candidates))
    )
    if ranked < len(candidates):
        return Headline("incomplete", "warn", line, figure)
    if any(candidate.provisional for candidate in candidates):
        return Headline("provisional", "warn", line, figure)
    return Headline("all scored", "neutral", line, figure)


def _inactive_tie_break(study: Scoring) -> str:
    rule = study.settings.tie_break
    if rule is None or study.settings.active_tie_break:
        return ""
    return f"The {rule.rule} tie-break is {'skipped in fast mode' if rule.enabled else 'switched off'}."


def _inverted(candidates: Sequence[Candidate]) -> Estimate:
    """The share of score pairs in which the judge who argues low gave the higher score."""
    above = [
        run.low.marks[cell.criterion].score > run.high.marks[cell.criterion].score
        for candidate in candidates
        for run in candidate.runs
        for cell in run.cells
        if cell.midpoint is not None
    ]
    return wilson(sum(above), len(above), "no criterion has both scores")


def _conclusion(
    candidates: Sequence[Candidate], settings: Settings, tie_break: TieBreakStats | None
) -> Iterator[str]:
    known = [candidate for candidate in candidates if candidate.composite is not None]
    if not known:
        yield "No candidate has all its scores yet, so none is ranked."
        return
    floor, leads = settings.floor, _leaders(known)
    if settings.kill_if:
        yield from _under_veto(known, floor)
    elif floor is None:
        yield f"Of {counted(len(known), 'ranked candidate')}, {leads}."
    else:
        promoted = sum(bool(candidate.promoted) for candidate in known)
        reach = f"{'reaches' if promoted == 1 else 'reach'} the floor of {number(floor)}"
        yield f"{promoted:,} of {counted(len(known), 'ranked candidate')} {reach}, and {leads}."
    if tie_break:
        unit = "run" if tie_break.stats.role == "spread" else "candidate"
        fired = f"The tie-break fired on {tie_break.fired.hits:,} of {counted(tie_break.fired.n, unit)}"
        flips = counted(len(tie_break.flips), "promotion") if tie_break.flips else "no promotion"
        decides = floor is not None or settings.kill_if
        yield f"{fired} and flipped {flips}." if decides and tie_break.stats.scores else f"{fired}."
    if provisional := sum(candidate.provisional for candidate in known):
        yield f"{counted(provisional, 'composite is', 'composites are')} provisional."
    if unknown := len(candidates) - len(known):
        yield f"{counted(unknown, 'candidate lacks', 'candidates lack')} a score and cannot be ranked."


def _leaders(candidates: Sequence[Candidate]) -> str:
    top = max(c.composite for c in candidates if c.composite is not None)
    best = [candidate.id for candidate in candidates if candidate.composite == top]
    return f"{listed(best, most=2)} {'leads' if len(best) == 1 else 'lead'} with a composite of {number(top)}"


def _under_veto(known: Sequence[Candidate], floor: Decimal | None) -> Iterator[str]:
    """The opening sentences of a study with a `kill_if`: how many candidates are promoted and vetoed."""
    promoted = [candidate for candidate in known if candidate.promoted]
    count = f"{len(promoted):,} of {counted(len(known), 'ranked candidate')}"
    leads = f", and of those {_leaders(promoted)}" if promoted else ""
    yield f"{count} {'is' if len(promoted) == 1 else 'are'} promoted{leads}."
    vetoed = sum(bool(c.vetoed) for c in known if floor is None or (c.composite or 0) >= floor)
    above = "" if floor is None else f" at or above the floor of {number(floor)}"
    yield f"The veto kills {counted(vetoed, 'candidate') if vetoed else 'no candidate'}{above}."
    if undecided := sum(candidate.promoted is None for candidate in known):
        yield f"Its rule has no value on {counted(undecided, 'candidate')}."


def _needs(candidates: Sequence[Candidate]) -> Iterator[Need]:
    if stale := sum(call.stale for candidate in candidates for call in candidate.calls):
        yield Need(f"{counted(stale, 'call is', 'calls are')} stale: run the study again.", "judges.html")
    if unknown := sum(candidate.composite is None for candidate in candidates):
        yield Need(f"{counted(unknown, 'candidate lacks', 'candidates lack')} a score.", "ranking.html")
    if provisional := sum(candidate.provisional for candidate in candidates):
        says = (
            f"{counted(provisional, 'composite is', 'composites are')} provisional for want of a tie-break."
        )
        yield Need(says, "consistency.html#tie-break")
