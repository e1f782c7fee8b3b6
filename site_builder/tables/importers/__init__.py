"""Other tools' exports, recognised by their content."""

from collections.abc import Callable, Iterable
from itertools import islice

from site_builder.core.problems import Location, Problems
from site_builder.tables.formats.json_stream import Record
from site_builder.tables.given import Given
from site_builder.tables.importers import inspect_ai, label_studio, promptfoo

# An export may begin with a long list of prompts or settings.
_RECORDS_SEARCHED = 2_000
_IMPORTERS = (
    (promptfoo.is_row, promptfoo.read_promptfoo),
    (inspect_ai.is_log, inspect_ai.read_json_log),
    (label_studio.is_task, label_studio.read_tasks),
)


def importer_of(records: Iterable[Record]) -> Callable[[Iterable[Record], Location, Problems], Given] | None:
    """The function that reads this JSON, if it is an export."""
    for record in islice(records, _RECORDS_SEARCHED):
        for recognises, read in _IMPORTERS:
            if recognises(record):
                return read
    return None
