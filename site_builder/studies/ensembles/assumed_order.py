"""A warning where whole-number labels were taken as a scale, but the votes treat them as codes."""

from collections.abc import Sequence

import numpy as np

from site_builder.core.problems import Location, Problem, Problems, quoted
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.votes import NONE, Votes
from site_builder.tables import VoteTable

_MAX_LABELS = 10
# Fewer disagreements than this say nothing about which labels are confused.
_MIN_DISAGREEMENTS = 50
# Judges who disagree nearly as often as chance would confuse all labels alike, in order or not.
_MAX_SHARE_OF_CHANCE = 0.7


def check_assumed_order(table: VoteTable, criteria: Sequence[Criterion], problems: Problems) -> None:
    """Warn, at most once, if labels that were assumed to be ordinal look like unordered categories.

    The sign is that judges confuse distant labels (1 and 5) as readily as adjacent labels (1 and 2).
    """
    assumed = {
        name for name, scale in zip(table.criteria, table.scales, strict=True) if not scale.level_declared
    }
    for criterion in criteria:
        if criterion.name in assumed and _confuses_far_labels(criterion.votes):
            labels = criterion.votes.scale.verdicts
            message = (
                f"the labels {quoted(labels[0])} to {quoted(labels[-1])} are scored as a scale, "
                "but the judges confuse distant labels as readily as neighbours"
            )
            hint = "if they are codes, use --level nominal; if they are a scale, --level ordinal"
            problems.add(Problem(Location(table.location(0).file), message, hint, "warning", advisory=True))
            return


def _confuses_far_labels(votes: Votes) -> bool:
    """Whether raters confuse distant labels about as often as adjacent labels, relative to chance."""
    size = len(votes.scale.verdicts)
    if votes.scale.level != "ordinal" or not 3 <= size <= _MAX_LABELS:
        return False
    usable, labelled = votes.verdict != NONE, np.flatnonzero(votes.truth != NONE)
    cells = votes.item[usable] * size + votes.verdict[usable]
    counts = np.bincount(cells, minlength=len(votes.items) * size).reshape(-1, size).astype(float)
    counts[labelled, votes.true_verdict[labelled]] += 1
    # Krippendorff's coincidence matrix. Its diagonal is not used.
    weighted = counts / np.maximum(counts.sum(axis=1, keepdims=True) - 1, 1)
    observed, totals = weighted.T @ counts, counts[counts.sum(axis=1) > 1].sum(axis=0)
    expected = np.outer(totals, totals) / max(totals.sum(), 1)
    distance = np.abs(np.subtract.outer(range(size), range(size)))
    near, far, apart = distance == 1, distance > 1, distance > 0
    return bool(
        observed[far].sum() >= _MIN_DISAGREEMENTS
        and observed[apart].sum() <= _MAX_SHARE_OF_CHANCE * expected[apart].sum()
        and observed[far].sum() * expected[near].sum() >= 0.9 * observed[near].sum() * expected[far].sum()
    )
