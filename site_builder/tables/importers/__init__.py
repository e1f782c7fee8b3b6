"""Reads other tools' exports, which are recognised by their content.

To add a tool, write a module that defines an `Importer`, and list it in `IMPORTERS`.
"""

from itertools import islice

from site_builder.core.problems import Problems
from site_builder.tables.formats.archive import Archive
from site_builder.tables.formats.base import TableFile
from site_builder.tables.formats.json import JsonFile
from site_builder.tables.grid import Grid
from site_builder.tables.importers import inspect_ai, label_studio, promptfoo
from site_builder.tables.model import Given

IMPORTERS = (
    promptfoo.IMPORTER,
    inspect_ai.IMPORTER,
    label_studio.IMPORTER,
)

# An export may begin with a long list of prompts or settings.
_RECORDS_SEARCHED = 2_000


def read_export(source: TableFile | Grid, problems: Problems) -> Given | None:
    """Read `source` with the first importer that recognises it. Returns None if no importer does."""
    if isinstance(source, JsonFile):
        for record in islice(source.records(), _RECORDS_SEARCHED):
            for importer in IMPORTERS:
                if importer.json and importer.json.matches(record):
                    return importer.json.read(source, problems)
    for importer in IMPORTERS:
        if isinstance(source, Grid) and importer.table and importer.table.matches(source):
            return importer.table.read(source, problems)
        if isinstance(source, Archive) and importer.archive and importer.archive.matches(source):
            return importer.archive.read(source, problems)
    return None
