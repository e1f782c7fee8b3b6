"""What may be published of a scoring: the ranking, what its tie-break did, and what it all cost."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from site_builder.auditors import Identity
from site_builder.phrasing import counted, listed, number
from site_builder.records import Usage
from site_builder.scoring.candidates import Candidate
from site_builder.scoring.histogram import Bin, histogram
from site_builder.scoring.settings import QuartileRule, Role
from site_builder.scoring.sheet import key_of
from site_builder.scoring.study import Scoring, without_tie_break
from site_builder.stats.rates import wilson
from site_builder.studies import Need, Standing, Summary
from site_builder.values import Estimate, Spend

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


@dataclass(frozen=True)
class ScoringResult:
    """`idle_tie_break` says why a tie-break that the settings name is not applied."""

    summary: Summary
    criteria: tuple[str, ...]
    scale: str
    runs: int
    floor: Decimal | None
    iqr_rule: QuartileRule
    iqr_penalty: Decimal
    candidates: tuple[Candidate, ...]
    judges: tuple[JudgeUse, ...]
    tie_break: TieBreakUse | None
    idle_tie_break: str
    histogram: tuple[Bin, ...]
    inverted: Estimate
    match: Estimate | None
    spend: Spend
    account: tuple[str, ...]
    notes: str

    @property
    def ranking(self) -> list[Candidate]:
        """From the best down, and then the unknown ones."""
        return sorted(self.candidates, key=lambda candidate: candidate.rank or len(self.candidates) + 1)

    def document(self) -> dict[str, Any]:
        return {"candidates": {candidate.id: _entry(candidate) for candidate in self.candidates}}


def _entry(candidate: Candidate) -> dict[str, Any]:
    figures = {"median": candidate.median, "iqr": candidate.iqr, "composite": candidate.composite}
    return {
        **{name: None if value is None else float(value) + 0.0 for name, value in figures.items()},
        "rank": candidate.rank,
        "promoted": candidate.promoted,
        "tiebreak_used": candidate.tiebreak_used,
        "provisional": candidate.provisional,
    }


def evaluate(study: Scoring) -> ScoringResult:
    settings, candidates = study.settings, _published(study)
    judges = tuple(_judge_use(study, role) for role in settings.judges)
    tie_break = _tie_break_use(study, candidates, judges[-1])
    third_judge = tie_break.threshold if tie_break and tie_break.use.role == "third-judge" else None
    scored = [candidate.right for candidate in candidates if candidate.right is not None]
    conclusion = " ".join(_conclusion(candidates, settings.floor, tie_break))
    summary = Summary(
        "scorings",
        study.id,
        study.title,
        conclusion,
        study.publish,
        needs=tuple(_needs(candidates)),
        measure="part",
        standings=tuple(_standings(judges)),
    )
    return ScoringResult(
        summary,
        settings.criteria,
        settings.scale_in_words,
        settings.runs,
        settings.floor,
        settings.iqr,
        settings.iqr_penalty,
        candidates,
        judges,
        tie_break,
        _idle_tie_break(study),
        histogram([c.iqr for c in candidates if c.iqr is not None], third_judge),
        _inverted(candidates),
        wilson(sum(scored), len(scored)) if scored else None,
        Spend.total(call.spend for c in candidates for call in c.calls if call.made),
        study.sources.sheet.account,
        study.sources.notes,
    )


def _published(study: Scoring) -> tuple[Candidate, ...]:
    if study.publish == "evidence":
        return study.candidates
    return tuple(candidate.without_text() for candidate in study.candidates)


def _judge_use(study: Scoring, role: Role) -> JudgeUse:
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


def _standings(uses: Sequence[JudgeUse]) -> Iterator[Standing]:
    """A scoring ranks its candidates. Its judges stand unranked, with their parts and their spend."""
    for judge in dict.fromkeys(use.judge for use in uses):
        own = [use for use in uses if use.judge == judge]
        made = [use for use in own if use.answered or use.failed]

        calls, spend = sum(use.answered + use.failed for use in made), Spend.total(use.spend for use in made)
        yield Standing(judge, "recorded", None, listed(use.part for use in own), calls, spend=spend)


def _tie_break_use(study: Scoring, candidates: Sequence[Candidate], use: JudgeUse) -> TieBreakUse | None:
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


def _idle_tie_break(study: Scoring) -> str:
    rule = study.settings.tie_break
    if rule is None or study.settings.active_tie_break:
        return ""
    return f"The {rule.rule} tie-break is {'skipped in fast mode' if rule.enabled else 'switched off'}."


def _inverted(candidates: Sequence[Candidate]) -> Estimate:
    """How often the judge who argues low gives the higher score."""
    above = [
        run.low.marks[cell.criterion].score > run.high.marks[cell.criterion].score
        for candidate in candidates
        for run in candidate.runs
        for cell in run.cells
        if cell.midpoint is not None
    ]
    return wilson(sum(above), len(above), "no criterion has both scores")


def _conclusion(
    candidates: Sequence[Candidate], floor: Decimal | None, tie_break: TieBreakUse | None
) -> Iterator[str]:
    known = [candidate for candidate in candidates if candidate.composite is not None]
    if not known:
        yield "No candidate has all its scores yet, so none is ranked."
        return
    best = [candidate for candidate in known if candidate.rank == 1]
    names, composite = listed((c.id for c in best), most=2), number(best[0].composite)
    leads = f"{names} {'leads' if len(best) == 1 else 'lead'} with a composite of {composite}"
    if floor is None:
        yield f"Of {counted(len(known), 'ranked candidate')}, {leads}."
    else:
        promoted = sum(bool(candidate.promoted) for candidate in known)
        reach = f"{'reaches' if promoted == 1 else 'reach'} the floor of {number(floor)}"
        yield f"{promoted:,} of {counted(len(known), 'ranked candidate')} {reach}, and {leads}."
    if tie_break:
        unit = "run" if tie_break.use.role == "spread" else "candidate"
        fired = f"The tie-break fired on {tie_break.fired.hits:,} of {counted(tie_break.fired.n, unit)}"
        flips = counted(len(tie_break.flips), "promotion") if tie_break.flips else "no promotion"
        yield f"{fired}." if floor is None or not tie_break.use.scores else f"{fired} and flipped {flips}."
    if provisional := sum(candidate.provisional for candidate in known):
        yield f"{counted(provisional, 'composite is', 'composites are')} provisional."
    if unknown := len(candidates) - len(known):
        yield f"{counted(unknown, 'candidate lacks', 'candidates lack')} a score and cannot be ranked."


def _needs(candidates: Sequence[Candidate]) -> Iterator[Need]:
    if stale := sum(call.stale for candidate in candidates for call in candidate.calls):
        yield Need(
            f"{counted(stale, 'call is', 'calls are')} stale: run the study again.", "index.html#judges"
        )
    if unknown := sum(candidate.composite is None for candidate in candidates):
        yield Need(f"{counted(unknown, 'candidate lacks', 'candidates lack')} a score.", "index.html#ranking")
    if provisional := sum(candidate.provisional for candidate in candidates):
        says = (
            f"{counted(provisional, 'composite is', 'composites are')} provisional for want of a tie-break."
        )
        yield Need(says, "index.html#tie-break")
