"""A rubric broken in one rule at a time: the mistakes that an implementer could make."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Literal, TypeVar

from site_builder.conformance.proofs import why_never_binds, why_worth_nothing
from site_builder.expressions import Rule, parse_rule
from site_builder.phrasing import number
from site_builder.rubrics import Boost, Cap, Entry, Keywords, Output, Part, Rubric, Value

Section = Literal["parts", "caps", "values", "tiers", "outputs"]
T = TypeVar("T")

_ZERO = Decimal(0)
# What is wrong in words, the broken entry, and why that can change no output where this can be shown.
_Broken = tuple[str, Any, str]


@dataclass(frozen=True)
class Fault:
    """`rubric` differs from the sound one in one entry of `section`."""

    says: str
    section: Section
    rubric: Rubric
    harmless_because: str = ""


def faults(rubric: Rubric) -> Iterator[Fault]:
    breakers: dict[Section, Callable[[Any, Rubric], Iterator[_Broken]]] = {
        "parts": _broken_parts,
        "caps": _broken_caps,
        "values": _broken_values,
        "outputs": _broken_outputs,
    }
    for section, broken in breakers.items():
        entries = getattr(rubric, section)
        for entry in entries:
            for says, changed, because in broken(entry, rubric):
                swapped: dict[str, Any] = {section: _swapped(entries, entry, changed)}
                yield Fault(says, section, replace(rubric, **swapped), because)
    for tier in rubric.tiers[1:]:
        late = replace(tier, start=tier.start + rubric.step)
        says = f"Tier {tier.value} starts at {number(late.start, 6)} instead of {number(tier.start, 6)}."
        yield Fault(says, "tiers", replace(rubric, tiers=_swapped(rubric.tiers, tier, late)))


def _swapped(entries: tuple[T, ...], old: T, new: T | None) -> tuple[T, ...]:
    return tuple(kept for entry in entries if (kept := new if entry is old else entry) is not None)


def _spoken(entry: Entry) -> str:
    return entry.name.replace("_", " ")


def _broken_parts(part: Part, _: Rubric) -> Iterator[_Broken]:
    if part.weight:
        says = f"The {_spoken(part)} part weighs 0 instead of {number(part.weight)}."
        yield says, replace(part, weight=_ZERO), why_worth_nothing(part)
    for boost in part.boosts:
        for says, changed in _broken_boosts(boost, part):
            yield says, replace(part, boosts=_swapped(part.boosts, boost, changed)), ""


def _broken_boosts(boost: Boost, part: Part) -> Iterator[tuple[str, Boost]]:
    if boost.add:
        kind, does = ("boost", "adds nothing to") if boost.add > 0 else ("penalty", "takes nothing from")
        subject = f"The {_spoken(boost)} {kind}"
        yield f"{subject} {does} the {_spoken(part)} part.", replace(boost, add=_ZERO)
        for says, when in _loosened(boost.when, f"is always counted in the {_spoken(part)} part"):
            yield f"{subject} {says}.", replace(boost, when=when)


def _broken_caps(cap: Cap, rubric: Rubric) -> Iterator[_Broken]:
    subject, at = f"The {_spoken(cap)} cap", number(cap.at, 6)
    yield f"{subject} is left out.", None, ""
    lifted = replace(cap, at=Decimal("Infinity"))
    yield f"{subject} is listed, but does not hold the score at {at}.", lifted, why_never_binds(cap, rubric)
    if rubric.step <= cap.at <= rubric.full_marks:
        low = replace(cap, at=cap.at - rubric.step)
        yield f"{subject} holds the score at {number(low.at, 6)} instead of {at}.", low, ""
    for says, when in _loosened(cap.when, "applies whatever its condition"):
        yield f"{subject} {says}.", replace(cap, when=when), ""
    if cap.unless:
        yield (
            f"{subject} has no lift: it stays in spite of “{cap.unless.text}”.",
            replace(cap, unless=None),
            "",
        )
        for says, unless in _shortened(cap.unless):
            yield f"The lift of the {_spoken(cap)} cap {says}.", replace(cap, unless=unless), ""


def _broken_values(value: Value | Keywords, _: Rubric) -> Iterator[_Broken]:
    if isinstance(value, Value):
        for says, rule in _shortened(value.rule):
            yield f"The value “{value.name}” {says}.", replace(value, rule=rule), ""
        return
    for tier, worth in value.tiers.items():
        if worth:
            says = f"The {tier} keywords of {_spoken(value)} are worth 0 instead of {number(worth)}."
            yield says, replace(value, tiers={**value.tiers, tier: _ZERO}), ""
    if len(value.lexicons) > 1:
        for lexicon in value.lexicons:
            emptied = _swapped(value.lexicons, lexicon, replace(lexicon, words={}))
            yield (
                f"The {lexicon.name} lexicon of {_spoken(value)} is empty.",
                replace(value, lexicons=emptied),
                "",
            )
        if value.by:
            says = f"All lexicons of {_spoken(value)} count, whatever the {value.by.text}."
            yield says, replace(value, by=None), ""


def _broken_outputs(output: Output, _: Rubric) -> Iterator[_Broken]:
    for says, rule in _shortened(output.rule) if output.rule else ():
        yield f"The output “{output.name}” {says}.", replace(output, rule=rule), ""
    for step in output.steps:
        for says, when in _loosened(step.when, "is given whatever its condition") if step.when else ():
            steps = _swapped(output.steps, step, replace(step, when=when))
            yield f"The {_spoken(output)} “{step.value}” {says}.", replace(output, steps=steps), ""


def _loosened(condition: Rule, always: str) -> Iterator[tuple[str, Rule]]:
    """The condition dropped altogether, and then each of its clauses."""
    if condition.names:
        yield always, parse_rule("true", condition.location, ())
        yield from _shortened(condition)


def _shortened(rule: Rule) -> Iterator[tuple[str, Rule]]:
    """The rule without each clause of its outermost `and` or `or`."""
    if not isinstance(rule.tree, ast.BoolOp):
        return
    written = ast.parse(rule.text, mode="eval").body
    assert isinstance(written, ast.BoolOp)
    clauses = [ast.get_source_segment(rule.text, clause) for clause in written.values]
    word, says = ("and", "does not ask for") if isinstance(written.op, ast.And) else ("or", "overlooks")
    for place, dropped in enumerate(clauses):
        text = f" {word} ".join(f"({clause})" for other, clause in enumerate(clauses) if other != place)
        tree = ast.BoolOp(written.op, [kept for other, kept in enumerate(rule.tree.values) if other != place])
        yield f"{says} “{dropped}”", replace(rule, text=text, tree=tree)
