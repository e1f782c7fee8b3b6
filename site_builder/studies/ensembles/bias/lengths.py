"""The length of each item's answer, or of its two, from a column of lengths or from the answers' text."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from site_builder.stats.arrays import Floats
from site_builder.studies.ensembles.settings import Settings
from site_builder.tables import Column, VoteTable, label_key
from site_builder.tables.headers import header_key
from site_builder.tables.spelling import number_of
from site_builder.tables.validate.lengths import holds_numbers

# The likeliest first: beside `response`, a column called `answer` is usually the expected one.
_ANSWERS = ("response", "output", "completion", "answer")
_ANSWER = re.compile(rf"(?:model|system|actual|generated)?({'|'.join(_ANSWERS)})(?:text)?")
# A column with fewer different texts holds choices, such as A to D.
_FEWEST_TEXTS = 10


@dataclass(frozen=True, eq=False)
class Lengths:
    """The lengths of a table's items.

    Attributes:
        headers: The header of the source column, or both headers if each item is a pair of answers.
        doublings: For each item, log2 of its length, or of the first length over the second. NaN where a
            length is unknown or 0.
        stated: Whether the study gives lengths or names its answers. If not, the columns were guessed.
    """

    headers: tuple[str, ...]
    doublings: Floats
    stated: bool

    @property
    def paired(self) -> bool:
        return len(self.headers) == 2


def lengths_of(table: VoteTable, settings: Settings) -> Lengths | None:
    """Lengths from the first of: the settings' columns, `length_a` and `length_b`, and the answers' text."""
    texts, by_key = table.texts, {header_key(header): header for header in table.texts}

    def present(names: Sequence[str]) -> tuple[str, ...]:
        found = tuple(by_key[key] for key in map(header_key, names) if key in by_key)
        return found if len(found) == len(names) else ()

    if headers := present(settings.columns.length) or present(["length_a", "length_b"]):
        stated, numbers = True, all(holds_numbers(texts[header]) for header in headers)
    else:
        headers = present(settings.swap) or _answers(texts, by_key)
        stated, numbers = bool(settings.swap), False
    if not headers:
        return None
    first, *second = (_log_lengths(texts[header], numbers=numbers) for header in headers)
    return Lengths(headers, first - second[0] if second else first, stated)


def _answers(texts: Mapping[str, Column], by_key: Mapping[str, str]) -> tuple[str, ...]:
    """The headers of a pair of answers, such as `response_a` and `response_b`, or else of one answer."""
    for endings in (("a", "b"), ("1", "2"), ("",)):
        stems = [key.removesuffix(endings[0]) for key in by_key if key.endswith(endings[0])]
        found = sorted((_ANSWERS.index(m[1]), stem) for stem in stems if (m := _ANSWER.fullmatch(stem)))
        for _, stem in found:
            headers = tuple(by_key[stem + ending] for ending in endings if stem + ending in by_key)
            if len(headers) == len(endings):
                return headers if all(_holds_answers(texts[header]) for header in headers) else ()
    return ()


def _holds_answers(column: Column) -> bool:
    return column.distinct() >= _FEWEST_TEXTS and not holds_numbers(column)


def _log_lengths(column: Column, *, numbers: bool) -> Floats:
    """log2 of each cell's number, or else of its count of characters, which works for any script."""
    lengths = [(number_of(label_key(cell)) or 0) if numbers else len(cell) for cell in column.values]
    logs: Floats = np.log2([length if 0 < length < np.inf else np.nan for length in lengths])
    return column.spread(logs)
