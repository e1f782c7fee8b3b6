import pytest
from sklearn.metrics import cohen_kappa_score

from site_builder import report
from site_builder.studies.ensembles.figures import pairs


def label(judge, item):
    return "xy"[(item % 2 + (item % (judge + 5) == 0)) % 2]


def votes(judges):
    """The first three judges share 30 items, the fourth 29 of those, and the rest two each."""
    seen = {0: range(40), 1: range(30), 2: range(30), 3: [*range(29), 50, 51]}
    return [(n, f"r{j:03d}", label(j, n)) for j in range(judges) for n in seen.get(j, (j, j + 1))]


def listed(made):
    return {tuple(pair["judges"]): pair["kappa"] for pair in made.results["ensembles"]["votes"]["pairs"]}


def test_past_500_judges_only_pairs_that_share_30_items_are_listed(tmp_path):
    made = report(votes(501))
    assert listed(made).keys() == {("r000", "r001"), ("r000", "r002"), ("r001", "r002")}
    expected = cohen_kappa_score(*([label(j, n) for n in range(30)] for j in (0, 2)))
    assert listed(made)["r000", "r002"]["value"] == pytest.approx(expected)
    assert "only if it shares 30 items" in made.save(tmp_path / "r.md").read_text("utf-8")
    assert listed(report(votes(500)))["r000", "r003"]["n"] == 29


@pytest.mark.parametrize("limit", ["_MAX_CROWD_PAIRS", "_MAX_VOTE_PAIRS"])
def test_where_very_many_pairs_qualify_the_busiest_judges_are_paired(monkeypatch, limit):
    monkeypatch.setattr(pairs, "MAX_PANEL", 3)
    monkeypatch.setattr(pairs, "MAX_JUDGES_WITH_INTERVALS", 3)
    monkeypatch.setattr(pairs, limit, 2)
    rows = [(n, f"r{j}", label(j, n)) for j in range(5) for n in range(30 + j)]
    assert listed(report(rows)).keys() == {("r2", "r3"), ("r2", "r4"), ("r3", "r4")}
