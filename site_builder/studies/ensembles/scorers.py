"""Cutting scores into labels, for judges who give numbers where the truth has two labels.

This happens as a study loads, so that everything else sees a scorer's votes as ordinary labels.
"""

from __future__ import annotations

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from site_builder.core.problems import Problems, quoted, suggest
from site_builder.stats.arrays import Codes, Floats
from site_builder.stats.roc import Roc, held_out_thresholds
from site_builder.studies.ensembles.criteria import Criterion, Cut, Uncut
from site_builder.studies.ensembles.roles import Locate
from site_builder.studies.ensembles.settings import Settings
from site_builder.studies.ensembles.votes import NONE, Votes
from site_builder.tables import VoteTable
from site_builder.tables.spelling import fold

_FOLDS = 10
# With fewer scored items of a true label, some would be judged by a threshold that never saw that label.
_MIN_ITEMS_PER_LABEL = 2


def check_thresholds(table: VoteTable, settings: Settings, at: Locate) -> None:
    """Refuse a threshold for a judge who gives no scores."""
    scored = [] if table.score is None else np.unique(table.judge[~np.isnan(table.score)]).tolist()
    scorers, problems = [table.judges[judge] for judge in scored], Problems()
    voted = (
        {fold(table.judges[judge]) for judge in np.unique(table.judge).tolist()} if settings.threshold else ()
    )
    for name in settings.threshold:
        said = f"'threshold' names {quoted(name)}, who"
        if fold(name) not in map(fold, table.judges):
            problems.error(
                at("threshold", name), f"{said} is no judge", suggest(name, scorers or table.judges)
            )
        elif fold(name) in voted and fold(name) not in map(fold, scorers):
            hint = "a threshold cuts numbers into the two labels of the truth, or of --labels"
            problems.error(at("threshold", name), f"{said} gives no scores against two labels", hint)
    problems.raise_errors()


def set_aside(table: VoteTable, settings: Settings) -> tuple[VoteTable, tuple[Uncut, ...]]:
    """Remove the votes of judges whose scores cannot become labels, for lack of `positive` or a threshold.

    Returns the remaining table, and an `Uncut` for each judge and criterion removed.
    """
    if table.score is None:
        return table, ()
    uncut, kept = [], np.ones(len(table), dtype=bool)
    for code, scale in enumerate(table.scales):
        scored = (table.criterion == code) & ~np.isnan(table.score)
        classes = [scale.find(label) for label in scale.classes]
        truth = np.full(len(table.items), NONE)
        if table.truth:
            own = table.truth.criterion == code
            truth[table.truth.item[own]] = table.truth.label[own]
        for judge in np.unique(table.judge[scored]).tolist():
            name, rows = table.judges[judge], scored & (table.judge == judge)
            seen = truth[np.unique(table.item[rows])]
            fits = all(np.count_nonzero(seen == label) >= _MIN_ITEMS_PER_LABEL for label in classes)
            has_positive = scale.find(settings.positive or "") in classes
            if not has_positive or not (fits or _given(settings, name) is not None):
                here = table.location(int(rows.argmax()))
                uncut.append(
                    Uncut(
                        table.criteria[code],
                        name,
                        scale.classes,
                        "threshold" if has_positive else "positive",
                        here,
                    )
                )
                kept &= (table.criterion != code) | (table.judge != judge)
    return table.where(kept), tuple(uncut)


def cut_scores(
    criterion: Criterion, settings: Settings, uncut: Sequence[Uncut], numbered: Mapping[str, str]
) -> Criterion:
    """Convert the scores in a criterion's votes and repeats to its two labels, by each judge's threshold.

    `uncut` lists the judges that `set_aside` removed. `numbered` maps item ids to their stand-in ids.
    """
    criterion = replace(criterion, uncut=tuple(each for each in uncut if each.criterion == criterion.name))
    votes, repeats = criterion.votes, criterion.repeats
    if votes.score is None:
        return criterion
    low, high = sorted(
        (votes.scale.verdicts.index(label) for label in votes.scale.classes),
        key=lambda code: code == votes.scale.find_verdict(settings.positive or ""),
    )
    # A score has no failure mode, and where every other "fail" has one, that joint label is new.
    bare = [joint for joint in ((low, None), (high, None)) if joint not in votes.scale.joints]
    scale = replace(votes.scale, joints=(*votes.scale.joints, *bare))
    joints = np.array([scale.joints.index((verdict, None)) for verdict in (low, high)])
    balanced, folds = criterion.measure.name == "balanced", _folds(votes, numbered)
    thresholds, cuts = np.full(len(votes.label), np.nan), {}
    for judge, name in enumerate(criterion.names):
        own = votes.slice_of(judge)
        scores, items = votes.score[own], votes.item[own]
        if np.isnan(scores).all():
            continue
        fitted = (folds[items] != NONE) & ~np.isnan(scores)
        positive = votes.true_verdict[items[fitted]] == high
        if (threshold := (given := _given(settings, name))) is None:
            threshold = Roc.of(scores[fitted], positive).best_threshold(balanced=balanced)
        thresholds[own], cuts[judge] = threshold, Cut(threshold, given is not None, high, low)
        if given is None:
            own_folds = np.unique(folds[items[fitted]], return_inverse=True)[1]
            if not own_folds.any():  # All its labelled items are one cluster, so each item is a fold.
                own_folds = np.arange(len(own_folds)) % _FOLDS
            held_out = held_out_thresholds(scores[fitted], positive, own_folds, balanced=balanced)
            thresholds[own][fitted] = held_out[own_folds]

    def labels(scores: Floats, at: Floats, others: Codes) -> Codes:
        is_score = ~np.isnan(scores) & ~np.isnan(at)
        return np.where(is_score, joints[(scores >= at).astype(np.int8)], others).astype(others.dtype)

    cut = replace(votes, scale=scale, label=labels(votes.score, thresholds, votes.label))
    again = (
        repeats.label
        if repeats.score is None
        else labels(repeats.score, thresholds[repeats.vote], repeats.label)
    )
    return replace(
        criterion,
        votes=cut,
        repeats=replace(repeats, label=again),
        evidence=replace(criterion.evidence, votes=cut),
        scorers=cuts,
    )


def _given(settings: Settings, judge: str) -> float | None:
    stated: Mapping[str, float] = {fold(name): float(value) for name, value in settings.threshold.items()}
    return stated.get(fold(judge))


def _folds(votes: Votes, numbered: Mapping[str, str]) -> Codes:
    """Each item's fold, or NONE without a true label. A cluster stays in one fold.

    Folds follow a checksum of the items' own ids, so neither the order of rows nor stand-in ids change them.
    """
    labelled = np.flatnonzero(votes.truth != NONE)
    own_ids = {public: own for own, public in numbered.items()}
    ids = (votes.items[item] for item in labelled.tolist())
    keys = np.array([zlib.crc32(own_ids.get(name, name).encode()) for name in ids], dtype=np.int64)
    if votes.clusters is not None and len(labelled):
        clusters = votes.clusters[labelled]
        least = np.full(clusters.max() + 1, keys.max())
        np.minimum.at(least, clusters, keys)
        keys = least[clusters]
    folds = np.full(len(votes.items), NONE)
    folds[labelled] = np.unique(keys, return_inverse=True)[1] % _FOLDS
    return folds
