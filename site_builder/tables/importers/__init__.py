"""Reads other tools' exports, which are recognised by their content.

To add a tool, write a module that defines an `Importer`, and list it in `IMPORTERS`.
"""

from itertools import islice

from site_builder.core.problems import Problems
from site_builder.tables.formats.archive import Archive
from site_builder.tables.formats.base import TableFile
from site_builder.tables.formats.json import JsonFile
from site_builder.tables.grid import Grid
from site_builder.tables.importers import (
    deepeval,
    inspect_ai,
    label_studio,
    mlflow,
    phoenix,
    promptfoo,
    unread,
)
from site_builder.tables.importers.base import Importer
from site_builder.tables.importers.verdicts import with_one_spelling
from site_builder.tables.model import Given
from site_builder.tables.options import TableOptions

IMPORTERS = (
    promptfoo.IMPORTER,
    inspect_ai.IMPORTER,
    label_studio.IMPORTER,
    mlflow.IMPORTER,
    deepeval.IMPORTER,
    phoenix.IMPORTER,
)

# An export may begin with a long list of prompts or settings.
_RECORDS_SEARCHED = 2_000


def read_export(source: TableFile | Grid, options: TableOptions, problems: Problems) -> Given | None:
    """Read `source` with the first importer that recognises it, or return None for a plain table.

    A known but unsupported export is an error. Options that describe a table, such as `layout`, make most
    exports be read as plain tables instead.
    """
    as_table = bool(
        options.layout
        or options.header_pattern
        or options.columns.model_fields_set - {"cluster", "system", "pair", "length"}
    )
    found = None
    if isinstance(source, JsonFile):
        found = _read_json(source, problems, as_table=as_table)
    elif isinstance(source, Grid) and not (as_table or source.find(*options.judges)):
        found = _read_table(source, problems)
    elif isinstance(source, Archive):
        found = _read_archive(source, problems)
    elif isinstance(source, TableFile):
        unread.refuse_text(source)
    if found is None:
        return None
    importer, given = found
    # With `map`, the user says which labels are the same.
    return with_one_spelling(given, options) if importer.mixes_verdicts and not options.map else given


def _read_json(file: JsonFile, problems: Problems, *, as_table: bool) -> tuple[Importer, Given] | None:
    for record in islice(file.records(), _RECORDS_SEARCHED):
        for importer in IMPORTERS:
            if (form := importer.json) and not (as_table and form.also_table) and form.matches(record):
                return importer, form.read(file, problems)
        if not as_table:
            unread.refuse_record(record, file.start)
    return None


def _read_table(grid: Grid, problems: Problems) -> tuple[Importer, Given] | None:
    for importer in IMPORTERS:
        if importer.table and importer.table.matches(grid):
            return importer, importer.table.read(grid, problems)
    unread.refuse_table(grid)
    return None


def _read_archive(archive: Archive, problems: Problems) -> tuple[Importer, Given] | None:
    for importer in IMPORTERS:
        if importer.archive and importer.archive.matches(archive):
            return importer, importer.archive.read(archive, problems)
    return None
