from typing import get_args

import pytest

from site_builder.studies.ensembles.advice import wording
from site_builder.studies.ensembles.advice.next_step import Action, Step
from site_builder.studies.ensembles.review import Backlog
from tests.studies.ensembles.advice.test_advice import GOOD_PANEL, table


def with_ties(count):
    """Judge a is always right, and b differs on `count` items."""
    return table("truth,a,b", (200, "x,x,x"), (200, "y,y,y"), (count, "x,x,y"))


def with_suspects(count):
    return table("truth,a,b", (200, "x,x,x"), (200, "y,y,y"), (count, "x,y,y"))


@pytest.mark.parametrize(
    ("votes", "settings", "expected"),
    [
        (table("a", (50, "x"), (50, "y")), "", [Step("label_all", 100)]),
        (table("a", (50, "x"), (51, "y")), "", [Step("label_sample", 100)]),
        (table("truth,a", (20, "x,x"), (20, "y,y")), "", [Step("label_to_narrow_match", 60)]),
        (table("a,b", *((1, f"{i}.5,{i}.25") for i in range(30))), "", [Step("label_all", 30)]),
        (GOOD_PANEL, "", [Step("adopt_policy")]),
        (GOOD_PANEL, "policy: {rule: single, judges: [a]}", []),
        (with_ties(5), "", [Step("adopt_policy")]),
        (with_suspects(50), "", [Step("review", backlog=Backlog(suspects=50)), Step("adopt_policy")]),
        (with_suspects(51), "", [Step("adopt_policy")]),
        (
            table("truth,a,b,c,d,e,f,g,h,i", (200, ",".join("x" * 10)), (200, ",".join("y" * 10))),
            "",
            [Step("adopt_and_monitor")],
        ),
    ],
    ids=lambda value: "-".join(step.action for step in value) if isinstance(value, list) else "",
)
def test_the_next_steps(result, votes, settings, expected):
    assert list(result(votes, settings).advice.next_steps) == expected


def test_a_long_review_is_the_step_only_when_there_is_no_other(result):
    steps = result(with_suspects(51), "policy: {rule: single, judges: [a]}").advice.next_steps
    assert steps == (Step("review", backlog=Backlog(suspects=51)),)


def test_a_provisional_choice_asks_for_the_labels_that_would_settle_it(result):
    found = result(table("truth,a,b", (20, "x,x,x"), (20, "y,y,y")))
    more = found.document()["recommendation"]["more_items"]
    assert found.advice.next_steps == (Step("label_to_settle_choice", more),)


@pytest.mark.parametrize(("suspects", "advised"), [(5, True), (15, False)])
def test_rechecking_is_not_advised_where_a_fifth_of_the_labels_are_suspect(result, suspects, advised):
    found = result(table("truth,a,b", (25, "x,x,x"), (25, "y,y,y"), (suspects, "x,y,y")))
    assert any(step.backlog.suspects for step in found.advice.next_steps) == advised


def test_each_action_has_a_sentence_of_its_own():
    sentences = {wording.next_step([Step(action, 7, Backlog(ties=1))]) for action in get_args(Action)}
    assert len(sentences) == len(get_args(Action))


def test_two_steps_make_one_sentence():
    steps = [Step("review", backlog=Backlog(ties=2, suspects=1)), Step("label_to_narrow_match", 60)]
    assert wording.next_step(steps) == (
        "The cheapest next step is to rule on 2 ties and recheck 1 suspect label, "
        "and after that to label 60 more items, to know the score within 10 points."
    )
