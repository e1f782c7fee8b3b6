"""How often an honest made-up panel raises a doubt.

Each study is written as a wide table and loaded as `report` loads it. Its judges err independently, or more
often on the same hard items; half of the studies have a truth, and a third have missing votes.

Run: python -m tests.benchmarks.false_doubts [STUDIES_A_CELL]
"""

import sys
from collections import Counter
from itertools import product

import numpy as np

from site_builder.core.problems import Problems
from site_builder.studies import ensembles
from site_builder.studies.summary import Context
from site_builder.tables import grid_of_data

GOAL = 0.02
JUDGES = (2, 3, 4, 5, 8, 12)
ITEMS = (10, 30, 100, 1000)
# The range of the judges' accuracies. A poor panel is right no more often than by guessing the label's share.
QUALITY = {"poor": (0.0, 0.4), "ordinary": (0.6, 0.9), "very good": (0.9, 0.98)}
# Labels, their shares, and whether a wrong vote is usually a neighbouring label.
SCALES = {
    "two labels": (["pass", "fail"], [0.5, 0.5], False),
    "two, skewed": (["1", "0"], [0.9, 0.1], False),
    "five, skewed": (["bug", "billing", "feature", "praise", "other"], [0.6, 0.2, 0.1, 0.07, 0.03], False),
    "1 to 5": (range(1, 6), [0.1, 0.2, 0.4, 0.2, 0.1], True),
    "0 to 10, skewed": (range(11), [0.01] * 6 + [0.04, 0.15, 0.35, 0.3, 0.1], True),
    "-2 to 2, skewed": (range(-2, 3), [0.02, 0.08, 0.2, 0.4, 0.3], True),
}


def honest_table(rng, judges, items, quality, scale):
    """The columns of a wide table."""
    labels, shares, ordered = SCALES[scale]
    names, size = np.array([str(label) for label in labels]), len(shares)
    truth = rng.choice(size, items, p=shares)
    hardness = rng.gamma(2, 0.5, items) if rng.random() < 0.5 else np.ones(items)
    missing = 0.15 if rng.random() < 1 / 3 else 0
    columns = {"item": [f"q{item}" for item in range(items)]}
    if rng.random() < 0.5:
        columns["truth"] = names[truth].tolist()
    for judge in range(judges):
        wrong = rng.random(items) < (1 - rng.uniform(*QUALITY[quality])) * hardness
        if quality == "poor":
            other = rng.choice(size, items, p=shares)
        elif ordered:
            step = rng.choice([-2, -1, 1, 2], items, p=[0.1, 0.4, 0.4, 0.1])
            other = np.where((truth + step < 0) | (truth + step >= size), truth - step, truth + step)
        else:
            other = (truth + rng.integers(1, size, items)) % size
        votes = names[np.where(wrong, other, truth)]
        columns[f"judge{judge + 1}"] = np.where(rng.random(items) < missing, "", votes).tolist()
    return columns


def doubts_of(columns):
    """The codes of the doubts that a table raises."""
    judges = [name for name in columns if name.startswith("judge")]
    settings = ensembles.Settings(title="Votes", judges=judges, truth="truth" if "truth" in columns else None)
    sources = [grid_of_data(columns, "votes", Problems())]
    table = ensembles.read_table(sources, settings, Problems())
    study = ensembles.study_of("votes", table, settings, Context(), sources=sources)
    return [doubt.code for doubts in study.doubts.values() for doubt in doubts.standing]


def main(studies=10):
    rng, doubted, codes = np.random.default_rng(0), Counter(), Counter()
    for quality, items, judges, scale, _ in product(QUALITY, ITEMS, JUDGES, SCALES, range(studies)):
        found = doubts_of(honest_table(rng, judges, items, quality, scale))
        doubted[quality, items] += bool(found)
        codes.update((code, quality, judges, items) for code in found)
    each = len(JUDGES) * len(SCALES) * studies
    print(f"| Judges | {' | '.join(f'{items:,} items' for items in ITEMS)} | All |")
    print(f"|---|{'---|' * (len(ITEMS) + 1)}")
    rates = {quality: [doubted[quality, items] / each for items in ITEMS] for quality in QUALITY}
    for quality, row in rates.items():
        print(f"| {quality.capitalize()} | {' | '.join(f'{rate:.1%}' for rate in (*row, np.mean(row)))} |")
    print(f"\n{doubted.total():,} of {each * len(ITEMS) * len(QUALITY):,} studies raised a doubt:")
    for (code, quality, judges, items), count in codes.most_common():
        print(
            f"  {code}: {count} of {len(SCALES) * studies} with {judges} {quality} judges and {items:,} items"
        )
    return int(max(map(np.mean, rates.values())) >= GOAL)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
