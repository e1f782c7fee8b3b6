"""The result for one criterion of an ensemble, and its entry in `results.json`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from site_builder.auditors import Identity
from site_builder.core.values import Bands
from site_builder.stats.crowds import MAX_PANEL
from site_builder.stats.scale import Weights
from site_builder.studies.ensembles.advice import Advice
from site_builder.studies.ensembles.advice.verdict import Verdict
from site_builder.studies.ensembles.bias.terms import Biases
from site_builder.studies.ensembles.comparison import Comparison
from site_builder.studies.ensembles.doubts import Doubt
from site_builder.studies.ensembles.figures.accuracy import Accuracy
from site_builder.studies.ensembles.figures.alt_test import AltTests
from site_builder.studies.ensembles.figures.corrections import Corrections
from site_builder.studies.ensembles.figures.disagreements import Misses, Suspects
from site_builder.studies.ensembles.figures.judges import JudgeFigures
from site_builder.studies.ensembles.figures.labelling import SampleFigures
from site_builder.studies.ensembles.figures.pairs import MAX_JUDGES_WITH_INTERVALS, Pair, Pairs, pair_document
from site_builder.studies.ensembles.figures.panel import PanelFigures
from site_builder.studies.ensembles.figures.pass_rates import PassRates
from site_builder.studies.ensembles.figures.scores import ScoreFigures
from site_builder.studies.ensembles.figures.slices import Slices
from site_builder.studies.ensembles.figures.ties import TieRuleResult, Ties
from site_builder.studies.ensembles.final_labels import FinalLabels
from site_builder.studies.ensembles.history import History
from site_builder.studies.ensembles.review import Backlog, Review
from site_builder.studies.ensembles.rulings import Rechecked
from site_builder.studies.ensembles.systems.ranking import SystemRanking
from site_builder.studies.ensembles.votes import Mask, VoteEvidence, Votes
from site_builder.studies.summary import Standing, Summary


@dataclass(frozen=True)
class StudyInfo:
    """The study's metadata and settings that its pages show.

    Attributes:
        criteria: The name and the result id of each criterion.
        account: Sentences that describe how the vote tables were read.
        repeats_rerun_system: Whether later runs also re-ran the system under test, and not only the judge.
        stale: For each judge, the number of recorded replies that no longer match a request.
    """

    study: str
    title: str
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
    """The figures, review and advice for one criterion.

    `judges`, `scores` and `accuracies` are indexed by judge code, which `pairs` and `matrix_order` use.
    A new section of results is a field here, which `evaluation` fills and `document` writes.
    In a study of several criteria, `criteria` holds the result of each.
    """

    summary: Summary
    about: StudyInfo
    criterion: str
    scale_says: str
    evidence: VoteEvidence
    judges: tuple[JudgeFigures, ...]
    scores: tuple[ScoreFigures, ...]
    accuracies: tuple[Accuracy, ...]
    pairs: Pairs
    matrix_order: tuple[int, ...]
    panel: PanelFigures
    ties: Ties
    tie_rules: tuple[TieRuleResult, ...]
    misses: Misses
    suspects: Suspects
    slices: Slices
    pass_rates: PassRates | None
    alt_tests: AltTests | None
    corrections: Corrections | None
    sample: SampleFigures | None
    rechecked: Mapping[int, Rechecked]
    backlog: Backlog
    review: Review | None
    final_labels: FinalLabels
    systems: SystemRanking | None
    advice: Advice
    verdict: Verdict
    biases: Biases
    doubts: tuple[Doubt, ...]
    comparisons: tuple[Comparison, ...]
    # The one of them that the verdict opens with.
    leading: Comparison | None
    # Whether the panel is nothing but compared versions, so that the comparisons replace its figures.
    only_versions: bool
    # Its comparisons are the last of `comparisons`.
    history: History
    criteria: tuple[EnsembleResult, ...] = ()

    @property
    def votes(self) -> Votes:
        return self.evidence.votes

    @cached_property
    def judge_by_id(self) -> dict[str, JudgeFigures]:
        return {judge.identity.id: judge for judge in self.judges}

    @cached_property
    def standing_by_id(self) -> dict[str, Standing]:
        return {standing.auditor.id: standing for standing in self.summary.standings}

    @cached_property
    def pairs_by_judge(self) -> dict[int, list[Pair]]:
        """The pairs of each judge code that share an item, in order of the partner's code."""
        found: dict[int, list[Pair]] = {}
        for pair in sorted(self.pairs.items()):
            for judge in pair[0] if pair[1].n else ():
                found.setdefault(judge, []).append(pair)
        return found

    @cached_property
    def awaits_ruling(self) -> Mask:
        """Marks the items that wait for a ruling. Pages hide their truth, so that no ruling can copy it."""
        return self.panel.decision.unresolved & (self.review is not None)

    @property
    def is_crowd(self) -> bool:
        return len(self.judges) > MAX_PANEL

    @property
    def pairs_lack_intervals(self) -> bool:
        return len(self.judges) > MAX_JUDGES_WITH_INTERVALS

    def document(self) -> dict[str, Any]:
        """The criterion's entry in `results.json`. Each part writes its own keys."""
        items = self.votes.items
        return {
            "study": self.about.study,
            "criterion": self.criterion or None,
            "items": len(items),
            "clusters": self.votes.cluster_count,
            "measure": self.panel.measure.name,
            "doubts": [doubt.document() for doubt in self.doubts],
            "suspect_labels": [items[item] for item in sorted(self.suspects.item.tolist())],
            "judges": {
                j.identity.id: j.document()
                | self.scores[j.code].document()
                | self.biases.document(j.code)
                | self.accuracies[j.code].document()
                | (self.systems.judge_document(j.identity) if self.systems else {})
                for j in self.judges
            },
            "pairs": [pair_document(self.votes, pair) for pair in sorted(self.pairs.items())],
            "panel": self.panel.document(),
            "comparisons": [comparison.document() for comparison in self.comparisons],
            **({"sample": self.sample.document()} if self.sample else {}),
            **(self.systems.document() if self.systems else {}),
            "history": self.history.document(),
            **self.advice.document(),
        }
