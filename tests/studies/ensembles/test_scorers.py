"""Judges who give numbers, against a truth of two labels."""

import zlib
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from site_builder import report
from site_builder.core.problems import ContentError
from site_builder.stats.roc import Roc
from site_builder.studies.ensembles.figures.scores import score_figures
from site_builder.studies.ensembles.scorers import cut_scores
from tests.studies.ensembles.studies import result, study


def made_up(n=500, passing=0.5, seed=0):
    """Made-up columns. `p` is a probability with an AUC near 0.87, and `word` is right 80% of the time."""
    rng = np.random.default_rng(seed)
    good = rng.random(n) < passing
    p, points = (1 / (1 + np.exp(-1.6 * rng.normal(1.6 * good - 0.8))) for _ in range(2))
    word = good ^ (rng.random(n) < 0.2)
    return {
        "item": [f"q{i}" for i in range(n)],
        "gold": np.where(good, "pass", "fail").tolist(),
        "p": p.round(4).tolist(),
        "points": (100 * points).round().astype(int).tolist(),
        "word": np.where(word, "pass", "fail").tolist(),
    }


def rows(columns, *judges):
    names = ["item", "gold", *judges]
    return [names, *map(list, zip(*(columns[name] for name in names), strict=True))]


def entry(table, **options):
    return report(table, **options).results["ensembles"]["votes"]


def test_a_good_probability_is_a_good_judge():
    columns = made_up()
    found = report(rows(columns, "p"), positive="pass")
    p = found.results["ensembles"]["votes"]["judges"]["p"]
    assert p["auc"]["value"] == pytest.approx(
        roc_auc_score(np.array(columns["gold"]) == "pass", columns["p"])
    )
    assert 0.75 < p["match"]["value"] < 0.83
    assert 0.3 < p["threshold"] < 0.7
    assert p["calibration_error"]["low"] == 0
    assert found.warnings == ()


@pytest.mark.parametrize("threshold", [{"p": 0.7}, "p=0.7", ["P = 70%"]])
def test_a_score_at_the_given_threshold_is_positive(threshold):
    table = [["item", "gold", "p"], [1, "pass", 0.7], [2, "fail", 0.69], [3, "fail", 0.71], [4, "pass", 0.9]]
    p = entry(table, positive="pass", threshold=threshold)["judges"]["p"]
    assert (p["match"]["value"], p["threshold"], p["auc"]["value"]) == (0.75, 0.7, 0.75)


@pytest.mark.parametrize("layout", ["wide", "long"])
def test_a_mixed_panel_is_that_of_the_cut_scores(layout):
    columns, cuts = made_up(), {"p": 0.4, "points": 60}
    table = rows(columns, "p", "points", "word")
    if layout == "long":
        votes = [
            [row[0], name, cell]
            for row in table[1:]
            for name, cell in zip(table[0][1:], row[1:], strict=True)
        ]
        table = [["item", "judge", "label"], *votes]
    cut = {name: ["pass" if x >= at else "fail" for x in columns[name]] for name, at in cuts.items()}
    expected = entry(rows(columns | cut, "p", "points", "word"), positive="pass")
    found = entry(table, positive="pass", threshold=cuts)
    for part in ("pairs", "panel", "policies", "recommendation"):
        assert found[part] == expected[part]
    assert [found["judges"][name]["calibration_error"]["value"] is None for name in cuts] == [False, True]


def test_scorers_are_found_beside_a_judge_who_gives_labels():
    judges = entry(rows(made_up(), "p", "points", "word"), positive="pass")["judges"]
    assert {name: judge["threshold"] is not None for name, judge in judges.items()} == {
        "p": True,
        "points": True,
        "word": False,
    }
    assert all(judge["match"]["value"] > 0.74 for judge in judges.values())


def test_scorers_on_different_ranges_are_all_found_with_or_without_positive():
    table = rows(made_up(), "p", "points")
    assert [judge["auc"]["n"] for judge in entry(table, positive="pass")["judges"].values()] == [500, 500]
    assert [judge["match"]["value"] for judge in entry(table)["judges"].values()] == [None, None]


