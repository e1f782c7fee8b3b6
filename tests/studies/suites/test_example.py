import pytest

from site_builder.core.bundled import bundled
from site_builder.core.documents import load_json, read_document
from site_builder.studies import suites
from tests.studies.suites.sample import Project


def test_the_cases_are_the_published_ones(example, shared):
    published = load_json((shared / "reference" / "conformance-suite.json").read_text("utf-8"))
    ours = read_document(example / "suites/helader/suite.yaml").value
    assert ours["version"] == published["version"]
    for mine, theirs in zip(ours["tests"], published["tests"], strict=True):
        assert [mine[key] for key in ("id", "input", "expected")] == [
            theirs[key] for key in ("id", "input", "expected")
        ]


def test_the_three_rubrics_come_out_full_partial_and_not_conformant(studies):
    found = suites.evaluate(studies["helader"]).document()["auditors"]
    levels = [
        (found[name]["passed"], found[name]["level"])
        for name in ("helader-1.6", "helader-1.3", "careless-reading")
    ]
    assert levels == [(11, "full"), (9, "partial"), (7, "none")]
    assert [case[:3] for case in found["helader-1.3"]["failed"]] == ["T09", "T11"]
    assert not any(entry["stale"] for entry in found.values())


def test_the_published_cases_leave_these_rules_untested(studies):
    missed = suites.evaluate(studies["helader"]).mutations.missed
    assert [one.rule for one in missed if one.aspect == "cap value"] == [
        "the industrial franchise cap",
        "the premium franchise cap",
        "the bar with ice cream cap",
        "the freezer only no proof cap",
    ]
    assert {("boost", "the certificate boost"), ("lift", "the premium franchise cap")} <= {
        (one.aspect, one.rule) for one in missed
    }


@pytest.mark.parametrize(("suite", "harmless"), [("helader-extension", 2), ("change-review", 0)])
def test_our_own_suites_miss_nothing(studies, suite, harmless):
    result = suites.evaluate(studies[suite])
    assert (result.reference.level, result.mutations.missed) == ("full", ())
    assert len(result.mutations.harmless) == harmless


def test_the_starter_rubric_passes_the_starter_suite(write):
    starters = bundled("templates") / "starters"
    project = Project(write, "reference: marker", (starters / "suite/suite.yaml").read_text("utf-8"))
    project.write("rubrics/essay.yaml", (starters / "rubric/rubric.yaml").read_text("utf-8"))
    assert (project.entrant("marker").level, list(project.problems)) == ("full", [])
