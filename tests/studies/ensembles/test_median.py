import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from site_builder.core.problems import ContentError
from site_builder.studies.ensembles.votes import NONE
from site_builder.studies.ensembles.voting import decide
from tests.studies.ensembles.advice.grids import numbers, votes_of

SPLIT = "item,truth,a,b,c\nq1,2,1,2,5\nq2,4,4,4,1\n"


@given(st.integers(0, 10**6), st.integers(1, 6))
def test_the_median_is_numpys_rounded_to_the_scale(seed, judges):
    grid = np.random.default_rng(seed).integers(NONE, 7, (judges, 20))
    votes = votes_of(grid, scale=numbers(*range(7)))
    usable = [column[column != NONE] for column in grid.T]
    expected = [round(np.median(own)) if 2 * len(own) > judges else NONE for own in usable]
    assert decide(votes, votes.panel, "escalate", pooling="median").label.tolist() == expected


def test_halfway_is_by_value_on_an_uneven_scale():
    votes = votes_of([[0], [4]], scale=numbers(1, 2, 3, 6, 10))
    assert decide(votes, votes.panel, "escalate", pooling="median").name(0) == "6"


@pytest.mark.parametrize(
    ("settings", "match", "unresolved"),
    [
        ("", 1, 0),
        ("policy: {rule: majority}", 0.5, 1),
        ("tie_break: escalate", 0.5, 1),
        ("tie_break: escalate\npolicy: {rule: median}", 1, 0),
    ],
)
def test_an_ordered_scale_takes_the_median_unless_a_majority_is_asked_for(
    result, settings, match, unresolved
):
    panel = result(SPLIT, settings).document()["panel"]
    assert (panel["match"]["value"], panel["unresolved"], panel["ties"]) == (match, unresolved, 1)


def test_a_ruling_on_a_tie_stands_over_the_median(result, context):
    found = result(SPLIT, rulings="item,label\nq1,5\n")
    assert (found.panel.decision.name(0), found.ties.ruled, list(context.problems)) == ("5", 1, [])


def test_labels_without_an_order_have_no_median(result):
    with pytest.raises(ContentError, match="a median needs labels that have an order"):
        result("item,a,b\nq1,x,y\nq2,y,y\n", "policy: {rule: median}")
