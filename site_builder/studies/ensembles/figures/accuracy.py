"""Each judge's accuracy as the Dawid-Skene fit estimates it, and who does no better than guessing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from site_builder.auditors import Identity
from site_builder.core.values import Estimate
from site_builder.stats.arrays import Floats
from site_builder.stats.clusters import design_effect
from site_builder.stats.dawid_skene import MAX_CELLS, Fit
from site_builder.stats.informedness import informedness_intervals
from site_builder.stats.rates import score_interval
from site_builder.studies.ensembles.consensus import MIN_JUDGES, fit_of, obstacle
from site_builder.studies.ensembles.figures.judges import JudgeFigures
from site_builder.studies.ensembles.figures.standings import MIN_ITEMS
from site_builder.studies.ensembles.votes import NONE, Votes

# No number of votes shows that a judge's skill is exactly that of guessing, which is 0. So a judge is flagged
# if the interval of its skill reaches down to 0, and ends below this share of a perfect judge's.
NEGLIGIBLE_SKILL = 0.2

# The lower and upper ends of the interval of a judge's skill.
_Skill = tuple[float, float]


@dataclass(frozen=True)
class Accuracy:
    """One judge's estimated accuracy, and whether it is flagged as guessing.

    Attributes:
        estimated: The share of its votes that Dawid-Skene expects to be right. Failed votes count as wrong.
        flagged: Whether it is shown to be no better than guessing. None if that cannot be tested.
        shown_by: The evidence for the flag: the truth, or the Dawid-Skene fit.
    """

    estimated: Estimate
    flagged: bool | None = None
    shown_by: Literal["truth", "fit"] | None = None

    def document(self) -> dict[str, Any]:
        return {"estimated_accuracy": self.estimated.document(), "flagged": self.flagged}


def accuracies(votes: Votes, judges: Sequence[JudgeFigures], *, in_doubt: bool) -> tuple[Accuracy, ...]:
    """Every judge's `Accuracy`, in code order. All are undefined if the votes may have been misread."""
    if in_doubt:
        return (Accuracy(Estimate.undefined("a doubt about the reading stands")),) * len(judges)
    (estimates, by_fit), by_truth = _from_fit(votes), _skills_by_truth(votes, judges)

    def accuracy(judge: int) -> Accuracy:
        true, fitted = by_truth.get(judge), by_fit.get(judge)
        if true and _guesses(true):
            return Accuracy(estimates[judge], True, "truth")
        if fitted and _guesses(fitted) and not (true and true[0] > 0):
            return Accuracy(estimates[judge], True, "fit")
        return Accuracy(estimates[judge], False if true or fitted else None)

    return tuple(map(accuracy, range(len(judges))))


def flagged_on_panel(votes: Votes, found: Sequence[Accuracy]) -> tuple[Identity, ...]:
    """The panel's flagged judges, with the busiest first."""
    flagged = [judge for judge in votes.panel if found[judge].flagged]
    return tuple(votes.judges[judge] for judge in sorted(flagged, key=lambda j: -found[j].estimated.n))


def best_first(found: Sequence[Accuracy]) -> list[int]:
    """The judge codes by estimated accuracy. Those with too few votes to be ranked follow the others."""
    enough = min(MIN_ITEMS, max((each.estimated.n for each in found), default=0) / 2)
    keys = [(each.estimated.n < enough, -(each.estimated.value or 0)) for each in found]
    return sorted(range(len(found)), key=keys.__getitem__)


def _guesses(skill: _Skill) -> bool:
    return skill[0] <= 0 and skill[1] < NEGLIGIBLE_SKILL


def _from_fit(votes: Votes) -> tuple[list[Estimate], dict[int, _Skill]]:
    """From the Dawid-Skene fit: every judge's accuracy, and each fitted judge's informedness interval."""

    def without(reason: str) -> tuple[list[Estimate], dict[int, _Skill]]:
        return [Estimate.undefined(reason)] * len(votes.judges), {}

    if (fit := fit_of(votes, votes.panel)) is None:
        return without(f"there is no Dawid-Skene fit: {obstacle(votes, votes.panel) or 'no vote is usable'}")
    usable = fit.counts.sum(axis=(1, 2)) > 0
    if usable.sum() < MIN_JUDGES:
        return without("fewer than three judges gave a usable vote")
    inflation = fit.inflation * _fitted_design_effects(votes, fit)
    low, high = informedness_intervals(fit.counts, inflation)
    # One good judge among guessers gives the same votes as guessers alone, and the fit may favour any.
    if np.count_nonzero(low > 0) < 2:
        return without("the votes show too little agreement to tell which judges are right")
    estimates, _ = without("none of its votes is a usable vote of the panel")
    asked, right = np.bincount(votes.judge), np.einsum("rkk->r", fit.counts)
    fitted = np.flatnonzero(usable).tolist()
    for judge in fitted:
        # Rounded, so that the order of the rows cannot change a figure.
        n, effect = int(asked[judge]), float(f"{inflation[judge]:.6g}")
        hits = round(float(right[judge]), 6)
        estimates[judge] = Estimate(hits / n, *score_interval(hits, n, effect), n)
    return estimates, {judge: (low[judge], high[judge]) for judge in fitted}


def _fitted_design_effects(votes: Votes, fit: Fit) -> Floats:
    effects = np.ones(len(votes.judges))
    for judge in votes.panel if votes.clusters is not None else ():
        items, verdicts = votes.item[votes.slice_of(judge)], votes.verdict[votes.slice_of(judge)]
        right = np.where(verdicts == NONE, 0, fit.probability(items, verdicts))
        effects[judge] = design_effect(right, votes.clusters_of(items))
    return effects


def _skills_by_truth(votes: Votes, judges: Sequence[JudgeFigures]) -> dict[int, _Skill]:
    """Each judge's skill against the truth: an interval of informedness, or Spearman's rho if ordered.

    A judge asked only about disputed items is left out, since there even a good judge may not beat guessing.
    """
    tested = [judge for judge in judges if judge.match_answered.n and not judge.only_on_disputes]
    if votes.scale.graded or votes.scale.continuous:
        spearman = {judge.code: judge.errors.spearman for judge in tested}
        return {j: (s.low, s.high) for j, s in spearman.items() if s.low is not None and s.high is not None}
    size = len(votes.scale.verdicts)
    if not tested or len(judges) * size**2 > MAX_CELLS:
        return {}
    counts, effects = np.zeros((len(judges), size, size)), np.ones(len(judges))
    for judge in tested:
        items, given = votes.item[votes.slice_of(judge.code)], votes.verdict[votes.slice_of(judge.code)]
        both = (given != NONE) & (votes.true_verdict[items] != NONE)
        given, true = given[both], votes.true_verdict[items[both]]
        counts[judge.code].flat = np.bincount(true * size + given, minlength=size**2)
        effects[judge.code] = design_effect(given == true, votes.clusters_of(items[both]))
    low, high = informedness_intervals(counts, effects)
    return {judge.code: (low[judge.code], high[judge.code]) for judge in tested}
