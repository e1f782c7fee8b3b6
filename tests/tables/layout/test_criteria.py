import pytest
from pydantic import ValidationError

from site_builder.tables import TableOptions
from tests.tables.layout.sheets import IDS, by_columns, sheet, truth_of, votes_on

SCALE = ["1", "2", "3", "4", "5"]
CRITERIA = ("clarity", "tone")
TRUTHS = {name: truth_of(SCALE, name) for name in CRITERIA}


def votes(judge, criterion):
    return votes_on(TRUTHS[criterion], SCALE, judge + criterion)


def grid(pattern, judges):
    return {
        "item": IDS,
        **{pattern.format(judge=j, criterion=c): votes(j, c) for j in judges for c in CRITERIA},
    }


def expected(judges):
    return {(i, j, c): v for j in judges for c in CRITERIA for i, v in zip(IDS, votes(j, c), strict=True)}


@pytest.mark.parametrize(
    "pattern",
    [
        "{judge}_{criterion}",
        "{criterion} ({judge})",
        "{criterion}.{judge}",
        "{judge} - {criterion}",
        "{criterion} [{judge}]",
    ],
)
@pytest.mark.parametrize(
    "judges", [("rater1", "rater2"), ("Coder A", "Coder B"), ("gpt-4o", "claude_3_haiku"), ("x", "y", "z")]
)
def test_a_grid_of_headers_is_judges_by_criteria(read, pattern, judges):
    text = by_columns(grid(pattern, judges))
    assert read(text).votes == read(text, header_pattern=pattern).votes == expected(judges)


@pytest.mark.parametrize("upper", [["", "x", "", "y", ""], ["", "x", "x", "y", "y"]])
def test_judges_in_a_row_above_their_criteria(read, upper):
    body = zip(*grid("{judge}{criterion}", "xy").values(), strict=True)
    assert read(sheet(upper, ["item", *CRITERIA * 2], *body)).votes == expected("xy")


@pytest.mark.parametrize("options", [{}, {"header_pattern": "{judge}_{criterion}"}])
def test_truths_notes_and_outcomes_in_the_grid(read, options):
    more = {"word_count": range(40), "x_notes": ["fine"] * 40, "y_notes": ["odd"] * 40}
    found = read(
        by_columns(grid("{judge}_{criterion}", ["x", "y", "gold", "final", "mean"]) | more), **options
    )
    assert found.votes == expected("xy")
    assert found.truth["q0", "tone"] == votes("gold", "tone")[0]


def test_a_judge_may_lack_a_criterion(read):
    columns = grid("{judge}_{criterion}", "xyz")
    del columns["z_tone"]
    assert len(read(by_columns(columns)).table) == 5 * 40


def test_named_raters_need_no_full_grid_and_may_code_for_anything(read):
    columns = grid("{judge}_{criterion}", ["rater1", "rater2"])
    del columns["rater2_tone"]
    assert read(by_columns(columns)).table.criteria == CRITERIA
    codes = {f"{j} {c}": votes(j, "tone") for j in ("rater1", "rater2") for c in ("price", "cost", "error")}
    assert read(by_columns({"item": IDS, **codes})).table.criteria == ("price", "cost", "error")


def test_a_judges_flag_fails_all_its_criteria(read):
    flags = {f"{judge}_parse_error": [judge == "x", *[False] * 39] for judge in "xy"}
    failed = {("q0", "x", criterion): None for criterion in CRITERIA}
    assert read(by_columns(grid("{judge}_{criterion}", "xy") | flags)).votes == expected("xy") | failed


def test_raters_who_score_all_criteria_alike_are_still_the_judges(read):
    columns = {f"{j}_{c}": votes_on(truth_of(SCALE, j), SCALE, c) for j in ("R1", "R2") for c in CRITERIA}
    assert read(by_columns({"item": IDS, **columns})).judges == ("R1", "R2")


@pytest.mark.parametrize(
    "headers",
    ["gpt_plain gpt_cot claude_plain claude_cot", "r1_run1 r1_run2 r2_run1 r2_run2", "a_x a_y b_x b_y"],
)
def test_judges_of_one_question_may_have_names_in_two_parts(read, headers):
    found = read(by_columns({"item": IDS, **{header: votes(header, "tone") for header in headers.split()}}))
    assert found.judges == tuple(headers.split())
    assert "--header-pattern" in found.said


def test_variants_of_a_model_are_no_judges_of_it(read):
    own = {model: votes_on(TRUTHS["tone"], SCALE, model, 0.6) for model in ("gpt", "claude")}
    columns = {f"{m}_{v}": votes_on(own[m], SCALE, m + v, 0.95) for m in own for v in ("plain", "cot")}
    assert read(by_columns({"item": IDS, **columns})).table.criteria == ("",)


@pytest.mark.parametrize(
    "options", [{"layout": "wide"}, {"judges": ["x_tone", "y_tone"]}, {"truth": "x_tone"}]
)
def test_options_that_name_columns_keep_them_whole(read, options):
    assert "y_tone" in read(by_columns(grid("{judge}_{criterion}", "xy")), **options).judges


def test_judges_are_chosen_by_their_part_of_the_header(read):
    assert read(by_columns(grid("{judge}_{criterion}", "xyz")), judges=["x", "z"]).votes == expected("xz")


def test_a_pattern_can_name_runs(read):
    found = read("item,a run1,a run2,b run1\nq,pass,fail,pass\n", header_pattern="{judge} run{run}")
    assert found.votes == {("q", "a", "1"): "pass", ("q", "a", "2"): "fail", ("q", "b", "1"): "pass"}


def test_a_pattern_that_fits_nothing_is_refused(refusal):
    assert "fits" in refusal(
        by_columns(grid("{judge}_{criterion}", "xy")), header_pattern="{judge}/{criterion}"
    )


@pytest.mark.parametrize(
    "pattern", ["{rater}_{criterion}", "{criterion}", "{judge}{criterion}", "{judge}_{judge}"]
)
def test_unusable_patterns(pattern):
    with pytest.raises(ValidationError):
        TableOptions(header_pattern=pattern)
