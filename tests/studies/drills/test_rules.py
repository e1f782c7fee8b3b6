from decimal import Decimal
from itertools import product

import pytest

from site_builder.studies.drills.rules import Rules, Scores


def scores(*figures):
    return Scores(*map(Decimal, figures))


RULES = Rules(scores("4.5", "3.5", 2), (Decimal(5), Decimal(15)), Decimal(60), "panel", Decimal(5))


def test_every_whole_input_blends_as_integer_arithmetic_says():
    for a, p, e in product(range(11), repeat=3):
        assert RULES.blend(scores(a, p, e)) == (9 * a + 7 * p + 4 * e + 1) // 2


def test_a_sum_just_under_a_half_is_not_rounded_twice():
    assert RULES.blend(scores(0, 0, "0.24" + "9" * 40)) == 0


@pytest.mark.parametrize(
    ("blends", "band"), [((55, 60, 65), "STRONG_AGREE"), ((45, 54, 66, 75), "AGREE"), ((44, 76), "DIVERGE")]
)
def test_an_edge_belongs_to_the_nearer_band_on_both_sides(blends, band):
    assert {RULES.band(Decimal(blend)) for blend in blends} == {band}


def test_only_unverified_novelty_is_capped():
    assert scores(2, 5, 9).counted(verified=False) == scores(2, 5, 5)
    assert scores(2, 5, 4).counted(verified=False) == scores(2, 5, 4)
    assert scores(2, 5, 9).counted(verified=True) == scores(2, 5, 9)
