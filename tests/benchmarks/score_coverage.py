"""How often the 95% intervals of a scorer's figures, and the rank ranges, hold the true values.

Run: python -m tests.benchmarks score_coverage
"""

import itertools
import sys

import numpy as np

from site_builder.stats.calibration import calibration
from site_builder.stats.clusters import rate
from site_builder.stats.rank_ranges import rank_ranges
from site_builder.stats.roc import Roc, auc, held_out_thresholds

GOAL = 0.90
# The match's interval ignores the noise in the fitted thresholds, so it is known to fall short of `GOAL`.
FLOORS = {
    "AUC": GOAL,
    "Calibration error": GOAL,
    "Match at a fitted threshold": 0.8,
    "All rank ranges at once": GOAL,
}
# (clusters, items in each)
DESIGNS = {
    "50 items": (50, 1),
    "400 items": (400, 1),
    "20 clusters of 10": (20, 10),
    "60 clusters of 5": (60, 5),
}
# (the share truly positive, the gap between the classes in standard deviations, the overconfidence)
SCORERS = list(itertools.product([0.5, 0.85], [0.8, 2.5], [1, 2.5]))
# (each of five judges' skill, the kind of score, whether the last two skip the hard items)
BOARDS = list(
    itertools.product([[0] * 5, [0.4, 0.2, 0, 0, -0.4]], ["match", "balanced", "closeness"], [0, 1])
)


def noise(rng, design):
    """Standard normal noise, half of whose variance is shared within a cluster."""
    clusters, size = design
    return (rng.normal(size=clusters).repeat(size) + rng.normal(size=clusters * size)) / np.sqrt(2)


def cluster_codes(design):
    return np.arange(design[0]).repeat(design[1]) if design[1] > 1 else None


def draw_scores(rng, design, share, gap, overconfidence):
    """Probabilities and true labels. Half of the items take their cluster's label."""
    n = design[0] * design[1]
    shared = (rng.random(design[0]) < share).repeat(design[1])
    positive = np.where(rng.random(n) < 0.5, shared, rng.random(n) < share)
    log_odds = gap * (noise(rng, design) + gap * (positive - 0.5)) + np.log(share / (1 - share))
    return 1 / (1 + np.exp(-overconfidence * log_odds)), positive


def scorer_coverage(design, scorer, trials):
    """The coverage of the AUC, of the calibration error, and of the match at the fitted threshold."""
    rng, clusters = np.random.default_rng(7), cluster_codes(design)
    population = draw_scores(rng, (400_000, 1), *scorer)
    roc, area = Roc.of(*population), auc(*population).value
    matches = np.add(*roc.right) / len(population[0])
    error = 0 if scorer[2] == 1 else calibration(*population).error.value
    folds, held = np.arange(design[0]).repeat(design[1]) % 10, []
    while len(held) < trials:
        scores, positive = draw_scores(rng, design, *scorer)
        if min(positive.sum(), (~positive).sum()) < 2:
            continue
        cut = scores >= held_out_thresholds(scores, positive, folds, balanced=False)[folds]
        match = matches[np.searchsorted(roc.scores, Roc.of(scores, positive).best_threshold(balanced=False))]
        pairs = [
            (auc(scores, positive, clusters), area),
            (calibration(scores, positive, clusters).error, error),
            (rate(cut == positive, clusters), match),
        ]
        held.append([found.low <= true <= found.high for found, true in pairs])
    return np.mean(held, axis=0)


def rank_coverage(design, board, trials):
    """How often every judge's range holds every place that it truly shares."""
    (skills, kind, uneven), rng, clusters = board, np.random.default_rng(8), cluster_codes(design)
    skills, held = np.array(skills), 0
    best, worst = 1 + (skills > skills[:, None]).sum(axis=1), (skills >= skills[:, None]).sum(axis=1)
    for _ in range(trials):
        ease = noise(rng, design)
        merit = np.array([1 + skill + ease + noise(rng, design) for skill in skills])
        raters, items = np.nonzero((ease > -0.5) | (np.arange(5)[:, None] < 5 - 2 * uneven))
        scores = 1 / (1 + np.exp(-merit)) if kind == "closeness" else merit > 0
        weights = np.where(rng.random(len(ease)) < 0.1, 9.0, 1)[items] if kind == "balanced" else None
        own = None if clusters is None else clusters[items]
        found = rank_ranges(items, raters, scores[raters, items], 5, weights=weights, clusters=own)
        held += all(r.low <= low and r.high >= high for r, low, high in zip(found, best, worst, strict=True))
    return held / trials


def main(trials=400):
    columns = []
    for design in DESIGNS.values():
        scorers = np.min([scorer_coverage(design, scorer, trials) for scorer in SCORERS], axis=0)
        columns.append([*scorers, min(rank_coverage(design, board, trials) for board in BOARDS)])
    print(f"| Lowest coverage | {' | '.join(DESIGNS)} |\n|---|{'--:|' * len(DESIGNS)}")
    rows = dict(zip(FLOORS, np.transpose(columns), strict=True))
    for name, row in rows.items():
        print(f"| {name} | {' | '.join(f'{held:.1%}' for held in row)} |")
    short = [name for name, row in rows.items() if row.min() < GOAL]
    print(f"\n{trials:,} trials a setting. Under {GOAL:.0%}: {', '.join(short) or 'none'}")
    return 0 if all(row.min() >= FLOORS[name] for name, row in rows.items()) else 1


if __name__ == "__main__":
    sys.exit(main())
