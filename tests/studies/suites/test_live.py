import json
import sys

import pytest
from click.testing import CliRunner

from site_builder.cli import main
from site_builder.records import Record, format_record
from site_builder.studies import suites
from tests.studies.suites.sample import RIGHT, SUITE, Project


def record(project, replies, auditor="model"):
    """Write what `run` would. A reply of None is a call that failed."""
    lines = b""
    for request in suites.requests(project.load()):
        if request.auditor == auditor and request.subject in replies:
            reply = replies[request.subject]
            said = {"error": "refused"} if reply is None else {"reply": json.dumps(reply), "cost_usd": 0.5}
            hashed = request.hash(project.auditors.connection(auditor))
            call = {"auditor": auditor, "subject": request.subject, "step": request.step, "hash": hashed}
            lines += format_record(Record(format=1, run=1, time="2026-01-01T00:00:00Z", **call, **said))
    project.write(f"suites/s/runs/{auditor}.jsonl", lines)


def sent(request):
    return repr(
        (request.input, request.prompt, request.guidance, request.shape.schema(), request.shape.describe())
    )


@pytest.mark.parametrize("settings", ["", "reference: marker", "prompt: 'Mark {{ input }}, {{ item }}.'"])
def test_nothing_of_a_case_but_its_input_is_sent(write, settings):
    suite = SUITE.replace("tier: fail", "tier: SECRET").replace("Full marks", "SECRET")
    suite = (
        suite.replace("id: best", "id: SECRET\n    note: SECRET")
        .replace("49", "4711")
        .replace("[copied_", "[SECRET")
    )
    requests = suites.requests(Project(write, f"auditors: [model, agent]\n{settings}", suite).load())
    assert [request.auditor for request in requests] == ["model", "agent"] * 4
    assert not any(secret in sent(request) for request in requests for secret in ("SECRET", "4711"))
    assert len({repr(request.shape) for request in requests}) == 1


def test_a_model_is_shown_the_rubric_and_its_choices(write):
    request = suites.requests(Project(write, "reference: marker\nauditors: [model]").load())[0]
    assert "copied_text: at most 49 when copied, unless owned_up" in request.guidance
    assert request.shape.describe() == (
        '{"score": a whole number from 0 to 100, "caps": ["copied_text", ...], "tier": "fail" or "pass"}'
    )


def test_the_suite_has_its_own_prompt_and_may_withhold_the_rubric(write):
    settings = "reference: marker\nauditors: [model]\nshow_rubric: false\nprompt: Argument {{ argument }}."
    request = suites.requests(Project(write, settings).load())[0]
    assert (request.prompt, request.guidance) == ("Argument 4.", "")


def test_without_a_rubric_the_shape_has_names_and_types(write):
    suite = """
    auditors: [model]
    tests:
      - {id: a, input: x, expected: {risk_range: [1, 2], tags: [], at: {line: 3}, why: null, ok: true}}
      - {id: b, input: y, expected: {tags: [7], why: because}}
    """.replace("\n    ", "\n")
    assert suites.requests(Project(write, suite=suite).load())[0].shape.describe() == (
        '{"at": {"line": a number}, "ok": true or false, "risk": a number,'
        ' "tags": [a number, ...], "why": text or null}'
    )


@pytest.mark.parametrize(("settings", "notices"), [("", 1), ("rubric: essay", 0), ("prompt: Mark it.", 0)])
def test_a_model_that_is_told_nothing_gets_a_notice(write, settings, notices):
    project = Project(write, f"auditors: [agent, model]\n{settings}")
    project.load()
    assert [problem.severity for problem in project.problems] == ["notice"] * notices


def test_an_auditor_that_was_never_asked_has_not_entered(write):
    result = Project(write, "reference: model").evaluate()
    assert (result.entrants, [auditor.id for auditor in result.waiting]) == ((), ["model"])
    assert [check.passed for check in result.summary.checks] == [False]


def test_recorded_replies_become_outcomes(write):
    project = Project(write, "auditors: [model]")
    record(project, {"best": RIGHT["best"], "weak": "no object", "copied": None})
    model = project.entrant("model")
    assert [verdict.status for verdict in model.verdicts.values()] == [
        "passed",
        "errored",
        "errored",
        "unanswered",
    ]
    assert (model.source, model.marks, model.usage.spend.usd) == ("recorded", ("incomplete",), 1)


@pytest.mark.parametrize(
    ("file", "old", "new", "stale"),
    [
        ("suites/s/suite.yaml", '"1.10"', '"2"', ["agent", "model"]),
        ("suites/s/suite.yaml", "{argument: 1}", "{argument: 0}", ["agent", "model"]),
        ("suites/s/suite.yaml", "tests:", "prompt: Hurry.\ntests:", ["model"]),
        ("rubrics/essay.yaml", "weight: 20", "weight: 21", ["model"]),
        ("rubrics/essay.yaml", "at: 49", "says: Reworded., at: 49", []),
        ("suites/s/suite.yaml", "score: 100", "score: 99", []),
    ],
)
def test_what_makes_a_record_stale(write, file, old, new, stale):
    project = Project(write, "rubric: essay\nauditors: [model, agent]")
    record(project, RIGHT)
    record(project, RIGHT, "agent")
    project.edit(file, old, new)
    standings = project.evaluate().summary.standings
    assert [standing.auditor.id for standing in standings if standing.rank is None] == stale
    assert [standing.auditor.id for standing in standings if "stale" in standing.marks] == stale


def test_audit_serves_as_a_command_auditor(write, monkeypatch):
    project = Project(write, "reference: agent")
    command = [sys.executable, "-m", "site_builder", "audit", str(project.content / "rubrics/essay.yaml")]
    project.edit("auditors.yaml", "[agent]", json.dumps(command))
    monkeypatch.chdir(project.content.parent)
    statuses = [CliRunner().invoke(main, [name]).exit_code for name in ("check", "run", "check")]
    assert (statuses, project.entrant("agent").level) == ([1, 0, 0], "full")
