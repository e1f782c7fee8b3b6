"""Canonical label numbering, so that renaming nominal labels cannot change a simulated interval.

Seeded draws are assigned to a table's cells in order, so that order must depend on the counts alone. The
method is graph canonisation by individualisation and refinement: partition the labels by the patterns in
which they occur, try each way of breaking the remaining ties, and keep the smallest result.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

# (count, ((label, role), ...)). A role is the rater (0 or 1) in a pair, or the number of votes in a panel.
Pattern = tuple[int, tuple[tuple[int, int], ...]]
Form = tuple[Pattern, ...]
# The class of each label. Labels of one colour have not been told apart yet.
Colours = Mapping[int, int]


def canonical(patterns: Sequence[Pattern]) -> Form:
    """The patterns, sorted, with labels renumbered from 0 independently of their original codes."""
    colours = dict.fromkeys((label for _, entries in patterns for label, _ in entries), 0)
    return _least_form(patterns, _refined(patterns, colours))


def _relabelled(patterns: Sequence[Pattern], colours: Colours) -> list[Pattern]:
    """The patterns with each label replaced by its colour."""
    return [
        (count, tuple(sorted([(colours[label], role) for label, role in entries])))
        for count, entries in patterns
    ]


def _refined(patterns: Sequence[Pattern], colours: Colours) -> Colours:
    """Colour refinement: split each colour by the patterns in which its labels occur, until stable."""
    while (before := len(set(colours.values()))) < len(colours):
        occurrences: dict[int, list[tuple[int, Pattern]]] = {label: [] for label in colours}
        for (_, entries), relabelled in zip(patterns, _relabelled(patterns, colours), strict=True):
            for label, role in entries:
                occurrences[label].append((role, relabelled))
        signatures = {label: (colours[label], *sorted(used)) for label, used in occurrences.items()}
        ranks = {signature: rank for rank, signature in enumerate(sorted(set(signatures.values())))}
        colours = {label: ranks[signature] for label, signature in signatures.items()}
        if len(ranks) == before:
            break
    return colours


def _tied_labels(colours: Colours) -> list[int]:
    """The labels of the lowest colour that has more than one label, or an empty list."""
    shared = min((colour for colour, count in Counter(colours.values()).items() if count > 1), default=None)
    return [label for label, colour in colours.items() if colour == shared]


def _individualised(patterns: Sequence[Pattern], colours: Colours, chosen: int) -> Colours:
    """Give the label `chosen` a colour of its own, and refine."""
    split = {label: 2 * colour + (label != chosen) for label, colour in colours.items()}
    ranks = {colour: rank for rank, colour in enumerate(sorted(set(split.values())))}
    return _refined(patterns, {label: ranks[colour] for label, colour in split.items()})


def _first_form(patterns: Sequence[Pattern], colours: Colours) -> Form:
    """The form reached by always breaking a tie in favour of its first label."""
    while tied := _tied_labels(colours):
        colours = _individualised(patterns, colours, tied[0])
    return tuple(sorted(_relabelled(patterns, colours)))


def _least_form(patterns: Sequence[Pattern], colours: Colours) -> Form:
    """The smallest form over all ways of breaking ties."""
    tied = _tied_labels(colours)
    if not tied:
        return _first_form(patterns, colours)
    choices = [_individualised(patterns, colours, label) for label in _without_twins(patterns, colours, tied)]
    if len(choices) > 1:
        # Choices that lead to the same form are symmetric, so only one of them is searched.
        choices = list({_first_form(patterns, choice): choice for choice in choices}.values())
    return min(_least_form(patterns, choice) for choice in choices)


def _without_twins(patterns: Sequence[Pattern], colours: Colours, tied: list[int]) -> list[int]:
    """`tied` without the labels that can be swapped with its first label and leave the patterns equal."""
    first, names = tied[0], {label: label for label in colours}
    plain = sorted(_relabelled(patterns, names))
    swaps = {other: {**names, first: other, other: first} for other in tied[1:]}
    return [first, *(other for other, swap in swaps.items() if sorted(_relabelled(patterns, swap)) != plain)]
