"""Finds a table among a file's rows: skips titles and footers, and checks row widths against the header."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from site_builder.core.phrasing import counted
from site_builder.core.problems import ContentError, Location, Problem, Problems, quoted
from site_builder.tables.column import Column, Mask
from site_builder.tables.formats.header_rows import joined_header, survey_header
from site_builder.tables.grid import Cells, Grid
from site_builder.tables.headers import header_key, is_index, names_totals, names_truth, role_named
from site_builder.tables.limits import truncated
from site_builder.tables.spelling import fold, label_key, number_of

_ROWS_SEARCHED = 50
_RULE = re.compile(r"(:?-{2,}:?|={3,})?")
UNNAMED = "(no header, column {})"
_REPEATED = re.compile(r"(.*) \(column (\d+), named like column (\d+)\)", re.DOTALL)


@dataclass(frozen=True)
class Repeat:
    """A column, at position `number`, that repeats the `header` of the column at position `first`."""

    header: str
    first: int
    number: int
    column: Column

    def problem(self, start: Location) -> Problem:
        message = f"columns {self.first} and {self.number} are both called {quoted(self.header)}"
        return Problem(start, message, "give each column its own header")


def empty_file(start: Location) -> ContentError:
    return ContentError.at(
        start.at(1), "the file is empty", "give it a header and a row for each vote or item"
    )


def recognised_roles(row: Sequence[str], known: Collection[str]) -> set[str]:
    """The roles (item, judge, truth...) and the `known` headers that a row's cells name."""
    cells = [cell for cell in row[:200] if len(cell) < 60 and not cell.endswith(":")]
    roles = {"truth" if names_truth(cell) else role_named(cell) for cell in cells}
    return {role for role in roles if role} | (set(map(header_key, cells)) & set(map(header_key, known)))


def with_header(
    cells: Cells, blank: Grid, problems: Problems, known: Collection[str] = (), *, ragged: bool = False
) -> Grid:
    """Find the header row in `cells`, and return the grid below it.

    `blank` supplies the grid's name, form and file. `ragged` allows rows of any width, as a workbook's are.
    """
    if not len(cells.lines):
        raise empty_file(blank.start)
    rows = [cells.row(row) for row in range(min(len(cells.lines), _ROWS_SEARCHED))]
    top, last, header = survey_header(rows) or (only := _header_row(rows, known), only, rows[only])
    start = blank.start.at(int(cells.lines[top]))
    form = blank.form + (f", with the header on line {start.line}" if top else "")
    if last > top:
        form = f"{blank.form}, with a survey's {last - top + 1} header rows"
    elif joined := joined_header(rows, top):
        (last, header), form = joined, f"{blank.form}, with two header rows joined"
    width = int(cells.widths[top : last + 1].max())
    body = cells.take(_data_rows(cells, last, rows[top], start, problems))
    if not ragged:
        if _has_row_names(body, width):
            header, width = ["", *header[:-1]], width + 1
        _check_widths(body, header[:width], start, problems)
    return Grid(
        blank.name, form, start, columns_by_header(header, body.columns, start), body.lines, blank.separator
    )


def columns_by_header(header: Sequence[str], columns: Sequence[Column], start: Location) -> dict[str, Column]:
    """Map headers to columns. A column with no header gets a placeholder, or is dropped if empty.

    A repeated header is marked, for `without_repeats` to find.
    """
    found: dict[str, Column] = {}
    indexes: dict[str, int] = {}
    for index, (written, column) in enumerate(zip(header, columns, strict=True), 1):
        name = " ".join(written.split())
        if is_index(name):
            if not column.is_blank():
                found[UNNAMED.format(index)] = column
        elif (first := indexes.setdefault(fold(name), index)) != index:
            found[f"{name} (column {index}, named like column {first})"] = column
        else:
            found[name] = column
    return found


def without_repeats(grid: Grid) -> tuple[Grid, list[Repeat]]:
    """Drop columns with duplicate headers, keeping the first non-blank one. Also returns those dropped."""
    columns: dict[str, Column] = {}
    spelled, repeats = {fold(header): header for header in grid.columns}, []
    for header, column in grid.columns.items():
        if (marked := _REPEATED.fullmatch(header)) and (first := spelled.get(fold(marked[1]))) in columns:
            if columns[first].is_blank():
                columns[first], column = column, columns[first]
            repeats.append(Repeat(marked[1], int(marked[3]), int(marked[2]), column))
        else:
            columns[header] = column
    return replace(grid, columns=columns), repeats


def refuse_repeats(grid: Grid) -> None:
    """Raise an error if any header is repeated. For tables in which every column may be used."""
    if repeats := without_repeats(grid)[1]:
        raise ContentError(*(repeat.problem(grid.start) for repeat in repeats))


