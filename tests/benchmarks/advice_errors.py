"""How often the recommendation is bad advice, on made-up teams of judges whose true quality is known.

Each team votes on 20,000 items. Its study holds the first 100 to 1,000 of them, and takes its advice through
the same code as a build. The rest give the true score of the pick and of each single judge.

Run: python -m tests.benchmarks.advice_errors [TEAMS A FAMILY]
"""

import sys
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from site_builder.studies.ensembles.advice.bit_votes import NOT_ASKED
from site_builder.studies.ensembles.votes import NONE, Scale
from site_builder.studies.ensembles.voting import decide
from tests.studies.ensembles.advice.grids import choice_of, numbers, votes_of

MARGIN = 0.05
TEAMS = 100
POPULATION = 20_000
SIZES = (100, 200, 200, 500, 1000)
CLUSTER_SIZE = 5
# The most of each kind of bad advice that a family may get.
GOALS = {"bad shown": 0.05, "bad provisional": 0.05, "withheld": 0.10}


@dataclass(frozen=True)
class Family:
    """`labels` are the shares of the true labels. The other fields each switch on one complication."""

    name: str
    labels: tuple = (0.5, 0.5)
    ordered: bool = False
    shared_errors: bool = False
    failures: bool = False
    gaps: bool = False
    clusters: bool = False
    near_margin: bool = False


FAMILIES = [
    Family("Two balanced labels"),
    Family("Four labels", (0.4, 0.3, 0.2, 0.1)),
    Family("Skewed labels (88% pass)", (0.88, 0.12)),
    Family("A scale of 1 to 10", (0.1,) * 10, ordered=True),
    Family("Shared errors", shared_errors=True),
    Family("Failed votes", failures=True),
    Family("Uneven coverage", gaps=True),
    Family("Clusters of five", clusters=True),
    Family("All of the last four", shared_errors=True, failures=True, gaps=True, clusters=True),
    Family("One dear judge, the rest 5.5 points worse", near_margin=True),
]


def draw_votes(family, rng):
    """The truth of each item, and a grid of votes. A judge errs where a latent normal variable is high."""
    judges, labels = rng.integers(2, 13), len(family.labels)
    truth = rng.choice(labels, POPULATION, p=family.labels)
    latent = rng.standard_normal((judges, POPULATION))
    if family.shared_errors or family.near_margin:
        latent += rng.uniform(0.5, 1.5) * rng.standard_normal(POPULATION)
    if family.clusters:
        latent += 1.2 * rng.standard_normal((judges, POPULATION // CLUSTER_SIZE)).repeat(CLUSTER_SIZE, axis=1)
    # Each judge's rate of errors on each true label.
    errors = rng.uniform(0.03, rng.uniform(0.1, 0.5), (judges, 1)).repeat(labels, axis=1)
    if family.near_margin:
        errors[:] = 0.05 + 0.055 * (np.arange(judges) > 0)[:, None]
    if family.labels[0] >= 0.8:  # Some judges pass nearly everything.
        errors[rng.random(judges) < 0.3] = 0.01, rng.uniform(0.5, 1)
    rank = latent.argsort(axis=1).argsort(axis=1) / POPULATION
    grid = np.where(rank < errors[:, truth], (truth + rng.integers(1, labels, rank.shape)) % labels, truth)
    if family.ordered:
        slips = np.rint(rng.standard_normal(grid.shape) * rng.uniform(0, 1.5, (judges, 1))).astype(int)
        grid = (grid + slips).clip(0, labels - 1)
    if family.failures:
        grid[rng.random(grid.shape) < rng.choice([0, 0.02, 0.1, 0.4], (judges, 1))] = NONE
    return truth, grid


def draw_study(family, rng, truth, grid):
    size, judges, labels = rng.choice(SIZES), len(grid), len(family.labels)
    sample = grid[:, :size].copy()
    if family.gaps:
        sample[rng.random(sample.shape) > rng.choice([1, 1, 0.9, 0.6, 0.35], (judges, 1))] = NOT_ASKED
    cost = np.exp(rng.uniform(-3, 0, (judges, 1))) if rng.random() < 0.7 else None
    if family.near_margin:
        cost = np.where(np.arange(judges) > 0, 0.05, 1)[:, None]
    names = tuple(map(str, range(labels)))
    scale = (
        numbers(*range(labels))
        if family.ordered
        else Scale(names, tuple((code, None) for code in range(labels)))
    )
    votes = votes_of(sample, truth[:size], cost=cost, scale=scale)
    return replace(votes, clusters=np.arange(size) // CLUSTER_SIZE) if family.clusters else votes


def true_score(measure, labels, truth):
    """The measure, written out apart from the product's."""
    if measure == "closeness":
        return np.where(labels == NONE, 0, 1 - abs(labels - truth) / truth.max()).mean()
    if measure == "balanced":
        return np.mean([(labels[truth == label] == label).mean() for label in np.unique(truth)])
    return (labels == truth).mean()


def outcome(family, seed):
    """What one team counts towards."""
    rng = np.random.default_rng([FAMILIES.index(family), seed])
    truth, grid = draw_votes(family, rng)
    votes, rule = draw_study(family, rng, truth, grid), rng.choice(["escalate", "first-in-list"])
    choice = choice_of(votes, rule, MARGIN)
    truth, grid = truth[max(SIZES) :], grid[:, max(SIZES) :]
    best = max(true_score(choice.measure, row, truth) for row in grid)
    good = best >= 0.85 and len(votes.items) >= 200
    if choice.pick is None:
        return {"none": 1, "good": good, "withheld": good}
    policy = choice.pick.policy
    members = sorted(map(votes.judges.index, policy.members))
    later = votes_of(grid[members], truth, scale=votes.scale)
    loss = best - true_score(
        choice.measure, decide(later, later.panel, rule, pooling=policy.pooling).label, truth
    )
    if choice.status == "provisional":
        return {"provisional": 1, "good": good, "bad provisional": loss > 2 * MARGIN}
    return {"shown": 1, "good": good, "bad shown": loss > MARGIN}


def tally(family, teams):
    counts = Counter()
    for seed in range(teams):
        counts.update({name: int(count) for name, count in outcome(family, seed).items()})
    return counts


def rates(counts):
    """Each kind of bad advice, as a share of the teams that could have had it."""
    among = {"bad shown": "shown", "bad provisional": "provisional", "withheld": "good"}
    return {name: counts[name] / max(counts[base], 1) for name, base in among.items()}


def row(name, counts):
    parts = [("bad shown", "shown"), ("bad provisional", "provisional"), ("withheld", "good")]
    return f"| {name} | " + " | ".join(f"{counts[bad]} of {counts[base]:,}" for bad, base in parts) + " |"


def main(teams=TEAMS):
    print("| Family | Shown, over 5 points worse | Provisional, over 10 worse | Withheld from a good judge |")
    print("|---|--:|--:|--:|")
    everything, missed = Counter(), []
    for family in FAMILIES:
        counts = tally(family, teams)
        everything.update(counts)
        missed += [f"{family.name}: {name}" for name, rate in rates(counts).items() if rate > GOALS[name]]
        print(row(family.name, counts), flush=True)
    print(row(f"All {teams * len(FAMILIES):,} teams", everything))
    print(f"\nMissed: {'; '.join(missed)}" if missed else "\nEvery family meets the goals.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
