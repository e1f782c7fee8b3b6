"""Gives each item its system, or its pair of systems, from whichever sources name them.

An id that occurs with several systems, or several pairs, is split into separate items that form one cluster.
A pair that also occurs with its systems swapped is still one item, shown in the opposite order.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from site_builder.core.phrasing import counted, listed
from site_builder.core.problems import ContentError, quoted
from site_builder.tables import limits
from site_builder.tables.column import Column, Mask, combined, first_of_each
from site_builder.tables.model import SYSTEM_ROLES, Remark
from site_builder.tables.raw import ParsedSource, RawVotes
from site_builder.tables.sides import ORDERS
from site_builder.tables.spelling import fold, label_key
from site_builder.tables.validate.votes import commonest_spellings

MAX_SYSTEMS = 300

# A system and its opponent, which is blank where an item has one system.
_Pair = tuple[str, str]


@dataclass(frozen=True)
class WithSystems:
    """The sources with their final item ids. The first source's `attributes` also hold each item's systems.

    `exchanged` is true if some pair occurs in both orders.
    """

    sources: list[ParsedSource]
    remarks: Sequence[Remark] = ()
    exchanged: bool = False


def with_systems(sources: list[ParsedSource]) -> WithSystems:
    """Resolve the systems that the sources name. Sources that name none are returned as they are."""
    listing = RawVotes.joined([source.systems for source in sources if source.systems is not None])
    listing = listing.take(listing["system"].test(bool) | listing["opponent"].test(bool))
    if not len(listing):
        return WithSystems(sources)
    _check_shape(listing)
    index = _Index(listing)
    found = [index.resolved(source) for source in sources] if index.split or index.exchanged else sources
    attributes = dict(found[0].attributes) | index.attributes()
    if index.split and not any("cluster" in source.attributes for source in sources):
        attributes["cluster"] = index.clusters()
    found = [replace(found[0], attributes=attributes), *found[1:]]
    return WithSystems(found, index.remarks(), index.exchanged)


def _check_shape(listing: RawVotes) -> None:
    """Refuse a listing in which some items name a pair of systems and others only one."""
    first, second = (listing[role].test(bool) for role in SYSTEM_ROLES)
    if second.any() and (odd := first != second).any():
        message = f"item {quoted(listing['item'][odd.argmax()])} names one system, and others name two"
        raise ContentError.at(listing.location(odd.argmax()), message, "name both systems of each pair")


class _Index:
    """The systems of each id, with every pair in the order in which it first appears."""

    def __init__(self, listing: RawVotes) -> None:
        self._spellings = commonest_spellings(Column.joined([listing[role] for role in SYSTEM_ROLES]), fold)
        if len(self._spellings) > MAX_SYSTEMS:
            hint = "check that the column holds the systems' names, and not their prompts or answers"
            raise limits.past_limit(listing.location(0), "the table", f"{MAX_SYSTEMS} systems", hint)
        listing = self._respelled(listing)
        listing = listing.take(first_of_each(combined(*_key(listing))))
        self._pairs: dict[str, dict[_Pair, None]] = {}
        new = np.zeros(len(listing), dtype=bool)
        for row, (item, system, opponent) in enumerate(_rows(listing)):
            known = self._pairs.setdefault(item, {})
            if (opponent, system) not in known:
                known[system, opponent], new[row] = None, True
        self._listing = listing.take(new)
        self.exchanged = not new.all()
        self.split = len(self._listing) > len(self._pairs)

    def attributes(self) -> dict[str, RawVotes]:
        return {role: self._about_items(self._listing[role]) for role in SYSTEM_ROLES}

    def clusters(self) -> RawVotes:
        return self._about_items(self._listing["item"])

    def remarks(self) -> list[Remark]:
        paired = bool(self._listing["opponent"][0])
        systems = counted(len(self._spellings), "system")
        said = [f"Each item compares two of {systems}." if paired else f"The items come from {systems}."]
        if self.split:
            kind = "pairs" if paired else "systems"
            said.append(f"An id that recurs under several {kind} is a separate item under each.")
        if self.exchanged:
            said.append("An id that recurs with its systems exchanged is the same item in the other order.")
        return [Remark(sentence) for sentence in said]

    def resolved(self, source: ParsedSource) -> ParsedSource:
        """The source with final item ids. Data that names no system is copied to each system of its id."""
        votes, exchanged, shared = self._renamed(source.votes)
        _refuse_shared_votes(votes, shared, self._pairs)
        if self.exchanged:
            orders = Column.joined([Column.of(ORDERS), votes["order"].map(lambda order: order or ORDERS[0])])
            kept = np.where(votes["system"].test(bool), exchanged, len(ORDERS) + np.arange(len(votes)))
            votes = votes.with_columns(order=orders.take(kept))

        def about(raw: RawVotes, *, either_order: bool) -> RawVotes:
            renamed, other_order, _ = self._renamed(raw)
            return renamed if either_order else renamed.take(~other_order)

        named = [] if source.systems is None else self._renamed(source.systems)[0]["item"].in_use()
        items = named or [name for item in source.items for name in self._ids(item, ("", ""))]
        return replace(
            source,
            votes=votes,
            items=list(dict.fromkeys([*filter(None, items), *filter(None, votes["item"].in_use())])),
            attributes={role: about(raw, either_order=True) for role, raw in source.attributes.items()},
            # In the other order, a column such as `answer_a` holds the other system's text.
            texts={name: about(raw, either_order=False) for name, raw in source.texts.items()},
        )

    def _renamed(self, raw: RawVotes) -> tuple[RawVotes, Mask, Mask]:
        """The rows under their final item ids. A row that names no system is copied for each system of its
        id.

        Also returns two masks: the rows whose pair is reversed, and the copies.
        """
        raw = self._respelled(raw)
        _, firsts, back = np.unique(combined(*_key(raw)), return_index=True, return_inverse=True)
        ids, exchanged = [], []
        for item, system, opponent in _rows(raw.take(firsts)):
            other_order = bool(opponent) and (system, opponent) not in self._pairs.get(item, {})
            ids.append(self._ids(item, (opponent, system) if other_order else (system, opponent)))
            exchanged.append(other_order)
        sizes = np.array([len(each) for each in ids], dtype=np.int64)
        rows = np.repeat(np.arange(len(raw)), sizes[back])
        copy = np.arange(len(rows)) - np.searchsorted(rows, rows)
        item_ids = Column.of([name for each in ids for name in each])
        renamed = raw.take(rows).with_columns(
            item=item_ids.take((np.cumsum(sizes) - sizes)[back[rows]] + copy)
        )
        return renamed, np.array(exchanged, dtype=bool)[back[rows]], sizes[back[rows]] > 1

    def _ids(self, item: str, pair: _Pair) -> list[str]:
        """The final ids of `item`: a single id for a given `pair`, or one for each of its pairs if blank."""
        if not self.split or item not in self._pairs:
            return [item]
        return [
            " / ".join(filter(None, (item, *each))) for each in ([pair] if pair[0] else self._pairs[item])
        ]

    def _about_items(self, values: Column) -> RawVotes:
        listing = self._renamed(self._listing)[0] if self.split else self._listing
        return listing.with_columns(label=values)

    def _respelled(self, raw: RawVotes) -> RawVotes:
        def spelled(name: str) -> str:
            return self._spellings.get(fold(name), name)

        return raw.with_columns(**{role: raw[role].map(spelled) for role in SYSTEM_ROLES})


def _key(raw: RawVotes) -> list[Column]:
    return [raw[role] for role in ("item", *SYSTEM_ROLES)]


def _rows(raw: RawVotes) -> list[tuple[str, ...]]:
    return list(zip(*(column.cells() for column in _key(raw)), strict=True))


def _refuse_shared_votes(votes: RawVotes, shared: Mask, pairs: dict[str, dict[_Pair, None]]) -> None:
    """Refuse a vote that could be about any of several systems. Reference answers are exempt."""
    answers = votes.has_origin("candidate") & votes["judge"].test(lambda name: "reference" in label_key(name))
    if (unclear := shared & ~answers).any():
        name = votes["item"][unclear.argmax()]
        item = max((item for item in pairs if name.startswith(f"{item} / ")), key=len)
        under = listed(
            (" against ".join(map(quoted, filter(None, pair))) for pair in pairs[item]), "or", most=3
        )
        message = f"this label of item {quoted(item)} could be about {under}"
        raise ContentError.at(votes.location(unclear.argmax()), message, "name the systems in this row too")
