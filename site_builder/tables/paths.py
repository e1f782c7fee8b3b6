"""Makes a column from a path that enters a JSON list, such as `judgments.0.decision`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from site_builder.core.documents.json_text import LENIENT
from site_builder.tables.formats.frames import cell_text
from site_builder.tables.grid import Grid, find_header
from site_builder.tables.spelling import tidy

_INDEX = re.compile(r"-?[0-9]{1,9}")


def with_paths(grid: Grid, names: Iterable[str]) -> Grid:
    """Add a column for each of `names` that is a path into a column of JSON cells, and not a header.

    The JSON column itself is dropped, since the rest of it may hold the judges' rationales.
    """
    added, entered = {}, set()
    for name in names:
        steps = re.sub(r"\[(-?\d+)\]", r".\1", name).split(".")
        for cut in range(len(steps) - 1, 0, -1) if grid.find(name) is None else ():
            if header := grid.find(".".join(steps[:cut])):
                column = grid.columns[header].map(partial(_follow, steps[cut:]))
                if not column.is_blank():
                    added[name] = column
                    entered.add(header)
                break
    kept = {header: column for header, column in grid.columns.items() if header not in entered}
    return replace(grid, columns=kept | added) if added else grid


def _follow(steps: Sequence[str], cell: str) -> str:
    """The text at the end of the path in a JSON cell; blank if the cell has no such path."""
    try:
        value = LENIENT.decode(cell)
    except ValueError:
        return ""
    for step in steps:
        if isinstance(value, list) and _INDEX.fullmatch(step) and -len(value) <= int(step) < len(value):
            value = value[int(step)]
        elif isinstance(value, dict) and (key := find_header(value, [step])) is not None:
            value = value[key]
        else:
            return ""
    return tidy(cell_text(value))
