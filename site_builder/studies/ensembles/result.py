"""All that is found about one criterion of an ensemble, and its entry in `results.json`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from site_builder.auditors import Identity
from site_builder.core.values import Bands
from site_builder.stats.pairs import PairAgreement
from site_builder.stats.scale import Weights
from site_builder.studies.ensembles.advice import Advice
from site_builder.studies.ensembles.ballots import Ballots
from site_builder.studies.ensembles.comparing import MOST_JUDGES_IN_FULL, NO_ORDER, Pairs
from site_builder.studies.ensembles.disagreements import Misses
from site_builder.studies.ensembles.evidence import Evidence
from site_builder.studies.ensembles.judges import JudgeFigures
from site_builder.studies.ensembles.panel import PanelFigures
from site_builder.studies.ensembles.slices import Slices
from site_builder.studies.ensembles.suspects import Suspects
from site_builder.studies.ensembles.ties import Ties
from site_builder.studies.summary import Summary


@dataclass(frozen=True)
class About:
    """What a study says of itself. `criteria` pairs each criterion's name with the id of its result."""

    study: str
    criteria: tuple[tuple[str, str], ...]
    date: str | None
    labels_source: str | None
    notes: str
    prompt: str | None
    account: tuple[str, ...]
    repeats_rerun_system: bool
    bands: Bands
    weights: Weights
    stale: tuple[tuple[Identity, int], ...]


@dataclass(frozen=True, eq=False)
class EnsembleResult:
    """`judges` are by their code in `ballots`, which also keys `pairs`."""

    summary: Summary
    about: About
    criterion: str
    scale_says: str
    evidence: Evidence
    judges: tuple[JudgeFigures, ...]
    pairs: Pairs
    panel: PanelFigures
    ties: Ties
    misses: Misses
    suspects: Suspects
    slices: Slices
    advice: Advice

    @property
    def ballots(self) -> Ballots:
        return self.evidence.ballots

    @property
    def pairs_lack_intervals(self) -> bool:
        return len(self.judges) > MOST_JUDGES_IN_FULL

    def document(self) -> dict[str, Any]:
        items = self.ballots.items
        return self.advice.merge(
            {
                "study": self.about.study,
                "criterion": self.criterion or None,
                "items": len(items),
                "suspect_labels": [items[item] for item in sorted(self.suspects.item.tolist())],
                "judges": {judge.identity.id: judge.document() for judge in self.judges},
                "pairs": [self._pair_document(pair, found) for pair, found in sorted(self.pairs.items())],
                "panel": self.panel.document(),
            }
        )

    def _pair_document(self, pair: tuple[int, int], found: PairAgreement) -> dict[str, Any]:
        return {
            "judges": [self.ballots.judges[judge].id for judge in pair],
            "agreement": found.agreement.document(),
            "kappa": found.kappa.document(),
            "weighted_kappa": (found.weighted_kappa or NO_ORDER).document(),
            "ac1": found.ac1.document(),
        }
