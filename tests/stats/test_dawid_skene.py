import math

import numpy as np
import pytest

from site_builder.stats.dawid_skene import MAX_ROUNDS, PRIOR_VOTES, TOLERANCE, dawid_skene


def crowd(seed, items, skills, size=2, seen=1.0):
    """Made-up votes as (item, rater, label), and the truth. A rater is right as often as its skill."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(size, size=items)
    item, rater = np.nonzero(rng.random((items, len(skills))) < seen)
    wrong = rng.random(len(item)) >= np.take(skills, rater)
    return (item, rater, (truth[item] + wrong * rng.integers(1, size, len(item))) % size), truth


def shares(values):
    return [value / sum(values) for value in values]


def naive(votes, raters, size):
    """The same EM in plain loops. Returns each item's probabilities and the confusion matrices."""
    labels, cast = range(size), {}
    for item, rater, label in zip(*(column.tolist() for column in votes), strict=True):
        cast.setdefault(item, {})[rater] = label
    belief = {item: shares([list(own.values()).count(k) for k in labels]) for item, own in cast.items()}

    def count(rater, true, given):
        return sum(belief[item][true] for item, own in cast.items() if own.get(rater) == given)

    prior = [shares([1 + sum(count(r, t, g) for r in range(raters)) for g in labels]) for t in labels]
    for _ in range(MAX_ROUNDS):
        prevalence = shares([1 + sum(each[t] for each in belief.values()) for t in labels])
        confusion = [
            [shares([count(r, t, g) + PRIOR_VOTES * prior[t][g] for g in labels]) for t in labels]
            for r in range(raters)
        ]
        before = dict(belief)
        for item, own in cast.items():
            likelihoods = [math.prod(confusion[r][t][g] for r, g in own.items()) for t in labels]
            belief[item] = shares([prevalence[t] * likelihoods[t] for t in labels])
        if all(abs(belief[item][t] - before[item][t]) <= TOLERANCE for item in cast for t in labels):
            break
    return belief, confusion


@pytest.mark.parametrize("seed", range(9))
def test_it_agrees_with_a_naive_twin(seed):
    size, skills = 2 + seed % 3, np.random.default_rng(seed).uniform(0.3, 0.95, 3 + seed % 4)
    votes, _ = crowd(seed, 60, skills, size, seen=[1, 0.7, 0.4][seed // 3])
    fit = dawid_skene(*votes, (60, len(skills), size))
    belief, confusion = naive(votes, len(skills), size)
    assert fit.confusion == pytest.approx(np.array(confusion), abs=1e-8)
    for item, expected in belief.items():
        assert fit.probability(np.full(size, item), np.arange(size)) == pytest.approx(expected, abs=1e-8)
    assert {int(fit.labels[item]) for item in range(60) if item not in belief} <= {-1}


def test_it_recovers_each_raters_skill_and_reads_a_contrary_rater_backwards():
    skills = [0.95, 0.8, 0.7, 0.5, 0.2]
    votes, truth = crowd(1, 5000, skills)
    fit = dawid_skene(*votes, (5000, 5, 2))
    assert np.einsum("rkk->r", fit.confusion) / 2 == pytest.approx(skills, abs=0.02)
    assert (fit.labels == truth).mean() > 0.95


def test_the_order_of_the_votes_changes_nothing():
    votes, _ = crowd(2, 200, [0.9, 0.7, 0.6, 0.6], 3, seen=0.8)
    order = np.random.default_rng(0).permutation(len(votes[0]))
    first, second = (dawid_skene(*(c[at] for c in votes), (200, 4, 3)) for at in (slice(None), order))
    assert first.confusion == pytest.approx(second.confusion)
    assert first.labels.tolist() == second.labels.tolist()


def test_votes_that_mirror_each_other_decide_nothing():
    items, raters, labels = np.array([[0, 0, 1, 1], [0, 1, 0, 1], [0, 1, 1, 0]])
    assert dawid_skene(items, raters, labels, (2, 2, 2)).labels.tolist() == [-1, -1]
