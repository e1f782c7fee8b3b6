import pytest

from site_builder.rubrics import Subject, audit
from site_builder.studies.suites.faults import all_inputs, faults
from tests.rubrics.sample import ESSAY, rubric_of
from tests.studies.suites.sample import SUITE, Project

CAPS = """
inputs: {x: {type: integer, min: 0, max: 10}, a: boolean, b: boolean}
parts: {p: {weight: 10, rule: x / 10}, idle: {weight: 5, rule: 0}}
caps:
  first: {at: 6, when: a, unless: b}
  other: OTHER
"""


def says(findings):
    return [finding.says for finding in findings]


def test_each_rule_is_broken_once_and_told_in_words(tmp_path):
    rubric = rubric_of(tmp_path, ESSAY.replace("when: cited", "when: cited and (argument > 0 or copied)"))
    assert says(faults(rubric)) == [
        "The weight of the argument part is 0 instead of 80.",
        "The weight of the research part is 0 instead of 20.",
        "The source boost adds nothing to the research part.",
        "The source boost always counts in the research part.",
        "The source boost does not ask for “cited”.",
        "The source boost does not ask for “argument > 0 or copied”.",
        "The copied text cap is left out.",
        "The copied text cap is listed, but its value of 49 does not hold the score down.",
        "The copied text cap applies whatever its condition.",
        "The copied text cap has no lift: it stays in spite of “owned_up”.",
        "Tier pass starts at 61 instead of 60.",
    ]


def test_a_missed_fault_names_the_cases_that_could_be_tightened(write):
    mutations = Project(write, "reference: marker").evaluate().mutations
    assert [(one.says, one.changes) for one in mutations.missed] == [
        ("The source boost always counts in the research part.", ("weak", "owned-up"))
    ]
    tight = Project(write, "reference: marker", SUITE.replace("score_range: [0, 49]", "score: 20"))
    assert tight.evaluate().document()["mutations"] == {"caught": 9, "total": 9, "missed": []}


@pytest.mark.parametrize(
    ("other", "harmless"),
    [
        ("{at: 6, when: uncapped_score >= 7, unless: b}", True),
        ("{at: 5, when: uncapped_score > 6}", True),
        ("{at: 6, when: a}", True),
        ("{at: 6, when: uncapped_score >= 8, unless: b}", False),
        ("{at: 6, when: uncapped_score >= 7 and uncapped_score < 10}", False),
        ("{at: 7, when: uncapped_score >= 7}", False),
        ("{at: 6, when: uncapped_score >= 7, unless: a}", False),
        ("{at: 10, when: b}", False),
    ],
)
def test_whatever_is_argued_harmless_changes_no_output(tmp_path, other, harmless):
    rubric = rubric_of(tmp_path, CAPS.replace("OTHER", other))
    argued = [fault for fault in faults(rubric) if fault.harmless_because]
    assert any(fault.says.startswith("The first cap is listed") for fault in argued) == harmless
    assert "the idle part" in [fault.rule for fault in argued]
    subjects = [Subject(rubric, given) for given in all_inputs(rubric)]
    assert len(subjects) == 44
    for fault in argued:
        assert all(audit(fault.rubric, one).output == audit(rubric, one).output for one in subjects), (
            fault.says
        )


@pytest.mark.parametrize(("kind", "shown"), [("integer", True), ("number", False)])
def test_a_fault_is_set_aside_only_where_every_input_can_be_tried(write, kind, shown):
    project = Project(write, "reference: marker")
    project.edit("rubrics/essay.yaml", "when: cited", "when: cited and argument >= 0")
    project.edit("rubrics/essay.yaml", "type: integer", f"type: {kind}")
    mutations, idle = project.evaluate().mutations, "The source boost does not ask for “argument >= 0”."
    assert (idle in says(mutations.harmless), idle in says(mutations.missed)) == (shown, not shown)


def test_a_dropped_guard_is_caught(write):
    project = Project(write, "reference: marker")
    project.edit(
        "rubrics/essay.yaml", "cited: {type: boolean, default: false", "cited: {type: boolean, optional: true"
    )
    project.edit("rubrics/essay.yaml", "when: cited", "when: known(cited) and cited")
    assert "The source boost does not ask for “known(cited)”." in says(project.evaluate().mutations.caught)


@pytest.mark.parametrize("suite", ["helader-extension", "change-review"])
def test_the_short_cut_gives_what_a_new_audit_gives(studies, suite):
    study = studies[suite]
    for fault in faults(study.rubric):
        for case in study.suite.cases:
            sound = study.reference.answers[case.id].audit
            anew = audit(fault.rubric, Subject(fault.rubric, case.input)).output
            assert sound.output_by(fault.rubric, fault.entry) == anew, (fault.says, case.id)
