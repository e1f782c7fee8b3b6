"""Reads a scoring's folder."""

from collections.abc import Sequence
from pathlib import Path

from site_builder.core.documents import Document, find_document, read_document, read_text, validate
from site_builder.core.problems import ContentError, Location, Problems, suggest
from site_builder.records import RUNS, read_records
from site_builder.studies.scorings.items import ITEMS, read_items
from site_builder.studies.scorings.live import Answers
from site_builder.studies.scorings.settings import Settings
from site_builder.studies.scorings.sheet import Sheet, sheet_of
from site_builder.studies.scorings.sources import Sources
from site_builder.studies.scorings.study import Scoring, assemble
from site_builder.studies.summary import Context
from site_builder.tables import is_table, read_votes

_NOTES = "notes.md"
_EXPECTED = ("scoring.yaml", "scores.csv", ITEMS, _NOTES, RUNS)
_DATA_SUFFIXES = (".md", ".yaml", ".yml", ".xls", ".ods", ".numbers", ".parquet")


def load(folder: Path, context: Context) -> Scoring:
    path = find_document(folder, "scoring")
    if path is None:
        hint = "write one, or start from `judgeboard new scoring NAME`"
        raise ContentError.at(Location.of(folder / "scoring.yaml"), "there is no such file", hint)
    document = read_document(path)
    settings = validate(Settings, document)
    return assemble(folder.name, settings, document, _sources(path, settings, document, context), context)


def _sources(path: Path, settings: Settings, document: Document, context: Context) -> Sources:
    folder, problems = path.parent, Problems()
    others = sorted(file for file in folder.iterdir() if file.name not in (path.name, ITEMS, _NOTES, RUNS))
    tables = [file for file in others if file.is_file() and is_table(file)]
    _warn_of_strays([file for file in others if file not in tables], problems)
    sheet, items, notes = Sheet(), {}, ""
    with problems.collect():
        if tables:
            sheet = sheet_of(read_votes(tables, settings.table_options(), problems, at=document.at), problems)
    with problems.collect():
        if (folder / ITEMS).exists():
            items = read_items(folder / ITEMS, settings.truth, problems)
    with problems.collect():
        if (folder / _NOTES).exists():
            notes = read_text(folder / _NOTES)
    records = read_records(folder, context.auditors, problems)
    if not (tables or items or problems.errors):
        hint = f"add scores.csv, or list candidates in {ITEMS} to have them judged live"
        problems.error(document.at(), "this scoring has no candidates", hint)
    problems.raise_errors()
    context.problems.add(*problems)
    return Sources(sheet, items, Answers(records), context.auditors, notes)


def _warn_of_strays(files: Sequence[Path], problems: Problems) -> None:
    for file in files:
        if file.name.startswith((".", "~$")) or file.name.lower() == "readme.md":
            continue
        if file.suffix.lower() in _DATA_SUFFIXES or (file.is_dir() and any(map(is_table, file.iterdir()))):
            problems.warn(Location.of(file), "this is not read", suggest(file.name, _EXPECTED))
