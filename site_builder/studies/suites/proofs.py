"""Arguments that a fault can change no output. Each gives its reason, or nothing where it does not hold."""

from __future__ import annotations

import itertools
import math
from contextlib import suppress
from decimal import Decimal
from typing import Any

from site_builder.core.expressions import Undefined
from site_builder.core.phrasing import number
from site_builder.core.problems import ContentError
from site_builder.core.values import round_half_up
from site_builder.rubrics import Cap, Input, Part, Rubric

MOST_TRIED = 1_000


def why_worth_nothing(part: Part) -> str:
    with suppress(Undefined, ContentError):
        if part.rule and not part.rule.names and not part.boosts and part.rule.number({}) == 0:
            return "The part's share is always 0, so its weight earns nothing."
    return ""


def why_never_binds(cap: Cap, rubric: Rubric) -> str:
    weights = (part.weight for part in rubric.parts if not why_worth_nothing(part))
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
    if other.when.names <= {"uncapped_score"} and len(above) <= MOST_TRIED:
        with suppress(Undefined, ContentError):
            return all(other.when.holds({"uncapped_score": steps * step}) for steps in above)
    return False


def every_input(rubric: Rubric) -> list[dict[str, Any]]:
    """All the objects that a rubric can tell apart, where they are few enough to try; else none."""
    domains = {spec.key or name: _domain(spec) for name, spec in rubric.inputs.items()}
    if len(domains) < len(rubric.inputs) or math.prod(map(len, domains.values())) > MOST_TRIED:
        return []
    return [dict(zip(domains, values, strict=True)) for values in itertools.product(*domains.values())]


def _domain(spec: Input) -> list[Any]:
    values: list[Any] = []
    if spec.type == "boolean":
        values = [False, True]
    elif spec.choices:
        values = list(spec.choices)
    elif spec.type == "integer" and spec.min is not None and spec.max is not None:
        values = list(itertools.islice(range(math.ceil(spec.min), math.floor(spec.max) + 1), MOST_TRIED + 1))
    return [*values, None] if values and spec.optional else values
