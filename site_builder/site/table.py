"""Tables as data, so that every table is rendered, sorted and downloaded in the same way."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from site_builder.core.values import Estimate
from site_builder.site.axis import Axis
from site_builder.studies.summary import Tone as Tone

Value = str | int | float | Decimal | None


@dataclass(frozen=True)
class Column:
    """A table column. `term` links its title to that heading of the methods page; `wide` suits sentences.

    With an `axis`, the column draws each cell's estimate as an interval plot, and is left out of the CSV.
    """

    title: str
    numeric: bool = False
    term: str | None = None
    wide: bool = False
    axis: Axis | None = None


@dataclass(frozen=True)
class Cell:
    """A table cell. The page shows `text`; sorting and the CSV use `value`, if there is one.

    `note` is a smaller second line, and `marks` are small labels. An `absent` cell shows a word in place of
    a value, and sorts last. An `estimate` adds its interval and n to the CSV. If `text` is cut short, the CSV
    has `whole` instead. The `cells` module has constructors for the common cases.
    """

    text: str
    value: Value = None
    note: str = ""
    path: str | None = None
    tone: Tone | None = None
    marks: tuple[str, ...] = ()
    absent: bool = False
    code: bool = False
    estimate: Estimate | None = None
    whole: str = ""


@dataclass(frozen=True)
class Row:
    """A row with options: an `id` to link to, `facets` to filter by, or `apart` to style it as a total."""

    cells: Sequence[Cell | str]
    id: str | None = None
    facets: Mapping[str, str] = field(default_factory=dict)
    apart: bool = False


@dataclass(frozen=True)
class CsvData:
    """The complete data for the CSV of a table that is shown only in part.

    `rows` is called lazily. If `header` is empty, it is the first of the rows.
    """

    count: int
    header: Sequence[str]
    rows: Callable[[], Iterable[Sequence[Value]]]


@dataclass(frozen=True)
class Table:
    """A table. `name` is its HTML id and CSV file name: unique on the page, and a `slug` if from user data.

    `heading` is the index of the column that names each row. `empty` is shown instead of a table with no
    rows. Rows past `limit` are only in the CSV, so put the most important first.
    """

    name: str
    caption: str
    columns: Sequence[Column]
    rows: Sequence[Row | Sequence[Cell | str]]
    note: str = ""
    empty: str = "Nothing to show."
    heading: int = 0
    sortable: bool = True
    limit: int = 500
    csv_data: CsvData | None = None

    @property
    def count(self) -> int:
        return self.csv_data.count if self.csv_data else len(self.rows)

    @property
    def shown(self) -> int:
        return min(len(self.rows), self.limit)

    def normalized_rows(self, limit: int | None = None) -> list[tuple[Row, list[Cell]]]:
        """The first `limit` rows, with plain sequences converted to `Row` and strings to `Cell`."""
        rows = [row if isinstance(row, Row) else Row(row) for row in self.rows[:limit]]
        if any(len(row.cells) != len(self.columns) for row in rows):
            raise ValueError(f"a row of the table {self.name} does not fit its columns")
        return [(row, [Cell(cell) if isinstance(cell, str) else cell for cell in row.cells]) for row in rows]
