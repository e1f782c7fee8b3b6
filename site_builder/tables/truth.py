"""Which of the judges and columns is the truth."""

import numpy as np

from site_builder.core.phrasing import listed
from site_builder.core.problems import ContentError, Location, Problem, Problems, quoted, suggest
from site_builder.tables.ballots import Ballots
from site_builder.tables.column import Column, Mask, combined, first_of_each
from site_builder.tables.headers import names_truth
from site_builder.tables.limits import first_few
from site_builder.tables.options import TableOptions
from site_builder.tables.profiles import Profile
from site_builder.tables.spelling import fold, natural_order


def find_truth(
    ballots: Ballots, options: TableOptions, problems: Problems, at: Location | None
) -> tuple[Mask, Mask]:
    """The ballots that are the truth, and those that are named like it and are not."""
    claimed, certain = ballots.come_from("claim"), ballots.come_from("truth")
    if options.truth is not None:
        return _named(ballots, options, problems, at), np.zeros(len(ballots), dtype=bool)
    judges = set(map(fold, (*options.judges, *options.humans)))
    maybe = claimed | (
        ballots["judge"].test(lambda name: names_truth(name) and fold(name) not in judges) & ~certain
    )
    pool = _labels(ballots, ~maybe & ~certain, options)
    truth = certain.copy()
    for name in ballots["judge"].take(maybe).in_use():
        rows = maybe & ballots["judge"].test(name.__eq__)
        labels = Profile.of(ballots["label"].take(rows), options.missing)
        answer = "reference" in fold(name)
        if (
            not (labels and pool)
            or could_be_truth(labels, pool)
            or (not answer and _on_usual_scale(labels, pool))
        ):
            truth |= rows
        elif not answer or not claimed[rows].all():
            message = f"{quoted(name)} does not share the judges' labels, so it is not taken for the truth"
            hint = "write it in their labels, or insist with --truth"
            problems.warn(ballots.location(rows.argmax()), message, hint)
    return truth, maybe & ~truth


def could_be_truth(labels: Profile, pool: Profile) -> bool:
    """A reference answer may be a small number too, so on a scale of numbers it has to keep to the scale."""
    if labels.numbers and pool.numbers:
        return labels.within(pool, slack=max(1, (pool.numbers[-1][0] - pool.numbers[0][0]) / 4)) >= 0.9
    return labels.shares_labels(pool)


def _on_usual_scale(labels: Profile, pool: Profile) -> bool:
    """Whether both fit a scale to 5, 10 or 100, of which timid judges use only the middle."""
    if not (labels.numbers and pool.numbers) or pool.numbers[-1][0] <= 1:
        return False
    top = next((top for top in (5, 10, 100) if pool.numbers[-1][0] <= top), 0)
    return labels.numbers[0][0] >= 0 and labels.numbers[-1][0] <= top


def _labels(ballots: Ballots, rows: Mask, options: TableOptions) -> Profile:
    cast = Profile.of(ballots["label"].take(rows), options.missing)
    return Profile.pooled([cast, Profile.of(Column.of(options.labels))])


def _named(ballots: Ballots, options: TableOptions, problems: Problems, at: Location | None) -> Mask:
    name, certain = options.truth or "", ballots.come_from("truth")
    rows = ballots["judge"].test(lambda judge: fold(judge) == fold(name))
    if not rows.any():
        if names_truth(name) and certain.any():
            return certain
        hint = suggest(name, ballots["judge"].in_use())
        raise ContentError.at(at, f"the truth, {quoted(name)}, is no judge and no column with labels", hint)
    labels, pool = (
        Profile.of(ballots["label"].take(rows), options.missing),
        _labels(ballots, ~rows & ~certain, options),
    )
    if labels and pool and not labels.shares_labels(pool):
        message = f"the truth, {quoted(name)}, does not share the judges' labels, so few votes will match it"
        problems.warn(ballots.location(rows.argmax()), message, "write both in the same labels")
    return rows


def with_criteria(ballots: Ballots, truth: Mask) -> Ballots:
    """Give a truth that names no criterion the one criterion that has its labels."""
    criterion = ballots["criterion"]
    bare = truth & ~criterion.test(bool)
    criteria = criterion.take(~truth).in_use() if bare.any() else []
    if not criteria or "" in criteria:
        return ballots
    labels = Profile.of(ballots["label"].take(bare))
    fitting = [
        name
        for name in criteria
        if len(criteria) == 1
        or could_be_truth(labels, Profile.of(ballots["label"].take(criterion.test(name.__eq__))))
    ]
    if len(fitting) != 1:
        message = f"the truth names no criterion, and the votes have {listed(map(quoted, criteria), most=6)}"
        raise ContentError.at(ballots.location(bare.argmax()), message, "give the truth a 'criterion' column")
    return ballots.having(criterion=criterion.map(lambda name: name or fitting[0]))


def one_each(truths: Ballots, problems: Problems) -> Ballots:
    """One truth for an item and criterion. Of a judge who is the truth, that is the first vote."""
    truths = truths.take(truths["label"].test(bool))
    ranks = [
        truths[part].coded_as(sorted(truths[part].values, key=natural_order)) for part in ("run", "order")
    ]
    truths = truths.take(np.lexsort(ranks))
    truths = truths.take(first_of_each(combined(truths["item"], truths["criterion"], truths["judge"])))
    keys = combined(truths["item"], truths["criterion"])
    _, first, back = np.unique(keys, return_index=True, return_inverse=True)
    said = combined(truths["label"], truths["failure_mode"])
    rows = np.flatnonzero(said != said[first[back]])
    problems.add(*first_few((_clash(truths, first[back[row]], row) for row in rows.tolist()), len(rows)))
    return truths.take(np.sort(first))


def _clash(truths: Ballots, first: int, second: int) -> Problem:
    names = [quoted(truths["judge"][row]) for row in (second, first)]
    message = (
        f"{names[0]} and {names[1]} (at {truths.location(first)}) are both named like the truth, "
        f"and differ on item {quoted(truths['item'][first])}"
    )
    return Problem(truths.location(second), message, "choose one with --truth")
