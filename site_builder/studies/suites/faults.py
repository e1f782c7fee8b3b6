"""Generate faults: copies of a rubric with one rule broken, as an implementer might get it wrong.

Some faults provably cannot change any output (equivalent mutants). The `why_...` functions detect these, and
return the reason as a sentence, or "" if they cannot prove it.
"""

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
    """A rubric with one rule broken.

    `rubric` is the broken copy, and `entry` is the part, cap, value, tier or output that was replaced in it
    (None if a cap was removed). `rule` names the rule and `says` describes the fault, both for display.
    `harmless_because` is non-empty if the fault provably changes no output.
    """

    aspect: Aspect
    rule: str
    says: str
    rubric: Rubric
    entry: object
    harmless_because: str = ""


class _Change(NamedTuple):
    """A fault before it is applied to the rubric: `entry` replaces the original, or None removes it."""

    aspect: Aspect
    rule: str
    says: str
    entry: Any
    harmless_because: str = ""


def faults(rubric: Rubric) -> Iterator[Fault]:
    """Yield every single-rule fault of `rubric`."""
    sections: dict[str, Callable[[Any], Iterator[_Change]]] = {
        "parts": _part_faults,
        "caps": lambda cap: _cap_faults(cap, rubric),
        "values": lambda value: _value_faults(value) if isinstance(value, Value) else _keyword_faults(value),
        "outputs": _output_faults,
    }
    for section, changes in sections.items():
        entries = getattr(rubric, section)
        for entry in entries:
            for aspect, rule, says, changed, because in changes(entry):
                swapped: dict[str, Any] = {section: _replaced(entries, entry, changed)}
                yield Fault(aspect, rule, says, replace(rubric, **swapped), changed, because)
    for tier in rubric.tiers[1:]:
        late = replace(tier, start=tier.start + rubric.step)
        says = f"Tier {tier.value} starts at {number(late.start, 6)} instead of {number(tier.start, 6)}."
        yield Fault(
            "tier",
            f"tier {tier.value}",
            says,
            replace(rubric, tiers=_replaced(rubric.tiers, tier, late)),
            late,
        )


def _replaced(entries: tuple[T, ...], old: T, new: T | None) -> tuple[T, ...]:
    """Return `entries` with `old` replaced by `new`, or removed if `new` is None."""
    return tuple(kept for entry in entries if (kept := new if entry is old else entry) is not None)


def _display_name(entry: NamedRule) -> str:
    return entry.name.replace("_", " ")


def _part_faults(part: Part) -> Iterator[_Change]:
    if part.weight:
        rule = f"the {_display_name(part)} part"
        says = f"The weight of {rule} is 0 instead of {number(part.weight)}."
        yield _Change("weight", rule, says, replace(part, weight=_ZERO), why_weight_is_unused(part))
    for boost in part.boosts:
        for change in _boost_faults(boost, part) if boost.add else ():
            yield change._replace(entry=replace(part, boosts=_replaced(part.boosts, boost, change.entry)))


def _boost_faults(boost: Boost, part: Part) -> Iterator[_Change]:
    kind, does = ("boost", "adds nothing to") if boost.add > 0 else ("penalty", "takes nothing from")
    name, whole = f"{_display_name(boost)} {kind}", f"the {_display_name(part)} part"
    yield _Change("boost", f"the {name}", f"The {name} {does} {whole}.", replace(boost, add=_ZERO))
    for says, when in _condition_variants(boost.when, f"always counts in {whole}"):
        yield _Change("condition", f"the {name}", f"The {name} {says}.", replace(boost, when=when))


def _cap_faults(cap: Cap, rubric: Rubric) -> Iterator[_Change]:
    name, at = f"{_display_name(cap)} cap", number(cap.at, 6)
    rule, harmless = f"the {name}", why_cap_never_binds(cap, rubric)
    yield _Change("cap", rule, f"The {name} is left out.", None)
    says = f"The {name} is listed, but its value of {at} does not hold the score down."
    yield _Change("cap value", rule, says, replace(cap, at=Decimal("Infinity")), harmless)
    # If raising this cap cannot change a score, also try lowering it by one step.
    if harmless and rubric.step <= cap.at <= rubric.full_marks:
        low = replace(cap, at=cap.at - rubric.step)
        says = f"The value of {rule} is {number(low.at, 6)} instead of {at}."
        yield _Change("cap value", rule, says, low, why_cap_never_binds(low, rubric))
    for says, when in _condition_variants(cap.when, "applies whatever its condition"):
        yield _Change("condition", rule, f"The {name} {says}.", replace(cap, when=when))
    if cap.unless:
        says = f"The {name} has no lift: it stays in spite of “{cap.unless.text}”."
        yield _Change("lift", rule, says, replace(cap, unless=None))
        for says, unless in _without_each_clause(cap.unless):
            yield _Change("lift", rule, f"The lift of {rule} {says}.", replace(cap, unless=unless))


