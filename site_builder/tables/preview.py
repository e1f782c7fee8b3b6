"""Trying a large file on its beginning, so that one past a limit is refused before all of it is read."""

import math
from collections.abc import Callable, Collection

from site_builder.problems import ContentError, Problems
from site_builder.tables import limits
from site_builder.tables.files.opening import TextFile
from site_builder.tables.grid import Grid

LARGE_BYTES = 8_000_000
FIRST_CELLS = 100_000

# Reads a grid as the whole file will be read, and says how many votes it holds.
Trial = Callable[[Grid], int]


def refuse_early(file: TextFile, known: Collection[str], trial: Trial) -> None:
    """What passes a limit in a file's beginning passes it in the file. Other faults wait for the whole."""
    if file.size <= LARGE_BYTES:
        return
    try:
        beginning = file.grid(Problems(), known, FIRST_CELLS)
        rows = (file.rows or 0) - (0 if file.is_json else beginning.start.line)
        if rows > limits.MAX_VOTES:
            raise limits.too_many_votes(file.start)
        votes_a_row = trial(beginning) / max(len(beginning), 1)
        if votes_a_row * rows > limits.MAX_VOTES:
            # The rest of a wide table may be blanker than its beginning, so the votes have to be seen.
            _count_votes(file, beginning, votes_a_row)
            trial(
                file.grid(Problems(), known, 1.05 * limits.MAX_VOTES / votes_a_row * len(beginning.columns))
            )
    except ContentError as error:
        if past := list(filter(limits.is_past_limit, error.problems)):
            raise ContentError(*past) from None


def _count_votes(file: TextFile, beginning: Grid, votes_a_row: float) -> None:
    """Counting cells settles it for a full table, many times faster than reading them."""
    width = len(beginning.columns)
    most, others = limits.MAX_VOTES + width * beginning.start.line, width - math.ceil(votes_a_row)
    if beginning.separator and file.fills_more_than(most, beginning.separator, but_columns=others):
        raise limits.too_many_votes(file.start)