def is_unnamed(header: str) -> bool:
    return header.startswith(UNNAMED.partition("{")[0])


def _header_row(rows: list[list[str]], known: Collection[str]) -> int:
    """The header row's index: the first full-width row, unless another row has more recognised headers."""
    filled = [[cell for cell in row if cell] for row in rows]
    sizes = sorted(map(len, filled))
    usual = sizes[len(sizes) // 2]
    could_be = [
        row
        for row, cells in enumerate(filled)
        if len(set(cells)) >= min(2, sizes[-1])
        and not re.match(r"# ?\w.* |//", cells[0])
        and cells[0][-1] != ":"
    ]
    spanning = [row for row in could_be if len(filled[row]) >= usual - (not rows[row][0])]
    best = spanning[0] if spanning else could_be[0] if could_be else 0
    score = len(recognised_roles(rows[best], known))
    for row in could_be:
        roles, cells = recognised_roles(rows[row], known), filled[row]
        distinct = len(set(cells)) == len(cells)
        if row < best:
            # Rows wider than their header are a fault to report, not a sign that it is a title.
            wins = len(roles) >= max(score, 1) + (2 * len(cells) <= usual) and not _is_setting(cells)
        else:
            repairs = len(roles) == score and _repeats(filled[best]) and distinct
            names_item = "item" in roles or bool(known and roles - recognised_roles(rows[row], ()))
            wins = (
                names_item
                and (len(roles) > score or repairs)
                and distinct
                and not (score and _has_number(cells))
            )
        if wins:
            best, score = row, len(roles)
    return best


def _is_setting(cells: list[str]) -> bool:
    """Whether a row reads like `Model, gpt-4` in a block of settings above the table."""
    return len(cells) == 2 and not (role_named(cells[1]) or names_truth(cells[1]))


def _repeats(cells: list[str]) -> bool:
    return any(len(list(batch)) > 1 for _, batch in groupby(cells))


def _has_number(cells: list[str]) -> bool:
    return any(number_of(label_key(cell)) is not None for cell in cells)


def _data_rows(cells: Cells, top: int, header: list[str], start: Location, problems: Problems) -> Mask:
    """A mask of the rows below the header, excluding a separator row of dashes and repeats of the header."""
    wanted = np.arange(len(cells.lines)) > top
    if top + 1 < len(wanted) and all(_RULE.fullmatch(cell) for cell in cells.row(top + 1)):
        wanted[top + 1] = False
    again = wanted.copy()
    for name, column in zip(header, cells.columns, strict=True):
        if again.any():
            again &= column.codes == column.values.index(name)
    if again.any() and len(header) > 1:
        problems.notice(
            start.at(int(cells.lines[again.argmax()])), "the header stands here again, and is passed over"
        )
        wanted &= ~again
    return wanted


def _has_row_names(body: Cells, width: int) -> bool:
    """Whether every row starts with a row number that the header has no cell for, as R writes them."""
    if len(body.columns) != width + 1 or len(body.lines) < 2 or not (body.widths == width + 1).all():
        return False
    first = body.columns[0].tally()
    return bool(body.columns[-1].tally()) and len(first) == len(body.lines) and all(map(str.isdigit, first))


def _check_widths(body: Cells, header: list[str], start: Location, problems: Problems) -> None:
    spills = np.zeros(len(body.lines), dtype=bool)
    for column in body.columns[len(header) :]:
        spills |= column.test(bool)
    size = max(index for index, name in enumerate(header, 1) if name)

    def uneven(row: int) -> tuple[Location, str]:
        cells = counted(int(body.widths[row]), "cell")
        return start.at(int(body.lines[row])), f"this row has {cells}, and the header has {len(header)}"

    if spills.any():
        hint = "put quotes around a cell that holds the separator, or give every column a header"
        found = (Problem(*uneven(int(row)), hint) for row in np.flatnonzero(spills))
        raise ContentError(*truncated(found, int(spills.sum())))
    short = np.flatnonzero((body.widths < size) & (body.widths > 1))
    if len(short):
        location, message = uneven(short[0])
        more = f" ({counted(len(short), 'row')} are short)" if len(short) > 1 else ""
        problems.warn(
            location, message + more, "the last cells are taken as blank, so check that none is left out"
        )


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
    """Whether every filled cell of a row, except in column `but`, is a word seen earlier in its column."""
    others = [column for index, column in enumerate(grid.columns.values()) if index != but and column[row]]
    return bool(others) and all(
        any(map(str.isalpha, column[row])) and (column.codes[:row] == column.codes[row]).any()
        for column in others
    )


def _is_note(cell: str) -> bool:
    return " " in cell or cell.startswith(("#", "```"))
