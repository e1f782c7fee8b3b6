import json

import pytest

from tests.rubrics.sample import refusals
from tests.studies.suites.sample import RIGHT, Project


@pytest.fixture
def project(write):
    return Project(write, "reference: marker")


@pytest.fixture
def pin(project):
    return {"suite_version": "1.10", "inputs_hash": project.load().suite.inputs_hash}


def test_a_file_is_self_reported_and_unpinned_without_both_pins(project, pin):
    project.hand_in("pinned", header={**pin, "name": "Bot 2", "kind": "model", "family": "bots"})
    project.hand_in("bare")
    project.hand_in("half", header={"suite_version": "1.10"})
    pinned = project.entrant("pinned")
    assert (pinned.marks, pinned.level) == (("self-reported",), "full")
    assert (pinned.auditor.name, pinned.auditor.kind, pinned.auditor.family) == ("Bot 2", "model", "bots")
    assert project.entrant("bare").marks == project.entrant("half").marks == ("self-reported", "unpinned")


@pytest.mark.parametrize(
    ("old", "new"), [('"1.10"', "1.1"), ("{argument: 1}", "{argument: 0}"), ("id: weak", "id: poor")]
)
def test_after_a_change_a_pinned_entry_is_stale_and_unranked(project, pin, old, new):
    project.hand_in("bot", header=pin)
    project.edit("suites/s/suite.yaml", old, new)
    result = project.evaluate()
    standing, entry = result.summary.standings[-1], result.document()["auditors"]["bot"]
    assert (standing.auditor.id, standing.rank, standing.score, standing.level) == ("bot", None, None, None)
    assert (entry["stale"], entry["passed"], entry["level"]) == (True, None, "none")
    assert result.report(result.entrants[-1])["claim"] is None
    assert "stale" in standing.marks
    assert any("stale" in need.says for need in result.summary.needs)


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("marker", None),
        ("MARKER", None),
        ("the marker", None),
        ("agent", None),
        ("bot", {"name": "The\u200b Ｍarker"}),
        ("bot", {"name": "alice"}),
    ],
)
def test_a_file_may_not_pass_for_a_listed_auditor(project, name, header):
    project.hand_in(name, header=header)
    (problem,) = refusals(project.load)
    assert "may not take the name of the listed auditor" in problem


def test_an_anonymous_person_stays_so_whatever_the_header_says(project):
    project.hand_in("alice", header={"name": "Alice Example", "family": "Examples"})
    assert "lice" not in repr(project.evaluate().summary.standings)
    assert "Alice Example" in repr(project.evaluate(private=True).summary.standings)


def test_every_malformed_line_is_told(project):
    project.write(
        "suites/s/answers/bot.jsonl",
        """\
        {"suite_versoin": "1"}
        {"id": "best", "output": {}}

        {"id": "best", "output": {}}
        {"id": "waek", "output": {}}
        {"id": "weak", "output": "fail"}
        {"id": "weak"}
        {"output": {}}
        [1]
        {"id": "weak", "output": {"score": NaN}}
        {"id": "weak", "outp
        """,
    )
    problems = {int(problem.split(":")[1]): problem for problem in refusals(project.load)}
    assert sorted(problems) == [1, 4, 5, 6, 7, 8, 9, 10, 11]
    assert "did you mean 'suite_version'?" in problems[1]
    assert "already answered" in problems[4]
    assert "did you mean 'weak'?" in problems[5]


@pytest.mark.parametrize("value", [[{"id": "best", "output": {}}], {"id": "best", "output": {}}])
def test_a_file_that_is_not_in_lines_gets_one_message(project, value):
    project.write("suites/s/answers/bot.jsonl", json.dumps(value, indent=2))
    (problem,) = refusals(project.load)
    assert "where JSON Lines are wanted" in problem


def test_a_file_without_answers_is_no_entry(project, pin):
    project.hand_in("bot", {}, header=pin)
    assert refusals(project.load) == ["bot.jsonl:1: there is no answer here; add a line for each case"]


def test_the_four_outcomes_stay_apart(project):
    outputs = {"best": RIGHT["best"], "weak": {"score": 50}}
    project.hand_in("bot", outputs, more=[{"id": "copied", "error": "timeout at /home/me/agent"}])
    bot = project.entrant("bot")
    assert [verdict.status for verdict in bot.verdicts.values()] == [
        "passed",
        "failed",
        "errored",
        "unanswered",
    ]
    assert (bot.failed, bot.verdicts["weak"].wrong) == (["weak", "copied", "owned-up"], ("score", "tier"))
    assert "/home/me" not in repr(bot)


def test_a_first_answer_with_misspelt_keys_is_not_taken_for_the_header(project):
    project.hand_in("bot", header={"ID": "best", "outputs": {}})
    assert "bot.jsonl:1: unknown key 'outputs'; did you mean 'output'?" in refusals(project.load)


@pytest.mark.parametrize("name", ["engine", "alice"])
def test_a_reference_that_nothing_can_run_may_be_handed_in(write, name):
    project = Project(write, f"reference: {name}\nauditors: [marker]")
    project.hand_in(name)
    result = project.evaluate()
    assert result.summary.checks[0].passed
    assert result.reference.marks == ("reference", "self-reported", "unpinned")
    assert project.entrant("marker").nearness == (4, 4)
    assert result.mutations is None

    project.hand_in(name, {**RIGHT, "weak": {"score": 50, "tier": "fail"}})
    (check,) = project.evaluate().summary.checks
    assert (check.passed, check.detail) == (False, "3 of 4; not weak (wrong score)")

    project.hand_in(name, header={"suite_version": "0"})
    (check,) = project.evaluate().summary.checks
    assert (check.passed, check.detail) == (False, "it has no current answers; hand them in again")


def test_a_stated_name_stays_on_one_line(project):
    project.hand_in("bot", header={"name": " Bot\n\t2\x00"})
    assert project.entrant("bot").auditor.name == "Bot 2"
