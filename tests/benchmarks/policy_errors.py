"""How often a policy that is truly worse by more than the margin is recommended as shown.

Each trial draws votes and takes the advice, through the same code as a build. The bad policies fall
short by 5.1 points, just past the margin of 5, where the test is most likely to pass them.

Run: python -m tests.benchmarks.policy_errors
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import optimize, stats

from tests.studies.ensembles.advice.grids import choice_of, votes_of

GOAL = 0.05
SHORTFALL = 0.051
SIZES = [10, 60, 200, 1000]


@dataclass(frozen=True)
class Scenario:
    """`errors(rng, n)` marks each judge's wrong votes, of two labels. `counts(policy)` picks the policies."""

    name: str
    errors: Callable
    counts: Callable
    trials: int = 2000
    cost: tuple | None = None


def majority_error(judges, error):
    return stats.binom.sf(judges // 2, judges, error) + stats.binom.pmf(judges / 2, judges, error) / 2


def independent(judges, bad_size, between, trials):
    """Judges who err independently, just so often that a majority of `bad_size` falls short."""
    error = optimize.brentq(
        lambda e: majority_error(bad_size, e) - majority_error(judges, e) - SHORTFALL, *between
    )
    bad = "each alone is bad" if bad_size == 1 else f"any {bad_size} are bad"
    return Scenario(
        f"{judges} independent judges, right {1 - error:.0%} of the time; {bad}",
        lambda rng, n: rng.random((judges, n)) < error,
        lambda policy: len(policy.members) <= bad_size,
        trials,
    )


def erring_alone(share):
    return lambda rng, n: (rng.random(n) // share) == np.arange(3)[:, None]


def is_single(policy):
    return policy.rule == "single"


BAD = [
    Scenario(
        "2 judges; the dear one is flawless, the cheap one bad",
        lambda rng, n: rng.random((2, n)) < [[0], [SHORTFALL]],
        lambda policy: policy.judges[0].id == "j1",
        cost=((2,), (1,)),
    ),
    Scenario("3 judges who never err together; each alone is bad", erring_alone(SHORTFALL), is_single),
    independent(3, 1, (0.25, 0.5), 2000),
    independent(8, 3, (0.01, 0.25), 200),
    independent(40, 3, (0.01, 0.25), 200),
]
GOOD = Scenario("For contrast: 3 judges, each only 1 point worse", erring_alone(0.01), is_single, 200)


def share_shown(scenario, n, trials):
    rng, shown = np.random.default_rng(6), 0
    for _ in range(trials):
        choice = choice_of(votes_of(scenario.errors(rng, n), truth=0, cost=scenario.cost), "first-in-list")
        shown += choice.status == "shown" and scenario.counts(choice.pick.policy)
    return shown / trials


def main():
    print(f"| Panel | Trials | {' | '.join(f'{n:,} items' for n in SIZES)} |\n|---|--:|{'--:|' * len(SIZES)}")
    highest = 0.0
    for scenario in (*BAD, GOOD):
        row = [share_shown(scenario, n, scenario.trials) for n in SIZES]
        highest = highest if scenario is GOOD else max(highest, *row)
        print(
            f"| {scenario.name} | {scenario.trials:,} | {' | '.join(f'{s:.1%}' for s in row)} |", flush=True
        )
    print(f"\nA bad policy was recommended as shown in at most {highest:.1%} of trials (goal: {GOAL:.0%})")
    return 0 if highest <= GOAL else 1


if __name__ == "__main__":
    sys.exit(main())
