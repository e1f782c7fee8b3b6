from site_builder.studies import drills
from site_builder.studies.drills.solution import Duplicate
from site_builder.studies.summary import Context
from tests.studies.drills.sample import bare, candidate, load

STEPS = (
    "Check the hash, run five trials in order, write each verdict beside it, and sign the sheet at the end."
)
MEMO = "A long memo that leaves every reader to decide what comes next."


def solve(root, *candidates, **settings):
    return load(root, bare(*candidates, **settings)).solution


def test_ties_go_to_actual_then_thousandths_and_else_are_shared(tmp_path):
    solution = solve(
        tmp_path,
        candidate("low", milli=400),
        candidate("twin", milli=400),
        candidate("high", milli=600),
        candidate("actual", 6, 2, 8, milli=100),
        candidate("last", 0, 3, 0),
    )
    assert [(one.id, one.blend, one.rank) for one in solution.ranked] == [
        ("actual", 50, 1),
        ("high", 50, 2),
        ("low", 50, 3),
        ("twin", 50, 3),
        ("last", 11, 5),
    ]
    first, second, third = solution.tie_breaks
    assert "on A decided, 6 against 5" in first
    assert "thousandths decided, 600 against 400" in second
    assert "share rank 3" in third


def test_weights_and_edges_are_settings(tmp_path):
    settings = {"weights": {"actual": 6, "potential": 4, "novelty": 0}, "band_edges": {"strong_agree": 10}}
    (one,) = solve(tmp_path, candidate("a", 7, 7, 0), **settings).candidates
    assert (one.blend, one.band) == (70, "STRONG_AGREE")


def test_a_family_is_found_from_content_and_counts_once(tmp_path):
    solution = solve(
        tmp_path,
        candidate("a", 6, 6, 6, content=STEPS, unknown_fields=["Pass rate"]),
        candidate("b", content=MEMO, unknown_fields=["pass rate"], convergence=True),
        candidate("c", content=f"Heading. {STEPS}", unknown_fields=["pass rate", "cost"]),
        candidate("d", content=f"Heading. {STEPS}"),
    )
    assert [one.duplicate and one.duplicate.original for one in solution.candidates] == [None, None, "a", "c"]
    assert [one.family for one in solution.candidates] == ["a", "b", "a", "a"]
    assert solution.tally == {"STRONG_AGREE": 1, "AGREE": 3, "DIVERGE": 0}
    assert solution.family_tally == {"STRONG_AGREE": 1, "AGREE": 1, "DIVERGE": 0}
    assert [one.candidates for one in solution.unknowns] == [("a", "c"), ("b",), ("c",)]


def test_equal_titles_are_not_content(tmp_path):
    solution = solve(tmp_path, candidate("a", title=STEPS), candidate("b", title=STEPS))
    assert len(solution.originals) == 2


def test_a_declaration_stands_where_there_is_nothing_to_compare(tmp_path):
    solution = solve(
        tmp_path,
        candidate("C-1", unknown_fields=["rate"]),
        candidate("C-10"),
        candidate("named", title="Like C-10", convergence=True, content=MEMO),
        candidate("unnamed", convergence=True, unknown_fields=["rate"]),
    )
    assert [one.duplicate for one in solution.candidates] == [None, None, Duplicate("C-10"), Duplicate(None)]
    assert [one.candidates for one in solution.unknowns] == [("C-1", "unnamed")]


def test_unknowns_may_be_written_without_quotes(write):
    text = """\
        baseline: {name: panel, value: 60}
        candidates:
          - {id: 01, title: T, actual: 1, potential: 1, novelty_scale: 1, novelty_milli: 1,
             S: {S1: UNKNOWN, S2: 0}, unknown_fields: [{rate: UNKNOWN (untried)}, {cost: }]}
        """
    solution = drills.load(write("d/drill.yaml", text).parent, Context()).solution
    assert [(one.name, one.note) for one in solution.unknowns] == [("rate", "untried"), ("cost", "")]
    assert solution.candidates[0].anchors == {"S1": None, "S2": 0}
