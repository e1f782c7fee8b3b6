"""Which column of a table could play which part, by the options and the headers."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from site_builder.core.problems import ContentError, Problems, quoted, suggest
from site_builder.tables.column import Column, Mask, combined, first_of_each
from site_builder.tables.formats.heading import is_unnamed
from site_builder.tables.grid import Grid
from site_builder.tables.headers import LOOSE_NAMES, NAMES, header_key, names_totals, names_truth, words
from site_builder.tables.numbers import Numbers
from site_builder.tables.options import TableOptions
from site_builder.tables.profiles import Profile
from site_builder.tables.spelling import fold, label_key


def column_flag(part: str) -> str:
    return f"--{part.removesuffix('_usd').removesuffix('_ms').replace('_', '-')}-column"


@dataclass(eq=False)
class Parts:
    """A grid while its layout is worked out.

    `also` are judges whom the caller needs beside the options'. Items that are `to_be_judged` may
    have no votes yet, so a column is a judge only if it has the declared labels.
    """

    grid: Grid
    options: TableOptions
    problems: Problems
    also: Collection[str] = ()
    to_be_judged: bool = False
    _profiles: dict[str, Profile] = field(default_factory=dict)

    @cached_property
    def numbers(self) -> Numbers:
        return Numbers(self.grid)

    @cached_property
    def told(self) -> dict[str, list[str]]:
        """The columns that the options name for each part, as far as this table has them."""
        found = {}
        for part, names in self.options.columns:
            names = [names] if isinstance(names, str) else names or []
            headers = [header for name in names if (header := self.grid.find(name))]
            if headers and len(headers) == len(names):
                found[part] = headers
        return found

    @cached_property
    def truths(self) -> list[str]:
        """The columns that may be the truth."""
        if self.options.truth is not None:
            return self.headers_among([self.options.truth])
        taken = {*self.named_judges, *(header for headers in self.told.values() for header in headers)}
        return [header for header in self.grid.columns if names_truth(header) and header not in taken]

    @cached_property
    def named_judges(self) -> list[str]:
        """The columns that the options call judges."""
        return self.headers_among([*self.options.judges, *self.options.humans, *self.also])

    def headers_among(self, names: Collection[str]) -> list[str]:
        wanted = set(map(fold, names))
        return [header for header in self.grid.columns if fold(header) in wanted]

    def candidates(self, part: str, *, loose: bool = True) -> list[str]:
        """The columns that could play a part, the likeliest first."""
        if part in self.told:
            return self.told[part]
        taken = {*self.truths, *(header for headers in self.told.values() for header in headers)}
        keys = [*NAMES.get(part, ()), *(LOOSE_NAMES.get(part, ()) if loose else ())]
        found = [header for header in self.grid.columns if header_key(header) in keys and header not in taken]
        return sorted(found, key=lambda header: keys.index(header_key(header)))

    def is_certain(self, part: str, header: str) -> bool:
        return header in self.candidates(part, loose=False)

    def profile(self, header: str) -> Profile:
        if header not in self._profiles:
            column = self.numbers.plain(self.grid.columns[header], guess=True)
            self._profiles[header] = Profile.of(column, self.options.missing)
        return self._profiles[header]

    def voted(self, labels: Column) -> Mask:
        """The cells that are neither blank nor a word that the options call missing."""
        missing = set(map(label_key, self.options.missing))
        return (
            labels.test(lambda label: label and label_key(label) not in missing)
            if missing
            else labels.test(bool)
        )

    def distinct(self, *headers: str) -> int:
        """How many different rows these columns make."""
        if len(headers) == 1:
            return self.grid.columns[headers[0]].distinct()
        return len(first_of_each(combined(*(self.grid.columns[header] for header in headers))))

    def item_candidates(self) -> list[str]:
        """The columns that could name the item: those called so, then other ids, then the item's text."""
        if "item" in self.told:
            return self.told["item"]
        taken = {header for part in NAMES if part != "item" for header in self.candidates(part)}
        others = [header for header in self.grid.columns if header not in taken]
        ids = [header for header in others if words(header)[-1:] == ("id",)]
        texts = [header for header in others if header_key(header) in ("question", "prompt", "text", "input")]
        found = list(dict.fromkeys([*self.candidates("item"), *ids])) or texts
        return [header for header in found if not self.grid.columns[header].is_blank()]

    def item_column(self, headers: Sequence[str]) -> Column:
        """The item of each row: one column, several together, or with none the row's own number."""
        columns = [self.grid.columns[header] for header in headers]
        if len(columns) == 1:
            return columns[0]
        if not columns:
            return Column([str(row + 1) for row in range(len(self.grid))], np.arange(len(self.grid)))
        rows = zip(*(column.cells() for column in columns), strict=True)
        return Column.of([" / ".join(cells) if any(cells) else "" for cells in rows])

    def require(self, part: str, what: str) -> ContentError:
        headers = [header for header in self.grid.columns if not is_unnamed(header)]
        hint = f"call it {quoted(part)}, or name it with {column_flag(part)} ({suggest('', headers)})"
        return ContentError.at(self.grid.start, f"no column is known to hold {what}", hint)


def without_footer(grid: Grid, problems: Problems) -> Grid:
    """The grid without the totals and the notes that people put under a table."""
    end, columns = len(grid), list(grid.columns.values())
    while end > max(len(grid) - 20, 1):
        row = [column[end - 1] for column in columns]
        filled = [cell for cell in row if cell]
        # An item or a criterion may be called Total too, but then other rows are likely to have that cell.
        alone = filled and np.count_nonzero(columns[row.index(filled[0])].test(filled[0].__eq__)) == 1
        if (
            alone
            and names_totals(filled[0])
            and not _looks_like_the_rest(grid, end - 1, row.index(filled[0]))
        ):
            problems.notice(
                grid.location(end - 1), f"the row {quoted(filled[0])} is taken for totals, and left out"
            )
        elif not (alone and len(filled) == 1 < len(row) and row[0] and _is_note(row[0])):
            break
        else:
            problems.notice(
                grid.location(end - 1), "this row is taken for a note under the table, and left out"
            )
        end -= 1
    return grid if end == len(grid) else grid.take(np.arange(end))


def _looks_like_the_rest(grid: Grid, row: int, but: int) -> bool:
    """Whether all of a row's other cells are words that rows above it have too."""
    others = [column for place, column in enumerate(grid.columns.values()) if place != but and column[row]]
    return bool(others) and all(
        any(map(str.isalpha, column[row])) and (column.codes[:row] == column.codes[row]).any()
        for column in others
    )


def _is_note(cell: str) -> bool:
    return " " in cell or cell.startswith(("#", "```"))
