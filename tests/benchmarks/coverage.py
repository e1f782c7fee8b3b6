"""How often each 95% interval holds the true value, in simulated studies. The goal is 90% everywhere.

A cell of the table is the lowest coverage over three strengths of true agreement.
Studies in which a figure is undefined have no interval, and are left out of its count.
"""

import zlib
from collections import defaultdict
from dataclasses import dataclass
from functools import partial

import numpy as np

from site_builder.stats.agreement_intervals import MANY_LABELS
from site_builder.stats.effective_votes import effective_votes
from site_builder.stats.pair_agreement import pair_agreement
from site_builder.stats.panel_agreement import krippendorff_alpha, pair_alpha, panel_agreement
from site_builder.stats.scale import Scale
from tests.stats.populations import Population, long_form

GOAL = 0.90
ITEMS = 10, 30, 100, 1000
KAPPAS = 0.3, 0.75, 0.9
# A setting that looks doubtful after the first studies is measured afresh on many more.
FIRST_STUDIES, DOUBTFUL, MORE_STUDIES = 200, 0.92, 1500
ORDERED_LEVELS = "ordinal", "interval", "ratio"
# Judges, and the share of their votes that is missing.
PANELS = {"Panel of 3": (3, 0.0), "Panel of 7, 30% missing": (7, 0.3)}


@dataclass(frozen=True)
class Data:
    name: str
    shares: tuple[float, ...]
    nominal: bool = True
    ordered: bool = False
    near: bool = False


def falling(labels):
    weights = 1 / np.arange(2, labels + 2)
    return tuple(weights / weights.sum())


DATA = (
    Data("Balanced", (0.5, 0.5)),
    Data("Skewed", (0.9, 0.1)),
    Data("Five labels", (0.35, 0.25, 0.2, 0.12, 0.08), ordered=True),
    Data("40 labels", falling(40)),
    Data("150 scores", falling(150), nominal=False, ordered=True, near=True),
)


def nominal_pair(population, rng, items):
    pair = pair_agreement(*population.votes(rng, items, 2), Scale(population.size))
    return {"Cohen's kappa": pair.kappa, "AC1": pair.ac1}


def weighted_pair(weights, population, rng, items):
    scale = Scale(population.size, "interval", population.values)
    pair = pair_agreement(*population.votes(rng, items, 2), scale, weights=weights)
    return {f"Weighted kappa, {weights}": pair.weighted_kappa}


def alpha_of_pair(level, population, rng, items):
    scale = Scale(population.size, level, population.values)
    return {f"Alpha, {level}": pair_alpha(*population.votes(rng, items, 2), scale)}


def nominal_panel(panel, population, rng, items):
    item, _, label = long_form(population.votes(rng, items, *panel))
    found = panel_agreement(item, label, Scale(population.size))
    return {
        "Agreement": found.agreement,
        "Fleiss' kappa": found.fleiss,
        "AC1": found.ac1,
        "Alpha, nominal": found.alpha,
    }


def alpha_of_panel(level, panel, population, rng, items):
    item, _, label = long_form(population.votes(rng, items, *panel))
    scale = Scale(population.size, level, population.values)
    return {f"Alpha, {level}": krippendorff_alpha(item, label, scale)}


def effective_of_three(population, rng, items):
    """The second of two labels stands for an error, so that the errors' correlation is the true kappa."""
    item, judge, label = long_form(population.votes(rng, items, 3))
    return {"Effective votes": effective_votes(item, judge, label == 1).votes}


def studies(data):
    """Who judges, and a function that simulates one study of theirs and gives its estimates."""
    panels = list(PANELS.items())[1 if len(data.shares) > MANY_LABELS else 0 :]
    if data.nominal:
        yield "Pair", nominal_pair
        yield "Pair", partial(alpha_of_pair, "nominal")
        yield from ((name, partial(nominal_panel, panel)) for name, panel in panels)
    if len(data.shares) == 2:
        yield "Panel of 3", effective_of_three
    if data.ordered:
        yield from (("Pair", partial(weighted_pair, weights)) for weights in ("linear", "quadratic"))
        for level in ORDERED_LEVELS:
            yield "Pair", partial(alpha_of_pair, level)
            yield from ((name, partial(alpha_of_panel, level, panel)) for name, panel in panels)


def true_value(population, figure):
    if figure == "Agreement":
        return population.agreement()
    if figure == "AC1":
        return population.ac1()
    if figure == "Effective votes":
        return 3 / (1 + 2 * population.kappa())
    return population.kappa(figure.partition(", ")[2] or "nominal")


def coverage(study, population, items, repeats, seed):
    rng, found = np.random.default_rng([seed, repeats]), defaultdict(list)
    for _ in range(repeats):
        for figure, estimate in study(population, rng, items).items():
            if estimate.value is not None:
                found[figure].append((estimate.low, estimate.high))
    shares = {}
    for figure, ends in found.items():
        truth = true_value(population, figure)
        shares[figure] = sum(low <= truth <= high for low, high in ends) / len(ends)
    return shares


def lowest_coverage(data, judges, study, items):
    lowest = defaultdict(lambda: 1.0)
    for kappa in KAPPAS:
        population = Population(data.shares, kappa**0.5, data.near)
        seed = zlib.crc32(f"{data.name} {judges} {items} {kappa}".encode())
        shares = coverage(study, population, items, FIRST_STUDIES, seed)
        if min(shares.values()) < DOUBTFUL:
            shares = coverage(study, population, items, MORE_STUDIES, seed)
        for figure, share in shares.items():
            lowest[figure] = min(lowest[figure], share)
    return lowest


def print_head(*titles):
    print("|", " | ".join([*titles, *(f"{items:,} items" for items in ITEMS)]), "|")
    print("|" + "---|" * len(titles) + "--:|" * len(ITEMS))


def print_row(names, shares):
    print("|", " | ".join([*names, *(f"{share:.1%}" for share in shares)]), "|", flush=True)


def main():
    print_head("Data", "Judges", "Figure")
    by_figure = defaultdict(list)
    for data in DATA:
        for judges, study in studies(data):
            columns = [lowest_coverage(data, judges, study, items) for items in ITEMS]
            for figure in columns[0]:
                by_figure[figure].append([column[figure] for column in columns])
                print_row([data.name, judges, figure], by_figure[figure][-1])
    print("\nThe lowest of each figure, as on the methods page:\n")
    print_head("Figure")
    for figure, rows in sorted(by_figure.items()):
        print_row([figure], np.min(rows, axis=0))
    worst = min(np.min(rows) for rows in by_figure.values())
    print(f"\nLowest coverage: {worst:.1%}. The goal is {GOAL:.0%}.")
    return int(worst < GOAL)
