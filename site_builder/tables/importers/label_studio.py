"""Reads Label Studio exports: JSON tasks with their annotations, or a table with a row an annotation."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from site_builder.core.documents.json_text import LENIENT
from site_builder.core.phrasing import counted, listed
from site_builder.core.privacy import stand_in
from site_builder.core.problems import ContentError, Location, Problems, quoted
from site_builder.tables.column import Column, combined, first_of_each
from site_builder.tables.formats.json import JsonFile, Record
from site_builder.tables.formats.structure import without_footer
from site_builder.tables.grid import Grid
from site_builder.tables.headers import NAMES, header_key, names_no_judge, names_text, names_truth
from site_builder.tables.importers.base import (
    ExportForm,
    Importer,
    amount,
    dig,
    entries,
    id_fields,
    mapping,
    text,
    texts,
)
from site_builder.tables.model import Given, Item, JudgeKind, Remark, Vote
from site_builder.tables.profiles import Profile

_VALUES = ("choices", "rating", "number", "selected")
_OWN_COLUMNS = ("id", "annotation_id", "annotator", "created_at", "updated_at", "lead_time")
_PERCENTAGE = re.compile(r"[0-9.,]*\s?%?")
_READ_AS = (
    "Read as a Label Studio export: each choice or rating is a criterion, "
    "and a person's second annotation a later run."
)


@dataclass(frozen=True)
class _Annotation:
    location: Location
    judge: str
    kind: JudgeKind
    when: tuple[str, float]
    labels: dict[str, str]
    notes: str
    is_truth: bool = False


@dataclass
class _Task:
    location: Location
    id: str
    data: dict[str, str]
    annotations: list[_Annotation] = field(default_factory=list)


def is_task(record: Record) -> bool:
    task = record.value
    lists = isinstance(dig(task, "annotations"), list) or isinstance(dig(task, "predictions"), list)
    return record.keys in ((), ("tasks",)) and lists and isinstance(dig(task, "data"), dict)


def read_tasks(file: JsonFile, problems: Problems) -> Given:
    records, start = file.records(), file.start
    tasks, left_out, bare = list[_Task](), Counter[str](), list[Location]()
    for record in filter(is_task, records):
        task, here = record.value, start.at(record.line)
        tasks.append(_Task(here, text(task, "id") or str(len(tasks) + 1), texts(task["data"])))
        left_out["draft"] += len(entries(task, "drafts"))
        for entry in entries(task, "annotations"):
            if dig(entry, "was_cancelled"):
                left_out["skip"] += 1
            else:
                tasks[-1].annotations.append(
                    _annotation(entry, here, _annotator(dig(entry, "completed_by")), "human", left_out)
                )
        for entry in entries(task, "predictions"):
            if isinstance(entry, dict):
                tasks[-1].annotations.append(
                    _annotation(entry, here, text(entry, "model_version") or "prediction", "model", left_out)
                )
            else:
                bare.append(here)
    remarks = [Remark(_READ_AS)]
    if counts := [counted(count, what) for what, count in left_out.items() if count]:
        remarks.append(Remark(f"Left out, as no votes: {listed(counts)}."))
    if bare:
        message = f"the export holds only the ids of its predictions ({len(bare):,}), so they are no votes"
        problems.notice(bare[0], message, "export a snapshot with predictions in full to compare them")
        remarks.append(Remark(f"{message.capitalize()}."))
    return _given(tasks, remarks, start)


def _annotator(who: Any) -> str:
    """A judge's name such as `annotator-7`, from `7`, `ana@example.com, 7` or a user object."""
    name = text(who, "id") or text(who, "email") if isinstance(who, dict) else text(who)
    if number := re.fullmatch(r"(?:.*, ?)?([0-9]+)(?:\.0)?", name):
        return f"annotator-{number[1]}"
    return stand_in(name, "", "annotator") if "@" in name else f"annotator-{name or 'unknown'}"


def _annotation(
    entry: Any, here: Location, judge: str, kind: JudgeKind, left_out: Counter[str]
) -> _Annotation:
    labels, notes = {}, list[str]()
    for result in entries(entry, "result"):
        value = mapping(result, "value")
        if text(result, "type") == "textarea":
            notes += map(text, entries(value, "text"))
        elif value.keys() & {"start", "x", "points"} or (label := _label(value)) is None:
            left_out["other result"] += 1
        elif label:
            labels[text(result, "from_name")] = label
    when = text(entry, "created_at"), amount(entry, "id") or 0
    return _Annotation(here, judge, kind, when, labels, "\n".join(notes), dig(entry, "ground_truth") is True)


def _label(value: dict[str, Any]) -> str | None:
    """A control's label; None for a kind of control that is no vote.

    Multiple choices are sorted and joined into one label.
    """
    for key in _VALUES:
        if key in value:
            chosen = value[key]
            return " + ".join(sorted(map(text, chosen))) if isinstance(chosen, list) else text(chosen)
    return None


def is_flat_export(grid: Grid) -> bool:
    return {"id", "annotationid", "annotator", "leadtime"} <= set(map(header_key, grid.columns))


