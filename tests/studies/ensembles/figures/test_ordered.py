import pytest

VOTES = "item,truth,a,b\n1,10,10,20\n2,20,40,20\n3,40,40,\n4,50,40,50\n5,,10,10\n"


def test_errors_are_in_the_scales_numbers_and_leave_out_failed_votes(result):
    found = result(VOTES).document()
    errors = [found["judges"][name]["mean_absolute_error"] for name in "ab"]
    assert [(each["value"], each["n"]) for each in errors] == [(7.5, 4), (pytest.approx(10 / 3), 3)]
    assert found["panel"]["icc"]["n"] == 4


def test_ordered_words_count_in_steps(result):
    votes = "item,truth,a,b\n1,lo,hi,lo\n2,mid,mid,mid\n3,hi,lo,hi\n"
    found = result(votes, "labels: [lo, mid, hi]\nlevel: ordinal").document()["judges"]["a"]
    assert (found["mean_absolute_error"]["value"], found["spearman"]["value"]) == (pytest.approx(4 / 3), -1)


def test_labels_without_an_order_have_none_of_these(result):
    found = result(VOTES, "level: nominal").document()
    assert found["judges"]["a"]["spearman"]["reason"] == found["panel"]["icc"]["reason"]
