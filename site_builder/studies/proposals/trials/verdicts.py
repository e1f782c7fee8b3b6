"""One rule, held against its sample."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal

from site_builder.core.expressions import Rule, Undefined
from site_builder.core.phrasing import counted
from site_builder.studies.proposals.trials.power import Power, power
from site_builder.studies.proposals.trials.reading import Claim
from site_builder.studies.proposals.trials.replays import Pair
from site_builder.studies.proposals.trials.sampling import Sample, sample


@dataclass(frozen=True)
class Figure:
    """A part of a rule as it is written, and its value. `edges` are the numbers that it is compared with."""

    text: str
    value: Decimal
    edges: tuple[Decimal, ...] = ()


@dataclass(frozen=True)
class Finding:
    """`holds` is None where there is not enough data, and `lack` then says why.

    `figures` of a short sample are those so far. Only a falsifier has a `power`.
    """

    says: str
    rule: str
    among: str
    holds: bool | None
    lack: str
    found: int
    missing: int
    left_out: int
    figures: tuple[Figure, ...]
    power: Power | None = None


def find(claim: Claim, pairs: Sequence[Pair], noun: str, *, with_power: bool = False) -> Finding:
    drawn, holds = sample(claim, pairs), None
    if not (lack := _lack(drawn, noun)):
        try:
            holds = claim.that.holds({"n": len(drawn.rows)}, drawn.rows)
        except Undefined as error:
            lack = f"The rule has no value, since {error}."
    size = claim.among.first or max(drawn.found, drawn.wanted)
    return Finding(
        claim.says,
        claim.that.text,
        _in_words(claim, noun),
        holds,
        lack,
        drawn.found,
        drawn.missing,
        drawn.left_out,
        tuple(_figures(claim.that, drawn)) if drawn.rows and not drawn.waiting else (),
        power(claim, size) if with_power else None,
    )


def _lack(drawn: Sample, noun: str) -> str:
    said = []
    if drawn.missing:
        more = counted(drawn.missing, f"{noun} is", f"{noun}s are")
        said.append(f"It has {drawn.found:,} of the {drawn.wanted:,} that it needs: {more} missing.")
    if drawn.waiting:
        said.append(
            f"{counted(drawn.waiting, f'{noun} waits', f'{noun}s wait')} for calls that are not recorded."
        )
    return " ".join(said)


def _in_words(claim: Claim, noun: str) -> str:
    among, where = claim.among, f" where {claim.where.text}" if claim.where else ""
    if among.first is None:
        return f"all {noun}s{where}" + (f", at least {among.at_least:,}" if among.at_least else "")
    group = f"{counted(among.first, noun)}{where}"
    if among.against == "previous":
        return f"{group} with the change, against the {among.first:,} before them without it"
    return f"the first {group}"


def _figures(rule: Rule, drawn: Sample) -> Iterator[Figure]:
    shown = set()
    for node, edges in _parts(rule, rule.tree):
        with suppress(Undefined):
            value = replace(rule, tree=node).evaluate({"n": len(drawn.rows)}, drawn.rows)
            text = ast.get_source_segment(rule.text, node) or ""
            if isinstance(value, Decimal) and text not in shown:
                shown.add(text)
                yield Figure(text, value, edges)


def _parts(rule: Rule, node: ast.AST) -> Iterator[tuple[ast.expr, tuple[Decimal, ...]]]:
    """Each aggregate of a rule, and each computed side of its comparisons."""
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in rule.aggregates:
        yield node, ()
    elif isinstance(node, ast.Compare):
        sides = [node.left, *node.comparators]
        values = [side.value for side in sides if isinstance(side, ast.Constant)]
        edges = tuple(Decimal(value) for value in values if isinstance(value, int | Decimal))
        for side in sides:
            if inner := list(_parts(rule, side)):
                yield from (part for part in inner if part[0] is not side)
                yield side, edges
    elif not isinstance(node, ast.ListComp | ast.GeneratorExp):
        for child in ast.iter_child_nodes(node):
            yield from _parts(rule, child)
