"""A vote that is given twice: once too often, or in two ways."""

from collections.abc import Sequence

import numpy as np

from site_builder.core.phrasing import listed
from site_builder.core.problems import Problem, Problems, quoted
from site_builder.tables.ballots import MEASURES, Ballots
from site_builder.tables.column import Mask, combined
from site_builder.tables.limits import first_few
from site_builder.tables.names import FIRST_RUN

_KEY = ("item", "judge", "criterion", "run", "order")


def first_sayings(ballots: Ballots, problems: Problems, unused: Sequence[str]) -> Mask:
    """The ballots that repeat no earlier one. `unused` names the columns that were left out."""
    keep = np.ones(len(ballots), dtype=bool)
    keys = combined(*(ballots[part] for part in _KEY))
    keys.sort()
    if not (keys[1:] == keys[:-1]).any():
        return keep
    keys = combined(*(ballots[part] for part in _KEY))
    _, firsts, back = np.unique(keys, return_index=True, return_inverse=True)
    again = np.flatnonzero(firsts[back] != np.arange(len(keys)))
    again = again[np.lexsort((ballots.lines[again], ballots["file"].codes[again]))]
    first = firsts[back[again]]
    said = combined(ballots["label"], ballots["failure_mode"])
    recorded, stated = ballots.come_from("record"), ballots.come_from("claim", "truth")
    clash = (said[again] != said[first]) | recorded[again] | recorded[first]
    clashes = (_clash(ballots, a, b, unused) for a, b in zip(first[clash], again[clash], strict=True))
    problems.add(*first_few(clashes, int(clash.sum())))
    # A row of a wide table holds many votes, and gets one warning.
    repeated = np.flatnonzero(~clash & ~stated[again])
    places = ballots["file"].codes[again[repeated]].astype(np.int64) << 32 | ballots.lines[again[repeated]]
    repeated = repeated[np.unique(places, return_index=True)[1]]
    problems.add(*first_few((_repeat(ballots, first[row], again[row]) for row in repeated), len(repeated)))
    keep[again] = False
    return keep


def _subject(ballots: Ballots, row: int) -> str:
    beside = [
        f"{part} {quoted(ballots[part][row])}"
        for part in _KEY[2:]
        if ballots[part][row] not in ("", FIRST_RUN)
    ]
    return f"item {quoted(ballots['item'][row])}" + (f" ({', '.join(beside)})" if beside else "")


def _label(ballots: Ballots, row: int) -> str:
    label, mode = ballots["label"][row], ballots["failure_mode"][row]
    return "no label" if not label else quoted(label) + (f" with {quoted(mode)}" if mode else "")


def _clash(ballots: Ballots, first: int, again: int, unused: Sequence[str]) -> Problem:
    judge, here, there = quoted(ballots["judge"][again]), ballots.location(again), ballots.location(first)
    if "record" in (ballots["origin"][first], ballots["origin"][again]):
        message = f"the vote of {judge} on {_subject(ballots, again)} is at {there} too"
        return Problem(here, message, "a vote comes from a table or from a recorded call, so remove one")
    message = (
        f"on {_subject(ballots, again)}, {judge} says {_label(ballots, again)} here "
        f"and {_label(ballots, first)} at {there}"
    )
    hint = "keep one, or number repeats in a 'run' column"
    if ballots["origin"][again] in ("claim", "truth"):
        hint = "an item has one truth, so keep one"
    elif unused:
        hint += (
            f"; if {listed(map(quoted, unused), 'or', most=4)} tells them apart, "
            "name it with --criterion-column, --run-column or a second --item-column"
        )
    return Problem(here, message, hint)


def _repeat(ballots: Ballots, first: int, again: int) -> Problem:
    message = (
        f"this repeats the vote on {_subject(ballots, again)} at {ballots.location(first)}, and counts once"
    )
    exact = all(ballots[part][first] == ballots[part][again] for part in ("rationale", *MEASURES))
    hint = "remove it" if exact else "if the judge was asked again, number the repeats in a 'run' column"
    return Problem(ballots.location(again), message, hint, "warning")
