from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from site_builder.core.problems import ContentError
from site_builder.stats.non_inferiority import PairedCounts
from site_builder.studies.ensembles.measure import Measure
from site_builder.studies.ensembles.votes import NONE
from tests.studies.ensembles.advice.grids import NOT_ASKED, PLAIN, numbers, votes_of
from tests.studies.ensembles.studies import study


@pytest.mark.parametrize(
    ("counts", "scale", "name"),
    [
        ((40, 10), PLAIN, "balanced"),
        ((40, 9), PLAIN, "match"),
        ((79, 21), PLAIN, "match"),
        ((90, 10), numbers(1, 2, 3), "closeness"),
        ((90, 10), numbers(0, 1), "balanced"),
    ],
)
def test_the_default(counts, scale, name):
    truth = np.repeat([0, 1], counts)
    assert Measure.of(votes_of([truth], truth, scale=scale)).name == name


def test_a_setting_overrides_the_default_but_gives_no_order_to_labels():
    grid = "truth a\nx x\ny x"
    assert study(grid, measure="balanced").criteria[0].measure.name == "balanced"
    with pytest.raises(ContentError, match="closeness needs labels that have an order"):
        study(grid, measure="closeness")


def test_values_agree_with_scikit_learn():
    rng, values = np.random.default_rng(1), np.array([1, 2, 10])
    truth, votes = rng.choice(3, 300, p=[0.8, 0.15, 0.05]), rng.choice(3, 300)
    coded = votes_of([votes], truth, scale=numbers(1, 2, 10))
    for name, expected in {
        "match": metrics.accuracy_score(truth, votes),
        "balanced": metrics.balanced_accuracy_score(truth, votes),
        "closeness": 1 - metrics.mean_absolute_error(values[truth], values[votes]) / 9,
    }.items():
        measure = Measure(name, coded)
        assert measure.estimate(measure.of_judge(0)).value == pytest.approx(expected)
        recalls = [recall.value for recall in measure.recalls(measure.of_judge(0)).values()]
        assert recalls == pytest.approx(metrics.recall_score(truth, votes, average=None))


def test_a_failed_vote_scores_nothing_and_an_unlabelled_item_is_left_out():
    measure = Measure.of(votes_of([[NONE, 1, 2, 0]], [0, 0, 2, NONE], scale=numbers(1, 2, 3)))
    assert measure.of_judge(0).values.tolist() == [0, 0.5, 1]


def test_a_judge_that_met_one_true_label_has_no_balanced_accuracy():
    measure = Measure("balanced", votes_of([[0, 0, NOT_ASKED]], [0, 0, 1]))
    assert measure.estimate(measure.of_judge(0)).value is None


def test_two_judges_are_compared_on_the_items_that_they_share():
    measure = Measure.of(votes_of([[0, 1, 1, 0, NOT_ASKED], [NOT_ASKED, 0, 0, 1, 0]], 0))
    first, second = measure.of_judge(0), measure.of_judge(1)
    assert measure.difference(first, second).value == pytest.approx(1 / 3)
    assert measure.paired(first, second) == PairedCounts(lost=1, gained=2, n=3)


@pytest.mark.parametrize(
    ("name", "label", "score"), [("match", "1", 3 / 7), ("balanced", "1", 1 / 3), ("closeness", "2", 9 / 14)]
)
def test_the_best_constant_answer(name, label, score):
    truth = [0, 0, 0, 1, 1, 2, 2]
    constant = Measure(name, votes_of([truth], truth, scale=numbers(1, 2, 3))).best_constant(np.arange(7))
    assert (constant.label, constant.score.value) == (label, pytest.approx(score))


@pytest.mark.parametrize("name", ["match", "balanced", "closeness"])
def test_copies_of_an_item_in_one_cluster_add_no_information(name):
    rng = np.random.default_rng(2)
    truth = rng.choice(3, 200)
    grid = np.where(rng.random((2, 200)) < 0.7, truth, rng.choice(3, (2, 200)))
    once = votes_of(grid, truth, scale=numbers(1, 2, 3))
    copied = votes_of(grid.repeat(5, axis=1), truth.repeat(5), scale=once.scale)

    def precision(votes):
        measure = Measure(name, votes)
        first, second = measure.of_judge(0), measure.of_judge(1)
        estimates = measure.estimate(first), measure.difference(first, second)
        return [*(each.high - each.low for each in estimates), measure.paired(first, second).n]

    assert precision(replace(copied, clusters=np.arange(200).repeat(5))) == pytest.approx(
        precision(once), rel=0.06
    )
