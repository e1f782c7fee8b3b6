import pytest

from site_builder.core.problems import ContentError
from site_builder.studies.suites import check_rubric_auditors
from tests.rubrics.sample import refusals
from tests.studies.suites.sample import SUITE, Project


def test_the_published_suite_loads_unchanged(write, shared):
    project = Project(write)
    (project.content / "suites/s/suite.yaml").unlink()
    project.write("suites/s/suite.json", (shared / "reference" / "conformance-suite.json").read_bytes())
    result = project.evaluate()
    assert (len(result.cases), result.partial_from, list(project.problems)) == (11, 8, [])
    assert result.claim == "Tested against HELADER-IA v1.6 conformance suite"


@pytest.mark.parametrize(
    ("old", "new", "line", "said"),
    [
        ("tolerances:", "tolerance:", 2, "did you mean 'tolerances'?"),
        ("score: 2", "score: ±2%", 2, "'±2%' is no tolerance"),
        ("id: weak", "id: best", 8, "the case 'best' is already given at"),
        ("{score: 100, tier: pass}", "{}", 7, "'expected' is empty"),
        ("[0, 49]", "[49, 0]", 10, "swap its ends"),
        ("input: {argument: 1}", "input:", 9, "'input' is empty"),
        ("tests:", "threshold: 8\ntests:", 3, "write it as 0.7 or as 70%"),
        ("tests:", "reference: markre\ntests:", 3, "did you mean 'marker'?"),
        ("tests:", "auditors:\n  - marker\n  - alice\ntests:", 5, "nothing says how to run 'alice'"),
        ("tests:", "rubric: esay\ntests:", 3, "did you mean 'essay'?"),
        ("tests:", "prompt: '{{ argument'\ntests:", 3, "not valid Jinja"),
    ],
)
def test_a_mistake_is_told_with_its_line(write, old, new, line, said):
    (problem,) = refusals(Project(write, suite=SUITE.replace(old, new)).load)
    assert problem.startswith(f"suite.yaml:{line}: ")
    assert said in problem


def test_a_broken_suite_and_a_broken_entry_are_told_together(write):
    project = Project(write, "titel: x")
    project.write("suites/s/answers/bot.jsonl", "{oops")
    assert [problem.split(":")[0] for problem in refusals(project.load)] == ["suite.yaml", "bot.jsonl"]


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [("rubrics/essay.yaml", "when: cited", "when: nothing"), ("auditors.yaml", "rubric:", "rubrik:")],
)
def test_what_is_broken_elsewhere_is_not_told_again(write, file, old, new):
    project = Project(write, "reference: marker")
    project.edit(file, old, new)
    with pytest.raises(ContentError) as raised:
        project.load()
    assert list(raised.value.problems) == project.problems.errors
    assert len(raised.value.problems) == 1


def test_an_unknown_rubric_is_told_at_its_auditor(write):
    project = Project(write, "reference: marker")
    project.edit("auditors.yaml", "rubric: essay", "rubric: essays")
    assert refusals(project.load) == ["auditors.yaml:1: there is no rubric 'essays'; did you mean 'essay'?"]


@pytest.mark.parametrize(("rubric", "problems"), [("essay", 0), ("essays", 1)])
def test_the_rubric_of_an_auditor_in_no_suite_is_checked_too(write, rubric, problems):
    project = Project(write)
    project.edit("auditors.yaml", "rubric: essay", f"rubric: {rubric}")
    project.load()
    check_rubric_auditors(project.auditors, project.content / "rubrics", project.problems)
    assert [error.hint for error in project.problems.errors] == ["did you mean 'essay'?"] * problems


def test_what_is_not_read_gets_a_warning(write):
    project = Project(write, suite=SUITE.replace("score: 2", "scor: 2"))
    for name in (
        "bot.jsonl",
        "answer/bot.jsonl",
        "answers/bot.json",
        "answers/README.md",
        "answers/.gitkeep",
        "answers/Thumbs.db",
        "answers/bot.jsonl~",
    ):
        project.write(f"suites/s/{name}", "")
    project.load()
    warned = [problem.location.file.partition("suites/s/")[2] for problem in project.problems.warnings]
    assert sorted(warned) == ["answer", "answers/bot.json", "bot.jsonl", "suite.yaml"]


@pytest.mark.parametrize(
    ("settings", "standard"),
    [
        ("reference: marker", "Essay v1.0"),
        ("rubric: essay", "Essay v1.0"),
        ("reference: marker\nstandard: House style 2", "House style 2"),
        ("title: Essays", "Essays v1.10"),
        ("title: Essay conformance suite", "Essay v1.10"),
        ("rubric_version_tested: 2.0", "s v2.0"),
    ],
)
def test_what_a_claim_names(write, settings, standard):
    assert Project(write, settings).load().standard == standard


def test_the_hash_follows_the_inputs_alone(write):
    def hashed(old="", new=""):
        return Project(write, suite=SUITE.replace(old, new)).load().suite.inputs_hash

    assert hashed() == hashed("{argument: 4, cited: true}", "{cited: true, argument: 4.0}")
    assert hashed() == hashed("score: 100", "score: 99")
    assert len({hashed(), hashed("cited: true", "cited: 1"), hashed("id: weak", "id: poor")}) == 3
