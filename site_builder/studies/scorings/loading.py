"""Reads a scoring's folder."""

from pathlib import Path

from site_builder.core.documents import Document, read_document, read_text, validate
from site_builder.core.problems import Problems, quoted
from site_builder.records import read_records
from site_builder.studies.folder import scan, settings_file
from site_builder.studies.items import ITEMS, ListedItem, read_items
from site_builder.studies.scorings.live import Answers, Item
from site_builder.studies.scorings.settings import Settings
from site_builder.studies.scorings.sheet import Sheet, sheet_of
from site_builder.studies.scorings.sources import Sources
from site_builder.studies.scorings.study import Scoring, assemble
from site_builder.studies.summary import Context
from site_builder.tables import read_votes

_DECISIONS = {"promoted": True, "true": True, "killed": False, "false": False}


def load(folder: Path, context: Context) -> Scoring:
    path = settings_file(folder, "scoring")
    document = read_document(path, context.problems)
    settings = validate(Settings, document)
    return assemble(folder.name, settings, document, _sources(path, settings, document, context), context)


def _sources(path: Path, settings: Settings, document: Document, context: Context) -> Sources:
    problems = Problems()
    files, sheet, items, notes = scan(path, problems), Sheet(), {}, ""
    with problems.collect():
        if files.tables:
            votes = read_votes(files.tables, settings.table_options(), problems, at=document.at)
            sheet = sheet_of(votes, problems)
    with problems.collect():
        if files.items:
            listed = read_items(files.items, settings.truth, problems)
            items = {item.known.id: _candidate(item, problems) for item in listed}
    with problems.collect():
        if files.notes:
            notes = read_text(files.notes, problems)
    records = read_records(path.parent, context.auditors, problems)
    if not (files.tables or items or problems.errors):
        hint = f"add scores.csv, or list candidates in {ITEMS} to have them judged live"
        problems.error(document.at(), "this scoring has no candidates", hint)
    problems.raise_errors()
    context.problems.add(*problems)
    return Sources(sheet, items, Answers(records), context.auditors, notes)


def _candidate(item: ListedItem, problems: Problems) -> Item:
    known = item.known
    if known.truth and known.truth.lower() not in _DECISIONS:
        problems.error(
            known.location, f"the truth {quoted(known.truth)} is no decision", "write promoted or killed"
        )
    text = {name: words for name, words in known.text.items() if item.fields[name] is not None}
    return Item(known.id, known.location, item.fields, text, _DECISIONS.get(known.truth.lower()))
