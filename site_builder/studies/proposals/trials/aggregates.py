"""The aggregate functions, such as `share` and `mean`, that a trial's rule can apply to its sample."""

import statistics
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from site_builder.core.expressions import Aggregate, Undefined, number
from site_builder.core.expressions.operations import truth
from site_builder.core.values import settled
from site_builder.stats import significance
from site_builder.stats.arrays import Codes
from site_builder.stats.clusters import mann_whitney_p

Values = Sequence[Any]


def _numbers(values: Values, least: int = 1) -> list[Decimal]:
    if len(values) < least:
        raise Undefined("it has too few items")
    return [number(value) for value in values]


def _count(condition: Values) -> Decimal:
    return Decimal(sum(map(truth, condition)))


def _mann_whitney(lower: Values, higher: Values) -> significance.MannWhitney:
    return significance.mann_whitney(_numbers(lower), _numbers(higher), "less")


def clustered_aggregates(clusters: Codes) -> dict[str, Aggregate]:
    """`AGGREGATES` with a cluster-aware Mann-Whitney test.

    `clusters` holds the cluster codes of the first sample, followed by those of the second.
    """

    def p_value(lower: Values, higher: Values) -> Decimal:
        first, second = (np.array(_numbers(values), dtype=float) for values in (lower, higher))
        return settled(mann_whitney_p(first, second, clusters))

    return {**AGGREGATES, "mann_whitney_p": p_value}


AGGREGATES: dict[str, Aggregate] = {
    "count": _count,
    "share": lambda condition: _count(condition) / len(condition),
    "total": lambda value: sum(_numbers(value), Decimal(0)),
    "mean": lambda value: statistics.mean(_numbers(value)),
    "median": lambda value: statistics.median(_numbers(value)),
    "sd": lambda value: statistics.stdev(_numbers(value, 2)),
    "lowest": lambda value: min(_numbers(value)),
    "highest": lambda value: max(_numbers(value)),
    "mann_whitney_p": lambda lower, higher: settled(_mann_whitney(lower, higher).p),
    "mann_whitney_u": lambda lower, higher: settled(_mann_whitney(lower, higher).u),
}
