"""A panel's coefficients, each also as it would be with one item left out, in one pass over the patterns."""

import math
from dataclasses import dataclass

import numpy as np

from site_builder.stats.arrays import Codes, Floats, Numbers, sums_by, total
from site_builder.stats.distances import Metric, distance_sums
from site_builder.stats.patterns import Patterns
from site_builder.stats.scale import Scale


@dataclass(frozen=True)
class Jackknifed:
    """A figure `1 - observed / expected`. The arrays hold both for the data less one item of each pattern."""

    observed: float
    expected: float
    observed_without: Floats
    expected_without: Floats | float

    @property
    def value(self) -> float:
        return 1 - self.observed / self.expected

    @np.errstate(all="ignore")
    def error(self, count: Codes) -> float:
        """The jackknife's standard error, which is not finite if one item carries the whole figure."""
        ratios, n = self.observed_without / self.expected_without, int(count.sum())
        return math.sqrt((n - 1) / n * total(count * (ratios - total(count * ratios) / n) ** 2))


@np.errstate(all="ignore")
def nominal_figures(patterns: Patterns, size: int) -> tuple[Jackknifed, Jackknifed, Jackknifed]:
    """Agreement, Fleiss' kappa and AC1. As in Gwet's forms, a lone vote counts toward the labels' shares."""
    count, sizes, pattern = patterns.count, patterns.sizes, patterns.pattern
    alike = np.bincount(pattern, patterns.votes**2)
    split = (sizes**2 - alike) / np.maximum(sizes * (sizes - 1), 1)
    all_split = total(count * split)
    observed, observed_without = all_split / patterns.n, (all_split - split) / (patterns.n - (sizes > 1))

    shares, items = patterns.votes / sizes[pattern], float(count.sum())
    by_label = sums_by(patterns.label, count[pattern] * shares, size)
    mixed = total(by_label * (items - by_label))
    lost = sums_by(pattern, shares * (2 * (items - by_label[patterns.label]) - (1 - shares)), len(count))
    spread, spread_without = mixed / items**2, (mixed - lost) / (items - 1) ** 2
    others = max(size - 1, 1)
    return (
        Jackknifed(observed, 1, observed_without, 1),
        Jackknifed(observed, spread, observed_without, spread_without),
        Jackknifed(observed, 1 - spread / others, observed_without, 1 - spread_without / others),
    )


@np.errstate(all="ignore")
def alpha_figure(patterns: Patterns, scale: Scale) -> Jackknifed:
    """Krippendorff's alpha, from patterns of two votes or more."""
    count, sizes, pattern, used = patterns.count, patterns.sizes, patterns.pattern, patterns.used
    label = np.searchsorted(used, patterns.label)
    by_label = np.bincount(label, count[pattern] * patterns.votes).astype(np.int64)
    metric, position = _mid_ranks(by_label) if scale.level == "ordinal" else alpha_metric(scale, used)

    inside = np.bincount(
        pattern, patterns.votes * distance_sums(metric, pattern, position[label], patterns.votes)
    )
    own = inside / (sizes - 1)
    within = total(count * own)
    to_all = distance_sums(metric, np.zeros_like(used), position, by_label)
    between = total(by_label * to_all)

    votes = int(by_label.sum())
    left = (votes - sizes).astype(float)
    within_without = within - own
    if scale.level == "ordinal":
        within_without -= _lost_to_moving_ranks(patterns, label, position)
        between_without = _between_ranks_without(patterns, by_label[label], by_label)
    else:
        between_without = between - 2 * np.bincount(pattern, patterns.votes * to_all[label]) + inside
    return Jackknifed(
        within / votes,
        between / (votes * (votes - 1)),
        within_without / left,
        between_without / (left * (left - 1)),
    )


def alpha_metric(scale: Scale, labels: Codes) -> tuple[Metric, Numbers]:
    """How alpha measures distance, and where `labels` lie, on a scale that is not ordinal."""
    if scale.level == "nominal":
        return "nominal", labels
    if scale.level == "interval":
        return "quadratic", scale.positions[labels]
    return "ratio", np.maximum(scale.numbers[labels], 0) / 2  # Halved, so that no sum overflows.


def _mid_ranks(by_label: Codes) -> tuple[Metric, Numbers]:
    return "quadratic", np.cumsum(by_label) - by_label / 2


def _lost_to_moving_ranks(patterns: Patterns, label: Codes, ranks: Numbers) -> Floats:
    """Leaving an item out lowers the ranks above its votes: the effect on the others, to first order."""
    pattern, votes, sizes = patterns.pattern, patterns.votes, patterns.sizes
    centres = np.bincount(pattern, votes * ranks[label]) / sizes
    factors = 4 * patterns.count * sizes / (sizes - 1)
    slopes = np.bincount(label, factors[pattern] * votes * (ranks[label] - centres[pattern]))
    above = np.cumsum(slopes[::-1])[::-1] - slopes / 2
    return np.bincount(pattern, votes * above[label]).astype(float)


def _between_ranks_without(patterns: Patterns, by_entry: Codes, by_label: Codes) -> Floats:
    """The squared gaps among N mid-ranks sum to N(N³ - Σt³)/6, where t are the sizes of the ties."""
    ties, votes = by_entry.astype(float), patterns.votes
    lost = np.bincount(patterns.pattern, votes * (3 * ties * (ties - votes) + votes**2))
    left = (by_label.sum() - patterns.sizes).astype(float)
    between: Floats = left * (left**3 - total(by_label.astype(float) ** 3) + lost) / 6
    return between
