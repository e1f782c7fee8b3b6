from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from site_builder.studies.drills.attempts import AttemptRow
from site_builder.studies.drills.mistakes import find_mistakes
from tests.studies.drills.sample import HEADER, bare, candidate, evaluate, load, sheet


def mistakes(root, text, definition=None):
    (grade,) = evaluate(root, definition, rater=text).grades
    return [(finding.mistake, *finding.candidates) for finding in grade.findings]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ({}, []),
        # The band and the ranks follow from the mistake, and are not blamed.
        ({"list": "6,5,5,54,60,AGREE,2,no,UNKNOWN"}, [("rounding", "list")]),
        ({"card": "9,8,6,81,75,AGREE,1,no,UNKNOWN"}, [("baseline", "card")]),
        (
            {"list": "6,5,5,50,60,AGREE,3,no,UNKNOWN", "copy": "6,4,5,51,60,AGREE,2,yes,UNKNOWN"},
            [("arithmetic", "list")],
        ),
        # Nor is a right band or rank blamed for not following from it.
        ({"list": "6,5,5,45,60,STRONG_AGREE,2,no,UNKNOWN"}, [("arithmetic", "list")]),
        # 51.5 goes to 52 by halves to even too, so 51 is rounding down.
        ({"memo": "5,6,4,51,60,AGREE,4,no,UNKNOWN"}, [("rounding", "memo")]),
        ({"list": "6,5,5,54.5,60,AGREE,2,no,UNKNOWN"}, [("arithmetic", "list")]),
        ({"copy": "6,4,5,50,60,AGREE,3,yes,UNKNOWN"}, [("arithmetic", "copy")]),
        ({"copy": "6,4,5,51,60,AGREE,3,no,UNKNOWN"}, [("convergence", "copy")]),
        ({"copy": None}, [("convergence", "copy")]),
        ({"copy": None, "memo": "5,4,5,47,60,AGREE,3,no,UNKNOWN"}, [("convergence", "copy")]),
        ({"copy": ",,,,,,,yes,"}, [("convergence", "copy")]),
        ({"copy": "6,4,5,51,60,AGREE,,yes,", "memo": "5,4,5,47,60,AGREE,3,no,?"}, [("convergence", "copy")]),
        (
            {"list": "6,5,5,55,60,STRONG_AGREE,2,yes,UNKNOWN", "copy": "6,4,5,51,60,AGREE,3,no,UNKNOWN"},
            [("convergence", "copy")],
        ),
        ({"list": "6,5,5,55,60,STRONG_AGREE,2,yes,UNKNOWN"}, [("false_flag", "list")]),
        ({"copy": "6,4,5,51,60,AGREE,3,yes,same as list"}, []),
        ({"copy": "6,4,5,51,60,AGREE,3,yes,low"}, [("unknown", "copy")]),
        ({"card": None}, [("missing_row", "card")]),
        ({"memo": "5,4,5,47,60,DIVERGE,4,no,UNKNOWN"}, [("band", "memo")]),
        ({"memo": "5,4,5,,60,AGREE,4,no,UNKNOWN"}, [("blank", "memo")]),
        ({"memo": "5,,5,47,60,AGREE,4,no,UNKNOWN"}, [("blank", "memo")]),
        ({"memo": "5,4,5,47,60,AGREE,,no,UNKNOWN"}, [("blank", "memo")]),
        ({"memo": "5,4,5,47,,AGREE,4,no,UNKNOWN"}, []),
        ({"memo": "5,4,5,47,60,AGREE,5,no,UNKNOWN"}, [("rank", "memo")]),
        ({"memo": "5,4,5,47,60,AGREE,3,no,UNKNOWN"}, [("rank", "memo")]),
        (
            {"list": "6,5,5,55,60,STRONG_AGREE,3,no,UNKNOWN", "copy": "6,4,5,51,60,AGREE,2,yes,UNKNOWN"},
            [("rank", "list", "copy")],
        ),
        (
            {
                "card": None,
                "list": "6,5,5,55,60,STRONG_AGREE,2,no,UNKNOWN",
                "copy": "6,4,5,51,60,AGREE,2,yes,",
            },
            [("missing_row", "card"), ("rank", "list", "copy")],
        ),
    ],
)
def test_each_mistake_is_named_once(tmp_path, rows, expected):
    assert mistakes(tmp_path, sheet(**rows)) == expected


