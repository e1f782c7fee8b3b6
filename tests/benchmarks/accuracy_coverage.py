"""How often the interval of an estimated accuracy holds a made-up judge's skill, and who is flagged."""

import numpy as np

from site_builder.studies.ensembles.advice.bit_votes import NOT_ASKED
from site_builder.studies.ensembles.figures.accuracy import _from_fit, _guesses
from tests.stats.test_dawid_skene import crowd
from tests.studies.ensembles.advice.grids import votes_of

STUDIES = 200
# The numbers of items, judges and labels, and the share of the items that each judge sees.
DESIGNS = (100, 3, 2, 1), (1000, 3, 2, 1), (100, 6, 2, 1), (600, 6, 3, 1), (2000, 40, 2, 0.12)


def main():
    print("| Items | Judges | Labels | Coverage | Skilled judges flagged |\n|--:|--:|--:|--:|--:|")
    worst = 1
    for items, judges, size, seen in DESIGNS:
        held, flagged = [], []
        for seed in range(STUDIES):
            skills = np.random.default_rng([seed, 1]).uniform(0.65, 0.95, judges)
            (item, judge, label), _ = crowd(seed, items, skills, size, seen)
            grid = np.full((judges, items), NOT_ASKED)
            grid[judge, item] = label
            estimates, intervals = _from_fit(votes_of(grid))
            held += [estimates[j].low <= skills[j] <= estimates[j].high for j in intervals]
            flagged += map(_guesses, intervals.values())
        print(f"| {items:,} | {judges} | {size} | {np.mean(held):.1%} | {np.mean(flagged):.1%} |", flush=True)
        worst = min(worst, np.mean(held))
    return int(worst < 0.91)
