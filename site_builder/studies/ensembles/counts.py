"""The result for a table of counts, which says how many votes each label got and not who gave them.

Only the panel's figures exist, so the result has no judge, pair, standing, policy or recommendation.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from site_builder.core.phrasing import counted, figure, interval, percent, percent_interval
from site_builder.core.values import Bands, Estimate
from site_builder.stats.effective_votes import EffectiveVotes
from site_builder.studies.ensembles.acceptance import JudgeLookup, rule_variables
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.doubts import Doubt
from site_builder.studies.ensembles.figures.headline import headline_figure
from site_builder.studies.ensembles.figures.panel import PanelFigures, panel_figures
from site_builder.studies.ensembles.final_labels import FinalLabels
from site_builder.studies.ensembles.result import StudyInfo
from site_builder.studies.ensembles.study import Ensemble
from site_builder.studies.summary import Headline, Need, Summary

_NO_JUDGES = "counts do not say who voted"


@dataclass(frozen=True, eq=False)
class CountsResult:
    """The panel's figures for one criterion. `fewest` and `most` are the numbers of votes on an item."""

    summary: Summary
    about: StudyInfo
    criterion: str
    panel: PanelFigures
    items: int
    fewest: int
    most: int
    doubts: tuple[Doubt, ...]
    final_labels: FinalLabels

    def document(self) -> dict[str, Any]:
        """The criterion's entry in `results.json`, with the keys of any other ensemble."""
        return {
            "study": self.about.study,
            "criterion": self.criterion or None,
            "items": self.items,
            "clusters": self.panel.decision.votes.cluster_count,
            "measure": self.panel.measure.name,
            "doubts": [doubt.document() for doubt in self.doubts],
            "suspect_labels": [],
            "judges": {},
            "pairs": [],
            "panel": self.panel.document(),
            "comparisons": [],
            "history": [],
            "policies": [],
            "recommendation": None,
            "no_recommendation": "doubt" if self.doubts else "counts",
        }


def counts_result(study: Ensemble, criterion: Criterion, about: StudyInfo) -> CountsResult:
    votes, doubts = criterion.votes, study.doubts[criterion.name]
    rulings, unruled = study.rulings[criterion.name], criterion.decide(study.settings.tie_rule)
    decision = rulings.apply(unruled)
    panel = panel_figures(criterion, (), decision, decision, about.bands)
    panel = replace(panel, effective_votes=EffectiveVotes(Estimate.undefined(_NO_JUDGES), len(votes.panel)))
    panel = replace(panel, icc=Estimate.undefined(_NO_JUDGES))
    variables = {
        **rule_variables(criterion, panel, 0, len(doubts.standing)),
        "judges": None,
        "suspect_labels": None,
    }
    nobody = JudgeLookup((), {}, study.context.auditors)
    summary = Summary(
        "ensembles",
        study.result_id(criterion),
        study.result_title(criterion),
        " ".join(doubts.opening) or _conclusion(panel, about.bands),
        study.publish,
        checks=tuple(requirement.check(variables, nobody) for requirement in study.requirements),
        needs=(Need(doubts.task),) if doubts.standing else (),
        headline=Headline("in doubt", "warn", doubts.opening[0])
        if doubts.standing
        else Headline("counts only", "neutral", _conclusion(panel, about.bands), headline_figure(panel)),
    )
    each = np.bincount(votes.item)
    return CountsResult(
        summary,
        about,
        criterion.name,
        panel,
        len(each),
        int(each.min()),
        int(each.max()),
        doubts.standing,
        FinalLabels(criterion, unruled, rulings),
    )


def _conclusion(panel: PanelFigures, bands: Bands) -> str:
    banded, reading, match = panel.banded, panel.reading, panel.decision.match
    name = "Krippendorff's alpha" if banded is panel.agreement.alpha else "Fleiss' kappa"
    said = f"{name} is undefined, since {banded.reason}"
    if banded.value is not None:
        value, span = figure(banded.value, 2, bands.edges), interval(banded, 2, bands.edges)
        said = f"{name} is {value} ({span}) on {counted(banded.n, 'item')}"
    if reading:
        wide = ", though its interval spans several bands" * reading.indicative
        said += f", which is {reading.band.name}{wide}"
    if match.value is not None:
        share = f"{percent(match.value)} of the time ({percent_interval(match)})"
        said += f". The panel's label matches the truth {share}"
    return f"{said}. The {_NO_JUDGES}, so no judge can be assessed."
