"""Finds related cards: near-duplicates, and cards that target the same file."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from site_builder.core.similarity import converging_pairs
from site_builder.studies.proposals.cards import Card

_MAX_DUPLICATES = 5
_MAX_PER_FILE = 8


@dataclass(frozen=True)
class Relation:
    """A related card. `overlap` is the share of words in common, and is set only for a near-duplicate.

    `files` are the files that both cards target.
    """

    id: str
    title: str
    status: str
    overlap: float | None = None
    files: tuple[str, ...] = ()


def target_files(card: Card) -> tuple[str, ...]:
    """A card's target files, with forward slashes and without a leading `./` or duplicates."""
    return tuple(
        dict.fromkeys(name.replace("\\", "/").removeprefix("./") for name in card.front.target_files)
    )


def relations(cards: Sequence[Card]) -> list[tuple[Relation, ...]]:
    """For each card, its closest near-duplicates and the cards nearest in time that target the same file."""
    overlaps, files = _near_duplicates(cards), _common_files(cards)
    return [
        tuple(
            Relation(
                cards[other].id,
                cards[other].front.title,
                cards[other].stage.status,
                overlaps[index].get(other),
                tuple(files[index].get(other, ())),
            )
            for other in {**overlaps[index], **files[index]}
        )
        for index in range(len(cards))
    ]


def _near_duplicates(cards: Sequence[Card]) -> list[dict[int, float]]:
    texts = [" ".join((c.front.title, c.body.change, c.body.effect, c.body.falsifier)) for c in cards]
    found: list[dict[int, float]] = [{} for _ in cards]
    for earlier, later, overlap in converging_pairs(texts, most=_MAX_DUPLICATES):
        found[earlier][later] = found[later][earlier] = overlap
    return [dict(sorted(near.items(), key=lambda entry: -entry[1])) for near in found]


def _common_files(cards: Sequence[Card]) -> list[dict[int, list[str]]]:
    by_file = defaultdict(list)
    for index in sorted(range(len(cards)), key=lambda index: cards[index].history[0].when):
        for name in target_files(cards[index]):
            by_file[name].append(index)
    found: list[dict[int, list[str]]] = [{} for _ in cards]
    for name, indexes in by_file.items():
        window = _MAX_PER_FILE if len(indexes) <= _MAX_PER_FILE + 1 else _MAX_PER_FILE // 2
        for position, index in enumerate(indexes):
            for other in indexes[position + 1 : position + 1 + window]:
                found[index].setdefault(other, []).append(name)
                found[other].setdefault(index, []).append(name)
    return found
