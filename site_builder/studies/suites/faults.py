"""A rubric broken in one rule at a time: the mistakes that an implementer could make."""

from __future__ import annotations

import ast
import itertools
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Literal, NamedTuple, TypeVar

from site_builder.core.expressions import Rule, Undefined, parse_rule
from site_builder.core.phrasing import number
from site_builder.core.problems import ContentError
from site_builder.core.values import round_half_up
from site_builder.rubrics import Boost, Cap, Input, Keywords, NamedRule, Output, Part, Rubric, Value

Aspect = Literal["weight", "boost", "cap", "cap value", "lift", "keywords", "tier", "condition"]
T = TypeVar("T")

_ZERO = Decimal(0)

MAX_ENUMERATED = 1_000


@dataclass(frozen=True)
class Fault:
    """`rubric` differs from the sound one in one `aspect` of the rule called `rule`: it has `entry`."""

    aspect: Aspect
    rule: str
    says: str
    rubric: Rubric
    entry: object
    harmless_because: str = ""


class _Change(NamedTuple):
    """A fault within one entry of a rubric. An entry of None is left out."""

    aspect: Aspect
    rule: str
    says: str
    entry: Any
    harmless_because: str = ""


def faults(rubric: Rubric) -> Iterator[Fault]:
    sections: dict[str, Callable[[Any], Iterator[_Change]]] = {
        "parts": _of_part,
        "caps": lambda cap: _of_cap(cap, rubric),
        "values": lambda value: _of_value(value) if isinstance(value, Value) else _of_keywords(value),
        "outputs": _of_output,
    }
    for section, changes in sections.items():
        entries = getattr(rubric, section)
        for entry in entries:
            for aspect, rule, says, changed, because in changes(entry):
                swapped: dict[str, Any] = {section: _swapped(entries, entry, changed)}
                yield Fault(aspect, rule, says, replace(rubric, **swapped), changed, because)
    for tier in rubric.tiers[1:]:
        late = replace(tier, start=tier.start + rubric.step)
        says = f"Tier {tier.value} starts at {number(late.start, 6)} instead of {number(tier.start, 6)}."
        yield Fault(
            "tier",
            f"tier {tier.value}",
            says,
            replace(rubric, tiers=_swapped(rubric.tiers, tier, late)),
            late,
        )


def _swapped(entries: tuple[T, ...], old: T, new: T | None) -> tuple[T, ...]:
    return tuple(kept for entry in entries if (kept := new if entry is old else entry) is not None)


def _spoken(entry: NamedRule) -> str:
    return entry.name.replace("_", " ")


def _of_part(part: Part) -> Iterator[_Change]:
    if part.weight:
        rule = f"the {_spoken(part)} part"
        says = f"The weight of {rule} is 0 instead of {number(part.weight)}."
        yield _Change("weight", rule, says, replace(part, weight=_ZERO), why_weight_is_unused(part))
    for boost in part.boosts:
        for change in _of_boost(boost, part) if boost.add else ():
            yield change._replace(entry=replace(part, boosts=_swapped(part.boosts, boost, change.entry)))


def _of_boost(boost: Boost, part: Part) -> Iterator[_Change]:
    kind, does = ("boost", "adds nothing to") if boost.add > 0 else ("penalty", "takes nothing from")
    name, whole = f"{_spoken(boost)} {kind}", f"the {_spoken(part)} part"
    yield _Change("boost", f"the {name}", f"The {name} {does} {whole}.", replace(boost, add=_ZERO))
    for says, when in _loosened(boost.when, f"always counts in {whole}"):
        yield _Change("condition", f"the {name}", f"The {name} {says}.", replace(boost, when=when))


def _of_cap(cap: Cap, rubric: Rubric) -> Iterator[_Change]:
    name, at = f"{_spoken(cap)} cap", number(cap.at, 6)
    rule, harmless = f"the {name}", why_cap_never_binds(cap, rubric)
    yield _Change("cap", rule, f"The {name} is left out.", None)
    says = f"The {name} is listed, but its value of {at} does not hold the score down."
    yield _Change("cap value", rule, says, replace(cap, at=Decimal("Infinity")), harmless)
    # Where another cap stands behind this one, only too low a value can show.
    if harmless and rubric.step <= cap.at <= rubric.full_marks:
        low = replace(cap, at=cap.at - rubric.step)
        says = f"The value of {rule} is {number(low.at, 6)} instead of {at}."
        yield _Change("cap value", rule, says, low, why_cap_never_binds(low, rubric))
    for says, when in _loosened(cap.when, "applies whatever its condition"):
        yield _Change("condition", rule, f"The {name} {says}.", replace(cap, when=when))
    if cap.unless:
        says = f"The {name} has no lift: it stays in spite of “{cap.unless.text}”."
        yield _Change("lift", rule, says, replace(cap, unless=None))
        for says, unless in _shortened(cap.unless):
            yield _Change("lift", rule, f"The lift of {rule} {says}.", replace(cap, unless=unless))


