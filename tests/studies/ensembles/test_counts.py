import numpy as np
import pytest
from statsmodels.stats.inter_rater import fleiss_kappa

import site_builder
from site_builder.core.problems import ContentError

COUNTS = [[4, 0, 0], [3, 1, 0], [0, 4, 0], [0, 2, 2], [1, 0, 3], [0, 0, 4], [0, 3, 1], [4, 0, 0]]
ROWS = [
    ["item", "x", "y", "z", "gold"],
    *([f"q{n}", *row, gold] for n, (row, gold) in enumerate(zip(COUNTS, "xxyyzzzx", strict=True))),
]


def test_counts_have_the_panels_figures_and_no_others():
    results = site_builder.report(ROWS).results
    entry = results["ensembles"]["votes"]
    assert entry["panel"]["fleiss"]["value"] == pytest.approx(fleiss_kappa(np.array(COUNTS)), abs=1e-6)
    assert (entry["items"], entry["panel"]["ties"], entry["panel"]["match"]["value"]) == (8, 1, 0.75)
    assert entry["panel"]["effective_votes"]["value"] is None
    assert not any(entry[key] for key in ("judges", "pairs", "policies", "recommendation"))
    assert results["leaderboard"] == []


def test_counts_have_the_keys_of_any_ensemble():
    named = [["item", "a", "b"], ["q1", "x", "x"], ["q2", "y", "x"]]
    counts, usual = (site_builder.report(rows).results["ensembles"]["votes"] for rows in (ROWS, named))
    assert (counts.keys(), counts["panel"].keys()) == (usual.keys(), usual["panel"].keys())


@pytest.mark.parametrize("suffix", [".html", ".md"])
def test_the_page_invents_no_judge(tmp_path, suffix):
    page = site_builder.report(ROWS).save(tmp_path / f"report{suffix}").read_text()
    assert "no judge can be assessed" in page
    assert "vote 1" not in page


def test_counts_have_no_first_judge_to_break_a_tie():
    with pytest.raises(ContentError, match="who voted"):
        site_builder.report(ROWS, tie_break="first-in-list")
