"""Reads headers of several rows: those of survey exports, and judges' names above their criteria."""

from collections.abc import Sequence
from itertools import pairwise

from site_builder.tables.headers import header_key
from site_builder.tables.spelling import label_key, number_of

Row = list[str]


def survey_header(rows: Sequence[Row]) -> tuple[int, int, Row] | None:
    """Detect a survey export's multi-row header. Returns (first row index, last row index, column names).

    Qualtrics writes a row of names, a row of questions and, in a CSV, a row of import ids. SurveyMonkey
    writes a row of questions, and under each question either its sub-questions or the word "Response".
    """
    for index, row in enumerate(rows[1:], 1):
        if 2 * sum("ImportId" in cell[:15] for cell in row) > sum(map(bool, row)):
            return (top := max(index - 2, 0)), index, rows[top]
    for index, (names, questions) in enumerate(pairwise(rows)):
        # Under `StartDate` stands `Start Date`.
        pairs = zip(names[:30], questions, strict=False)
        restated = {header_key(a) for a, b in pairs if a != b and header_key(a) == header_key(b)}
        if restated & {"startdate", "responseid", "recordeddate"}:
            return index, index + 1, names
        if names[:2] == ["Respondent ID", "Collector ID"] and not any(questions[:2]):
            spans = _spans(names)
            parts = ["" if part.endswith("Response") else part for part in questions]
            return (
                index,
                index + 1,
                [
                    f"{span} [{part}]" if part else name
                    for span, name, part in zip(spans, names, parts, strict=True)
                ],
            )
    return None


def joined_header(rows: Sequence[Row], top: int) -> tuple[int, Row] | None:
    """Join a two-row header, such as judges' names above repeated criteria, into one name per column.

    `top` is the index of either row. Returns the lower row's index and the names, or None if there is no such
    header.
    """
    for lower in (top, top + 1):
        if 0 < lower < len(rows) - 1 and (header := _joined(rows[lower - 1], rows[lower], rows[lower + 1 :])):
            return lower, header
    return None


def _spans(row: Row) -> Row:
    """Fill each blank cell from its left neighbour: a merged cell is saved as its text, then blanks."""
    spans = row[:1]
    for cell in row[1:]:
        spans.append(cell or spans[-1])
    return spans


def _joined(upper: Row, lower: Row, body: Sequence[Row]) -> Row | None:
    repeated = {name for name in lower if name and lower.count(name) > 1} if len(lower) <= 2_000 else set()
    if len(repeated) < 2 or any(number_of(label_key(name)) is not None for name in repeated):
        return None
    if any(repeated.intersection(row) for row in body):
        return None
    spans = _spans(upper)
    over = [span for span, name in zip(spans, lower, strict=True) if name in repeated]
    header = [
        f"{span} {name}" if name in repeated else name or own
        for span, own, name in zip(spans, upper, lower, strict=True)
    ]
    names = [name for name in header if name]
    return header if all(over) and len(set(over)) < len(over) and len(set(names)) == len(names) else None
