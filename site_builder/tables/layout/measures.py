"""Reads the columns that measure a vote: its confidence, cost and latency."""

from __future__ import annotations

import numpy as np

from site_builder.core.problems import Problem, quoted
from site_builder.tables.column import Column, Mask
from site_builder.tables.confidence import as_probabilities
from site_builder.tables.headers import LATENCY_IN_SECONDS, header_key
from site_builder.tables.layout.source_table import SourceTable
from site_builder.tables.limits import truncated
from site_builder.tables.model import Remark
from site_builder.tables.spelling import PLACEHOLDERS, SPREADSHEET_ERRORS, fold, label_key, number_of


def measure_column(table: SourceTable, role: str, header: str, remarks: list[Remark]) -> Column:
    """Read the column of one of the `MEASURES` as plain numbers. An assumed unit is noted in `remarks`."""
    return (
        _confidence(table, header) if role == "confidence" else _cost_or_latency(table, role, header, remarks)
    )


def probabilities(table: SourceTable, header: str) -> tuple[Column, Mask]:
    """A column as probabilities, with a mask of the cells that are not valid ones."""
    plain = table.numbers.plain(table.grid.columns[header], guess=True)
    return as_probabilities(plain, table.options.missing)


def _confidence(table: SourceTable, header: str) -> Column:
    column, bad = probabilities(table, header)
    _refuse_cells(table, header, bad, "write the confidence from 0 to 1, or in percent, or leave it blank")
    return column


def _refuse_cells(table: SourceTable, header: str, bad: Mask, hint: str) -> None:
    grid, rows = table.grid, np.flatnonzero(bad)
    found = (
        Problem(grid.location(row), f"{quoted(header)} is {quoted(grid.columns[header][row])}", hint)
        for row in rows
    )
    table.problems.add(*truncated(found, len(rows)))


def _cost_or_latency(table: SourceTable, role: str, header: str, remarks: list[Remark]) -> Column:
    """A cost or latency column as plain dollars or milliseconds. An unreadable cell is an error."""
    grid = table.grid
    column = table.numbers.plain(grid.columns[header], units=True)
    amounts = [_amount(value) for value in column.values]
    unknown = {"", *PLACEHOLDERS, *SPREADSHEET_ERRORS, *map(fold, table.options.missing)}
    bad = [
        amount is None and fold(value) not in unknown
        for amount, value in zip(amounts, column.values, strict=True)
    ]
    hint = f"write {'dollars' if role == 'cost_usd' else 'the time'} as a number from 0, or leave it blank"
    _refuse_cells(table, header, column.spread(np.array(bad)), hint)
    scale = _milliseconds_in(table, header, amounts, remarks) if role == "latency_ms" else 1
    return column.renamed(["" if amount is None or not scale else repr(amount * scale) for amount in amounts])


def _milliseconds_in(
    table: SourceTable, header: str, amounts: list[float | None], remarks: list[Remark]
) -> int:
    """Milliseconds for each unit of a latency column; 0 if neither header nor values show the unit."""
    key = header_key(header)
    if key.endswith(tuple(LATENCY_IN_SECONDS)):
        return 1000
    known = [amount for amount in amounts if amount]
    if key.endswith("ms") or "latency_ms" in table.configured or not known:
        return 1
    if np.median(known) >= 100:
        remarks.append(Remark("Latency is taken to be in milliseconds."))
        return 1
    message = f"{quoted(header)} may be in seconds or in milliseconds, and is left out"
    table.problems.warn(table.grid.start, message, "end its header in latency_s or latency_ms")
    return 0


def _amount(text: str) -> float | None:
    number = None if "%" in text else number_of(text) or number_of(label_key(text))
    return number if number is not None and number >= 0 else None
