"""Made-up votes, and the text of a sheet that holds them."""

import csv
import io
import random


def sheet(*rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def by_columns(columns):
    return sheet(columns, *zip(*columns.values(), strict=True))


def votes_on(truth, labels, seed, right=0.85):
    """A judge's votes: the truth, or now and then any label."""
    draw = random.Random(seed)
    return [label if draw.random() < right else draw.choice(labels) for label in truth]


def truth_of(labels, seed, items=40):
    return random.Random(seed).choices(labels, k=items)


IDS = [f"q{item}" for item in range(40)]
