"""The scoring scheme: from the judges' calls on a candidate to its run totals, composite and rank."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from statistics import median
from typing import Literal, Protocol

from site_builder.core.values import Spend
from site_builder.studies.scorings.settings import QuartileRule, Role, Settings
from site_builder.studies.summary import shared_ranks

# `failed`: the judge was asked and gave no usable score, which is final. `waiting`: `run` has yet to ask.
# `absent`: the score is in no table, and the judge cannot be asked for it.
CallStatus = Literal["answered", "failed", "waiting", "absent"]


@dataclass(frozen=True, slots=True)
class Mark:
    """One judge's score on one criterion."""

    score: Decimal
    justification: str = ""


@dataclass(frozen=True, slots=True)
class Call:
    """One judge's answer on one candidate in one run, read from a table or from a record.

    `marks` are keyed by criterion, and are complete only if the status is `answered`. `made` is true if the
    judge was really called, so that `spend` counts. `reason` explains a missing answer, and is safe to
    publish.
    """

    role: Role
    status: CallStatus
    marks: Mapping[str, Mark] = field(default_factory=dict)
    made: bool = False
    spend: Spend = field(default_factory=Spend)
    reason: str = ""
    stale: bool = False

    @property
    def answered(self) -> bool:
        return self.status == "answered"

    def without_text(self) -> Call:
        """A copy without the justifications."""
        return replace(self, marks={name: Mark(mark.score) for name, mark in self.marks.items()})


@dataclass(frozen=True, slots=True)
class Dispute:
    """A criterion on which the high and low scores differ by at least the spread threshold."""

    criterion: str
    high: Mark
    low: Mark


class Ask(Protocol):
    """A function that looks up one judge's scores for a candidate, in a score table or in the records."""

    def __call__(self, role: Role, run: int, disputes: Sequence[Dispute] = ()) -> Call:
        """Look up the answer of the judge in `role` for `run`, on the `disputes` or else on all criteria."""


@dataclass(frozen=True, slots=True)
class Cell:
    """The scores on one criterion in one run.

    `settled` is the tie-break judge's score, clamped between the high judge's and the low judge's scores.
    """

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
    """One repetition of the scoring of a candidate. `total` is None if a score is missing.

    `tiebreak` is the extra call made when the two judges' scores are too far apart (the `spread` rule).
    """

    number: int
    high: Call
    low: Call
    cells: tuple[Cell, ...]
    total: Decimal | None = None
    tiebreak: Call | None = None

    @property
    def tiebreak_filters(self) -> tuple[str, ...]:
        """The criteria that the tie-break settled in this run."""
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
    """A candidate's runs and the figures computed from them, which are None if any score is missing.

    `median` is the median run total before any tie-break by a third judge, and `third_judge` is that judge's
    call, if the tie-break was triggered. `vetoed` is whether the study's `kill_if` rule is true for this
    candidate. `truth` is whether the candidate should be promoted.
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
    vetoed: bool | None = None
    rank: int | None = None
    truth: bool | None = None
    text: Mapping[str, str] = field(default_factory=dict)

    @property
    def medians(self) -> list[Decimal] | None:
        """For each criterion, the median over the runs of the tie-break score, or else the midpoint."""
        return None if self.composite is None else [median(row) for row in self._by_criterion("value")]

    @property
    def mean_spreads(self) -> list[Decimal] | None:
        """For each criterion, the mean over the runs of the gap between the high and the low score."""
        if self.composite is None:
            return None
        return [sum(row, Decimal(0)) / len(row) for row in self._by_criterion("spread")]

    def _by_criterion(self, figure: str) -> Iterator[list[Decimal]]:
        for cells in zip(*(run.cells for run in self.runs), strict=True):
            yield [getattr(cell, figure) for cell in cells]

    @property
    def tiebreaks(self) -> list[Call]:
        """The call of every tie-break that fired, whether or not it was answered."""
        return [call for call in (*(run.tiebreak for run in self.runs), self.third_judge) if call]

    @property
    def numbered_calls(self) -> Iterator[tuple[int, Call]]:
        """Every call with its run number. The third judge is asked only once, which counts as run 1."""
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
        """Whether a tie-break was triggered but is unanswered, so the composite does not include it."""
        return self.composite is not None and not all(call.answered for call in self.tiebreaks)

    @property
    def right(self) -> bool | None:
        return None if self.truth is None or self.promoted is None else self.truth == self.promoted

    def without_text(self) -> Candidate:
        """A copy without the candidate's text and the judges' justifications."""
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
    """Compute all of a candidate's figures except its rank. A tie-break is asked for only if it fires."""
    runs = tuple(_run(number, settings, ask) for number in range(1, settings.runs + 1))
    totals = [run.total for run in runs if run.total is not None]
    if len(totals) < len(runs):
        return Candidate(candidate_id, runs)
    middle, total_iqr = median(totals), iqr(totals, settings.iqr)
    rule = settings.active_tie_break
    third = (
        ask("third-judge", 1) if rule and rule.rule == "third-judge" and total_iqr >= rule.threshold else None
    )
    third_total = (
        sum((m.score for m in third.marks.values()), Decimal(0)) if third and third.answered else None
    )
    tiebroken = None if third_total is None else (middle + third_total) / 2
    penalty = settings.iqr_penalty * total_iqr
    composite = (middle if tiebroken is None else tiebroken) - penalty
    promoted = None if settings.floor is None else composite >= settings.floor
    return Candidate(
        candidate_id, runs, middle, total_iqr, penalty, third, third_total, tiebroken, composite, promoted
    )


def ranked(candidates: Sequence[Candidate]) -> tuple[Candidate, ...]:
    """The candidates in their original order, with a rank set on each that has a composite."""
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


def iqr(totals: Sequence[Decimal], rule: QuartileRule) -> Decimal:
    """The interquartile range of run totals, in exact decimals.

    The rule `linear` interpolates the quartiles as numpy does by default. The rule `range` takes the
    medians of the lower and upper halves, leaving out the middle value of an odd count.
    """
    ordered, half = sorted(totals), len(totals) // 2
    if not half:
        return Decimal(0)
    if rule == "range":
        return median(ordered[-half:]) - median(ordered[:half])
    return _quartile(ordered, 3) - _quartile(ordered, 1)


def _quartile(ordered: Sequence[Decimal], which: int) -> Decimal:
    below, quarters = divmod(which * (len(ordered) - 1), 4)
    return ordered[below] + (ordered[below + 1] - ordered[below]) * quarters / 4
