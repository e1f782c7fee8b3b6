import tracemalloc

import krippendorff
import numpy as np
import pytest
from hypothesis import assume, given
from pytest import approx
from scipy import stats
from statsmodels.stats import inter_rater

from site_builder.stats.panel_agreement import fleiss_kappa, krippendorff_alpha, pair_alpha, panel_agreement
from site_builder.stats.scale import Scale
from tests.stats.populations import Population, long_form
from tests.stats.strategies import LEVELS, panels

VALUES = np.array([0.0, 1.0, 2.5, 7.0])


def panel_of(votes, scale, **options):
    items, _, labels = long_form(np.asarray(votes))
    return panel_agreement(items, labels, scale, **options)


def counts_of(votes, size):
    counts = (votes[..., np.newaxis] == np.arange(size)).sum(axis=0)
    return counts[counts.any(axis=1)]


def naive_nominal(counts):
    """Agreement, Fleiss' kappa and AC1 as Gwet defines them."""
    sizes = counts.sum(axis=1)
    agreement = ((counts * (counts - 1)).sum(axis=1)[sizes > 1] / (sizes * (sizes - 1))[sizes > 1]).mean()
    shares = (counts / sizes[:, np.newaxis]).mean(axis=0)
    chances = 0, shares @ shares, shares @ (1 - shares) / (len(shares) - 1)
    return [(agreement - chance) / (1 - chance) for chance in chances]


def their_alpha(counts, level, values):
    return krippendorff.alpha(value_counts=counts, value_domain=values, level_of_measurement=level)


@given(panels())
def test_fleiss_and_ac1_follow_their_definitions(panel):
    size, votes = panel
    counts = counts_of(votes, size)
    assume((counts.sum(axis=1) > 1).any() and counts.any(axis=0).sum() > 1)
    found = panel_of(votes, Scale(size), intervals=False)
    assert [found.agreement.value, found.fleiss.value, found.ac1.value] == approx(
        naive_nominal(counts), abs=1e-11
    )
    assert found.n == (counts.sum(axis=1) > 1).sum()
    if (votes >= 0).all():
        assert found.fleiss.value == approx(inter_rater.fleiss_kappa(counts), abs=1e-11)


@pytest.mark.parametrize("level", LEVELS)
@given(panels())
def test_alpha_matches_the_krippendorff_package(level, panel):
    size, votes = panel
    counts, values = counts_of(votes, size), np.arange(size) ** 1.5
    assume(counts[counts.sum(axis=1) > 1].any(axis=0).sum() > 1)
    alpha = panel_of(votes, Scale(size, level, values), intervals=False).alpha
    assert alpha.value == approx(their_alpha(counts, level, values), abs=1e-11)


@pytest.mark.parametrize("level", LEVELS)
def test_one_figure_alone_is_the_panels(level):
    votes = Population((0.4, 0.3, 0.2, 0.1), 0.7).votes(np.random.default_rng(1), 50, 2, 0.1)
    (items, _, labels), scale = long_form(votes), Scale(4, level, VALUES)
    panel = panel_agreement(items, labels, scale)
    assert pair_alpha(*votes, scale) == krippendorff_alpha(items, labels, scale) == panel.alpha
    assert fleiss_kappa(items, labels, scale) == panel.fleiss


def naive_jackknife(counts, statistic, n):
    _, examples, repeats = np.unique(counts, axis=0, return_index=True, return_counts=True)
    without = np.repeat([statistic(np.delete(counts, item, axis=0)) for item in examples], repeats, axis=0)
    return stats.t.ppf(0.975, n - 1) * np.sqrt((len(counts) - 1) * without.var(axis=0))


@pytest.mark.parametrize("level", LEVELS)
def test_many_items_get_the_jackknife(level):
    votes = Population((0.4, 0.3, 0.2, 0.1), 0.7).votes(np.random.default_rng(2), 1300, 4, 0.3)
    counts, found = counts_of(votes, 4), panel_of(votes, Scale(4, level, VALUES))
    reaches = [figure.high - figure.value for figure in (found.agreement, found.fleiss, found.ac1)]
    assert reaches == approx(naive_jackknife(counts, naive_nominal, found.n))
    pairable = counts[counts.sum(axis=1) > 1]
    reach = naive_jackknife(pairable, lambda rest: their_alpha(rest, level, VALUES), found.n)
    assert found.alpha.value - found.alpha.low == approx(reach, rel=3e-3 if level == "ordinal" else 1e-6)


