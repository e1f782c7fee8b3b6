import pytest

from tests.studies.drills.sample import bare, candidate, evaluate, keyed

BANDS = "The tally and the bands"
CLAIMS = {
    "checks": [
        {"name": "gap 5 -> STRONG_AGREE", "passed": True},
        {"name": "gap 15 is AGREE; gap 16 is DIVERGE"},
    ]
}


def failures(root, definition):
    checks = evaluate(root, definition).summary.checks
    assert len(checks) == 10
    return [check for check in checks if not check.passed]


@pytest.mark.parametrize("claims", [None, CLAIMS])
def test_a_right_key_passes_all_ten(tmp_path, claims):
    assert failures(tmp_path, keyed(self_test=claims)) == []


@pytest.mark.parametrize(
    ("index", "wrong", "check"),
    [
        (2, {"blend": 54}, "The blend of list"),
        (0, {"blend_raw": "80.00"}, "The blend of card"),
        (2, {"band": "AGREE"}, "The lower band edge"),
        (1, {"band": "DIVERGE"}, "The upper band edge"),
        (0, {"band": "STRONG_AGREE"}, BANDS),
        (1, {"gap_vs_baseline": 14}, BANDS),
        (1, {"rank": 3}, "The ranking"),
        (0, {"convergence": True}, "Convergence"),
        (1, {"unknown_fields": ["use: 0"]}, "No unknown has a number"),
        (1, {"unknown_fields": {"use": 0}}, "No unknown has a number"),
        (1, {"unknown_fields": ["S3: UNKNOWN"], "S": {"S3": 0}}, "No unknown has a number"),
    ],
)
def test_a_wrong_figure_fails_its_own_check_and_names_the_candidate(tmp_path, index, wrong, check):
    definition = keyed()
    definition["candidates"][index] |= wrong
    (failed,) = failures(tmp_path, definition)
    assert failed.says == check
    assert definition["candidates"][index]["id"] in failed.detail
    lines = (tmp_path / "content/drills/d/drill.json").read_text(encoding="utf-8").splitlines()
    assert next(iter(wrong)) in lines[failed.location.line - 1]


@pytest.mark.parametrize(
    ("wrong", "check"),
    [
        ({"ranking": ["card", "copy", "list", "memo"]}, "The ranking"),
        ({"ranking": ["card", "list", "copy"]}, "The ranking"),
        ({"ranking": ["card", "list", "copy", "memo", "other"]}, "The ranking"),
        ({"agreement_tally": {"AGREE": 3, "DIVERGE": 1}}, BANDS),
        ({"self_test": {"checks": [{"name": "gap 5 -> AGREE", "passed": True}]}}, "The lower band edge"),
        ({"self_test": {"checks": [{"name": "gap 16 -> AGREE", "passed": True}]}}, "The upper band edge"),
    ],
)
def test_a_wrong_claim_about_the_whole_drill_fails_its_own_check(tmp_path, wrong, check):
    assert [failed.says for failed in failures(tmp_path, keyed() | wrong)] == [check]


def test_where_the_edges_have_claims_a_wrong_band_fails_the_bands(tmp_path):
    definition = keyed(self_test=CLAIMS)
    definition["candidates"][2]["band"] = "AGREE"
    assert [failed.says for failed in failures(tmp_path, definition)] == [BANDS]


@pytest.mark.parametrize(("content", "declared"), [("one two three", False), ("four five six", True)])
def test_a_flag_is_held_against_the_content(tmp_path, content, declared):
    drill = bare(
        candidate("a", content="one two three"), candidate("b", content=content, convergence=declared)
    )
    assert [(one.says, one.passed) for one in evaluate(tmp_path, drill).summary.checks] == [
        ("Convergence", False)
    ]


def test_checks_without_a_key_are_left_out(tmp_path):
    assert evaluate(tmp_path, bare(candidate("a"))).document()["self_test"] == {"passed": 0, "total": 0}


def test_a_key_may_order_a_full_tie_either_way(tmp_path):
    drill = bare(candidate("a", rank=2), candidate("b", rank=1), ranking=["b", "a"])
    assert evaluate(tmp_path, drill).document()["self_test"] == {"passed": 1, "total": 1}
