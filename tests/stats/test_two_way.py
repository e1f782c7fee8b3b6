import numpy as np
import pytest
import statsmodels.api as sm

from site_builder.stats.two_way import rater_effects


@pytest.mark.parametrize("seed", range(6))
def test_effects_differ_as_in_statsmodels_regression(seed):
    rng = np.random.default_rng(seed)
    raters, items = np.nonzero(rng.random((6, 40)) < rng.uniform(0.3, 1, (6, 1)))
    items = np.unique(items, return_inverse=True)[1]
    scores, weights = rng.random(len(items)), rng.uniform(0.1, 5, 40)[items] if seed % 2 else None
    design = np.c_[np.eye(6)[raters][:, 1:], np.eye(items.max() + 1)[items]]
    expected = sm.WLS(scores, design, 1.0 if weights is None else weights).fit().params[:5]
    effects = rater_effects(items, raters, scores, weights, 6)
    assert effects[1:] - effects[0] == pytest.approx(expected, abs=1e-9)


def test_raters_who_saw_the_same_items_keep_their_means():
    scores = np.random.default_rng(0).random((3, 10))
    raters, items = np.indices(scores.shape).reshape(2, -1)
    assert rater_effects(items, raters, scores.ravel(), None, 4) == pytest.approx([*scores.mean(axis=1), 0])


def test_groups_that_share_no_item_keep_their_own_mean():
    items, raters = np.array([0, 1, 0, 2, 3]), np.array([0, 0, 1, 2, 2])
    effects = rater_effects(items, raters, np.array([1, 0, 1, 1, 0.0]), None, 3)
    assert effects == pytest.approx([2 / 3, 2 / 3, 1 / 2])


def test_a_chain_of_raters_is_compared_through_its_links():
    links = np.arange(199)
    items, raters = np.r_[links, links], np.r_[links, links + 1]
    effects = rater_effects(items, raters, np.r_[np.zeros(199), np.full(199, 0.01)], None, 200)
    assert np.diff(effects) == pytest.approx(np.full(199, 0.01))
