import json

import pytest

from tests.tables.reading import Read


def check(judge="a", passed=True, rubric="Is it right?", **more):
    assertion = {"type": "llm-rubric", "value": rubric, "provider": {"id": "x:y", "label": judge}}
    return {"assertion": assertion | more.pop("assertion", {}), "pass": passed, "reason": "so", **more}


def row(*checks, **more):
    return {"vars": {"id": "q"}, "testCase": {}, "gradingResult": {"componentResults": list(checks)}, **more}


def export(*rows):
    return {"r.json": json.dumps({"results": {"prompts": [{"raw": "p"}], "results": rows}})}


@pytest.mark.parametrize("name", ["results.json", "results.jsonl"])
def test_real_results(shared, name):
    found = Read(shared / "exports/promptfoo" / name)
    assert found.judges == ("smol", "strict-judge", "flaky-judge")
    assert [key for key, label in found.votes.items() if label is None] == [
        (item, "flaky-judge", run) for item in ("q4", "q5") for run in "12"
    ]
    assert found.table.repeats_rerun_system
    assert str(set(map(str, found.table.cost_usd))) == "{'nan'}"


def test_children_of_a_set_count_once(shared):
    found = Read(shared / "exports/promptfoo/results-nested.json", judges=["strict-judge", "flaky-judge"])
    assert (len(found.votes), found.table.runs) == (4, ("1",))


@pytest.mark.parametrize(
    "error", [{"metadata": {"graderError": True}}, {"reason": "API error: 503 at https://x"}]
)
def test_a_graders_error_is_no_fail_and_its_words_are_dropped(read, error):
    found = read(export(row(check(passed=False, **error))))
    assert (found.votes, found.table.rationale[0]) == ({("q", "a"): None}, "The grader gave an error.")


def test_the_judge_is_the_label_then_the_metric_then_the_id(read):
    by_metric = check(assertion={"provider": "x:y", "metric": "m"})
    checks = check(assertion={"metric": "n"}), by_metric, check(assertion={"provider": "x:y"})
    assert read(export(row(*checks))).judges == ("a", "m", "x:y")


def test_prompts_and_providers_make_items_where_there_are_several(read):
    rows = [row(check(), promptId=p, prompt={"label": p}, provider={"id": m}) for p in "PQ" for m in "mn"]
    assert read(export(*rows)).table.items == ("q / P / m", "q / P / n", "q / Q / m", "q / Q / n")


def test_old_repeats_are_runs_of_a_test_known_by_its_variables(read):
    rows = [
        row(check(passed=n != 1), vars={"q": q}, testIdx=n, testCase={"description": "same"})
        for n, q in enumerate("xxy")
    ]
    assert read(export(*rows)).votes == {
        ("test 1", "a", "1"): "pass",
        ("test 1", "a", "2"): "fail",
        ("test 2", "a", "1"): "pass",
    }


def test_one_judge_with_two_rubrics_has_two_criteria(read):
    checks = [check(judge, rubric=rubric) for judge in "ab" for rubric in ("Right?", "Kind?")]
    assert read(export(row(*checks))).table.criteria == ("1. llm-rubric: Right?", "2. llm-rubric: Kind?")


def test_a_variable_may_be_the_truth(read):
    assert read(export(row(check(), vars={"id": "q", "gold": "fail"}))).truth == {"q": "fail"}
    assert read(export(row(check(), vars={"id": "q", "mine": "pass"})), truth="mine").truth == {"q": "pass"}


def test_exports_of_two_tested_systems_share_no_item(read):
    files = {f"{m}.json": export(row(check(), provider={"id": m}))["r.json"] for m in "mn"}
    assert read(files).table.items == ("q / m", "q / n")


@pytest.mark.parametrize(
    ("kind", "passed", "reason", "label"),
    [
        ("similar", False, "Similarity 0.10 is less than threshold 0.75", "fail"),
        ("similar:euclidean", False, "Distance 2.00 is greater than threshold 1", "fail"),
        ("similar:dot", False, "Invalid credentials", None),
        ("select-best", False, "Output not selected: best", "fail"),
        ("select-best", False, "Invalid select-best verdict: NaN", None),
        ("context-recall", False, "Rate limited", None),
        ("not-classifier", True, "Rate limited", None),
        ("model-graded-closedqa", False, "Model grader produced a malformed response:\nHm", None),
        ("llm-rubric", False, "No output", None),
        ("llm-rubric", False, "No output was given, so it fails", "fail"),
    ],
)
def test_an_assertion_s_own_reasons_tell_a_fail_from_an_error(read, kind, passed, reason, label):
    assert read(export(row(check(passed=passed, reason=reason, assertion={"type": kind})))).votes == {
        ("q", "a"): label
    }


def test_graders_that_share_a_metric_are_the_judges(read):
    checks = [check(assertion={"provider": grader, "metric": metric}) for metric in "mn" for grader in "gh"]
    assert list(read(export(row(*checks))).votes) == [
        ("q", grader, metric) for metric in "mn" for grader in "gh"
    ]
    assert list(read(export(row(*checks[:2]))).votes) == [("q", "g"), ("q", "h")]


def test_a_rating_in_the_viewer_is_a_person_s_vote(read):
    found = read(export(row(check(), {"assertion": {"type": "human"}, "pass": False})))
    assert (found.votes, found.table.humans) == ({("q", "a"): "pass", ("q", "human"): "fail"}, ("human",))
    assert "same thing" not in found.said
