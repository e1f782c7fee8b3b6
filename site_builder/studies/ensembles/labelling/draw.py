"""The random draw of items to label, and its record in `labelled/draw.json`.

Each item has a random key, a hash of the seed and its id, and the lowest keys of each stratum are drawn. So
the order of the votes does not matter, a draw can be extended, and a build can tell which of the items that
were added since belong in it. A stratum is a system, or else the whole study.
"""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from site_builder.core.documents import Model, Whole
from site_builder.tables import label_key

LABELLED = "labelled"
DRAW = "draw.json"
FIRST_DRAW = 100

# Ids that come back from a spreadsheet unchanged, or as a number that `label_key` still matches.
_PLAIN_ID = re.compile(r"\d{1,11}|(?=.*[^\W\d_])\w[\w.:/#-]{0,63}")
_DATE_OR_EXPONENT = re.compile(
    r"[\d./-]*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\d./-]*|[\d.]+e-?\d+|[\d:-]+t?[\d:.]+[apmz]*",
    re.IGNORECASE,
)


class Drawn(Model):
    """One item of the draw.

    Attributes:
        shown_as: Its id on the sheets.
        swapped: Whether the sheets show its two answers in the other order.
        late: Whether it joined the study after items with higher keys were drawn.
    """

    item: str
    shown_as: str
    swapped: bool = False
    late: bool = False


class Draw(Model):
    """The contents of `draw.json`: the seed, the items drawn, and the options that later sheets reuse.

    `turn_back` maps a label given while an item's answers were swapped to the label in the original order.
    """

    seed: Whole
    show: tuple[str, ...] = ()
    instructions: str = ""
    turn_back: Mapping[str, str] = {}
    items: tuple[Drawn, ...] = ()


@dataclass(frozen=True, eq=False)
class Population:
    """The items to draw from: the name of each one's stratum, by the item's own id."""

    strata: Mapping[str, str]
    seed: int

    @cached_property
    def ranks(self) -> dict[str, int]:
        """Each item's rank by key within its stratum, from 0. The dict is in the order of the keys."""
        ranks, sizes = {}, Counter[str]()
        for item in sorted(self.strata, key=lambda item: random_key(self.seed, "order", item)):
            ranks[item] = sizes[self.strata[item]]
            sizes[self.strata[item]] += 1
        return ranks

    def in_order(self) -> list[str]:
        """All items in the order of drawing: one from each stratum in turn, shuffled within each round."""
        return sorted(self.ranks, key=lambda item: (self.ranks[item], random_key(self.seed, "round", item)))

    def passed_over(self, chosen: Collection[str]) -> list[str]:
        """The items not in `chosen` that rank before a chosen item of their stratum, such as late additions.

        A stratum with no chosen item, such as a new system, uses the lowest cut-off rank of the other strata.
        """
        depths: dict[str, int] = {}
        for item in self.ranks.keys() & chosen:
            depths[self.strata[item]] = max(self.ranks[item], depths.get(self.strata[item], 0))
        rounds = min(depths.values(), default=0)
        due = (item for item, rank in self.ranks.items() if rank < depths.get(self.strata[item], rounds))
        return [item for item in due if item not in chosen]


def random_key(seed: int, purpose: str, item: str) -> int:
    """A uniform 64-bit number that depends only on the arguments."""
    text = f"{seed}\0{purpose}\0{item}".encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest())


def extended(draw: Draw, population: Population, size: int, *, hide_ids: bool) -> Draw:
    """`draw` extended with any passed-over items, and then with new ones until it has `size` items."""
    drawn = {each.item for each in draw.items}
    late = dict.fromkeys(population.passed_over(drawn))
    wanted = max(0, size - len(drawn & population.strata.keys()) - len(late))
    more = [item for item in population.in_order() if item not in drawn and item not in late][:wanted]
    hide_ids = hide_ids or not survive_spreadsheets(population.strata)
    added = (
        Drawn(
            item=item,
            shown_as=f"x{random_key(draw.seed, 'id', item) >> 16:012x}" if hide_ids else item,
            swapped=bool(draw.turn_back) and random_key(draw.seed, "swap", item) % 2 == 1,
            late=item in late,
        )
        for item in (*late, *more)
    )
    return draw.model_copy(update={"items": (*draw.items, *added)})


def survive_spreadsheets(ids: Collection[str]) -> bool:
    """Whether the ids can still be told apart after a spreadsheet has read them as dates or numbers."""
    plain = (_PLAIN_ID.fullmatch(i) and (i.isdigit() or not _DATE_OR_EXPONENT.fullmatch(i)) for i in ids)
    return all(plain) and len(set(map(label_key, ids))) == len(ids)
