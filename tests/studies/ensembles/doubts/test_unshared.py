import numpy as np
import pytest

from tests.studies.ensembles.doubts.tables import doubts, entry, options_in, panel


def reworded(column):
    return [{"pass": "it's fine", "fail": "bad"}[label] for label in column]


def test_judges_in_other_words_have_no_match_until_they_are_mapped():
    truth, judges = panel(judges=2)
    columns = {"gold": truth, **{name: reworded(column) for name, column in judges.items()}}
    found = entry(columns, truth="gold")
    assert found["judges"]["a"]["match"]["value"] is found["panel"]["match"]["value"] is None
    assert found["pairs"][0]["kappa"]["value"] > 0
    flags = options_in(doubts(found)["no_shared_labels"])[0]
    assert flags == ["--map", "bad=fail", "--map", "it's fine=pass"]
    assert entry(columns, truth="gold", map=flags[1::2]) == entry({"gold": truth, **judges})


def test_only_the_figures_of_the_odd_judge_are_undefined():
    truth, judges = panel()
    found = entry({"gold": truth, **judges, "c": reworded(judges["c"])}, judges="a,b,c")
    assert [judge["kappa"]["value"] is None for judge in found["judges"].values()] == [False, False, True]
    assert [pair["agreement"]["value"] is None for pair in found["pairs"]] == [False, True, True]
    assert found["panel"]["fleiss"]["value"] is found["panel"]["band"] is None
    assert all(policy["match"]["value"] != 0 for policy in found["policies"])


def test_two_judges_on_different_ranges_are_doubted():
    _, judges = panel(judges=2, labels=range(1, 6))
    found = entry({"a": judges["a"], "b": [20 * vote for vote in judges["b"]]}, judges="a,b")
    assert "--map 20=1 --map 40=2" in doubts(found)["no_shared_labels"]


@pytest.mark.parametrize("labels", [("fail", "pass"), (0, 1)])
def test_scores_against_two_labels_name_positive(labels):
    truth, _ = panel(labels=labels)
    noise = np.random.default_rng(0).uniform(0.01, 0.6, len(truth))
    scores = [round(0.39 * (label == labels[1]) + each, 3) for label, each in zip(truth, noise, strict=True)]
    found = entry({"gold": truth, "a": scores}, truth="gold", judges="a")
    assert ["--positive", str(labels[1])] in options_in(doubts(found)["no_shared_labels"])


def test_constant_judges_in_the_truths_labels_are_only_poor():
    truth, _ = panel()
    found = entry({"gold": truth, "a": ["pass"] * 200, "b": ["fail"] * 200}, judges="a,b")
    assert not doubts(found)
    assert found["pairs"][0]["agreement"]["value"] == 0


def test_half_steps_share_a_scale_with_whole_ones():
    _, judges = panel(judges=2, labels=range(1, 6))
    assert not doubts(entry({"a": judges["a"], "b": [vote + 0.5 for vote in judges["b"]]}, judges="a,b"))