@pytest.mark.parametrize("level", LEVELS)
def test_the_draws_meet_the_jackknife_at_a_thousand_items(level):
    votes = Population((0.4, 0.3, 0.2, 0.1), 0.7).votes(np.random.default_rng(3), 1000, 3)
    drawn, jackknifed = (panel_of(votes[:, :n], Scale(4, level, VALUES)) for n in (999, 1000))
    for name in "agreement", "fleiss", "ac1", "alpha":
        one, other = getattr(drawn, name), getattr(jackknifed, name)
        assert (one.low, one.high) == approx((other.low, other.high), abs=0.005)


def test_ten_items_leave_a_wide_interval():
    votes = [[0, 3, 4, 2, 0, 5, 0, 4, 0, 1], [0, 3, 4, 2, 0, 5, 3, 4, 4, 1], [0, 3, 4, 2, 0, 4, 3, 4, 4, 1]]
    fleiss = panel_of(votes, Scale(6)).fleiss
    assert fleiss.value == approx(0.745763, abs=1e-6)
    # To the last digit: the draws are seeded, and published figures must not drift.
    assert (fleiss.low, fleiss.high) == (0.436698, 0.933351)


def test_a_rare_label_among_many_items_is_not_taken_for_certainty():
    votes = np.zeros((3, 5000), int)
    votes[0, :2] = votes[1, 2:4] = 1
    fleiss = panel_of(votes, Scale(2)).fleiss
    assert fleiss.value < 0
    assert fleiss.high > 0.3


@pytest.mark.parametrize("level", LEVELS[1:])
def test_thousands_of_values_need_no_matrix(level):
    rng = np.random.default_rng(4)
    scores = np.exp(rng.normal(size=900) + rng.normal(scale=0.4, size=(3, 900)))
    values, votes = np.unique(scores, return_inverse=True)
    tracemalloc.start()
    alpha = panel_of(votes.reshape(3, -1), Scale(len(values), level, values)).alpha
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(values) ** 2

    def apart(a, b):
        return ((a - b) / (a + b if level == "ratio" else 1)) ** 2

    places = stats.rankdata(scores).reshape(3, -1) if level == "ordinal" else scores
    observed = apart(places[:, np.newaxis], places).sum() / (900 * 6)
    expected = apart(places.reshape(-1, 1), places.ravel()).sum() / (2700 * 2699)
    assert alpha.value == approx(1 - observed / expected, abs=1e-11)
    assert alpha.low < alpha.value < alpha.high


@pytest.mark.parametrize("values", [VALUES + 1e12, VALUES * 1e300, VALUES * 1e-300, (VALUES - 3.5) * 5e307])
def test_the_unit_of_an_interval_scale_is_of_no_account(values):
    votes = [[0, 1, 2, 3, 3], [0, 2, 2, 3, 1]]
    plain = panel_of(votes, Scale(4, "interval", VALUES)).alpha
    assert panel_of(votes, Scale(4, "interval", values)).alpha == plain


def test_undefined_figures_say_why():
    apart = panel_of([[0, -1], [-1, 1]], Scale(2))
    assert {apart.fleiss.reason, apart.ac1.reason, apart.alpha.reason} == {"no item has two usable votes"}
    assert panel_of(np.zeros((0, 0), int), Scale(0)) == apart
    alike = panel_of([[1, 1], [1, 1]], Scale(2, "interval"))
    assert "chance alone" in alike.fleiss.reason
    assert "chance alone" in alike.alpha.reason
    assert alike.ac1.value == 1
    assert "only one label" in panel_of([[0], [0]], Scale(1)).ac1.reason
    assert "below zero" in panel_of([[0, 1], [0, 1]], Scale(2, "ratio", [-1, 1])).alpha.reason
