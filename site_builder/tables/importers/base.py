"""The `Importer` type, and tolerant accessors for exported JSON, whose fields vary between versions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from site_builder.core.problems import Problems
from site_builder.tables.formats.archive import Archive
from site_builder.tables.formats.frames import cell_text
from site_builder.tables.formats.json import JsonFile, Record
from site_builder.tables.grid import Grid
from site_builder.tables.headers import NAMES, header_key
from site_builder.tables.model import Given
from site_builder.tables.spelling import label_key, number_of

Sample = TypeVar("Sample")
Export = TypeVar("Export")


@dataclass(frozen=True)
class ExportForm(Generic[Sample, Export]):
    """One file form of a tool's export: `matches` recognises it, and `read` returns its votes and items."""

    matches: Callable[[Sample], bool]
    read: Callable[[Export, Problems], Given]


@dataclass(frozen=True)
class Importer:
    """The forms of one tool's export that are read.

    `json` is matched against each of a file's first records. `table` is matched against the grid of any
    file that no importer took as JSON or as an archive: CSV, a workbook's sheet, or flat JSON rows.
    """

    json: ExportForm[Record, JsonFile] | None = None
    table: ExportForm[Grid, Grid] | None = None
    archive: ExportForm[Archive, Archive] | None = None


def dig(value: Any, *keys: str) -> Any:
    """The value at the path `keys`, or None."""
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
    """The non-negative number at the path `keys`, or None."""
    number = number_of(label_key(text(value, *keys)))
    return number if number is not None and number >= 0 else None


def texts(fields: Mapping[str, Any], without: str | None = None) -> dict[str, str]:
    """The fields as text, except `without` and those whose names begin with an underscore."""
    return {name: cell_text(value) for name, value in fields.items() if name != without and name[:1] != "_"}


def id_fields(records: Iterable[Mapping[str, Any]]) -> Sequence[str]:
    """The fields of a user's own data that are named like an item's id, the likeliest first."""
    keys = [key for key in NAMES["item"] if key.endswith("id") or key == "item"]
    names = dict.fromkeys(name for fields in records for name in fields)
    return sorted(
        (name for name in names if header_key(name) in keys), key=lambda name: keys.index(header_key(name))
    )
