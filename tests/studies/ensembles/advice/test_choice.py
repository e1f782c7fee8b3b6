from dataclasses import replace

import numpy as np
import pytest

from site_builder.studies.ensembles.advice.bit_votes import NOT_ASKED
from site_builder.studies.ensembles.votes import NONE
from tests.benchmarks.advice_errors import FAMILIES, tally
from tests.studies.ensembles.advice.grids import choice_of, erring, numbers, repeated, votes_of

PRICES = [[3], [1], [6]]


def at_random(rates, items, seed=0):
    return np.random.default_rng(seed).random((len(rates), items)) < np.array(rates)[:, None]


def advice(choice):
    return choice.status, choice.pick.policy.name


def test_the_cheapest_policy_that_is_shown_wins_over_a_better_one():
    choice = choice_of(erring(repeated((980, [0, 0, 0]), (20, [0, 1, 0])), cost=PRICES))
    assert advice(choice) == ("shown", "j1 alone")
    assert choice.share(choice.pick) == pytest.approx(0.1)
    assert choice.recommendation.better.replayed.policy.name == "j0 alone"


@pytest.mark.parametrize("rule", ["escalate", "first-in-list"])
@pytest.mark.parametrize("good", [0, 1])
def test_a_panel_that_is_worse_than_its_best_judge_vouches_for_nobody(rule, good):
    order = [good, 1 - good]
    votes = erring(at_random([0.04, 0.32], 300)[order], cost=np.array([[10], [1]])[order])
    assert advice(choice_of(votes, rule)) == ("shown", f"j{good} alone")


def test_the_whole_panel_is_tested_against_its_judges_too():
    choice = choice_of(erring(repeated((140, [0, 0, 0]), (60, [0, 1, 1])), cost=[[9], [1], [1]]))
    assert (advice(choice), choice.panel.finding) == (("shown", "j0 alone"), "short")
    assert choice.recommendation.leads_panel


def test_a_judge_that_always_passes_is_not_picked_where_few_items_fail():
    truth = (np.arange(500) < 20).astype(int)
    grid = np.vstack([at_random([0.05] * 3, 500) ^ truth, np.zeros(500)])
    choice = choice_of(votes_of(grid, truth, cost=[[10], [10], [10], [1]]))
    assert choice.measure == "balanced"
    assert "j3" not in [judge.id for judge in choice.pick.policy.members]


def test_nor_is_it_picked_without_a_truth():
    fails = (np.arange(2000) < 40).astype(int)
    choice = choice_of(votes_of([fails, fails, fails, np.zeros(2000)], cost=[[10], [11], [12], [1]]))
    assert (advice(choice), choice.tested[3].finding) == (("shown", "j0 alone"), "constant")


def test_near_misses_beat_a_judge_that_is_random_half_the_time():
    rng = np.random.default_rng(0)
    truth = rng.integers(0, 10, 400)
    near = (truth + rng.choice([-1, 1], 400)).clip(0, 9)
    wild = np.where(rng.random(400) < 0.5, truth, rng.integers(0, 10, 400))
    choice = choice_of(votes_of([wild, near], truth, scale=numbers(*range(1, 11)), cost=[[1], [5]]))
    assert choice.tested[0].replayed.match.value > choice.tested[1].replayed.match.value
    assert (choice.measure, choice.pick.policy.name) == ("closeness", "j1 alone")


def test_without_a_truth_an_undecided_item_is_lost():
    grid = repeated((200, [0, 0]), (200, [0, NONE]))
    choice = choice_of(erring(grid, labelled=False, cost=[[5], [1]]))
    assert (choice.tested[1].replayed.score.value, choice.tested[1].finding) == (0.5, "short")
    assert advice(choice) == ("shown", "j0 alone")


@pytest.mark.parametrize(
    ("rates", "items", "reason"),
    [([0.5] * 3, 400, "poor_judges"), ([0.5] * 8, 400, "poor_judges"), ([0.1] * 3, 3, "too_few_items")],
)
def test_where_nothing_beats_a_constant_answer_there_is_no_pick(rates, items, reason):
    for seed in range(3):
        choice = choice_of(erring(at_random(rates, items, seed)))
        assert (choice.document(), choice.no_pick) == (None, reason)


def test_labels_that_are_all_the_same_support_no_pick():
    assert choice_of(votes_of(np.zeros((3, 200)), truth=0)).no_pick == "one_true_label"


def test_the_lead_of_the_best_of_many_equal_judges_is_not_shown():
    choices = [choice_of(erring(at_random([0.2] * 12, 100, seed))) for seed in range(3)]
    assert not any(choice.recommendation.leads_panel for choice in choices)


def test_the_provisional_pick_is_the_cheapest_within_the_margin_of_the_best():
    grid = repeated((46, [0, 0, 0]), (2, [1, 1, 0]), (2, [0, 1, 0]))
    assert advice(choice_of(erring(grid, cost=PRICES))) == ("provisional", "j0 alone")


def test_without_prices_calls_count_and_the_better_match_breaks_the_tie():
    choice = choice_of(erring(repeated((980, [0, 0, 0]), (10, [1, 0, 0]), (10, [0, 1, 0]))))
    assert (advice(choice), choice.in_dollars) == (("shown", "j2 alone"), False)


def test_few_items_give_a_provisional_pick_and_name_the_cascade_that_equals_the_panel():
    choice = choice_of(erring(repeated((9, [0, 0, 0]), (1, [0, 0, 1])), cost=PRICES))
    assert advice(choice) == ("provisional", "j1 alone")
    assert choice.recommendation.saving.replayed.policy.name == "the cascade of j0 and j1 (then j2)"
    assert choice.document()["more_items"] > 59


