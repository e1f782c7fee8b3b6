import numpy as np
import pytest

from site_builder.project.leaderboard import Leaderboard
from tests.studies.ensembles.studies import context_of, result


def board(header, *groups, context=None, **settings):
    """The board of a grid whose rows are given as (how many, row)."""
    grid = "\n".join([header, *(row for count, row in groups for _ in range(count))])
    return Leaderboard.of([result(grid, context, **settings).summary]).boards[0]


def ranks(found):
    return {row.auditor.id: row.rank for row in found.standings}


def test_three_of_three_is_listed_and_not_ranked():
    found = board("truth a pilot", (3, "x x x"), (135, "x x -"), (140, "y y -"), (22, "y x -"))
    assert [(row.auditor.id, row.rank, row.shown) for row in found.standings] == [
        ("a", 1, "278/300"),
        ("pilot", None, "3/3"),
    ]
    assert not found.has_clear_leader


@pytest.mark.parametrize(
    ("few", "most", "ranked"), [(29, 59, False), (29, 58, True), (30, 300, True), (3, 6, True)]
)
def test_too_few_is_under_30_and_under_half(few, most, ranked):
    found = board("truth a b", (few, "x x x"), (most - few, "y y -"), measure="match")
    assert (ranks(found)["b"] is not None) == ranked


def test_a_judge_of_easy_items_is_compared_on_those():
    found = board("truth strong weak", (90, "x x x"), (10, "x x y"), (60, "y y -"), (40, "y x -"))
    assert [(row.auditor.id, row.rank, row.value) for row in found.standings] == [
        ("strong", 1, 0.8),
        ("weak", 2, 0.9),
    ]
    assert found.study.ranking


def test_the_rank_follows_the_measure_and_the_score_stays_the_match():
    found = board("truth lazy keen", (176, "pass pass pass"), (16, "pass pass fail"), (8, "fail pass fail"))
    assert [(row.auditor.id, row.measure, row.value, row.score) for row in found.standings] == [
        ("keen", "balanced", pytest.approx((176 / 192 + 1) / 2), 0.92),
        ("lazy", "balanced", 0.5, 0.96),
    ]


@pytest.mark.parametrize(
    ("noise", "places"), [([1, 1, 1], [(1, 3)] * 3), ([0.5, 1, 2], [(1, 1), (2, 2), (3, 3)])]
)
def test_numeric_scores_have_rank_ranges(noise, places):
    rng = np.random.default_rng(0)
    truth = rng.normal(50, 5, (150, 1))
    cells = np.c_[truth, truth + rng.normal(0, noise, (150, 3))].round(2)
    found = board("truth a b c", *((1, " ".join(map(str, row))) for row in cells))
    assert [(row.rank_low, row.rank_high) for row in found.standings] == places
    assert found.has_clear_leader == (len(set(noise)) > 1)


def test_nobody_leads_with_nothing_right():
    assert board("truth a b", (5, "x y y"), (5, "y x x")).leaders == ()


def test_a_demonstration_keeps_its_rank_and_does_not_lead():
    groups = (20, "x x x x"), (20, "y y y x"), (20, "y y x x")
    found = board("truth demo a b", *groups, context=context_of(demo={"demonstration": True}))
    assert ranks(found) == {"demo": 1, "a": 2, "b": 3}
    assert [row.auditor.id for row in found.contenders] == ["a"]
