"""`items.jsonl`: a line an item, with its `id`, its `truth` if it has one, and any other fields."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from site_builder.core.documents import Document, dump_json, read_json_lines
from site_builder.core.documents.document import Numeral
from site_builder.core.problems import ContentError, Problems, quoted
from site_builder.tables import Item
from site_builder.tables.spelling import fold, tidy

ITEMS = "items.jsonl"


@dataclass(frozen=True)
class ListedItem:
    """`fields` is all that a judge may be shown: the line without its truth, failure mode and slice."""

    known: Item
    fields: Mapping[str, Any]


def withheld(truth: str | None) -> tuple[str, ...]:
    """The fields that no judge sees, in a study whose settings name `truth` as the truth."""
    return tuple(dict.fromkeys([truth or "truth", "truth", "failure_mode", "slice"]))


def read_items(path: Path, truth: str | None, problems: Problems) -> tuple[ListedItem, ...]:
    items: dict[str, ListedItem] = {}
    for line in read_json_lines(path, problems):
        with problems.collect():
            item = _item(line, truth)
            if (earlier := items.setdefault(item.known.id, item)) is not item:
                message = f"the id {quoted(item.known.id)} is also at {earlier.known.location}"
                problems.error(line.start, message, "give each item its own")
    return tuple(items.values())


def _item(line: Document, truth: str | None) -> ListedItem:
    if not isinstance(line.value, dict):
        raise ContentError.at(line.start, "this is not an item", 'write {"id": "…", …} on each line')
    hidden = {fold(name) for name in withheld(truth)}
    fields = {name: value for name, value in line.value.items() if fold(name) not in hidden}
    if not (item_id := _word(line, "id")):
        raise ContentError.at(line.start, "the item has no 'id'", "give each item one")
    known = Item(
        line.start,
        item_id,
        truth=_word(line, truth or "truth") or _word(line, "truth"),
        failure_mode=_word(line, "failure_mode"),
        slice=_word(line, "slice"),
        text={name: _text(value) for name, value in fields.items() if fold(name) != "id"},
    )
    return ListedItem(known, fields)


def _word(line: Document, name: str) -> str:
    value = next((value for key, value in line.value.items() if fold(key) == fold(name)), None)
    if isinstance(value, dict | list):
        raise ContentError.at(line.start, f"{quoted(name)} holds several values", "write one text or number")
    return tidy(_text(value))


def _text(value: Any) -> str:
    if isinstance(value, Numeral):
        return value.spelling
    return value if isinstance(value, str) else "" if value is None else dump_json(value)
