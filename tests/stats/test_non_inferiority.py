import numpy as np
import pytest
from scipy import optimize, stats

from site_builder.stats.non_inferiority import PairedCounts, items_to_pass, non_inferiority_p


def by_brute_force(lost, gained, n, margin):
    def unlikeliness(gain):
        return -stats.multinomial.logpmf(
            [lost, gained, n - lost - gained], n, [gain + margin, gain, 1 - 2 * gain - margin]
        )

    bounds = (1e-12, (1 - margin) / 2 - 1e-12)
    gain = optimize.minimize_scalar(unlikeliness, bounds=bounds, options={"xatol": 1e-12}).x
    gains = np.arange(n + 1)
    losses_fit = stats.binom.cdf(lost - gained + gains, n - gains, (gain + margin) / (1 - gain))
    return float(stats.binom.pmf(gains, n, gain) @ losses_fit)


@pytest.mark.parametrize(
    "counts", [(1, 1, 10), (3, 0, 200), (12, 15, 300), (0, 9, 40), (60, 20, 1000), (9, 1, 10)]
)
@pytest.mark.parametrize("margin", [0.02, 0.05, 0.2])
def test_the_p_value_is_the_tail_under_the_likeliest_null(counts, margin):
    expected = by_brute_force(*counts, margin)
    assert non_inferiority_p(PairedCounts(*counts), margin) == pytest.approx(expected, rel=1e-4, abs=1e-10)


def test_the_normal_curve_takes_over_smoothly_on_many_items():
    expected = by_brute_force(3400, 2000, 30000, 0.05)
    assert non_inferiority_p(PairedCounts(3400, 2000, 30000), 0.05) == pytest.approx(expected, rel=0.01)


def test_without_a_disagreement_it_takes_59_items():
    assert non_inferiority_p(PairedCounts(0, 0, 10), 0.05) == pytest.approx(0.95**10)
    assert (
        non_inferiority_p(PairedCounts(0, 0, 58), 0.05)
        > 0.05
        > non_inferiority_p(PairedCounts(0, 0, 59), 0.05)
    )


def test_no_items_or_no_margin_show_nothing_of_equals():
    assert (
        non_inferiority_p(PairedCounts(0, 0, 0), 0.05) == non_inferiority_p(PairedCounts(0, 0, 5000), 0) == 1
    )


@pytest.mark.parametrize("n", [10, 30, 55, 75])
@pytest.mark.parametrize("margin", [0.05, 0.1])
def test_a_candidate_worse_by_the_margin_passes_at_most_one_time_in_twenty(n, margin):
    passing = [
        (lost, gained, n - lost - gained)
        for lost in range(n + 1)
        for gained in range(n + 1 - lost)
        if lost - gained < n * margin and non_inferiority_p(PairedCounts(lost, gained, n), margin) <= 0.05
    ]
    for gain in (1e-9, 0.005, 0.02, 0.1, 0.25, 0.4):
        assert stats.multinomial.pmf(passing, n, [gain + margin, gain, 1 - 2 * gain - margin]).sum() <= 0.05


@pytest.mark.parametrize(
    "seen", [PairedCounts(6, 4, 100), PairedCounts(10, 10, 100), PairedCounts(40, 25, 500)]
)
def test_the_forecast_sample_passes_about_four_times_in_five(seen):
    n = seen.n + items_to_pass(seen, 0.05, alpha=0.01)
    shares = np.array([seen.lost, seen.gained, seen.n - seen.lost - seen.gained]) / seen.n
    samples = np.random.default_rng(1).multinomial(n, shares, 600).tolist()
    power = np.mean(
        [non_inferiority_p(PairedCounts(lost, gained, n), 0.05) <= 0.01 for lost, gained, _ in samples]
    )
    assert 0.76 <= power <= 0.9


def test_no_sample_settles_a_shortfall_of_the_margin():
    assert items_to_pass(PairedCounts(5, 0, 100), 0.05) is None
    assert items_to_pass(PairedCounts(4, 0, 100), 0.05) > 1000


def test_a_lucky_lead_on_a_few_items_promises_no_quick_end():
    assert items_to_pass(PairedCounts(0, 2, 4), 0.05) > 50
