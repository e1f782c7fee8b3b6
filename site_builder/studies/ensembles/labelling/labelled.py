"""Reads the filled sheets in `labelled/`, and adds their labels to a vote table as its truth."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from site_builder.core.documents import read_document, validate
from site_builder.core.problems import ContentError, Location, Problems, quoted, suggest
from site_builder.studies.ensembles.decision_files import (
    BROWSER_ID,
    Entry,
    item_codes,
    read_entries,
    standing,
    tables_in,
)
from site_builder.studies.ensembles.labelling.draw import DRAW, Draw, Drawn, random_key
from site_builder.studies.ensembles.rulings import for_criterion
from site_builder.studies.summary import Context
from site_builder.tables import FAILED, Column, Scale, Truth, VoteTable, label_key
from site_builder.tables.spelling import number_of

# The name of the blind page's download, which beside the votes would be read as a judge's.
LABELS_FILE = re.compile(f"labels-{BROWSER_ID}")


@dataclass(frozen=True)
class Labelled:
    """The contents of `labelled/`: the draw, and the rows of all sheets."""

    draw: Draw
    location: Location
    entries: tuple[Entry, ...]


@dataclass(frozen=True)
class ItemLabels:
    """People's labels on one item, spelled as in the votes, and mirrored if its answers were shown swapped.

    Attributes:
        truth: The label used as the truth. Until a disagreement is adjudicated, it is the most common label,
            with ties broken at random. Dropping such hard items would make the sample non-random.
        other_truth: The true label that the vote tables give the item, if any.
    """

    drawn: Drawn
    given: tuple[Entry, ...]
    truth: Entry
    other_truth: str | None = None

    @property
    def differ(self) -> bool:
        return len({_said(entry) for entry in self.given}) > 1


# By criterion name, and then by the item's code in the table.
Labels = Mapping[str, Mapping[int, ItemLabels]]


def read_labelled(folder: Path, problems: Problems) -> Labelled | None:
    """The folder's contents, or None if no draw is recorded: only a draw shows that labels are random."""
    if not (folder / DRAW).is_file():
        for path in tables_in(folder, Problems())[:1]:
            hint = f"restore the {DRAW} of `judgeboard label`, or give other labels as the truth of the votes"
            problems.warn(Location.of(path), "this file is not read, since no draw is recorded", hint)
        return None
    document = read_document(folder / DRAW, problems)
    paths = tables_in(folder, problems, but=DRAW)
    entries = read_entries(paths, problems, sheets=True)
    _warn_of_copies(entries, problems)
    _warn_of_blank_sheets(entries, problems)
    return Labelled(validate(Draw, document), document.start, entries)


def _warn_of_blank_sheets(entries: Sequence[Entry], problems: Problems) -> None:
    filled = {entry.location.file for entry in entries if entry.label or entry.download}
    for file in sorted({entry.location.file for entry in entries} - filled):
        problems.warn(Location(file), "this sheet has no label", "fill in its column 'label', and save it")


def _warn_of_copies(entries: Sequence[Entry], problems: Problems) -> None:
    """Warn of files treated as copies of one person's sheet, since they may be from different people."""
    files: dict[str, dict[str, None]] = defaultdict(dict)
    for entry in entries:
        if entry.label and not entry.download:
            files[entry.person][entry.location.file] = None
    for first, *others in (sorted(own, key=len) for own in files.values()):
        for other in others:
            hint = "remove it or, if it is another person's, name it after them"
            problems.warn(Location(other), f"this is taken for a copy of {Path(first).name}", hint)