def _of_value(value: Value) -> Iterator[_Change]:
    name = f"value “{value.name}”"
    for says, rule in _shortened(value.rule):
        yield _Change("condition", f"the {name}", f"The {name} {says}.", replace(value, rule=rule))


def _of_keywords(keywords: Keywords) -> Iterator[_Change]:
    name, several = _spoken(keywords), len(keywords.lexicons) > 1
    for tier, worth in keywords.tiers.items():
        if worth:
            says = f"The {tier} {name} are worth 0 instead of {number(worth)}."
            changed = replace(keywords, tiers={**keywords.tiers, tier: _ZERO})
            yield _Change("keywords", f"the {tier} {name}", says, changed)
    for lexicon in keywords.lexicons if several else ():
        changed = replace(keywords, lexicons=_swapped(keywords.lexicons, lexicon, replace(lexicon, words={})))
        rule = f"lexicon “{lexicon.name}”"
        yield _Change("keywords", f"the {rule}", f"The {rule} of {name} is empty.", changed)
    if keywords.by and several:
        says = f"All lexicons of {name} count, whatever the {keywords.by.text}."
        yield _Change("keywords", "the choice of lexicon", says, replace(keywords, by=None))


def _of_output(output: Output) -> Iterator[_Change]:
    name = f"output “{output.name}”"
    for says, rule in _shortened(output.rule) if output.rule else ():
        yield _Change("condition", f"the {name}", f"The {name} {says}.", replace(output, rule=rule))
    for step in output.steps:
        for says, when in _loosened(step.when, "is given whatever its condition") if step.when else ():
            changed = replace(output, steps=_swapped(output.steps, step, replace(step, when=when)))
            yield _Change(
                "condition", f"the {name}", f"The {_spoken(output)} “{step.value}” {says}.", changed
            )


def _loosened(condition: Rule, always: str) -> Iterator[tuple[str, Rule]]:
    """The condition dropped altogether, and then each of its clauses."""
    if condition.names:
        yield always, parse_rule("true", condition.location, ())
        yield from _shortened(condition)


def _shortened(rule: Rule) -> Iterator[tuple[str, Rule]]:
    """The rule without each clause of its outermost `and` or `or`."""
    needs_all = isinstance(rule.tree, ast.BoolOp) and isinstance(rule.tree.op, ast.And)
    for dropped, shorter in rule.shortened():
        yield f"{'does not ask for' if needs_all else 'overlooks'} “{dropped}”", shorter


def why_weight_is_unused(part: Part) -> str:
    with suppress(Undefined, ContentError):
        if part.rule and not part.rule.names and not part.boosts and part.rule.number({}) == 0:
            return "The part's share is always 0, so its weight earns nothing."
    return ""


def why_cap_never_binds(cap: Cap, rubric: Rubric) -> str:
    weights = (part.weight for part in rubric.parts if not why_weight_is_unused(part))
    highest = round_half_up(sum(weights, Decimal(0)), rubric.decimals)
    if highest <= cap.at:
        return f"No score is above {number(highest, 6)}."
    for other in rubric.caps:
        if other is not cap and other.at <= cap.at and _stands_in(other, cap, highest, rubric.step):
            name, at = other.name.replace("_", " "), number(other.at, 6)
            return f"Wherever it would bind, the {name} cap applies too, and holds the score at {at}."
    return ""


def _stands_in(other: Cap, cap: Cap, highest: Decimal, step: Decimal) -> bool:
    """Whether `other` applies wherever `cap` would bind."""
    if other.unless and (cap.unless is None or other.unless.text != cap.unless.text):
        return False
    if other.when.text == cap.when.text:
        return True
    above = range(int(cap.at / step) + 1, int(highest / step) + 1)
    if other.when.names <= {"uncapped_score"} and len(above) <= MAX_ENUMERATED:
        with suppress(Undefined, ContentError):
            return all(other.when.holds({"uncapped_score": steps * step}) for steps in above)
    return False


def all_inputs(rubric: Rubric) -> list[dict[str, Any]]:
    """All the objects that a rubric can tell apart, where they are few enough to try; else none."""
    domains = {spec.key or name: _domain(spec) for name, spec in rubric.inputs.items()}
    if len(domains) < len(rubric.inputs) or math.prod(map(len, domains.values())) > MAX_ENUMERATED:
        return []
    return [dict(zip(domains, values, strict=True)) for values in itertools.product(*domains.values())]


def _domain(spec: Input) -> list[Any]:
    values: list[Any] = []
    if spec.type == "boolean":
        values = [False, True]
    elif spec.choices:
        values = list(spec.choices)
    elif spec.type == "integer" and spec.min is not None and spec.max is not None:
        values = list(
            itertools.islice(range(math.ceil(spec.min), math.floor(spec.max) + 1), MAX_ENUMERATED + 1)
        )
    return [*values, None] if values and spec.optional else values
