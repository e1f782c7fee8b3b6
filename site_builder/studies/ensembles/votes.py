"""One criterion's votes as arrays of integer codes, with the scale and the text that go with them.

A *verdict* is a label such as "pass". A *joint label* is a verdict together with its failure mode, if any.
Arrays have one entry per vote, and are never judges by items, so memory grows only with the number of votes.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from site_builder.auditors import Identity
from site_builder.stats import scale as stats
from site_builder.stats.arrays import Codes, Floats
from site_builder.tables import Column, Level, label_key
from site_builder.tables.label_forms import find_label, label_codes

# The least share of the items that a judge must cover for its figures to be compared with others'.
# With fewer, it may have been asked only the easy items, or only the hard ones.
MIN_COVERAGE = 0.8

Mask = NDArray[np.bool_]

# The code of a failed vote, of a missing truth and of an undecided item.
NONE = -1


@dataclass(frozen=True)
class Scale:
    """The labels of one criterion. A verdict code indexes `verdicts`, and a joint code indexes `joints`.

    Without failure modes the two codes are equal. `values` holds the verdicts as numbers, if they are
    numeric. A `continuous` scale has too many distinct numbers to treat as categories. `aliases` are the
    other forms in which the votes spell a verdict, and `classes` the two labels that numeric scores are
    converted to, as in `tables.Scale`.
    """

    verdicts: tuple[str, ...]
    joints: tuple[tuple[int, str | None], ...]
    level: Level = "nominal"
    values: tuple[float, ...] | None = None
    continuous: bool = False
    aliases: tuple[tuple[str, str], ...] = ()
    classes: tuple[str, ...] = ()

    @property
    def ordered(self) -> bool:
        return self.level != "nominal"

    @cached_property
    def numbers(self) -> Floats | None:
        """The numeric value of each verdict, or None unless the scale is ordered and numeric."""
        return np.array(self.values) if self.ordered and self.values else None

    @property
    def graded(self) -> bool:
        """Whether the scale is ordered and has more than two verdicts, so that some misses are closer."""
        return self.ordered and len(self.verdicts) > 2

    @cached_property
    def places(self) -> Floats:
        """Each verdict's place on an ordered scale: its number, or else its code."""
        return np.arange(len(self.verdicts), dtype=float) if self.numbers is None else self.numbers

    @cached_property
    def has_modes(self) -> bool:
        return any(mode is not None for _, mode in self.joints)

    @cached_property
    def verdict_of(self) -> Codes:
        """Maps joint codes to verdict codes. The last entry is NONE, so that NONE (-1) maps to NONE."""
        return np.array([*(verdict for verdict, _ in self.joints), NONE], dtype=np.int32)

    @cached_property
    def gives_mode(self) -> Mask:
        """Whether each joint code has a failure mode, indexed like `verdict_of`."""
        return np.array([*(mode is not None for _, mode in self.joints), False])

    def name(self, joint: int) -> str:
        verdict, mode = self.joints[joint]
        return self.verdicts[verdict] if mode is None else f"{self.verdicts[verdict]} ({mode})"

    def names(self, *, by_verdict: bool) -> tuple[str, ...]:
        return self.verdicts if by_verdict else self._joint_names

    def categories(self, *, by_verdict: bool) -> stats.Scale:
        """The scale in the form that `stats` takes. Only verdicts can be ordered, never joint labels."""
        if by_verdict or not self.has_modes:
            return self._verdict_categories
        return stats.Scale(len(self.joints))

    def find_verdict(self, label: str) -> int | None:
        """The code of a typed verdict, or None. Case, spacing and `1.0` for `1` do not matter."""
        return find_label(label, self._verdict_codes)

    def find(self, label: str, mode: str | None = None) -> int | None:
        """The joint code of a typed verdict and failure mode, or None."""
        return self._joint_codes.get((self.find_verdict(label), label_key(mode or "")))

    @cached_property
    def _joint_names(self) -> tuple[str, ...]:
        return tuple(map(self.name, range(len(self.joints))))

    @cached_property
    def _verdict_categories(self) -> stats.Scale:
        return stats.Scale(len(self.verdicts), self.level, self.values)

    @cached_property
    def _verdict_codes(self) -> dict[object, int]:
        return label_codes(self.verdicts, self.aliases)

    @cached_property
    def _joint_codes(self) -> dict[tuple[int | None, str], int]:
        return {(verdict, label_key(mode or "")): code for code, (verdict, mode) in enumerate(self.joints)}


