"""How often the corrected pass rate's 95% interval holds the true rate.

Run: python -m tests.benchmarks.corrected_rate_coverage
"""

import itertools
import sys

import numpy as np

from site_builder.stats.corrected_rates import PassCounts, prediction_powered, rogan_gladen

GOAL = 0.93
SIZES = [(200, 100), (100, 2000)]
RATES = [0.02, 0.1, 0.5, 0.9]
JUDGES = [(0.7, 0.65), (0.9, 0.8), (0.995, 0.7), (0.99, 0.99)]


def by_class(rng, labelled, rate, sensitivity, specificity):
    half = labelled // 2
    true_passes, true_fails = rng.binomial(half, [sensitivity, specificity]).tolist()
    return true_passes, half - true_passes, half - true_fails, true_fails


def at_random(rng, labelled, rate, sensitivity, specificity):
    cells = np.outer([rate, 1 - rate], [1, 1]) * [
        [sensitivity, 1 - sensitivity],
        [1 - specificity, specificity],
    ]
    return rng.multinomial(labelled, cells.ravel()).tolist()


METHODS = {"Rogan-Gladen": (by_class, rogan_gladen), "PPI++": (at_random, prediction_powered)}


def coverage(method, size, rate, judge, trials):
    """The share of trials whose interval holds the rate. A trial with no interval counts as a miss."""
    sample, correct = METHODS[method]
    (labelled, unlabelled), (sensitivity, specificity) = size, judge
    rng = np.random.default_rng(6)
    held = 0
    for _ in range(trials):
        passed = int(rng.binomial(unlabelled, rate * sensitivity + (1 - rate) * (1 - specificity)))
        found = correct(PassCounts(*sample(rng, labelled, rate, *judge), passed, unlabelled))
        held += found.value is not None and found.low <= rate <= found.high
    return held / trials


def main(trials=4000):
    columns = list(itertools.product(METHODS, SIZES))
    heads = " | ".join(f"{method}, {labelled} + {rest:,}" for method, (labelled, rest) in columns)
    print(f"| True rate | Sensitivity, specificity | {heads} |\n|--:|--:|{'--:|' * len(columns)}")
    lowest = 1.0
    for rate, judge in itertools.product(RATES, JUDGES):
        row = [coverage(method, size, rate, judge, trials) for method, size in columns]
        lowest = min(lowest, *row)
        print(f"| {rate:.0%} | {judge[0]}, {judge[1]} | {' | '.join(f'{held:.1%}' for held in row)} |")
    print(f"\nLowest coverage in {trials:,} trials a cell: {lowest:.1%} (goal: {GOAL:.0%})")
    return 0 if lowest >= GOAL else 1


if __name__ == "__main__":
    sys.exit(main())
