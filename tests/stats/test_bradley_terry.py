import math

import evalica
import numpy as np
import pytest
import statsmodels.api as sm

from site_builder.stats.bradley_terry import bradley_terry, win_chance


def games(seed, size=600, strengths=(-1, -0.2, 0.3, 0.9), ties=0.2):
    rng, strengths = np.random.default_rng(seed), np.array(strengths)
    first = rng.integers(len(strengths), size=size)
    second = (first + rng.integers(1, len(strengths), size=size)) % len(strengths)
    won = rng.random(size) < 1 / (1 + np.exp(strengths[second] - strengths[first]))
    return first, second, np.where(rng.random(size) < ties, 0.5, won)


def fitted(*rows, count):
    first, second, outcome = map(np.array, zip(*rows, strict=True))
    return bradley_terry(first, second, outcome.astype(float), count)


@pytest.mark.parametrize("seed", range(3))
def test_strengths_agree_with_evalica(seed):
    first, second, outcome = games(seed)
    winners = [{1: evalica.Winner.X, 0: evalica.Winner.Y, 0.5: evalica.Winner.Draw}[x] for x in outcome]
    theirs = evalica.bradley_terry(first.tolist(), second.tolist(), winners, tolerance=1e-12, limit=5000)
    expected = np.log(theirs.scores.sort_index().to_numpy())
    assert bradley_terry(first, second, outcome, 4).values == pytest.approx(
        expected - expected.mean(), abs=1e-6
    )


@pytest.mark.parametrize("clustered", [False, True])
def test_errors_agree_with_statsmodels_sandwich(clustered):
    first, second, outcome = (np.repeat(each, 3 if clustered else 1) for each in games(1, 2000))
    clusters = np.arange(len(first)) // 3 if clustered else None
    robust = {"cov_type": "cluster", "cov_kwds": {"groups": clusters}} if clustered else {"cov_type": "HC0"}
    theirs = sm.GLM(outcome, (np.eye(4)[first] - np.eye(4)[second])[:, 1:], sm.families.Binomial()).fit(
        **robust
    )
    ours = bradley_terry(first, second, outcome, 4, clusters=clusters)
    for system in (1, 2, 3):
        lead = ours.difference(system, 0)
        assert lead.value == pytest.approx(theirs.params[system - 1], abs=1e-6)
        assert (lead.high - lead.value) / 1.96 == pytest.approx(theirs.bse[system - 1], rel=0.02)


def test_two_systems_differ_by_the_log_odds_and_a_tie_is_half_a_win():
    fit = fitted(*[(0, 1, 1)] * 5, *[(1, 0, 0.5)] * 2, (1, 0, 1), (0, 0, 1), count=2)
    assert fit.values == pytest.approx([math.log(3) / 2, -math.log(3) / 2])
    assert win_chance(fit.difference(0, 1).value) == pytest.approx(0.75)
    assert (fit.scores[0].n, fit.padded) == (8, False)


@pytest.mark.parametrize(("wins", "settled"), [(1, False), (4, False), (30, True)])
def test_a_system_that_never_loses_is_finite(wins, settled):
    fit = fitted(*[(0, 1, 1)] * wins, count=2)
    assert fit.padded
    assert fit.difference(0, 1).value == pytest.approx(math.log((wins + 0.5) / 0.5))
    assert fit.ahead[0, 1] == settled


def test_only_the_largest_connected_group_is_ranked():
    fit = fitted((0, 1, 0.5), (0, 1, 1), (2, 3, 0.5), (3, 4, 0.5), (5, 2, np.nan), count=6)
    assert [rank is not None for rank in fit.ranks] == [False, False, True, True, True, False]
    assert "links" in fit.scores[0].reason
    assert "no comparison with a label" in fit.scores[5].reason


def test_a_biased_judge_narrows_the_intervals_without_moving_the_strengths():
    first, second, outcome = games(2, 20_000)
    judged = np.where(first == 0, 1, outcome)
    full, rng, held = bradley_terry(first, second, outcome, 4), np.random.default_rng(0), []
    for _ in range(40):
        # Pairs with the best system are labelled far more often than the others.
        sample = np.where(rng.random(len(first)) < np.where(first == 3, 0.1, 0.02), outcome, np.nan)
        corrected, alone = (bradley_terry(first, second, sample, 4, predicted=p) for p in (judged, None))
        held += [
            ours.low < true < ours.high for ours, true in zip(corrected.scores, full.values, strict=True)
        ]
        assert (np.diag(corrected.covariance) < 0.7 * np.diag(alone.covariance)).all()
    assert np.mean(held) >= 0.9
