"""How often a falsifier would fire, were the truth this or that. It is read off the rule's own form."""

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
from site_builder.studies.proposals.trials.reading import BEFORE, Claim

_SHARES = (0.01, 0.05, 0.1, 0.2, 0.5, 0.8, 0.9, 0.95, 0.99)
_SUPERIORITIES = (0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.9)
_MOST_COUNTED = 5_000
_FEWEST_RANKED = 8
_U_STEPS = 600


@dataclass(frozen=True)
class Power:
    """`points` pair a supposed truth with the chance that the rule fires on a sample of `size`.

    For a `binomial`, the truth is the share of items of which `terms[0]` holds. For a `mann-whitney`,
    it is the chance that one item's `terms[0]` is lower than another's `terms[1]`.
    """

    method: Literal["binomial", "mann-whitney"]
    terms: tuple[str, ...]
    size: int
    points: tuple[tuple[float, float], ...]


def power(claim: Claim, size: int) -> Power | None:
    """None unless the rule hangs on one count, or on one Mann-Whitney test of two separate groups."""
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
    if functions <= {"count", "share"} and size <= _MOST_COUNTED:
        return Power("binomial", terms, size, _binomial(rule, size))
    separate = claim.among.against == "previous" and sum(BEFORE in term for term in terms) == 1
    if functions == {"mann_whitney_p"} and separate and size >= _FEWEST_RANKED:
        return Power("mann-whitney", terms, size, _ranked(rule, size))
    return None


def _fires(rule: Rule, size: int, suppositions: Iterable[Mapping[str, Decimal]]) -> Iterator[bool]:
    """Whether the rule holds, were its aggregates to have each of these sets of values."""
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


def _stretches(fires: Iterable[bool]) -> list[tuple[int, int]]:
    """Each unbroken stretch of places that fire, from its first up to one past its last."""
    padded = [False, *fires, False]
    edges = [place for place in range(len(padded) - 1) if padded[place] != padded[place + 1]]
    return list(zip(edges[::2], edges[1::2], strict=True))


def _binomial(rule: Rule, size: int) -> tuple[tuple[float, float], ...]:
    counts = map(Decimal, range(size + 1))
    stretches = _stretches(_fires(rule, size, ({"count": k, "share": k / size} for k in counts)))
    return tuple(
        (p, math.fsum(binomial_at_least(a, size, p) - binomial_at_least(b, size, p) for a, b in stretches))
        for p in _SHARES
    )


def _ranked(rule: Rule, size: int) -> tuple[tuple[float, float], ...]:
    """U as a share of all pairs is taken as normal, with Newcombe's form of Hanley and McNeil's variance."""
    null = NormalDist(0.5, _u_deviation(0.5, size))
    # Steps reach six deviations to either side of no difference. The outermost stand for all beyond them.
    cuts = [0.5 + null.stdev * 12 * (step / _U_STEPS - 0.5) for step in range(_U_STEPS + 1)]
    middles = [(cuts[step] + cuts[step + 1]) / 2 for step in range(_U_STEPS)]
    stretches = _stretches(
        _fires(rule, size, ({"mann_whitney_p": settled(1 - null.cdf(u))} for u in middles))
    )
    cuts[0], cuts[-1] = -math.inf, math.inf
    truths = {theta: NormalDist(theta, _u_deviation(theta, size)) for theta in _SUPERIORITIES}
    return tuple(
        (theta, math.fsum(u.cdf(cuts[b]) - u.cdf(cuts[a]) for a, b in stretches))
        for theta, u in truths.items()
    )


def _u_deviation(theta: float, size: int) -> float:
    shared = (1 - theta) / (2 - theta) + theta / (1 + theta)
    return math.sqrt(theta * (1 - theta) * (1 + (size - 1) * shared)) / size
