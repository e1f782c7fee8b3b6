import pytest

from site_builder.core.documents import Document
from site_builder.core.problems import ContentError
from site_builder.studies.scorings import with_settings
from tests.studies.scorings.made_up import SPREAD, THIRD, by_id, load, rows, write_scoring

SCORES = rows("x", [5, 6, 7], third=[5])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"hihg": "x"}, r"scoring.yaml:7: unknown key 'hihg'; did you mean 'high'"),
        ({"high": "hihg"}, r"scoring.yaml:4: the judge 'hihg' has no scores.*did you mean 'high'"),
        ({"low": "HIGH"}, r"scoring.yaml:5: 'HIGH' is the high judge already"),
        ({"criteria": ["a", "b"]}, r"scoring.yaml:2: 'b' has no scores"),
        ({"scale": [3, 0]}, r"scoring.yaml:3: 'scale': this is no range"),
        ({"scale": [0, 6]}, r"scores.csv:4: the score 7 is off the scale of 0 to 6"),
        (
            {"tie_break": {**SPREAD, "iqr_at_least": 1}},
            r"spread has no 'iqr_at_least'; write 'spread_at_least'",
        ),
        ({"tie_break": {**THIRD, "judge": "low"}}, r"'low' is the low judge already"),
        ({"runs": 0}, r"'runs' is 0; it must be at least 1"),
    ],
)
def test_errors_have_their_line(write, settings, message):
    with pytest.raises(ContentError, match=message):
        load(write_scoring(write, SCORES, **settings))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"runs": 4}, "every candidate is UNKNOWN"),
        ({"floor": 11}, "no candidate can reach the floor"),
        ({"tie_break": {**SPREAD, "spread_at_least": 11}}, "can never fire"),
        ({"tie_break": {**THIRD, "judge": "thrid"}}, "did you mean 'third'"),
    ],
)
def test_settings_that_cannot_be_meant_get_a_warning(write, settings, message):
    (warning,) = load(write_scoring(write, SCORES, **settings)).context.problems.warnings
    assert message in str(warning)


def test_a_word_among_the_scores_is_an_error(write):
    with pytest.raises(ContentError, match=r"scores.csv:3: .*good"):
        load(write_scoring(write, rows("x", [5, "good", 7], [5, 6, 7])))


def test_a_folder_without_candidates_is_an_error(write):
    with pytest.raises(ContentError, match="has no candidates"):
        load(write_scoring(write))


def test_a_stray_file_gets_a_warning(write):
    write("content/scorings/s/note.md", "Lost.")
    (warning,) = load(write_scoring(write, SCORES)).context.problems.warnings
    assert "notes go in notes.md" in str(warning)


def test_an_off_scale_score_may_count_as_failed(write):
    assert by_id(write_scoring(write, SCORES, scale=[0, 6], invalid="failed"))["x"].composite is None


@pytest.mark.parametrize("names", [("0", "1", "2", "3"), ("2", "9", "10", "11"), ("a", "b", "c", "d")])
def test_the_first_runs_are_used_whatever_they_are_called(write, names):
    lines = [f"x,{judge},{run},A,{score}" for judge in ("High", "LOW") for score, run in enumerate(names)]
    study = load(write_scoring(write, lines[::-1]))
    assert [run.total for run in study.candidates[0].runs] == [0, 1, 2]
    assert "only the first 3 are used" in str(study.context.problems.warnings[0])


def test_a_truth_comes_from_true_scores_or_from_the_items(write):
    lines = [*rows("x", [9] * 3), *rows("y", [9] * 3), *rows("z", [1] * 3), "x,truth,1,a,4"]
    write("content/scorings/s/items.jsonl", '{"id": "y", "truth": "Promoted"}')
    found = by_id(write_scoring(write, lines))
    assert [(c.truth, c.right) for c in found.values()] == [(False, False), (True, True), (None, None)]


def test_every_bad_item_is_reported(write):
    write(
        "content/scorings/s/items.jsonl", '{"id": 1}\n{"id": "1"}\n{"idea": "x"}\n{"id": 2, "truth": 7}\n[]'
    )
    with pytest.raises(ContentError) as caught:
        load(write_scoring(write, SCORES))
    assert sorted(problem.location.line for problem in caught.value.problems) == [2, 3, 4, 5]


def test_a_tie_break_that_is_only_switched_off_needs_no_rule(write):
    assert not by_id(write_scoring(write, SCORES, tie_break={"enabled": False}))["x"].tiebreak_used


def test_equal_settings_are_replayed_once(write):
    study = load(write_scoring(write, SCORES))
    change = Document({"tie_break": THIRD}, study.document.start)
    first, second = with_settings(study, change), with_settings(study, change)
    assert first.candidates[0] is second.candidates[0] is not study.candidates[0]


def test_items_are_read_as_in_an_ensemble(write):
    write("content/scorings/s/Items.jsonl", '{"ID": "x", "Truth": "killed", "slice": ["a", "b"]}')
    assert by_id(write_scoring(write, SCORES))["x"].truth is False
