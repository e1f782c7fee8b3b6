import json

import pytest

from site_builder.core.privacy import exported_person
from tests.tables.reading import Read


@pytest.mark.parametrize("name", ["panel.json", "panel.eval", "panel-0.3.150.eval"])
def test_real_logs_of_each_form_agree(shared, name):
    found = Read(shared / "exports/inspect" / name)
    assert found.votes == Read(shared / "exports/inspect/panel.json").votes
    assert found.table.criteria == ("", "brevity", "polite")
    assert {key[::3] for key, label in found.votes.items() if label is None} == {
        ("q5", "1"),
        ("q5", "2"),
        ("q4", "2"),
    }


def test_a_scorer_is_charged_only_for_the_calls_in_its_span(shared):
    table = Read(shared / "exports/inspect/panel.eval").table
    assert set(table.cost_usd[table.judge == 0].tolist()) == {0.0002}
    assert set(map(str, table.cost_usd[table.judge == table.judges.index("includes")])) == {"nan"}


def test_the_members_of_a_panel_are_the_judges(shared):
    found = Read(shared / "exports/inspect/majority-vote.json")
    assert [found.votes["q3", judge] for judge in found.judges] == ["I", None, "C"]
    assert found.judges[1] == "mockllm/judge-flaky"
    assert set(found.table.cost_usd.tolist()) == {0.0002}


def log(*samples):
    return {
        "log.json": json.dumps(
            {"eval": {"task_id": "t"}, "samples": samples, "reductions": [{"samples": []}]}
        )
    }


def test_a_failed_mapping_fails_on_every_criterion(read):
    samples = [
        {"id": n, "epoch": 1, "scores": {"s": {"value": v}}}
        for n, v in enumerate([{"x": 1, "y": 2}, float("nan")])
    ]
    assert read(log(*samples)).votes == {
        ("0", "s", "x"): "1",
        ("0", "s", "y"): "2",
        ("1", "s", "x"): None,
        ("1", "s", "y"): None,
    }


def test_old_steps_and_new_nested_spans_both_hold_calls(read):
    call = {"event": "model", "span_id": "inner", "working_time": 1.5}
    steps = [{"event": "step", "type": "scorer", "name": "s", "action": "begin"}, call, call]
    spans = [
        {"event": "span_begin", "type": "scorer", "name": "s", "id": "o"},
        {"event": "span_begin", "id": "inner", "parent_id": "o"},
        call,
    ]
    samples = [
        {"id": n, "epoch": 1, "scores": {"s": {"value": "C"}}, "events": e}
        for n, e in enumerate([steps, spans])
    ]
    assert read(log(*samples)).table.latency_ms.tolist() == [3000, 1500]


def test_a_log_without_scores_says_so(refusal):
    assert "log.json:1: this Inspect log holds no scored sample" in refusal(log())


def test_a_damaged_member_is_refused(shared, refusal):
    data = bytearray((shared / "exports/inspect/panel.eval").read_bytes())
    data[3000:3020] = bytes(20)
    assert "v.eval:1: the archive is damaged" in refusal({"v.eval": bytes(data)})


def scored(*rows):
    """A log with a sample for each mapping of scorers to values, or to whole scores."""
    scores = ({name: v if isinstance(v, dict) else {"value": v} for name, v in row.items()} for row in rows)
    return log(*({"id": n, "epoch": 1, "scores": each} for n, each in enumerate(scores)))


def edit(value, author="r"):
    return {"value": value, "explanation": "UNCHANGED", "provenance": {"author": author}}


def test_a_real_edit_is_the_editor_s_vote(shared):
    found = Read(shared / "exports/inspect/edited.eval")
    (editor,) = found.table.humans
    assert (found.votes["q3", "a"], found.votes["q3", editor]) == ("C", "I")
    assert "reviewer" not in editor


def test_each_editor_s_last_value_counts_once(read):
    history = [{"value": "C"}, edit("P"), edit("I"), edit("C", "s"), edit("UNCHANGED", "t")]
    found = read(scored({name: {"value": "C", "history": history} for name in "ab"}))
    assert [found.votes["0", judge] for judge in found.judges] == ["C", "C", "I", "C"]


def test_a_score_that_a_person_added_is_no_scorer_s(read):
    added = {"value": "I", "history": [edit("I")]}
    found = read(scored({"a": "C"}, {"a": added, "mine": added}))
    assert ("1", "a") not in found.votes
    assert found.table.humans == (exported_person("r"), "mine")


def test_an_edit_of_a_mapping_is_a_vote_on_what_it_changed(read):
    history = [{"value": {"x": 1, "y": 1}}, edit({"x": 1, "y": 0})]
    found = read(scored({"a": {"value": {"x": 1, "y": 0}, "history": history}}))
    assert found.votes == {("0", "a", "x"): "1", ("0", "a", "y"): "1", ("0", exported_person("r"), "y"): "0"}


@pytest.mark.parametrize(
    ("reason", "label"), [("grader_failed", None), ("scoring_failed", None), ("refusal", "I")]
)
def test_only_the_scorer_s_own_failure_is_a_failed_vote(read, reason, label):
    assert read(scored({"a": {"value": "I", "reason": reason}})).votes == {("0", "a"): label}


def test_mixed_verdicts_are_one_label_but_a_rating_is_none(read):
    found = read(scored({"a": "C", "b": True, "c": 1.0, "d": 1}, {"a": "N", "b": "no", "c": 0, "d": 5}))
    assert list(found.votes.values()) == ["C", "C", "C", "1", "I", "I", "I", "5"]


def test_a_partial_grade_lies_between(read):
    found = read(scored({"a": "C", "b": True}, {"a": "P", "b": False}, {"a": "I", "b": False}))
    assert found.scale.values == (0, 0.5, 1)


def test_only_the_chosen_judges_mix_and_declared_labels_win(read):
    mixed = scored({"a": "C", "b": True}, {"a": "I", "b": False})
    assert read(mixed, judges=["b"]).scale.labels == ("false", "true")
    assert read(mixed, labels=["no", "yes"]).votes["0", "a"] == "yes"