def with_labels(
    table: VoteTable,
    labelled: Labelled,
    rulings: Sequence[Entry],
    own_ids: Sequence[str],
    numbered: Mapping[str, str],
    context: Context,
) -> tuple[VoteTable, Labels]:
    """Make the sample's labels the truth of their items. Returns the new table and those labels.

    Adjudications are taken from `rulings`. `table` may have stand-in ids for its `own_ids`, such as the
    `numbered` ones.
    """
    problems, salt = Problems(), context.auditors.salt
    own = {name: code for code, name in enumerate(own_ids)}
    codes = item_codes(table.items, numbered, salt) | own
    criteria = {name: code for code, name in enumerate(table.criteria)}
    rows, drawn = defaultdict(list), {}
    for entry, item in _drawn_items(labelled, own, problems):
        with problems.collect():
            key = for_criterion(entry, criteria, context.auditors), codes[item.item]
            rows[key].append(entry)
            drawn[key] = item
    adjudications = defaultdict(list)
    for entry in (entry for entry in rulings if entry.kind.casefold() == "adjudication"):
        with problems.collect():
            key = for_criterion(entry, criteria, context.auditors), codes.get(entry.item, -1)
            adjudications[key].append(entry)
    for code in criteria.values():
        written = [e.label for (c, _), entries in rows.items() if c == code for e in standing(entries, salt)]
        table = _with_numbers(table, code, written)
    found = {}
    for key, entries in rows.items():
        with problems.collect():
            turn_back = labelled.draw.turn_back if drawn[key].swapped else {}
            given = [_spelled(entry, table, key[0], turn_back) for entry in standing(entries, salt)]
            settled = [_spelled(entry, table, key[0], {}) for entry in standing(adjudications[key], salt)]
            if given:
                truth = _truth(given, settled, random_key(labelled.draw.seed, "lot", drawn[key].item))
                found[key] = ItemLabels(drawn[key], _each_once(given), truth)
    problems.raise_errors()
    context.problems.add(*problems)
    return _with_truth(table, found)


def _drawn_items(
    labelled: Labelled, codes: Mapping[str, int], problems: Problems
) -> list[tuple[Entry, Drawn]]:
    """Pair each filled row with its drawn item, and warn of rows that have none. The id `7` matches `007`."""
    by_id = {label_key(each.shown_as): each for each in labelled.draw.items}
    by_id |= {each.shown_as: each for each in labelled.draw.items}
    found = []
    for entry in (entry for entry in labelled.entries if entry.label or entry.download):
        item, name = by_id.get(entry.item) or by_id.get(label_key(entry.item)), quoted(entry.item)
        if entry.kind and entry.download:
            hint = "rulings are made with the votes in view, so move the file to rulings/"
            problems.warn(entry.location, "this is a ruling, and is not used as a label", hint)
        elif item is None:
            hint = (
                "keep the sheet's ids; labels on items of your own choice go beside the votes, as the truth"
            )
            problems.warn(entry.location, f"the item {name} was not drawn, so this label is not used", hint)
        elif item.item not in codes:
            problems.warn(entry.location, f"the item {name} has no vote now, so this label is not used")
        else:
            found.append((entry, item))
    return found


def _with_numbers(table: VoteTable, criterion: int, written: Sequence[str]) -> VoteTable:
    """Add to a numeric scale the numbers that only people gave, such as a 2 where judges gave 3 to 5.

    The scale's top is assumed to be the first of 1, 5, 10 or 100 that covers the votes. A number out of range
    is treated as a typo, and is not added.
    """
    scale = table.scales[criterion]
    if not scale.values or scale.labels_declared or scale.level == "nominal" or scale.classes:
        return table
    low, high = min(0, *scale.values), max(scale.values)
    high = next((top for top in (1, 5, 10, 100) if high <= top), 2 * high)
    keys = {label_key(text.replace(",", ".")) for text in written if _find(text, scale) is None}
    new = {value: key for key in keys if (value := number_of(key)) is not None and low <= value <= high}
    if not new:
        return table
    values, labels = zip(*sorted([*zip(scale.values, scale.labels, strict=True), *new.items()]), strict=True)
    recode = np.array([*map(labels.index, scale.labels), FAILED], dtype=np.int32)

    def recoded(label: np.ndarray, criteria: np.ndarray) -> np.ndarray:
        return np.where(criteria == criterion, recode.take(label, mode="wrap"), label)

    scales = list(table.scales)
    scales[criterion] = replace(scale, labels=labels, values=values)
    truth = table.truth and replace(table.truth, label=recoded(table.truth.label, table.truth.criterion))
    return replace(table, scales=tuple(scales), label=recoded(table.label, table.criterion), truth=truth)


