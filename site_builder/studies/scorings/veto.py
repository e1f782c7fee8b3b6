"""A scoring's `kill_if`: a rule that rejects a candidate regardless of its composite score."""

from __future__ import annotations

from dataclasses import replace

from site_builder.core.documents import Document
from site_builder.core.expressions import Rule, Undefined, parse_rule
from site_builder.core.problems import ContentError, quoted
from site_builder.studies.scorings.candidates import Candidate
from site_builder.studies.scorings.settings import Settings

# The attributes of a candidate that the rule can read. Each is known once the composite is.
NAMES = ("composite", "median", "iqr", "penalty", "tiebreak_used", "medians", "mean_spreads")


def read_veto(settings: Settings, document: Document) -> Rule | None:
    if settings.kill_if is None:
        return None
    rule = parse_rule(settings.kill_if, document.at("kill_if"), NAMES)
    if not rule.names:
        message = f"the rule {quoted(rule.text)} reads no figure, so its outcome is fixed"
        raise ContentError.at(rule.location, message, "write one such as min(medians) == 0")
    return rule


def apply_veto(rule: Rule | None, candidate: Candidate) -> Candidate:
    """Apply the `kill_if` rule to a candidate, which is not promoted if the rule is true.

    If the rule is undefined, `promoted` becomes None, unless it was already False.
    """
    if rule is None or candidate.composite is None:
        return candidate
    try:
        vetoed = rule.holds({name: getattr(candidate, name) for name in rule.names})
    except Undefined:
        return replace(candidate, promoted=False if candidate.promoted is False else None)
    return replace(candidate, vetoed=vetoed, promoted=not vetoed and candidate.promoted is not False)
