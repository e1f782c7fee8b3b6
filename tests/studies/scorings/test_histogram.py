from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from site_builder.studies.scorings.histogram import histogram

amounts = st.decimals(0, 50, places=3)


@given(st.lists(amounts, min_size=1, max_size=30), amounts)
def test_every_value_is_in_one_bin_and_no_bin_straddles_the_threshold(values, threshold):
    bins = histogram(values, threshold)
    assert [part.count for part in bins] == [sum(p.low <= v < p.high for v in values) for p in bins]
    assert sum(part.count for part in bins) == len(values)
    assert sum(part.count for part in bins if part.fires) == sum(value >= threshold for value in values)
    assert len(bins) <= 13


def test_runs_that_all_agree_have_one_bin():
    assert [part.count for part in histogram([Decimal(0)] * 3)] == [3]
