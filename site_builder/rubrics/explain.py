"""Explain how an audit reached its score, as JSON and in words."""

from decimal import Decimal
from typing import Any

from site_builder.core.phrasing import listed, number
from site_builder.core.values import round_half_up
from site_builder.rubrics.auditing import Audit, PartScore


def explanation(audit: Audit) -> dict[str, Any]:
    """The audit's intermediate values as JSON, for `audit --explain`."""
    return {
        "parts": {part_score.part.name: _part(part_score) for part_score in audit.parts},
        "keywords": {name: found._asdict() if found else None for name, found in audit.keywords.items()},
        "uncapped_score": audit.uncapped_score,
        "caps": {cap.name: {"at": cap.at, "binds": audit.binds(cap)} for cap in audit.caps},
        "lifted_caps": [cap.name for cap in audit.lifted],
        "absent_inputs": list(audit.subject.absent),
    }


def _part(part_score: PartScore) -> dict[str, Any]:
    return {
        "weight": part_score.part.weight,
        "share": round_half_up(part_score.share, 6),
        "points": round_half_up(part_score.points, 6),
        "boosts": {boost.name: boost.add for boost in part_score.boosts},
    }


def explain_part(audit: Audit, part_score: PartScore) -> str:
    """Describe how a rubric part's share adds up from its rule and boosts.

    For example: "0.5 with the strong keyword “x” + 0.3 for invoice".
    """
    terms = [f"{_signed(boost.add)} for {boost.name}" for boost in part_score.boosts]
    if rule := part_score.part.rule:
        words = [
            f"the {found.tier} keyword “{found.word}”"
            for name, found in audit.keywords.items()
            if found and name in rule.names
        ]
        terms.insert(0, number(part_score.start) + (f" with {listed(words)}" if words else " by its rule"))
    added = sum((boost.add for boost in part_score.boosts), part_score.start)
    clamped = f", held at {number(part_score.share)}" if part_score.boosts and not 0 <= added <= 1 else ""
    return " ".join(terms).removeprefix("+ ") + clamped or "no boost holds"


def _signed(value: Decimal) -> str:
    return f"{'−' if value < 0 else '+'} {number(abs(value))}"


def explain_score(audit: Audit) -> list[str]:
    """One sentence for each step from the sum of the parts to the final score and tier."""
    half = audit.rubric.step / 2
    edges = [audit.uncapped_score - half, audit.uncapped_score + half]
    total = number(audit.total, audit.rubric.decimals + 2, edges)
    rounded = "" if audit.total == audit.uncapped_score else f", which rounds to {audit.uncapped_score}"
    lines = [f"The parts add up to {total}{rounded}."]
    for cap in audit.caps:
        effect = "and holds the score there" if audit.binds(cap) else "but does not bind"
        lines.append(f"The cap {cap.name} applies at {cap.at}, {effect}.")
    lines += [f"The cap {cap.name} is lifted." for cap in audit.lifted]
    tier = f", in tier {audit.tier.value}" if audit.tier else ""
    return [*lines, f"The score is {audit.score}{tier}."]
