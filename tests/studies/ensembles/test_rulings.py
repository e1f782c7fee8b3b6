import re

import pytest

from site_builder.core.privacy import without_emails
from site_builder.core.problems import ContentError

VOTES = """\
item,judge,label,failure_mode
split,truth,wrong,F3
split,a,right,
split,b,wrong,F3
split,c,wrong,F4
modes,truth,wrong,F4
modes,a,wrong,F3
modes,b,wrong,F4
modes,c,wrong,F5
suspect,truth,right,
suspect,a,right,
suspect,b,wrong,F4
suspect,c,wrong,F4
unlabelled,a,right,
unlabelled,b,right,
unlabelled,c,right,
"""
HEADER = "item,label,failure_mode,kind,note\n"


def test_a_ruling_closes_a_tie_and_counts_in_the_match_but_not_in_the_policies(result):
    before = result(VOTES).document()
    ruled = result(VOTES, rulings="Item;Label;Failure mode\nsplit; WRONG ;f3\n")
    panel = ruled.document()["panel"]
    assert (panel["ties"], panel["unresolved"], before["panel"]["unresolved"]) == (2, 1, 2)
    assert (before["panel"]["match"]["value"], panel["match"]["value"]) == (0, pytest.approx(1 / 3))
    assert ruled.document()["policies"] == before["policies"]
    assert [need.says for need in ruled.summary.needs] == ["1 tie to rule on", "1 suspect label to recheck"]


def test_a_ruling_may_give_a_verdict_without_the_failure_mode_that_every_judge_gave(result):
    panel = result(VOTES, rulings=HEADER + "split,wrong,,,\nmodes,wrong,F4,ruling,\n").document()["panel"]
    assert (panel["unresolved"], panel["match"]["value"]) == (0, pytest.approx(1 / 3))


def test_a_correction_is_shown_both_ways_and_changes_no_published_figure(result):
    before = result(VOTES)
    mended = result(VOTES, rulings=HEADER + "suspect,wrong,F4,correction,\nmodes,wrong,F4,Correction,\n")
    corrections = mended.corrections
    hits = [(each.original.match.hits, each.corrected.match.hits) for each in corrections.figures]
    assert (corrections.changed, corrections.confirmed) == (1, 1)
    assert hits == [(0, 1), (1, 0), (2, 3), (0, 1)]
    assert corrections.figures[2].corrected.kappa.value == 1
    assert (mended.document(), mended.summary.standings) == (before.document(), before.summary.standings)
    assert mended.backlog.suspects == 0


def test_a_correction_that_repeats_the_verdict_alone_confirms_the_truth(result):
    corrections = result(VOTES, rulings=HEADER + "modes,wrong,,correction,\n").corrections
    assert (corrections.changed, corrections.confirmed) == (0, 1)


def test_a_correction_gives_no_failure_mode_to_a_truth_that_has_none(result):
    votes = re.sub(r"truth,wrong,F\d", "truth,wrong,", VOTES)
    corrections = result(votes, rulings=HEADER + "suspect,wrong,F4,correction,\n").corrections
    assert [each.corrected.match.hits for each in corrections.figures[1:]] == [1, 3, 3]


def test_scores_that_barely_repeat_get_no_kappa_beside_a_correction(result):
    votes = "item,truth,a,b\n" + "".join(f"q{n},{n}.5,{n}.5,{n}.25\n" for n in range(30))
    found = result(votes, "level: interval", HEADER + "q1,1.25,,correction,\n")
    both_ways = found.corrections.figures
    assert {each.corrected.kappa.reason for each in both_ways[1:]} == {found.judges[0].kappa.reason} != {None}


def test_every_bad_row_is_reported_with_its_line(result):
    rows = "splt,wrong,,,\nsplit,wrang,,,\nsplit,wrong,,corection,\nunlabelled,right,,correction,\n"
    with pytest.raises(ContentError) as raised:
        result(VOTES, rulings=HEADER + rows + "modes,wrong,F3,,\nmodes,wrong,F4,,\n")
    problems = raised.value.problems
    assert [problem.location.line for problem in problems] == [2, 3, 4, 5, 7]
    assert [p.hint for p in problems[:3]] == [
        f"did you mean '{w}'?" for w in ("split", "wrong", "correction")
    ]
    assert "no truth" in problems[3].message
    assert "rulings.csv:6" in problems[4].message


def test_a_misspelt_column_is_an_error_since_it_would_turn_corrections_into_rulings(result):
    with pytest.raises(ContentError, match=r"rulings.csv:1: unknown column 'knid'; did you mean 'kind'"):
        result(VOTES, rulings="item,label,knid\nsuspect,wrong,correction\n")


def test_a_missing_column_is_an_error(result):
    with pytest.raises(ContentError, match="the column 'label' is missing"):
        result(VOTES, rulings="item,note\nsplit,unsure\n")