def _find(text: str, scale: Scale) -> int | None:
    code = scale.find(text)
    return scale.find(text.replace(",", ".")) if code is None and scale.values else code


def _spelled(entry: Entry, table: VoteTable, criterion: int, turn_back: Mapping[str, str]) -> Entry:
    """The row with its label and failure mode as the votes spell them."""
    scale = table.scales[criterion]
    if (code := _find(entry.label, scale)) is not None and turn_back:
        code = scale.find(turn_back.get(scale.labels[code], scale.labels[code]))
    if code is None:
        message = f"{quoted(entry.label)} is neither in the votes nor in the study's 'labels'"
        raise ContentError.at(entry.location, message, suggest(entry.label, scale.classes or scale.labels))
    modes = {label_key(mode): mode for mode in table.modes}
    if (mode := modes.get(label_key(entry.failure_mode))) is None:
        message = f"no vote has the failure mode {quoted(entry.failure_mode)}"
        raise ContentError.at(entry.location, message, suggest(entry.failure_mode, table.modes[1:]))
    # One failure mode in a truth without any would have every item scored on failure modes.
    has_modes = table.truth is not None and table.truth.mode[table.truth.criterion == criterion].any()
    return replace(entry, label=scale.labels[code], failure_mode=mode if has_modes else "")


def _said(entry: Entry) -> tuple[str, str]:
    return entry.label, entry.failure_mode


def _each_once(given: Sequence[Entry]) -> tuple[Entry, ...]:
    """The entries without duplicates, which come from copies of one person's file."""
    return tuple({(entry.person, _said(entry)): entry for entry in given}.values())


def _truth(given: Sequence[Entry], adjudications: Sequence[Entry], lot: int) -> Entry:
    counts = Counter(map(_said, _each_once(given)))
    if len(counts) > 1 and len(set(map(_said, adjudications))) == 1:
        return adjudications[0]
    leaders = sorted(said for said, count in counts.items() if count == max(counts.values()))
    return next(entry for entry in given if _said(entry) == leaders[lot % len(leaders)])


def _with_truth(table: VoteTable, found: dict[tuple[int, int], ItemLabels]) -> tuple[VoteTable, Labels]:
    rows = {}
    if old := table.truth:
        for index, key in enumerate(zip(old.criterion.tolist(), old.item.tolist(), strict=True)):
            rows[key] = old.label[index], old.mode[index], old.rationale[index], old.location(index)
    labels: dict[str, dict[int, ItemLabels]] = {name: {} for name in table.criteria}
    for key, each in found.items():
        scale, truth = table.scales[key[0]], each.truth
        other = scale.labels[rows[key][0]] if key in rows else None
        labels[table.criteria[key[0]]][key[1]] = replace(each, other_truth=other)
        rows[key] = scale.labels.index(truth.label), table.modes.index(truth.failure_mode), "", truth.location
    if not found:
        return table, labels
    criterion, item = np.array(list(rows), dtype=np.int32).T
    label, mode, rationale, locations = zip(*rows.values(), strict=True)
    joined = Truth(
        old.name if old else "truth",
        item,
        criterion,
        np.array(label, dtype=np.int32),
        np.array(mode, dtype=np.int32),
        Column.of(rationale),
        Column.of([at.file for at in locations]),
        np.array([at.line for at in locations], dtype=np.int32),
    )
    return replace(table, truth=joined), labels
