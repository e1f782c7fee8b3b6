from decimal import Decimal

import pytest

from site_builder.core.values import Estimate
from site_builder.stats.sample_size import items_to_settle

EDGES = Decimal("0.8"), Decimal("0.6"), Decimal("0.4")


@pytest.mark.parametrize(
    ("estimate", "more"),
    [
        (Estimate(0.7, 0.5, 0.75, 10), 30),
        (Estimate(0.75, 0.45, 0.9, 10), 80),
        (Estimate(0.7, 0.6, 0.79, 10), 0),
        (Estimate(0.7, 0.65, 0.8, 10), 1),
        (Estimate(0.6, 0.5, 0.7, 10), None),
        (Estimate(0.7, n=10), None),
        (Estimate.undefined("nothing overlaps"), None),
    ],
)
def test_halving_the_reach_takes_four_times_the_items(estimate, more):
    assert items_to_settle(estimate, EDGES) == more
