"""Placing a plot's labels so that they overlap no point, line or other label."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

FONT_SIZE = 12
_HEIGHT = 15
_GAP = 10
_MAX_LINES_AWAY = 6
# Where a label may stand, nearest first: a penalty, the half lines below its point, and 1 if to its right.
_POSITIONS = sorted(
    (abs(lines) + (side < 0) / 2, lines, side)
    for lines in range(-2 * _MAX_LINES_AWAY, 2 * _MAX_LINES_AWAY + 1)
    for side in (1, -1)
)

# Left, top, right, bottom.
Box = tuple[float, float, float, float]


@dataclass(frozen=True)
class Mark:
    """A point to label.

    `brief` is used if `text` does not fit. `whisker` is its error bar's top and bottom.
    """

    x: float
    y: float
    text: str
    strong: bool = False
    brief: str = ""
    whisker: tuple[float, float] | None = None


@dataclass(frozen=True)
class Label:
    """A placed label, with its baseline at `y`. `leader` is the SVG path to its point, or "" if adjacent."""

    x: float
    y: float
    anchor: str
    text: str
    strong: bool
    box: Box
    leader: str


def place_labels(marks: Sequence[Mark], crowd: Sequence[tuple[float, float]], area: Box) -> list[Label]:
    """Put each label, in order, at the nearest free position in `area`, or drop it if there is none.

    `crowd` holds the unlabelled points, which a label covers only as a last resort.
    """
    taken: list[Box] = [(mark.x - 7, mark.y - 7, mark.x + 7, mark.y + 7) for mark in marks]
    taken += [(mark.x - 2, mark.whisker[0], mark.x + 2, mark.whisker[1]) for mark in marks if mark.whisker]
    points = [(x, y, x, y) for x, y in crowd]

    def best_position(mark: Mark) -> Label | None:
        best: tuple[float, int, int] | None = None
        width = _width(mark)
        for distance, lines, side in _POSITIONS:
            if best and best[0] < distance:
                break
            box = _box(mark, width, lines, side)
            if _within(box, area) and not any(_overlap(box, other) for other in taken):
                found = distance + 2 * sum(_overlap(box, point) for point in points), lines, side
                best = min(best or found, found, key=lambda each: (each[0], each[1], -each[2]))
        return _label(mark, width, *best[1:]) if best else None

    labels = []
    for mark in marks:
        if label := best_position(mark) or (mark.brief and best_position(replace(mark, text=mark.brief))):
            labels.append(label)
            taken.append(label.box)
    return labels


def line_around(labels: Sequence[Label], y: float, left: float, right: float) -> str:
    """The SVG path of a horizontal line, with a gap at each label, since PDF text has no halo to hide it."""
    pieces, start = [], left
    for box in sorted(label.box for label in labels if label.box[1] < y < label.box[3]):
        pieces.append((start, min(round(box[0] - 2, 1), right)))
        start = max(round(box[2] + 2, 1), start)
    return "".join(f"M{start} {y}H{end}" for start, end in [*pieces, (start, right)] if start < end)


def _anchor(mark: Mark, lines: int, side: int) -> tuple[float, float]:
    """The (x, y) at which a label attaches: the middle of the edge that faces its point."""
    x = mark.x + side * (_GAP if lines == 0 else 2 * _GAP)
    return round(x, 1), round(mark.y + lines * _HEIGHT / 2, 1)


def _box(mark: Mark, width: float, lines: int, side: int) -> Box:
    x, y = _anchor(mark, lines, side)
    left, right = sorted((x, x + side * width))
    return left, y - _HEIGHT / 2, right, y + _HEIGHT / 2


def _label(mark: Mark, width: float, lines: int, side: int) -> Label:
    (x, y), box = _anchor(mark, lines, side), _box(mark, width, lines, side)
    leader = f"M{mark.x} {mark.y}L{round(x - side * 3, 1)} {y}" if lines else ""
    anchor = "start" if side > 0 else "end"
    return Label(x, round(y + FONT_SIZE * 0.35, 1), anchor, mark.text, mark.strong, box, leader)


def _width(mark: Mark) -> float:
    """An estimate of the text's width in pixels. It errs high, since the reader's font is not known."""

    def ems(letter: str) -> float:
        if unicodedata.east_asian_width(letter) in "WF" or letter in "mwMW…@%":
            return 1.0
        return 0.36 if letter in " .,:;'-/()ijlftrI" else 0.84 if letter.isupper() or letter == "+" else 0.64

    return FONT_SIZE * sum(map(ems, mark.text)) * (1.12 if mark.strong else 1)


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] - 0.2 and b[1] < a[3] - 0.2


def _within(box: Box, area: Box) -> bool:
    return area[0] <= box[0] and area[1] <= box[1] and box[2] <= area[2] and box[3] <= area[3]
