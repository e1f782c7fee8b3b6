"""Trying a large file on its beginning, so that one past a limit is refused before all of it is read."""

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
        votes = trial(beginning)
        rows = (file.rows or 0) - (0 if file.is_json else beginning.start.line)
        if votes * rows > limits.MAX_VOTES * len(beginning):
            if rows > limits.MAX_VOTES:
                raise limits.too_many_votes(file.start)
            # The rest of a wide table may be blanker than its beginning, so the votes have to be seen.
            enough = 1.05 * limits.MAX_VOTES / votes * len(beginning) * len(beginning.columns)
            trial(file.grid(Problems(), known, enough))
    except ContentError as error:
        if past := list(filter(limits.is_past_limit, error.problems)):
            raise ContentError(*past) from None
