from dataclasses import astuple

import numpy as np
from hypothesis import given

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
