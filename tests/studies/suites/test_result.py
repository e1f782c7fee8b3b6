import pytest

from tests.studies.suites.sample import RIGHT, SUITE, Project


@pytest.mark.parametrize(
    ("cases", "settings", "least"),
    [
        (11, "", 8),
        (10, "", 7),
        (100, "", 70),
        (3, "", 3),
        (100, "threshold: 0.07", 7),
        (11, "threshold: 50%", 6),
        (11, "threshold: '0.5'", 6),
    ],
)
def test_a_partial_pass_needs_the_share_rounded_up(write, cases, settings, least):
    tests = "".join(f"  - {{id: {n}, input: {n}, expected: {{x: 1}}}}\n" for n in range(cases))
    project = Project(write, settings, f"tests:\n{tests}")
    for name, passed in {"all": cases, "enough": least, "short": least - 1}.items():
        project.hand_in(name, {n: {"x": 1} for n in range(passed)})
    levels = {name: entry["level"] for name, entry in project.evaluate().document()["auditors"].items()}
    assert levels == {"all": "full", "enough": "partial" if least < cases else "full", "short": "none"}


def test_equal_results_share_a_rank_and_only_a_full_pass_has_a_claim(write):
    project = Project(write, "reference: marker")
    project.hand_in("copy")
    project.hand_in("most", {**RIGHT, "weak": {}})
    result = project.evaluate()
    assert [(s.auditor.id, s.rank, s.shown, s.source, s.note) for s in result.summary.standings] == [
        ("marker", 1, "4/4", "computed", ""),
        ("copy", 1, "4/4", "self_reported", ""),
        ("most", 3, "3/4", "self_reported", "not weak"),
    ]
    claim = "Tested against Essay v1.0 conformance suite"
    assert [result.report(entrant)["claim"] for entrant in result.entrants] == [claim, claim, None]
    assert result.summary.conclusion.startswith(
        "The Marker and copy (self-reported) pass all 4 cases; the other entrant conforms in part."
    )


def test_a_reference_that_fails_a_case_fails_the_check(write):
    project = Project(write, "reference: marker")
    assert [check.passed for check in project.evaluate().summary.checks] == [True]
    project.edit("suites/s/suite.yaml", "score: 100", "score: 90")
    result = project.evaluate()
    (check,) = result.summary.checks
    assert (check.passed, check.detail, check.location.line) == (False, "3 of 4; not best (wrong score)", 17)
    assert result.summary.conclusion.startswith("The reference does not pass in full")
    assert "best" not in {finding.caught_by for finding in result.mutations.caught}


def test_an_input_that_the_rubric_refuses_is_an_errored_case(write):
    project = Project(write, "auditors: [marker]", SUITE.replace("{argument: 1}", "{argument: 7}"))
    verdict = project.entrant("marker").verdicts["weak"]
    assert (verdict.status, verdict.detail) == ("errored", "'argument' is 7")


@pytest.mark.parametrize(("tolerances", "near"), [("score: 2", 2), ("score: exact", 3), ("score: 4", 4)])
def test_nearness_to_the_reference_changes_no_level(write, tolerances, near):
    project = Project(write, "reference: marker", SUITE.replace("score: 2", tolerances))
    weak, owned = {**RIGHT["weak"], "score": 24}, {**RIGHT["owned-up"], "score": 63}
    project.hand_in("bot", {**RIGHT, "weak": weak, "owned-up": owned})
    bot = project.entrant("bot")
    assert (bot.level, bot.nearness) == ("full", (near, 4))


def test_a_case_that_every_entrant_fails_is_pointed_out(write):
    project = Project(write)
    project.hand_in("one", {"best": {}, "weak": {}})
    project.hand_in("two", {"best": RIGHT["best"], "weak": {}})
    result = project.evaluate()
    assert [case.id for case in result.cases if case.failed_by_all] == ["weak"]
    assert [need.says for need in result.summary.needs] == [
        "Every entrant fails weak: check what is expected there."
    ]


def test_figures_keep_no_input_and_no_answer(write):
    suite = SUITE.replace("{argument: 1}", "{argument: SECRET}").replace("Full marks", "SECRET")
    project = Project(
        write, "reference: marker\npublish: figures", suite.replace("tier: fail", "tier: SECRET")
    )
    project.hand_in("bot", {"best": {"tier": "SECRET"}})
    assert "SECRET" not in repr(project.evaluate())
    assert repr(project.evaluate(private=True)).count("SECRET") >= 5


def test_a_suite_without_entrants_or_reference(write):
    result = Project(write).evaluate()
    assert result.summary.conclusion == "Nobody has a current result on its 4 cases."
    assert (result.document()["auditors"], result.document()["mutations"], result.summary.checks) == (
        {},
        None,
        (),
    )


def test_all_that_a_case_asks_of_one_field_is_told(write):
    suite = "tests:\n  - {id: a, input: 1, expected: {x_range: [0, 9], x: 4, y: 1}}\n"
    (case,) = Project(write, suite=suite).evaluate().cases
    assert case.expected("x") == "0 to 9 and 4"
