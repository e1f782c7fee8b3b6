"""Builds grids from data frames, and from rows that are Python or JSON objects."""

import json
import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time
from itertools import chain, islice
from typing import Any

import numpy as np

from site_builder.core.documents.document import MAX_DEPTH, too_deep
from site_builder.core.problems import ContentError, Location, Problems
from site_builder.tables.formats.structure import columns_by_header, empty_file, recognised_roles, with_header
from site_builder.tables.grid import CellsBuilder, Grid
from site_builder.tables.spelling import tidy

_BATCH = 1024
NO_LINES = np.zeros(0, dtype=np.int32)


def cell_text(value: object) -> str:
    """A value as the text of a CSV cell. None, NaN and pandas' NA and NaT are blank."""
    if isinstance(value, str):
        return value
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, float | np.floating):
        # A column of whole numbers turns into floats as soon as one of them is missing.
        return "" if math.isnan(value) else str(value).removesuffix(".0")
    if isinstance(value, date | time):
        midnight = isinstance(value, datetime) and value.time() == time()
        return value.isoformat().partition("T")[0] if midnight else str(value)
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str, skipkeys=True) if value else ""
    return str(value)


def grid_of_records(
    records: Iterable[tuple[int, Any]], blank: Grid, problems: Problems, known: Collection[str] = ()
) -> Grid:
    """A grid from (line, row) pairs. The rows are all mappings, or all lists with the header first."""
    records = iter(records)
    first = next(records, None)
    if first is None:
        raise empty_file(blank.start)
    builder, keys = CellsBuilder(blank.start), dict[str, None]()
    listed = isinstance(first[1], list | tuple)
    for batch in _batches(chain([first], records)):
        if listed:
            rows = [
                list(map(cell_text, _checked_row(row, list | tuple, blank.start, line)))
                for line, row in batch
            ]
            builder.add_rows(rows, [line for line, _ in batch])
            continue
        flat = _flattened(batch, blank.start)
        keys |= dict.fromkeys(chain.from_iterable(flat))
        _add_objects(builder, flat, keys, [line for line, _ in batch])
    cells = builder.finish()
    if listed:
        return with_header(cells, blank, problems, known)
    start = blank.start.at(first[0])
    return Grid(
        blank.name,
        blank.form,
        start,
        columns_by_header([tidy(key) for key in keys], cells.columns, start),
        cells.lines,
    )


def _add_objects(
    builder: CellsBuilder, rows: list[dict[str, str]], keys: Collection[str], lines: list[int]
) -> None:
    """Add a batch of rows to `builder`. Mostly empty rows are added sparsely, which is faster."""
    if 4 * sum(map(len, rows)) > len(rows) * len(keys):
        builder.add_columns([[row.get(key, "") for row in rows] for key in keys], lines)
        return
    columns: dict[str, dict[int, str]] = {key: {} for key in keys}
    for index, row in enumerate(rows):
        for key, cell in row.items():
            columns[key][index] = cell
    builder.add_sparse(list(columns.values()), lines)


def grid_of_data(data: Any, name: str, problems: Problems) -> Grid:
    """A grid from a data frame, a mapping of columns, or rows. Rows count from 1, as `<name>:1`."""
    start = Location(f"<{name}>")
    if columns := _columns(data):
        return _grid_of_columns(columns, Grid(name, "a data frame", start, {}, NO_LINES))
    if not isinstance(data, Iterable) or isinstance(data, str | bytes):
        raise TypeError(f"votes come as a path, rows or a data frame, not as {type(data).__name__}")
    rows = (row._asdict() if hasattr(row, "_asdict") else row for row in data)
    return grid_of_records(
        _with_default_header(enumerate(rows, 1)), Grid(name, "rows", start, {}, NO_LINES), problems
    )


