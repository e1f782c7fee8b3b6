"""Checks one claim of a trial: selects its sample, evaluates its rule, and collects the values to show."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from site_builder.core.expressions import Rule, Undefined
from site_builder.core.phrasing import counted
from site_builder.stats.arrays import Codes
from site_builder.studies.proposals.trials.aggregates import clustered_aggregates
from site_builder.studies.proposals.trials.definition import Claim
from site_builder.studies.proposals.trials.kinds import RELATIVE_FIGURES
from site_builder.studies.proposals.trials.power import Power, power
from site_builder.studies.proposals.trials.replay import ItemPair, cluster_codes, rule_row


@dataclass(frozen=True)
class Sample:
    """The rows on which a rule is evaluated. The rule needs `wanted` items, and `found` were selected.

    `waiting` counts items that may join the sample once their calls are recorded. `left_out` counts items
    excluded for good because they lack a value. `clusters` has the cluster codes of the "before" values,
    followed by those of the "after" values.
    """

    rows: Sequence[Mapping[str, Any]]
    found: int
    wanted: int
    waiting: int
    left_out: int
    clusters: Codes | None

    @property
    def missing(self) -> int:
        return max(self.wanted - self.found, 0)


def _select_sample(claim: Claim, pairs: Sequence[ItemPair]) -> Sample:
    among, waiting, left_out = claim.among, 0, 0
    chosen: list[ItemPair] = []
    for pair in pairs:
        if among.first and len(chosen) == among.wanted:
            break
        if pair.waiting and not _serves_as_baseline(pair, claim, len(chosen)):
            waiting += 1
        elif pair.incomplete or (selected := _is_selected(pair, claim)) is None:
            left_out += 1
        elif selected:
            chosen.append(pair)
    if claim.figures & RELATIVE_FIGURES:
        # A rank depends on every item, including those outside the sample.
        waiting = sum(pair.waiting for pair in pairs)
    if among.against == "same":
        rows = [pair.row for pair in chosen]
        return Sample(rows, len(chosen), among.wanted, waiting, left_out, cluster_codes(chosen * 2))
    earlier, later = chosen[: among.first], chosen[among.first :]
    groups = zip(earlier, later, strict=True) if len(earlier) == len(later) else ()
    rows = [rule_row(old.before, new.after) for old, new in groups]
    return Sample(rows, len(chosen), among.wanted, waiting, left_out, cluster_codes(chosen))


def _serves_as_baseline(pair: ItemPair, claim: Claim, chosen: int) -> bool:
    """Whether an item that is still waiting for a call can join the earlier group of `against: previous`.

    That group needs only the results from before the change. `chosen` is the number of items selected so far.
    """
    earlier = claim.among.against == "previous" and 2 * chosen < claim.among.wanted
    return earlier and claim.where is None and pair.before.state == "ready"


def _is_selected(pair: ItemPair, claim: Claim) -> bool | None:
    try:
        return claim.where is None or claim.where.holds(pair.row)
    except Undefined:
        return None


@dataclass(frozen=True)
class RuleValue:
    """The source text and value of a subexpression of a rule. `edges` are the numbers it is compared with."""

    text: str
    value: Decimal
    edges: tuple[Decimal, ...] = ()


@dataclass(frozen=True)
class Finding:
    """The outcome of checking one claim.

    `holds` is None if there is not enough data; `shortfall` then says why, and `figures` are the values so
    far. `power` is computed only for falsifiers.
    """

    says: str
    rule: str
    among: str
    holds: bool | None
    shortfall: str
    found: int
    missing: int
    left_out: int
    figures: tuple[RuleValue, ...]
    power: Power | None = None


def check_claim(claim: Claim, pairs: Sequence[ItemPair], noun: str, *, with_power: bool = False) -> Finding:
    """Evaluate a claim on its sample of `pairs`. `noun` is the word for an item, such as "candidate"."""
    sample, holds = _select_sample(claim, pairs), None
    if sample.clusters is not None:
        claim = replace(claim, that=replace(claim.that, aggregates=clustered_aggregates(sample.clusters)))
    if not (shortfall := _shortfall(sample, noun)):
        try:
            holds = claim.that.holds({"n": len(sample.rows)}, sample.rows)
        except Undefined as error:
            shortfall = f"The rule has no value, since {error}."
    size = claim.among.first or max(sample.found, sample.wanted)
    return Finding(
        claim.says,
        claim.that.text,
        _in_words(claim, noun),
        holds,
        shortfall,
        sample.found,
        sample.missing,
        sample.left_out,
        tuple(_figures(claim.that, sample)) if sample.rows and not sample.waiting else (),
        power(claim, size, clustered=sample.clusters is not None) if with_power else None,
    )


def _shortfall(sample: Sample, noun: str) -> str:
    said = []
    if sample.missing:
        more = counted(sample.missing, f"{noun} is", f"{noun}s are")
        said.append(f"It has {sample.found:,} of the {sample.wanted:,} that it needs: {more} missing.")
    if sample.waiting:
        said.append(
            f"{counted(sample.waiting, f'{noun} waits', f'{noun}s wait')} for calls that are not recorded."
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


def _figures(rule: Rule, sample: Sample) -> Iterator[RuleValue]:
    shown = set()
    for node, edges in _parts(rule, rule.tree):
        with suppress(Undefined):
            value = replace(rule, tree=node).evaluate({"n": len(sample.rows)}, sample.rows)
            text = ast.get_source_segment(rule.text, node) or ""
            if isinstance(value, Decimal) and text not in shown:
                shown.add(text)
                yield RuleValue(text, value, edges)


def _parts(rule: Rule, node: ast.AST) -> Iterator[tuple[ast.expr, tuple[Decimal, ...]]]:
    """The subexpressions whose values are shown: aggregate calls, and compared terms that contain one."""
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
