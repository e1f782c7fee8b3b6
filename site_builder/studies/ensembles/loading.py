"""Finding and reading the files of an ensemble's folder."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from site_builder.core.documents import Document, read_document, read_text, validate
from site_builder.core.problems import ContentError, Location, Problems
from site_builder.records import RUNS, read_records
from site_builder.studies.ensembles.live import ALSO_WITHHELD
from site_builder.studies.ensembles.settings import Settings
from site_builder.studies.ensembles.study import Ensemble, Sources, assemble
from site_builder.studies.folder import scan, settings_file, warn_of_tables_in
from site_builder.studies.items import ITEMS, read_items
from site_builder.studies.summary import Context
from site_builder.tables import TableOptions

# Also as browsers, editors and file managers rename it, or it would be read as one more judge's votes.
_RULINGS = re.compile(r"(copy of )?rulings(\.csv)?([ _(-]+(copy|\d+)\)?)*", re.IGNORECASE)


def load(folder: Path, context: Context) -> Ensemble:
    path = settings_file(folder, "ensemble")
    document, problems = read_document(path, context.problems), Problems()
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
    folder, files = path.parent, scan(path, problems)
    rulings = [file for file in files.tables if _RULINGS.fullmatch(file.stem)]
    tables = tuple(file for file in files.tables if file not in rulings)
    live = bool(settings.prompt or (files.items and not tables and settings.judges))
    if not live:
        warn_of_tables_in(folder / RUNS, "give the study a 'prompt'", problems)
    for second in rulings[1:]:
        problems.error(Location.of(second), f"{rulings[0].name} is here too", "keep the rulings in one file")
    if not tables and not live:
        hint = f"add votes.csv, or {ITEMS} with 'judges', 'labels' and 'prompt' to ask judges live"
        raise ContentError.at(document.at(), "the study has no votes", hint)
    return Sources(
        document,
        tables,
        read_items(files.items, settings.truth, problems, ALSO_WITHHELD) if files.items else (),
        read_records(folder, context.auditors, problems) if live else None,
        rulings[0] if rulings else None,
        read_text(files.notes, problems) if files.notes else "",
    )
