import numpy as np
import pytest
from hypothesis import given
from sklearn.metrics import accuracy_score, balanced_accuracy_score, roc_auc_score, roc_curve

from site_builder.stats.roc import Roc, auc, placements
from tests.stats.strategies import seeds


def sample(rng, n=40):
    positive = np.r_[True, False, rng.random(n - 2) < rng.uniform(0.1, 0.9)]
    return rng.normal(positive * rng.uniform(-1, 3)).round(rng.integers(0, 4)), positive


@given(seeds)
def test_the_area_and_the_curve_are_scikit_learns(rng):
    scores, positive = sample(rng)
    found = auc(scores, positive)
    assert found.value == pytest.approx(roc_auc_score(positive, scores))
    assert 0 <= found.low <= found.value <= found.high <= 1
    false_alarms, hits, _ = roc_curve(positive, scores, drop_intermediate=False)
    positives, negatives = Roc.of(scores, positive).right
    assert positives[::-1] / positive.sum() == pytest.approx(hits)
    assert negatives[::-1] / (~positive).sum() == pytest.approx(1 - false_alarms)


@pytest.mark.parametrize(("balanced", "merit"), [(False, accuracy_score), (True, balanced_accuracy_score)])
@pytest.mark.parametrize("seed", range(8))
def test_no_threshold_beats_the_best(seed, balanced, merit):
    scores, positive = sample(np.random.default_rng(seed), 25)
    threshold = Roc.of(scores, positive).best_threshold(balanced=balanced)
    best = max(merit(positive, scores >= at) for at in [*np.unique(scores), np.inf])
    assert merit(positive, scores >= threshold) == pytest.approx(best)


@pytest.mark.parametrize(
    ("low", "high", "threshold"),
    [
        (0.41237, 0.58911, 0.5),
        (3, 4, 3.5),
        (0, 100, 50),
        (-2, 2, 0),
        (1, np.nextafter(1, 2), np.nextafter(1, 2)),
    ],
)
def test_a_threshold_is_short_and_in_the_gap(low, high, threshold):
    assert (
        Roc.of(np.array([low, high], float), np.array([False, True])).best_threshold(balanced=False)
        == threshold
    )


def test_placements_count_the_pairs():
    scores, positive = sample(np.random.default_rng(1))
    wins = (np.sign(scores[positive][:, None] - scores[~positive]) + 1) / 2
    assert placements(scores, positive)[positive] == pytest.approx(wins.mean(axis=1))
    assert placements(scores, positive)[~positive] == pytest.approx(wins.mean(axis=0))


def test_the_interval_is_near_the_bootstraps_on_many_items():
    rng = np.random.default_rng(2)
    positive = rng.random(600) < 0.5
    scores = rng.normal(1.2 * positive)
    areas = [roc_auc_score(positive[k], scores[k]) for k in rng.integers(0, 600, (300, 600))]
    found = auc(scores, positive)
    assert [found.low, found.high] == pytest.approx(np.percentile(areas, [2.5, 97.5]), abs=0.01)


def test_perfect_separation_of_few_items_is_uncertain():
    found = auc(np.arange(10.0), np.arange(10) >= 5)
    assert (found.value, found.high) == (1, 1)
    assert 0.5 < found.low < 0.75


def test_one_class_has_no_area():
    assert auc(np.arange(3.0), np.ones(3, bool)).value is None
