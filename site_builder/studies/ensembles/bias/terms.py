"""Each judge's position, length and family terms, from one least-squares fit of its scores."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

import numpy as np

from site_builder.auditors import Identity
from site_builder.core.values import Estimate
from site_builder.stats.arrays import Floats
from site_builder.stats.regression import Coefficient, least_squares
from site_builder.studies.ensembles.bias.families import own_systems
from site_builder.studies.ensembles.bias.lengths import Lengths
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.positions import swapped_orders
from site_builder.studies.ensembles.study import Ensemble
from site_builder.studies.ensembles.systems.scores import ItemScores, Kind, item_scores
from site_builder.studies.ensembles.votes import Mask
from site_builder.tables.sides import FIRST, SECOND, side_of

Term = Literal["position", "length", "family"]
TERMS: tuple[Term, ...] = get_args(Term)

# The chance that a study of unbiased judges has any significant term.
_ERROR_RATE = 0.05
# A smaller term, as a share of the scores' range, is not worth a sentence of the verdict.
LARGE_ENOUGH = 0.05
_FEWEST_CALLS = 10
_NOT_MEASURED = Estimate.undefined("the study gives nothing to measure it by")
_UNDETERMINED = Estimate.undefined("too few items with a reference differ in it")


@dataclass(frozen=True)
class Bias:
    """One bias of one judge: the regression coefficient for position, length or family.

    Attributes:
        significant: Whether it is significant after correcting for the number of terms tested in the study.
        size: The coefficient's absolute value, as a share of the scores' range.
        doubtful: Whether the reference labels are too noisy to tell this bias from real quality.
    """

    judge: Identity
    term: Term
    estimate: Estimate
    significant: bool = False
    size: float = 0
    doubtful: bool = False

    @property
    def matters(self) -> bool:
        return self.significant and self.size >= LARGE_ENOUGH


@dataclass(frozen=True)
class Biases:
    """The bias terms on one criterion, by judge code. A term that does not apply to a judge is absent.

    Attributes:
        reference: The labels that the regression controls for. If None, only position bias is measured.
        length_from: The headers of the columns that gave the lengths.
        expected: Whether the study names systems, lengths or a swap, and so expects a table of biases.
    """

    by_judge: Mapping[int, Mapping[Term, Bias]] = field(default_factory=dict)
    kind: Kind = "pass_rate"
    reference: Literal["truth", "humans"] | None = None
    length_from: tuple[str, ...] = ()
    expected: bool = False

    def named(self, relied_on: Collection[Identity] = ()) -> list[Bias]:
        """The significant, large biases, sorted with the judges in `relied_on` first, then largest first."""
        found = (bias for terms in self.by_judge.values() for bias in terms.values() if bias.matters)
        return sorted(found, key=lambda bias: (bias.judge not in relied_on, -bias.size))

    def document(self, judge: int) -> dict[str, Any]:
        """The judge's keys in `results.json`."""
        own = self.by_judge.get(judge, {})
        return {
            "bias": {t: (own[t].estimate if t in own else _NOT_MEASURED).document() for t in TERMS},
            "biased_by": [term for term, bias in own.items() if bias.matters],
        }


def find_biases(study: Ensemble, criterion: Criterion, *, people_disagree: bool = False) -> Biases:
    """Estimate each judge's biases by regression, and test them with Bonferroni's correction.

    Judges whose votes make up the reference, or who share no label with the truth, are skipped.
    """
    votes, lengths, settings = criterion.votes, study.lengths, study.settings
    if not (votes.items and (criterion.systems or lengths)) or (scores := _scores(study, criterion)) is None:
        return Biases()
    if lengths and lengths.paired != (scores.kind == "strength"):
        lengths = None
    people = votes.humans if scores.reference_is == "humans" else ()
    skipped = {*people, *study.doubts[criterion.name].unshared.with_truth}
    fits = {j: _fit(study, scores, lengths, j) for j in range(len(votes.judges)) if j not in skipped}
    tried = len(study.criteria) * sum(found is not None for fit in fits.values() for found in fit.values())
    span = (
        float(np.nanmax(scores.of_verdict) - np.nanmin(scores.of_verdict)) if scores.kind == "rating" else 1
    )

    def tested(judge: int, term: Term, found: Coefficient | None) -> Bias:
        if found is None:
            return Bias(votes.judges[judge], term, _UNDETERMINED)
        estimate = found.estimate()
        size = abs(estimate.value or 0)
        significant = size > found.half_width(_ERROR_RATE / 2 / tried)
        doubtful = people_disagree and scores.reference_is == "humans" and term != "position"
        return Bias(votes.judges[judge], term, estimate, significant, size / (span or 1), doubtful)

    return Biases(
        {
            judge: {t: tested(judge, t, fit[t]) for t in TERMS if t in fit}
            for judge, fit in fits.items()
            if fit
        },
        scores.kind,
        scores.reference_is,
        lengths.headers if lengths else (),
        expected=bool(criterion.systems or settings.swap or (lengths and lengths.stated)),
    )