def read_flat_export(grid: Grid, problems: Problems) -> Given:
    """Read the CSV and JSON-MIN forms, in which the columns that are controls have to be guessed."""
    # If the headers are spelled as exported, `Agreement` with a capital is the user's own column.
    as_exported = {"id", "annotation_id", "annotator", "lead_time"} <= grid.columns.keys()
    agreement = "agreement" if as_exported else grid.find("agreement")
    grid = grid if as_exported else _with_own_headers(grid)
    if len(grid) and not all(grid.columns[header][-1].isdigit() for header in ("id", "annotation_id")):
        grid = without_footer(grid, problems)
    columns = {header: column for header, column in grid.columns.items() if header not in _OWN_COLUMNS}
    if agreement and agreement in columns and _is_own_agreement(columns[agreement], grid.columns["id"]):
        del columns[agreement]
    roles = {header: _column_role(header, column, grid.columns["id"]) for header, column in columns.items()}
    # A column on which all annotators agree is taken for task data if they disagree on another column.
    told_apart = "control" in roles.values() and len(grid.columns["id"].tally()) < len(grid)
    roles |= {header: "data" if told_apart else "control" for header in roles if roles[header] == "either"}
    controls = {
        header: columns[header].map(_flat_label) for header, role in roles.items() if role == "control"
    }
    tasks: dict[str, _Task] = {}
    for row in range(len(grid)):
        own = {header: grid.columns[header][row] for header in _OWN_COLUMNS if header in grid.columns}
        here, data = (
            grid.location(row),
            {header: columns[header][row] for header in roles if roles[header] == "data"},
        )
        labels = {header: column[row] for header, column in controls.items() if column[row]}
        notes = "\n".join(
            filter(None, (columns[header][row] for header in roles if roles[header] == "notes"))
        )
        when = own.get("created_at", ""), amount(own, "annotation_id") or 0
        if not own["id"]:
            raise ContentError.at(here, "this row has no task id", "export the project again")
        task = tasks.setdefault(own["id"], _Task(here, own["id"], data))
        task.annotations.append(_Annotation(here, _annotator(own["annotator"]), "human", when, labels, notes))
    message = f"the controls are taken to be {listed(map(quoted, controls), most=8) or 'none'}"
    problems.notice(
        grid.start, message, "this form does not mark controls or ground truth, and the JSON export does"
    )
    return _given(list(tasks.values()), [Remark(_READ_AS)], grid.start)


def _with_own_headers(grid: Grid) -> Grid:
    """The grid with Label Studio's own columns renamed back to their exported spelling."""
    own = {grid.find(name): name for name in _OWN_COLUMNS}
    return replace(grid, columns={own.get(header, header): column for header, column in grid.columns.items()})


def _is_own_agreement(column: Column, task: Column) -> bool:
    """Whether an `agreement` column is Label Studio's own, with one number a task, and not a control."""
    return all(map(_PERCENTAGE.fullmatch, column.tally())) and not _varies(column, task)


def _varies(column: Column, task: Column) -> bool:
    return len(first_of_each(combined(task, column))) > len(task.tally())


def _column_role(header: str, column: Column, task: Column) -> str:
    """Classify a column: a `control`, annotators' `notes`, task `data`, or `either` control or data."""
    profile = Profile.of(column)
    if any(_structured(value) for value in column.values[:50]):
        return "control"
    tasks = len(task.tally())
    wordy = profile.is_prose or (
        len(profile.counts) == profile.size and any(" " in key for key in profile.counts)
    )
    if _varies(column, task):
        return (
            "notes" if wordy or any(value.startswith(("[", "{")) for value in profile.counts) else "control"
        )
    if header_key(header) in NAMES["label"]:
        return "control"
    few = 0 < len(profile.counts) <= min(tasks / 2, 12) and not wordy
    return (
        "either"
        if few and not (names_text(header) or names_no_judge(header) or names_truth(header))
        else "data"
    )


def _structured(cell: str) -> str | None:
    """The label in a cell such as `[{"rating": 4}]` or `{"choices": ["a", "b"]}`."""
    if cell.startswith(("[", "{")):
        with suppress(ValueError):
            value = LENIENT.decode(cell)
            return _label(mapping(value[0] if isinstance(value, list) and len(value) == 1 else value))
    return None


def _flat_label(cell: str) -> str:
    return _structured(cell) or cell


def _given(tasks: Sequence[_Task], remarks: list[Remark], start: Location) -> Given:
    own_ids = (name for name in id_fields(task.data for task in tasks) if _is_unique_id(tasks, name))
    id_field = next(own_ids, None)
    votes, items = list[Vote](), list[Item]()
    for task in tasks:
        item = task.data[id_field] if id_field else task.id
        votes += _votes(task, item)
        items.append(Item(task.location, item, text=texts(task.data, id_field)))
        truths = (
            pair
            for annotation in task.annotations
            if annotation.is_truth
            for pair in annotation.labels.items()
        )
        items += (Item(task.location, item, truth=label, criterion=control) for control, label in truths)
    if not votes:
        hint = "only choices, ratings and numbers are votes, so annotate with one of those"
        raise ContentError.at(start, "this Label Studio export holds no vote", hint)
    kinds = {annotation.judge: annotation.kind for task in tasks for annotation in task.annotations}
    return Given(votes, items, remarks=remarks, kinds=kinds)


def _is_unique_id(tasks: Sequence[_Task], name: str) -> bool:
    ids = {task.data.get(name, "").strip() for task in tasks}
    return len(ids) == len(tasks) and "" not in ids


def _votes(task: _Task, item: str) -> Iterator[Vote]:
    runs = Counter[tuple[str, str]]()
    for annotation in sorted(task.annotations, key=lambda annotation: annotation.when):
        for control, label in annotation.labels.items():
            runs[annotation.judge, control] += 1
            run = runs[annotation.judge, control]
            yield Vote(annotation.location, item, annotation.judge, label, "", annotation.notes, control, run)


IMPORTER = Importer(json=ExportForm(is_task, read_tasks), table=ExportForm(is_flat_export, read_flat_export))
