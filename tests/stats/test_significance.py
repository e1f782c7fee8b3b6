import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats import contingency_tables, multitest

from site_builder.stats.significance import holm, mcnemar


@given(st.integers(0, 300), st.integers(0, 300))
def test_mcnemar_matches_statsmodels(only_first, only_second):
    theirs = contingency_tables.mcnemar([[0, only_first], [only_second, 0]], exact=True)
    assert mcnemar(only_first, only_second) == pytest.approx(theirs.pvalue, rel=1e-9)


@pytest.mark.parametrize("p_values", [[0.2], [0.04, 0.001, 0.04, 0.9, 0.012, 0.6, 0.0]])
def test_holm_matches_statsmodels(p_values):
    assert holm(p_values) == pytest.approx(multitest.multipletests(p_values, method="holm")[1])
