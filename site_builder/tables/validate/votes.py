"""Validates who voted: unifies the spelling of names, chooses the judges, and finds duplicate votes."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence

import numpy as np

from site_builder.core.phrasing import counted, listed
from site_builder.core.problems import Location, Problem, Problems, quoted, suggest
from site_builder.tables import limits
from site_builder.tables.column import Column, Mask, combined, first_of_each
from site_builder.tables.limits import truncated
from site_builder.tables.model import MEASURES, Remark
from site_builder.tables.options import TableOptions
from site_builder.tables.raw import RawVotes
from site_builder.tables.spelling import PLACEHOLDERS, fold, label_key, number_of, tidy

FIRST_RUN = "1"
Locate = Callable[..., Location | None]
_KEY = ("item", "judge", "criterion", "run", "order", "date")


def commonest_spellings(column: Column, key: Callable[[str], str]) -> dict[str, str]:
    """The commonest spelling for each key. Ties are broken by the text, not by the order of rows."""
    ranked = sorted((count, value) for value, count in column.tally().items())
    return {key(value): value for _, value in ranked}


def unified(column: Column, key: Callable[[str], str] = fold, preferred: Iterable[str] = ()) -> Column:
    """The column with one spelling for each key: a `preferred` one, or else the commonest."""
    spellings = commonest_spellings(column, key) | {key(name): tidy(name) for name in preferred}
    return column.map(lambda value: spellings.get(key(value), value))


def unify_names(raw: RawVotes, judges: Iterable[str]) -> RawVotes:
    """Give each judge, criterion, run, order and failure mode one spelling, preferring those in `judges`."""
    return raw.with_columns(
        judge=unified(raw["judge"], preferred=judges),
        criterion=unified(raw["criterion"]),
        run=unified(raw["run"].map(lambda run: _normalized(run) or FIRST_RUN)),
        order=unified(raw["order"].map(_normalized)),
        failure_mode=unified(raw["failure_mode"].map(_normalized)),
    )


def _normalized(value: str) -> str:
    """A number in its canonical form, a placeholder such as `NA` as blank, and other text unchanged."""
    key = label_key(value)
    return "" if key in PLACEHOLDERS else value if number_of(key) is None else key


def choose_judges(
    present: Sequence[str],
    truths: Collection[str],
    options: TableOptions,
    problems: Problems,
    *,
    keep: Collection[str],
    awaited: Collection[str],
    at: Locate,
) -> list[str]:
    """The judges to keep, in order, from those `present` in the votes and those `awaited`."""
    known = {fold(name): tidy(name) for name in (*present, *awaited)}
    for key, names in (("judges", options.judges), ("humans", options.humans)):
        for index, name in enumerate(names):
            if fold(name) not in known and fold(name) not in map(fold, truths):
                message = f"{quoted(name)}, who is named in {key!r}, has no vote"
                problems.error(at(key, index), message, suggest(name, present))
    wanted = [*options.judges, *options.humans, *keep] if options.judges else known
    judges = list(dict.fromkeys(known[fold(name)] for name in wanted if fold(name) in known))
    if len(judges) > limits.MAX_JUDGES:
        raise limits.too_many_judges(at())
    return judges


def panel_remarks(
    judges: Sequence[str], present: Sequence[str], votes: int, items: int, *, from_counts: bool
) -> list[Remark]:
    if from_counts:
        return [Remark(f"{counted(votes, 'vote')} on {counted(items, 'item')}, by judges who are not known.")]
    voters, kept = set(present), set(judges)
    judges = [name for name in judges if name in voters]
    said = f"{counted(votes, 'vote')} on {counted(items, 'item')} by {counted(len(judges), 'judge')}"
    found = [Remark(f"{said}.", f"{said}: {listed(map(quoted, judges), most=10)}.")] if judges else []
    if others := [name for name in present if name not in kept]:
        said = f"Left out, since the judges are named: {counted(len(others), 'other judge')}"
        found.append(Remark(f"{said}.", f"{said} ({listed(map(quoted, others), most=6)})."))
    return found


def warn_of_disjoint_labels(votes: RawVotes, problems: Problems) -> None:
    """Warn of a judge who shares no label with the rest, as when one writes yes and no for pass and fail."""
    words = votes["label"].test(lambda key: key and number_of(key) is None)
    if not words.any():
        return
    pairs = votes.take(first_of_each(combined(votes["criterion"], votes["judge"], votes["label"])))
    used: dict[str, dict[str, set[str]]] = {}
    for criterion, judge, label in zip(
        *(pairs[role].cells() for role in ("criterion", "judge", "label")), strict=True
    ):
        used.setdefault(criterion, {}).setdefault(judge, set()).update([label] if label else [])
    for by_judge in used.values():
        users = Counter(label for labels in by_judge.values() for label in labels)
        for judge, labels in by_judge.items():
            if 1 < len(labels) < len(users) and all(users[label] == 1 for label in labels):
                shown = listed(map(quoted, sorted(labels)), most=3)
                message = f"{quoted(judge)} uses {shown}, and no other judge does, so they can never agree"
                row = pairs["judge"].test(judge.__eq__).argmax()
                problems.warn(pairs.location(row), message, "write all votes in the same labels")
                break


def deduplicate(raw: RawVotes, problems: Problems, unused: Sequence[str]) -> Mask:
    """A mask of the votes that repeat no earlier vote. A repeat gets a warning, and a conflict an error.

    `unused` names the columns that were left out, for the error's hint.
    """
    keep = np.ones(len(raw), dtype=bool)
    keys = combined(*(raw[role] for role in _KEY))
    keys.sort()
    if not (keys[1:] == keys[:-1]).any():
        return keep
    keys = combined(*(raw[role] for role in _KEY))
    _, firsts, back = np.unique(keys, return_index=True, return_inverse=True)
    again = np.flatnonzero(firsts[back] != np.arange(len(keys)))
    again = again[np.lexsort((raw.lines[again], raw["file"].codes[again]))]
    first = firsts[back[again]]
    said = combined(*(raw[role] for role in ("label", "failure_mode", "score") if role in raw.columns))
    recorded, stated = raw.has_origin("record"), raw.has_origin("candidate", "truth")
    conflict = (said[again] != said[first]) | recorded[again] | recorded[first]
    conflicts = (_conflict(raw, a, b, unused) for a, b in zip(first[conflict], again[conflict], strict=True))
    problems.add(*truncated(conflicts, int(conflict.sum())))
    # A row of a wide table holds many votes, and gets one warning.
    repeated = np.flatnonzero(~conflict & ~stated[again])
    locations = raw["file"].codes[again[repeated]].astype(np.int64) << 32 | raw.lines[again[repeated]]
    repeated = repeated[np.unique(locations, return_index=True)[1]]
    problems.add(*truncated((_repeat(raw, first[row], again[row]) for row in repeated), len(repeated)))
    keep[again] = False
    return keep


def _subject(raw: RawVotes, row: int) -> str:
    beside = [
        f"{role} {quoted(raw[role][row])}" for role in _KEY[2:] if raw[role][row] not in ("", FIRST_RUN)
    ]
    return f"item {quoted(raw['item'][row])}" + (f" ({', '.join(beside)})" if beside else "")


def _describe_label(raw: RawVotes, row: int) -> str:
    label, mode = raw["label"][row], raw["failure_mode"][row]
    label = label or (raw["score"][row] if "score" in raw.columns else "")
    return "no label" if not label else quoted(label) + (f" with {quoted(mode)}" if mode else "")


def _conflict(raw: RawVotes, first: int, again: int, unused: Sequence[str]) -> Problem:
    judge, here, there = quoted(raw["judge"][again]), raw.location(again), raw.location(first)
    if "record" in (raw["origin"][first], raw["origin"][again]):
        message = f"the vote of {judge} on {_subject(raw, again)} is at {there} too"
        return Problem(here, message, "a vote comes from a table or from a recorded call, so remove one")
    message = (
        f"on {_subject(raw, again)}, {judge} says {_describe_label(raw, again)} here "
        f"and {_describe_label(raw, first)} at {there}"
    )
    hint = "keep one, or number repeats in a 'run' column"
    if raw["origin"][again] in ("candidate", "truth"):
        hint = "an item has one truth, so keep one"
    elif unused:
        hint += (
            f"; if {listed(map(quoted, unused), 'or', most=4)} tells them apart, "
            "name it with --criterion-column, --run-column, --date-column or a second --item-column"
        )
    return Problem(here, message, hint)


def _repeat(raw: RawVotes, first: int, again: int) -> Problem:
    message = f"this repeats the vote on {_subject(raw, again)} at {raw.location(first)}, and counts once"
    exact = all(raw[role][first] == raw[role][again] for role in ("rationale", *MEASURES))
    hint = "remove it" if exact else "if the judge was asked again, number the repeats in a 'run' column"
    return Problem(raw.location(again), message, hint, "warning")
