import json

import pytest

from site_builder import build

SAMPLES = "sample_id,eval_id,epoch,score_a,score_b\ns1,e,1,C,I\n"


@pytest.mark.parametrize(
    ("content", "instead"),
    [
        ("q,[m] p,Status,Score,Named Scores,Grader Reason,Comment\nQ,A,PASS,1,,so,\n", "results.json"),
        ("q,[m] p,[n] p\nQ,[PASS] A,[FAIL] B\n", "results.json"),
        ({"r.yaml": "evalId: e\nresults:\n  version: 3\n"}, "results.json"),
        (SAMPLES, ".eval"),
        ("run_id,experiment_id,status,artifact_uri\nr,1,FINISHED,x\n", "search_traces"),
        ("trace_id,a/value,b/value\nt,yes,no\n", "search_traces"),
        ({"t.json": json.dumps({"info": {"trace_id": "t", "assessments": []}}, indent=1)}, "on a line"),
        ({"c.json": json.dumps({"test_cases_lookup_map": {"k": {}}})}, "DEEPEVAL_RESULTS_FOLDER"),
        ("context.span_id,name,span_kind\ns,llm,LLM\n", "get_span_annotations_dataframe"),
    ],
)
def test_a_form_that_is_not_read_names_the_one_that_is(refusal, content, instead):
    assert instead in refusal(content)


def test_named_columns_are_read_as_a_table(read):
    assert read(SAMPLES, judges=["score_a", "score_b"]).votes == {
        ("s1", "score_a"): "C",
        ("s1", "score_b"): "I",
    }


def test_a_stored_study_of_such_a_form_opens_in_doubt(tmp_path):
    folder = tmp_path / "content/ensembles/old"
    folder.mkdir(parents=True)
    (tmp_path / "content/site.yaml").write_text("title: Old\n")
    (folder / "ensemble.yaml").write_text("title: Old\n")
    (folder / "votes.csv").write_text(SAMPLES + "s2,e,1,C,C\ns3,e,1,I,I\n")
    found = build(tmp_path, strict=True).results["ensembles"]["old"]
    assert (list(found["judges"]), found["items"]) == (["score_a", "score_b"], 3)
    assert [(doubt["code"], ".eval" in doubt["message"]) for doubt in found["doubts"]] == [
        ("wrong_layout", True)
    ]
