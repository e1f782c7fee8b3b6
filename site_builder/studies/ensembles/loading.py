"""Finding and reading the files of an ensemble's folder."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from site_builder.core.documents import Document, find_document, read_document, read_text, validate
from site_builder.core.problems import ContentError, Location, Problems
from site_builder.records import RUNS, read_records
from site_builder.studies.ensembles.items import ITEMS, read_items
from site_builder.studies.ensembles.settings import Settings
from site_builder.studies.ensembles.study import Ensemble, Sources, assemble
from site_builder.studies.summary import Context
from site_builder.tables import TableOptions, is_table

NOTES = "notes.md"
_ABOUT_THE_DATA = ("readme", "license", "licence", "notice")
# Also as browsers, editors and file managers rename it, or it would be read as one more judge's votes.
_RULINGS = re.compile(r"(copy of )?rulings(\.csv)?([ _(-]+(copy|\d+)\)?)*", re.IGNORECASE)
_UNREAD_DATA = (".xls", ".ods", ".numbers", ".parquet", ".zip", ".gz", ".yaml", ".yml", ".md")


def load(folder: Path, context: Context) -> Ensemble:
    path = find_document(folder, "ensemble")
    if path is None:
        hint = "add it, with a line such as: title: My judges"
        raise ContentError.at(Location.of(folder / "ensemble.yaml"), "the file is missing", hint)
    document, problems = read_document(path), Problems()
    settings = _settings(document, problems)
    with problems.collect():
        sources = _sources(path, document, settings, context, problems)
        study = assemble(folder.name, settings, sources, context)
    problems.raise_errors()
    context.problems.add(*problems)
    return study


def _settings(document: Document, problems: Problems) -> Settings:
    """The settings, less any faulty keys, so that the faults of the other files are found in the same go.

    A fault in how to read the votes stops here, since all that follows from it would mislead.
    """
    with problems.collect():
        return validate(Settings, document)
    faulty = _faulty_keys(document)
    if faulty & {"", "prompt", *TableOptions.model_fields}:
        raise ContentError(*problems)
    kept = {key: value for key, value in document.value.items() if key not in faulty}
    with problems.collect():
        return validate(Settings, replace(document, value={**kept, "title": "-"}))
    raise ContentError(*problems)


def _faulty_keys(document: Document) -> set[str]:
    """The empty key stands for a fault of the whole."""
    try:
        Settings.model_validate(document.value)
    except ValidationError as error:
        return {str(next(iter(fault["loc"]), "")) for fault in error.errors()}
    return set()


def _sources(
    path: Path, document: Document, settings: Settings, context: Context, problems: Problems
) -> Sources:
    folder = path.parent
    files = [file for file in _by_name(folder) if file != path and not file.name.startswith(".")]
    plain = [file for file in files if file.is_file() and file.stem.lower() not in _ABOUT_THE_DATA]
    listing, notes = _only(plain, ITEMS, problems), _only(plain, NOTES, problems)
    unread = [file for file in plain if file.name.lower() not in (ITEMS, NOTES)]
    rulings = [file for file in unread if _RULINGS.fullmatch(file.stem) and is_table(file)]
    tables = tuple(file for file in unread if is_table(file) and file not in rulings)
    live = bool(settings.prompt or (listing and not tables and settings.judges))
    _warn_of_strays(files, unread, live, problems)
    for second in rulings[1:]:
        problems.error(Location.of(second), f"{rulings[0].name} is here too", "keep the rulings in one file")
    if not tables and not live:
        hint = f"add votes.csv, or {ITEMS} with 'judges', 'labels' and 'prompt' to ask judges live"
        raise ContentError.at(document.at(), "the study has no votes", hint)
    return Sources(
        document,
        tables,
        read_items(listing, settings.truth, problems) if listing else (),
        read_records(folder, context.auditors, problems) if live else None,
        rulings[0] if rulings else None,
        read_text(notes) if notes else "",
    )


def _by_name(folder: Path) -> list[Path]:
    """Paths sort without regard to case on Windows, and the order of the tables can decide a tie."""
    return sorted(folder.iterdir(), key=lambda file: file.name)


def _only(files: list[Path], name: str, problems: Problems) -> Path | None:
    found = [file for file in files if file.name.lower() == name]
    for second in found[1:]:
        problems.error(Location.of(second), f"{found[0].name} is here too", "keep one of the two")
    return found[0] if found else None


def _warn_of_strays(files: list[Path], unread: list[Path], live: bool, problems: Problems) -> None:
    for file in unread:
        if file.suffix.lower() in _UNREAD_DATA and not is_table(file):
            hint = (
                f"notes go in {NOTES}" if file.suffix.lower() == ".md" else "save votes as CSV, xlsx or JSON"
            )
            problems.warn(Location.of(file), "this file is not read", hint)
    for folder in (file for file in files if file.is_dir() and not (live and file.name == RUNS)):
        if inside := [file for file in _by_name(folder) if is_table(file)]:
            hint = "give the study a 'prompt'" if folder.name == RUNS else "move it up beside ensemble.yaml"
            problems.warn(Location.of(inside[0]), "this file is not read", hint)
