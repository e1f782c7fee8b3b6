import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests

from site_builder.stats.alt_test import HumanRatings, Ratings
from site_builder.stats.significance import benjamini_yekutieli


def ratings(answers):
    return Ratings(np.array(list(answers), dtype=int), np.array(list(answers.values())))


def run(people, model, epsilon=0.2, nominal=True):
    return HumanRatings([ratings(person) for person in people], 200, nominal=nominal).test(
        ratings(model), epsilon
    )


def item_by_item(people, model, epsilon, nominal):
    def score(answer, others):
        others = np.array(others)
        return np.mean(others == answer) if nominal else -np.sqrt(np.mean((others - answer) ** 2))

    for person in people:
        wins = []
        for item in person.keys() & model.keys():
            if others := [other[item] for other in people if other is not person and item in other]:
                own, models = score(person[item], others), score(model[item], others)
                wins.append((int(own >= models), int(models >= own)))
        if len(wins) >= 30:
            own, models = np.array(wins).T
            yield models.mean(), stats.ttest_1samp(own - models, epsilon, alternative="less").pvalue


@pytest.mark.parametrize("nominal", [True, False])
@pytest.mark.parametrize("seed", range(4))
def test_it_agrees_with_the_procedure_done_item_by_item(seed, nominal):
    rng = np.random.default_rng(seed)
    truth = rng.integers(5, size=200)

    def rater(seen, right):
        answers = np.where(rng.random(200) < right, truth, rng.integers(5, size=200))
        return {item: int(answers[item]) for item in range(200) if rng.random() < seen}

    people, model = [rater(seen, 0.7) for seen in (0.9, 0.6, 0.5, 0.4, 0.05)], rater(0.9, 0.6)
    advantages, p_values = zip(*item_by_item(people, model, 0.2, nominal), strict=True)
    found = run(people, model, nominal=nominal)
    assert [comparison.p for comparison in found.comparisons] == pytest.approx(p_values, abs=1e-10)
    assert found.advantage == pytest.approx(np.mean(advantages))
    assert found.winning_rate == multipletests(p_values, method="fdr_by")[0].mean()


def test_a_model_that_always_ties_passes_unless_epsilon_is_zero():
    same = {item: item % 2 for item in range(30)}
    found = run([same, same], same)
    assert (found.winning_rate, found.advantage, found.passed) == (1, 1, True)
    assert not run([same, same], same, epsilon=0).passed


def test_it_takes_two_people_who_share_thirty_items():
    few = dict.fromkeys(range(29), 1)
    assert run([few, few], few) is None
    assert (
        run([dict.fromkeys(range(50), 1), dict.fromkeys(range(50, 100), 1)], dict.fromkeys(range(100), 1))
        is None
    )


@given(st.lists(st.floats(0, 0.06), min_size=1, max_size=8))
def test_benjamini_yekutieli_agrees_with_statsmodels(p_values):
    assert benjamini_yekutieli(p_values) == multipletests(p_values, method="fdr_by")[0].tolist()
