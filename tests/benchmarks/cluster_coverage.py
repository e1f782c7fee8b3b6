"""How often each 95% interval holds the true value where items come in clusters, and on ordered scales.

The goal is 90% from 20 clusters, and for independent items. A cell is the lowest coverage over three kinds of
labels and two of cluster sizes. A true value is the figure on 400,000 independent items of the same kind.
"""

import zlib
from collections import defaultdict

import numpy as np

from site_builder.stats.clusters import paired_difference, rate, weighted_mean
from site_builder.stats.corrected_rates import ClusteredVerdicts, PassCounts, prediction_powered, rogan_gladen
from site_builder.stats.correlation import intraclass_correlation, spearman
from site_builder.stats.effective_votes import effective_votes
from site_builder.stats.mean_scores import bounded_mean
from site_builder.stats.pair_agreement import pair_agreement
from site_builder.stats.panel_agreement import panel_agreement
from site_builder.stats.scale import Scale
from site_builder.studies.ensembles.measure import Measure
from site_builder.studies.ensembles.votes import Scale as VoteScale
from site_builder.studies.ensembles.votes import Votes
from tests.stats.populations import clustered_votes, long_form

GOAL, GOAL_FROM = 0.90, 20
CLUSTERS, ITEMS = (5, 20, 100), (10, 30, 300)
FIRST_STUDIES, DOUBTFUL, MORE_STUDIES = 200, 0.91, 1000
LABELS = {"balanced": (0.5, 0.5), "skewed": (0.9, 0.1), "ordered": (0.35, 0.25, 0.2, 0.12, 0.08)}
SIZES = {
    "even": lambda rng, count: np.full(count, 10),
    "uneven": lambda rng, count: np.ceil(rng.lognormal(1.8, 1, count)).astype(int),
}


def of_ordered_scale(truth, votes, clusters, labels):
    return {
        "Spearman correlation": spearman(votes[0], truth, clusters),
        "Mean absolute error": bounded_mean(np.abs(votes[0] - truth) / (labels - 1), clusters),
        "Intraclass correlation": intraclass_correlation(votes.T.astype(float), clusters),
    }


def of_measures(truth, votes, clusters, labels):
    """Balanced accuracy and closeness, and their paired differences, as a study computes them."""
    scale = VoteScale(
        tuple(map(str, range(labels))), tuple((code, None) for code in range(labels)), "ordinal"
    )
    items = np.arange(len(truth))
    study = Votes(items, (), scale, (), items[:0], items[:0], items[:0], truth, clusters=clusters)
    found = {}
    for name in ("balanced", "closeness") if labels > 2 else ("balanced",):
        measure = Measure(name, study)
        first, second = (measure.of_labels(items, own) for own in votes[:2])
        found[measure.title] = measure.estimate(first)
        found[f"{measure.title}, a difference"] = measure.difference(first, second)
    return found


def of_any_scale(truth, votes, clusters, labels):
    scale, right = Scale(labels, "ordinal" if labels > 2 else "nominal"), votes == truth
    item, judge, label = long_form(votes)
    pair = pair_agreement(votes[0], votes[1], scale, clusters=clusters)
    panel = panel_agreement(item, label, scale, clusters=clusters)
    found = {
        "A rate": rate(right[0], clusters),
        "A paired difference": paired_difference(right[0], right[1], clusters),
        "Cohen's kappa": pair.kappa,
        "AC1": pair.ac1,
        "Fleiss' kappa": panel.fleiss,
        "Alpha": panel.alpha,
        "Effective votes": effective_votes(item, judge, ~right.ravel(), clusters).votes,
    }
    found |= of_measures(truth, votes, clusters, labels)
    if labels == 2:
        return found | corrected_rates(truth, votes[0], clusters)
    ordered = of_ordered_scale(truth, votes, clusters, labels)
    gap = weighted_mean(votes[0] - truth, clusters)
    return found | ordered | {"Weighted kappa": pair.weighted_kappa, "Mean gap to the truth": gap}


def corrected_rates(truth, votes, clusters):
    """Every second item is labelled, and the first label is a pass."""
    group, passed = np.where(np.arange(len(truth)) % 2, 2, truth), votes == 0
    cells = np.bincount(2 * group + ~passed, minlength=6).tolist()
    counts = PassCounts(*cells[:5], cells[4] + cells[5])
    items = None if clusters is None else ClusteredVerdicts(group, passed, clusters)
    return {"Rogan-Gladen rate": rogan_gladen(counts, items), "PPI++ rate": prediction_powered(counts, items)}


def true_values(shares):
    truth, votes, _ = clustered_votes(np.random.default_rng(0), np.ones(400_000, int), shares)
    return {name: found.value for name, found in of_any_scale(truth, votes, None, len(shares)).items()}


def coverage(study, true, name, *, has_goal):
    """The share of studies that cover each figure. A doubtful setting is measured afresh on more."""
    for repeats in (FIRST_STUDIES, MORE_STUDIES):
        rng, held = np.random.default_rng([zlib.crc32(name.encode()), repeats]), defaultdict(list)
        for _ in range(repeats):
            for figure, found in study(rng).items():
                if found.low is not None:
                    held[figure].append(found.low <= true[figure] <= found.high)
        shares = {figure: np.mean(each) for figure, each in held.items()}
        if not has_goal or min(shares.values()) >= DOUBTFUL:
            break
    return shares


def clustered(shares, sizes, count, *, ignored=False):
    def study(rng):
        truth, votes, clusters = clustered_votes(rng, sizes(rng, count), shares)
        return of_any_scale(truth, votes, None if ignored else clusters, len(shares))

    return study


def independent(shares, items):
    return lambda rng: of_ordered_scale(
        *clustered_votes(rng, np.ones(items, int), shares)[:2], None, len(shares)
    )


def print_table(columns):
    print("\n| Figure |", " | ".join(columns), "|\n|---|" + "--:|" * len(columns))
    for figure in sorted(next(iter(columns.values()))):
        print(
            "|",
            " | ".join([figure, *(f"{column[figure]:.1%}" for column in columns.values())]),
            "|",
            flush=True,
        )


def main():
    true = {name: true_values(shares) for name, shares in LABELS.items()}

    def lowest(count, *, ignored=False):
        found = defaultdict(lambda: 1.0)
        for labels, shares in LABELS.items():
            for kind, sizes in SIZES.items():
                study, name = clustered(shares, sizes, count, ignored=ignored), f"{labels} {kind} {count}"
                has_goal = count >= GOAL_FROM and not ignored
                for figure, share in coverage(study, true[labels], name, has_goal=has_goal).items():
                    found[figure] = min(found[figure], share)
        return found

    by_items = {
        f"{items} items": coverage(
            independent(LABELS["ordered"], items), true["ordered"], str(items), has_goal=True
        )
        for items in ITEMS
    }
    print_table(by_items)
    by_count = {count: lowest(count) for count in CLUSTERS}
    ignored = {f"{GOAL_FROM}, ignored": lowest(GOAL_FROM, ignored=True)}
    print_table({f"{count} clusters": column for count, column in by_count.items()} | ignored)
    with_goal = [*by_items.values(), *(column for count, column in by_count.items() if count >= GOAL_FROM)]
    worst = min(min(column.values()) for column in with_goal)
    print(f"\nLowest coverage: {worst:.1%}. The goal is {GOAL:.0%}.")
    return int(worst < GOAL)
