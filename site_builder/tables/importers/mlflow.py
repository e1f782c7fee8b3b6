"""Reads MLflow traces, whose assessments are feedback (votes) and expectations (truth or item text)."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from site_builder.core.phrasing import counted, listed
from site_builder.core.problems import ContentError, Location, Problems, quoted
from site_builder.tables.formats.json import JsonFile, Record
from site_builder.tables.formats.structure import without_footer
from site_builder.tables.grid import Grid
from site_builder.tables.importers.assessments import GRADER_ERROR, Assessment, given_of
from site_builder.tables.importers.base import (
    ExportForm,
    Importer,
    amount,
    decoded,
    dig,
    entries,
    label_of,
    mapping,
    text,
    texts,
    unique_id_field,
)
from site_builder.tables.importers.verdicts import verdict
from site_builder.tables.model import Given, Item, JudgeKind, Remark, Vote
from site_builder.tables.spelling import fold, label_key, number_of

EXPORT = "save mlflow.search_traces() with to_csv(), or write each trace's to_json() on a line"
_KINDS: dict[str, JudgeKind] = {
    "HUMAN": "human",
    "LLM_JUDGE": "model",
    "AI_JUDGE": "model",
    "CODE": "program",
}
# An expectation with such a name is what the tested system should say, even where that is a yes or a no.
_REFERENCE = re.compile(r"response|answer|output|facts|context|guidelines|reference")
_READ_AS = "Read as MLflow traces: each assessment's name is a judge, and a scorer's error is a failed vote."


@dataclass(frozen=True)
class _Trace:
    location: Location
    id: str
    fields: dict[str, str]
    assessments: list[Any]


def is_trace(record: Record) -> bool:
    """Whether a record is a trace, its `info` alone, or a row of `search_traces`."""
    info = mapping(record.value, "info") or mapping(record.value)
    marked = info.keys() & {"trace_location", "trace_metadata", "request_metadata"} or any(
        dig(each, "assessment_name") for each in entries(info, "assessments")
    )
    return record.keys in ((), ("traces",)) and bool(marked and info.keys() & {"trace_id", "request_id"})


def read_traces(file: JsonFile, problems: Problems) -> Given:
    records = filter(is_trace, file.records())
    return _given([_trace(each.value, file.start.at(each.line)) for each in records], file.start, problems)


def is_trace_table(grid: Grid) -> bool:
    if not grid.find("trace_id", "request_id"):
        return False
    cells = (cell for name in ("trace", "assessments") for cell in _cells(grid, name)[:50])
    return bool(grid.find("assessments") and grid.find("trace_metadata", "request_metadata")) or any(
        cell.startswith('{"info"') or "assessment_name" in cell for cell in cells
    )


def read_trace_table(grid: Grid, problems: Problems) -> Given:
    grid = without_footer(grid, problems)
    names = ("trace_id", "request_id", "trace", "request", "response", "assessments")
    columns = {name: cells for name in names if (cells := _cells(grid, name))}
    rows = ({name: cells[row] for name, cells in columns.items()} for row in range(len(grid)))
    return _given([_row(row, grid.location(index)) for index, row in enumerate(rows)], grid.start, problems)


def _cells(grid: Grid, name: str) -> Sequence[str]:
    header = grid.find(name)
    return grid.columns[header].cells() if header else []


def _row(row: dict[str, str], location: Location) -> _Trace:
    """Build a trace from the row's `trace` JSON or, if that is missing or truncated, from its other cells."""
    if mapping(whole := decoded(row.get("trace", "")), "info"):
        return _trace(whole, location)
    assessments = _literal(row.get("assessments", ""))
    if not isinstance(assessments, list):
        hint = f"{EXPORT}; a spreadsheet cuts long cells short"
        raise ContentError.at(location, "the assessments of this MLflow trace cannot be read", hint)
    return _trace({**row, "request": _literal(row.get("request", "")), "assessments": assessments}, location)


def _literal(cell: str) -> Any:
    """Parse a cell's list or mapping, as JSON or a Python literal (from pandas). Other text is unchanged."""
    value = decoded(cell)
    if isinstance(value, str) and value.startswith(("[", "{")):
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            return ast.literal_eval(value)
    return value


def _trace(trace: Any, location: Location) -> _Trace:
    info = mapping(trace, "info") or trace
    trace_id = text(info, "trace_id") or text(info, "request_id")
    if not trace_id:
        raise ContentError.at(location, "this MLflow trace has no id", EXPORT)
    root = next((span for span in entries(trace, "data", "spans") if not dig(span, "parent_span_id")), None)

    def content(name: str, part: str) -> Any:
        # The previews and the metadata are cut short, so the root span comes first.
        stored = (
            dig(root, "attributes", f"mlflow.span{part}")
            or dig(info, f"{name}_preview")
            or dig(info, "trace_metadata", f"mlflow.trace{part}")
        )
        return dig(trace, name) or (decoded(stored) if isinstance(stored, str) else stored)

    request = content("request", "Inputs")
    fields = texts(request) if isinstance(request, dict) else {"request": text(request)}
    fields["response"] = text(content("response", "Outputs"))
    return _Trace(location, trace_id, fields, entries(info, "assessments"))


