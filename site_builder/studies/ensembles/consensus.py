"""Fitting the Dawid-Skene model to some judges' verdicts. The fit never sees the truth."""

from __future__ import annotations

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from site_builder.stats.dawid_skene import Fit, can_fit, dawid_skene
from site_builder.studies.ensembles.votes import NONE, Votes

# Where two judges differ, nothing says which of them is wrong.
MIN_JUDGES = 3

# The decision, the replay and the judges' figures all ask for the same fit.
_FITS: WeakKeyDictionary[Votes, dict[tuple[int, ...], Fit | None]] = WeakKeyDictionary()


def obstacle(votes: Votes, judges: Sequence[int]) -> str | None:
    """Why the model does not suit these judges and this scale, or None if it does."""
    if len(judges) < MIN_JUDGES:
        return "it needs three judges or more"
    if votes.scale.graded or votes.scale.continuous:
        return "it needs labels that have no order"
    if not can_fit(len(votes.item), len(votes.judges), len(votes.scale.verdicts)):
        return "there are too many labels for so many votes and judges"
    return None


def fit_of(votes: Votes, judges: Sequence[int]) -> Fit | None:
    """The fit to the usable votes of `judges`, by judge code and verdict code.

    It is None if there is an `obstacle`, or if no vote is usable.
    """
    fits, key = _FITS.setdefault(votes, {}), tuple(sorted(judges))
    if key not in fits:
        fits[key] = None if obstacle(votes, key) else _fit(votes, key)
    return fits[key]


def _fit(votes: Votes, judges: Sequence[int]) -> Fit | None:
    used = np.isin(np.arange(len(votes.judges)), judges)[votes.judge] & (votes.label != NONE)
    shape = len(votes.items), len(votes.judges), len(votes.scale.verdicts)
    return (
        dawid_skene(votes.item[used], votes.judge[used], votes.verdict[used], shape) if used.any() else None
    )
