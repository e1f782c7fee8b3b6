"""The items sampled for labelling on one criterion, and whether the sample is still representative."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from site_builder.core.phrasing import counted
from site_builder.core.problems import Problems
from site_builder.stats.arrays import Codes
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.labelling.draw import Draw, Population
from site_builder.studies.ensembles.labelling.labelled import ItemLabels, Labelled
from site_builder.studies.ensembles.settings import Settings
from site_builder.studies.ensembles.votes import NONE, Mask

# A sample that lacks more than this share, for items added since, no longer stands for the study.
_MAX_MISSING = 0.05
# Skipping more than this share gets a warning.
_MANY_SKIPPED = 0.1


@dataclass(frozen=True, eq=False)
class Sample:
    """The sample drawn for one criterion, with the labels that people gave in the `labelled/` folder.

    Attributes:
        labels: People's labels by item code, in the order of the draw.
        labelled: A mask of the items in `labels`.
        strata: The code of each item's system, if the draw is stratified by system.
        drawn: The number of drawn items, with a label or not.
        skipped: The number of unlabelled items that someone passed over, having labelled rows above and
            below them.
        missing: The number of items that were added since the draw, belong in the sample, and have no label.
    """

    labels: Mapping[int, ItemLabels]
    labelled: Mask
    strata: Codes | None
    drawn: int
    skipped: int
    missing: int

    @property
    def is_random(self) -> bool:
        return bool(self.labels) and self.missing <= _MAX_MISSING * (len(self.labels) + self.missing)

    @property
    def differences(self) -> list[int]:
        return [item for item, labels in self.labels.items() if labels.differ]


def strata_of(criterion: Criterion) -> Sequence[str]:
    """Each item's stratum for sampling: its system's name, or "" if it has no system or a pair."""
    lineup = criterion.systems
    if lineup is None or lineup.paired:
        return [""] * len(criterion.votes.items)
    names = (*lineup.names, "")
    return [names[code] for code in lineup.first.tolist()]


def with_sampling(
    settings: Settings, criteria: Sequence[Criterion], samples: Mapping[str, Sample]
) -> Settings:
    """Default `truth_sampling` to `random` if every true label comes from the random sample."""

    def is_sampled(criterion: Criterion) -> bool:
        sample, has_truth = samples[criterion.name], criterion.votes.truth != NONE
        return sample.is_random and not (has_truth & ~sample.labelled).any()

    with_truth = [criterion for criterion in criteria if criterion.votes.has_truth]
    if settings.truth_sampling or not (samples and with_truth and all(map(is_sampled, with_truth))):
        return settings
    return settings.model_copy(update={"truth_sampling": "random"})


def sample_of(
    criterion: Criterion,
    labelled: Labelled,
    labels: Mapping[int, ItemLabels],
    own_ids: Sequence[str],
    problems: Problems,
) -> Sample:
    """One criterion's labelled sample. Warns if it may not be random. `own_ids` are the original item ids."""
    ids = [own_ids[item] for item in criterion.table_items.tolist()]
    draw, strata = labelled.draw, strata_of(criterion)
    codes = {item: code for code, item in enumerate(ids)}
    by_id = {each.drawn.item: each for each in labels.values() if each.drawn.item in codes}
    in_order = {codes[each.item]: by_id[each.item] for each in draw.items if each.item in by_id}
    mask = np.zeros(len(ids), dtype=bool)
    mask[list(in_order)] = True
    on_time = {each.item for each in draw.items if not each.late}
    due = Population(dict(zip(ids, strata, strict=True)), draw.seed).passed_over(by_id)
    names, stratum = np.unique(strata, return_inverse=True)
    sample = Sample(
        in_order,
        mask,
        stratum if len(names) > 1 else None,
        drawn=sum(each.item in codes for each in draw.items),
        skipped=_skipped(draw, by_id, codes),
        missing=sum(item not in on_time for item in due),
    )
    on = f" on {criterion.name}" if criterion.name else ""
    if sample.labels and not sample.is_random:
        message = f"the sample{on} lacks {counted(sample.missing, 'label')} for items added since the draw"
        hint = "no rate is corrected by it until you label them: run `judgeboard label` with --unlabelled"
        problems.warn(labelled.location, message, hint)
    if sample.skipped > _MANY_SKIPPED * (len(in_order) + sample.skipped):
        message = f"the sample{on} has {counted(sample.skipped, 'skipped item')}, so it may not be random"
        problems.warn(labelled.location, message, "label the rows from the top down, the hard ones too")
    return sample


def _skipped(draw: Draw, labels: Mapping[str, ItemLabels], present: Mapping[str, int]) -> int:
    items, rows = [each.item for each in draw.items if each.item in present], defaultdict(list)
    for row, item in enumerate(items):
        for entry in labels[item].given if item in labels else ():
            rows[entry.person].append(row)
    return len({item for own in rows.values() for item in items[own[0] : own[-1]]} - labels.keys())
