"""Reads Label Studio exports: JSON tasks with their annotations, or a table with one row per annotation."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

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
    decoded,
    dig,
    entries,
    label_of,
    mapping,
    text,
    texts,
    unique_id_field,
)
from site_builder.tables.model import Given, Item, JudgeKind, Remark, Vote
from site_builder.tables.profiles import Profile

_VALUES = ("choices", "rating", "number", "selected", "taxonomy")
# The keys that place a region: in text or sound, on an image, in a mask, and in video.
_REGION = frozenset({"start", "x", "points", "vertices", "rle", "imageDataURL", "sequence", "ranges"})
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
    # By control and `item_index`, which is None for an answer about the whole task.
    labels: dict[tuple[str, int | None], str]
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
    lists = any(isinstance(dig(task, key), list) for key in ("annotations", "completions", "predictions"))
    return record.keys in ((), ("tasks",)) and lists and isinstance(dig(task, "data"), dict)


def read_tasks(file: JsonFile, problems: Problems) -> Given:
    records, start = file.records(), file.start
    tasks, left_out, bare = list[_Task](), Counter[str](), list[Location]()
    edited = list[Location]()
    for record in filter(is_task, records):
        task, here = record.value, start.at(record.line)
        tasks.append(_Task(here, text(task, "id") or str(len(tasks) + 1), texts(task["data"])))
        left_out["draft"] += len(entries(task, "drafts"))
        for entry in entries(task, "annotations") or entries(task, "completions"):
            if dig(entry, "was_cancelled") or dig(entry, "skipped"):
                left_out["skip"] += 1
                continue
            author, editor = _annotator(dig(entry, "completed_by")), dig(entry, "updated_by")
            tasks[-1].annotations.append(_annotation(entry, here, author, "human", left_out))
            if editor and _annotator(editor) != author:
                edited.append(here)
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
    if edited:
        message = f"someone other than the author last saved {counted(len(edited), 'annotation')}"
        problems.notice(
            edited[0], message, "the export holds only that version, which counts as the author's"
        )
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
    labels, notes = dict[tuple[str, int | None], str](), list[str]()
    # An answer about a region has the region's id, and usually its position too.
    regions = {text(each, "id") for each in entries(entry, "result") if _is_region(dig(each, "value"))} - {""}
    for result in entries(entry, "result"):
        value = mapping(result, "value")
        if text(result, "type") == "textarea":
            notes += map(text, entries(value, "text"))
        elif text(result, "id") in regions or (label := _label(value)) is None:
            left_out["other result"] += 1
        elif label:
            index = amount(result, "item_index")
            labels[text(result, "from_name"), None if index is None else int(index)] = label
    when = text(entry, "created_at"), amount(entry, "id") or 0
    return _Annotation(here, judge, kind, when, labels, "\n".join(notes), dig(entry, "ground_truth") is True)


def _is_region(value: Any) -> bool:
    return not _REGION.isdisjoint(mapping(value))


def _label(value: dict[str, Any]) -> str | None:
    """The label in a control's answer, or None if the answer is about a region or holds no label."""
    return (
        None if _is_region(value) else next((label_of(value[key]) for key in _VALUES if key in value), None)
    )


def is_flat_export(grid: Grid) -> bool:
    return {"id", "annotationid", "annotator", "leadtime"} <= set(map(header_key, grid.columns))


def read_flat_export(grid: Grid, problems: Problems) -> Given:
    """Read a CSV or JSON-MIN export, guessing which columns are controls (the annotation form's inputs)."""
    # If the headers are spelled as exported, `Agreement` with a capital is the user's own column.
    as_exported = {"id", "annotation_id", "annotator", "lead_time"} <= grid.columns.keys()
    agreement = "agreement" if as_exported else grid.find("agreement")
    grid = grid if as_exported else _with_own_headers(grid)
    if len(grid) and not all(grid.columns[header][-1].isdigit() for header in ("id", "annotation_id")):
        grid = without_footer(grid, problems)
    columns = {header: column for header, column in grid.columns.items() if header not in _OWN_COLUMNS}
    columns = _with_choices_rejoined(columns, grid.columns["id"])
    if agreement and agreement in columns and _is_own_agreement(columns[agreement], grid.columns["id"]):
        del columns[agreement]
    roles = {header: _column_role(header, column, grid.columns["id"]) for header, column in columns.items()}
    roles |= _list_roles(columns, grid.columns["id"])
    _note_parts(roles, columns, grid.start, problems)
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
        labels: dict[tuple[str, int | None], str] = {
            (header, None): column[row] for header, column in controls.items() if column[row]
        }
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


def _with_choices_rejoined(columns: dict[str, Column], task: Column) -> dict[str, Column]:
    """Undo the flattening of JSON-MIN, where one choice is in `tags` and several are in `tags.choices`."""
    columns = dict(columns)
    for header in [header for header in columns if header.endswith(".choices")]:
        name = header.removesuffix(".choices")
        parts = {key.removeprefix(f"{name}."): key for key in columns if key.startswith(f"{name}.")}
        # Task data can have a field of choices too.
        if name in columns or _varies(columns[header], task) or _is_region(parts):
            single = columns[name].cells() if name in columns else [""] * len(task)
            several = {part: columns.pop(key) for part, key in parts.items()}
            objects = ({k: decoded(v[row]) for k, v in several.items() if v[row]} for row in range(len(task)))
            columns[name] = Column.of(
                [cell or text(each) for cell, each in zip(single, objects, strict=True)]
            )
    return columns


