import json

import pytest

from site_builder.core.privacy import exported_person
from tests.tables.reading import Read

HEADER = "span_id,annotation_name,annotator_kind,identifier,result.label,result.score,created_at\n"


@pytest.mark.parametrize("name", ["span_annotations.csv", "span_annotations.json"])
def test_real_annotations(shared, name):
    found = Read(shared / "exports/phoenix" / name)
    assert (set(found.judges), found.table.humans) == ({"judge_a", "judge_b", "human"}, ("human",))
    assert (len(found.votes), found.votes["00000000000000a6", "judge_a"]) == (23, "pass")


def test_the_score_stands_in_for_a_label_and_a_note_is_no_vote(read):
    found = read(HEADER + "s,a,LLM,,,4.0,1\ns,b,CODE,,,,1\ns,note,HUMAN,,,,1\n")
    assert found.votes == {("s", "a"): "4", ("s", "b"): None}


def test_people_under_a_judge_s_name_are_apart(read):
    rows = "".join(f"{s},ok,LLM,,y,,1\n{s},ok,HUMAN,r1,n,,2\n{s},ok,HUMAN,r2,y,,3\n" for s in "st")
    found = read(HEADER + rows)
    assert [found.votes["s", judge] for judge in ("ok", exported_person("r1"), exported_person("r2"))] == [
        "y",
        "n",
        "y",
    ]


def test_identifiers_that_never_recur_mark_runs(read):
    assert read(HEADER + "s,a,LLM,u2,no,,2\ns,a,LLM,u1,yes,,1\n").votes == {
        ("s", "a", "1"): "yes",
        ("s", "a", "2"): "no",
    }


def test_the_api_s_page_of_trace_annotations(read):
    entry = {"trace_id": "t", "name": "a", "annotator_kind": "LLM", "result": {"label": "ok"}}
    assert read({"p.json": json.dumps({"data": [entry], "next_cursor": None})}).votes == {("t", "a"): "ok"}


def test_a_frame_saved_without_its_index_is_refused(refusal):
    assert "reset_index()" in refusal("annotation_name,annotator_kind,result.label\na,LLM,ok\n")
