"""The data of the item explorer, in chunks that `static/explorer.js` loads on demand.

The most missed and most disputed items come first, so a report without room for every chunk still has them. A
`votes-N` chunk has the ids, labels and `ItemSet` memberships of consecutive items from position N. A `text-N`
chunk has item texts and rationales. Votes are sorted by item, and then by judge.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from site_builder.site.addresses import slug
from site_builder.site.ensembles.columns import shortened
from site_builder.site.ensembles.item_sets import FAILED_VOTE, ItemSet
from site_builder.stats.arrays import Codes, Numbers
from site_builder.studies.ensembles import EnsembleResult
from site_builder.studies.ensembles.votes import NONE
from site_builder.tables import Column
from site_builder.tables.spelling import natural_order

# The rough size of a chunk in characters, and what an item and a vote add to one.
_CHUNK, _ITEM, _VOTE = 150_000, 40, 4
# The CSV files have longer texts whole.
_MAX_CHARACTERS = 20_000
_MAX_SLICES = 500


class Explorer:
    """The explorer's data for one criterion. It is a `page.PageData`."""

    def __init__(self, result: EnsembleResult, sets: Sequence[ItemSet]) -> None:
        self._result, self._votes, self._evidence = result, result.votes, result.evidence
        self.sets = {each.key: each for each in sets}

    @cached_property
    def order(self) -> Codes:
        """Every item's code: those that judges miss most, then the most disputed, then the rest."""
        telling = np.r_[self._result.misses.most_missed(), self.sets["disputed"].items]
        position = np.arange(len(self._votes.items)) + len(telling)
        position[telling[::-1]] = np.arange(len(telling))[::-1]
        return np.argsort(position)

    @property
    def menus(self) -> dict[str, list[tuple[str, str]]]:
        """The (key, text) options of each filter menu. A continuous scale has too many labels to list."""
        votes, scale = self._votes, self._votes.scale
        names = () if scale.continuous else dict.fromkeys([*scale.verdicts, *scale.names(by_verdict=False)])
        labels, failed = [(slug(name), name) for name in names], len(self.sets["failed"].items) > 0
        # With a judge chosen these two sets are that judge's, so they are offered even when empty.
        offered = {"miss": votes.has_truth, "disputed": len(votes.judges) > 1}
        return {
            "sets": [
                (key, each.title) for key, each in self.sets.items() if len(each.items) or offered.get(key)
            ],
            "slices": [(slug(name), name or "(no slice)") for name in self._slices],
            "judges": [(slug(judge.id), judge.name) for judge in votes.judges],
            "labels": labels,
            "votes": labels + [(FAILED_VOTE, "(failed)")] * failed,
        }

    @cached_property
    def _slices(self) -> list[str]:
        """The names of the largest slices. Empty if the items are not divided into several slices."""
        column = self._result.slices.column
        if column is None:
            return []
        sizes = {name: n for name, n in zip(column.values, column.counts().tolist(), strict=True) if n}
        largest = sorted(sizes, key=lambda name: (-sizes[name], name))[:_MAX_SLICES]
        return sorted(largest, key=lambda name: (not name, natural_order(name), name))

    def chunks(self, publishable: Callable[[str], str]) -> Iterator[tuple[str, Any]]:
        yield "study", self._study(publishable)
        for start, stop in pairwise(self._vote_starts):
            yield f"votes-{start}", self._vote_chunk(start, stop, publishable)
        for first, last in pairwise(self._vote_starts) if self._text_starts else ():
            indexes, positions = self._votes_on(first, last)
            for start, stop in pairwise(at for at in self._text_starts if first <= at <= last):
                own = indexes[slice(*np.searchsorted(positions, [start, stop]))]
                yield f"text-{start}", self._text_chunk(self.order[start:stop], own, publishable)

    def _study(self, publishable: Callable[[str], str]) -> dict[str, Any]:
        votes, decision = self._votes, self._result.panel.decision
        return {
            "judges": [
                {"key": slug(judge.id), "name": publishable(judge.name), "modes": votes.has_modes(code)}
                for code, judge in enumerate(votes.judges)
            ],
            "truthHasModes": votes.truth_has_modes,
            "decidedByVerdict": decision.by_verdict,
            "showsDecision": len(votes.judges) > 1 and not self._result.only_versions,
            "marksMisses": not votes.scale.continuous,
            "marks": {each.key: each.mark for each in self.sets.values() if each.mark},
            "slices": [{"key": slug(name), "name": publishable(name)} for name in self._slices],
            "fields": [publishable(name) for name in self._evidence.texts],
            "voteStarts": self._vote_starts,
            "textStarts": self._text_starts,
        }

    def _vote_chunk(self, start: int, stop: int, publishable: Callable[[str], str]) -> dict[str, Any]:
        votes, items, (indexes, _) = self._votes, self.order[start:stop], self._votes_on(start, stop)
        labels, truth = votes.label[indexes], votes.truth[items]
        decided = self._result.panel.decision.label[items]
        used = np.unique(np.r_[labels, truth, decided])
        chunk = {
            "ids": [publishable(votes.items[item]) for item in items.tolist()],
            "truth": truth.tolist(),
            "decided": decided.tolist(),
            "votes": labels.tolist(),
            "labels": {code: self._label(code, publishable) for code in used[used != NONE].tolist()},
            "sets": {key: np.flatnonzero(mask[items]).tolist() for key, mask in self._masks.items()},
        }
        # Where every judge voted on every item, who gave a vote follows from its position.
        if len(indexes) < len(items) * len(votes.judges):
            chunk |= {
                "counts": self._result.misses.asked[items].tolist(),
                "judges": votes.judge[indexes].tolist(),
            }
        if (column := self._result.slices.column) is not None:
            codes = {name: code for code, name in enumerate(self._slices)}
            chunk["slices"] = [codes.get(name, NONE) for name in column.take(items).cells()]
        return chunk

    def _label(self, joint: int, publishable: Callable[[str], str]) -> list[str]:
        """A label's [name, filter key]. If it includes a failure mode, the verdict's name and key follow."""
        scale = self._votes.scale
        names = dict.fromkeys([scale.name(joint), scale.verdicts[scale.joints[joint][0]]])
        return [
            form for name in names for form in (publishable(name), name if scale.continuous else slug(name))
        ]

    def _text_chunk(self, items: Codes, indexes: Codes, publishable: Callable[[str], str]) -> dict[str, Any]:
        def cells(column: Column, rows: Codes) -> list[str]:
            return [publishable(shortened(text, _MAX_CHARACTERS)) for text in column.take(rows).cells()]

        rationales = self._evidence.rationales
        return {
            "fields": [cells(column, items) for column in self._evidence.texts.values()],
            "rationales": cells(rationales, indexes) if rationales else [],
        }

    @cached_property
    def _masks(self) -> dict[str, Any]:
        count = len(self._votes.items)
        return {key: np.bincount(each.items, minlength=count) > 0 for key, each in self.sets.items()}

    @cached_property
    def _positions(self) -> Codes:
        """For each vote, its item's position in `order`."""
        return np.argsort(self.order).astype(np.int32)[self._votes.item]

    def _votes_on(self, start: int, stop: int) -> tuple[Codes, Codes]:
        """The indexes of the votes on the items `order[start:stop]`, and the position of each vote's item."""
        indexes = np.flatnonzero((self._positions >= start) & (self._positions < stop))
        indexes = indexes[np.argsort(self._positions[indexes], kind="stable")]
        return indexes, self._positions[indexes]

    @cached_property
    def _vote_starts(self) -> list[int]:
        return self._starts(_ITEM + _VOTE * self._result.misses.asked)

    @cached_property
    def _text_starts(self) -> list[int]:
        """The boundaries of the text chunks in `order`. They include every boundary of the vote chunks."""
        evidence, count = self._evidence, len(self._votes.items)
        sizes = sum(map(_lengths, evidence.texts.values()), np.zeros(count))
        if evidence.rationales:
            sizes += np.bincount(self._votes.item, _lengths(evidence.rationales), count)
        return sorted({*self._starts(sizes), *self._vote_starts}) if sizes.any() else []

    def _starts(self, sizes: Numbers) -> list[int]:
        """The chunk boundaries in `order`, from 0 to its length, given each item's size."""
        chunk = np.cumsum(sizes[self.order]) // _CHUNK
        return [0, *(np.flatnonzero(np.diff(chunk)) + 1).tolist(), len(chunk)]


def _lengths(column: Column) -> Numbers:
    lengths = np.fromiter(map(len, column.values), np.int32, len(column.values))
    return column.spread(np.minimum(lengths, _MAX_CHARACTERS))
