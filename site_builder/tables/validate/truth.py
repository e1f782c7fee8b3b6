"""Decides which judge or column is the truth, and checks that each item has only one."""

from collections.abc import Collection

import numpy as np

from site_builder.core.phrasing import listed
from site_builder.core.problems import ContentError, Location, Problem, Problems, quoted, suggest
from site_builder.tables.column import Column, Mask, combined, first_of_each
from site_builder.tables.headers import names_truth
from site_builder.tables.label_forms import comparable
from site_builder.tables.limits import truncated
from site_builder.tables.options import TableOptions
from site_builder.tables.profiles import Profile
from site_builder.tables.raw import RawVotes
from site_builder.tables.spelling import fold, natural_order
from site_builder.tables.validate.scores import scores_against


def find_truth(
    raw: RawVotes, options: TableOptions, problems: Problems, at: Location | None
) -> tuple[Mask, Mask]:
    """Two row masks: the true labels, and the candidates rejected despite a name that suggests the truth."""
    candidate, certain = raw.has_origin("candidate"), raw.has_origin("truth")
    if options.truth is not None:
        return _named_truth(raw, options, problems, at), np.zeros(len(raw), dtype=bool)
    judges = set(map(fold, (*options.judges, *options.humans)))
    maybe = candidate | (
        raw["judge"].test(lambda name: names_truth(name) and fold(name) not in judges) & ~certain
    )
    pool = _labels(raw, ~maybe & ~certain, options)
    truth = certain.copy()
    for name in raw["judge"].take(maybe).in_use():
        rows = maybe & raw["judge"].test(name.__eq__)
        labels = _profile(raw, rows, options.missing)
        answer = "reference" in fold(name)
        if (
            not (labels and pool)
            or could_be_truth(labels, pool)
            or (not answer and scores_against(labels, pool, options))
            or (not answer and _on_usual_scale(labels, pool))
        ):
            truth |= rows
        elif not answer or not candidate[rows].all():
            message = f"{quoted(name)} does not share the judges' labels, so it is not taken for the truth"
            hint = "write it in their labels, or insist with --truth"
            problems.warn(raw.location(rows.argmax()), message, hint)
    return truth, maybe & ~truth


def could_be_truth(labels: Profile, pool: Profile) -> bool:
    """Whether `labels` fit the judges' labels, `pool`.

    Numbers must also stay near the judges' range, since a reference answer can be a small number too.
    """
    if labels.numbers and pool.numbers:
        return labels.within(pool, slack=max(1, (pool.numbers[-1][0] - pool.numbers[0][0]) / 4)) >= 0.9
    return labels.shares_labels(pool)


def _on_usual_scale(labels: Profile, pool: Profile) -> bool:
    """Whether `labels` fit the smallest usual scale (up to 5, 10 or 100) that holds the judges' `pool`."""
    if not (labels.numbers and pool.numbers) or pool.numbers[-1][0] <= 1:
        return False
    top = next((top for top in (5, 10, 100) if pool.numbers[-1][0] <= top), 0)
    return labels.numbers[0][0] >= 0 and labels.numbers[-1][0] <= top


def _profile(raw: RawVotes, rows: Mask, missing: Collection[str] = ()) -> Profile:
    return Profile.of(comparable(raw["label"].take(rows), described=True), missing)


def _labels(raw: RawVotes, rows: Mask, options: TableOptions) -> Profile:
    voted = _profile(raw, rows, options.missing)
    return Profile.pooled([voted, Profile.of(comparable(Column.of(options.labels), described=True))])


def _named_truth(raw: RawVotes, options: TableOptions, problems: Problems, at: Location | None) -> Mask:
    name, certain = options.truth or "", raw.has_origin("truth")
    rows = raw["judge"].test(lambda judge: fold(judge) == fold(name))
    if not rows.any():
        if names_truth(name) and certain.any():
            return certain
        hint = suggest(name, raw["judge"].in_use())
        raise ContentError.at(at, f"the truth, {quoted(name)}, is no judge and no column with labels", hint)
    labels, pool = (
        _profile(raw, rows, options.missing),
        _labels(raw, ~rows & ~certain, options),
    )
    if labels and pool and not (labels.shares_labels(pool) or scores_against(labels, pool, options)):
        message = f"the truth, {quoted(name)}, does not share the judges' labels, so few votes will match it"
        problems.warn(raw.location(rows.argmax()), message, "write both in the same labels")
    return rows


def assign_truth_criterion(raw: RawVotes, truth: Mask) -> RawVotes:
    """Assign a truth with no criterion to the only criterion whose labels it shares, or refuse it."""
    criterion = raw["criterion"]
    bare = truth & ~criterion.test(bool)
    criteria = criterion.take(~truth).in_use() if bare.any() else []
    if not criteria or "" in criteria:
        return raw
    labels = _profile(raw, bare)
    fitting = [
        name
        for name in criteria
        if len(criteria) == 1 or could_be_truth(labels, _profile(raw, criterion.test(name.__eq__)))
    ]
    if len(fitting) != 1:
        message = f"the truth names no criterion, and the votes have {listed(map(quoted, criteria), most=6)}"
        raise ContentError.at(raw.location(bare.argmax()), message, "give the truth a 'criterion' column")
    return raw.with_columns(criterion=criterion.map(lambda name: name or fitting[0]))


def one_truth_each(truths: RawVotes, problems: Problems) -> RawVotes:
    """Keep one truth for each item and criterion, and report conflicts.

    If the truth is a judge's votes, its latest date is used, with the first run and order.
    """
    truths = truths.take(truths["label"].test(bool))
    ranks = [
        truths[role].coded_as(sorted(truths[role].values, key=natural_order)) for role in ("run", "order")
    ]
    latest_first = -truths["date"].coded_as(sorted(truths["date"].values))
    truths = truths.take(np.lexsort([*ranks, latest_first]))
    truths = truths.take(first_of_each(combined(truths["item"], truths["criterion"], truths["judge"])))
    keys = combined(truths["item"], truths["criterion"])
    _, first, back = np.unique(keys, return_index=True, return_inverse=True)
    said = combined(truths["label"], truths["failure_mode"])
    rows = np.flatnonzero(said != said[first[back]])
    problems.add(*truncated((_conflict(truths, first[back[row]], row) for row in rows.tolist()), len(rows)))
    return truths.take(np.sort(first))


def _conflict(truths: RawVotes, first: int, second: int) -> Problem:
    names = [quoted(truths["judge"][row]) for row in (second, first)]
    message = (
        f"{names[0]} and {names[1]} (at {truths.location(first)}) are both named like the truth, "
        f"and differ on item {quoted(truths['item'][first])}"
    )
    return Problem(truths.location(second), message, "choose one with --truth")
