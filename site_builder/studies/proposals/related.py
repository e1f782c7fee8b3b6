"""Which cards belong together: near-duplicates, and those that would change one file."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from site_builder.core.similarity import converging_pairs
from site_builder.studies.proposals.cards import Card

_MOST_DUPLICATES = 5
_MOST_FOR_A_FILE = 8


@dataclass(frozen=True)
class Relation:
    """Another card: with the `overlap` of their words where they converge, and the files that both target."""

    id: str
    title: str
    status: str
    overlap: float | None = None
    files: tuple[str, ...] = ()


def targets_of(card: Card) -> tuple[str, ...]:
    """A card's target files, spelled so that `./a\\b.py` is `a/b.py`."""
    return tuple(
        dict.fromkeys(name.replace("\\", "/").removeprefix("./") for name in card.front.target_files)
    )


def relations(cards: Sequence[Card]) -> list[tuple[Relation, ...]]:
    """For each card, its closest near-duplicates, and the cards nearest in time that share a file with it."""
    overlaps, files = _near_duplicates(cards), _common_files(cards)
    return [
        tuple(
            Relation(
                cards[other].id,
                cards[other].front.title,
                cards[other].stage.status,
                overlaps[place].get(other),
                tuple(files[place].get(other, ())),
            )
            for other in {**overlaps[place], **files[place]}
        )
        for place in range(len(cards))
    ]


def _near_duplicates(cards: Sequence[Card]) -> list[dict[int, float]]:
    texts = [" ".join((c.front.title, c.body.change, c.body.effect, c.body.falsifier)) for c in cards]
    found: list[dict[int, float]] = [{} for _ in cards]
    for earlier, later, overlap in converging_pairs(texts, most=_MOST_DUPLICATES):
        found[earlier][later] = found[later][earlier] = overlap
    return [dict(sorted(near.items(), key=lambda entry: -entry[1])) for near in found]


def _common_files(cards: Sequence[Card]) -> list[dict[int, list[str]]]:
    by_file = defaultdict(list)
    for place in sorted(range(len(cards)), key=lambda place: cards[place].history[0].when):
        for name in targets_of(cards[place]):
            by_file[name].append(place)
    found: list[dict[int, list[str]]] = [{} for _ in cards]
    for name, places in by_file.items():
        reach = _MOST_FOR_A_FILE if len(places) <= _MOST_FOR_A_FILE + 1 else _MOST_FOR_A_FILE // 2
        for index, place in enumerate(places):
            for other in places[index + 1 : index + 1 + reach]:
                found[place].setdefault(other, []).append(name)
                found[other].setdefault(place, []).append(name)
    return found
