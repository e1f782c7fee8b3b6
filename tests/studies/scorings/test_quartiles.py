from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from site_builder.studies.scorings.quartiles import iqr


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
