"""Recognises a comparison of two systems: the columns that name them, and which side a label prefers."""

import re
from collections.abc import Mapping

import numpy as np

from site_builder.tables.column import Column
from site_builder.tables.headers import header_key
from site_builder.tables.options import Columns
from site_builder.tables.profiles import Profile
from site_builder.tables.spelling import label_key

# A side is the outcome for the first system, in halves of a win.
FIRST, TIE, SECOND = 1, 0, -1
# The order in which a pair first appears, and the other one.
ORDERS = ("AB", "BA")
# The header keys under which a comparison's vote may stand.
VOTE_HEADERS = ("winner", "preference")

_PAIR_HEADERS = (("modela", "modelb"), ("systema", "systemb"))
_SIDE = re.compile(r"(?:(?:model|system|response|answer|output|assistant)[ _-]?)?([ab12])|(first|second)")


def side_of(label: str) -> int | None:
    """Parse a label such as `A`, `model_b` or `tie (bothbad)` as `FIRST`, `SECOND` or `TIE`; else None."""
    key = label_key(label)
    if found := _SIDE.fullmatch(key):
        return FIRST if (found[1] or found[2]) in ("a", "1", "first") else SECOND
    return TIE if key.startswith("tie") else None


def pair_headers(columns: Mapping[str, Column]) -> list[str]:
    """The headers `model_a` and `model_b` (or `system_a`, `system_b`) if they hold system names; else [].

    Such columns may instead hold two judges' votes, which often agree, or two answers, which seldom repeat.
    """
    by_key = {header_key(header): header for header in columns}
    for keys in _PAIR_HEADERS:
        headers = [by_key[key] for key in keys if key in by_key]
        if len(headers) == 2 and _hold_names(*(columns[header] for header in headers)):
            return headers
    return []


def system_headers(fields: Mapping[str, Column], columns: Columns) -> list[str]:
    """The fields that name an item's system or pair of systems.

    Uses the names in `columns`, and returns [] if one is absent. If `columns` names none, uses
    `pair_headers`.
    """
    if not (named := [columns.system] if columns.system else columns.pair):
        return pair_headers(fields)
    by_key = {header_key(name): name for name in fields}
    found = [by_key[key] for key in map(header_key, named) if key in by_key]
    return found if len(found) == len(named) else []


def _hold_names(first: Column, second: Column) -> bool:
    both = Column.joined([first, second])
    names = Profile.of(both)
    if len(first) != len(second) or not names.counts or names.numbers or names.has_verdicts:
        return False
    filled = first.test(bool) & second.test(bool)
    alike = np.count_nonzero(filled & (both.codes[: len(first)] == both.codes[len(first) :]))
    return bool(not names.is_prose and 10 * alike < np.count_nonzero(filled))
