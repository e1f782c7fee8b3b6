"""The doubt about judges whose labels are not those of the truth or of other judges."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from site_builder.core.phrasing import listed
from site_builder.stats.arrays import Codes, tally
from site_builder.studies.ensembles.doubts.doubt import Doubt, Wording
from site_builder.studies.ensembles.doubts.sample import busiest, verdicts_by_item
from site_builder.studies.ensembles.votes import NONE, Votes

# Stands for the truth among judge codes. As an index it is the last of a list.
TRUTH = -1

# Every judge is compared with the truth and with this many of the busiest judges.
_MAX_REFERENCES = 32
# How unlikely two separate sets of labels must be by chance, and the same where a third rater uses both.
_MAX_CHANCE = 0.02
_MAX_CHANCE_IF_BRIDGED = 1e-6
_MAX_RENAMES = 7
_MIN_SCORES = 10


@dataclass(frozen=True)
class Unshared:
    """The judges that share no label with the truth, and the pairs (lower code first) that share none."""

    with_truth: tuple[int, ...] = ()
    pairs: frozenset[tuple[int, int]] = frozenset()


def find_unshared(votes: Votes) -> Unshared:
    raters = _Raters(votes)
    judges = range(len(votes.judges))
    return Unshared(
        tuple(judge for judge in judges if raters.apart(TRUTH, judge)),
        frozenset(
            (min(one, other), max(one, other))
            for one in busiest(votes, _MAX_REFERENCES)
            for other in judges
            if raters.apart(one, other)
        ),
    )


class _Raters:
    """The judges and the truth, with the labels that each one uses."""

    def __init__(self, votes: Votes) -> None:
        self._votes = votes
        self._columns: dict[int, Codes] = {TRUTH: votes.true_verdict}

    @cached_property
    def _used(self) -> list[int]:
        """The set of verdicts that each rater uses, as a bitmask.

        On a numeric scale a rater is taken to use its whole range, so a rater who gives 3 and 4 also uses
        3.5. There is then a bit only for each endpoint of a range, since there may be very many values.
        """
        votes = self._votes
        columns = [*(votes.verdict[votes.slice_of(j)] for j in range(len(votes.judges))), votes.true_verdict]
        used = [np.flatnonzero(np.bincount(column + 1)[1:]) for column in columns]
        if votes.scale.numbers is None:
            return [sum(1 << verdict for verdict in own.tolist()) for own in used]
        ends = np.unique(np.concatenate([own[[0, -1]] if len(own) else own for own in used]))
        spans = [np.searchsorted(ends, own[[0, -1]]).tolist() if len(own) else None for own in used]
        return [(2 << span[1]) - (1 << span[0]) if span else 0 for span in spans]

    @cached_property
    def _distinct(self) -> set[int]:
        return set(self._used)

    def apart(self, one: int, other: int) -> bool:
        """Whether two raters share no label, on so many common items that chance does not explain it."""
        first, second = self._used[one], self._used[other]
        if first & second or not first or not second:
            return False
        # A judge that always passes and one that always fails are poor judges in the same labels.
        bridged = any(used & first and used & second for used in self._distinct)
        if bridged and (self._votes.scale.ordered or 1 in (first.bit_count(), second.bit_count())):
            return False
        if one not in self._columns:
            self._columns[one] = verdicts_by_item(self._votes, one)
        own = self._votes.slice_of(other)
        ones, others = self._columns[one][self._votes.item[own]], self._votes.verdict[own]
        both = (ones != NONE) & (others != NONE)
        items, sizes = int(both.sum()), (len(np.unique(ones[both])), len(np.unique(others[both])))
        # The ways to split the labels in two, out of the ways to split the votes in two.
        log_chance = _log_splits(*sizes) - _log_splits(items, items)
        return log_chance < math.log(_MAX_CHANCE_IF_BRIDGED if bridged else _MAX_CHANCE)


def _log_splits(first: int, second: int) -> float:
    return math.lgamma(first + second + 1) - math.lgamma(first + 1) - math.lgamma(second + 1)


def no_shared_labels(votes: Votes, unshared: Unshared, wording: Wording) -> Doubt | None:
    if unshared.with_truth:
        judges, reference, called = list(unshared.with_truth), votes.true_verdict, "the truth"
    elif unshared.pairs:
        # The judge to rename is the one at odds with the most others.
        odd = int(np.bincount(np.ravel(list(unshared.pairs))).argsort(kind="stable")[-1])
        partner = min(sum(pair) - odd for pair in unshared.pairs if odd in pair)
        judges, reference, called = [odd], verdicts_by_item(votes, partner), wording.judges([partner])
    else:
        return _numbers_between(votes, wording)
    column = verdicts_by_item(votes, judges[0])
    own, theirs = (_labels(votes, codes) for codes in (column, reference))
    finding = (
        f"No label is shared by {called} ({wording.labels(theirs)}) and {wording.judges(judges)} "
        f"({wording.labels(own)}), so the figures between them are undefined"
    )
    renames = _likely_renames(votes, column, reference) if 1 < len(own) <= _MAX_RENAMES else []
    return wording.doubt(
        "no_shared_labels",
        finding,
        f"say which labels mean the same, such as with {wording.mapping(renames or [('FROM', 'TO')])}",
    )


def _numbers_between(votes: Votes, wording: Wording) -> Doubt | None:
    """A doubt if the truth has two numbers, such as 0 and 1, and some judges never give either."""
    if votes.scale.numbers is None or wording.settings.labels or wording.settings.level:
        return None
    if len(classes := np.unique(votes.true_verdict[votes.truth != NONE])) != 2:
        return None
    count, usable = len(votes.judges), votes.verdict != NONE
    scored = np.bincount(votes.judge[usable], minlength=count) >= _MIN_SCORES
    judges = np.flatnonzero(scored & ~np.isin(np.arange(count), votes.judge[np.isin(votes.verdict, classes)]))
    if not len(judges):
        return None
    labels = _labels(votes, classes)
    finding = f"The numbers of {wording.judges(judges.tolist())} share no label with {wording.labels(labels)}"
    return _ask_for_positive(finding, labels, wording)


def _ask_for_positive(finding: str, labels: Sequence[str], wording: Wording) -> Doubt:
    options = " or ".join(wording.option("positive", label) for label in labels)
    return wording.doubt("no_shared_labels", finding, f"say which label a high number means with {options}")


def uncut_scorers(wording: Wording) -> Doubt | None:
    """A doubt if some judges' scores could not be turned into the truth's two labels."""
    if not (uncut := wording.criterion.uncut):
        return None
    first = uncut[0]
    names = [wording.auditors.identity(each.judge).name for each in uncut if each.needs == first.needs]
    finding = (
        f"The numbers of {listed(names, most=3)} share no label with {wording.labels(first.classes)}, "
        "so they are left out"
    )
    if first.needs == "positive":
        return _ask_for_positive(finding, first.classes, wording)
    judge = first.judge if wording.auditors.identity(first.judge).id == first.judge else "NAME"
    option = wording.entries("threshold", [(judge, "NUMBER")])
    return wording.doubt(
        "no_shared_labels", finding, f"too few true labels fit a threshold, so give one with {option}"
    )


def _labels(votes: Votes, column: Codes) -> list[str]:
    return [votes.scale.verdicts[code] for code in np.unique(column[column != NONE]).tolist()]


def _likely_renames(votes: Votes, column: Codes, reference: Codes) -> list[tuple[str, str]]:
    """Guess a one-to-one renaming from `column`'s labels to `reference`'s, by how often they coincide."""
    both, names = (column != NONE) & (reference != NONE), votes.scale.verdicts
    keys, counts = tally(column[both].astype(np.int64) * len(names) + reference[both], len(names) ** 2)
    paired: dict[int, int] = {}
    for key in keys[np.argsort(-counts, kind="stable")].tolist():
        old, new = divmod(key, len(names))
        if old not in paired and new not in paired.values():
            paired[old] = new
    return [(names[old], names[new]) for old, new in sorted(paired.items())]
