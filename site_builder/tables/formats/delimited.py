"""Reads CSV, TSV and other delimited text, a block of lines at a time."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import TextIO

from site_builder.core.problems import ContentError, Location, Problems
from site_builder.tables import limits
from site_builder.tables.column import Column
from site_builder.tables.formats.base import FileText, TableFile, read_line
from site_builder.tables.formats.content import Content
from site_builder.tables.formats.structure import recognised_roles, with_header
from site_builder.tables.grid import CellsBuilder, Grid

# In order of preference: a file with tabs or semicolons often has commas too, and seldom the reverse.
_SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma"}
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t ]*\n?', re.IGNORECASE)
# Small enough that a block's cells stay in the processor's cache.
_BLOCK = 1 << 16
# Escapes that stop a spreadsheet from reading a cell as a number or a formula: ="007" and '=x.
_ESCAPED = re.compile(r"""="([^"]*)"|'([-+=@].*)""", re.DOTALL)


class DelimitedFile(TableFile):
    def __init__(self, content: Content, text: FileText) -> None:
        super().__init__(content)
        self.encoding = text.encoding
        self._text = text

    def grid(self, problems: Problems, known: Collection[str]) -> Grid:
        self._check_length()
        csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE_CHARACTERS))
        text = self._text.stream()
        declared = _DECLARED.fullmatch(text.readline(100))
        if declared and declared[1] not in '"\n ':
            separator, line = declared[1], 2
        else:
            text.seek(0)
            separator, line = _separator(text.read(_BLOCK), known), 1
            text.seek(0)
        cells = _Reader(text, separator, self.start, problems).read(line).finish()
        cells = replace(cells, columns=list(map(_unescape_column, cells.columns)))
        separated = f"{_SEPARATORS.get(separator, repr(separator))}-separated"
        form = " ".join(filter(None, (separated, self.encoding, "text")))
        return with_header(
            cells, Grid(self.name, form, self.start, {}, cells.lines, separator), problems, known
        )

    def _check_length(self) -> None:
        """Before parsing, raise an error if the file has more non-empty lines than the row limit allows.

        Skipped if the file contains a double quote: a quoted cell can span lines, so lines may outnumber
        rows.
        """
        data, most = self._text.utf8, limits.MAX_VOTES + limits.SPARE_ROWS
        if b'"' not in data and (lines := data.count(b"\n")) > most:
            # Some programs write an empty line after each row.
            empty = data.count(b"\n\n") + data.count(b"\n\r\n")
            if lines - empty > most:
                raise limits.too_many_votes(self.start)


def _separator(sample: str, known: Collection[str]) -> str:
    """The separator that gives the most recognised headers, and then the most rows of equal width."""

    def score(separator: str) -> tuple[int, float]:
        reader = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
        rows = [row for row in islice(reader, 100) if any(row)]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths:
            return 0, 0.01 * (separator == ",")
        width, even = widths.most_common(1)[0]
        headers = (row for row in rows[:50] if len(row) > 1 and 2 * len(row) > width)
        names = max(len(recognised_roles([cell.strip() for cell in row], known)) for row in headers)
        return names if 2 * widths.total() >= len(rows) or names > 1 else 0, even / len(rows)

    scores = {separator: score(separator) for separator in _SEPARATORS}
    return max(scores, key=scores.__getitem__)


def _unescape_column(column: Column) -> Column:
    marked = {"=", "'", "\x1a"}.intersection([value[:1] for value in column.values])
    return column.map(_unescape) if marked else column


def _unescape(cell: str) -> str:
    if cell.startswith(("=", "'")) and (found := _ESCAPED.fullmatch(cell)):
        return found[1] or found[2] or ""
    # The end-of-file mark of DOS.
    return "" if cell == "\x1a" else cell


class _Reader:
    def __init__(self, text: TextIO, separator: str, start: Location, problems: Problems) -> None:
        self._text = text
        self._separator = separator
        self._start = start
        self._problems = problems
        self._cells = CellsBuilder(start)

    def read(self, line: int) -> CellsBuilder:
        while block := self._text.read(_BLOCK):
            block += read_line(self._text, self._start.at(line + block.count("\n")))
            block = block if block.endswith("\n") else block + "\n"
            line += self._add_plain(block, line) or self._add_quoted(block, line)
        return self._cells

    def _add_plain(self, block: str, line: int) -> int:
        """Fast path: parse a block with a single `split` if it has no quotes and its rows are equally wide.

        Returns the number of lines added, or 0 if the block does not qualify.
        """
        if '"' in block:
            return 0
        separator, rows = self._separator, block.count("\n")
        width = block.count(separator, 0, block.index("\n")) + 1
        self._cells.reserve(width, rows, line)
        # Each line end becomes a cell of its own, which must then stand at every row's end.
        cells = block.replace("\n", f"{separator}\n{separator}").split(separator)
        cells.pop()
        if len(cells) != rows * (width + 1) or cells[width :: width + 1].count("\n") != rows:
            return 0
        self._cells.add_columns(
            [cells[index :: width + 1] for index in range(width)], range(line, line + rows)
        )
        return rows

    def _add_quoted(self, block: str, line: int) -> int:
        """Add a block that may have quotes, reading on to finish its last row. Returns the lines consumed."""
        lines = io.StringIO(block).readlines()
        try:
            rows = list(self._parse(iter(lines)))
        except csv.Error:
            rows = []
        if len(rows) == len(lines):
            self._cells.add_rows(rows, range(line, line + len(rows)))
            return len(rows)
        return self._add_row_by_row(lines, line)

    def _add_row_by_row(self, lines: list[str], line: int) -> int:
        source = chain(lines, iter(lambda: read_line(self._text, self._start.at(line)), ""))
        taken: list[str] = []

        def noted() -> Iterator[str]:
            for text in source:
                taken.append(text)
                yield text

        reader, rows, starts, done = self._parse(noted()), [], [], 0
        while done < len(lines):
            here = self._start.at(line + done)
            try:
                rows.append(next(reader))
            except csv.Error:
                rows.append(self._parse_leniently(taken, here))
            self._warn_of_stray_quotes(taken, len(rows[-1]), here)
            starts.append(here.line)
            done += len(taken)
            taken.clear()
        self._cells.add_rows(rows, starts)
        return done

    def _parse(self, lines: Iterator[str], *, strict: bool = True) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=self._separator, skipinitialspace=True, strict=strict)

    def _parse_leniently(self, taken: list[str], here: Location) -> list[str]:
        """Parse a row like `1,"Yes" he said`, whose quotes are misplaced but close on the same line."""
        if len(taken) == 1 and len(taken[0]) < limits.MAX_LINE_CHARACTERS:
            row = next(self._parse(iter([taken[0].rstrip("\n") + "\n"]), strict=False))
            if not row[-1].endswith("\n"):
                return row
        hint = 'close it, and write a quote inside a quoted cell twice ("")'
        raise ContentError.at(
            here, "a quote opens in this row and is not closed at the end of its cell", hint
        )

    def _warn_of_stray_quotes(self, taken: list[str], width: int, here: Location) -> None:
        """Warn of a quoted cell whose lines look like rows.

        Two stray quotes are valid CSV, and make the rows between them one cell.
        """
        if len(taken) > 1 and width > 2 and all(text.count(self._separator) == width - 1 for text in taken):
            message = (
                f"a quoted cell runs to line {here.line + len(taken) - 1}, over lines that look like rows"
            )
            self._problems.warn(here, message, "if they are rows, remove the stray quotes")
