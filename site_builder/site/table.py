"""Tables as data, so that each one can be drawn, sorted and downloaded in the same way."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from site_builder.core.values import Estimate
from site_builder.site.axis import Axis

Tone = Literal["good", "warn", "bad", "neutral"]
Value = str | int | float | Decimal | None


@dataclass(frozen=True)
class Column:
    """`term` is the slug of a heading in the methods. `wide` suits sentences.

    With an `axis`, the column draws each cell's estimate as an interval plot, and stays out of the CSV.
    """

    title: str
    numeric: bool = False
    term: str | None = None
    wide: bool = False
    axis: Axis | None = None


@dataclass(frozen=True)
class Cell:
    """`text` is shown; `value`, if any, is sorted by and downloaded. `cells` makes the usual ones.

    `note` is a smaller second line, and `marks` are small labels. An `absent` cell holds a word in
    place of a value, and sorts last. An `estimate` adds its interval and n to the CSV.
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


@dataclass(frozen=True)
class Row:
    """A row that needs an `id` to link to, `facets` for the filters, or to stand `apart`, as a total does."""

    cells: Sequence[Cell | str]
    id: str | None = None
    facets: Mapping[str, str] = field(default_factory=dict)
    apart: bool = False


@dataclass(frozen=True)
class Whole:
    """All of a long table of which the page shows a part. `rows` is called only if the CSV is written."""

    count: int
    header: Sequence[str]
    rows: Callable[[], Iterable[Sequence[Value]]]


@dataclass(frozen=True)
class Table:
    """`name` is unique on its page, and is the table's id and its CSV's name; pass data through `slug`.

    `heading` is the column that names each row. `empty` is said in place of a table with no rows.
    Rows past `limit` are in the CSV only, so put the most telling first.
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
    whole: Whole | None = None

    @property
    def count(self) -> int:
        return self.whole.count if self.whole else len(self.rows)

    @property
    def shown(self) -> int:
        return min(len(self.rows), self.limit)

    def filled(self, limit: int | None = None) -> list[tuple[Row, list[Cell]]]:
        """Each row with its cells, whichever short form it was given in."""
        rows = [row if isinstance(row, Row) else Row(row) for row in self.rows[:limit]]
        if any(len(row.cells) != len(self.columns) for row in rows):
            raise ValueError(f"a row of the table {self.name} does not fit its columns")
        return [(row, [Cell(cell) if isinstance(cell, str) else cell for cell in row.cells]) for row in rows]
