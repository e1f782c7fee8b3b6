"""Reads the files in which people give rulings or labels, one file per person.

A file downloaded from a page has a `download` column, such as `b4821907-3`: a random id of the browser, and a
serial number. That identifies renamed and older copies, so that only a person's latest row counts.
"""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from site_builder.core.documents import is_clutter
from site_builder.core.privacy import stand_in, without_emails
from site_builder.core.problems import Location, Problems, quoted, suggest
from site_builder.tables import Row, Rows, is_table, label_key, read_rows, table_name

BROWSER_ID = r"b\d{7}"

_DOWNLOAD = re.compile(rf"({BROWSER_ID})-(\d{{1,9}})")
_COLUMNS = ("item", "label", "failure_mode", "kind", "note", "criterion", "replaces", "download")
# The apostrophe before text that a spreadsheet would run as a formula. `review.js` has the matching pattern.
_GUARD = re.compile(r"^'(?='*\s*[=+\-@＝＋－＠])")
_COPY = re.compile(r"^copy of |( ?\(\d+\)|[ _-]+copy( \d+)?)+$", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    """One row, as written.

    Attributes:
        person: The id of the browser that downloaded the row, or else the name of its file.
        download: The number of that download, or 0 for a row written by hand.
        replaces: The `id`s of the rows on the same item that this one overrules.
    """

    location: Location
    person: str
    download: int
    item: str
    label: str
    failure_mode: str
    kind: str
    note: str
    criterion: str
    replaces: str

    def id(self, salt: str) -> str:
        """An id that distinguishes this row from others on its item, without revealing its author."""
        parts = (self.person, label_key(self.label), label_key(self.failure_mode), self.replaces)
        return stand_in("\0".join(parts), salt, "row")


def tables_in(folder: Path, problems: Problems, but: str = "") -> list[Path]:
    """The tables in a folder, sorted. Other files get a warning, except a readme and the one named `but`."""
    found = []
    for path in sorted(folder.iterdir(), key=str) if folder.is_dir() else ():
        if is_clutter(path.name) or path.name == but or table_name(path).lower() == "readme":
            continue
        if path.is_file() and is_table(path):
            found.append(path)
        else:
            hint = "a page's download goes here, or a sheet that is saved or exported as xlsx or CSV"
            problems.warn(Location.of(path), "this file is not read", hint)
    return found


def read_entries(paths: Iterable[Path], problems: Problems, *, sheets: bool = False) -> tuple[Entry, ...]:
    """Read the rows of all the files. With `sheets`, extra columns are ignored, since they hold item text."""
    entries: list[Entry] = []
    for path in paths:
        with problems.collect():
            table = read_rows(path, problems, known=_COLUMNS)
            _check_header(table, problems, sheets=sheets)
            person = _COPY.sub("", table_name(path)).casefold()
            entries += (_entry(row, person) for row in table.rows)
    return tuple(entries)


def latest(entries: Sequence[Entry]) -> list[Entry]:
    """One item's rows, keeping only the latest download from each browser."""
    newest: dict[str, int] = {}
    for entry in entries:
        newest[entry.person] = max(entry.download, newest.get(entry.person, 0))
    return [entry for entry in entries if entry.download == newest[entry.person]]


def standing(entries: Sequence[Entry], salt: str) -> list[Entry]:
    """One item's rows that still count: they have a label, and no later row supersedes or replaces them."""
    replaced = {name for entry in entries for name in entry.replaces.split()}
    return [entry for entry in latest(entries) if entry.label and entry.id(salt) not in replaced]


def item_codes(items: Sequence[str], numbered: Mapping[str, str], salt: str) -> dict[str, int]:
    """Map each form of an item's id to its code: the original, the `numbered`, and the e-mail-redacted."""
    shown = {without_emails(name, salt): code for code, name in enumerate(items) if "@" in name}
    codes = shown | {name: code for code, name in enumerate(items)}
    for own, number in numbered.items():
        if (code := codes.get(number, codes.get(own))) is not None:
            codes[number] = codes[own] = code
    return codes


def _entry(row: Row, person: str) -> Entry:
    item, label, mode, kind, note, criterion, replaces, download = (
        _GUARD.sub("", row.get(column)) for column in _COLUMNS
    )
    saved = _DOWNLOAD.fullmatch(download)
    person, number = (saved[1], int(saved[2])) if saved else (person, 0)
    return Entry(row.location, person, number, item, label, mode, kind, note, criterion, replaces)


def _check_header(table: Rows, notices: Problems, *, sheets: bool) -> None:
    """Refuse a missing column, and a misspelt one that would change what rows mean."""
    problems = Problems()
    for name in ("item", "label"):
        if table.find(name) is None:
            hint = "keep the sheet's header" if sheets else f"use {', '.join(_COLUMNS[:5])}"
            problems.error(table.start, f"the column {quoted(name)} is missing", hint)
    known = {table.find(name) for name in _COLUMNS}
    absent = [name for name in _COLUMNS[:6] if name != "note" and table.find(name) is None]
    for name in (name for name in table.header if name not in known and not sheets):
        if difflib.get_close_matches(name.casefold(), absent, cutoff=0.7):
            problems.error(table.start, f"unknown column {quoted(name)}", suggest(name, absent))
        else:
            notices.notice(table.start, f"the column {quoted(name)} is not read")
    problems.raise_errors()
