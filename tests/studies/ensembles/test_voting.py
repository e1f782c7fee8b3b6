from collections import Counter

import pytest
from hypothesis import given as drawn
from hypothesis import strategies as st

from site_builder.studies.ensembles import outcomes
from site_builder.studies.ensembles.voting import decide
from site_builder.tables import Given
from tests.studies.ensembles.studies import context_of, result, study, vote

TIES = """
    truth  a      b      c
    no:F3  yes    no:F3  no:F4
    no:F4  no:F3  no:F4  no:F5
    yes    yes    yes    no:F1
    yes    yes    yes    yes
"""


@pytest.mark.parametrize(
    ("settings", "unresolved", "match"),
    [
        ({}, 2, 0.5),
        ({"judges": ["a", "b", "c"]}, 0, 0.5),
        ({"judges": ["b", "a", "c"]}, 0, 1),
        ({"judges": ["b", "a", "c"], "tie_break": "escalate-to-pm"}, 2, 0.5),
        ({"tie_break": "first-in-list"}, 0, 0.5),
    ],
)
def test_a_rule_moves_the_match_but_not_the_ties_or_the_verdicts(settings, unresolved, match):
    panel = result(TIES, **settings).document()["panel"]
    assert (panel["ties"], panel["unresolved"], panel["match"]["value"]) == (2, unresolved, match)
    assert panel["verdict_match"]["value"] == 1


def test_first_in_list_passes_over_a_first_judge_who_leads_nothing():
    assert outcomes(study("a b c d e\nx y z z y", judges=list("abcde")))[0].label == "y"


def test_the_order_is_credited_with_the_verdicts_that_hang_on_it():
    ties = result(TIES, context_of(b={"family": "acme"}), judges=["b", "a", "c"]).ties
    assert (ties.count, ties.on_verdict, ties.first_families) == (2, 1, [("the acme family", 2)])


@pytest.mark.parametrize(
    ("votes", "label", "tied"),
    [
        ("x ! ! -", None, False),
        ("x y ! !", None, False),
        ("x x ! !", None, False),
        ("x - - -", "x", False),
        ("x y ! -", "x", True),
    ],
)
def test_more_than_half_of_those_asked_must_be_usable(votes, label, tied):
    first = outcomes(study(f"a b c d\n{votes}\nx x y x", judges=list("abcd")))[0]
    assert (first.label, first.tied, first.escalated) == (label, tied, label is None)


def test_an_extra_judge_settles_only_by_joining_a_leader():
    votes = "a b e\nx y y\nx y z\nx y !\nx y -\nx x y"
    found = outcomes(study(votes, tie_break="extra-judge:e"))
    assert [each.label for each in found] == ["y", None, None, None, "x"]
    assert [each.calls for each in found] == [3, 3, 3, 2, 2]
    assert [each.pending for each in found] == [False, False, False, True, False]


def test_a_cascade_pays_for_its_third_judge_only_on_disputes_and_waits_for_it():
    labels = {"q1": "xxy", "q2": "xyy"}
    votes = [
        vote(item, name, label, cost_usd=cost, latency_ms=wait)
        for item, row in labels.items()
        for name, label, cost, wait in zip("abc", row, (1, 2, 4), (10, 30, 100), strict=True)
    ]
    found = result(Given(votes), policy={"rule": "cascade", "then": "c"}).panel
    assert (found.spend.usd, found.calls) == (10, 5)
    assert found.decision.latency.tolist() == [30, 130]


def test_an_item_that_only_a_person_saw_is_not_the_panels():
    panel = result("truth a b ann\nx x x x\ny - - y", humans=["ann"]).document()["panel"]
    assert (panel["match"]["n"], panel["unresolved"]) == (1, 0)


def naive(votes, rule, extra):
    asked = [each for each in votes if each != "-"]
    counts = Counter(each for each in asked if each != "!")
    if 2 * counts.total() <= len(asked):
        return None
    leaders = [label for label, count in counts.items() if count == max(counts.values())]
    if len(leaders) == 1 or rule == "first-in-list":
        return leaders[0]
    return naive([*votes, extra], "escalate", "-") if rule == "extra-judge" and extra not in "-!" else None


@drawn(
    st.lists(st.text("xyz-!", min_size=6, max_size=6), max_size=12),
    st.permutations(range(5)),
    st.integers(1, 5),
    st.sampled_from(["first-in-list", "escalate", "extra-judge"]),
)
def test_any_subset_is_decided_as_by_counting_on_paper(rows, order, size, rule):
    rows = ["xyzxyz", *(row for row in rows if set(row) != {"-"})]
    grid = "\n".join(" ".join(row) for row in ["abcdef", *rows])
    votes = study(grid, judges=list("abcde"), tie_break="extra-judge:f").criteria[0].votes
    decision = decide(votes, order[:size], rule)
    by_item = {name: decision.name(item) for item, name in enumerate(votes.items)}
    assert by_item == {
        f"q{n}": naive([row[j] for j in order[:size]], rule, row[5]) for n, row in enumerate(rows, 1)
    }
    if size == 3:
        cascade = decide(votes, order[:3], rule, then=order[1])
        assert cascade.label.tolist() == decision.label.tolist()
