"""The doubt about labels that name positions, so that a consistent judge seems to change its mind."""

from __future__ import annotations

import numpy as np

from site_builder.stats.arrays import Codes, tally
from site_builder.stats.distributions import binomial_at_least
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.doubts.doubt import Doubt, Wording
from site_builder.studies.ensembles.figures.scores import score_figures
from site_builder.studies.ensembles.votes import NONE
from site_builder.tables import VoteTable

_MAX_CHANCE = 0.01
_NEARLY_ALWAYS = 0.8
_MIN_KAPPA = 0.3
_MIN_VOTES_AN_ORDER = 40


def swapped_labels(criterion: Criterion, wording: Wording) -> Doubt | None:
    """A doubt if judges' labels change with the answers' order in a way that position bias cannot explain.

    A biased judge flips in one direction only: it says A when A is first, and B when B is. A judge whose
    labels name positions flips in both directions, so its two votes agree beyond chance once the swapped
    vote is mirrored. If the better answer is always first in the original order, the two cases look the same,
    and the doubt is raised only if most judges flip.
    """
    votes, repeats, size = criterion.votes, criterion.repeats, len(criterion.votes.scale.verdicts)
    vote = repeats.vote[repeats.leads]
    before, after = votes.verdict[vote], votes.scale.verdict_of[repeats.label[repeats.leads]]
    changed = (before != after) & (before != NONE) & (after != NONE)
    if not changed.any():
        return None
    # The two labels that are most often exchanged are the two sides. Ties are left out.
    keys = np.minimum(before, after).astype(np.int64) * size + np.maximum(before, after)
    exchanges, counts = tally(keys[changed], size**2)
    sides = divmod(int(exchanges[counts.argmax()]), size)
    sided = np.isin(before, sides) & np.isin(after, sides)
    cells = 4 * votes.judge[vote].astype(np.int64) + 2 * (before == sides[1]) + (after == sides[1])
    tables = np.bincount(cells[sided], minlength=4 * len(votes.judges)).reshape(-1, 2, 2)
    items, changes = tables.sum(axis=(1, 2)), tables[:, 0, 1] + tables[:, 1, 0]
    asked = np.flatnonzero(items).tolist()
    often = [
        j for j in asked if binomial_at_least(int(changes[j]), int(items[j]), 0.5) * len(asked) < _MAX_CHANCE
    ]
    judges = [j for j in often if _kappa(tables[j, :, ::-1]) >= _MIN_KAPPA]
    if 2 * len(always := [j for j in often if changes[j] >= _NEARLY_ALWAYS * items[j]]) > len(asked):
        judges = sorted({*judges, *always})
    if not judges:
        return None
    finding = (
        f"The label of {wording.judges(judges)} changes with the order on {changes[judges].sum():,} of "
        f"{items[judges].sum():,} pairs of votes"
    )
    return _doubt(finding, wording)


def swapped_against_truth(table: VoteTable, wording: Wording) -> Doubt | None:
    """A doubt if the votes follow the truth in one presentation order and oppose it in another."""
    if len(table.orders) < 2 or table.truth is None:
        return None
    criterion = table.criteria.index(wording.criterion.name)
    own, truth = table.truth.criterion == criterion, np.full(len(table.items), NONE)
    truth[table.truth.item[own]] = table.truth.label[own]
    if len(sides := np.argsort(-np.bincount(table.truth.label[own]))[:2]) < 2:
        return None
    true = truth[table.item]
    rows = (table.criterion == criterion) & np.isin(table.label, sides) & np.isin(true, sides)
    cells = 4 * table.order.astype(np.int64) + 2 * (true == sides[1]) + (table.label == sides[1])
    tables = np.bincount(cells[rows], minlength=4 * len(table.orders)).reshape(-1, 2, 2)
    kappas = [_kappa(each) for each in tables if each.sum() >= _MIN_VOTES_AN_ORDER]
    if not kappas or min(max(kappas), -min(kappas)) < _MIN_KAPPA:
        return None
    return _doubt("The votes follow the truth in one order and oppose it in another", wording)


def _doubt(finding: str, wording: Wording) -> Doubt:
    finding += ", so labels probably name"
    if wording.settings.labels_by == "position":
        return wording.doubt(
            "swapped_labels",
            f"{finding} answers",
            f"read them so with {wording.option('labels_by', 'answer')}",
        )
    return wording.doubt(
        "swapped_labels",
        f"{finding} positions",
        f"turn them back with {wording.option('labels_by', 'position')}",
    )


def _kappa(table: Codes) -> float:
    """Cohen's kappa of a square table of counts, or 0 where it is undefined."""
    shares = table / table.sum()
    chance = float(shares.sum(axis=0) @ shares.sum(axis=1))
    return (float(shares.trace()) - chance) / (1 - chance) if chance < 1 else 0.0


def reversed_scores(wording: Wording) -> Doubt | None:
    """A doubt if a judge's AUC is shown to be under 0.5, as when `positive` names the wrong label."""
    criterion = wording.criterion
    if not (judges := [judge for judge in criterion.scorers if score_figures(criterion, judge).is_reversed]):
        return None
    cut, labels = criterion.scorers[judges[0]], criterion.votes.scale.verdicts
    high, stated = (wording.labels([labels[code]]) for code in (cut.negative, cut.positive))
    remedy = "reverse these scores in the table"
    if len(judges) == len(criterion.scorers):
        remedy = f"say so with {wording.option('positive', labels[cut.negative])}"
    finding = f"The high scores of {wording.judges(judges)} go with {high}, and were read as {stated}"
    return wording.doubt("swapped_labels", finding, remedy)
