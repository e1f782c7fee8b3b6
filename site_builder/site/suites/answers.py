"""Lays out the answers to one case: a row per entrant or, with many entrants, grouped by distinct answer."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from site_builder.core.documents import dump_json
from site_builder.core.phrasing import listed
from site_builder.site import cells
from site_builder.site.suites import wording
from site_builder.site.suites.differences import contrast
from site_builder.site.table import Cell, Column, Row, Table
from site_builder.site.table_csv import csv_data
from site_builder.studies.suites import CaseResult, CaseVerdict, SuiteResult
from site_builder.studies.suites.expectations import is_number

_MAX_ENTRANTS_IN_ROWS = 12
# The most fields that fit across a printed page.
_MAX_FIELDS = 5
_MAX_EXPECTED = 1_000
_WRONG = "wrong"


@dataclass(frozen=True)
class Answers:
    """The answers to one case, ready for the template. `whole` is the full table, which supplies the CSV.

    With few entrants, `tables` is `whole` split by columns. With many, `expected` and `groups` are set
    instead. `groups` pairs each outcome with its distinct answers, each as (answer in words, who gave it).
    """

    whole: Table
    tables: Sequence[Table] = ()
    expected: str = ""
    groups: Sequence[tuple[Cell, Sequence[tuple[str, str]]]] = ()


@dataclass(frozen=True)
class _Answer:
    """A verdict with its cells, and the names of the entrants that share it."""

    verdict: CaseVerdict
    outcome: Cell
    fields: Sequence[Cell]
    names: list[str]


def answers(result: SuiteResult, case: CaseResult, entrants: Sequence[Cell]) -> Answers:
    """Lay out the answers to `case`. `entrants` has a name cell for each of `result.entrants`, in order."""
    fields = list(dict.fromkeys([*(wanted.field for wanted in case.expectations), *result.compared]))
    expected = [
        Cell(wording.shortened(text, _MAX_EXPECTED), whole=text) if text else cells.absent("not checked")
        for text in map(case.expected, fields)
    ]
    distinct: dict[int, _Answer] = {}
    rows = [Row(["Expected", "", *expected], apart=True)]
    for entrant, name in zip(result.entrants, entrants, strict=True):
        verdict = entrant.verdicts[case.id]
        if (key := id(verdict)) not in distinct:
            answered = [_answer_cell(case, verdict, field) for field in fields]
            distinct[key] = _Answer(verdict, wording.verdict_cell(verdict, verdict.reason), answered, [])
        answer = distinct[key]
        answer.names.append(name.text)
        rows.append(Row([name, answer.outcome, *answer.fields]))
    columns = [Column("Entrant"), Column("Outcome", term="case-outcome"), *map(Column, fields)]
    whole = Table("answered", "Expected and answered", columns, rows, sortable=False)
    if len(entrants) <= _MAX_ENTRANTS_IN_ROWS:
        return Answers(whole, _split(whole))
    by_field = dict(zip(fields, expected, strict=True))
    wanted = "; ".join(f"{field}: {cell.text}" for field, cell in by_field.items())
    return Answers(whole, expected=wanted, groups=_grouped(distinct.values(), by_field))


def _answer_cell(case: CaseResult, verdict: CaseVerdict, field: str) -> Cell:
    if verdict.status in ("errored", "unanswered"):
        return cells.absent("stale" if verdict.stale else "none")
    if field not in verdict.answered:
        return Cell("left out", tone="bad") if field in verdict.wrong else cells.absent("left out")
    value = verdict.answered[field]
    text, figure = dump_json(value), value if is_number(value) else None
    if field not in verdict.wrong:
        return Cell(wording.shortened(text, wording.MAX_VALUE), figure, whole=text)
    given, wanted = contrast(case, field, value)
    is_whole = (given, wanted) == (text, case.expected(field))
    return Cell(given, figure, _WRONG if is_whole else f"{_WRONG}, expected {wanted}", tone="bad", whole=text)


def _split(whole: Table) -> list[Table]:
    """Tables that fit a printed page, each with the entrant, the outcome and some of the fields."""
    fields = len(whole.columns) - 2
    width = math.ceil(fields / math.ceil(fields / _MAX_FIELDS))
    tables: list[Table] = []
    for start in range(2, len(whole.columns), width):
        kept = [0, 1, *range(start, min(start + width, len(whole.columns)))]
        rows = [replace(row, cells=[own[index] for index in kept]) for row, own in whole.normalized_rows()]
        part = replace(whole, columns=[whole.columns[index] for index in kept], rows=rows)
        if tables:
            part = replace(
                part, name=f"{whole.name}-{len(tables) + 1}", caption=f"{whole.caption}, continued"
            )
        tables.append(replace(part, csv_data=csv_data(whole)))
    return tables


def _grouped(
    answers: Iterable[_Answer], expected: Mapping[str, Cell]
) -> list[tuple[Cell, list[tuple[str, str]]]]:
    """Group the answers by outcome, with passes last and rarer answers first.

    If many entrants gave the final answer in that order, they are counted instead of named.
    """
    names: dict[tuple[Cell, str], list[str]] = {}
    for answer in answers:
        names.setdefault((answer.outcome, _in_words(answer, expected)), []).extend(answer.names)
    order = sorted(names, key=lambda key: (key[0].tone == "good", len(names[key])))
    groups: dict[Cell, list[tuple[str, str]]] = {}
    for key in order:
        who = listed(names[key])
        if key is order[-1] and len(names[key]) > _MAX_ENTRANTS_IN_ROWS:
            who = f"{'all' if len(order) == 1 else 'the other'} {len(names[key]):,} entrants"
        groups.setdefault(key[0], []).append((key[1], who))
    return list(groups.items())


def _in_words(answer: _Answer, expected: Mapping[str, Cell]) -> str:
    """Describe an answer: its wrong fields or, if none, the fields not written exactly as expected."""
    if answer.verdict.status in ("errored", "unanswered"):
        return "no answer"
    wrong = answer.verdict.wrong
    parts = [
        f"{field}: {cell.text}{cell.note.removeprefix(_WRONG)}"
        for (field, wanted), cell in zip(expected.items(), answer.fields, strict=True)
        if (field in wrong if wrong else cell.whole != wanted.whole)
    ]
    return "; ".join(parts) or "as expected"
