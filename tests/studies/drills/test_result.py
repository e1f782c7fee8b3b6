from decimal import Decimal

import krippendorff
import pytest

from site_builder.auditors import Auditor, Auditors
from site_builder.studies.summary import Context
from tests.studies.drills.sample import evaluate, keyed, sheet

NEAR = sheet(card="9,8,8,85,60,DIVERGE,1,no,UNKNOWN")
FAR = sheet(card="9,8,9,87,60,DIVERGE,1,no,UNKNOWN", memo="5,2,5,40,60,DIVERGE,4,no,UNKNOWN")


def listing(**entries):
    return Context(Auditors({key: Auditor(**entry) for key, entry in entries.items()}))


def test_passing_and_being_exact(tmp_path):
    slip = sheet(memo="5,4,5,47,60,DIVERGE,4,no,UNKNOWN")
    edge = sheet(card="9,8,8.5,86,60,DIVERGE,1,no,UNKNOWN")
    found = evaluate(tmp_path, same=sheet(), edge=edge, far=FAR, slip=slip).document()["attempts"]
    assert {name: (one["passed"], one["exact"], one["traps"]) for name, one in found.items()} == {
        "same": (True, True, []),
        "edge": (True, False, []),
        "far": (False, False, []),
        "slip": (False, True, []),
    }


def test_pass_within_is_a_setting(tmp_path):
    assert evaluate(tmp_path, keyed(pass_within=7), far=FAR).grades[0].passed


def test_a_slip_of_arithmetic_is_not_held_against_judgment(tmp_path):
    (grade,) = evaluate(tmp_path, r=sheet(card="9,8,6,91,60,DIVERGE,1,no,UNKNOWN")).grades
    assert (grade.blend_error.mean, grade.judgment.mean, grade.beyond_tolerance) == (Decimal("2.5"), 0, 0)


def test_judgment_has_a_size_and_a_side(tmp_path):
    (grade,) = evaluate(tmp_path, far=FAR).grades
    assert (grade.judgment.mean, grade.judgment.bias, grade.beyond_tolerance) == (
        Decimal("3.25"),
        Decimal("-0.25"),
        2,
    )
    assert [one.bias for one in grade.by_score.values()] == [0, Decimal("-0.5"), Decimal("0.75")]


def test_standings_share_ranks_and_leave_a_short_sheet_unranked(tmp_path):
    result = evaluate(tmp_path, a=NEAR, b=sheet(), c=sheet(), d=sheet(card=None))
    assert [(one.auditor.id, one.rank, one.score, one.shown) for one in result.summary.standings] == [
        ("b", 1, 0, "0.00"),
        ("c", 1, 0, "0.00"),
        ("a", 3, 1, "1.00"),
        ("d", None, None, "incomplete"),
    ]


def test_a_pass_ranks_above_a_closer_attempt_that_failed(tmp_path):
    slip = sheet(memo="5,4,5,47,60,DIVERGE,4,no,UNKNOWN")
    standings = evaluate(tmp_path, near=NEAR, slip=slip).summary.standings
    assert [(one.auditor.id, one.value, one.rank, one.rank_low, one.rank_high) for one in standings] == [
        ("near", 1, 1, 1, 1),
        ("slip", 0, 2, 2, 2),
    ]


def test_an_attempt_with_every_blend_out_of_tolerance_has_nothing_right(tmp_path):
    wild = sheet(**dict.fromkeys(["card", "memo", "list", "copy"], "1,1,1,10,60,DIVERGE,1,no,UNKNOWN"))
    standings = evaluate(tmp_path, far=FAR, wild=wild).summary.standings
    assert [(one.auditor.id, one.nothing_right) for one in standings] == [("far", False), ("wild", True)]


def test_agreement_matches_another_library_and_leaves_demonstrations_out(tmp_path):
    context = listing(demo={"demonstration": True})
    found = evaluate(tmp_path, context=context, a=NEAR, b=FAR, c=sheet(memo=None), demo=sheet()).agreement
    blends = [[85, 47, 55, 51], [87, 40, 55, 51], [81, float("nan"), 55, 51]]
    assert found.raters == 3
    assert found.blend.value == pytest.approx(krippendorff.alpha(blends, level_of_measurement="interval"))
    assert [(one.lowest, one.median, one.highest) for one in found.spreads[:2]] == [
        (81, 85, 87),
        (40, 43.5, 47),
    ]


def test_agreement_on_a_score_that_never_varies_is_undefined(tmp_path):
    flat = sheet(card="9,8,5,79,60,DIVERGE,1,no,UNKNOWN")
    assert evaluate(tmp_path, a=flat, b=flat).agreement.by_score["novelty"].value is None


def test_one_rater_has_no_agreement(tmp_path):
    assert evaluate(tmp_path, a=NEAR).agreement is None


def test_an_anonymous_drill_hides_people_but_not_models(tmp_path):
    result = evaluate(
        tmp_path, keyed(anonymous=True), context=listing(bot={"kind": "model"}), secret=NEAR, bot=FAR
    )
    assert [name.partition("-")[0] for name in result.document()["attempts"]] == ["person", "bot"]
    assert "secret" not in repr(result)


@pytest.mark.parametrize("typed", ["Secret", "the secret one"])
def test_a_listed_rater_stays_anonymous_however_the_name_is_typed(tmp_path, typed):
    context = listing(secret={"anonymous": True, "name": "The Secret One"})
    assert "secret" not in repr(evaluate(tmp_path, context=context, **{typed: NEAR})).lower()


def test_figures_alone_hold_no_key_even_when_a_check_fails(tmp_path):
    definition = keyed(publish="figures") | {"ranking": ["memo"]}
    result = evaluate(tmp_path, definition, a=NEAR, b=sheet(copy=None))
    assert result.document() == {
        "candidates": {},
        "tally": None,
        "self_test": {"passed": 9, "total": 10},
        "attempts": {
            "a": {"passed": True, "exact": False, "traps": []},
            "b": {"passed": False, "exact": False, "traps": ["convergence"]},
        },
    }
    held = repr(result).replace(tmp_path.as_posix(), "")
    assert not [
        word for word in ("'81'", "80.5", "DIVERGE", "The card", "pass rate", "then list") if word in held
    ]


def test_a_private_build_shows_the_key(tmp_path):
    result = evaluate(tmp_path, keyed(publish="figures"), context=Context(Auditors(private=True)))
    assert result.document()["candidates"]["list"]["blend"] == 55


def test_the_conclusion_counts_no_demonstration_and_no_duplicate_as_evidence(tmp_path):
    result = evaluate(tmp_path, context=listing(demo={"demonstration": True}), demo=sheet(), far=FAR)
    assert result.summary.conclusion == (
        "0 of 1 attempt passed, demonstrations aside. card ranks first at 81, "
        "and 3 of 4 candidates agree with the baseline of 60 (2 of 3 without duplicates)."
    )


def test_the_conclusion_puts_a_wrong_key_first(tmp_path):
    trapped = sheet(list="6,5,5,54,60,AGREE,2,no,UNKNOWN")
    assert evaluate(tmp_path, keyed() | {"ranking": []}, a=trapped, b=NEAR).summary.conclusion == (
        "The answer key fails 1 of 10 self-checks: mend it before use. "
        "1 of 2 attempts passed; go over the rounding trap first."
    )
