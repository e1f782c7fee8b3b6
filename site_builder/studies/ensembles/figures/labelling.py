"""The figures of a labelled sample: how far its people agree, and how many more labels would help."""

from __future__ import annotations

import math
import shlex
from bisect import bisect_left
from dataclasses import dataclass
from typing import Any

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.clusters import rate
from site_builder.stats.corrected_rates import PassCounts, prediction_powered
from site_builder.studies.ensembles.figures.agreement import cohens_kappa
from site_builder.studies.ensembles.figures.pass_rates import PassRates
from site_builder.studies.ensembles.labelling.sample import Sample
from site_builder.studies.ensembles.votes import NONE, Votes
from site_builder.studies.folder import folder_name


@dataclass(frozen=True)
class LabelCommand:
    """Writes the command that draws more items to label.

    Attributes:
        unlabelled: The number of items without a true label.
        labelled, drawn: The numbers of the sample's items that have a label, and that are drawn.
    """

    study: str
    in_project: bool
    unlabelled: int
    labelled: int = 0
    drawn: int = 0

    @classmethod
    def of(cls, study: str, votes: Votes, sample: Sample | None, *, in_project: bool) -> LabelCommand:
        counts = (len(sample.labels), sample.drawn) if sample else ()
        return cls(study, in_project, int((votes.truth == NONE).sum()), *counts)

    def line(self, more: int) -> str:
        size, only_new = max(self.labelled + more, self.drawn), " --unlabelled" * bool(self.labelled)
        sheet = f"sample-{size}.html" if self.labelled else "sample.html"
        study = shlex.quote(self.study if self.in_project else folder_name(self.study))
        return f"judgeboard label {study} -n {size}{only_new} -o {sheet}"

    def steps(self, more: int) -> tuple[str, ...]:
        """The commands that draw `more` items to label. Outside a project, `judgeboard add` comes first."""
        return ("judgeboard add",) * (not self.in_project) + (self.line(more),)


@dataclass(frozen=True)
class SampleFigures:
    """What the page and `results.json` say of the sample. People are counted, and never named.

    Attributes:
        agreement: Of the items that several people labelled, the share on which they all agree.
        kappa: Cohen's kappa on those items, if exactly two people labelled them.
        other_truth: The number of items with a true label from the vote tables, and none from the sample.
        replaced: The number of items on which the sample's label took the place of a different true label.
        of_rate: Whether `to_halve` is for the corrected rate's interval, and not for the match's.
        to_halve: How many more labels would halve that interval. None if the study has too few items.
    """

    drawn: int
    labelled: int
    people: int
    skipped: int
    missing: int
    is_random: bool
    by_system: bool
    agreement: Estimate
    kappa: Estimate
    other_truth: int
    replaced: int
    of_rate: bool
    to_halve: int | None
    command: str

    def document(self) -> dict[str, Any]:
        return {
            "drawn": self.drawn,
            "labelled": self.labelled,
            "people": self.people,
            "skipped": self.skipped,
            "random": self.is_random,
            "agreement": self.agreement.document(),
            "kappa": self.kappa.document(),
            "labels_to_halve": self.to_halve,
        }


def sample_figures(
    sample: Sample, votes: Votes, rates: PassRates | None, command: LabelCommand
) -> SampleFigures:
    labels = sample.labels
    shared = {item: each for item, each in labels.items() if len({e.person for e in each.given}) > 1}
    clusters = votes.clusters_of(np.array(list(shared), dtype=np.int32))
    agree = np.array([not each.differ for each in shared.values()], dtype=bool)
    kappa = Estimate.undefined("it needs exactly two people who labelled the same items")
    if len(people := sorted({entry.person for each in shared.values() for entry in each.given})) == 2:
        said = [{e.person: votes.scale.find_verdict(e.label) for e in each.given} for each in shared.values()]
        first, second = (np.array([own[person] for own in said]) for person in people)
        kappa = cohens_kappa(first, second, votes.scale, by_verdict=True, clusters=clusters)
    leading = rates.most_precise if rates and rates.sampling == "random" else None
    unlabelled = len(votes.items) - len(labels)
    if not sample.is_random:
        more = None
    elif leading:
        more = labels_to_halve(leading.counts, len(labels), unlabelled)
    else:
        more = needed if (needed := 3 * int((votes.truth != NONE).sum())) <= unlabelled else None
    return SampleFigures(
        drawn=sample.drawn,
        labelled=len(labels),
        people=len({entry.person for each in labels.values() for entry in each.given}),
        skipped=sample.skipped,
        missing=sample.missing,
        is_random=sample.is_random,
        by_system=sample.strata is not None,
        agreement=rate(agree, clusters, "no item was labelled by two people"),
        kappa=kappa,
        other_truth=int(((votes.truth != NONE) & ~sample.labelled).sum()),
        replaced=sum(each.other_truth not in (None, each.truth.label) for each in labels.values()),
        of_rate=leading is not None,
        to_halve=more,
        command=command.line(more or 0),
    )


def labels_to_halve(counts: PassCounts, labelled: int, unlabelled: int) -> int | None:
    """How many more labels would halve the PPI++ interval, rounded up to a multiple of ten.

    None if no number would. Assumes that the judge's 2x2 confusion table keeps its present proportions.

    Args:
        counts: The judge's verdicts, which may be effective counts.
        labelled, unlabelled: The numbers of items with and without a label from the sample.
    """

    def width(more: int) -> float:
        grown, left = 1 + more / labelled, 1 - more / unlabelled
        cells = (counts.true_passes, counts.false_fails, counts.false_passes, counts.true_fails)
        a, b, c, d = (cell * grown for cell in cells)
        found = prediction_powered(PassCounts(a, b, c, d, counts.passed * left, counts.unlabelled * left))
        return (found.high or 0) - (found.low or 0)

    if not unlabelled:
        return None
    more = bisect_left(range(unlabelled), True, key=lambda more: width(more) <= width(0) / 2)
    return min(10 * math.ceil(more / 10), unlabelled) if more < unlabelled else None
