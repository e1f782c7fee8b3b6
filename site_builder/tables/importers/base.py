"""The `Importer` type, and tolerant accessors for exported JSON, whose fields vary between versions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from site_builder.core.documents.json_text import LENIENT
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
    """One file format of a tool's export: `matches` recognises it, and `read` returns its votes and items.

    With `also_table`, a JSON export is read as a plain table if the options specify a layout or columns.
    """

    matches: Callable[[Sample], bool]
    read: Callable[[Export, Problems], Given]
    also_table: bool = False


@dataclass(frozen=True)
class Importer:
    """The supported export formats of one tool.

    `json` is matched against each of a file's first records. `table` is matched against the grid of any
    file that no importer took as JSON or as an archive: CSV, a workbook's sheet, or flat JSON rows.
    A tool `mixes_verdicts` if it counts labels such as true, yes and 1 as the same.
    """

    json: ExportForm[Record, JsonFile] | None = None
    table: ExportForm[Grid, Grid] | None = None
    archive: ExportForm[Archive, Archive] | None = None
    mixes_verdicts: bool = False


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


def label_of(value: Any) -> str:
    """An exported value as one label. A list is sorted and joined as `a + b`, and a nested one as `a > b`."""
    if not isinstance(value, list):
        return text(value)
    choices = (" > ".join(map(text, each)) if isinstance(each, list) else text(each) for each in value)
    return " + ".join(sorted(choices))


def decoded(cell: str) -> Any:
    """The JSON list, object or string in a cell; any other cell unchanged."""
    if cell.startswith(("[", "{", '"')):
        with suppress(ValueError):
            return LENIENT.decode(cell)
    return cell


def amount(value: Any, *keys: str) -> float | None:
    """The non-negative number at the path `keys`, or None."""
    number = number_of(label_key(text(value, *keys)))
    return number if number is not None and number >= 0 else None


def texts(fields: Mapping[str, Any], without: str | None = None) -> dict[str, str]:
    """The fields as text, except `without` and those whose names begin with an underscore."""
    return {
        str(name): cell_text(value)
        for name, value in fields.items()
        if name != without and str(name)[:1] != "_"
    }


def id_fields(records: Iterable[Mapping[str, Any]]) -> Sequence[str]:
    """The fields of a user's own data that are named like an item's id, the likeliest first."""
    keys = [key for key in NAMES["item"] if key.endswith("id") or key == "item"]
    names = dict.fromkeys(name for fields in records for name in fields)
    return sorted(
        (name for name in names if header_key(name) in keys), key=lambda name: keys.index(header_key(name))
    )


def unique_id_field(records: Sequence[Mapping[str, str]]) -> str | None:
    """The likeliest id field that has a different value in every record, if there is one."""
    for name in id_fields(records):
        if len({fields.get(name, "").strip() for fields in records} - {""}) == len(records):
            return name
    return None
