"""Finds the tables, items and notes in a study's folder, and warns of data files that will not be read."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from site_builder.core.documents import find_document, is_clutter
from site_builder.core.problems import ContentError, Location, Problems
from site_builder.records import RUNS
from site_builder.studies.items import ITEMS
from site_builder.tables import is_table, table_name

NOTES = "notes.md"
_ABOUT_THE_DATA = ("readme", "license", "licence", "notice")
# Files that their owner probably expects to be read.
_LIKELY_DATA = (".xls", ".ods", ".numbers", ".zip", ".gz", ".yaml", ".yml", ".md")
_PACKED = (".gz", ".parquet")


@dataclass(frozen=True)
class StudyFiles:
    """The data files in a study's folder. `tables` are sorted by name, and that order can decide a tie."""

    tables: tuple[Path, ...]
    items: Path | None
    notes: Path | None


def folder_name(title: str) -> str:
    """The name of the folder that `judgeboard add` uses for a study with this title."""
    return re.sub(r"^[\W_]+|[\W_]+$", "", re.sub(r"[^\w. -]+", "-", title)[:80]) or "votes"


def settings_file(folder: Path, stem: str) -> Path:
    """The study's `<stem>.yaml`, which every study must have."""
    if (path := find_document(folder, stem)) is None:
        hint = f"write one, or start from `judgeboard new {stem} NAME`"
        raise ContentError.at(Location.of(folder / f"{stem}.yaml"), "there is no such file", hint)
    return path


def scan(settings: Path, problems: Problems, folders: Collection[str] = ()) -> StudyFiles:
    """Classify the files next to `settings` as tables, items or notes, ignoring the case of their names.

    Warns of data files that will not be read, except in the subfolders named in `folders`, which the caller
    reads itself.
    """
    entries = [path for path in _by_name(settings.parent) if path != settings]
    files = [path for path in entries if path.is_file() and table_name(path).lower() not in _ABOUT_THE_DATA]
    others = [path for path in files if path.name.lower() not in (ITEMS, NOTES)]
    copies = {path: plain for path in others for plain in files if is_packed_copy(path, plain)}
    tables = (path for path in others if is_table(path) and path not in copies)
    found = StudyFiles(tuple(tables), _only(files, ITEMS, problems), _only(files, NOTES, problems))
    for path in others:
        if path in copies:
            hint = f"it is taken for a copy of {copies[path].name}, so rename it if it holds other votes"
            problems.warn(Location.of(path), "this file is not read", hint)
        elif (suffix := path.suffix.lower()) in _LIKELY_DATA and path not in found.tables:
            hint = f"notes go in {NOTES}" if suffix == ".md" else "save tables as CSV, xlsx or JSON"
            problems.warn(Location.of(path), "this file is not read", hint)
    for path in entries:
        if path.is_dir() and path.name not in (RUNS, *folders):
            warn_of_tables_in(path, f"move it up beside {settings.name}", problems)
    return found


def is_packed_copy(path: Path, plain: Path) -> bool:
    """Whether `path` is a gzip or Parquet file with the same name as the table `plain`."""
    if path.suffix.lower() not in _PACKED or plain.suffix.lower() in _PACKED:
        return False
    return is_table(path) and is_table(plain) and table_name(path).casefold() == plain.stem.casefold()


def warn_of_tables_in(folder: Path, hint: str, problems: Problems) -> None:
    """Warn that the first table in `folder`, if there is one, is not read. For folders that loading skips."""
    if folder.is_dir() and (table := next(filter(is_table, _by_name(folder)), None)):
        problems.warn(Location.of(table), "this file is not read", hint)


def _by_name(folder: Path) -> list[Path]:
    # By the name as text, since paths compare without case on Windows.
    return [path for path in sorted(folder.iterdir(), key=str) if not is_clutter(path.name)]


def _only(files: list[Path], name: str, problems: Problems) -> Path | None:
    found = [file for file in files if file.name.lower() == name]
    for second in found[1:]:
        problems.error(Location.of(second), f"{found[0].name} is here too", "keep one of the two")
    return found[0] if found else None
