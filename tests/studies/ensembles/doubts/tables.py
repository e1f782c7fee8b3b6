"""Made-up tables as mappings of columns, and the doubts that `report` finds in them."""

import re
import shlex

import numpy as np

from site_builder import report


def panel(judges=3, items=200, accuracy=0.8, labels=("fail", "pass"), seed=0):
    """The true labels, and the columns of judges a, b, c... who err independently."""
    rng, labels = np.random.default_rng(seed), np.array(labels)
    truth = rng.integers(len(labels), size=items)

    def votes():
        wrong = (truth + rng.integers(1, len(labels), items)) % len(labels)
        return labels[np.where(rng.random(items) < accuracy, truth, wrong)].tolist()

    return labels[truth].tolist(), {name: votes() for name in "abcdefghijkl"[:judges]}


def majority(*columns):
    return [max(row, key=row.count) for row in zip(*columns, strict=True)]


def with_ids(columns):
    return {"item": [f"q{n}" for n in range(len(next(iter(columns.values()))))], **columns}


def entry(columns, **options):
    """The only ensemble of the report on a wide table."""
    (only,) = report(with_ids(columns), **options).results["ensembles"].values()
    return only


def doubts(found):
    return {doubt["code"]: doubt["message"] for doubt in found["doubts"]}


def options_in(message):
    """The flags that a message offers, each split as a shell would."""
    return [shlex.split(text) for text in re.findall("“(--[^”]+)”", message)]
