import numpy as np
import pytest

from site_builder import report
from tests.studies.ensembles.doubts.tables import doubts, entry, options_in, panel, with_ids


def test_raters_in_rows_are_doubted():
    _, judges = panel(judges=4, items=30, accuracy=0.9, labels=("x", "y", "z"))
    columns = {"who": list(judges), **{f"q{n}": [judges[name][n] for name in judges] for n in range(30)}}
    found = report(columns, layout="wide").results["ensembles"]["votes"]
    assert options_in(doubts(found)["wrong_layout"])[0] == ["--layout", "raters"]
    assert not doubts(report(columns, layout="raters").results["ensembles"]["votes"])


def test_counts_with_uneven_totals_are_doubted():
    rng = np.random.default_rng(0)
    rows = [rng.multinomial(rng.integers(3, 9), np.roll([0.9, 0.05, 0.05], n)) for n in range(60)]
    columns = dict(zip(["spam", "advert", "fine"], np.transpose(rows).tolist(), strict=True))
    assert options_in(doubts(entry(columns, layout="wide"))["wrong_layout"])[0] == ["--layout", "counts"]
    assert entry(columns, layout="counts")["doubts"] == []


@pytest.mark.parametrize("pattern", ["{judge}_{criterion}", "{criterion} ({judge})", "{criterion}.{judge}"])
def test_judges_by_criteria_are_doubted(pattern):
    columns = {
        pattern.format(judge=judge, criterion=criterion): votes
        for seed, criterion in enumerate(["tone", "facts", "style"])
        for judge, votes in panel(judges=2, accuracy=0.93, seed=seed)[1].items()
    }
    found = entry(columns, judges=list(columns))
    assert options_in(doubts(found)["wrong_layout"])[0] == ["--header-pattern", pattern]
    settled = report(with_ids(columns), header_pattern=pattern).results["ensembles"]
    assert [each["doubts"] for each in settled.values()] == [[], [], []]


def test_items_and_judges_exchanged_in_a_long_table_are_doubted():
    _, judges = panel(items=40, accuracy=0.93)
    rows = [(judge, f"q{n}", label) for judge, votes in judges.items() for n, label in enumerate(votes)]
    assert "--item-column" in doubts(report(rows).results["ensembles"]["votes"])["wrong_layout"]


def test_judges_who_guess_are_only_poor():
    assert not doubts(entry(panel(judges=4, accuracy=0.2, labels=range(5))[1]))


@pytest.mark.parametrize("shares", [[0, 0.2, 0.8, 1, 0.6], [0, 1, 1, 0, 1]])
def test_shares_of_labels_are_not_taken_for_judges(shares):
    columns = {"cat": shares * 8, "dog": [round(1 - share, 1) for share in shares] * 8}
    assert "add up to 1" in doubts(entry(columns))["wrong_layout"]