def _value_faults(value: Value) -> Iterator[_Change]:
    name = f"value “{value.name}”"
    for says, rule in _without_each_clause(value.rule):
        yield _Change("condition", f"the {name}", f"The {name} {says}.", replace(value, rule=rule))


def _keyword_faults(keywords: Keywords) -> Iterator[_Change]:
    name, several = _display_name(keywords), len(keywords.lexicons) > 1
    for tier, worth in keywords.tiers.items():
        if worth:
            says = f"The {tier} {name} are worth 0 instead of {number(worth)}."
            changed = replace(keywords, tiers={**keywords.tiers, tier: _ZERO})
            yield _Change("keywords", f"the {tier} {name}", says, changed)
    for lexicon in keywords.lexicons if several else ():
        changed = replace(
            keywords, lexicons=_replaced(keywords.lexicons, lexicon, replace(lexicon, words={}))
        )
        rule = f"lexicon “{lexicon.name}”"
        yield _Change("keywords", f"the {rule}", f"The {rule} of {name} is empty.", changed)
    if keywords.by and several:
        says = f"All lexicons of {name} count, whatever the {keywords.by.text}."
        yield _Change("keywords", "the choice of lexicon", says, replace(keywords, by=None))


def _output_faults(output: Output) -> Iterator[_Change]:
    name = f"output “{output.name}”"
    for says, rule in _without_each_clause(output.rule) if output.rule else ():
        yield _Change("condition", f"the {name}", f"The {name} {says}.", replace(output, rule=rule))
    for step in output.steps:
        for says, when in (
            _condition_variants(step.when, "is given whatever its condition") if step.when else ()
        ):
            changed = replace(output, steps=_replaced(output.steps, step, replace(step, when=when)))
            yield _Change(
                "condition", f"the {name}", f"The {_display_name(output)} “{step.value}” {says}.", changed
            )


def _condition_variants(condition: Rule, always: str) -> Iterator[tuple[str, Rule]]:
    """Yield (description, rule) for the condition made always true, and then with each clause dropped."""
    if condition.names:
        yield always, parse_rule("true", condition.location, ())
        yield from _without_each_clause(condition)


def _without_each_clause(rule: Rule) -> Iterator[tuple[str, Rule]]:
    """Yield (description, rule) with each clause of the outermost `and` or `or` dropped in turn."""
    needs_all = isinstance(rule.tree, ast.BoolOp) and isinstance(rule.tree.op, ast.And)
    for dropped, shorter in rule.shortened():
        yield f"{'does not ask for' if needs_all else 'overlooks'} “{dropped}”", shorter


def why_weight_is_unused(part: Part) -> str:
    """Detect a part whose share is the constant 0."""
    with suppress(Undefined, ContentError):
        if part.rule and not part.rule.names and not part.boosts and part.rule.number({}) == 0:
            return "The part's share is always 0, so its weight earns nothing."
    return ""


def why_cap_never_binds(cap: Cap, rubric: Rubric) -> str:
    """Detect a cap that never lowers a score.

    Either no score can exceed it, or an equal or lower cap always applies too.
    """
    weights = (part.weight for part in rubric.parts if not why_weight_is_unused(part))
    highest = round_half_up(sum(weights, Decimal(0)), rubric.decimals)
    if highest <= cap.at:
        return f"No score is above {number(highest, 6)}."
    for other in rubric.caps:
        if other is not cap and other.at <= cap.at and _covers(other, cap, highest, rubric.step):
            name, at = other.name.replace("_", " "), number(other.at, 6)
            return f"Wherever it would bind, the {name} cap applies too, and holds the score at {at}."
    return ""


def _covers(other: Cap, cap: Cap, highest: Decimal, step: Decimal) -> bool:
    """Whether `other` provably applies whenever `cap` would lower the score."""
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
    """List every valid input of the rubric, or return [] if there are more than `MAX_ENUMERATED`."""
    domains = {spec.key or name: _possible_values(spec) for name, spec in rubric.inputs.items()}
    if len(domains) < len(rubric.inputs) or math.prod(map(len, domains.values())) > MAX_ENUMERATED:
        return []
    return [dict(zip(domains, values, strict=True)) for values in itertools.product(*domains.values())]


def _possible_values(spec: Input) -> list[Any]:
    """List an input's possible values, or return [] if its type cannot be enumerated."""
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
