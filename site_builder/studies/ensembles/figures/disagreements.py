"""Disagreements: votes that miss the truth, items that split the panel, and true labels that look wrong."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from site_builder.stats.arrays import Codes, Floats, run_starts, tally
from site_builder.studies.ensembles.votes import NONE, Mask, Votes
from site_builder.studies.ensembles.voting import Decision


@dataclass(frozen=True, eq=False)
class Misses:
    """Which votes match the truth, by vote, by item and by judge."""

    votes: Votes

    @cached_property
    def right(self) -> Mask:
        """For each vote, whether it matches the truth."""
        return np.concatenate([self.votes.right(judge) for judge in range(len(self.votes.judges))])

    @cached_property
    def asked(self) -> Codes:
        """For each item, the number of judges asked."""
        return np.bincount(self.votes.item, minlength=len(self.votes.items))

    @cached_property
    def got_right(self) -> Codes:
        """For each item, the number of judges whose vote matches the truth."""
        return np.bincount(self.votes.item[self.right], minlength=len(self.votes.items))

    def of(self, judge: int) -> Codes:
        """The indexes of a judge's votes that miss the truth, in item order."""
        indexes = self.votes.slice_of(judge)
        scored = self.votes.truth[self.votes.item[indexes]] != NONE
        return np.flatnonzero(scored & ~self.right[indexes]) + int(indexes.start)

    def most_missed(self) -> Codes:
        """The items that some judge gets wrong, worst first: by share of judges, or by distance if
        ordered.
        """
        votes = self.votes
        missed = np.flatnonzero((votes.truth != NONE) & (self.got_right < self.asked))
        wrong = self.asked - self.got_right
        if votes.scale.ordered:
            positions = np.append(_positions(votes), np.nan)
            gaps = np.abs(positions[votes.verdict] - positions[votes.true_verdict][votes.item])
            wrong = np.bincount(votes.item, np.nan_to_num(gaps), len(votes.items))
        return missed[np.argsort(-wrong[missed] / self.asked[missed], kind="stable")]

    def most_informative(self, judge: int, count: int) -> Codes:
        """The indexes of the `count` misses of a judge that are most worth reading.

        Wrong verdicts come first (the farthest first, on an ordered scale), then wrong failure modes, then
        failed votes. Among equals, items that more of the other judges got right come first.
        """
        votes, indexes = self.votes, self.of(judge)
        item, predicted = votes.item[indexes], votes.verdict[indexes]
        truth = votes.true_verdict[item]
        gap = (
            np.abs(_positions(votes)[predicted] - _positions(votes)[truth])
            if votes.scale.ordered
            else predicted != truth
        )
        order = np.lexsort(
            (-self.got_right[item] / self.asked[item], -np.where(predicted == NONE, -1.0, gap))
        )
        return indexes[order[:count]]


def most_disputed(decision: Decision) -> Codes:
    """The items on which usable votes differ, most evenly split first.

    On an ordered scale, the items whose votes have the greatest variance come first.
    """
    votes, count = decision.votes, len(decision.asked)
    indexes = decision.stages[0] if len(decision.stages) == 1 else np.concatenate(decision.stages)
    indexes = indexes[votes.label[indexes] != NONE]
    item = votes.item[indexes]
    usable = np.bincount(item, minlength=count)
    disputed = np.flatnonzero(decision.support < usable)
    keys = [-usable[disputed], decision.support[disputed] / usable[disputed]]
    if votes.scale.ordered:
        position = _positions(votes)[votes.verdict[indexes]]
        mean = np.bincount(item, position, count) / np.maximum(usable, 1)
        spread = np.bincount(item, (position - mean[item]) ** 2, count)
        keys.append(-(spread[disputed] / usable[disputed]).round(12))
    return disputed[np.lexsort(keys)]


def _positions(votes: Votes) -> Floats:
    return votes.scale.categories(by_verdict=True).positions


@dataclass(frozen=True, eq=False)
class Suspects:
    """The items whose true label the judges dispute, clearest case first. Arrays have an entry per item.

    Attributes:
        label: The rival label: a verdict code if `by_verdict`, and otherwise a joint code.
        against: The number of judges who give the rival label.
        backing: The number of judges who give the true label.
        families: The number of known model families among the judges who give the rival label.
        unknown_family: Whether one of those judges has no stated family.
        changes_verdict: Whether the rival differs in its verdict, and not only in its failure mode.
        labelled: The number of items in the study that have a true label.
    """

    by_verdict: bool
    item: Codes
    label: Codes
    against: Codes
    backing: Codes
    families: Codes
    unknown_family: Mask
    changes_verdict: Mask
    labelled: int

    def __len__(self) -> int:
        return len(self.item)

    @property
    def widespread(self) -> bool:
        """Whether so many labels are suspect that a bias shared by the judges is the likelier cause."""
        return len(self) >= max(10, self.labelled / 5)


def find_suspects(votes: Votes) -> Suspects:
    """The items on which two or more judges share a wrong label and outnumber the correct judges."""
    by_verdict = not votes.truth_has_modes or votes.by_verdict(range(len(votes.judges)))
    predicted, truth = votes.codes(by_verdict=by_verdict), votes.true_codes(by_verdict=by_verdict)
    expected = truth[votes.item]
    scored = (predicted != NONE) & (expected != NONE)
    backing = np.bincount(votes.item[scored & (predicted == expected)], minlength=len(truth))
    wrong = np.flatnonzero(scored & (predicted != expected))
    item, label, against = _most_voted(
        votes.item[wrong], predicted[wrong], len(truth), len(votes.scale.joints)
    )
    suspect = np.flatnonzero((against >= 2) & (against > backing[item]))
    item, label, against = item[suspect], label[suspect], against[suspect]
    changes = (label if by_verdict else votes.scale.verdict_of[label]) != votes.true_verdict[item]
    rival = np.full(len(truth), NONE)
    rival[item] = label
    families, unknown = _families(votes, wrong[predicted[wrong] == rival[votes.item[wrong]]])
    order = np.lexsort((item, -families[item], backing[item] - against, ~changes))
    item = item[order]
    return Suspects(
        by_verdict,
        item,
        label[order],
        against[order],
        backing[item],
        families[item],
        unknown[item],
        changes[order],
        labelled=int((truth != NONE).sum()),
    )


def _most_voted(items: Codes, labels: Codes, count: int, size: int) -> tuple[Codes, Codes, Codes]:
    """Each item that has a vote, its most common label, and the number of votes for that label."""
    keys, votes = tally(items.astype(np.int64) * size + labels, count * size)
    item, label = np.divmod(keys, max(size, 1))
    order = np.lexsort((-votes, item))
    first = order[run_starts(item[order])]
    return item[first], label[first], votes[first]


def _families(votes: Votes, indexes: Codes) -> tuple[Codes, Mask]:
    """Per item, the number of known families among the votes at `indexes`, and whether any is unknown."""
    names = sorted({judge.family for judge in votes.judges if judge.family})
    codes = np.array([names.index(judge.family) + 1 if judge.family else 0 for judge in votes.judges])
    span, count = len(names) + 1, len(votes.items)
    item, family = np.divmod(
        np.unique(votes.item[indexes].astype(np.int64) * span + codes[votes.judge[indexes]]), span
    )
    return np.bincount(item[family > 0], minlength=count), np.bincount(item[family == 0], minlength=count) > 0
