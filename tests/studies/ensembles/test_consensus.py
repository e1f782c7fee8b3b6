import csv

import numpy as np
import pytest

from site_builder import ContentError, report
from tests.stats.test_dawid_skene import crowd

SKILLS = [0.95, 0.7, 0.7, 0.65, 0.5, 0.2]


def rows(skills=SKILLS, items=600, *, labelled=False, seed=1, **rest):
    votes, truth = crowd(seed, items, skills, **rest)
    return [
        {"item": f"q{item}", "judge": f"w{rater}", "label": "xyz"[label]}
        | ({"truth": "xyz"[truth[item]]} if labelled else {})
        for item, rater, label in zip(*votes, strict=True)
    ]


def document(source, **options):
    (only,) = report(source, **options).results["ensembles"].values()
    return only


def weighted(found):
    return next(each for each in found["policies"] if each["rule"] == "dawid-skene")


def flagged(found):
    return {name for name, judge in found["judges"].items() if judge["flagged"]}


def test_without_a_truth_it_estimates_accuracy_and_flags_but_is_not_recommended():
    found = document(rows())
    estimates = [judge["estimated_accuracy"] for judge in found["judges"].values()]
    assert [each["value"] for each in estimates] == pytest.approx(SKILLS, abs=0.05)
    assert all(each["low"] < each["value"] < each["high"] < each["low"] + 0.2 for each in estimates)
    assert flagged(found) == {"w4", "w5"}
    assert found["recommendation"]["rule"] != "dawid-skene"


def test_the_fit_never_sees_the_truth():
    blind, shown = (document(rows(labelled=labelled))["judges"] for labelled in (False, True))
    assert [j["estimated_accuracy"] for j in blind.values()] == [
        j["estimated_accuracy"] for j in shown.values()
    ]


def test_a_few_bad_votes_flag_nobody():
    few = [row for row in rows() if row["judge"] != "w4" or int(row["item"][1:]) < 20]
    assert flagged(document(few)) == {"w5"}


def test_among_guessers_there_is_no_estimate():
    judges = document(rows([0.5] * 4))["judges"].values()
    assert {(judge["estimated_accuracy"]["value"], judge["flagged"]) for judge in judges} == {(None, None)}


def test_in_a_sparse_crowd_of_mixed_skill_true_labels_show_it_to_be_best():
    votes = rows(np.linspace(0.25, 0.97, 40), 1500, labelled=True, seen=0.15)
    found = document(votes)
    assert weighted(found)["match"]["value"] > found["panel"]["match"]["value"] + 0.15
    assert (found["recommendation"]["rule"], found["recommendation"]["status"]) == ("dawid-skene", "shown")
    assert document(votes, policy="dawid-skene")["panel"]["match"] == weighted(found)["match"]


def test_deciding_the_ties_of_equal_judges_is_no_reason_to_recommend_it():
    found = document(rows([0.7] * 4, 2000, labelled=True))
    assert weighted(found)["match"]["value"] > found["panel"]["match"]["value"] + 0.08
    assert found["recommendation"]["rule"] != "dawid-skene"


def test_on_llmbar_the_shared_bias_misleads_it_and_it_is_not_recommended(shared):
    found = document(shared / "data/llmbar/nominal.csv")
    assert weighted(found)["match"]["value"] == pytest.approx(0.49, abs=0.005)
    assert found["recommendation"]["judges"] == ["GPT-4/Vanilla"]
    assert "GPT-4/Vanilla" not in flagged(found)


def test_on_llmbar_without_its_truth_the_best_judge_is_not_flagged(shared):
    with (shared / "data/llmbar/nominal.csv").open(encoding="utf-8-sig") as file:
        votes = [
            (row["item"], row["judge"], row["label"]) for row in csv.DictReader(file) if "/" in row["judge"]
        ]
    found = document(votes)
    assert found["panel"]["match"]["value"] is None
    assert "GPT-4/Vanilla" not in flagged(found)
    assert found["recommendation"]["rule"] != "dawid-skene"


@pytest.mark.parametrize(
    ("options", "why"),
    [({"judges": ["w0", "w1"]}, "three judges"), ({"labels": list("xyz"), "level": "ordinal"}, "no order")],
)
def test_where_it_does_not_suit_it_is_refused_and_not_replayed(options, why):
    votes = rows(items=50, size=3)
    assert "dawid-skene" not in {each["rule"] for each in document(votes, **options)["policies"]}
    with pytest.raises(ContentError, match=why):
        report(votes, policy="dawid-skene", **options)
