import csv
import io
import json

import pytest

from site_builder import report
from site_builder.core.privacy import exported_person
from tests.tables.reading import Read

ANA, BEN = exported_person("rater-1"), exported_person("rater-2")


def feedback(name, value, kind="LLM_JUDGE", by="m", **more):
    source = {"source_type": kind, "source_id": by}
    return {"assessment_name": name, "source": source, "feedback": {"value": value}, **more}


def expectation(name, value):
    return {"assessment_name": name, "source": {"source_type": "HUMAN"}, "expectation": {"value": value}}


def traces(*each):
    infos = ({"trace_id": f"t{n}", "trace_metadata": {}, "assessments": a} for n, a in enumerate(each, 1))
    return {"t.jsonl": "".join(json.dumps({"info": info}) + "\n" for info in infos)}


@pytest.mark.parametrize("name", ["traces.jsonl", "search_traces.csv"])
def test_real_traces(shared, name):
    found = Read(shared / "exports/mlflow" / name)
    assert set(found.judges) == {"judge_a", "judge_b", "correct", ANA}
    assert (found.votes["q6", "judge_a"], found.votes["q6", ANA]) == ("yes", "no")
    assert [key for key, label in found.votes.items() if label is None] == [("q5", "judge_b")]
    assert set(found.table.humans) == {"correct", ANA}
    assert found.table.kinds["judge_b"] == "model"


def test_people_are_not_on_the_panel(shared):
    path = shared / "exports/mlflow/traces.jsonl"
    found, judges = (report(path, judges=named).results for named in ([], ["judge_a", "judge_b"]))
    assert found["ensembles"]["traces"]["panel"]["fleiss"] == judges["ensembles"]["traces"]["panel"]["fleiss"]


def test_a_table_without_the_trace_s_json_has_the_same_votes(shared, read):
    rows = list(csv.reader(io.StringIO((shared / "exports/mlflow/search_traces.csv").read_text("utf-8"))))
    csv.writer(out := io.StringIO()).writerows(row[:1] + row[2:] for row in rows)
    assert read(out.getvalue()).votes == Read(shared / "exports/mlflow/traces.jsonl").votes


def test_a_cell_that_was_cut_short_is_refused(refusal):
    assert "votes.csv:2: the assessments" in refusal("trace_id,assessments\nt1,[{'assessment_name': 'a\n")


def test_a_person_under_a_judge_s_name_is_apart_and_true_is_yes(read):
    found = read(traces([feedback("ok", "yes"), feedback("ok", True, "HUMAN", "rater-1")]))
    assert found.votes == {("t1", "ok"): "yes", ("t1", ANA): "yes"}


def test_two_people_under_one_name_are_two_judges(read):
    found = read(traces([feedback("ok", 4.0, "HUMAN", "rater-1"), feedback("ok", 2.0, "HUMAN", "rater-2")]))
    assert found.votes == {("t1", ANA): "4", ("t1", BEN): "2"}


def test_a_person_s_answers_to_two_questions_are_not_repeats(read):
    mine = feedback("right", "yes", "HUMAN", "rater-1"), feedback("safe", "no", "HUMAN", "rater-1")
    found = read(traces([feedback("right", "no"), feedback("safe", "no"), *mine]))
    assert found.judges == ("right", "safe", f"{ANA} (right)", f"{ANA} (safe)")


def test_models_that_share_names_are_judges_on_criteria(read):
    assert read(traces([feedback("ok", "no", by=model) for model in "mn"])).judges == ("ok (m)", "ok (n)")
    found = read(traces([feedback(name, "no", by=model) for name in ("right", "safe") for model in "mn"]))
    assert (found.judges, found.table.criteria) == (("m", "n"), ("right", "safe"))


def test_an_override_with_no_source_is_a_person_s(read):
    first = feedback("a", "yes", assessment_id="1", valid=False)
    found = read(traces([first, feedback("a", "no", "CODE", "default", overrides="1")]))
    assert (found.votes["t1", "a"], found.votes["t1", found.table.humans[0]]) == ("yes", "no")


def test_people_may_correct_themselves(read):
    first = feedback("ok", "yes", "HUMAN", assessment_id="1", valid=False)
    assert read(traces([first, feedback("ok", "no", "HUMAN", overrides="1")])).votes == {("t1", "ok"): "no"}


def test_a_second_evaluation_is_a_later_run(read):
    times = {"no": "2026-01-01T00:00:00.500Z", "yes": "2026-01-01T00:00:00Z"}
    found = read(traces([feedback("a", label, create_time=time) for label, time in times.items()]))
    assert found.votes == {("t1", "a", "1"): "yes", ("t1", "a", "2"): "no"}


def test_spans_and_chunks_are_items(read):
    spans = [feedback("a", "no", span_id=span) for span in "xy"]
    chunks = [feedback("a", "no", metadata={"chunk_index": index}) for index in "01"]
    assert read(traces(spans, chunks)).table.items == ("t1 / x", "t1 / y", "t2 / chunk 0", "t2 / chunk 1")


def test_an_expectation_in_the_judges_labels_is_the_truth_but_an_expected_answer_is_not(read):
    answer = expectation("expected_response", "yes")
    found = read(traces([feedback("a", "yes"), expectation("a", False), answer]))
    assert (found.truth, found.table.text_of(0)["expected_response"]) == ({"t1": "no"}, "yes")
    assert read(traces([feedback("a", "yes"), answer, expectation("city", "Paris")])).truth == {}


def test_two_expectations_that_fit_need_a_choice(read):
    export = traces([feedback("a", "yes"), expectation("x", "no"), expectation("y", True)])
    assert (read(export).truth, "choose one with --truth" in read(export).said) == ({}, True)
    assert read(export, truth="y").truth == {"t1": "yes"}


def test_traces_with_no_feedback_are_refused(refusal):
    assert "t.jsonl:1: these MLflow traces hold no feedback" in refusal(traces([], []))


def test_a_plain_table_may_have_trace_ids(read):
    assert read("trace_id,trace,judge,label\nt1,Some text,a,yes\n").votes == {("t1", "a"): "yes"}
