"""Reads Arize Phoenix annotations: a row for each annotation of a span, trace, session or document."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from site_builder.core.problems import ContentError, Problems
from site_builder.tables.formats.structure import without_footer
from site_builder.tables.grid import Grid
from site_builder.tables.importers.assessments import Assessment, given_of
from site_builder.tables.importers.base import ExportForm, Importer, decoded, text
from site_builder.tables.model import Given, Item, JudgeKind, Remark, Vote
from site_builder.tables.numbers import Numbers
from site_builder.tables.spelling import label_key

EXPORT = "save client.spans.get_span_annotations_dataframe(...).reset_index() as CSV or JSON"
_KINDS: dict[str, JudgeKind] = {"HUMAN": "human", "LLM": "model", "CODE": "program"}
# The headers of each field: the data frame's, the REST API's, and those of a frame joined with its spans.
_HEADERS = {
    "item": ("span_id", "context.span_id", "trace_id", "session_id"),
    "document": ("document_position",),
    "name": ("annotation_name", "name"),
    "kind": ("annotator_kind",),
    "label": ("result.label", "label"),
    "score": ("result.score", "score"),
    "explanation": ("result.explanation", "explanation"),
    "result": ("result",),
    "identifier": ("identifier",),
    "user": ("user_id",),
    "created": ("created_at",),
    "input": ("attributes.input.value",),
    "output": ("attributes.output.value",),
}
_READ_AS = "Read as Phoenix annotations: each annotation's name is a judge, with its label or else its score."


def is_annotation_table(grid: Grid) -> bool:
    located = grid.find(*_HEADERS["item"], "result.label", "result.score")
    return bool(grid.find("annotator_kind") and grid.find(*_HEADERS["name"]) and located)


def read_annotations(grid: Grid, problems: Problems) -> Given:
    grid = without_footer(grid, problems)
    columns = {
        field: grid.columns[header] for field, names in _HEADERS.items() if (header := grid.find(*names))
    }
    if "score" in columns:
        columns["score"] = Numbers(grid).plain(columns["score"])
    rows = [
        {field: columns[field][row] if field in columns else "" for field in _HEADERS}
        for row in range(len(grid))
    ]
    authors = _authors(rows)
    assessments, items = list[Assessment](), dict[str, Item]()
    # Phoenix lists the newest first, and its times are to the second.
    for index in sorted(range(len(rows)), key=lambda index: (rows[index]["created"], -index)):
        row, here = rows[index], grid.location(index)
        if not (row["item"] and row["name"]):
            raise ContentError.at(
                here, f"this Phoenix annotation has no {'name' if row['item'] else 'span id'}", EXPORT
            )
        kind = _KINDS.get(row["kind"].upper())
        item = f"{row['item']} / document {label_key(row['document'])}" if row["document"] else row["item"]
        label, why = _result(row)
        # A note, or a person's comment with no label, is no vote.
        if label or (kind != "human" and row["name"] != "note"):
            vote = Vote(here, item, row["name"], label, rationale=why)
            assessments.append(Assessment(vote, kind, authors[index]))
            items.setdefault(item, Item(here, item, text={k: row[k] for k in ("input", "output") if row[k]}))
    if not any(each.vote.label for each in assessments):
        raise ContentError.at(grid.start, "these Phoenix annotations hold no label and no score", EXPORT)
    return given_of(assessments, list(items.values()), [Remark(_READ_AS)])


def _result(row: dict[str, str]) -> tuple[str, str]:
    """The label and the explanation, from their own columns or from a `result` that was not flattened."""
    result = decoded(row["result"])
    label, score, why = (row[name] or text(result, name) for name in ("label", "score", "explanation"))
    return label or score, why


def _authors(rows: Sequence[dict[str, str]]) -> list[str]:
    """The author of each annotation: its identifier, or else a person's user id, or else blank.

    An annotation name's identifiers are ignored unless at least one of them occurs twice under that name.
    """
    uses = Counter((row["name"], row["identifier"]) for row in rows if row["identifier"])
    recurring = {name for (name, _), count in uses.items() if count > 1}
    return [
        row["identifier"] * (row["name"] in recurring) or row["user"] * (row["kind"].upper() == "HUMAN")
        for row in rows
    ]


IMPORTER = Importer(table=ExportForm(is_annotation_table, read_annotations))
