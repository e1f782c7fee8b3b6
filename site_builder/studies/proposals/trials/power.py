"""The power of a falsifier: the probability that it fires, for a range of true effect sizes."""

from __future__ import annotations

import ast
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from statistics import NormalDist
from typing import Literal

from site_builder.core.expressions import Rule, Undefined
from site_builder.core.values import settled
from site_builder.stats.distributions import binomial_at_least
from site_builder.studies.proposals.trials.definition import BEFORE, Claim

_SHARES = (0.01, 0.05, 0.1, 0.2, 0.5, 0.8, 0.9, 0.95, 0.99)
_SUPERIORITIES = (0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.9)
_MAX_BINOMIAL_SIZE = 5_000
_MIN_MANN_WHITNEY_SIZE = 8
_U_STEPS = 600


@dataclass(frozen=True)
class Power:
    """`points` pairs each assumed true value with the probability that the rule fires on `size` items.

    For `binomial`, the true value is the share of items for which `terms[0]` is true. For `mann-whitney`,
    it is the probability that one item's `terms[0]` is lower than another item's `terms[1]`. The items are
    taken to be independent, which the page must say if they are `clustered`.
    """

    method: Literal["binomial", "mann-whitney"]
    terms: tuple[str, ...]
    size: int
    points: tuple[tuple[float, float], ...]
    clustered: bool = False


def power(claim: Claim, size: int, *, clustered: bool = False) -> Power | None:
    """The power of a claim on a sample of `size` items, or None if it cannot be computed.

    The rule must depend only on one count or share, or on one Mann-Whitney test of two separate groups.
    """
    rule = claim.that
    calls = [
        (node.func.id, tuple(ast.get_source_segment(rule.text, argument) or "" for argument in node.args))
        for node in ast.walk(rule.tree)
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in rule.aggregates
    ]
    functions, arguments = {name for name, _ in calls}, {terms for _, terms in calls}
    if len(arguments) != 1:
        return None
    (terms,) = arguments
    if functions <= {"count", "share"} and size <= _MAX_BINOMIAL_SIZE:
        return Power("binomial", terms, size, _binomial(rule, size), clustered)
    separate = claim.among.against == "previous" and sum(BEFORE in term for term in terms) == 1
    if functions == {"mann_whitney_p"} and separate and size >= _MIN_MANN_WHITNEY_SIZE:
        return Power("mann-whitney", terms, size, _mann_whitney(rule, size), clustered)
    return None


def _fires(rule: Rule, size: int, suppositions: Iterable[Mapping[str, Decimal]]) -> Iterator[bool]:
    """For each mapping of aggregate names to assumed values, whether the rule is true with those values."""
    values: dict[str, Decimal] = {}
    supposing = replace(
        rule, aggregates={name: lambda *_, name=name: values[name] for name in rule.aggregates}
    )
    for supposed in suppositions:
        values.update(supposed)
        try:
            yield supposing.holds({"n": size})
        except Undefined:
            yield False


def _true_ranges(fires: Iterable[bool]) -> list[tuple[int, int]]:
    """The half-open index range (start, stop) of each run of consecutive true values."""
    padded = [False, *fires, False]
    edges = [index for index in range(len(padded) - 1) if padded[index] != padded[index + 1]]
    return list(zip(edges[::2], edges[1::2], strict=True))


def _binomial(rule: Rule, size: int) -> tuple[tuple[float, float], ...]:
    """Exact power: the binomial probability of the counts, out of `size`, at which the rule fires."""
    counts = map(Decimal, range(size + 1))
    ranges = _true_ranges(_fires(rule, size, ({"count": k, "share": k / size} for k in counts)))
    return tuple(
        (p, math.fsum(binomial_at_least(a, size, p) - binomial_at_least(b, size, p) for a, b in ranges))
        for p in _SHARES
    )


def _mann_whitney(rule: Rule, size: int) -> tuple[tuple[float, float], ...]:
    """Approximate power for two groups of `size` items, treating U / size² as normal and ignoring ties."""
    null = NormalDist(0.5, _u_sd(0.5, size))
    # The grid spans six standard deviations on each side of the null. Its end steps take in the tails.
    cuts = [0.5 + null.stdev * 12 * (step / _U_STEPS - 0.5) for step in range(_U_STEPS + 1)]
    middles = [(cuts[step] + cuts[step + 1]) / 2 for step in range(_U_STEPS)]
    ranges = _true_ranges(_fires(rule, size, ({"mann_whitney_p": settled(1 - null.cdf(u))} for u in middles)))
    cuts[0], cuts[-1] = -math.inf, math.inf
    truths = {theta: NormalDist(theta, _u_sd(theta, size)) for theta in _SUPERIORITIES}
    return tuple(
        (theta, math.fsum(u.cdf(cuts[b]) - u.cdf(cuts[a]) for a, b in ranges)) for theta, u in truths.items()
    )


def _u_sd(theta: float, size: int) -> float:
    """The standard deviation of U / size², by Newcombe's form of Hanley and McNeil's variance.

    `theta` is the true probability that a value of one group is lower than a value of the other.
    """
    shared = (1 - theta) / (2 - theta) + theta / (1 + theta)
    return math.sqrt(theta * (1 - theta) * (1 + (size - 1) * shared)) / size