def _list_roles(columns: dict[str, Column], task: Column) -> dict[str, str]:
    """Classify each column that holds lists as `regions`, `parts`, `control` or `data`.

    `regions` and `parts` hold answers about pieces of a task, and flat exports do not say which piece. A
    nested choice is a list too, and counts as a `control` only if the tasks have no such pieces.
    """
    roles, lists = {}, {}
    for header, column in columns.items():
        values = [decoded(cell) for cell in column.values]
        answers = [value if isinstance(value, list) else [value] for value in values]
        if any(_is_region(each) for answer in answers for each in answer):
            roles[header] = "regions"
        elif any(len(answer) > 1 and any(_label(mapping(each)) for each in answer) for answer in answers):
            roles[header] = "parts"
        elif any(isinstance(value, list) and value and isinstance(value[0], str) for value in values):
            lists[header] = _varies(column, task), all(isinstance(value, list) for value in values if value)
    has_parts = bool(roles) or not all(varies for varies, _ in lists.values())
    for header, (varies, always) in lists.items():
        if not always:
            roles[header] = "parts" if varies or has_parts else "data"
        else:
            roles[header] = "data" if not varies else "parts" if has_parts else "control"
    return roles


def _note_parts(
    roles: dict[str, str], columns: dict[str, Column], start: Location, problems: Problems
) -> None:
    """Add a notice listing the `regions` and `parts` columns, which are skipped.

    Also warn of each control that may describe a single region rather than the whole task.
    """
    if parts := [header for header, role in roles.items() if role in ("regions", "parts")]:
        message = (
            f"left out, as about regions or single items of a task: {listed(map(quoted, parts), most=6)}"
        )
        problems.notice(start, message, "the JSON export tells a task's items apart")
    marked = [columns[header].cells() for header, role in roles.items() if role == "regions"]
    regions = [sum(len(entries(decoded(cell))) for cell in row) for row in zip(*marked, strict=True)]
    for header in (header for header, role in roles.items() if marked and role == "control"):
        if all(count == 1 for count, cell in zip(regions, columns[header].cells(), strict=True) if cell):
            message = f"{quoted(header)} is answered only where one region is marked, so it may be about that"
            problems.warn(start, message, "export the project as JSON, which tells the two apart")


def _is_own_agreement(column: Column, task: Column) -> bool:
    """Whether an `agreement` column is Label Studio's own figure for each task, and not a user's control."""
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
    value = decoded(cell)
    return _label(mapping(value[0] if isinstance(value, list) and len(value) == 1 else value))


def _flat_label(cell: str) -> str:
    path = entries(decoded(cell))
    return _structured(cell) or (label_of([path]) if path else cell)


def _given(tasks: Sequence[_Task], remarks: list[Remark], start: Location) -> Given:
    id_field = unique_id_field([task.data for task in tasks])
    votes, items = list[Vote](), list[Item]()
    for task in tasks:
        name, data = task.data[id_field] if id_field else task.id, texts(task.data, id_field)
        votes += _votes(task, name)
        indexes = dict.fromkeys(index for annotation in task.annotations for _, index in annotation.labels)
        items += (Item(task.location, _item(name, i), text=_item_text(data, i)) for i in indexes or [None])
        items += (
            Item(task.location, _item(name, index), truth=label, criterion=control)
            for annotation in task.annotations
            if annotation.is_truth
            for (control, index), label in annotation.labels.items()
        )
    if not votes:
        hint = "only choices, taxonomies, ratings and numbers are votes; for answers by item, export JSON"
        raise ContentError.at(start, "this Label Studio export holds no vote", hint)
    kinds = {annotation.judge: annotation.kind for task in tasks for annotation in task.annotations}
    return Given(votes, items, remarks=remarks, kinds=kinds)


def _item(task: str, index: int | None) -> str:
    return task if index is None else f"{task} / {index + 1}"


def _item_text(data: dict[str, str], index: int | None) -> dict[str, str]:
    """A task's data, with each list narrowed to the item at `index`."""
    if index is None:
        return data
    lists = {name: entries(decoded(value)) for name, value in data.items()}
    return data | {name: text(values[index]) for name, values in lists.items() if index < len(values)}


def _votes(task: _Task, name: str) -> Iterator[Vote]:
    runs = Counter[tuple[str, str, str]]()
    for annotation in sorted(task.annotations, key=lambda annotation: annotation.when):
        for (control, index), label in annotation.labels.items():
            item, judge = _item(name, index), annotation.judge
            runs[item, judge, control] += 1
            yield Vote(
                annotation.location,
                item,
                judge,
                label,
                "",
                annotation.notes,
                control,
                runs[item, judge, control],
            )


IMPORTER = Importer(json=ExportForm(is_task, read_tasks), table=ExportForm(is_flat_export, read_flat_export))
