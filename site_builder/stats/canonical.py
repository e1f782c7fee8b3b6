"""One spelling for all data that differ only in the names of their labels.

Seeded draws go to the cells of a table in order, so the order must come from the counts alone. This is
graph canonisation: split the labels by how they are used, and where some stay alike, try each in first place.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

# A pattern is how often it occurs, and its labels, each with its part in it: a side, or a number of votes.
Pattern = tuple[int, tuple[tuple[int, int], ...]]
Form = tuple[Pattern, ...]
Colours = Mapping[int, int]


def canonical(patterns: Sequence[Pattern]) -> Form:
    """The patterns with their labels renumbered from 0, and sorted."""
    colours = dict.fromkeys((label for _, parts in patterns for label, _ in parts), 0)
    return _least_form(patterns, _refined(patterns, colours))


def _spelled(patterns: Sequence[Pattern], colours: Colours) -> list[Pattern]:
    return [
        (count, tuple(sorted([(colours[label], part) for label, part in parts]))) for count, parts in patterns
    ]


def _refined(patterns: Sequence[Pattern], colours: Colours) -> Colours:
    """Split labels of one colour by the patterns that they are in, until no more split."""
    while (before := len(set(colours.values()))) < len(colours):
        uses: dict[int, list[tuple[int, Pattern]]] = {label: [] for label in colours}
        for (_, parts), spelled in zip(patterns, _spelled(patterns, colours), strict=True):
            for label, part in parts:
                uses[label].append((part, spelled))
        marks = {label: (colours[label], *sorted(used)) for label, used in uses.items()}
        ranks = {mark: rank for rank, mark in enumerate(sorted(set(marks.values())))}
        colours = {label: ranks[mark] for label, mark in marks.items()}
        if len(ranks) == before:
            break
    return colours


def _alike(colours: Colours) -> list[int]:
    """The labels of the lowest colour that several share."""
    shared = min((colour for colour, count in Counter(colours.values()).items() if count > 1), default=None)
    return [label for label, colour in colours.items() if colour == shared]


def _singled_out(patterns: Sequence[Pattern], colours: Colours, chosen: int) -> Colours:
    split = {label: 2 * colour + (label != chosen) for label, colour in colours.items()}
    ranks = {colour: rank for rank, colour in enumerate(sorted(set(split.values())))}
    return _refined(patterns, {label: ranks[colour] for label, colour in split.items()})


def _first_form(patterns: Sequence[Pattern], colours: Colours) -> Form:
    while alike := _alike(colours):
        colours = _singled_out(patterns, colours, alike[0])
    return tuple(sorted(_spelled(patterns, colours)))


def _least_form(patterns: Sequence[Pattern], colours: Colours) -> Form:
    alike = _alike(colours)
    if not alike:
        return _first_form(patterns, colours)
    choices = [_singled_out(patterns, colours, label) for label in _without_twins(patterns, colours, alike)]
    if len(choices) > 1:
        # Two choices that reach the same form are mirror images, and one stands for both.
        choices = list({_first_form(patterns, choice): choice for choice in choices}.values())
    return min(_least_form(patterns, choice) for choice in choices)


def _without_twins(patterns: Sequence[Pattern], colours: Colours, alike: list[int]) -> list[int]:
    """Leave out the labels that can trade names with the first and change nothing."""
    first, names = alike[0], {label: label for label in colours}
    plain = sorted(_spelled(patterns, names))
    swaps = {other: {**names, first: other, other: first} for other in alike[1:]}
    return [first, *(other for other, swap in swaps.items() if sorted(_spelled(patterns, swap)) != plain)]
