import numpy as np
import pytest

from site_builder import report


def warned(made):
    return any("--level nominal" in problem.hint for problem in made.warnings)


def rows(vote, labels):
    rng = np.random.default_rng(0)
    truth = rng.integers(0, labels, 400)
    votes = {judge: vote(rng, truth, labels) for judge in "abc"}
    return [{"item": f"q{i}", "truth": truth[i], **{j: v[i] for j, v in votes.items()}} for i in range(400)]


def any_other(rng, truth, labels):
    return np.where(rng.random(len(truth)) < 0.7, truth, rng.integers(0, labels, len(truth)))


def near_miss(rng, truth, labels):
    return np.clip(np.rint(truth + rng.normal(0, 0.8, len(truth))), 0, labels - 1).astype(int)


@pytest.mark.parametrize("labels", [3, 5])
def test_codes_taken_for_a_scale_get_a_warning_and_a_scale_gets_none(labels):
    assert warned(report(rows(any_other, labels)))
    assert not warned(report(rows(near_miss, labels)))


@pytest.mark.parametrize("level", ["nominal", "ordinal"])
def test_a_stated_level_settles_it(level):
    assert not warned(report(rows(any_other, 3), level=level))


def test_pandalm_s_tie_is_no_step_below_the_first_answer(shared):
    assert warned(report(shared / "data/pandalm/labels.csv"))
    assert not warned(report(shared / "data/hanna/scoring.csv"))
