"""Votes and the reference as numbers: 0 or 1 for a pass, a rating, or for a pair ½, 0 and -½."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from site_builder.stats.arrays import Codes, Floats
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.votes import NONE
from site_builder.tables.sides import side_of

Kind = Literal["pass_rate", "rating", "strength"]


class Calls(NamedTuple):
    """One judge's usable calls: its lowest run in each order. `order` indexes `criterion.repeats.orders`."""

    item: Codes
    score: Floats
    order: Codes


@dataclass(frozen=True, eq=False)
class ItemScores:
    """A criterion's labels as scores. A pair's score is for the first system of the lineup, in either order.

    `of_verdict` has the score of each verdict code, or NaN, and ends in a NaN for `NONE` to index.
    """

    criterion: Criterion
    kind: Kind
    of_verdict: Floats

    def calls(self, judge: int) -> Calls:
        votes, repeats = self.criterion.votes, self.criterion.repeats
        own = votes.slice_of(judge)
        again = repeats.of(own)
        other_orders = again.start + np.flatnonzero(repeats.leads[again])
        verdicts = np.r_[votes.verdict[own], votes.scale.verdict_of[repeats.label[other_orders]]]
        item = np.r_[votes.item[own], votes.item[repeats.vote[other_orders]]]
        order = np.r_[self.criterion.order[own], repeats.order[other_orders]]
        score = self.of_verdict[verdicts]
        usable = ~np.isnan(score)
        return Calls(item[usable], score[usable], order[usable])

    def of_judge(self, judge: int) -> Floats:
        """The judge's score of each item, or NaN. Its orders are averaged, which cancels position bias."""
        calls = self.calls(judge)
        return self._means(calls.item, calls.score)

    @cached_property
    def reference_is(self) -> Literal["truth", "humans"] | None:
        votes = self.criterion.votes
        return "truth" if votes.has_truth else "humans" if votes.humans else None

    @cached_property
    def reference(self) -> Floats:
        """Each item's reference score, or NaN: the truth, or without one the humans' mean or majority.

        Ratings are averaged. Other labels go by the commonest, and equally common ones are averaged.
        """
        votes = self.criterion.votes
        if self.reference_is != "humans":
            return self.of_verdict[votes.true_verdict]
        calls = [self.calls(judge) for judge in votes.humans]
        item, score = np.concatenate([c.item for c in calls]), np.concatenate([c.score for c in calls])
        if self.kind == "rating":
            return self._means(item, score)
        values = np.unique(score)
        counts = np.array([np.bincount(item[score == value], minlength=len(votes.items)) for value in values])
        value, top = np.nonzero((counts == counts.max(axis=0, initial=1)).reshape(-1, len(votes.items)))
        return self._means(top, values[value])

    def _means(self, item: Codes, score: Floats) -> Floats:
        size = len(self.criterion.votes.items)
        counts = np.bincount(item, minlength=size)
        means: Floats = np.bincount(item, score, size) / np.where(counts, counts, np.nan)
        return means


def item_scores(criterion: Criterion, positive: str | None) -> ItemScores | None:
    """How the criterion's labels count. None if they are no sides, passes or ratings. Needs no systems."""
    scale = criterion.votes.scale
    passing = NONE if positive is None or (code := scale.find_verdict(positive)) is None else code
    kind: Kind
    if criterion.systems and criterion.systems.paired:
        kind, scores = "strength", np.array([side_of(label) for label in scale.verdicts], dtype=float) / 2
    elif passing != NONE:
        kind, scores = "pass_rate", (np.arange(len(scale.verdicts)) == passing).astype(float)
    elif scale.values and set(scale.values) <= {0, 1}:
        kind, scores = "pass_rate", np.array(scale.values)
    elif scale.ordered:
        kind, scores = "rating", scale.places + (scale.numbers is None)
    else:
        return None
    return ItemScores(criterion, kind, np.r_[scores, np.nan])
