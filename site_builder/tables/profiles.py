"""Summarises the values of a column, to tell whether two columns use the same labels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from site_builder.tables.column import Column
from site_builder.tables.spelling import (
    PLACEHOLDERS,
    SPREADSHEET_ERRORS,
    is_missing_code,
    label_key,
    number_of,
)

_VALUES_KEPT = 2_000
# Common word scales. A judge who only says pass and one who only says fail are still on the same scale.
_SCALES = (
    {"pass", "fail"},
    {"passed", "failed"},
    {"yes", "no"},
    {"true", "false"},
    {"correct", "incorrect"},
    {"good", "bad"},
    {"safe", "unsafe"},
    {"accept", "reject"},
    {"positive", "neutral", "negative"},
)


@dataclass(frozen=True, eq=False)
class Profile:
    """The count of each label in a column, for its 2,000 commonest values.

    Words like `NA` are not counted, and are listed in `placeholders`.
    """

    counts: Mapping[str, int]
    placeholders: frozenset[str] = frozenset()

    @classmethod
    def of(cls, column: Column, missing: Collection[str] = ()) -> Profile:
        tally = column.counts()
        counts = Counter[str]()
        for code in np.argsort(-tally, kind="stable")[: min(_VALUES_KEPT, np.count_nonzero(tally))].tolist():
            counts[label_key(column.values[code][:200])] += int(tally[code])
        left_out = {"", *SPREADSHEET_ERRORS, *PLACEHOLDERS, *map(label_key, missing)}
        placeholders = PLACEHOLDERS.intersection(counts) - set(map(label_key, missing))
        return cls({key: count for key, count in counts.items() if key not in left_out}, placeholders)

    @classmethod
    def pooled(cls, profiles: Iterable[Profile]) -> Profile:
        counts, placeholders = Counter[str](), frozenset[str]()
        for profile in profiles:
            counts.update(profile.counts)
            placeholders |= profile.placeholders
        return cls(counts, placeholders)

    def __bool__(self) -> bool:
        return bool(self.counts or self.placeholders)

    @cached_property
    def size(self) -> int:
        return sum(self.counts.values())

    @cached_property
    def numbers(self) -> list[tuple[float, int]]:
        """Each numeric label with its count, ascending. Empty unless most cells are numbers."""
        found = [
            (number, count) for key, count in self.counts.items() if (number := number_of(key)) is not None
        ]
        return sorted(found) if 2 * sum(count for _, count in found) > self.size else []

    @cached_property
    def span(self) -> tuple[float, float]:
        """The lowest and the highest number, ignoring about 5% of outliers at each end.

        Missing-value codes such as 99 are ignored, however frequent, if the other numbers are within ±10.
        """
        numbers = [entry for entry in self.numbers if not is_missing_code(entry[0])]
        if len(numbers) < 2 or max(-numbers[0][0], numbers[-1][0]) > 10:
            numbers = self.numbers
        passed = np.cumsum([count for _, count in numbers])
        outliers = max(passed[-1] // 20, int(passed[-1] >= 5))
        low, high = np.searchsorted(passed, [outliers + 1, passed[-1] - outliers])
        return numbers[low][0], numbers[high][0]

    @cached_property
    def is_prose(self) -> bool:
        """Whether the cells are text that seldom repeats, like questions or notes."""
        if self.numbers or 2 * len(self.counts) <= self.size:
            return False
        wordy = sum(count for key, count in self.counts.items() if key.count(" ") >= 2 or len(key) > 30)
        return 2 * wordy > self.size or (self.size >= 12 and len(self.counts) > 0.8 * self.size)

    @property
    def has_verdicts(self) -> bool:
        """Whether all cells are verdicts such as pass and fail, and so cannot be judges' names."""
        return any(self.counts.keys() <= scale for scale in _SCALES)

    @property
    def is_counter(self) -> bool:
        """Whether the cells are consecutive numbers, each used once, like row numbers."""
        if len(self.numbers) != self.size or self.size < 8:
            return False
        return self.numbers[-1][0] - self.numbers[0][0] == self.size - 1

    def share_among(self, other: Profile) -> float:
        """The share of the cells whose label `other` also has."""
        return sum(count for key, count in self.counts.items() if key in other.counts) / (self.size or 1)

    def within(self, other: Profile, slack: float = 0) -> float:
        """The share of the cells that are numbers in the other's range."""
        if not other.numbers:
            return 0
        low, high = other.numbers[0][0] - slack, other.numbers[-1][0] + slack
        return sum(count for number, count in self.numbers if low <= number <= high) / (self.size or 1)

    def shares_labels(self, other: Profile) -> bool:
        """Whether two columns seem to be on the same scale."""
        if not (self.counts and other.counts):
            return bool(self.placeholders & other.placeholders)
        if self.numbers and other.numbers:
            return self._on_one_scale(other)
        labels = self.counts.keys() | other.counts.keys()
        if any(labels <= scale for scale in _SCALES):
            return True
        narrow, wide = sorted((self, other), key=lambda profile: len(profile.counts))
        common = len(self.counts) + len(other.counts) - len(labels)
        if not common:
            return False
        if min(narrow.share_among(wide), wide.share_among(narrow)) >= 0.5 or len(labels) <= 3:
            return True
        # A judge may use only a few of the labels, but a column of prose holds one only by chance.
        return narrow.share_among(wide) >= 0.5 and not wide.is_prose

    def _on_one_scale(self, other: Profile) -> bool:
        (low, high), (other_low, other_high) = self.span, other.span
        if self.is_counter != other.is_counter:
            # A column of ranks looks like row numbers; it matches other ranks, which may have ties.
            counter, ranks = (self, other) if self.is_counter else (other, self)
            return ranks.within(counter) == 1 and len(ranks.numbers) > 0.75 * counter.size
        if min(low, other_low) >= 0 and min(high, other_high) > 10 and max(high, other_high) <= 100:
            # On a scale to 100, a judge may keep to a narrow band that another never enters.
            return True
        extent = max(high, other_high) - min(low, other_low)
        overlap = min(high, other_high) - max(low, other_low)
        # Two judges may use opposite ends of a short scale, but larger numbers must overlap.
        short = max(-low, -other_low, high, other_high) <= 10
        return (
            short or (overlap >= 0 and extent <= 3 * min(high - low, other_high - other_low)) or extent == 0
        )


def sharing_groups(profiles: Mapping[str, Profile]) -> list[list[str]]:
    """Group the columns that share labels, directly or through another column, in the order given."""
    groups: list[list[str]] = []
    for name, profile in profiles.items():
        linked = [group for group in groups if _links(profile, map(profiles.__getitem__, group))]
        groups = [group for group in groups if group not in linked]
        groups.append([*chain.from_iterable(linked), name])
    indexes = {name: index for index, name in enumerate(profiles)}
    return sorted(
        (sorted(group, key=indexes.__getitem__) for group in groups), key=lambda group: indexes[group[0]]
    )


def _links(profile: Profile, members: Iterable[Profile]) -> bool:
    return any(map(profile.shares_labels, members))