@dataclass(frozen=True, eq=False)
class Votes:
    """One vote per judge and item, sorted by judge and then by item.

    A judge's code is its index in `judges`, and an item's code is its index in `items`.

    Attributes:
        panel: The panel's judge codes, in the order that `first-in-list` follows.
        judge, item: The judge code and the item code of each vote.
        label: The joint code of each vote, or NONE for a failed vote.
        truth: The joint code of each item's true label, or NONE.
        cost, latency: A value per vote, with NaN where unknown. None if no vote has one.
        extra: The code of the judge outside the panel who is asked about ties.
        clusters: The cluster code of each item, from 0 without gaps. None if the items are independent.
        confidence: The confidence stated with each vote, from 0 to 1, or NaN. None if no vote has one.
        score: The number that each vote's label was cut from, or NaN. None if no judge gives scores.
    """

    items: Sequence[str]
    judges: tuple[Identity, ...]
    scale: Scale
    panel: tuple[int, ...]
    judge: Codes
    item: Codes
    label: Codes
    truth: Codes
    cost: Floats | None = None
    latency: Floats | None = None
    humans: tuple[int, ...] = ()
    extra: int | None = None
    clusters: Codes | None = None
    confidence: Floats | None = None
    score: Floats | None = None

    @cached_property
    def verdict(self) -> Codes:
        return self.scale.verdict_of[self.label] if self.scale.has_modes else self.label

    @cached_property
    def true_verdict(self) -> Codes:
        return self.scale.verdict_of[self.truth]

    @cached_property
    def has_truth(self) -> bool:
        return bool((self.truth != NONE).any())

    @cached_property
    def truth_has_modes(self) -> bool:
        return bool(self.scale.gives_mode[self.truth].any())

    def slice_of(self, judge: int) -> slice:
        """The slice of the arrays that holds a judge's votes."""
        return slice(self._starts[judge], self._starts[judge + 1])

    def indexes_of(self, judges: Iterable[int]) -> Codes:
        """The indexes of the votes of `judges`, grouped by judge in the order given."""
        kind = np.int32  # Half the memory, and a table never has 2**31 votes.
        runs = [np.arange(self._starts[judge], self._starts[judge + 1], dtype=kind) for judge in judges]
        return np.concatenate(runs) if runs else np.empty(0, dtype=kind)

    @cached_property
    def cluster_count(self) -> int | None:
        return None if self.clusters is None else int(self.clusters.max()) + 1

    def clusters_of(self, items: Codes | Mask | slice) -> Codes | None:
        """The cluster codes of some items, as `stats.clusters` takes them. None without clusters."""
        return None if self.clusters is None else self.clusters[items]

    def codes(self, *, by_verdict: bool) -> Codes:
        """The verdict code or the joint code of each vote."""
        return self.verdict if by_verdict else self.label

    def true_codes(self, *, by_verdict: bool) -> Codes:
        """The verdict code or the joint code of each item's truth."""
        return self.true_verdict if by_verdict else self.truth

    def has_modes(self, judge: int) -> bool:
        return self._with_modes[judge]

    def by_verdict(self, judges: Iterable[int]) -> bool:
        """Whether `judges` must be compared on verdicts, because one of them omits failure modes.

        A judge does not count as omitting them if it only gave verdicts that never have one, such as "pass".
        """
        return any(self._omits_modes[judge] for judge in judges)

    def scored_by_verdict(self, judge: int) -> bool:
        """Whether a judge is scored on verdicts alone, because it or the truth has no failure modes."""
        return not (self.truth_has_modes and self.has_modes(judge))

    def right(self, judge: int, *, on_verdicts: bool = False) -> Mask:
        """For each of a judge's votes, whether it matches the truth. False if it failed or has no truth."""
        by_verdict, votes = on_verdicts or self.scored_by_verdict(judge), self.slice_of(judge)
        predicted = self.codes(by_verdict=by_verdict)[votes]
        truth = self.true_codes(by_verdict=by_verdict)[self.item[votes]]
        right: Mask = (predicted == truth) & (predicted != NONE)
        return right

    def with_truth(self, truth: Codes) -> Votes:
        return replace(self, truth=truth)

    @cached_property
    def _starts(self) -> list[int]:
        codes = np.arange(len(self.judges) + 1, dtype=self.judge.dtype)
        return [int(start) for start in np.searchsorted(self.judge, codes)]

    @cached_property
    def _with_modes(self) -> list[bool]:
        return self._ever_gave(self.scale.gives_mode)

    @cached_property
    def _omits_modes(self) -> list[bool]:
        scale = self.scale
        takes_mode = np.isin(scale.verdict_of, scale.verdict_of[scale.gives_mode])
        return [
            used and not moded
            for used, moded in zip(self._ever_gave(takes_mode), self._with_modes, strict=True)
        ]

    def _ever_gave(self, labels: Mask) -> list[bool]:
        """For each judge, whether it ever gave one of the joint labels marked in `labels`."""
        if not labels.any():
            return [False] * len(self.judges)
        return [bool(labels[self.label[self.slice_of(judge)]].any()) for judge in range(len(self.judges))]


