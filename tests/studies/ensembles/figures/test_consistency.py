import pytest

from site_builder.tables import Given
from tests.studies.ensembles.studies import judge, result, vote


def repeated(rows, **calls):
    """One judge. Each row has a label for each of `calls`, which are runs, orders or both."""
    settings = [dict(zip(calls, values, strict=True)) for values in zip(*calls.values(), strict=True)]
    votes = [
        vote(f"q{n}", "a", None if label == "!" else label, **call)
        for n, row in enumerate(rows)
        for label, call in zip(row, settings, strict=True)
        if label != "-"
    ]
    return result(Given(votes[::-1]))


def test_the_lowest_run_is_the_vote_even_if_it_failed():
    found = repeated(["!x", "xy", "-y"], run=[2, 10])
    votes = {each.id: each.votes[0].label for each in found.evidence.items(range(3))}
    assert votes == {"q0": None, "q1": "x", "q2": "y"}
    assert (judge(found, "a").failed, judge(found, "a").calls) == (1, 5)


def test_an_item_is_steady_if_every_usable_later_run_repeats_the_vote():
    runs = judge(repeated(["xxx", "xxy", "x!x", "!xx", "x--"], run=[1, 2, 3]), "a").consistency.runs
    assert (runs.hits, runs.n) == (2, 3)


def test_runs_and_orders_are_kept_apart():
    found = judge(
        repeated(["AABA", "ABAB"], run=[1, 2, 1, 2], order=["AB", "AB", "BA", "BA"]), "a"
    ).consistency
    assert [(each.hits, each.n) for each in (found.runs, found.orders)] == [(1, 2), (1, 2)]


@pytest.mark.parametrize(
    ("rows", "orders", "towards", "shown"),
    [
        (["AB"] * 9 + ["BA", "AA"], ["AB", "BA"], "the one shown first", True),
        (["BA"] * 9, ["a,b", "b,a"], "the one shown last", True),
        (["AB", "AB", "BA"], ["AB", "BA"], "the one shown first", False),
        (["AB"] * 9, ["plain", "swapped"], "A in order plain and B in order swapped", True),
    ],
)
def test_a_judge_leans_to_where_its_flips_go(rows, orders, towards, shown):
    position_bias = judge(repeated(rows, order=orders), "a").consistency.position_bias
    assert (position_bias.towards, position_bias.significant) == (towards, shown)
