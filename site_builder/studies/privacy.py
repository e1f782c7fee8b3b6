"""Removes private details from a table of votes or scores before it is published.

Judges get their public names from `Auditors.identity`. This module covers the other possible leaks: an
anonymous auditor's name in a header or a cell, and item text that is used as the item's id.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations

from site_builder.auditors import Auditors
from site_builder.core.problems import quoted
from site_builder.studies.summary import Context
from site_builder.tables import Column, VoteTable
from site_builder.tables.headers import header_key, names_text, role_named, words
from site_builder.tables.spelling import is_unspaced

_QUOTED = re.compile(r"(?<!\w)(['\"])(.+?)\1(?!\w)")
# One short token with a digit, such as q17, 2024-03/7 or a hash.
_CODE = re.compile(r"(?=.*\d)[\w.:/#-]{1,64}", re.ASCII)
_WORD = re.compile(r"[^\W\d_]{2}")
_ID_WORDS = frozenset(
    {"id", "ids", "no", "nr", "number", "key", "index", "idx", "uid", "uuid", "slug", "name"}
)
# Columns that often join an item's id, and say where the item is from and not what it says.
_ORIGINS = frozenset({"model", "system", "language", "lang", "type", "topic", "category"})


def without_hidden_names(table: VoteTable, context: Context) -> VoteTable:
    """Remove anonymous auditors' names from the table, everywhere except in its list of judges.

    A text column named after such an auditor (`ana`, `ana_notes`) is dropped, since it holds what that person
    wrote. A slice, system or text cell that equals such a name is replaced by the pseudonym. Inside item text
    and rationales, the name is replaced by `[name]`.
    """
    auditors = context.auditors
    if not auditors.hidden_names:
        return table
    labels = {label for scale in table.scales for label in scale.labels}

    def masked(column: Column) -> Column:
        return column.map(lambda cell: public_value(cell, auditors))

    def unnamed(found: re.Match[str]) -> str:
        hidden = found[2] not in labels and names_hidden_auditor(found[2], auditors)
        return "a column named after an anonymous auditor" if hidden else found[0]

    texts = {}
    for header, column in table.texts.items():
        if names_hidden_auditor(header, auditors):
            message = f"the column {quoted(header)} is named after an anonymous auditor, and is not published"
            context.problems.notice(table.location(0) if len(table) else None, message)
        else:
            texts[header] = masked(column).map(auditors.redacted)
    remarks = tuple(replace(remark, text=_QUOTED.sub(unnamed, remark.text)) for remark in table.remarks)
    attributes = {role: masked(column) for role, column in table.attributes.items()}
    items = table.items
    if any(map(auditors.hides, {*table.attributes["system"].tally(), *table.attributes["opponent"].tally()})):
        # An id that recurs under several systems ends in their names.
        parts = (item.split(" / ") for item in items)
        items = tuple(" / ".join([own, *(public_value(x, auditors) for x in rest)]) for own, *rest in parts)
    truth = table.truth and replace(table.truth, rationale=table.truth.rationale.map(auditors.redacted))
    table = replace(table, truth=truth, rationale=table.rationale.map(auditors.redacted))
    return replace(table, items=items, texts=texts, attributes=attributes, remarks=remarks)


def public_text(text: Mapping[str, str], auditors: Auditors) -> Mapping[str, str]:
    """Remove anonymous auditors' names from one item's text fields, as `without_hidden_names` does."""
    shown = (name for name in text if not names_hidden_auditor(name, auditors))
    return {name: auditors.redacted(public_value(text[name], auditors)) for name in shown}


def public_value(value: str, auditors: Auditors) -> str:
    """`value`, or the stand-in name if it is an anonymous auditor's name.

    A letter or a number is left alone, since it is more likely an answer than a name.
    """
    is_name = len(value) <= 200 and auditors.hides(value) and _WORD.search(value)
    return auditors.identity(value).id if is_name else value


def names_hidden_auditor(header: str, auditors: Auditors) -> bool:
    """Whether a header has an anonymous auditor's name in it: `Ana`, `notes (ana)`, `ananotes` or `ana2`."""
    return has_name(header, auditors.hidden_names)


@lru_cache(maxsize=1024)
def has_name(header: str, names: tuple[str, ...]) -> bool:
    said, whole = words(header), header_key(header)
    phrases = {"".join(said[start:end]) for start, end in combinations(range(len(said) + 1), 2)}
    phrases |= {phrase.rstrip("0123456789") for phrase in phrases}
    for name in map(header_key, names):
        if is_unspaced(name):
            found = name in whole
        elif _WORD.search(name):
            rests = {whole.removeprefix(name), whole.removesuffix(name)} - {whole}
            found = name in phrases or any(map(role_named, rests))
        else:
            # `response_a` is not named after a rater called A.
            found = name in said or name == whole
            found = found and not names_text(header)
        if found:
            return True
    return False


def numbered_ids(ids: Sequence[str], headers: Collection[str]) -> dict[str, str]:
    """Map each id to `item-1`, `item-2`... if the ids are really item text. Otherwise return an empty dict.

    `headers` are the headers of the id columns. The ids count as text if any of them reads like a sentence,
    or if a header does not look like an id column's (`question`, `tweet`) and not all ids are codes like
    `q17`.
    """
    under_text = not all(map(_names_id, headers))
    parts = (part for item in ids if not _CODE.fullmatch(item) for part in item.split(" / "))
    if not any(_is_sentence(part) or (under_text and not _CODE.fullmatch(part)) for part in parts):
        return {}
    # A ruling may name an item either way, so no numbered id may be another item's own.
    prefix = "item-"
    while any(item.removeprefix(prefix).isdigit() and item.startswith(prefix) for item in ids):
        prefix += "-"
    return {item: f"{prefix}{number}" for number, item in enumerate(ids, 1)}


def _names_id(header: str) -> bool:
    said = words(header)
    return (
        role_named(header) in ("item", "judge", "slice")
        or not _ID_WORDS.isdisjoint(said[-1:])
        or header_key(header) in _ORIGINS
    )


def _is_sentence(text: str) -> bool:
    if any(mark in text for mark in "?？。"):
        return True
    return sum(map(is_unspaced, text)) >= 6 or sum(any(map(str.isalpha, word)) for word in text.split()) >= 3
