from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from site_builder.core import phrasing
from site_builder.core.values import Spend, settled


@pytest.mark.parametrize(
    ("shown", "wanted"),
    [
        (phrasing.figure(0.625), "0.63"),
        (phrasing.figure(-0.001), "0.00"),
        (phrasing.figure(-0.25), "−0.25"),
        (phrasing.figure(0.7996, 2, [0.8]), "0.7996"),
        (phrasing.figure(None), "UNKNOWN"),
        (phrasing.number(Decimal("9.2500")), "9.25"),
        (phrasing.number(1200), "1,200"),
        (phrasing.percent(0.9996), "99.96%"),
        (phrasing.percent(0.0004), "0.04%"),
        (phrasing.percent(1.0), "100%"),
        (phrasing.dollars(0.101184), "$0.1012"),
        (phrasing.dollars(0.00002), "$0.00002"),
        (phrasing.spent(Spend(2.5, complete=False)), "at least $2.50"),
        (phrasing.spent(Spend()), "UNKNOWN"),
        (phrasing.counted(1, "study", "studies"), "1 study"),
        (phrasing.listed("abc"), "a, b and c"),
        (phrasing.listed("abcde", most=2), "a, b and 3 more"),
    ],
)
def test_wording(shown, wanted):
    assert shown == wanted


@given(st.sampled_from([0, 0.4, 0.6, 0.8]), st.floats(-0.01, 0.01))
def test_rounding_stays_on_the_values_side_of_an_edge(edge, offset):
    shown = Decimal(phrasing.figure(edge + offset, 2, [edge]).replace("−", "-"))
    assert shown.compare(settled(edge)) == settled(edge + offset).compare(settled(edge))
