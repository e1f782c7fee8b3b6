"""Refuses the export formats of other tools that are not supported, and names the one to export instead.

Read as plain tables, these would give a confident result about the wrong columns.
"""

import re

from site_builder.core.problems import ContentError, Location, Problem
from site_builder.tables.formats.base import TableFile
from site_builder.tables.formats.json import Record
from site_builder.tables.grid import Grid
from site_builder.tables.headers import header_key
from site_builder.tables.importers import deepeval, mlflow, phoenix
from site_builder.tables.importers.base import mapping
from site_builder.tables.model import Remark

_PROMPTFOO = "export JSON: promptfoo eval --output results.json"
_INSPECT = "give the log itself, as .eval or .json"
_LABEL_STUDIO = "export the project as JSON"

# Each form as the headers or keys that mark it, what it is, and what to export instead.
_BY_FIELDS = (
    (("Status", "Grader Reason"), "promptfoo's table, which lacks each grader's vote", _PROMPTFOO),
    (
        ("eval_id", "sample_id", "epoch"),
        "Inspect AI's table of samples, which hides edits and errors",
        _INSPECT,
    ),
    (("eval_id", "run_id", "task_id", "task_name"), "Inspect AI's table of evals", _INSPECT),
    (
        ("id", "epoch", "scores", "model_usage"),
        "Inspect AI's list of samples, apart from their log",
        _INSPECT,
    ),
    (("run_id", "experiment_id", "artifact_uri"), "MLflow's table of runs", mlflow.EXPORT),
    (("context.span_id", "span_kind"), "Phoenix's table of spans, with no annotations", phoenix.EXPORT),
    (("example_id", "repetition_number", "output"), "a Phoenix experiment", phoenix.EXPORT),
)
# JSON documents, by the keys that lead to one of their records.
_BY_PATH = {
    ("info", "trace_id"): ("a single MLflow trace", mlflow.EXPORT),
    ("head", "prompts"): ("promptfoo's table", _PROMPTFOO),
    ("table", "head"): ("promptfoo's table", _PROMPTFOO),
    ("test_cases_lookup_map",): ("DeepEval's cache", deepeval.EXPORT),
    ("metricsScores",): ("a DeepEval run with no test cases", deepeval.EXPORT),
}
_PROMPTFOO_CELL = re.compile(r"\[(PASS|FAIL|ERROR)\] ")


class UnreadFormError(ContentError):
    """The error for an unsupported export format.

    A study in a project still reads the file as a plain table, and shows `remark` instead.
    """

    def __init__(self, start: Location, what: str, hint: str, *, table: bool = False) -> None:
        also = "; or name its columns of votes with --judges" * table
        super().__init__(Problem(start, f"this is {what}, and is not read", hint + also))
        self.remark = Remark(f"A file that was read as a plain table is {what}.", remedy=hint)


def refuse_text(file: TableFile) -> None:
    """Raise an error if a text file begins like an unsupported export."""
    if file.content.read(16).startswith(b"evalId: "):
        raise UnreadFormError(file.start, "promptfoo's YAML", _PROMPTFOO)


def refuse_record(record: Record, start: Location) -> None:
    """Raise an error if a JSON record belongs to an unsupported export."""
    if found := _BY_PATH.get(record.keys) or _BY_PATH.get(record.keys[:1]):
        raise UnreadFormError(start, *found)
    if record.keys == ("images",) and {"file_name", "width"} <= mapping(record.value).keys():
        raise UnreadFormError(start, "a COCO file of marked regions", f"from Label Studio, {_LABEL_STUDIO}")


def refuse_table(grid: Grid) -> None:
    """Raise an error if a table's headers or cells are those of an unsupported export."""
    keys = {header_key(name) for header in grid.columns for name in (header, header.partition(".")[0])}
    for fields, what, hint in _BY_FIELDS:
        if keys.issuperset(map(header_key, fields)):
            raise UnreadFormError(grid.start, what, hint, table=True)
    if "traceid" in keys and any(header.endswith("/value") for header in grid.columns):
        what = "MLflow's table of results, which hides overrides and who voted"
        raise UnreadFormError(grid.start, what, mlflow.EXPORT, table=True)
    # Older versions of promptfoo write each result into the cell of its output.
    for header, column in grid.columns.items():
        if header.startswith("[") and len(grid) and _PROMPTFOO_CELL.match(column[0]):
            raise UnreadFormError(grid.start, *_BY_FIELDS[0][1:], table=True)
