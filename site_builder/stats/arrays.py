"""Array types, and sums that come out the same to the last bit in whatever order their terms arrive."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Numbers = NDArray[np.integer[Any] | np.floating[Any]]


def total(terms: Numbers) -> float:
    return float(np.sort(terms).sum())


def sums_by(group: Codes, terms: Numbers, size: int) -> Floats:
    """The sum of the terms in each of `size` groups."""
    if terms.dtype.kind == "f":  # Whole numbers add up exactly in any order.
        order = np.argsort(terms)
        group, terms = group[order], terms[order]
    return np.bincount(group, terms, size).astype(float, copy=False)


def run_starts(ordered: Codes) -> Codes:
    """Where each run of equal values begins."""
    begins = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=begins[1:])
    return np.flatnonzero(begins)


def tally(keys: Codes, space: int) -> tuple[Codes, Codes]:
    """The distinct keys, all below `space`, in ascending order, and how often each occurs."""
    if space <= 2 * len(keys):
        counts = np.bincount(keys)
        found = np.flatnonzero(counts)
        return found, counts[found]
    ordered = np.sort(keys)
    starts = run_starts(ordered)
    return ordered[starts].astype(np.int64, copy=False), np.diff(starts, append=len(keys))


def spans(starts: Codes, lengths: Codes) -> Codes:
    """The ranges that begin at `starts`, joined end to end."""
    offsets: Codes = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    return offsets + np.arange(len(offsets))
