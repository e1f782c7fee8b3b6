"""How often a comparison calls equal versions worse, and how often it catches a drop of 10 points.

The versions are made up. Each errs where a latent normal variable is high. Part of it belongs to the
item, so both versions find the same items hard. With clusters, part is one version's luck on a whole cluster.

Run: python -m tests.benchmarks.comparison_errors [COMPARISONS A FAMILY]
"""

import sys
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from site_builder.studies.ensembles.comparison.comparison import verdict_of
from site_builder.studies.ensembles.measure import Measure
from tests.studies.ensembles.advice.grids import PLAIN, numbers, votes_of

COMPARISONS = 4000
MARGIN, DROP = 0.05, 0.1
MAX_FALSE_ALARMS, MIN_CAUGHT = 0.035, 0.8


@dataclass(frozen=True)
class Family:
    """`shared` and `luck` are shares of the latent variance. `held` families must catch the drop."""

    name: str
    items: int = 400
    score: float = 0.85
    shared: float = 0.5
    positives: float = 0.5
    ordered: bool = False
    clusters: int = 0
    luck: float = 0
    uneven: bool = False
    held: bool = True


FAMILIES = [
    Family("400 items"),
    Family("400 items, independent errors", shared=0),
    Family("400 items, a score of 65%", score=0.65),
    Family("400 items, a scale of 1 to 5", ordered=True),
    Family("400 items, 88% with one label", positives=0.88, held=False),
    Family("50 items", items=50, held=False),
    Family("80 clusters of 5", clusters=80, luck=0.2),
    Family("40 clusters of uneven size", clusters=40, luck=0.2, uneven=True, held=False),
    Family("10 clusters of 40", clusters=10, luck=0.2, held=False),
]


def verdict(family, drop, rng):
    size, clusters = family.items, None
    latent = np.sqrt(family.shared) * rng.standard_normal(size)
    latent = latent + np.sqrt(1 - family.shared - family.luck) * rng.standard_normal((2, size))
    if family.clusters:
        clusters = np.arange(size) % family.clusters
        if family.uneven:
            drawn = rng.choice(family.clusters, size, p=rng.dirichlet(np.ones(family.clusters)))
            clusters = np.unique(drawn, return_inverse=True)[1]
        latent += np.sqrt(family.luck) * rng.standard_normal((2, family.clusters))[:, clusters]
    # On the scale, an error is two steps of four, and so costs half a point of closeness.
    errors = np.array([1 - family.score, 1 - family.score + drop]) * (2 if family.ordered else 1)
    wrong = latent > np.array([NormalDist().inv_cdf(1 - share) for share in errors])[:, None]
    if family.ordered:
        truth = rng.integers(5, size=size)
        grid, scale = (
            np.where(wrong, np.where(truth < 2, truth + 2, truth - 2), truth),
            numbers(1, 2, 3, 4, 5),
        )
    else:
        truth = (rng.random(size) < family.positives).astype(int)
        grid, scale = wrong ^ truth, PLAIN
    measure = Measure.of(replace(votes_of(grid, truth, scale=scale), clusters=clusters))
    return verdict_of(measure.difference(measure.of_judge(0), measure.of_judge(1)), MARGIN)


def share_worse(family, drop, comparisons):
    rng = np.random.default_rng([FAMILIES.index(family), round(100 * drop)])
    return sum(verdict(family, drop, rng) == "worse" for _ in range(comparisons)) / comparisons


def main(comparisons=COMPARISONS):
    print("| Family | Equal, called worse | 10 points lower, caught |\n|---|--:|--:|")
    missed = []
    for family in FAMILIES:
        alarms, caught = share_worse(family, 0, comparisons), share_worse(family, DROP, comparisons // 4)
        if alarms > MAX_FALSE_ALARMS or (family.held and caught < MIN_CAUGHT):
            missed.append(family.name)
        print(f"| {family.name} | {alarms:.1%} | {caught:.0%} |", flush=True)
    print(f"\nMissed: {'; '.join(missed)}" if missed else "\nEvery family meets its goals.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
