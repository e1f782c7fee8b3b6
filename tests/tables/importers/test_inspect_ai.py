import json

import pytest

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
