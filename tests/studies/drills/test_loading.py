import pytest

from site_builder.core.problems import ContentError
from site_builder.studies import drills
from site_builder.studies.summary import Context
from tests.studies.drills.sample import bare, candidate, keyed, load


def refusal(root, definition):
    with pytest.raises(ContentError) as raised:
        load(root, definition)
    return str(raised.value)


def test_every_fault_is_placed_on_its_line(write):
    text = """\
        baseline: {name: panel, value: 60}
        rankng: [A]
        candidates:
          - id: A
            title: First
            actual: 11
            potential: 4
            novelty_scale: 5
            novelty_milli: 500
            verifed: false
            baseline: 70
        """
    with pytest.raises(ContentError) as raised:
        drills.load(write("d/drill.yaml", text).parent, Context())
    assert [(problem.location.line, problem.hint) for problem in raised.value.problems] == [
        (2, "did you mean 'ranking'?"),
        (6, "it must be at most 10"),
        (10, "did you mean 'verified'?"),
        (11, "remove it, since a drill has one baseline for all"),
    ]


@pytest.mark.parametrize(
    ("definition", "said"),
    [
        (bare(), "'candidates' is empty"),
        (bare(candidate("a"), candidate("A")), "the id 'A' is already used at"),
        (bare(candidate("a", duplicate_of="b"), candidate("b")), "not a candidate listed before"),
        (bare(candidate("a"), candidate("b", duplicate_of="a", convergence=False)), "keep one"),
        (bare(candidate("a", S={"S7": 1})), "unknown dimension 'S7'"),
        (bare(candidate("a", S={"S1": 101})), "at most 100"),
        (bare(candidate("a", actual="UNKNOWN")), "is not a number"),
        (keyed(weights={"actual": 0.45, "potential": 0.35, "novelty": 0.2}), "they add up to 1;"),
        (keyed(band_edges={"agree": 5}), "is not above strong_agree"),
        (keyed(auditors=["nobody"]), "there is no auditor 'nobody'"),
    ],
)
def test_a_drill_that_cannot_be_scored_is_refused(tmp_path, definition, said):
    assert said in refusal(tmp_path, definition)


def test_a_folder_without_a_drill_says_what_to_add(tmp_path):
    with pytest.raises(ContentError, match=r"drill\.yaml:1: there is no such file"):
        drills.load(tmp_path, Context())


def warnings_of(root, text):
    context = Context()
    load(root, bare(candidate("a", content=text)), context=context)
    return [problem.message for problem in context.problems.warnings]


@pytest.mark.parametrize(
    "phone",
    [
        "+1 202 555 0123",
        "(202) 555-0123",
        "202.555.0123",
        "555-0123",
        "555-0100",
        "020 7946 0123",
        "01 99 00 12 34",
        "11 5555-0123",
    ],
)
def test_a_phone_number_warns(tmp_path, phone):
    assert warnings_of(tmp_path, f"Call {phone}.") == ["the candidate 'a' seems to hold a phone number"]


def test_an_address_warns(tmp_path):
    assert warnings_of(tmp_path, "desk@example.org") == ["the candidate 'a' seems to hold an e-mail address"]


def test_other_figures_do_not_warn(tmp_path):
    text = "2026-06-18 04:19, 01.02.2026 10:30, 100-1000, 1,000,000, 95 92 80 85 70, 3.1415926535"
    assert warnings_of(tmp_path, text) == []


def test_the_reference_loads_unchanged_and_a_typo_in_it_is_caught(shared, write):
    text = (shared / "reference" / "drill.json").read_text(encoding="utf-8")
    context = Context()
    result = drills.evaluate(drills.load(write("a/drill.json", text).parent, context))
    document = result.document()
    assert [(one["blend"], one["rank"]) for one in document["candidates"].values()] == [
        (81, 1),
        (47, 4),
        (55, 2),
        (51, 3),
    ]
    assert document["self_test"] == {"passed": 10, "total": 10}
    assert result.evidence.solution.candidates[3].family == "TRIAGE-CHECK-03"
    assert len(result.evidence.solution.unknowns) == 3
    assert list(context.problems) == []
    with pytest.raises(ContentError, match="did you mean 'agreement_tally'"):
        drills.load(write("b/drill.json", text.replace("agreement_tally", "agreement_taly")).parent, context)
