"""Which system each item is from, or which two it compares."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from site_builder.stats.arrays import Codes
from site_builder.tables import Column, VoteTable
from site_builder.tables.model import SYSTEM_ROLES


@dataclass(frozen=True, eq=False)
class Lineup:
    """The systems of one criterion's items. A system's code is its index in `names`, which may be published.

    Attributes:
        first: Each item's system, or the first of its pair. It is -1 if the item names none.
        second: The second system of each item's pair, or None if items have one system each.
    """

    names: tuple[str, ...]
    first: Codes
    second: Codes | None = None

    @property
    def paired(self) -> bool:
        return self.second is not None


def lineup_of(table: VoteTable, criterion: int, items: Codes) -> Lineup | None:
    """The lineup of the table's `items`. None without systems, or if a pair's labels name no winner."""
    first, second = (table.attributes[role].take(items) for role in SYSTEM_ROLES)
    names = tuple(sorted(Column.joined([first, second]).tally()))
    paired = bool(np.any(second.test(bool)))
    if not names or paired != table.scales[criterion].paired:
        return None
    return Lineup(names, first.coded_as(names), second.coded_as(names) if paired else None)
