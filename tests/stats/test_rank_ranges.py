from dataclasses import astuple

import numpy as np
from hypothesis import given
from scipy.stats import permutation_test

from site_builder.stats.rank_ranges import rank_ranges
from tests.stats.populations import long_form
from tests.stats.strategies import seeds


def ranges(*rows):
    """A row for each rater: + is right, - is wrong, and a space was not asked."""
    items, raters, right = long_form(np.array([[" -+".index(mark) - 1 for mark in row] for row in rows]))
    return [found and astuple(found) for found in rank_ranges(items, raters, right == 1, len(rows))]


def test_ten_items_cannot_tell_close_raters_apart():
    assert ranges("++++++-+++", "++++++++-+", "+++++-++-+") == [(1, 1, 3), (1, 1, 3), (3, 1, 3)]


def test_six_wins_settle_one_contest_but_not_one_of_three():
    assert ranges("+++++", "-----") == [(1, 1, 2), (2, 1, 2)]
    assert ranges("++++++", "------") == [(1, 1, 1), (2, 2, 2)]
    assert ranges("++++++", "------", "+++---") == [(1, 1, 3), (3, 1, 3), (2, 1, 3)]
    assert ranges("+++++++", "-------", "+++----") == [(1, 1, 2), (3, 2, 3), (2, 1, 3)]


def test_a_rater_who_was_never_scored_has_no_rank_and_takes_no_place():
    assert ranges("+-", "  ", "--") == [(1, 1, 2), None, (2, 1, 2)]


def test_raters_who_share_no_item_are_not_told_apart():
    assert ranges("+" * 20 + " " * 20, " " * 20 + "-" * 20) == [(1, 1, 2), (2, 1, 2)]


def test_easy_items_earn_no_rank():
    easy_items_only = "-" * 8 + "+" * 30 + " " * 30
    hard_items_too = "+" * 8 + " " * 30 + "-" * 30
    assert ranges(easy_items_only, hard_items_too) == [(2, 2, 2), (1, 1, 1)]


@given(seeds)
def test_the_order_of_raters_changes_no_range(rng):
    rows = ["".join(rng.choice(list("+- "), 60, p=[p, 0.9 - p, 0.1])) for p in rng.uniform(0, 0.9, 6)]
    assert ranges(*rows[::-1]) == ranges(*rows)[::-1]


def pair(first, second, **options):
    """Whether the first of two raters, who scored the same items, is shown to be the better."""
    raters, items = np.indices((2, len(first))).reshape(2, -1)
    options = {name: np.tile(values, 2) for name, values in options.items()}
    return rank_ranges(items, raters, np.r_[first, second], 2, **options)[0].high == 1


def test_graded_scores_are_told_apart_as_by_scipys_sign_flip_test():
    rng, seen = np.random.default_rng(0), set()
    for lead in np.linspace(0, 0.15, 25):
        second = rng.uniform(0.3, 0.6, 40)
        first = second + lead + rng.uniform(-0.25, 0.25, 40)
        p = permutation_test((first - second,), np.mean, permutation_type="samples", rng=rng).pvalue
        if not 0.035 < p < 0.065:
            assert pair(first, second) == (p < 0.05 and first.mean() > second.mean())
            seen.add(p < 0.05)
    assert seen == {True, False}


def test_wins_in_two_clusters_are_two_wins():
    first, second = np.ones(200), np.r_[np.zeros(20), np.ones(180)]
    assert pair(first, second, clusters=np.arange(200) % 20)
    assert not pair(first, second, clusters=np.arange(200) // 10)


def test_two_heavy_items_settle_nothing():
    assert not pair(np.ones(100), np.r_[0, 0, np.ones(98)], weights=np.r_[49, 49, np.ones(98)])
