from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from site_builder.studies.scorings.candidates import iqr
from tests.studies.scorings.made_up import SPREAD, THIRD, by_id, rows, write_scoring


def test_composite_is_the_median_less_half_the_iqr(write):
    x = by_id(write_scoring(write, rows("x", [9, 6, 4], [7, 5, 2])))["x"]
    assert [run.total for run in x.runs] == [8, 5.5, 3]
    assert (x.median, x.iqr, x.composite, x.promoted) == (5.5, 2.5, 4.25, False)


def test_decimals_are_exact_so_the_floor_is_reached(write):
    lines = rows("x", [0.1] * 3) + rows("x", [0.7] * 3, criterion="b")
    x = by_id(write_scoring(write, lines, criteria=["a", "b"], floor=0.8))["x"]
    assert (x.composite, x.promoted) == (Decimal("0.8"), True)


def test_equal_composites_share_a_rank_and_order_is_first_appearance(write):
    lines = rows("z", [5] * 3) + rows("y", [7] * 3) + rows("x", [7] * 3) + rows("w", [1] * 3)
    ranks = [(name, c.rank) for name, c in by_id(write_scoring(write, lines)).items()]
    assert ranks == [("z", 3), ("y", 1), ("x", 1), ("w", 4)]


@pytest.mark.parametrize("gap", [None, ""])
def test_a_missing_score_leaves_a_candidate_unknown_and_unranked(write, gap):
    found = by_id(write_scoring(write, rows("x", [9, 9, 9], [9, gap, 9]) + rows("y", [1] * 3)))
    x = found["x"]
    assert (x.median, x.iqr, x.composite, x.rank, x.promoted) == (None,) * 5
    assert found["y"].rank == 1


def test_the_third_judge_fires_from_an_iqr_of_exactly_the_threshold(write):
    lines = rows("edge", [4, 6, 7], third=[10, 0]) + rows("under", [4.02, 6, 7], third=[10])
    edge, under = by_id(write_scoring(write, lines, tie_break=THIRD)).values()
    assert (edge.iqr, edge.median, edge.tiebroken_median, edge.composite) == (1.5, 6, 8, 7.25)
    assert edge.tiebreak_used
    assert (under.third_judge, under.tiebreak_used, under.provisional) == (None, False, False)


@pytest.mark.parametrize(
    ("high", "low", "third", "total"),
    [
        (6, 4, 6, 6),
        (6, 4, 9, 6),
        (6, 4, 0, 4),
        (4, 6, 9, 6),
        (4, 6, 0, 4),
        (4, 6, 5.5, 5.5),
        (6, 4.5, 9, 5.25),
    ],
    ids=["exactly-2", "above", "below", "inverted-above", "inverted-below", "inverted-between", "under-2"],
)
def test_a_spread_is_settled_between_the_two_scores(write, high, low, third, total):
    x = by_id(write_scoring(write, rows("x", [high], [low], [third]), runs=1, tie_break=SPREAD))["x"]
    assert x.runs[0].total == total
    assert x.runs[0].tiebreak_filters == (("a",) if abs(high - low) >= 2 else ())


def test_a_spread_uses_the_same_run_and_only_the_disputed_criteria(write):
    lines = rows("x", [8, 8], [8, 2], [0, 7]) + rows("x", [3, 3], [2, 2], [9, 9], criterion="b")
    x = by_id(write_scoring(write, lines, criteria=["a", "b"], runs=2, tie_break=SPREAD))["x"]
    assert [(run.total, run.tiebreak_used) for run in x.runs] == [(10.5, False), (9.5, True)]


@pytest.mark.parametrize(
    ("settings", "used"),
    [
        ({"tie_break": SPREAD, "fast": True}, False),
        ({"tie_break": {**SPREAD, "enabled": False}}, False),
        ({"tie_break": {**THIRD, "enabled": False}}, False),
        ({"tie_break": THIRD, "fast": True}, True),
    ],
)
def test_switches(write, settings, used):
    x = by_id(write_scoring(write, rows("x", [9, 9, 2], [9, 5, 2], [1, 1, 1]), **settings))["x"]
    assert (x.tiebreak_used, x.provisional) == (used, False)


@pytest.mark.parametrize("rule", [THIRD, SPREAD])
@pytest.mark.parametrize("third", [[], ["", "", ""]])
def test_a_tie_break_without_a_score_leaves_the_composite_provisional(write, rule, third):
    x = by_id(write_scoring(write, rows("x", [9, 9, 2], [9, 5, 2], third), tie_break=rule))["x"]
    assert (x.composite, x.provisional, x.tiebreak_used) == (5.25, True, False)


def test_a_third_judge_that_skips_a_criterion_gives_no_total(write):
    lines = rows("x", [0, 5, 9], third=[9]) + rows("x", [1, 1, 1], criterion="b")
    x = by_id(write_scoring(write, lines, criteria=["a", "b"], tie_break=THIRD))["x"]
    assert (x.tiebreak_total, x.provisional) == (None, True)


@given(st.lists(st.decimals(0, 15, places=2), min_size=1, max_size=9))
def test_linear_is_numpys(totals):
    low, high = np.percentile([float(total) for total in totals], [25, 75])
    assert float(iqr(totals, "linear")) == pytest.approx(high - low, abs=1e-12)


@pytest.mark.parametrize(
    ("totals", "width"),
    [([4], 0), ([1, 4], 3), ([9, 3, 4], 6), ([1, 2, 4, 8], 4.5), ([1, 2, 100, 104, 108], 104.5)],
)
def test_range_takes_the_halves_without_the_middle(totals, width):
    assert iqr([*map(Decimal, totals)], "range") == width