def _scores(study: Ensemble, criterion: Criterion) -> ItemScores | None:
    """Map the criterion's labels to numeric scores, or return None if they give no score.

    If each item has two answers and the labels pick a side, they are scored as pairwise preferences even when
    the table names no systems.
    """
    sides = [side_of(label) for label in criterion.votes.scale.verdicts]
    compares = None not in sides and {FIRST, SECOND} <= set(sides)
    if compares and not criterion.systems and study.lengths and study.lengths.paired:
        return ItemScores(criterion, "strength", np.r_[np.array(sides, dtype=float) / 2, np.nan])
    return item_scores(criterion, study.settings.positive)


def _fit(
    study: Ensemble, scores: ItemScores, lengths: Lengths | None, judge: int
) -> dict[Term, Coefficient | None]:
    """Fit one judge's regression. Maps each applicable term to its coefficient, or None if undetermined."""
    criterion, calls = scores.criterion, scores.calls(judge)
    terms: dict[Term, Floats] = {}
    # A pair's scores are for its first answer in either order, so the intercept changes sign with the order.
    if scores.kind == "strength" and (swapped := swapped_orders(criterion.repeats.orders)) is not None:
        terms["position"] = np.where(swapped, -1.0, 1.0)[calls.order]
    held: list[Floats] = [np.ones(len(calls.item))] * ("position" not in terms)
    if scores.reference_is:
        held.append(scores.reference[calls.item])
        usable = ~np.isnan(held[-1])
        if lengths:
            terms["length"] = lengths.doublings[criterion.table_items[calls.item]]
        if (own := _own_family(study, criterion, judge)) is not None:
            terms["family"] = own[calls.item]
    else:
        # The better answer comes first and second equally often among the items seen in both orders.
        usable = np.bincount(calls.item)[calls.item] == 2
    if not terms or not usable.any():
        return {}
    clusters = criterion.votes.clusters_of(calls.item)
    if clusters is None and len(criterion.repeats.orders) > 1:
        clusters = calls.item

    def fitted(rows: Mask, names: list[Term]) -> dict[Term, Coefficient | None]:
        if np.count_nonzero(rows) < _FEWEST_CALLS:
            return dict.fromkeys(names)
        columns = np.column_stack([*held, *(terms[name] for name in names)])[rows]
        found = least_squares(calls.score[rows], columns, None if clusters is None else clusters[rows])
        return dict(zip(names, found[len(held) :], strict=True))

    measured = usable & ~np.isnan(terms["length"]) if "length" in terms else usable
    found = fitted(measured, list(terms))
    # A few known lengths must not cost the other terms most of their items.
    if 2 * np.count_nonzero(measured) < np.count_nonzero(usable):
        found |= fitted(usable, [name for name in terms if name != "length"])
    return found


def _own_family(study: Ensemble, criterion: Criterion, judge: int) -> Floats | None:
    """The family regressor for each item: 1 if its system is in the judge's family, and otherwise 0.

    For a pair it is the first system's value minus the second's. None if no system is in that family.
    """
    if (lineup := criterion.systems) is None:
        return None
    own = own_systems(criterion.votes.judges[judge], lineup.names, study.settings, study.context.auditors)
    if not any(own):
        return None
    # The last entry is for an item that names no system.
    marks: Floats = np.array([*own, False], dtype=float)
    return marks[lineup.first] - (0 if lineup.second is None else marks[lineup.second])
