"""Reading another tool's JSON, where any part may be absent or of another type in another version."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from site_builder.tables.formats.objects import cell_text
from site_builder.tables.headers import NAMES, header_key
from site_builder.tables.spelling import label_key, number_of


def dig(value: Any, *keys: str) -> Any:
    """What lies under the keys, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def mapping(value: Any, *keys: str) -> dict[str, Any]:
    found = dig(value, *keys)
    return found if isinstance(found, dict) else {}


def entries(value: Any, *keys: str) -> list[Any]:
    found = dig(value, *keys)
    return found if isinstance(found, list) else []


def text(value: Any, *keys: str) -> str:
    return cell_text(dig(value, *keys)).strip()


def amount(value: Any, *keys: str) -> float | None:
    number = number_of(label_key(text(value, *keys)))
    return number if number is not None and number >= 0 else None


def texts(fields: Mapping[str, Any], without: str | None = None) -> dict[str, str]:
    return {name: cell_text(value) for name, value in fields.items() if name != without and name[:1] != "_"}


def id_fields(records: Iterable[Mapping[str, Any]]) -> Sequence[str]:
    """The fields of a user's own data that are named like an item's id, the likeliest first."""
    keys = [key for key in NAMES["item"] if key.endswith("id") or key == "item"]
    names = dict.fromkeys(name for fields in records for name in fields)
    return sorted(
        (name for name in names if header_key(name) in keys), key=lambda name: keys.index(header_key(name))
    )
