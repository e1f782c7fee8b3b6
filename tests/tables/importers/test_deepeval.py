import json

import pytest

from tests.tables.reading import Read


def metric(name="Right", model="m", success=True, **more):
    return {"name": name, "evaluationModel": model, "success": success, "score": 0.7, **more}


def case(*metrics, name="q", **more):
    return {"name": name, "input": "Why?", "metricsData": metrics, "runDuration": 1, **more}


def run(*cases, **more):
    return {"r.json": json.dumps({"testCases": cases, **more})}


def test_a_real_run(shared):
    found = Read(shared / "exports/deepeval/test_run.json", truth="human")
    assert (found.judges, found.table.criteria) == (("stub-judge_a", "stub-judge_b"), ("",))
    assert [found.votes[item, "stub-judge_b"] for item in ("q3", "q4", "q5")] == ["pass", "fail", None]
    assert found.truth["q6"] == "fail"


@pytest.mark.parametrize(
    "document",
    [
        {"testRunData": {"testCases": [case(metric())]}},
        {
            "test_results": [
                {"name": "q", "metrics_data": [{"name": "R", "evaluation_model": "m", "success": True}]}
            ]
        },
        {
            "testCases": [
                {"name": "q", "metricsMetadata": [{"metric": "R", "evaluationModel": "m", "success": True}]}
            ]
        },
        {"testCases": [], "conversationalTestCases": [case(metric())]},
    ],
)
def test_each_form_of_a_run(read, document):
    assert read({"r.json": json.dumps(document)}).votes == {("q", "m"): "pass"}


def test_metrics_are_criteria_and_one_with_no_model_is_its_own_judge(read):
    found = read(
        run(case(metric(evaluationCost=0.5), metric("Exact", None, False), metric("Tone", success=None)))
    )
    assert found.votes == {
        ("q", "m", "Right"): "pass",
        ("q", "Exact", "Exact"): "fail",
        ("q", "m", "Tone"): "0.7",
    }
    assert found.table.cost_usd[0] == 0.5


def test_a_shared_name_is_a_repeat_only_with_the_same_content(read):
    found = read(run(case(metric()), case(metric(success=False)), case(metric(), input="How?")))
    assert found.votes == {
        ("q (1)", "m", "1"): "pass",
        ("q (1)", "m", "2"): "fail",
        ("q (2)", "m", "1"): "pass",
    }


def test_a_conversation_is_item_text_and_a_component_an_item(read):
    turns = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]
    traced = case(name="t", trace={"llmSpans": [{"name": "draft", "metricsData": [metric()]}]})
    table = read(run(traced, conversationalTestCases=[case(metric(), turns=turns)])).table
    assert (table.items, table.text_of(1)["conversation"]) == (
        ("t / draft", "q"),
        "user: Hi\nassistant: Hello",
    )


def test_a_classifier_s_expected_label_is_the_truth(read):
    labels = [{"name": "Topic", "label": label, "expectedLabel": ["x", "y"]} for label in "yx"]
    found = read(run(case(classifications=labels)))
    assert (found.votes, found.truth) == ({("q", "Topic"): "x + y"}, {"q": "x + y"})


def test_a_boolean_truth_is_pass_or_fail(read):
    assert read(run(case(metric(), metadata={"ok": False})), truth="ok").truth == {"q": "fail"}
