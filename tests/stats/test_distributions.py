import subprocess
import sys

import pytest
from pytest import approx
from scipy import stats

from site_builder.stats.distributions import binomial_at_least, t_cdf, t_quantile


@pytest.mark.parametrize("n", [0, 1, 15, 51, 1000, 1_000_000])
@pytest.mark.parametrize("p", [0, 0.01, 0.5, 0.8, 1])
def test_binomial_tails_match_scipy(n, p):
    for k in {-1, 0, 1, int(n * p * 0.99), int(n * p), int(n * p) + 1, int(n * p + n**0.5), n, n + 1}:
        assert binomial_at_least(k, n, p) == approx(stats.binom.sf(k - 1, n, p), rel=1e-7, abs=1e-300)


@pytest.mark.parametrize("df", [1, 2, 3, 4, 9, 30, 499, 500, 999, 100_000])
def test_students_t_matches_scipy(df):
    for p in 0.001, 0.05, 0.5, 0.95, 0.975:
        assert t_quantile(p, df) == approx(stats.t.ppf(p, df), rel=1e-9)
    for t in -30, -2, 0, 0.3, 4:
        assert t_cdf(t, df) == approx(stats.t.cdf(t, df), abs=1e-11)


def test_the_statistics_load_without_scipy():
    modules = ", ".join(
        f"site_builder.stats.{name}"
        for name in ("pair_agreement", "panel_agreement", "rank_ranges", "significance")
    )
    subprocess.run(
        [sys.executable, "-c", f"import sys, {modules}; assert 'scipy' not in sys.modules"], check=True
    )
