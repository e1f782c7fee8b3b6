from itertools import combinations

import numpy as np
import pytest
from hypothesis import assume, given
from pytest import approx
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import cohens_kappa

from site_builder.stats.distributions import Z95
from site_builder.stats.pair_agreement import every_pair, no_overlap, pair_agreement
from site_builder.stats.scale import Scale
from tests.stats.populations import Population, long_form, raters_of
from tests.stats.strategies import panels

LARGE_TABLE = np.array([[500, 40, 20], [60, 300, 50], [10, 45, 200]])


def naive_ac1(table):
    table = table / table.sum()
    shares = (table.sum(axis=0) + table.sum(axis=1)) / 2
    chance = (shares * (1 - shares)).sum() / (len(table) - 1)
    return (np.trace(table) - chance) / (1 - chance)


@pytest.mark.parametrize("weights", ["linear", "quadratic"])
@given(panels(judges=[2]))
def test_figures_match_scikit_learn(weights, panel):
    size, votes = panel
    first, second = votes[:, (votes >= 0).all(axis=0)]
    assume(len({*first, *second}) > 1)
    pair = pair_agreement(*votes, Scale(size, "ordinal"), weights=weights, intervals=False)
    table = np.histogram2d(first, second, np.arange(size + 1))[0]
    assert (pair.n, pair.agreement.hits) == (len(first), (first == second).sum())
    assert pair.kappa.value == approx(cohen_kappa_score(first, second), abs=1e-11)
    weighted = cohen_kappa_score(first, second, labels=range(size), weights=weights)
    assert pair.weighted_kappa.value == approx(weighted, abs=1e-11)
    assert pair.ac1.value == approx(naive_ac1(table), abs=1e-11)
    assert pair.kappa.low is pair.ac1.high is pair.weighted_kappa.low is None


@pytest.mark.parametrize(("weights", "power"), [("linear", 1), ("quadratic", 2)])
def test_many_items_get_the_closed_form_weighted_by_the_labels_numbers(weights, power):
    values = np.array([1.0, 2.0, 10.0])
    pair = pair_agreement(*raters_of(LARGE_TABLE), Scale(3, "interval", values), weights=weights)
    plain = cohens_kappa(LARGE_TABLE)
    weighted = cohens_kappa(LARGE_TABLE, weights=(np.abs(values[:, None] - values) / 9) ** power)
    for ours, theirs in (pair.kappa, plain), (pair.weighted_kappa, weighted):
        assert (ours.value, ours.low, ours.high) == approx((theirs.kappa, theirs.kappa_low, theirs.kappa_upp))


def test_the_closed_form_of_ac1_is_the_delta_method():
    n, nudges = LARGE_TABLE.sum(), np.eye(9).reshape(9, 3, 3) * 1e-3
    slopes = [(naive_ac1(LARGE_TABLE + nudge) - naive_ac1(LARGE_TABLE - nudge)) / 2e-3 for nudge in nudges]
    ac1 = pair_agreement(*raters_of(LARGE_TABLE), Scale(3)).ac1
    assert ac1.n == n
    assert ac1.high - ac1.value == approx(Z95 * np.sqrt(LARGE_TABLE.ravel() @ np.square(slopes)))


@pytest.mark.parametrize("table", [[[4, 1, 0], [0, 3, 1], [0, 0, 1]], [[1960, 20, 0], [20, 1, 0], [0, 0, 0]]])
def test_few_items_or_a_rare_label_get_dirichlet_draws(table):
    def plain_draws(pseudo_item, apart):
        cells = np.random.default_rng(0).standard_gamma(table + pseudo_item, (40_000, 3, 3))
        cells /= cells.sum(axis=(1, 2), keepdims=True)
        return 1 - (cells * apart).sum(axis=(1, 2)) / np.einsum(
            "di,ij,dj->d", cells.sum(2), apart, cells.sum(1)
        )

    pair = pair_agreement(*raters_of(table), Scale(3, "ordinal"))
    gaps = np.subtract.outer(range(3), range(3))
    for estimate, apart in (pair.kappa, gaps != 0), (pair.weighted_kappa, gaps**2):
        low = np.quantile(plain_draws((1 - np.eye(3)) / 12, apart), 0.025)
        high = np.quantile(plain_draws(np.eye(3) / 6, apart), 0.975)
        assert (estimate.low, estimate.high) == approx((low, high), abs=0.1 * (high - low))


def test_ten_agreeing_items_do_not_prove_a_kappa_of_one():
    kappa = pair_agreement(*raters_of(np.diag([5, 5])), Scale(2)).kappa
    assert kappa.value == kappa.high == 1
    assert 0.4 < kappa.low < 0.7


@pytest.mark.parametrize("labels", [2, 1000])
def test_no_disagreement_in_many_items_still_leaves_room_for_some(labels):
    votes = np.arange(100_000) % labels
    pair = pair_agreement(votes, votes, Scale(labels, "interval"))
    for estimate in pair.kappa, pair.ac1, pair.weighted_kappa:
        assert 1 - 1e-4 < estimate.low < 1 - 2e-5


def test_one_label_throughout_leaves_kappa_undefined():
    pair = pair_agreement(*raters_of(np.diag([8, 0])), Scale(2, "ordinal"))
    assert "chance alone" in pair.kappa.reason
    assert "chance alone" in pair.weighted_kappa.reason
    assert (pair.agreement.value, pair.ac1.value, pair.kappa.n) == (1, 1, 8)
    assert "only one label" in pair_agreement(*raters_of([[8]]), Scale(1)).ac1.reason


def test_no_shared_item_leaves_everything_undefined():
    pair = pair_agreement(np.array([0, -1]), np.array([-2, 1]), Scale(2))
    assert pair == no_overlap(Scale(2))
    assert (pair.kappa.value, pair.kappa.n, pair.weighted_kappa) == (None, 0, None)


def test_a_kappa_on_an_edge_is_exactly_there():
    assert pair_agreement(*raters_of([[4, 1], [1, 4]]), Scale(2)).kappa.value == 0.6


@pytest.mark.parametrize("spacing", [1, 1000], ids=["dense", "sparse"])
@given(panels(items=[1, 5, 20], judges=[2, 4]))
def test_every_pair_is_each_pair_alone(spacing, panel):
    size, votes = panel
    scale = Scale(size, "ordinal")
    raters, items = np.indices(votes.shape).reshape(2, -1)[:, ::-1]
    found = every_pair(items * spacing, raters, votes[raters, items], scale, intervals=False)
    pairs = combinations(range(len(votes)), 2)
    alone = {(a, b): pair_agreement(votes[a], votes[b], scale, intervals=False) for a, b in pairs}
    assert found == {pair: agreement for pair, agreement in alone.items() if agreement.n}


@pytest.mark.parametrize("missing", [0, 0.85])
def test_narrow_codes_do_not_overflow(missing):
    votes = long_form(Population((1 / 120,) * 120, 0.7).votes(np.random.default_rng(1), 120, 6, missing))
    narrow = [codes.astype(np.int8) for codes in votes]
    assert every_pair(*narrow, Scale(120)) == every_pair(*votes, Scale(120))


def test_labels_off_the_scale_are_refused():
    with pytest.raises(ValueError, match="not on a scale of 2"):
        pair_agreement(np.array([0]), np.array([2]), Scale(2))
    with pytest.raises(ValueError, match="one finite value"):
        Scale(2, "interval", [0, float("inf")])