def _with_default_header(rows: Iterator[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
    """Add the header item, judge, label to rows of three values that have no header."""
    for line, row in islice(rows, 1):
        if (
            isinstance(row, list | tuple)
            and len(row) == 3
            and "item" not in recognised_roles(list(map(cell_text, row)), ())
        ):
            yield line, ("item", "judge", "label")
        yield line, row
    yield from rows


def _columns(data: Any) -> list[tuple[Any, Any]]:
    """The headers and columns of a frame from pandas, Polars, Arrow or the like; none for plain rows."""
    if isinstance(data, Mapping):
        return list(data.items())
    if hasattr(data, "column_names"):
        return [(header, data[header]) for header in data.column_names]
    if hasattr(data, "reset_index") and hasattr(data, "columns"):
        index = data.index
        levels = [(header or "", index.get_level_values(level)) for level, header in enumerate(index.names)]
        kept = [(header, cells) for header, cells in levels if header not in data.columns]
        return [*kept, *data.items()]
    return [(header, data[header]) for header in getattr(data, "columns", ())]


def _grid_of_columns(columns: list[tuple[Any, Any]], blank: Grid) -> Grid:
    lists = [_as_list(cells) for _, cells in columns]
    if len(set(map(len, lists))) > 1:
        raise ContentError.at(blank.start, "the columns differ in length", "give each a cell for every row")
    builder = CellsBuilder(blank.start)
    for top in range(0, len(lists[0]), _BATCH):
        batch = [list(map(cell_text, cells[top : top + _BATCH])) for cells in lists]
        builder.add_columns(batch, range(top + 1, top + 1 + len(batch[0])))
    cells = builder.finish()
    if not len(cells.lines):
        raise empty_file(blank.start)
    parts = (header if isinstance(header, tuple) else (header,) for header, _ in columns)
    header = [tidy(" ".join(map(cell_text, part))) for part in parts]
    return Grid(
        blank.name,
        blank.form,
        blank.start,
        columns_by_header(header, cells.columns, blank.start),
        cells.lines,
    )


def _as_list(cells: Any) -> Sequence[Any]:
    for method in ("to_pylist", "to_list", "tolist"):
        if hasattr(cells, method):
            return list(getattr(cells, method)())
    if isinstance(cells, str | Mapping) or not isinstance(cells, Iterable):
        raise TypeError(f"a column is a list of cells, not {type(cells).__name__}")
    return list(cells)


def _batches(records: Iterator[tuple[int, Any]]) -> Iterator[list[tuple[int, Any]]]:
    while batch := list(islice(records, _BATCH)):
        yield batch


def _checked_row(row: Any, shape: Any, start: Location, line: int) -> Any:
    if not isinstance(row, shape):
        hint = 'write each as an object, such as {"item": "q1", "judge": "a", "label": "pass"}'
        raise ContentError.at(start.at(line), "this is not a row of the table", hint)
    return row


def _flattened(batch: list[tuple[int, Any]], start: Location) -> list[dict[str, str]]:
    """Each row's cells by column. Most batches hold only text, and need no conversion cell by cell."""
    rows = [row for _, row in batch]
    if set(map(type, rows)) == {dict}:
        parts = chain(chain.from_iterable(rows), chain.from_iterable(map(dict.values, rows)))
        if set(map(type, parts)) == {str}:
            return rows
    return [_flatten(_checked_row(row, Mapping, start, line), start, line) for line, row in batch]


def _flatten(row: Mapping[Any, Any], start: Location, line: int, depth: int = 0) -> dict[str, str]:
    """A row's cells by column. A nested object gives columns named `outer.inner`."""
    if depth > MAX_DEPTH:
        raise too_deep(start.at(line))
    cells = {}
    for key, value in row.items():
        if isinstance(value, str):
            cells[str(key)] = value
        elif isinstance(value, Mapping):
            cells |= {
                f"{key}.{inner}": cell for inner, cell in _flatten(value, start, line, depth + 1).items()
            }
        else:
            cells[str(key)] = cell_text(value)
    return cells