def _given(traces: Sequence[_Trace], start: Location, problems: Problems) -> Given:
    traces = list({trace.id: trace for trace in traces}.values())
    id_field = unique_id_field([trace.fields for trace in traces])
    assessments, items = list[Assessment](), list[Item]()
    expected: dict[str, dict[str, str]] = defaultdict(dict)
    for trace in traces:
        item = trace.fields[id_field] if id_field else trace.id
        found = list(_feedback(trace, item))
        assessments += found
        names = dict.fromkeys(each.vote.item for each in found) or [item]
        items += (Item(trace.location, name, text=texts(trace.fields, id_field)) for name in names)
        for entry in _oldest_first(trace.assessments):
            if mapping(entry, "expectation") and dig(entry, "valid") is not False:
                serialized = decoded(text(entry, "expectation", "serialized_value", "value"))
                value = label_of(dig(entry, "expectation", "value")) or text(serialized)
                expected[_name(entry)][item] = value
    if not assessments:
        hint = f"score them or log feedback, then {EXPORT}"
        raise ContentError.at(start, "these MLflow traces hold no feedback", hint)
    return _with_expectations(given_of(assessments, items, [Remark(_READ_AS)]), expected, start, problems)


def _name(entry: Any) -> str:
    return text(entry, "assessment_name") or text(entry, "name") or "feedback"


def _oldest_first(assessments: Iterable[Any]) -> list[Any]:
    # A time on the full second is written with no fraction, and its Z would sort after the point.
    return sorted(assessments, key=lambda entry: text(entry, "create_time").removesuffix("Z"))


def _feedback(trace: _Trace, item: str) -> Iterator[Assessment]:
    feedback = [
        entry for entry in _oldest_first(trace.assessments) if isinstance(dig(entry, "feedback"), dict)
    ]
    spans = defaultdict(set)
    for entry in feedback:
        spans[_name(entry)].add(text(entry, "span_id"))
    # A scorer that rates several spans of a trace rates a different thing in each.
    apart = {span for found in spans.values() if len(found - {""}) > 1 for span in found}
    found: dict[str, Assessment] = {}
    for index, entry in enumerate(feedback):
        span, chunk = text(entry, "span_id"), text(entry, "metadata", "chunk_index")
        part = filter(None, (item, span * (span in apart), chunk and f"chunk {chunk}"))
        each = _assessment(entry, " / ".join(part), trace.location)
        if earlier := found.get(target := text(entry, "overrides")):
            each = replace(each, vote=replace(each.vote, item=earlier.vote.item))
            # People who correct their own vote have one vote.
            if each.kind == earlier.kind == "human" and each.author == earlier.author:
                each = replace(each, overrides=found.pop(target).overrides)
        found[text(entry, "assessment_id") or f"#{index}"] = each
    yield from found.values()


def _assessment(entry: Any, item: str, location: Location) -> Assessment:
    kind, author = (
        _KINDS.get(text(entry, "source", "source_type").upper()),
        text(entry, "source", "source_id"),
    )
    overrides = bool(text(entry, "overrides"))
    # `override_feedback` with no source records the code "default", whoever decided.
    if overrides and kind != "model" and author in ("", "default"):
        kind = "human"
    failed = dig(entry, "feedback", "error") is not None
    vote = Vote(
        location,
        item,
        _name(entry),
        None if failed else label_of(dig(entry, "feedback", "value")),
        rationale=GRADER_ERROR if failed else text(entry, "rationale"),
        cost_usd=amount(entry, "metadata", "mlflow.assessment.judgeCost"),
    )
    # A scorer that raises is logged as code named after itself, whatever its real source.
    return Assessment(vote) if failed and kind == "program" else Assessment(vote, kind, author, overrides)


def _with_expectations(
    given: Given, expected: dict[str, dict[str, str]], start: Location, problems: Problems
) -> Given:
    """Add the expectations as item text, and also as the truth if they are on the judges' scale."""
    labels, criteria = defaultdict(set), {vote.criterion for vote in given.votes}
    for vote in given.votes:
        labels[vote.criterion].update([vote.label] if vote.label else [])
    fitting = {
        name: name if name in criteria else ""
        for name, values in expected.items()
        if (name in criteria or not _REFERENCE.search(fold(name)))
        and _same_scale(set(values.values()) - {""}, labels[name if name in criteria else ""])
    }
    if len(set(fitting.values())) < len(fitting):
        names = listed(map(quoted, fitting), most=6)
        problems.notice(start, f"the expectations {names} could each be the truth", "choose one with --truth")
        fitting = {}
    judges = {fold(vote.judge) for vote in given.votes}
    headers = {name: f"expected {name}" if fold(name) in judges else name for name in expected}
    items = []
    for item in given.items:
        own = {name: values[item.id] for name, values in expected.items() if item.id in values}
        items.append(replace(item, text={**item.text, **{headers[name]: own[name] for name in own}}))
        items += (
            Item(item.location, item.id, own[name], criterion=fitting[name])
            for name in own
            if name in fitting
        )
    said = f"The truth is from {counted(len(fitting), 'expectation')}: {listed(map(quoted, fitting))}."
    return replace(given, items=items, remarks=[*given.remarks, *[Remark(said)] * bool(fitting)])


def _same_scale(values: set[str], voted: set[str]) -> bool:
    """Whether `values` are on the scale of the `voted` labels.

    True if both sets hold only verdicts, or if each value is a voted label or within 1 of their numeric
    range.
    """
    if not (values and voted):
        return False
    if all(map(verdict, values | voted)):
        return True
    keys, known = set(map(label_key, values)), set(map(label_key, voted))
    numbers = [number for key in known if (number := number_of(key)) is not None]
    return all(
        key in known
        or (
            numbers
            and (number := number_of(key)) is not None
            and min(numbers) - 1 <= number <= max(numbers) + 1
        )
        for key in keys
    )


IMPORTER = Importer(
    json=ExportForm(is_trace, read_traces, also_table=True),
    table=ExportForm(is_trace_table, read_trace_table),
    mixes_verdicts=True,
)