@dataclass(frozen=True)
class ItemVote:
    """One judge's vote on an item, as text. `label` is None for a failed vote."""

    judge: Identity
    label: str | None
    rationale: str


@dataclass(frozen=True)
class ItemVotes:
    """An item with its text and true label. `judges`, `labels` and `rationales` have an entry per vote."""

    id: str
    text: Mapping[str, str]
    truth: str | None
    judges: Sequence[Identity]
    labels: Sequence[str | None]
    rationales: Sequence[str]

    @property
    def votes(self) -> tuple[ItemVote, ...]:
        return tuple(map(ItemVote, self.judges, self.labels, self.rationales))


@dataclass(frozen=True, eq=False)
class VoteEvidence:
    """The text behind the votes: a rationale per vote, and columns of `texts` with an entry per item.

    Both are absent if the study publishes only its figures.
    """

    votes: Votes
    rationales: Column | None = None
    texts: Mapping[str, Column] = field(default_factory=dict)

    def rationale(self, vote: int) -> str:
        return self.rationales[vote] if self.rationales else ""

    def text(self, item: int) -> dict[str, str]:
        return {name: column[item] for name, column in self.texts.items() if column[item]}

    def label(self, joint: int) -> str | None:
        return None if joint == NONE else self.votes.scale.name(joint)

    def items(self, items: Sequence[int]) -> list[ItemVotes]:
        """The text and votes of the items with these codes, gathered in one pass over the votes."""
        votes, codes = self.votes, np.fromiter(dict.fromkeys(items), dtype=np.int32)
        wanted = np.zeros(len(votes.items), dtype=bool)
        wanted[codes] = True
        found = np.flatnonzero(wanted[votes.item])
        found = found[np.argsort(votes.item[found], kind="stable")]
        starts, stops = (np.searchsorted(votes.item[found], ends).tolist() for ends in (codes, codes + 1))
        # NONE is -1, so as an index it selects the None at the end.
        names = [*votes.scale.names(by_verdict=False), None]
        judges = [votes.judges[judge] for judge in votes.judge[found].tolist()]
        labels = [names[label] for label in votes.label[found].tolist()]
        rationales = self.rationales.take(found).cells() if self.rationales else [""] * len(found)
        return [
            ItemVotes(
                votes.items[item], self.text(item), names[truth], judges[own], labels[own], rationales[own]
            )
            for item, truth, own in zip(
                codes.tolist(), votes.truth[codes].tolist(), map(slice, starts, stops), strict=True
            )
        ]
