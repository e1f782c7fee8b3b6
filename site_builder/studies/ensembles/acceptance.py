"""Acceptance criteria: the rules in `ensemble.yaml` that a study's figures must meet for `check` to pass."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from site_builder.core.documents import Document
from site_builder.core.expressions import Rule, Undefined, parse_rule
from site_builder.core.phrasing import listed, number
from site_builder.core.problems import Problems
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.figures.panel import PanelFigures
from site_builder.studies.ensembles.settings import Acceptance
from site_builder.studies.summary import Check

# A rule can also use the ends of each estimate's interval, such as `fleiss_low` and `fleiss_high`.
ESTIMATES = ("fleiss", "alpha", "ac1", "agreement", "match", "verdict_match")
NAMES = (
    *(name + end for name in ESTIMATES for end in ("", "_low", "_high")),
    *("items", "judges", "cost_usd", "parse_rate", "ties", "unresolved", "suspect_labels", "doubts"),
)


@dataclass(frozen=True)
class Requirement:
    """One acceptance criterion: its description and its parsed rule."""

    says: str
    rule: Rule

    def check(self, figures: Mapping[str, float | None]) -> Check:
        """Evaluate the rule on `figures`. A rule that uses an undefined figure fails."""
        edges = _numbers_in(self.rule.text)
        used = [f"{name} is {number(figures[name], 4, edges)}" for name in NAMES if name in self.rule.names]
        try:
            return Check(self.says, self.rule.holds(figures), listed(used), self.rule.location)
        except Undefined as error:
            return Check(self.says, False, f"it cannot be judged, since {error}", self.rule.location)


def read_requirements(entries: Sequence[Acceptance], document: Document) -> tuple[Requirement, ...]:
    """Parse the `acceptance` entries, raising the errors of all of them together."""
    problems, requirements = Problems(), []
    for index, entry in enumerate(entries):
        with problems.collect():
            rule = parse_rule(entry.that, document.at("acceptance", index, "that"), NAMES)
            requirements.append(Requirement(entry.says, rule))
            # Evaluate on dummy figures, so that a rule whose value is not true or false fails at load time.
            with suppress(Undefined):
                rule.holds(dict.fromkeys(NAMES, 1))
    problems.raise_errors()
    return tuple(requirements)


def _numbers_in(text: str) -> list[float]:
    """The numbers in a rule's text, so that no figure is rounded across a threshold when it is shown."""
    return [float(found) for found in re.findall(r"(?<![\w.])\d{0,15}\.?\d{1,15}", text)]


def rule_variables(
    criterion: Criterion, panel: PanelFigures, suspects: int, doubts: int = 0
) -> dict[str, float | None]:
    """The value of each name in `NAMES`. An incomplete spend is None, since the true total may be higher."""
    votes, agreement = criterion.votes, panel.agreement
    estimates = {
        "fleiss": agreement.fleiss,
        "alpha": agreement.alpha,
        "ac1": agreement.ac1,
        "agreement": agreement.agreement,
        "match": panel.decision.match,
        "verdict_match": panel.verdicts.match,
    }
    voted = bool(panel.decision.asked.any())
    return {
        **{name: estimate.value for name, estimate in estimates.items()},
        **{f"{name}_low": estimate.low for name, estimate in estimates.items()},
        **{f"{name}_high": estimate.high for name, estimate in estimates.items()},
        "items": len(votes.items),
        "judges": len(votes.panel),
        "cost_usd": panel.spend.usd if panel.spend.complete else None,
        "parse_rate": panel.parse_rate.value,
        "ties": panel.ties if voted else None,
        "unresolved": panel.unresolved if voted else None,
        "suspect_labels": suspects if votes.has_truth else None,
        "doubts": doubts,
    }
