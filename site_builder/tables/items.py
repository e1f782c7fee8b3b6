"""What the sources say of each item: its slice and its text."""

from collections.abc import Mapping, Sequence

import numpy as np

from site_builder.core.phrasing import counted
from site_builder.core.problems import Problem, Problems, quoted
from site_builder.tables.ballots import Ballots, Reading
from site_builder.tables.column import Column
from site_builder.tables.limits import first_few
from site_builder.tables.names import unified


def slices_of(readings: Sequence[Reading], items: Sequence[str], problems: Problems) -> Column:
    said = _filled([reading.slices for reading in readings if reading.slices])
    said = said.having(label=unified(said["label"]))
    first = said["item"].spread(said["item"].first_rows())
    rows = np.flatnonzero(said["label"].codes != said["label"].codes[first])

    def clash(row: int) -> Problem:
        message = (
            f"item {quoted(said['item'][row])} is in the slice {quoted(said['label'][row])} here, "
            f"and in {quoted(said['label'][first[row]])} at {said.location(first[row])}"
        )
        hint = "give it one slice; if ids start again in each slice, name both columns with --item-column"
        return Problem(said.location(row), message, hint)

    problems.add(*first_few(map(clash, rows.tolist()), len(rows)))
    return _by_item(said, items)


def texts_of(readings: Sequence[Reading], no_truth: Ballots, items: Sequence[str]) -> Mapping[str, Column]:
    """Each column of text. `no_truth` is what is only named like the truth: a reference answer, say."""
    said: dict[str, list[Ballots]] = {}
    for reading in readings:
        for name, ballots in reading.texts.items():
            said.setdefault(name, []).append(ballots)
    for name in no_truth["judge"].in_use():
        said.setdefault(name, []).append(no_truth.take(no_truth["judge"].test(name.__eq__)))
    return {name: _by_item(_filled(many), items) for name, many in said.items()}


def check_joined(readings: Sequence[Reading], problems: Problems) -> None:
    """Warn of a table whose ids meet no other's, as when one has `01` where the others have `1`."""
    if len(readings) < 2:
        return
    sets = [set(reading.items) for reading in readings]
    for place, reading in enumerate(readings):
        judges = set(reading.ballots["judge"].tally())
        others = [other for other in range(len(readings)) if other != place and sets[other]]
        if not (reading.items and others and reading.start):
            continue
        lone = [item for item in reading.items if not any(item in sets[other] for other in others)]
        # More items by the same judges are a second batch, and need meet nothing.
        batch = any(judges & set(readings[other].ballots["judge"].tally()) for other in others)
        if lone and len(lone) == len(reading.items) and not batch and place:
            example = quoted(readings[others[0]].items[0])
            message = (
                f"no item here is in another file: ids are like {quoted(lone[0])} here and {example} there"
            )
            problems.warn(reading.start, message, "ids are text, so write them alike")
        elif near := _nearly_met(lone, [sets[other] for other in others if other < place], sets[place]):
            message = f"{quoted(near[0][0])} here and {quoted(near[0][1])} in another file are two items"
            more = f" ({counted(len(near), 'id')} are like that)" if len(near) > 1 else ""
            problems.warn(reading.start, message + more, "ids are text, so write them alike if they are one")


def _nearly_met(lone: list[str], earlier: list[set[str]], own: set[str]) -> list[tuple[str, str]]:
    def loosely(item: str) -> str:
        return item.casefold().removesuffix(".0").lstrip("0")

    theirs = {loosely(item): item for items in earlier for item in sorted(items - own)} if lone else {}
    return [(item, theirs[loosely(item)]) for item in lone if loosely(item) in theirs]


def _filled(many: Sequence[Ballots]) -> Ballots:
    said = Ballots.joined(many)
    return said.take(said["label"].test(bool))


def _by_item(said: Ballots, items: Sequence[str]) -> Column:
    """What is first said of each item."""
    if not len(said):
        return Column.filled("", len(items))
    values = ["", *said["label"].in_use()]
    codes = np.zeros(len(items), dtype=np.int32)
    codes[said["item"].coded_as(items)[::-1]] = said["label"].coded_as(values)[::-1]
    return Column(values, codes)
