"""The label that each item ends up with, where it came from, and how well the votes support it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from site_builder.stats.arrays import Codes, Floats
from site_builder.studies.ensembles.consensus import fit_of
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.labelling.sample import Sample
from site_builder.studies.ensembles.review import open_differences
from site_builder.studies.ensembles.rulings import Rulings
from site_builder.studies.ensembles.votes import NONE
from site_builder.studies.ensembles.voting import Decision

Source = Literal["truth", "ruling", "panel", "unresolved"]
_SOURCES: tuple[Source, ...] = ("truth", "ruling", "panel", "unresolved")


class FinalLabel(NamedTuple):
    """One item's final label.

    `support` is the share of usable votes for the label or, under Dawid-Skene, its fitted probability.
    """

    item: str
    criterion: str | None
    label: str | None
    failure_mode: str | None
    source: Source
    support: float | None


@dataclass(frozen=True, eq=False)
class FinalLabels:
    """A criterion's final labels, computed lazily. `decision` is the study's decision before rulings.

    The order of precedence is a person's correction, the truth, a ruling, then the panel's decision. An item
    of the `sample` on which people still disagree is unresolved, since its truth may be a random pick.
    """

    criterion: Criterion
    decision: Decision
    rulings: Rulings
    sample: Sample | None = None

    def __len__(self) -> int:
        return len(self.criterion.votes.items)

    def __iter__(self) -> Iterator[FinalLabel]:
        decision, settled = self.decision, self.rulings.apply(self.decision)
        # Correcting the settled votes keeps every failure mode that a person added on one scale.
        votes = self.rulings.apply_corrections(settled.votes)
        ruled = np.zeros(len(self), dtype=bool)
        ruled[[item for kind, item in self.rulings.rows if kind == "ruling"]] = True
        ruled &= decision.open_to_rulings
        known, corrected = votes.truth != NONE, votes.truth != settled.votes.truth
        sources = np.select([corrected, known, ruled, settled.label != NONE], [1, 0, 1, 2], 3)
        joints = np.where(known, votes.truth, settled.label)
        waiting = open_differences(self.rulings, self.sample)
        sources[waiting], joints[waiting] = _SOURCES.index("unresolved"), NONE
        verdicts = votes.scale.verdict_of[joints]
        # Where votes were counted on verdicts alone, the winning vote's failure mode was not voted on.
        joints[(sources == 2) & decision.by_verdict] = NONE
        # NONE is -1, so as an index it selects the None at the end.
        names, modes = [*votes.scale.verdicts, None], [*(mode for _, mode in votes.scale.joints), None]
        columns = (verdicts, joints, sources, self._support(verdicts).round(4))
        name = self.criterion.name or None
        for item, verdict, joint, source, share in zip(
            votes.items, *(c.tolist() for c in columns), strict=True
        ):
            support = None if math.isnan(share) else share
            yield FinalLabel(item, name, names[verdict], modes[joint], _SOURCES[source], support)

    def _support(self, verdicts: Codes) -> Floats:
        """The support for each item's entry in `verdicts`. NaN without a label or without a usable vote."""
        votes, used = self.decision.votes, np.concatenate(self.decision.stages)
        used = used[votes.label[used] != NONE]
        items, count = votes.item[used], len(verdicts)
        cast = np.bincount(items, minlength=count)
        if self.decision.pooling == "dawid-skene" and (fit := fit_of(votes, self.criterion.deciders)):
            support = fit.probability(np.arange(count), verdicts)
        else:
            support = np.bincount(items, votes.verdict[used] == verdicts[items], count) / np.maximum(cast, 1)
        return np.where((cast > 0) & (verdicts != NONE), support, np.nan)
