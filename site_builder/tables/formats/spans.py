"""Where the filled cells lie in a block of a file's bytes, found with arrays and without parsing.

Cells come as their columns, starts and ends. What is written in an unusual way is passed over.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from site_builder.tables.column import Mask

Places = NDArray[np.intp]
Cells = tuple[Places, Places, Places]

_QUOTE, _NEWLINE, _RETURN, _SPACE = b'"\n\r '
_BEGINS_PLAIN_VALUE = np.isin(np.arange(256), list(b'"-0123456789tf'))
_FIRST_BYTES = np.array([2 ** (8 * size) - 1 for size in range(9)], dtype=np.uint64)
_LONGEST_COMPARED = 64
MIX = np.uint64(0x9E3779B97F4A7C15)


class Block:
    """Bytes, also as an array of `marks`, and as `words`: the eight bytes from each place as a number."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.marks = np.frombuffer(data + bytes(16), dtype=np.uint8)
        self.words = np.ndarray(len(data) + 9, dtype="<u8", buffer=self.marks, strides=(1,))

    def begins(self, places: Places, opening: bytes) -> Mask:
        wanted = np.uint64(int.from_bytes(opening, "little"))
        found: Mask = self.words[places] & _FIRST_BYTES[len(opening)] == wanted
        return found

    def hashes(self, starts: Places, ends: Places) -> NDArray[np.uint64]:
        sizes = ends - starts
        found: NDArray[np.uint64] = self.words[starts] & _FIRST_BYTES.take(sizes, mode="clip")
        longer = np.flatnonzero(sizes > 8)
        for offset in range(8, min(sizes.max(initial=0), _LONGEST_COMPARED), 8):
            left = sizes[longer] - offset
            word = self.words[starts[longer] + offset] & _FIRST_BYTES.take(left, mode="clip")
            found[longer] = found[longer] * MIX + word
            longer = longer[left > 8]
        return found


def delimited_cells(block: Block, separator: str, only: Sequence[int]) -> tuple[Cells, int]:
    """The cells of the whole rows, in all columns or `only` in some, and where those rows end."""
    marks = block.marks
    line_ends = (marks == _NEWLINE) | (marks == _RETURN)
    borders = line_ends | (marks == ord(separator))
    if _QUOTE in block.data:
        outside = _outside_quotes(marks, borders)
        line_ends, borders = line_ends & outside, borders & outside
    end = line_ends.tobytes().rfind(1) + 1
    rows = line_ends[:end], borders[:end]
    columns, starts, ends = _in_columns(*rows, only) if only else _in_all_columns(*rows)
    if _QUOTE in block.data or _SPACE in block.data:
        filled = ~_may_be_blank(marks, borders).take(starts)
        if not filled.all():
            columns, starts, ends = columns[filled], starts[filled], ends[filled]
    return (columns, starts, ends), end


def _in_columns(line_ends: Mask, borders: Mask, columns: Sequence[int]) -> Cells:
    """The faster way for a few columns of many rows."""
    edges = np.concatenate([[-1], np.flatnonzero(borders)])
    rows = np.concatenate([[0], np.flatnonzero(line_ends.take(edges[1:])) + 1])
    firsts, widths = rows[:-1], np.diff(rows)
    cells = [firsts[widths > column] + column for column in columns]
    places = np.concatenate(cells)
    found = np.repeat(columns, list(map(len, cells))), edges.take(places) + 1, edges[1:].take(places)
    filled = found[1] < found[2]
    return found if filled.all() else (found[0][filled], found[1][filled], found[2][filled])


def _in_all_columns(line_ends: Mask, borders: Mask) -> Cells:
    """Takes no step for an empty cell, of which a sparse table has many."""
    edges = np.flatnonzero(np.diff(borders, prepend=True))
    starts, ends = edges[::2], edges[1::2]
    rows = np.concatenate([[0], np.flatnonzero(line_ends) + 1])
    firsts = np.searchsorted(starts, rows)
    # What stands before a place and is in no cell is a border.
    in_cells = np.concatenate([[0], np.cumsum(ends - starts)])
    before_row = (rows - in_cells[firsts])[:-1]
    return starts - in_cells[:-1] - np.repeat(before_row, np.diff(firsts)), starts, ends


