"""`items.jsonl`: one item on each line, with its `id`, its `truth` if it has one, and any other fields."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from site_builder.core.documents import Document, dump_json, read_json_lines
from site_builder.core.documents.document import Numeral
from site_builder.core.problems import ContentError, Problems, quoted
from site_builder.tables import Column, Item
from site_builder.tables.options import Columns
from site_builder.tables.sides import system_headers
from site_builder.tables.spelling import fold, tidy

ITEMS = "items.jsonl"


@dataclass(frozen=True)
class ListedItem:
    """One line of `items.jsonl`. `known` is the parsed item with its truth; `fields` is what a judge may see.

    `system_fields` are the keys of the fields that name the system being judged, or both systems of a pair.
    """

    known: Item
    fields: Mapping[str, Any]
    system_fields: tuple[str, ...] = ()


def withheld_fields(truth: str | None, also: Sequence[str] = ()) -> tuple[str, ...]:
    """The names of the fields to hide from judges. `truth` is the true-label field named in the settings."""
    return tuple(dict.fromkeys([truth or "truth", "truth", *also]))


def read_items(
    path: Path,
    truth: str | None,
    problems: Problems,
    also_withheld: Sequence[str] = (),
    columns: Columns | None = None,
) -> tuple[ListedItem, ...]:
    """Read the items in file order. Keys are matched ignoring case, and bad lines are reported to `problems`.

    `failure_mode` and `slice` have their special meaning only if `also_withheld` lists them, and are
    otherwise ordinary text fields. If the study's `columns` are given, fields may name the system being
    judged, and the same id may then appear once per system.
    """
    found = []
    withheld = {fold(name) for name in withheld_fields(truth, also_withheld)}
    for line in read_json_lines(path, problems):
        with problems.collect():
            found.append(_item(line, truth or "truth", withheld))
    items: dict[tuple[str, ...], ListedItem] = {}
    for item in _with_systems(found, columns, problems) if columns else found:
        known = item.known
        if (earlier := items.setdefault((known.id, *map(fold, known.systems)), item)) is not item:
            message, hint = (
                f"the id {quoted(known.id)} is also at {earlier.known.location}",
                "give each item its own",
            )
            if columns and not known.systems and "system" in known.text:
                hint += ", or write columns: {system: system} if several systems answered it"
            problems.error(known.location, message, hint)
    return tuple(items.values())


def _with_systems(items: list[ListedItem], columns: Columns, problems: Problems) -> list[ListedItem]:
    """Set each item's `systems` from the fields that name them, if there are such fields."""
    names = dict.fromkeys(name for item in items for name in item.known.text)
    texts = {name: Column.of([item.known.text.get(name, "") for item in items]) for name in names}
    if not (headers := system_headers(texts, columns)):
        return items
    found = []
    for item in items:
        by_key = {fold(name): name for name in item.known.text}
        fields = tuple(by_key.get(fold(header), header) for header in headers)
        systems = tuple(tidy(item.known.text.get(name, "")) for name in fields)
        if all(systems):
            item = ListedItem(replace(item.known, systems=systems), item.fields, fields)
        elif columns.system or columns.pair:
            message = f"the item has no {quoted(headers[systems.index('')])}"
            problems.error(item.known.location, message, "name the system of every item")
        found.append(item)
    return found


def _item(line: Document, truth: str, withheld: set[str]) -> ListedItem:
    if not isinstance(line.value, dict):
        raise ContentError.at(line.start, "this is not an item", 'write {"id": "…", …} on each line')
    if not (item_id := _single(line, "id")):
        raise ContentError.at(line.start, "the item has no 'id'", "give each item one")
    fields = {name: value for name, value in line.value.items() if fold(name) not in withheld}
    known = Item(
        line.start,
        item_id,
        truth=_single(line, truth) or _single(line, "truth"),
        failure_mode=_single(line, "failure_mode") if "failure_mode" in withheld else "",
        slice=_single(line, "slice") if "slice" in withheld else "",
        text={name: _text(value) for name, value in fields.items() if fold(name) != "id"},
    )
    return ListedItem(known, fields)


def _single(line: Document, name: str) -> str:
    """The text of the field `name`, or "" if it is absent. Raises `ContentError` for a list or an object."""
    value = next((value for key, value in line.value.items() if fold(key) == fold(name)), None)
    if isinstance(value, dict | list):
        raise ContentError.at(line.start, f"{quoted(name)} holds several values", "write one text or number")
    return tidy(_text(value))


def _text(value: Any) -> str:
    if isinstance(value, Numeral):
        return value.spelling
    return value if isinstance(value, str) else "" if value is None else dump_json(value)
