"""Array types and helpers. The sums give the same bits whatever the order of their terms."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Numbers = NDArray[np.integer[Any] | np.floating[Any]]


def total(terms: Numbers) -> float:
    """The sum of `terms`, sorted first so that their order cannot change the rounding."""
    return float(np.sort(terms).sum())


def sums_by(group: Codes, terms: Numbers, size: int) -> Floats:
    """The sum of `terms` in each of `size` groups, where `group` gives each term's group index."""
    if terms.dtype.kind == "f":  # Whole numbers add up exactly in any order.
        order = np.argsort(terms)
        group, terms = group[order], terms[order]
    return np.bincount(group, terms, size).astype(float, copy=False)


def run_starts(ordered: Codes) -> Codes:
    """The index at which each run of equal values starts."""
    begins = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=begins[1:])
    return np.flatnonzero(begins)


def tally(keys: Codes, space: int) -> tuple[Codes, Codes]:
    """The distinct `keys` in ascending order, and the count of each. Every key must be below `space`."""
    if space <= 2 * len(keys):
        counts = np.bincount(keys)
        found = np.flatnonzero(counts)
        return found, counts[found]
    ordered = np.sort(keys)
    starts = run_starts(ordered)
    return ordered[starts].astype(np.int64, copy=False), np.diff(starts, append=len(keys))


def concatenated_ranges(starts: Codes, lengths: Codes) -> Codes:
    """`range(start, start + length)` for each start and length, concatenated into one array."""
    offsets: Codes = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    return offsets + np.arange(len(offsets))
