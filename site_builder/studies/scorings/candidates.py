"""The scoring scheme itself: from a candidate's calls to its runs, its composite and its rank."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from statistics import median

from site_builder.core.values import Spend
from site_builder.studies.scorings.calls import Ask, Call, Dispute
from site_builder.studies.scorings.quartiles import iqr
from site_builder.studies.scorings.settings import Settings
from site_builder.studies.summary import shared_ranks


@dataclass(frozen=True, slots=True)
class Cell:
    """One criterion in one run. `settled` is a tie-break's score, clamped between the two."""

    criterion: str
    midpoint: Decimal | None = None
    spread: Decimal | None = None
    disputed: bool = False
    settled: Decimal | None = None

    @property
    def value(self) -> Decimal | None:
        return self.midpoint if self.settled is None else self.settled


@dataclass(frozen=True, slots=True)
class Run:
    """`tiebreak` is the spread call, where one is due. A run with a missing score has no `total`."""

    number: int
    high: Call
    low: Call
    cells: tuple[Cell, ...]
    total: Decimal | None = None
    tiebreak: Call | None = None

    @property
    def tiebreak_filters(self) -> tuple[str, ...]:
        return tuple(cell.criterion for cell in self.cells if cell.settled is not None)

    @property
    def tiebreak_used(self) -> bool:
        return bool(self.tiebreak_filters)

    @property
    def calls(self) -> tuple[Call, ...]:
        return (self.high, self.low, self.tiebreak) if self.tiebreak else (self.high, self.low)

    @property
    def spend(self) -> Spend:
        return Spend.total(call.spend for call in self.calls if call.made)


@dataclass(frozen=True, slots=True)
class Candidate:
    """With a score missing, every figure is None. `median` is the one before any third judge.

    `third_judge` is that call, where it is due. `truth` says whether the candidate should be promoted.
    """

    id: str
    runs: tuple[Run, ...]
    median: Decimal | None = None
    iqr: Decimal | None = None
    penalty: Decimal | None = None
    third_judge: Call | None = None
    tiebreak_total: Decimal | None = None
    tiebroken_median: Decimal | None = None
    composite: Decimal | None = None
    promoted: bool | None = None
    rank: int | None = None
    truth: bool | None = None
    text: Mapping[str, str] = field(default_factory=dict)

    @property
    def tiebreaks(self) -> list[Call]:
        """Each tie-break that is due, answered or not."""
        return [call for call in (*(run.tiebreak for run in self.runs), self.third_judge) if call]

    @property
    def numbered_calls(self) -> Iterator[tuple[int, Call]]:
        """Each call with its run. A third judge is asked once, so its call is in run 1."""
        for run in self.runs:
            yield from ((run.number, call) for call in run.calls)
        if self.third_judge:
            yield 1, self.third_judge

    @property
    def calls(self) -> Iterator[Call]:
        return (call for _, call in self.numbered_calls)

    @property
    def tiebreak_used(self) -> bool:
        return self.tiebreak_total is not None or any(run.tiebreak_used for run in self.runs)

    @property
    def provisional(self) -> bool:
        return self.composite is not None and not all(call.answered for call in self.tiebreaks)

    @property
    def right(self) -> bool | None:
        return None if self.truth is None or self.promoted is None else self.truth == self.promoted

    def without_text(self) -> Candidate:
        runs = tuple(
            replace(
                run,
                high=run.high.without_text(),
                low=run.low.without_text(),
                tiebreak=run.tiebreak and run.tiebreak.without_text(),
            )
            for run in self.runs
        )
        third = self.third_judge and self.third_judge.without_text()
        return replace(self, runs=runs, third_judge=third, text={})


def score(candidate_id: str, settings: Settings, ask: Ask) -> Candidate:
    """One candidate, unranked. A tie-break is asked for only when it fires."""
    runs = tuple(_run(number, settings, ask) for number in range(1, settings.runs + 1))
    totals = [run.total for run in runs if run.total is not None]
    if len(totals) < len(runs):
        return Candidate(candidate_id, runs)
    middle, width = median(totals), iqr(totals, settings.iqr)
    rule = settings.active_tie_break
    third = ask("third-judge", 1) if rule and rule.rule == "third-judge" and width >= rule.threshold else None
    its_total = sum((m.score for m in third.marks.values()), Decimal(0)) if third and third.answered else None
    tiebroken = None if its_total is None else (middle + its_total) / 2
    penalty = settings.iqr_penalty * width
    composite = (middle if tiebroken is None else tiebroken) - penalty
    promoted = None if settings.floor is None else composite >= settings.floor
    return Candidate(
        candidate_id, runs, middle, width, penalty, third, its_total, tiebroken, composite, promoted
    )


def ranked(candidates: Sequence[Candidate]) -> tuple[Candidate, ...]:
    """The same candidates in the same order, each known one with its rank."""
    ranks = shared_ranks({c.id: c.composite for c in candidates if c.composite is not None})
    return tuple(replace(candidate, rank=ranks.get(candidate.id)) for candidate in candidates)


def _run(number: int, settings: Settings, ask: Ask) -> Run:
    high, low = ask("high", number), ask("low", number)
    cells = tuple(_cell(criterion, high, low) for criterion in settings.criteria)
    if not (high.answered and low.answered):
        return Run(number, high, low, cells)
    rule, tiebreak = settings.active_tie_break, None
    if rule and rule.rule == "spread":
        disputes = {
            cell.criterion: Dispute(cell.criterion, high.marks[cell.criterion], low.marks[cell.criterion])
            for cell in cells
            if cell.spread is not None and cell.spread >= rule.threshold
        }
        if disputes:
            tiebreak = ask("spread", number, tuple(disputes.values()))
            cells = tuple(_settled(cell, disputes.get(cell.criterion), tiebreak) for cell in cells)
    total = sum((cell.value for cell in cells if cell.value is not None), Decimal(0))
    return Run(number, high, low, cells, total, tiebreak)


def _cell(criterion: str, high: Call, low: Call) -> Cell:
    if criterion not in high.marks or criterion not in low.marks:
        return Cell(criterion)
    upper, lower = high.marks[criterion].score, low.marks[criterion].score
    return Cell(criterion, (upper + lower) / 2, abs(upper - lower))


def _settled(cell: Cell, dispute: Dispute | None, tiebreak: Call) -> Cell:
    if dispute is None:
        return cell
    if cell.criterion not in tiebreak.marks:
        return replace(cell, disputed=True)
    # The judge who argues low may well have given the higher score.
    least, most = sorted((dispute.high.score, dispute.low.score))
    return replace(cell, disputed=True, settled=max(least, min(tiebreak.marks[cell.criterion].score, most)))