@pytest.mark.parametrize(
    ("rows", "warning"),
    [
        ("suspect,right,,,\n", "is not escalated"),
        ("split,right,,,\nsplit,right,,,\n", "counts once"),
        ("split,,,,unsure\n", "has no label"),
        ("split,wrong,F33,,\n", "no vote has the failure mode 'F33'"),
    ],
)
def test_a_row_that_may_not_do_what_was_meant_gets_a_warning(result, context, rows, warning):
    result(VOTES, rulings=HEADER + rows)
    (found,) = context.problems.warnings
    assert warning in found.message


def test_a_file_with_only_its_header_rules_on_nothing(result):
    assert result(VOTES, rulings=HEADER).document()["panel"]["unresolved"] == 2


def test_the_apostrophe_before_a_formula_is_taken_off_and_no_other(result):
    votes = "item,judge,label\n=1,a,-x\n=1,b,y\n'tis,a,-x\n'tis,b,y\n"
    cases = result(votes, rulings=HEADER + "'=1,'-x,,,''+1\n'tis,y,,,'quoted'\n").review.cases
    assert [(case.ruling.item, case.ruling.label, case.ruling.note) for case in cases] == [
        ("=1", "-x", "'+1"),
        ("'tis", "y", "'quoted'"),
    ]


def test_an_item_is_found_under_the_stand_in_that_a_page_shows_for_its_address(result):
    votes = "item,judge,label\nsomeone@example.org,a,x\nsomeone@example.org,b,y\n"
    rulings = f"item,label\n{without_emails('someone@example.org')},x\n"
    assert result(votes, rulings=rulings).document()["panel"]["unresolved"] == 0


CRITERIA = "item,judge,label,criterion\nq,a,x,tone\nq,b,y,tone\nq,a,x,facts\nq,b,y,facts\n"


def test_a_ruling_is_for_one_criterion(results):
    found = {each.summary.id: each for each in results(CRITERIA, rulings="item,label,criterion\nq,x,Tone\n")}
    assert {name: each.document()["panel"]["unresolved"] for name, each in found.items()} == {
        "study/tone": 0,
        "study/facts": 1,
    }


def test_with_several_criteria_a_row_must_name_one(results):
    with pytest.raises(ContentError, match=r"rulings.csv:2: this row names no criterion"):
        results(CRITERIA, rulings="item,label\nq,x\n")


TIED = "item,a,b\né1,sí,no\n2,sí,sí\n3,no,no\n"


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeffitem,label,failure_mode,kind,note\r\né1,sí,,,\r\n,,,,\r\n".encode(),
        'Item;Label;Failure mode;Kind;Note;;\r\né1;SÍ;;Ruling;"one; two\nthree";;\r\n'.encode("cp1252"),
        "item\tlabel\r\né1\tsí\r\n".encode("utf-16"),
        "sep=;\r\nitem;label\r\ne\u03011 ; si\u0301".encode(),
        "Rulings of Monday,,\r,,\ritem,label,note\ré1,sí,\r".encode(),
    ],
    ids=["Excel UTF-8", "Excel Europe", "Unicode text", "sep line and accents apart", "title rows"],
)
def test_rulings_are_read_as_spreadsheets_save_them(result, saved):
    found = result(TIED, rulings=saved)
    assert found.panel.decision.name(found.votes.items.index("é1")) == "sí"


def test_a_ruling_may_have_a_decimal_comma(result):
    found = result("item,a,b\n1,2.5,1.5\n2,1.5,1.5\n3,2.5,2.5\n", rulings="item;label\n1;2,5\n")
    assert found.panel.decision.name(0) == "2.5"


@pytest.mark.parametrize(
    "name", ["rulings (1).csv", "Rulings - Copy.csv", "rulings.csv.txt", "rulings-2.csv"]
)
def test_a_renamed_download_is_not_taken_for_votes(write, result, name):
    write(f"study/{name}", "item,label,failure_mode,kind,note\né1,sí,,ruling,\n".encode())
    found = result(TIED)
    assert (list(found.document()["judges"]), found.panel.unresolved) == (["a", "b"], 0)


def test_a_ruling_on_a_tie_of_verdicts_alone_is_not_called_idle(result, context):
    votes = "item,judge,label,failure_mode\n1,truth,no,F1\n1,a,yes,\n1,b,yes,\n1,c,no,F1\n1,d,no,F2\n"
    assert result(votes, rulings="item,label\n1,no\n").panel.verdicts.match.value == 1
    assert not [problem for problem in context.problems if "no effect" in str(problem)]


def test_an_extra_column_changes_nothing(result):
    plain = result(VOTES, rulings="item,label,failure_mode\nsplit,wrong,F3\n")
    extra = "item,Reviewed by,label,failure_mode,date,notes\nsplit,lead,wrong,F3,2026-01-05,sure\n"
    assert result(VOTES, rulings=extra).document() == plain.document()
    assert plain.ties.ruled == 1