def test_a_measurement_beside_judges_is_no_scorer_without_positive():
    assert list(entry(rows(made_up(), "points", "word"))["judges"]) == ["word"]


def test_each_item_is_cut_at_a_threshold_fitted_without_it():
    columns = made_up(60)
    scores, good = np.array(columns["p"]), np.array(columns["gold"]) == "pass"
    folds = np.argsort(np.argsort([zlib.crc32(item.encode()) for item in columns["item"]])) % 10
    right = 0
    for item in range(60):
        others = folds != folds[item]
        at = Roc.of(scores[others], good[others]).best_threshold(balanced=False)
        right += (scores[item] >= at) == good[item]
    assert entry(rows(columns, "p"), positive="pass")["judges"]["p"]["match"]["value"] == right / 60


def test_noise_gains_nothing_from_its_threshold():
    matches = []
    for seed in range(20):
        columns = made_up(40, seed=seed) | {"p": made_up(40, seed=seed + 100)["p"]}
        matches.append(entry(rows(columns, "p"), positive="pass")["judges"]["p"]["match"]["value"])
    assert np.mean(matches) < 0.55  # At the threshold fitted on all 40 items it is over 0.6.


def test_the_order_of_rows_changes_nothing():
    header, *body = rows(made_up(80), "p")
    assert (
        entry([header, *body], positive="pass")["judges"]
        == entry([header, *body[::-1]], positive="pass")["judges"]
    )


def test_the_threshold_is_the_best_on_the_measure():
    table = rows(made_up(1500, passing=0.95), "p")
    balanced, match = (entry(table, positive="pass", measure=name)["judges"]["p"] for name in (None, "match"))
    assert match["threshold"] < 0.2 < 0.35 < balanced["threshold"]


def test_a_truth_of_0_and_1_has_scorers_only_with_positive():
    columns = made_up()
    table = rows(columns | {"gold": [int(label == "pass") for label in columns["gold"]]}, "p")
    assert (
        entry(table, positive=1)["judges"]["p"]["auc"]
        == entry(rows(columns, "p"), positive="pass")["judges"]["p"]["auc"]
    )
    assert entry(table)["judges"]["p"]["threshold"] is None


def test_ratings_on_the_truths_own_scale_are_no_scores():
    assert study("truth a\n1 2\n5 4\n5 3\n1 1", positive="5").criteria[0].scorers == {}


GRID = "truth a b\n" + "pass 0.9 pass\nfail 0.2 fail\n" * 3


@pytest.mark.parametrize(
    ("grid", "settings", "needs"),
    [(GRID, {}, "positive"), ("truth a b\npass 0.9 pass\nfail 0.2 fail", {"positive": "pass"}, "threshold")],
)
def test_scores_that_cannot_be_cut_are_left_out_and_not_counted_wrong(grid, settings, needs):
    (criterion,) = study(grid, **settings).criteria
    assert [(each.judge, each.needs) for each in criterion.uncut] == [("a", needs)]
    judges = result(grid, **settings).document()["judges"]
    assert (judges["a"]["match"]["value"], judges["b"]["match"]["value"]) == (None, 1)


def test_a_word_among_scores_is_a_failed_vote():
    a = result(GRID + "pass timeout pass\nfail ! fail", positive="pass").document()["judges"]["a"]
    assert (a["failed"], a["match"]["value"], a["auc"]["n"]) == (2, 0.75, 6)


def test_a_threshold_needs_no_truth():
    found = result("a b\n0.9 pass\n0.2 fail\n0.4 pass", positive="pass", threshold={"a": "0.5"})
    assert [found.evidence.label(label) for label in found.votes.label[:3]] == ["pass", "fail", "fail"]


def test_scores_are_cut_into_verdicts_where_others_give_failure_modes():
    found = result("truth a b\n" + "yes 0.9 yes\nno:F1 0.2 no:F2\n" * 3, positive="yes").document()["judges"]
    assert (found["a"]["match"]["value"], found["b"]["match"]["value"]) == (1, 0.5)


