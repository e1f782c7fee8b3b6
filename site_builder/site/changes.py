"""Table cells that show a before-and-after change, for version comparisons and proposal trials."""

from collections.abc import Callable

from site_builder.core import phrasing
from site_builder.site import cells
from site_builder.site.table import Cell
from site_builder.studies.changes import Direction, Shift

_DIRECTIONS: dict[Direction | None, Cell] = {
    "toward": cells.status("toward the truth", "good"),
    "away": cells.status("away from the truth", "bad"),
    "neither": cells.status("not right either way", "neutral"),
    None: cells.absent("no truth"),
}


def direction(way: Direction | None, undecided: str) -> Cell:
    """A cell that says whether a verdict changed toward or away from the truth.

    `undecided` is the text to show if `way` is "undecided".
    """
    return cells.status(undecided, "warn") if way == "undecided" else _DIRECTIONS[way]


def change(shift: Shift, amount: Callable[[float], str] | None = None) -> Cell:
    """A cell with a signed change above its interval. `amount` formats values other than shares."""

    def signed(value: float) -> str:
        if shift.is_share:
            text = phrasing.figure(100 * value, 1, [0])
        else:
            text = amount(value) if amount else phrasing.figure(value, 2, [0])
        return f"+{text}" if value > 0 else text

    estimate, unit = shift.change, " points" if shift.is_share else ""
    ends = "no interval: all change alike"
    if estimate.low is not None and estimate.high is not None:
        ends = f"{signed(estimate.low)} to {signed(estimate.high)}"
    return Cell(signed(estimate.value or 0) + unit, estimate.value, ends, estimate=estimate)
