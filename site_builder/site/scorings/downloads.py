"""CSV downloads of the scores, runs and moves (scoring steps) of all candidates together.

The pages show the same data for one candidate at a time.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from site_builder.core.phrasing import listed
from site_builder.core.values import Spend
from site_builder.site import cells
from site_builder.site.table import Column, CsvData, Table, Value
from site_builder.site.table_csv import csv_value
from site_builder.studies.scorings import ScoringResult
from site_builder.studies.scorings.candidates import Call, Run

Rows = Iterator[list[Value]]

_SCORES = ("candidate", "run", "part", "judge", "criterion", "score", "justification")
_RUNS = (
    *("Candidate", "Run", "Criterion", "High", "High note", "Low", "Low note", "Spread", "Midpoint"),
    *("Tie-break", "Tie-break note", "Counts as"),
)
_MOVES = ("Candidate", "Move", "Total", "Detail", "Cost", "move", "tiebreak_used", "tiebreak_filters")


def downloads(result: ScoringResult) -> list[Table]:
    def table(name: str, header: Sequence[str], count: int, rows: Callable[[ScoringResult], Rows]) -> Table:
        data = CsvData(count, header, partial(rows, result))
        return Table(name, f"Every {name.removesuffix('s')}", [*map(Column, header)], [], csv_data=data)

    runs = [run for candidate in result.candidates for run in candidate.runs]
    third = sum(candidate.third_judge is not None for candidate in result.candidates)
    return [
        table("scores", _SCORES, sum(stats.scores for stats in result.judges), _scores),
        table("runs", _RUNS, sum(len(run.cells) for run in runs), _runs),
        table("moves", _MOVES, len(runs) + third, _moves),
    ]


def _scores(result: ScoringResult) -> Rows:
    names = {stats.role: stats.judge.id for stats in result.judges}
    for candidate in result.candidates:
        for run, call in candidate.numbered_calls:
            for criterion, mark in call.marks.items():
                yield [
                    candidate.id,
                    run,
                    call.role,
                    names[call.role],
                    criterion,
                    mark.score,
                    mark.justification,
                ]


def _runs(result: ScoringResult) -> Rows:
    for candidate in result.ranking:
        for run in candidate.runs:
            for each in run.cells:
                tiebreak = run.tiebreak if each.disputed else None
                yield [
                    *(candidate.id, run.number, each.criterion),
                    *_mark(run.high, each.criterion),
                    *_mark(run.low, each.criterion),
                    *(each.spread, each.midpoint),
                    *(_mark(tiebreak, each.criterion) if tiebreak else (None, None)),
                    each.value,
                ]


def _mark(call: Call, criterion: str) -> tuple[Value, str]:
    if mark := call.marks.get(criterion):
        return mark.score, mark.justification
    return "failed" if call.status == "failed" else "UNKNOWN", call.reason


def _moves(result: ScoringResult) -> Rows:
    for candidate in result.ranking:
        for run in candidate.runs:
            yield [
                *(candidate.id, f"Run {run.number}", run.total, tiebreak_in_words(run), _cost(run.spend)),
                *("filter_score", str(run.tiebreak_used).lower(), "; ".join(run.tiebreak_filters)),
            ]
        if call := candidate.third_judge:
            marks = ((criterion, *_mark(call, criterion)) for criterion in result.criteria)
            detail = "\n".join(f"{criterion}: {score} {why}".strip() for criterion, score, why in marks)
            yield [
                *(candidate.id, "Third judge", candidate.tiebreak_total, detail, _cost(call.spend)),
                *("filter_score_tiebreak", None, None),
            ]


def tiebreak_in_words(run: Run) -> str:
    if run.tiebreak_used:
        return f"the tie-break settled {listed(run.tiebreak_filters)}"
    return f"tie-break due: {run.tiebreak.reason}" if run.tiebreak else ""


def _cost(spend: Spend) -> Value:
    return csv_value(cells.spend(spend))
