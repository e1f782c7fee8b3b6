"""Converts votes and reference labels to scores: 0 or 1 for a pass, a rating, or ½, 0 or -½ for a pair."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from site_builder.core.phrasing import listed
from site_builder.core.problems import Location, Problems, quoted
from site_builder.stats.arrays import Codes, Floats
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.votes import Scale
from site_builder.tables import VoteTable, label_key
from site_builder.tables.sides import side_of

Kind = Literal["pass_rate", "rating", "strength"]

# Where `positive` is not set: scales whose first label plainly is the pass. The last is Inspect's.
_PASS_SCALES = (
    ("pass", "fail"),
    ("passed", "failed"),
    ("correct", "incorrect"),
    ("yes", "no"),
    ("true", "false"),
    ("c", "i", "p", "n"),
)


class Calls(NamedTuple):
    """One judge's usable calls, from its first run in each presentation order.

    `order` indexes `criterion.repeats.orders`.
    """

    item: Codes
    score: Floats
    order: Codes


@dataclass(frozen=True, eq=False)
class ItemScores:
    """A criterion's labels as numeric scores. A pair is scored for `Lineup.first`, whichever was shown first.

    `of_verdict` maps each verdict code to its score or NaN. It ends in an extra NaN, so that NONE (-1) maps
    to NaN. `positive` is the label whose share is a pass rate.
    """

    criterion: Criterion
    kind: Kind
    of_verdict: Floats
    positive: str | None = None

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

    def of_judges(self, judges: Sequence[int]) -> Floats:
        """The mean of the judges' scores of each item, or NaN where none of them has one."""
        sums, counts = np.zeros((2, len(self.criterion.votes.items)))
        for scores in map(self.of_judge, judges):
            sums += np.nan_to_num(scores)
            counts += ~np.isnan(scores)
        means: Floats = sums / np.where(counts, counts, np.nan)
        return means

    @cached_property
    def reference_is(self) -> Literal["truth", "humans"] | None:
        votes = self.criterion.votes
        return "truth" if votes.has_truth else "humans" if votes.humans else None

    @cached_property
    def reference(self) -> Floats:
        """Each item's reference score, or NaN: the truth, or without one the humans' mean or majority.

        Ratings are averaged. Otherwise the most common label's score is used, averaged over any tied labels.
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
    """Map each label to a score. None unless the labels are preferences, pass or fail, or ratings."""
    scale = criterion.votes.scale
    if criterion.systems and criterion.systems.paired:
        sides = np.array([side_of(label) for label in scale.verdicts], dtype=float)
        return ItemScores(criterion, "strength", np.r_[sides / 2, np.nan])
    passing = scale.find_verdict(positive) if positive else None
    if label := (_plain_pass(scale) if passing is None else scale.verdicts[passing]):
        passes = np.arange(len(scale.verdicts)) == scale.find_verdict(label)
        return ItemScores(criterion, "pass_rate", np.r_[passes, np.nan], label)
    if (
        criterion.systems and scale.values and len(scale.values) <= 2
    ):  # Too few numbers to be read as ordered.
        return ItemScores(criterion, "rating", np.r_[scale.values, np.nan])
    if scale.ordered:
        return ItemScores(criterion, "rating", np.r_[scale.places + (scale.numbers is None), np.nan])
    return None


def check_scores(
    table: VoteTable, criteria: Sequence[Criterion], positive: str | None, problems: Problems
) -> None:
    """Add a notice that no system is ranked, if no criterion's labels can be converted to scores."""
    named = [each for each in criteria if each.systems and each.votes.scale.verdicts]
    if named and len(table) and not any(item_scores(each, positive) for each in named):
        labels = listed(map(quoted, named[0].votes.scale.verdicts), most=4)
        message = f"the labels {labels} give no score, so no system is ranked"
        hint = "name the passing one with --positive, or give their order with --labels and --level ordinal"
        problems.notice(Location(table.location(0).file), message, hint)


def _plain_pass(scale: Scale) -> str | None:
    """The passing label of a scale such as pass and fail, or 1 and 0, even if no vote has it."""
    if scale.values and set(scale.values) <= {0, 1}:
        return "1"
    labels = {label_key(label): label for label in scale.verdicts}
    for words in _PASS_SCALES:
        if labels and labels.keys() <= set(words) and not scale.graded:
            return labels.get(words[0], words[0])
    return None
