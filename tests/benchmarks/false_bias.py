"""How often a merely noisy judge is called biased, and how often a real bias is found.

Each made-up study has four systems, of which the better write longer answers, and one is of the first judge's
family. So length, family and position all go with quality, and only holding the truth fixed clears a judge.

Run: python -m tests.benchmarks.false_bias [STUDIES_A_CELL]
"""

import sys
from itertools import product

import numpy as np

from site_builder.core.problems import Problems
from site_builder.studies import ensembles
from site_builder.studies.ensembles.bias.terms import find_biases
from site_builder.studies.summary import Context
from site_builder.tables import grid_of_data

GOAL = 0.05
KINDS = ("passes", "ratings", "pairs")
ITEMS = (40, 200, 1000)
SYSTEMS = np.array(["judge1", "s2", "s3", "s4"])
STRENGTHS = np.array([0.8, 0.3, 0.0, -0.5])


def made_up_table(rng, kind, items, judges, sway=0.0):
    """The columns of a wide table. With the chance `sway`, the first judge goes by length alone."""
    system, question = np.arange(items) % 4, np.arange(items) // 4
    quality = STRENGTHS[system] + rng.normal(size=items // 4)[question] + rng.normal(size=items)
    log_length = 7 + 0.4 * quality + rng.normal(size=items)
    if kind == "pairs":
        other = rng.integers(4, size=items)
        other = np.where(other == system, 3 - system, other)
        # The first answer is more often the better one.
        rival = STRENGTHS[other] + rng.normal(size=items) - 0.5
        rival_length = 7 + 0.4 * rival + rng.normal(size=items)
        columns = {"item": np.arange(items), "model_a": SYSTEMS[system], "model_b": SYSTEMS[other]}
        columns |= {"length_a": np.ceil(2**log_length), "length_b": np.ceil(2**rival_length)}
        labels, truth = np.array(["B", "tie", "A"]), np.digitize(quality - rival, [-0.3, 0.3])
        by_length = 2 * (log_length > rival_length)
    else:
        columns = {"item": question, "system": SYSTEMS[system], "words": np.ceil(2**log_length)}
        labels = np.array(["fail", "pass"] if kind == "passes" else list("12345"))
        truth = np.digitize(quality, [0] if kind == "passes" else [-1.5, -0.5, 0.5, 1.5])
        by_length = (len(labels) - 1) * (log_length > 7)
    columns["truth"] = labels[truth]
    for judge in range(judges):
        errs = rng.random(items) < rng.uniform(0.1, 0.7)
        if kind == "ratings":
            other_label = np.clip(truth + rng.integers(-2, 3, items), 0, 4)
        else:
            other_label = rng.integers(len(labels), size=items)
        vote = np.where(errs, other_label, truth)
        columns[f"judge{judge + 1}"] = labels[
            np.where(rng.random(items) < sway * (not judge), by_length, vote)
        ]
    return {name: column.tolist() for name, column in columns.items()}


def named_biases(columns):
    settings = ensembles.Settings(
        title="Votes",
        judges=[name for name in columns if name.startswith("judge")],
        positive="pass" if "pass" in columns["truth"] else None,
        columns={"system": "system", "length": "words"} if "system" in columns else {},
    )
    table = ensembles.read_table([grid_of_data(columns, "votes", Problems())], settings, Problems())
    study = ensembles.study_of("votes", table, settings, Context())
    return {(bias.judge.id, bias.term) for bias in find_biases(study, study.criteria[0]).named()}


def main(studies=200):
    rng, false = np.random.default_rng(0), {}
    print("| Votes | Items | A noisy judge is called biased | One that goes by length on 30% is found |")
    print("|---|---|---|---|")
    for kind, items in product(KINDS, ITEMS):
        panels = [1 + 2 * (study % 2) for study in range(studies)]
        false[kind, items] = np.mean([bool(named_biases(made_up_table(rng, kind, items, n))) for n in panels])
        swayed = (named_biases(made_up_table(rng, kind, items, n, 0.3)) for n in panels[: studies // 4])
        found = np.mean([("judge1", "length") in named for named in swayed])
        print(f"| {kind.capitalize()} | {items:,} | {false[kind, items]:.1%} | {found:.0%} |", flush=True)
    print(
        f"\nOf all {studies * len(false):,} studies, {np.mean(list(false.values())):.1%} named a false bias."
    )
    return int(max(np.mean([false[kind, items] for items in ITEMS]) for kind in KINDS) > GOAL)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
