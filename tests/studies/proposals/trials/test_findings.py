"""The example's own two tie-break cards, driven to each outcome on made-up scores."""

import pytest

from tests.studies.proposals.cards import example_trial, figures, tried
from tests.studies.scorings.made_up import rows, write_scoring


def third_judge_scores(repeats, others):
    """Each IQR is exactly 1.5. A repeat is exactly 0.5 from the median, and the others just past that."""
    totals = [6.5] * repeats + [6.51] * others
    return rows("calm", [6, 6, 6]) + [
        r for n, t in enumerate(totals) for r in rows(f"c{n}", [4, 6, 7], third=[t])
    ]


@pytest.mark.parametrize(
    ("repeats", "others", "verdict", "missing"),
    [
        (12, 3, "survived", 0),
        (13, 2, "falsified", 0),
        (14, 0, "not_enough_data", 1),
        (0, 14, "not_enough_data", 1),
    ],
)
def test_the_third_judge_falsifier(write, example, repeats, others, verdict, missing):
    write_scoring(write, third_judge_scores(repeats, others))
    trial = example_trial(write, example, "third-judge")
    assert (trial.falsifier, trial.falsifiers[0].missing) == (verdict, missing)
    assert [*figures(trial.falsifiers[0]).values()] == [repeats]


def test_only_the_first_fifteen_count(write, example):
    write_scoring(write, third_judge_scores(12, 3) + rows("late", [4, 6, 7], third=[6]))
    assert example_trial(write, example, "third-judge").falsifier == "survived"


def test_an_unrecorded_call_holds_up_only_the_rules_that_it_could_enter(write, example):
    write_scoring(write, rows("early", [4, 6, 7]) + third_judge_scores(0, 15))
    trial = example_trial(write, example, "third-judge")
    assert (trial.falsifier, trial.effect, trial.changes) == ("not_enough_data", "not_enough_data", None)
    assert "1 candidate waits" in trial.falsifiers[0].shortfall
    write_scoring(write, third_judge_scores(0, 15) + rows("late", [4, 6, 7]))
    trial = example_trial(write, example, "third-judge")
    assert (trial.falsifier, trial.effect) == ("survived", "not_enough_data")


def test_a_falsifier_can_stay_silent_while_the_effect_fails(write, example):
    write_scoring(write, third_judge_scores(0, 15))
    trial = example_trial(write, example, "third-judge")
    assert trial.finding == "it survives its falsifier but its expected effect is missed"


def disputed(count, third, start=0):
    """The last run has a spread of exactly 2, with the low judge above. Its midpoint gives an IQR of 0.5."""
    return [r for n in range(count) for r in rows(f"c{start + n}", [5, 5, 5], [5, 5, 7], [None, None, third])]


@pytest.mark.parametrize(
    ("count", "third", "verdict"), [(40, 0, "survived"), (40, 6, "falsified"), (39, 0, "not_enough_data")]
)
def test_the_spread_falsifier(write, example, count, third, verdict):
    write_scoring(write, disputed(count, third))
    trial = example_trial(write, example, "spread")
    assert (trial.falsifier, trial.falsifiers[0].missing) == (verdict, 40 - count)
    assert trial.falsifiers[1].holds is False


def test_the_earlier_twenty_are_read_without_the_change(write, example):
    write_scoring(write, rows("gap", [1, None, 1]) + disputed(20, None) + disputed(20, 5, start=20))
    test = example_trial(write, example, "spread").falsifiers[0]
    assert (test.holds, test.found, test.left_out) == (False, 40, 1)


@pytest.mark.parametrize(("fired", "calm", "holds"), [(6, 14, False), (5, 15, True), (1, 18, None)])
def test_the_spread_must_fire_on_a_tenth_of_runs(write, example, fired, calm, holds):
    write_scoring(write, disputed(fired, 5) + [r for n in range(calm) for r in rows(f"calm{n}", [5, 5, 5])])
    assert example_trial(write, example, "spread").falsifiers[1].holds is holds


@pytest.mark.parametrize(
    ("that", "among"), [("share(right) < 0.5", None), ("count(flipped) > 0", {"where": "iqr > 99"})]
)
def test_an_unknown_figure_or_an_empty_sample_never_survives(write, that, among):
    write_scoring(write, third_judge_scores(1, 1))
    assert tried(write, that, among).falsifier == "not_enough_data"


def test_each_aggregate_is_shown_with_its_value(write):
    write_scoring(write, [r for score in (1, 2, 6) for r in rows(f"c{score}", [score] * 3)])
    that = "total(median) / n > 0 and median(median) + sd(median) > lowest(median) - highest(median)"
    assert figures(tried(write, that, change={"iqr_penalty": 1}).falsifiers[0]) == pytest.approx(
        {
            "total(median)": 9,
            "total(median) / n": 3,
            "median(median)": 2,
            "sd(median)": 7**0.5,
            "median(median) + sd(median)": 2 + 7**0.5,
            "lowest(median)": 1,
            "highest(median)": 6,
            "lowest(median) - highest(median)": -5,
        }
    )


def test_a_rank_waits_for_items_outside_the_sample(write):
    write_scoring(write, rows("calm", [6] * 3) + rows("late", [4, 6, 7]))
    assert tried(write, "count(rank != rank_before) > 0", {"first": 1}).falsifier == "not_enough_data"
    assert tried(write, "count(flipped) > 0", {"first": 1}).falsifier == "survived"
