import json

import pytest

from tests.tables.reading import Read


def test_a_real_export(shared):
    found = Read(shared / "exports/label-studio/export.json")
    assert found.table.criteria == ("verdict", "quality")
    assert [found.votes["q5", "annotator-1", "verdict", run] for run in "12"] == ["incorrect", "correct"]
    assert not [key for key in found.votes if key[:2] in (("q4", "annotator-2"), ("q6", "annotator-2"))]
    assert found.truth == {("q1", "verdict"): "correct", ("q1", "quality"): "5"}
    assert found.votes["q1", "annotator-1", "verdict", "1"] == "correct"
    assert "only the ids of its predictions" in found.said


def test_the_csv_has_the_votes_of_the_json(shared):
    folder = shared / "exports/label-studio"
    assert Read(folder / "export.csv").votes == Read(folder / "export.json").votes


def test_whole_predictions_are_models_and_no_address_is_a_name(shared):
    table = Read(shared / "exports/label-studio/snapshot-expanded.json").table
    assert table.kinds == {"annotator-1": "human", "annotator-2": "human", "judge-a": "model"}


def test_ticks_make_one_label_and_regions_none(read):
    def annotation(who, choices):
        region = {"from_name": "span", "type": "choices", "value": {"start": 1, "choices": ["x"]}}
        return {"completed_by": who, "result": [{"from_name": "c", "value": {"choices": choices}}, region]}

    task = {
        "id": 7,
        "data": {},
        "annotations": [annotation(1, ["x", "y"]), annotation("someone@example.org", ["y", "x"])],
    }
    found = read({"e.json": json.dumps([task])})
    assert (found.scale.labels, found.table.criteria, found.table.items) == (("x + y",), ("c",), ("7",))
    assert "someone" not in found.account


def test_a_choice_on_which_all_agree_is_still_a_control(read):
    rows = "".join(
        f"{n},{n % 2 + 1},{n // 2},1.0,Text number {n // 2},{'ab'[n // 2 % 2]}\n" for n in range(12)
    )
    assert read("annotation_id,annotator,id,lead_time,text,sentiment\n" + rows).table.criteria == (
        "sentiment",
    )


def test_a_csv_export_that_was_dressed_up_in_a_spreadsheet(read):
    header, rows = "id,annotation_id,annotator,lead_time,verdict\n", "1,1,7,2.5,p\n1,2,7,3,f\n1,3,8,3,f\n"
    dressed = "ID,Annotation ID,Annotator,Lead Time,verdict\n" + rows + ",,Total,8.5,\n"
    assert read(dressed).votes == read(header + rows).votes
    assert read(dressed).judges == ("annotator-7", "annotator-8")


@pytest.mark.parametrize(
    "own", ["id,annotation_id,annotator,lead_time", "ID,Annotation ID,Annotator,Lead Time"]
)
@pytest.mark.parametrize("name", ["Agreement", "agreement"])
@pytest.mark.parametrize(("first", "second"), [("yes", "no"), (4, 5)])
def test_a_control_may_be_named_like_a_column_of_label_studio_s_own(read, own, name, first, second):
    rows = f"1,1,7,2.5,{first},p\n1,2,8,3,{second},f\n"
    assert read(f"{own},{name},tone\n{rows}").table.criteria == (name, "tone")


def test_label_studio_s_own_agreement_is_no_control(read):
    rows = "1,1,7,2,100.0,p\n2,2,7,3,100.0,f\n3,3,7,2,100.0,p\n4,4,7,3,100.0,f\n"
    header = "id,annotation_id,annotator,lead_time,agreement,tone\n"
    assert len(read(header + rows).votes) == 4


def minimal(*answers, **data):
    """JSON-MIN with two annotations of each task."""
    rows = [
        {"id": n // 2, "annotator": n % 2, "annotation_id": n, "lead_time": 1, **data, **answer}
        for n, answer in enumerate(answers)
    ]
    return {"min.json": json.dumps(rows)}


def test_json_min_has_the_multiple_choices_of_the_json(shared):
    folder = shared / "exports/label-studio"
    assert Read(folder / "multi-min.json").votes == Read(folder / "multi.json").votes


def test_each_of_a_task_s_items_is_an_item(shared):
    found = Read(shared / "exports/label-studio/peritem.json")
    assert [found.votes[item, "annotator-2", "verdict"] for item in ("1 / 1", "1 / 2")] == ["bad", "good"]
    assert found.table.text_of(1) == {"text": "1b.png"}


def test_a_taxonomy_and_a_nested_choice_are_paths(shared, read):
    assert Read(shared / "exports/label-studio/tax.json").votes["1", "annotator-1", "tax"] == "A > x"
    found = read(minimal(*({"t": [{"taxonomy": [["A", leaf]]}], "n": ["A", leaf]} for leaf in "xy")))
    assert list(found.votes.values()) == ["A > x", "A > x", "A > y", "A > y"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ([{"start": 1, "rating": 4}], [{"start": 1, "rating": 2}]),
        ({"start": 1, "choices": ["a", "b"]}, "a"),
        ("a", ["a", "b"]),
        ([{"rating": 4}], [{"rating": 2}, {"rating": 3}]),
    ],
)
def test_answers_about_regions_are_no_votes_in_a_flat_form(read, first, second):
    found = read(minimal({"v": "p", "r": first}, {"v": "f", "r": second}))
    assert (found.table.criteria, "about regions" in found.said) == (("v",), True)


def test_a_choice_that_may_be_about_the_one_region_gets_a_warning(read):
    assert "may be about that" in read(minimal({"v": "p"}, {"v": "f"}, span=[{"start": 1}])).said


def test_a_task_s_own_choices_are_no_control(read):
    assert read(minimal({"v": "p"}, {"v": "f"}, question={"choices": ["a", "b"]})).table.criteria == ("v",)


def test_an_annotation_that_another_saved_gets_a_notice(read):
    result = [{"from_name": "c", "value": {"choices": ["x"]}}]
    task = {"data": {}, "completions": [{"completed_by": 1, "updated_by": 2, "result": result}]}
    assert "other than the author" in read({"e.json": json.dumps([task])}).said
