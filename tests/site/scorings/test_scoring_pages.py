import csv

import pytest
from bs4 import BeautifulSoup

from site_builder import build
from tests.studies.scorings.made_up import SPREAD, THIRD, rows, write_scoring

LINES = [
    *rows("falls", [3, 6, 6], third=[0]),
    *rows("split", [9, 9, 9], [1, 1, 1], [2, "", None]),
    *rows("<b>gap</b>", [1, 1, None]),
    *rows("waits", [0, 0, 9]),
]


def built(write, tmp_path, **settings):
    write_scoring(write, [f"{line},<i>why</i>" for line in LINES], extra_columns=",rationale", **settings)
    folder = build(tmp_path, strict=True).index.parent / "scorings/s"
    return {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}


def test_a_third_judge_has_its_move_its_flips_and_its_marks(write, tmp_path):
    files = built(write, tmp_path, tie_break=THIRD)
    assert "Third judge" in files["runs-1.html"]
    assert "falls,Third judge,0,a: 0 <i>why</i>,UNKNOWN,filter_score_tiebreak,," in files["moves.csv"]
    assert files["flips.csv"].splitlines()[1] == "falls,5.25,promoted,2.25,killed"
    assert "1 tie-break is due and not recorded" in files["consistency.html"]
    assert "falls,1,third-judge,third,a,0,<i>why</i>" in files["scores.csv"]


def test_a_spread_shows_its_flags_and_keeps_failed_apart_from_unrecorded(write, tmp_path):
    runs = built(write, tmp_path, tie_break=SPREAD)["runs-1.html"]
    for said in ("the tie-break settled a", "due: no usable score was given", "due: not recorded"):
        assert runs.count(said) == 1


@pytest.mark.parametrize("settings", [{}, {"floor": None, "tie_break": THIRD}, {"runs": 1}])
def test_users_text_stays_text(write, tmp_path, settings):
    pages = "".join(
        text for name, text in built(write, tmp_path, **settings).items() if name.endswith(".html")
    )
    assert "&lt;b&gt;gap" in pages and "&lt;i&gt;why" in pages
    assert "<b>gap" not in pages and "<i>why" not in pages


def test_figures_only_shows_no_justification(write, tmp_path):
    assert "why" not in "".join(built(write, tmp_path, tie_break=THIRD, publish="figures").values())


def test_the_ranking_marks_exactly_the_flipped_candidates(write, tmp_path):
    ranking = BeautifulSoup(built(write, tmp_path, tie_break=THIRD)["ranking.html"], "html.parser")
    assert [name.a.text for name in ranking.select("tbody th") if "flipped" in name.text] == ["falls"]


def test_a_mean_score_says_how_many_scores_it_is_over(write, tmp_path):
    assert "4.82 <small>over 11 scores</small>" in built(write, tmp_path)["judges.html"]


@pytest.mark.parametrize(("rule", "share", "iqr"), [("linear", "half", "1.5"), ("range", "all", "3")])
def test_the_iqr_of_three_runs_is_explained_as_it_is_computed(write, tmp_path, rule, share, iqr):
    files = built(write, tmp_path, iqr=rule)
    assert f"{share} of the way from the lowest total to the highest" in files["consistency.html"]
    falls = next(
        row for row in csv.DictReader(files["candidates.csv"].splitlines()) if "falls" in row.values()
    )
    assert (falls["Run totals"], falls["IQR"]) == ("3 · 6 · 6", iqr)