def test_where_every_single_judge_falls_short_the_cascade_is_the_advice():
    grid = repeated((70, [0, 0, 0]), (10, [1, 0, 0]), (10, [0, 1, 0]), (10, [0, 0, 1]))
    choice = choice_of(erring(grid, cost=PRICES))
    assert advice(choice) == ("shown", "the cascade of j0 and j1 (then j2)")
    assert choice.recommendation.contender is None


def test_where_nothing_cheaper_comes_close_the_whole_panel_stays():
    grid = repeated(*((20, np.isin(range(5), [a, b])) for a in range(5) for b in range(a)))
    assert choice_of(erring(grid)).status == "whole_panel"


def test_without_a_truth_every_flip_counts_against_a_policy():
    grid = repeated((900, [0, 0, 0]), (90, [0, 1, 0]), (10, [1, 0, 0]))
    choice = choice_of(erring(grid, labelled=False, cost=PRICES))
    assert advice(choice) == ("shown", "j0 alone")
    assert (choice.pick.match.value, choice.pick.score.value) == (None, 0.99)


def test_a_judge_asked_only_about_disputes_is_never_recommended():
    choice = choice_of(erring(repeated((700, [0, 0, NOT_ASKED]), (150, [0, 1, 0]), (150, [1, 0, 0]))))
    assert [each.finding for each in choice.tested[:3]] == ["short", "short", "thin"]
    assert choice.status == "whole_panel"


def test_a_far_better_judge_with_gaps_is_a_provisional_pick():
    grid = at_random([0.3, 0.3, 0.02], 400).astype(int)
    grid[1], grid[2, 200:] = grid[0], NOT_ASKED
    assert advice(choice_of(erring(grid))) == ("provisional", "j2 alone")


def test_a_judge_that_saw_only_easy_items_is_not_picked():
    grid = repeated((200, [0, 0]), (170, [0, NOT_ASKED]), (30, [1, NOT_ASKED]))
    assert advice(choice_of(erring(grid, cost=[[9], [1]]))) == ("shown", "j0 alone")


def test_missing_prices_and_missing_votes_make_no_judge_cheap():
    grid, cost = np.zeros((3, 200)), np.repeat([[2.0], [2.1], [2.2]], 200, axis=1)
    grid[1, :30], cost[2, :150] = NOT_ASKED, np.nan
    assert advice(choice_of(erring(grid, cost=cost))) == ("shown", "j0 alone")


def test_a_judge_with_no_price_at_all_turns_the_cost_into_calls():
    assert not choice_of(erring(np.zeros((3, 5)), cost=[[1], [np.nan], [1]])).in_dollars


def test_above_eight_judges_the_best_are_tried_but_not_a_lucky_newcomer():
    grid = (np.arange(100) < np.arange(10, 0, -1)[:, None]).astype(int)
    grid[0] = [0, 0] + [NOT_ASKED] * 98
    tried = {each.replayed.policy.judges[0].id for each in choice_of(erring(grid)).tested[:-1]}
    assert tried == {f"j{judge}" for judge in range(2, 10)}


def test_a_shortlist_is_tested_as_strictly_as_all_that_it_was_picked_from():
    eight, sixteen = (choice_of(erring(np.zeros((judges, 200)))).tested[0].p for judges in (8, 16))
    assert sixteen == pytest.approx(2 * eight, rel=0.01)


def test_clusters_make_a_policy_harder_to_show():
    votes = erring(repeated((490, [0, 0]), (10, [0, 1])), cost=[[9], [1]])
    assert advice(choice_of(votes)) == ("shown", "j1 alone")
    assert advice(choice_of(replace(votes, clusters=np.arange(500) // 10))) != ("shown", "j1 alone")


def test_made_up_teams_get_advice_and_none_of_it_is_bad():
    counts = tally(FAMILIES[0], 6)
    assert counts["shown"] >= 3
    assert counts["bad shown"] + counts["bad provisional"] + counts["withheld"] == 0


def with_newcomers(errors, count, votes):
    """Adds judges who each saw so many different items, and were always right."""
    rows = np.full((count, errors.shape[1]), NOT_ASKED)
    for index, row in enumerate(rows):
        row[index * votes : (index + 1) * votes] = 0
    return np.vstack([errors, rows])


def references(choice):
    compared = [each.reference for tested in choice.tested for each in tested.comparisons]
    return {policy.judges[0].id for policy in compared if policy.rule == "single"}


@pytest.mark.parametrize(("count", "votes"), [(1, 20), (1, 35), (12, 20), (12, 35)])
def test_thin_raters_are_neither_compared_with_nor_picked_and_displace_nobody(count, votes):
    errors = np.random.default_rng(1).random((3, 2000)) < [[0.02], [0.2], [0.2]]
    choice = choice_of(erring(with_newcomers(errors, count, votes)))
    assert references(choice) <= {"j0", "j1", "j2"}
    assert (choice.status, choice.pick.policy.name) == ("shown", "j0 alone")


def test_a_sparse_judge_that_is_shown_to_beat_the_panel_is_compared_with():
    errors = np.random.default_rng(1).random((3, 2000)) < 0.35
    choice = choice_of(erring(with_newcomers(errors, 1, 200)))
    assert "j3" in references(choice)
    assert {each.finding for each in choice.tested if each.replayed.policy.then} == {"short", "thin"}
