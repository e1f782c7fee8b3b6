"""Acceptance criteria: the rules in `ensemble.yaml` that a study's figures must meet for `check` to pass."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from site_builder.auditors import Auditors
from site_builder.core.documents import Document
from site_builder.core.expressions import Rule, Undefined, parse_rule
from site_builder.core.phrasing import listed, number
from site_builder.core.problems import ContentError, Problems, quoted, suggest
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.figures.panel import PanelFigures
from site_builder.studies.ensembles.settings import Acceptance
from site_builder.studies.summary import Check
from site_builder.tables.spelling import fold

# A rule can also use the ends of each estimate's interval, such as `fleiss_low` and `fleiss_high`.
ESTIMATES = ("fleiss", "alpha", "ac1", "agreement", "match", "verdict_match")
NAMES = (
    *(name + end for name in ESTIMATES for end in ("", "_low", "_high")),
    *("items", "judges", "cost_usd", "parse_rate", "ties", "unresolved", "suspect_labels", "doubts"),
)
_LOOKUPS = {"judge": ("NAME", "FIGURE")}
_ENDS = {"": "value", "_low": "low", "_high": "high"}


@dataclass(frozen=True)
class JudgeLookup:
    """Evaluates `judge(NAME, FIGURE)` in a rule. Figures have the same names as in `results.json`.

    Attributes:
        names: Every judge of the study, as the data spell it.
        entries: Each judge's `results.json` entry on this criterion, if it has one, keyed by judge name.
    """

    names: Sequence[str]
    entries: Mapping[str, Mapping[str, Any]]
    auditors: Auditors

    def find(self, rule: Rule, asked: str, figure: str) -> tuple[str, float | None]:
        """Evaluate `judge(asked, figure)`. Returns (the call as text with the judge's public id, its value).

        Raises `ContentError` for an unknown judge or figure.
        """
        spelled = [name for name in self.names if fold(name) == fold(asked)]
        if not spelled:
            message = f"the rule names the judge {quoted(asked)}, who is not in this study"
            raise ContentError.at(rule.location, message, suggest(asked, self.names))
        name = spelled[0]
        shown = f"judge({self.auditors.identity(name).id!r}, {figure!r})"
        if name not in self.entries:
            return shown, None
        entry = self.entries[name]
        figures = _flattened(entry) | ({} if entry["cost_complete"] else {"cost_usd": None})
        # A group such as `alt_test` is empty where it cannot be computed, and its figures are then unknown.
        group = figure.partition(".")[0]
        if figure not in figures and entry.get(group, True) not in (None, {}):
            plain = [name for name in figures if not name.endswith(("_low", "_high"))]
            message = f"a judge has no figure {quoted(figure)}"
            raise ContentError.at(rule.location, message, suggest(figure, plain))
        return shown, figures.get(figure)


def _flattened(entry: Mapping[str, Any], prefix: str = "") -> dict[str, float | None]:
    """Flatten an entry's numbers into one dict, with keys such as `failed`, `match_low` and `recall.pass`."""
    figures: dict[str, float | None] = {}
    for key, value in entry.items():
        if isinstance(value, dict) and isinstance(value.get("n"), int):
            figures |= {prefix + key + end: value[part] for end, part in _ENDS.items()}
        elif isinstance(value, dict):
            figures |= _flattened(value, f"{prefix}{key}.")
        elif value is None or (isinstance(value, int | float) and not isinstance(value, bool)):
            figures[prefix + key] = value
    return figures


@dataclass(frozen=True)
class Requirement:
    """One acceptance criterion: its description and its parsed rule."""

    says: str
    rule: Rule

    def check(self, figures: Mapping[str, float | None], judges: JudgeLookup) -> Check:
        """Evaluate the rule on `figures`. A rule that uses an undefined figure fails."""
        edges = _numbers_in(self.rule.text)
        read = {name: (name, figures[name]) for name in NAMES if name in self.rule.names}
        read |= {call: judges.find(self.rule, *texts) for call, texts in self.rule.lookups.items()}
        try:
            passed = self.rule.holds({name: value for name, (_, value) in read.items()})
        except Undefined as error:
            # The error names a judge as the rule does, which may not be published.
            unknown = [shown for shown, value in read.values() if value is None]
            reason = f"{listed(unknown)} {'is' if len(unknown) == 1 else 'are'} unknown" if unknown else error
            return Check(self.says, False, f"it cannot be judged, since {reason}", self.rule.location)
        used = [f"{shown} is {number(value, 4, edges)}" for shown, value in read.values()]
        return Check(self.says, passed, listed(used), self.rule.location)


def read_requirements(entries: Sequence[Acceptance], document: Document) -> tuple[Requirement, ...]:
    """Parse the `acceptance` entries, raising the errors of all of them together."""
    problems, requirements = Problems(), []
    for index, entry in enumerate(entries):
        with problems.collect():
            rule = parse_rule(entry.that, document.at("acceptance", index, "that"), NAMES, lookups=_LOOKUPS)
            requirements.append(Requirement(entry.says, rule))
            # Evaluate on dummy figures, so that a rule whose value is not true or false fails at load time.
            with suppress(Undefined):
                rule.holds(dict.fromkeys(rule.names, 1))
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