def test_repeats_are_cut_too():
    scores = {("q1", 1): 0.9, ("q1", 2): 0.8, ("q2", 1): 0.2, ("q2", 2): 0.6}
    table = [[item, "a", x, run, "pass" if item == "q1" else "fail"] for (item, run), x in scores.items()]
    found = entry([["item", "judge", "label", "run", "gold"], *table], positive="pass", threshold="a=0.5")
    assert found["judges"]["a"]["self_consistency"]["value"] == 0.5


def test_two_scores_for_one_vote_conflict():
    table = [
        ["item", "judge", "label", "gold"],
        [1, "a", 0.9, "pass"],
        [1, "a", 0.8, "pass"],
        [2, "a", 0.1, "fail"],
    ]
    with pytest.raises(ContentError, match=r"says '0\.8' here and '0\.9'"):
        report(table, positive="pass")


@pytest.mark.parametrize(
    ("threshold", "message"),
    [
        ("0.5", "names no judge"),
        ("p=high", "not a number"),
        ("p=nan", "finite number"),
        (["p=0.5", "P=0.6"], "given twice"),
        ("pp=0.5", "'pp', who is no judge"),
        ("word=0.5", "gives no scores"),
    ],
)
def test_a_bad_threshold_is_refused(threshold, message):
    with pytest.raises(ContentError, match=message):
        report(rows(made_up(20), "p", "word"), positive="pass", threshold=threshold)


def test_a_cluster_is_cut_at_one_threshold_and_widens_the_intervals():
    columns = made_up(30)
    lines = [f"{gold} {p}" for gold, p in zip(columns["gold"], columns["p"], strict=True) for _ in range(10)]
    loaded = study("\n".join(["truth a", *lines]), positive="pass")
    (apart,) = loaded.criteria
    clustered = replace(apart, votes=replace(apart.votes, clusters=np.arange(300) // 10))
    together = cut_scores(clustered, loaded.settings, (), {})
    assert np.ptp(together.votes.label.reshape(30, 10), axis=1).max() == 0
    narrow, wide = score_figures(apart, 0).auc, score_figures(together, 0).auc
    assert wide.high - wide.low > 2.5 * (narrow.high - narrow.low)


def test_confidence_is_compared_with_being_right():
    (criterion,) = study("truth a\n" + "x x\ny y\nx y\ny x\nx !\n- x\n" * 5).criteria
    found = score_figures(replace(criterion, votes=replace(criterion.votes, confidence=np.full(30, 0.9))), 0)
    assert (found.calibration.error.value, found.calibration.error.n) == (pytest.approx(0.4), 20)
    assert found.of_confidence


def test_a_confidence_column_gives_a_calibration_error():
    table = [[i, "a", "x", "x" if i % 4 else "y", 0.95] for i in range(40)]
    found = entry([["item", "judge", "label", "gold", "confidence"], *table])["judges"]["a"]
    assert (found["calibration_error"]["value"], found["auc"]["value"]) == (pytest.approx(0.2), None)


def test_scores_that_run_the_wrong_way_are_noticed():
    grid = "truth a\n" + "pass 0.1\nfail 0.8\n" * 20
    assert [result(grid, positive=label).scores[0].is_reversed for label in ("pass", "fail")] == [True, False]
    found = entry(rows(made_up(), "p"), positive="fail")
    (doubt,) = found["doubts"]
    assert (doubt["code"], found["recommendation"]) == ("swapped_labels", None)
    assert "--positive pass" in doubt["message"]
    assert not entry(rows(made_up(), "p"), positive="fail", accept=["swapped_labels"])["doubts"]


def test_without_positive_the_verdict_says_what_to_add():
    (verdict,) = report(rows(made_up(), "p")).conclusions.values()
    assert "--positive pass" in verdict
    assert "0 of 500" not in verdict
