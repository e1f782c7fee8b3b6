import numpy as np
import pytest

from site_builder.studies.ensembles.advice.bit_votes import NOT_ASKED
from tests.benchmarks.policy_errors import BAD, GOAL, GOOD, share_shown
from tests.studies.ensembles.advice.grids import choice_of, repeated, votes_of

PRICES = [[3], [1], [6]]


def advice(choice):
    return choice.status, choice.pick.policy.name


def test_the_cheapest_policy_that_is_shown_wins_over_a_better_one():
    choice = choice_of(votes_of(repeated((990, [0, 0, 0]), (10, [0, 1, 0])), truth=0, cost=PRICES))
    assert advice(choice) == ("shown", "j1 alone")
    assert choice.share(choice.pick) == pytest.approx(0.1)
    assert choice.clearly_better.policy.name == "j0 alone"


def test_a_better_policy_is_named_beside_a_pick_that_is_never_right():
    choice = choice_of(votes_of(repeated((200, [0, 1, 1])), truth=0, cost=PRICES))
    assert (advice(choice), choice.clearly_better.policy.name) == (("shown", "j1 alone"), "j0 alone")


def test_without_prices_calls_count_and_the_better_match_breaks_the_tie():
    choice = choice_of(votes_of(repeated((980, [0, 0, 0]), (10, [1, 0, 0]), (10, [0, 1, 0])), truth=0))
    assert (advice(choice), choice.in_dollars) == (("shown", "j2 alone"), False)


def test_few_items_give_a_provisional_pick_and_a_cascade_that_needs_no_test():
    choice = choice_of(votes_of(repeated((9, [0, 0, 0]), (1, [0, 0, 1])), truth=0, cost=PRICES))
    assert advice(choice) == ("provisional", "j1 alone")
    assert (choice.finding(choice.safe), choice.safe.policy.name) == (
        "same",
        "the cascade of j0 and j1 (then j2)",
    )
    assert choice.document()["more_items"] > 59


def test_where_every_single_judge_falls_short_the_cascade_is_the_advice():
    grid = repeated((7, [0, 0, 0]), (1, [1, 0, 0]), (1, [0, 1, 0]), (1, [0, 0, 1]))
    choice = choice_of(votes_of(grid, truth=0, cost=PRICES))
    assert (advice(choice), choice.contender) == (("shown", "the cascade of j0 and j1 (then j2)"), None)


def test_where_nothing_cheaper_comes_close_the_whole_panel_stays():
    grid = repeated(*((20, np.isin(range(5), [a, b])) for a in range(5) for b in range(a)))
    assert choice_of(votes_of(grid, truth=0)).status == "whole_panel"


def test_without_a_truth_every_flip_counts_against_a_policy():
    choice = choice_of(votes_of(repeated((900, [0, 0, 0]), (90, [0, 1, 0]), (10, [1, 0, 0])), cost=PRICES))
    assert advice(choice) == ("shown", "j0 alone")
    assert (choice.pick.match.value, choice.pick.score.value) == (None, 0.99)


def test_a_judge_asked_only_about_disputes_is_never_recommended():
    grid = repeated((700, [0, 0, NOT_ASKED]), (150, [0, 1, 0]), (150, [1, 0, 0]))
    choice = choice_of(votes_of(grid, truth=0))
    assert [each.finding for each in choice.tested[:3]] == ["short", "short", "thin"]
    assert choice.status == "whole_panel"


def test_missing_prices_and_missing_votes_make_no_judge_cheap():
    grid, cost = np.zeros((3, 200)), np.repeat([[2.0], [2.1], [2.2]], 200, axis=1)
    grid[1, :30], cost[2, :150] = NOT_ASKED, np.nan
    assert advice(choice_of(votes_of(grid, truth=0, cost=cost))) == ("shown", "j0 alone")


def test_a_judge_with_no_price_at_all_turns_the_cost_into_calls():
    assert not choice_of(votes_of(np.zeros((3, 5)), truth=0, cost=[[1], [np.nan], [1]])).in_dollars


def test_above_eight_judges_the_best_are_tried_but_not_a_lucky_newcomer():
    grid = (np.arange(100) < np.arange(10, 0, -1)[:, None]).astype(int)
    grid[0] = [0, 0] + [NOT_ASKED] * 98
    tried = {each.replayed.policy.judges[0].id for each in choice_of(votes_of(grid, truth=0)).tested}
    assert tried == {f"j{judge}" for judge in range(2, 10)}


def test_a_shortlist_is_tested_as_strictly_as_all_that_it_was_picked_from():
    eight, sixteen = (choice_of(votes_of(np.zeros((judges, 200)), truth=0)).tested[0].p for judges in (8, 16))
    assert sixteen == pytest.approx(2 * eight * 395 / 394)


@pytest.mark.parametrize("scenario", BAD[1:3], ids=lambda scenario: scenario.name)
def test_a_bad_policy_is_rarely_recommended_as_shown(scenario):
    assert share_shown(scenario, 200, trials=200) <= GOAL


def test_a_good_policy_is_shown_given_enough_items():
    assert share_shown(GOOD, 500, trials=30) > 0.9
