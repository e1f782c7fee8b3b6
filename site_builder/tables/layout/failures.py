"""Columns that flag a vote as failed, such as `judge_failed`, or hold the text of its error."""

from collections.abc import Collection

import numpy as np

from site_builder.tables.column import Column, Mask
from site_builder.tables.headers import NAMES, header_key, judge_stem
from site_builder.tables.spelling import PLACEHOLDERS, label_key, number_of

_NOT_SET = frozenset(
    {"", "0", "false", "f", "no", "n", "ok", "success", "no error", "[]", "{}", *PLACEHOLDERS}
)
# Headers that may as well say that the judged answer failed, or what its error was.
_AMBIGUOUS = frozenset({"error", "errors", "failed", "haserror", "iserror"})
# Endings that can only be about the call to a judge.
_OF_A_CALL = tuple(name for name in NAMES["failed"] if name.startswith(("pars", "judge", "grader", "api")))
# One or two votes on a rare label may all fail by chance.
_FEWEST_OF_LABEL = 3


def flagged(column: Column) -> Mask:
    """A mask of the cells that say that the vote failed: anything but a blank or a word for no."""
    return column.test(lambda cell: label_key(cell[:100]) not in _NOT_SET)


def judges_flags(headers: Collection[str]) -> set[str]:
    """The headers of failure flags that belong to another column, such as `gpt_parse_error` for `gpt`."""
    keys = {header_key(header): header for header in headers}
    if not any(word in key for key in keys for word in ("err", "fail", "exception")):
        return set()
    stems = set(filter(None, map(judge_stem, headers)))
    return {keys[stem + name] for stem in stems for name in NAMES["failed"] if stem + name in keys}


def prefixed_flags(headers: Collection[str]) -> list[str]:
    """Failure-flag headers such as `gpt_parse_error` with no matching `gpt` column, as in a long table."""
    found = [header for header in headers if header_key(header).endswith(_OF_A_CALL)]
    owned = judges_flags(headers) if found else ()
    return [header for header in found if header not in owned and header_key(header) not in NAMES["failed"]]


def is_ambiguous(header: str) -> bool:
    return header_key(header) in _AMBIGUOUS


def describes_answer(header: str, flags: Column, labels: Column) -> bool:
    """Whether a column named like `error` describes the judged answer, rather than flagging a failed vote.

    True if it holds numeric amounts, or if it is set on all the votes with one verdict and on no others. A
    label that occurs only in flagged rows, such as -1, is a failure code and not a verdict.
    """
    if not is_ambiguous(header) or not flags.tally():
        return False
    if all(number_of(label_key(cell)) is not None for cell in flags.tally()) and len(flags.tally()) > 2:
        return True
    keys, is_set = labels.map(label_key), flagged(flags)
    beside, apart = keys.take(is_set).tally(), keys.take(~is_set).tally()
    is_verdict = len(beside.keys() | apart.keys()) == 2 or len(beside) > 1
    enough = np.count_nonzero(is_set & keys.test(bool)) >= _FEWEST_OF_LABEL
    return bool(is_verdict and enough and beside.keys().isdisjoint(apart))
