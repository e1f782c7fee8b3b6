"""Collects each item's slice, cluster and text from all sources, and checks that the sources' ids match."""

from collections.abc import Mapping, Sequence

import numpy as np

from site_builder.core.phrasing import counted
from site_builder.core.problems import Problem, Problems, quoted
from site_builder.tables.column import Column
from site_builder.tables.limits import truncated
from site_builder.tables.raw import ParsedSource, RawVotes
from site_builder.tables.validate.votes import unified


def attribute_of(
    role: str, sources: Sequence[ParsedSource], items: Sequence[str], problems: Problems
) -> Column:
    """The value of each of `items` for one of `ITEM_ROLES`. An item with two values is an error."""
    attribute = _filled([source.attributes[role] for source in sources if role in source.attributes])
    attribute = attribute.with_columns(label=unified(attribute["label"]))
    first = attribute["item"].spread(attribute["item"].first_rows())
    rows = np.flatnonzero(attribute["label"].codes != attribute["label"].codes[first])

    def conflict(row: int) -> Problem:
        message = (
            f"item {quoted(attribute['item'][row])} is in the {role} {quoted(attribute['label'][row])} here, "
            f"and in {quoted(attribute['label'][first[row]])} at {attribute.location(first[row])}"
        )
        hint = f"give it one {role}; if ids start again in each {role}, name both columns with --item-column"
        return Problem(attribute.location(row), message, hint)

    problems.add(*truncated(map(conflict, rows.tolist()), len(rows)))
    return _by_item(attribute, items)


def texts_of(
    sources: Sequence[ParsedSource], no_truth: RawVotes, items: Sequence[str]
) -> Mapping[str, Column]:
    """Each text column, with a cell for each of `items`.

    `no_truth` holds the rejected truth candidates, such as reference answers, which count as text.
    """
    attribute: dict[str, list[RawVotes]] = {}
    for source in sources:
        for name, raw in source.texts.items():
            attribute.setdefault(name, []).append(raw)
    for name in no_truth["judge"].in_use():
        attribute.setdefault(name, []).append(no_truth.take(no_truth["judge"].test(name.__eq__)))
    return {name: _by_item(_filled(many), items) for name, many in attribute.items()}


def check_item_overlap(sources: Sequence[ParsedSource], problems: Problems) -> None:
    """Warn of a source whose ids match no other's, as when one has `01` and the others have `1`."""
    if len(sources) < 2:
        return
    sets = [set(source.items) for source in sources]
    for index, source in enumerate(sources):
        judges = set(source.votes["judge"].tally())
        others = [other for other in range(len(sources)) if other != index and sets[other]]
        if not (source.items and others and source.start):
            continue
        alone = sets[index].difference(*(sets[other] for other in others))
        unmatched = [item for item in source.items if item in alone]
        # New items from the same judges are a second batch, which need not share any id.
        batch = any(judges & set(sources[other].votes["judge"].tally()) for other in others)
        if unmatched and len(unmatched) == len(source.items) and not batch and index:
            own, example = quoted(unmatched[0]), quoted(sources[others[0]].items[0])
            message = f"no item here is in another file: ids are like {own} here and {example} there"
            problems.warn(source.start, message, "ids are text, so write them alike")
        elif near := _near_matches(
            unmatched, [sets[other] for other in others if other < index], sets[index]
        ):
            message = f"{quoted(near[0][0])} here and {quoted(near[0][1])} in another file are two items"
            more = f" ({counted(len(near), 'id')} are like that)" if len(near) > 1 else ""
            problems.warn(source.start, message + more, "ids are text, so write them alike if they are one")


def _near_matches(unmatched: list[str], earlier: list[set[str]], own: set[str]) -> list[tuple[str, str]]:
    """Pairs of ids, here and in an earlier source, that differ only in case, leading zeros or `.0`."""

    def loosely(item: str) -> str:
        return item.casefold().removesuffix(".0").lstrip("0")

    theirs = {loosely(item): item for items in earlier for item in sorted(items - own)} if unmatched else {}
    return [(item, theirs[loosely(item)]) for item in unmatched if loosely(item) in theirs]


def _filled(many: Sequence[RawVotes]) -> RawVotes:
    attribute = RawVotes.joined(many)
    return attribute.take(attribute["label"].test(bool))


def _by_item(attribute: RawVotes, items: Sequence[str]) -> Column:
    """A column with the first value given for each of `items`, or a blank."""
    if not len(attribute):
        return Column.filled("", len(items))
    values = ["", *attribute["label"].in_use()]
    codes = np.zeros(len(items), dtype=np.int32)
    codes[attribute["item"].coded_as(items)[::-1]] = attribute["label"].coded_as(values)[::-1]
    return Column(values, codes)