def _may_be_blank(marks: NDArray[np.uint8], borders: Mask) -> Mask:
    """The places from which a cell has only spaces and quotes, up to its end or for three marks."""
    low = marks <= _QUOTE
    return low[:-2] & (borders[1:-1] | low[1:-1] & (borders[2:] | low[2:]))


def _outside_quotes(marks: NDArray[np.uint8], borders: Mask) -> Mask:
    quotes = marks == _QUOTE
    may_open = np.concatenate([[True], borders[:-1]])
    may_open[1:] |= may_open[:-1] & (marks[:-1] == _SPACE)
    inside = _odd_so_far(quotes)
    # A quote in the middle of a cell, as in `5" disk`, opens nothing.
    if ((inside & quotes & ~may_open)[1:] & ~quotes[:-1]).any():
        is_open = False
        for place in np.flatnonzero(quotes).tolist():
            quotes[place] = is_open or quotes[place - 1] or may_open[_before_spaces(marks, place)]
            is_open ^= bool(quotes[place])
        inside = _odd_so_far(quotes)
    return ~inside


def _before_spaces(marks: NDArray[np.uint8], place: int) -> int:
    while place and marks[place - 1] == _SPACE:
        place -= 1
    return place


def _odd_so_far(marked: Mask) -> Mask:
    """`np.logical_xor.accumulate`, eight places at a step."""
    packed = np.packbits(marked)
    for shift in (1, 2, 4):
        packed ^= packed >> shift
    packed[1:] ^= np.bitwise_xor.accumulate(packed[:-1] & 1) * np.uint8(255)
    return np.unpackbits(packed, count=len(marked)).view(bool)


def json_members(block: Block) -> tuple[tuple[Places, Places], tuple[Places, Places], int]:
    """The span of each key with a plain value, and the span from that value to the next key.

    The last key is left for the next block, and the number says where it stands.
    """
    marks = block.marks
    if b"\\" in block.data:
        marks = Block(block.data.replace(b"\\\\", b"__").replace(b'\\"', b"__")).marks
    quotes = np.flatnonzero(marks == _QUOTE)
    keys = 2 * np.flatnonzero(marks[1:].take(quotes[1::2]) == ord(":"))
    opens, closes = quotes.take(keys), quotes[1:].take(keys[:-1])
    starts = closes + 2
    starts += marks.take(starts) == _SPACE
    first = marks.take(starts)
    filled = _BEGINS_PLAIN_VALUE.take(first) & ((first != _QUOTE) | (marks[1:].take(starts) > _QUOTE))
    kept = slice(None) if filled.all() else filled
    end = int(opens[-1]) if len(opens) else 0
    return (opens[:-1][kept] + 1, closes[kept]), (starts[kept], opens[1:][kept]), end


def sheet_cells(block: Block) -> tuple[Cells, int]:
    """Of each whole cell like `<c r="B2" t="s"><v>7</v></c>` the span `"s"><v>7`, and where they end."""
    marks, end = block.marks, max(block.data.rfind(b"</c>"), 0)
    tags = np.flatnonzero(marks[: end + 1] == ord("<"))
    cells = np.flatnonzero(block.begins(tags[:-3], b'<c r="'))
    inner = tags[cells + 1]
    inline = block.begins(inner, b"<is><t")
    ends = tags[cells + 2 + inline]
    filled = (inline | block.begins(inner, b"<v>")) & (marks[ends - 1] != ord(">"))
    addresses = tags[cells[filled]] + len('<c r="')
    columns, lettered = np.zeros_like(addresses), np.ones(len(addresses), dtype=bool)
    for place in range(3):
        letters = marks[addresses + place].astype(np.intp) - ord("A") + 1
        lettered &= letters > 0
        if lettered.any():
            columns = np.where(lettered, columns * 26 + letters, columns)
    return (np.maximum(columns - 1, 0), inner[filled] - len('"s">'), ends[filled]), end
