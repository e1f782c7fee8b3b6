import pytest

from site_builder import ContentError, report
from tests.studies.ensembles.doubts.tables import doubts, panel


def both_orders(sides=("A", "B"), orders=("AB", "BA"), *, by_position=True, tie=None, biased=False):
    """Two judges are right 85% of the time in each order. A `biased` third always picks the first."""
    truth, votes = panel(judges=4, accuracy=0.85, labels=sides)
    other, rows = dict(zip(sides, sides[::-1], strict=True)), []
    for item, gold in enumerate(truth):
        answers = {"x": (votes["a"][item], votes["b"][item]), "y": (votes["c"][item], votes["d"][item])}
        for judge, (first, second) in {**answers, **({"z": sides} if biased else {})}.items():
            labels = (
                (tie, tie) if tie and item % 10 == 0 else (first, other[second] if by_position else second)
            )
            rows += [
                {"item": item, "judge": judge, "order": order, "label": label, "gold": gold}
                for order, label in zip(orders, labels, strict=True)
            ]
    return rows


def entry(rows, **options):
    return report(rows, **options).results["ensembles"]["votes"]


@pytest.mark.parametrize(
    "shape",
    [
        {},
        {"tie": "tie"},
        {"sides": (1, 2), "orders": ("original", "swapped")},
        {"sides": ("model_a", "model_b"), "orders": ("normal", "flipped"), "tie": "tie (bothbad)"},
        {"sides": ("A>B", "B>A"), "orders": (0, 1), "tie": "A=B"},
        {"sides": (-1, 1), "orders": ("unswapped", "swapped"), "tie": "0"},
    ],
)
def test_labels_by_position_are_doubted_and_turned_back(shape):
    assert "“--labels-by position”" in doubts(entry(both_orders(**shape)))["swapped_labels"]
    turned = entry(both_orders(**shape), labels_by="position")
    assert turned == entry(both_orders(**shape, by_position=False))
    assert not doubts(turned)


def test_position_bias_is_a_finding_and_no_doubt():
    found = entry(both_orders(by_position=False, biased=True))
    assert found["judges"]["z"]["order_consistency"]["value"] == 0
    assert not doubts(found)


def test_turning_labels_that_name_answers_is_doubted_too():
    found = entry(both_orders(by_position=False), labels_by="position")
    assert "“--labels-by answer”" in doubts(found)["swapped_labels"]


def test_an_order_of_three_is_undone():
    shown = [("ABC", "B"), ("BCA", "A"), ("CAB", "C")]
    rows = [{"item": "q", "judge": "x", "order": order, "label": label} for order, label in shown]
    assert entry(rows, labels_by="position")["judges"]["x"]["order_consistency"]["value"] == 1


@pytest.mark.parametrize(
    ("shape", "says"),
    [
        ({"orders": (0, 1), "sides": (1, 2), "tie": "0"}, "name the two positions"),
        ({"orders": ("", "x")}, "is swapped"),
    ],
)
def test_what_cannot_be_turned_back_is_refused(shape, says):
    with pytest.raises(ContentError, match=says):
        entry(both_orders(**shape), labels_by="position")


def test_labels_by_position_need_an_order():
    with pytest.raises(ContentError, match="--order-column"):
        entry([("q", "x", "A")], labels_by="position")


@pytest.mark.parametrize(("by_position", "codes"), [(True, ["swapped_labels"]), (False, [])])
def test_one_order_an_item_is_checked_against_the_truth(by_position, codes):
    rows = [
        row for row in both_orders(by_position=by_position) if row["order"] == ("AB", "BA")[row["item"] % 2]
    ]
    assert list(doubts(entry(rows))) == codes