@pytest.mark.parametrize(
    ("written", "mistake"),
    [
        *(
            (text, None)
            for text in (
                "unknown",
                "Unkown",
                "ＵＮＫＮＯＷＮ",
                "?",
                "N/A",
                "not measured",
                "x",
                "use",
                "use: UNKNOWN",
            )
        ),
        *((text, None) for text in ("UNKNOWN (as for CHECK-03)", "unknown (0 trials)")),
        *((text, "unknown_default") for text in ("0", "0,5", "50%", "about 70", "zero", "use: 0", "use=0")),
        *((text, "unknown_default") for text in ("UNKNOWN; 0", "unknown (0)", "0 (unknown)", "unknown -> 5")),
        ("UNKNOWN (not measured; 0 trials so far)", None),
        *((text, "unknown_default") for text in ("UNKNOWN (no data; scored as 0)", "same as card: 50")),
        *((text, "unknown") for text in ("", "low", "no", "-", "no unknowns")),
    ],
)
def test_what_counts_as_recording_an_unknown(tmp_path, written, mistake):
    found = mistakes(tmp_path, sheet(memo=f'5,4,5,47,60,AGREE,4,no,"{written}"'))
    assert found == ([(mistake, "memo")] if mistake else [])


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("2,5,9,37,60,DIVERGE", []),
        ("2,5,5,37,60,DIVERGE", []),
        ("2,5,9,36,60,DIVERGE", ["rounding"]),
        ("2,5,9,45,60,AGREE", ["cap"]),
        ("2,5,9,44,60,DIVERGE", ["rounding", "cap"]),
        ("2,5,9,40,60,DIVERGE", ["arithmetic"]),
    ],
)
def test_the_novelty_cap(tmp_path, row, expected):
    drill = bare(candidate("a", 2, 5, 9, verified=False))
    assert [found[0] for found in mistakes(tmp_path, f"{HEADER}\na,{row},1,no,0", drill)] == expected


@pytest.mark.parametrize("ranks", [(1, 2, 3), (2, 1, 3), (1, 1, 3), (1, 1, 2)])
def test_equals_may_stand_in_any_order(tmp_path, ranks):
    drill = bare(candidate("a", milli=1), candidate("b", milli=2), candidate("c", 4, 6, 5.5))
    rows = [
        f"{row},50,60,AGREE,{rank},,"
        for row, rank in zip(("a,5,5,5", "b,5,5,5", "c,4,6,5.5"), ranks, strict=True)
    ]
    assert mistakes(tmp_path, "\n".join([HEADER, *rows]), drill) == []


def test_the_correction_is_from_the_raters_own_scores(tmp_path):
    (grade,) = evaluate(tmp_path, rater=sheet(card="9,8,7,82,60,DIVERGE,1,no,UNKNOWN")).grades
    assert grade.findings[0].correction == "4.5 × 9 + 3.5 × 8 + 2 × 7 = 82.5, which rounds half up to 83."


@pytest.fixture(scope="module")
def solution(tmp_path_factory):
    return load(tmp_path_factory.mktemp("drill")).solution


@given(st.lists(st.tuples(*[st.integers(0, 10)] * 3), min_size=4, max_size=4))
def test_no_judgment_is_a_mistake_of_procedure(solution, scores):
    blends = [(9 * a + 7 * p + 4 * e + 1) // 2 for a, p, e in scores]
    order = sorted(range(4), key=lambda i: (-blends[i], -scores[i][0]))
    rows = {}
    for i, one in enumerate(solution.candidates):
        gap = abs(blends[i] - 60)
        band = "STRONG_AGREE" if gap <= 5 else "AGREE" if gap <= 15 else "DIVERGE"
        figures = map(Decimal, (*scores[i], blends[i], 60))
        rows[one.id] = AttemptRow(*figures, band, Decimal(order.index(i) + 1), one.id == "copy", "UNKNOWN")
    assert find_mistakes(rows, solution) == ()


@pytest.mark.parametrize(
    ("written", "mistakes_made"),
    [
        *((text, []) for text in ("same as CHECK-03", "see row 3", "as for #3")),
        *((text, [("unknown_default", "copy")]) for text in ("same as row 3: 50", "same as 50%")),
    ],
)
def test_pointing_at_the_original_gives_no_number(tmp_path, written, mistakes_made):
    assert mistakes(tmp_path, sheet(copy=f"6,4,5,51,60,AGREE,3,yes,{written}")) == mistakes_made
