"""Reordering items or raters, or renaming labels, changes no value and no interval."""

from dataclasses import fields

import numpy as np
import pytest
from hypothesis import given, settings

from site_builder.stats.pair_agreement import pair_agreement
from site_builder.stats.panel_agreement import panel_agreement
from site_builder.stats.scale import Scale
from tests.stats.populations import long_form
from tests.stats.strategies import LEVELS, panels, seeds

ITEMS = 1, 2, 5, 10, 10, 40, 1500


def figures(votes, scale, rng):
    items, _, labels = long_form(votes)
    rows = rng.permutation(len(items))
    panel = panel_agreement(items[rows], labels[rows], scale)
    pair = pair_agreement(*votes[:2][rng.permutation(2)], scale, weights="linear")
    return {"panel": panel, "pair": pair}


def renamed(votes, size, rng):
    return np.where(votes >= 0, rng.permutation(size)[votes], -1)


@pytest.mark.parametrize("level", LEVELS)
@settings(max_examples=12)
@given(panels(items=ITEMS), seeds)
def test_the_order_of_rows_items_and_judges(level, panel, rng):
    size, votes = panel
    scale, shuffled = Scale(size, level), rng.permutation(votes, axis=1)
    assert figures(shuffled, scale, rng) == figures(votes, scale, rng)


@settings(max_examples=60)
@given(panels(items=ITEMS), seeds)
def test_the_names_of_labels(panel, rng):
    size, votes = panel
    assert figures(renamed(votes, size, rng), Scale(size), rng) == figures(votes, Scale(size), rng)


@settings(max_examples=12)
@given(panels(), seeds)
def test_the_level_touches_only_weighted_kappa_and_alpha(panel, rng):
    size, votes = panel
    nominal, ordinal = (
        figures(renamed(votes, size, rng), Scale(size), rng),
        figures(votes, Scale(size, "ordinal"), rng),
    )
    assert nominal["pair"].kappa == ordinal["pair"].kappa
    assert nominal["panel"].fleiss == ordinal["panel"].fleiss


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("level", LEVELS)
@settings(max_examples=20)
@given(panels(items=ITEMS, judges=[2, 3, 40], labels=[1, 2, 5, 30, 2000]), seeds)
def test_an_interval_holds_its_value_and_has_a_width(level, panel, rng):
    size, votes = panel
    found = figures(votes, Scale(size, level), rng)
    for estimate in (getattr(part, field.name) for part in found.values() for field in fields(part)):
        if getattr(estimate, "value", None) is not None:
            assert estimate.low <= estimate.value <= estimate.high <= 1
            assert estimate.high - estimate.low > 1e-4
