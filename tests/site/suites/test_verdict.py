import pytest

from site_builder.site.suites.verdict import verdict
from tests.studies.suites.sample import RIGHT, Project

WRONG = {**RIGHT, "weak": {"score": 99}}


@pytest.mark.parametrize(
    ("settings", "answers", "said"),
    [
        ("", {}, ["No result", "Not measured", "Enter an auditor"]),
        ("auditors: [agent]", {}, ["No result", "Not measured", "Collect the answers"]),
        ("", {"a": RIGHT}, ["1 of 1 entrant", "Not measured", "Nothing to mend"]),
        ("", {"a": RIGHT, "b": WRONG}, ["1 of 2 entrants", "Not measured", "Mend an entrant"]),
        ("", {"b": WRONG}, ["0 of 1 entrant", "Not measured", "Check what is expected"]),
        ("reference: marker", {"b": WRONG}, ["1 of 2 entrants", "It has holes", "Close the holes"]),
        (
            "reference: b",
            {"a": RIGHT, "b": WRONG},
            ["1 of 2 entrants", "Not yet", "Mend the suite or the reference"],
        ),
    ],
)
def test_the_verdict(write, settings, answers, said):
    project = Project(write, settings)
    for name, outputs in answers.items():
        project.hand_in(name, outputs)
    assert [line.status for line in verdict(project.evaluate())] == said


def test_stale_answers_are_asked_for_again(write):
    project = Project(write)
    project.hand_in("old", header={"suite_version": "0.9"})
    assert verdict(project.evaluate())[2].status == "Ask for new answers"
