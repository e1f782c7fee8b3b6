"""Writes a table as CSV that is safe in a spreadsheet: figures are numbers, and text is never a formula."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain, islice

from site_builder.core.values import settled
from site_builder.site.table import Cell, CsvData, Table, Value

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_BATCH = 200


def table_csv(table: Table) -> str:
    """The CSV of all rows, including those not on the page. Its byte order mark tells Excel it is UTF-8."""
    return "".join(csv_parts(table))


def csv_parts(table: Table) -> Iterator[str]:
    """Yield the text of `table_csv` in batches of rows, so that a caller can stop if it grows too long."""
    data = csv_data(table)
    rows = chain([data.header] if data.header else [], data.rows())
    yield "\ufeff"
    while batch := list(islice(rows, _BATCH)):
        out = io.StringIO()
        csv.writer(out).writerows(map(_field, row) for row in batch)
        yield out.getvalue()


def csv_data(table: Table) -> CsvData:
    """The CSV data of `table`. A partial or reordered copy of the table can use it as its own download."""
    return table.csv_data or CsvData(len(table.rows), (), lambda: _rows(table))


def csv_value(cell: Cell) -> Value:
    """What a CSV holds for a cell: its value or, if it has none, its whole text."""
    return cell.whole or cell.text if cell.value is None else cell.value


def _field(value: Value) -> str | int | None:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return f"{settled(value):f}" if isinstance(value, float | Decimal) else value


def _rows(table: Table) -> Iterator[Sequence[Value]]:
    """The header and rows of the CSV. A column's intervals and notes get extra columns of their own."""
    rows = [cells for _, cells in table.normalized_rows()]
    columns: list[list[Value]] = []
    for index, column in enumerate(table.columns):
        if column.axis is None:
            columns += _columns(column.title, [row[index] for row in rows])
    return zip(*columns, strict=True)


def _columns(title: str, cells: list[Cell]) -> Iterator[list[Value]]:
    yield [title, *map(csv_value, cells)]
    if any(cell.estimate for cell in cells):
        for part in ("low", "high", "n"):
            yield [f"{title} {part}", *(getattr(cell.estimate, part, None) for cell in cells)]
    notes = [_note(cell) for cell in cells]
    if any(notes):
        yield [f"{title} note", *notes]


def _note(cell: Cell) -> str:
    if not cell.marks and not cell.note:
        return ""
    shows_interval = cell.estimate is not None and not cell.absent
    return "; ".join(filter(None, [*cell.marks, "" if shows_interval else cell.note]))
