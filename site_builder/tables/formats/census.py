"""How many cells each column of a file fills, and with what, found many times faster than by reading it.

Only a value that is new becomes text. A census may fall short of the file, so it serves to refuse, and
never to read.
"""

import html
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from site_builder.tables import limits
from site_builder.tables.formats.spans import (
    MIX,
    Block,
    Cells,
    Places,
    delimited_cells,
    json_members,
    sheet_cells,
)
from site_builder.tables.spelling import tidy

_DECODER = json.JSONDecoder(parse_float=str, parse_int=str)
_SLOT_BITS = 18
_LONGEST_ROW = 1 << 22
_MOST_VALUES = 2 * limits.MAX_LABELS


class Census:
    """By header, the `filled` cells, and some `values` of the columns that are `sampled`.

    Where `only` some columns matter, the first of them is filled in each row. Each way to count is
    a generator that pauses after every block, so that the caller can stop it.
    """

    def __init__(self, sampled: Callable[[str], bool], only: Sequence[str] = ()) -> None:
        self.filled = Counter[str]()
        self.values = defaultdict[str, set[str]](set)
        self._sampled, self._only, self._seen = sampled, only, _Seen()

    def of_delimited(self, blocks: Iterable[bytes], headers: Sequence[str], separator: str) -> Iterator[None]:
        """`blocks` begin under the header."""
        only = [place for place, header in enumerate(headers) if header in self._only]

        def take(block: Block) -> int:
            cells, end = delimited_cells(block, separator, only)
            self._add(block, cells, headers, _unquoted)
            return end

        return _each_block(blocks, b"\n", take)

    def of_objects(self, blocks: Iterator[bytes], size: int) -> Iterator[None]:
        """A header here is a key, at whatever depth it stands. `size` is about the bytes of all blocks."""
        first, seen, keys = next(blocks, b""), _Seen(), list[str]()
        row = json.dumps(self._only[0]).encode() + b":" if self._only else b""

        def count_rows(block: Block) -> int:
            self.filled[self._only[0]] += block.data.count(row)
            return max(len(block.data) - len(row) + 1, 0)

        def take(block: Block) -> int:
            (opens, closes), values, end = json_members(block)
            columns, new = seen.add(block.hashes(opens, closes))
            keys.extend(_json_value(block.data[opens[n] - 1 : closes[n] + 1].decode()) for n in new)
            self._add(block, (columns, *values), keys, _json_value)
            return end if len(keys) <= limits.MAX_COLUMNS else -1

        # Rows alone are counted much faster, which is all it takes where they seem too many.
        too_many = row and first.count(row) * size > 0.9 * limits.MAX_VOTES * len(first)
        return _each_block(chain([first], blocks), b'"":', count_rows if too_many else take)

    def of_sheet(
        self, blocks: Iterable[bytes], headers: Sequence[str], strings: Sequence[str]
    ) -> Iterator[None]:
        """`blocks` are a sheet's XML from under the header, and `strings` the workbook's shared ones."""

        def shown(xml: str) -> str:
            value = xml.rpartition(">")[2]
            if xml.startswith('"s">') and value.isdecimal() and len(value) < 10:
                return strings[int(value)] if int(value) < len(strings) else ""
            return html.unescape(value)

        def take(block: Block) -> int:
            cells, end = sheet_cells(block)
            self._add(block, cells, headers, shown)
            return end

        return _each_block(blocks, b"", take)

    def _add(self, block: Block, cells: Cells, headers: Sequence[str], text_of: Callable[[str], str]) -> None:
        columns, starts, ends = cells
        counts = np.bincount(columns, minlength=len(headers))
        wanted = np.zeros(len(counts), dtype=bool)
        for column, (header, count) in enumerate(zip(headers, counts.tolist(), strict=False)):
            if count:
                self.filled[header] += count
                wanted[column] = self._sampled(header) and len(self.values[header]) < _MOST_VALUES
        if counts[~wanted].any():
            kept = np.flatnonzero(wanted.take(columns))
            columns, starts, ends = (part.take(kept) for part in cells)
        for cell in self._seen.add(block.hashes(starts, ends) * MIX + columns.astype(np.uint64))[1]:
            if value := tidy(text_of(block.data[starts[cell] : ends[cell]].decode(errors="replace"))):
                self.values[headers[columns[cell]]].add(value)


class _Seen:
    """Numbers hashes from 0. The latest of each slot is kept in arrays, where nearly all are found."""

    def __init__(self) -> None:
        self._known: dict[int, int] = {}
        self._hashes = np.full(1 << _SLOT_BITS, MIX)
        self._numbers = np.zeros(1 << _SLOT_BITS, dtype=np.intp)

    def add(self, hashes: NDArray[np.uint64]) -> tuple[Places, list[int]]:
        """The number of each hash, and where each new one first stands."""
        slots = (hashes * MIX >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        numbers, missed = self._numbers.take(slots), np.flatnonzero(self._hashes.take(slots) != hashes)
        if not len(missed):
            return numbers, []
        distinct, first, back = np.unique(hashes[missed], return_index=True, return_inverse=True)
        first, known = missed[first], len(self._known)
        found = np.array([self._known.setdefault(one, len(self._known)) for one in distinct.tolist()])
        self._hashes[slots[first]], self._numbers[slots[first]] = distinct, found
        numbers[missed] = found[back]
        return numbers, first[found >= known].tolist()


def _each_block(blocks: Iterable[bytes], ending: bytes, take: Callable[[Block], int]) -> Iterator[None]:
    """`take` says how far it came, and the rest goes before the next block. It gives up with -1."""
    rest = b""
    for data in chain(blocks, [ending]):
        block = Block(rest + data)
        end = take(block)
        rest = block.data[end:]
        yield
        if end < 0 or len(rest) > _LONGEST_ROW:
            return


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    return cell[1:-1].replace('""', '"') if cell.startswith('"') else cell


def _json_value(text: str) -> str:
    try:
        return str(_DECODER.raw_decode(text)[0])
    except ValueError:
        return ""
