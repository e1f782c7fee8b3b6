import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from site_builder.stats.alt_test import HumanRatings, Ratings
from site_builder.stats.clusters import design_effect, paired_p, rate, weighted_mean
from site_builder.stats.pair_agreement import every_pair, pair_agreement
from site_builder.stats.panel_agreement import panel_agreement
from site_builder.stats.rates import wilson
from site_builder.stats.scale import Scale
from tests.stats.populations import clustered_votes, long_form

FIVE = (0.35, 0.25, 0.2, 0.12, 0.08)


def width(estimate):
    return estimate.high - estimate.low


@pytest.mark.parametrize(("count", "weighted", "within"), [(12, False, 0.01), (300, True, 0.02)])
def test_a_mean_has_the_cluster_robust_interval_of_statsmodels(count, weighted, within):
    rng = np.random.default_rng(1)
    sizes = rng.integers(5, 30, count) if weighted else np.full(count, 50)
    clusters = np.repeat(np.arange(count), sizes)
    values = rng.normal(size=count)[clusters] + rng.normal(size=len(clusters))
    weights = rng.uniform(0.5, 2, len(values)) if weighted else None
    model = sm.WLS(values, np.ones(len(values)), weights=1.0 if weights is None else weights)
    low, high = model.fit(cov_type="cluster", cov_kwds={"groups": clusters}, use_t=True).conf_int()[0]
    found = weighted_mean(values, clusters, weights)
    assert found.value == pytest.approx((low + high) / 2)
    assert width(found) == pytest.approx(high - low, rel=within)


def test_kappa_and_alpha_agree_with_a_bootstrap_of_clusters():
    rng, scale = np.random.default_rng(2), Scale(5, "ordinal")
    _, votes, clusters = clustered_votes(rng, np.full(200, 8), FIVE)

    def figures(votes, **options):
        item, _, label = long_form(votes)
        pair, panel = (
            pair_agreement(*votes[:2], scale, **options),
            panel_agreement(item, label, scale, **options),
        )
        return pair.kappa, pair.ac1, pair.weighted_kappa, panel.fleiss, panel.alpha

    resamples = (votes.reshape(3, 200, 8)[:, rng.integers(200, size=200)].reshape(3, -1) for _ in range(500))
    errors = np.std([[each.value for each in figures(again, intervals=False)] for again in resamples], axis=0)
    assert [width(each) for each in figures(votes, clusters=clusters)] == pytest.approx(
        3.92 * errors, rel=0.12
    )


def test_clusters_of_one_item_change_nothing():
    _, votes, clusters = clustered_votes(np.random.default_rng(3), np.ones(80, int), FIVE)
    (item, judge, label), scale = long_form(votes), Scale(5, "interval")
    assert every_pair(item, judge, label, scale, clusters=clusters) == every_pair(item, judge, label, scale)
    assert panel_agreement(item, label, scale, clusters=clusters) == panel_agreement(item, label, scale)


def test_identical_items_count_once_for_each_cluster():
    clusters = np.repeat(np.arange(20), 10)
    quantiles = stats.t.ppf(0.975, 19) / stats.t.ppf(0.975, 199)
    assert design_effect(np.ones(200), clusters) == pytest.approx(10 * quantiles**2, rel=1e-5)
    assert rate(np.ones(200, bool), clusters).low < wilson(20, 20).low
    first, second = np.ones(200, bool), clusters >= 3
    assert paired_p(first, second, None) < 1e-6 < 0.1 < paired_p(first, second, clusters)


def test_the_order_and_the_codes_of_clusters_do_not_matter():
    rng = np.random.default_rng(4)
    values, clusters, order = rng.random(300), rng.integers(25, size=300), rng.permutation(300)
    assert design_effect(values, clusters) == design_effect(values[order], (99_999 - 7 * clusters)[order])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval"])
@pytest.mark.parametrize("sizes", [[2], [40], [3000], [20, 20], [500, 1, 1, 1]])
def test_very_few_clusters_give_wide_intervals(sizes, level):
    for seed in range(4):
        truth, votes, clusters = clustered_votes(np.random.default_rng(seed), sizes, FIVE)
        (item, _, label), scale = long_form(votes), Scale(5, level)
        pair = pair_agreement(*votes[:2], scale, clusters=clusters)
        panel = panel_agreement(item, label, scale, clusters=clusters)
        found = rate(votes[0] == truth, clusters), pair.kappa, pair.ac1, panel.fleiss, panel.alpha
        assert min(width(each) for each in found if each.value is not None) > 0.6


def test_a_model_does_not_pass_the_alt_test_on_three_clusters():
    items = np.arange(90)
    ratings = Ratings(items, items % 2)

    def passes(clusters):
        return HumanRatings([ratings] * 3, 90, nominal=True, clusters=clusters).test(ratings, 0.2).passed

    assert (passes(None), passes(items // 2), passes(items // 30)) == (True, True, False)
