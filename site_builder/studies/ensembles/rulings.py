"""`rulings.csv`: people's decisions on unresolved items, and corrections of the truth."""

from __future__ import annotations

import difflib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from site_builder.auditors import Auditors
from site_builder.core.privacy import without_emails
from site_builder.core.problems import ContentError, Location, Problems, quoted, suggest
from site_builder.stats.arrays import Codes
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.votes import NONE, Mask, Votes
from site_builder.studies.ensembles.voting import Decision, TieRule
from site_builder.studies.privacy import public_value
from site_builder.studies.summary import Context
from site_builder.tables import Row, Rows, label_key, read_rows
from site_builder.tables.spelling import PLACEHOLDERS

RulingKind = Literal["ruling", "correction"]

COLUMNS = ("item", "label", "failure_mode", "kind", "note", "criterion")
_KINDS: dict[str, RulingKind] = {"ruling": "ruling", "correction": "correction"}
# The apostrophe that the review page puts before text that a spreadsheet would run as a formula.
# `review.js` has the matching pattern.
_GUARD = re.compile(r"^'(?='*\s*[=+\-@＝＋－＠])")
_MAX_ITEMS_TO_SUGGEST_FROM = 5000


@dataclass(frozen=True)
class Ruling:
    """One row of the file, spelled as in the votes. `criterion` is empty if the votes have none."""

    item: str
    label: str
    failure_mode: str
    kind: RulingKind
    note: str
    criterion: str


@dataclass(frozen=True, eq=False)
class Rulings:
    """One criterion's `rows`, keyed by (kind, item code). `file` holds the rows of all criteria."""

    rows: Mapping[tuple[RulingKind, int], Ruling]
    file: tuple[Ruling, ...]

    def apply(self, decision: Decision) -> Decision:
        """`decision` with the rulings applied to its unresolved items.

        A ruling can add a joint label to the scale, so decode the result's labels with its own `votes.scale`.
        """
        if not (rows := self._of_kind("ruling")):
            return decision
        votes, codes = _coded(rows, decision.votes, with_modes=decision.votes.scale.has_modes)
        return replace(decision, votes=votes).with_rulings(codes)

    def apply_corrections(self, votes: Votes) -> Votes:
        """`votes` with the corrected truth.

        If the truth has no failure modes, those of corrections are dropped: otherwise every other item would
        be scored on failure modes too. A row that repeats the true verdict without a mode confirms the true
        mode.
        """
        verdicts = votes.scale.verdicts
        changes = {
            item: row
            for item, row in self._of_kind("correction").items()
            if row.failure_mode or row.label != verdicts[votes.true_verdict[item]]
        }
        votes, codes = _coded(changes, votes, with_modes=votes.truth_has_modes)
        return votes.with_truth(np.where(codes == NONE, votes.truth, codes))

    def _of_kind(self, wanted: RulingKind) -> dict[int, Ruling]:
        return {item: row for (kind, item), row in self.rows.items() if kind == wanted}


def _coded(rows: Mapping[int, Ruling], votes: Votes, *, with_modes: bool) -> tuple[Votes, Codes]:
    """The joint code of each item's ruling (or NONE), and `votes` with any new joint labels on its scale."""
    codes, scale = np.full(len(votes.items), NONE, dtype=votes.truth.dtype), votes.scale
    for item, row in rows.items():
        mode = row.failure_mode if with_modes else ""
        if (code := scale.find(row.label, mode)) is None:
            code = len(scale.joints)
            scale = replace(scale, joints=(*scale.joints, (scale.verdicts.index(row.label), mode or None)))
        codes[item] = code
    return votes if scale is votes.scale else replace(votes, scale=scale), codes


def read_rulings(
    path: Path | None,
    criteria: Sequence[Criterion],
    rule: TieRule,
    context: Context,
    numbered: Mapping[str, str] | None = None,
) -> dict[str, Rulings]:
    """Read and validate the file, and return the rulings by criterion name. No `path` gives no rulings.

    A row may name an item by its own id or by its `numbered` one, whichever the criteria have.
    """
    problems = Problems()
    readers = {
        each.name: _Reader(each, rule, context.auditors.salt, numbered or {}, problems) for each in criteria
    }
    if path is not None:
        table = read_rows(path, problems, known=COLUMNS)
        _check_header(table, context.problems)
        for row in table.rows:
            with problems.collect():
                _reader_for(row, readers, context.auditors).add(row)
    problems.raise_errors()
    context.problems.add(*problems)
    file = tuple(row for reader in readers.values() for row in reader.rows.values())
    return {name: Rulings(reader.rows, file) for name, reader in readers.items()}


def _check_header(table: Rows, notices: Problems) -> None:
    """Refuse a missing column, and a misspelt one that would change what rows mean. Others are not read."""
    problems = Problems()
    for name in ("item", "label"):
        if table.find(name) is None:
            problems.error(
                table.start, f"the column {quoted(name)} is missing", f"use {', '.join(COLUMNS[:5])}"
            )
    known = {table.find(name) for name in COLUMNS}
    absent = [name for name in COLUMNS if name != "note" and table.find(name) is None]
    for name in (name for name in table.header if name not in known):
        if difflib.get_close_matches(name.casefold(), absent, cutoff=0.7):
            problems.error(table.start, f"unknown column {quoted(name)}", suggest(name, absent))
        else:
            hint = "the file that the review page saves will not have it"
            notices.notice(table.start, f"the column {quoted(name)} is not read", hint)
    problems.raise_errors()


def _reader_for(row: Row, readers: Mapping[str, _Reader], auditors: Auditors) -> _Reader:
    name = public_value(_text(row, "criterion"), auditors)
    if not name and len(readers) == 1:
        return next(iter(readers.values()))
    if reader := readers.get(name) or next(
        (r for c, r in readers.items() if label_key(c) == label_key(name)), None
    ):
        return reader
    named = [criterion for criterion in readers if criterion]
    wrong = f"no vote has the criterion {quoted(name)}" if name else "this row names no criterion"
    raise ContentError.at(row.location, wrong, suggest(name, named) if named else "leave the column blank")


def _text(row: Row, column: str) -> str:
    """A cell's text, without the apostrophe that guards against spreadsheet formulas."""
    return _GUARD.sub("", row.get(column))


class _Reader:
    """Validates one criterion's rows against its votes, and collects them in `rows`."""

    def __init__(
        self, criterion: Criterion, rule: TieRule, salt: str, numbered: Mapping[str, str], problems: Problems
    ) -> None:
        self.own_ids = {number: own for own, number in numbered.items()}
        self.criterion, self.rule, self.salt = criterion, rule, salt
        self.votes, self.problems = criterion.votes, problems
        self.rows: dict[tuple[RulingKind, int], Ruling] = {}
        self._locations: dict[tuple[RulingKind, int], Location] = {}

    def add(self, row: Row) -> None:
        written = _text(row, "label")
        if written and label_key(written) in PLACEHOLDERS and self.votes.scale.find_verdict(written) is None:
            # The votes' own "N/A" is read as a blank on some scales, and earlier releases took it as a label.
            message = f"{quoted(written)} is no label of this study, so this row is not used"
            self.problems.notice(row.location, message, "give a label, or list it in the study's 'labels'")
            return
        item, kind = self._item(row), self._kind(row)
        if not row.get("label"):
            self.problems.warn(
                row.location, "this row has no label, and is not used", "give one, or remove it"
            )
            return
        name, label = self.votes.items[item or 0], self._label(row)
        if item is not None and kind and label is not None:
            ruling = Ruling(name, label, self._mode(row), kind, _text(row, "note"), self.criterion.name)
            self._keep(item, ruling, row.location)

    def _item(self, row: Row) -> int | None:
        name = _text(row, "item")
        item = self._items.get(name, self._items.get(row.get("item")))
        if item is None:
            few = name and len(self._items) <= _MAX_ITEMS_TO_SUGGEST_FROM
            hint = suggest(name, self.votes.items) if few else "write its id as the votes do"
            self.problems.error(row.location, f"no vote is on the item {quoted(name)}", hint)
        elif name in self.own_ids:
            hint = "the numbers follow the order of the votes, so write its text here before you reorder them"
            self.problems.notice(row.location, f"{quoted(name)} is {quoted(self.own_ids[name])}", hint)
        return item

    def _kind(self, row: Row) -> RulingKind | None:
        kind = _KINDS.get(row.get("kind").casefold() or "ruling")
        if kind is None:
            self.problems.error(
                row.location, f"unknown kind {quoted(row.get('kind'))}", suggest(row.get("kind"), _KINDS)
            )
        return kind

    def _label(self, row: Row) -> str | None:
        scale, label = self.votes.scale, _text(row, "label")
        verdict = scale.find_verdict(label)
        if verdict is None and scale.values:
            verdict = scale.find_verdict(label.replace(",", "."))
        if verdict is None:
            message = f"{quoted(label)} is neither in the votes nor in the study's 'labels'"
            self.problems.error(row.location, message, suggest(label, scale.verdicts))
            return None
        return scale.verdicts[verdict]

    def _mode(self, row: Row) -> str:
        written = _text(row, "failure_mode")
        modes = {label_key(mode): mode for _, mode in self.votes.scale.joints if mode}
        if written and label_key(written) not in modes:
            hint = suggest(written, modes.values()) if modes else "it is kept, and has no effect"
            self.problems.warn(row.location, f"no vote has the failure mode {quoted(written)}", hint)
        return modes.get(label_key(written), written)

    def _keep(self, item: int, ruling: Ruling, at: Location) -> None:
        key, name = (ruling.kind, item), quoted(ruling.item)
        if earlier := self.rows.get(key):
            if (earlier.label, earlier.failure_mode) != (ruling.label, ruling.failure_mode):
                raise ContentError.at(
                    at, f"this and {self._locations[key]} decide {name} differently", "keep one"
                )
            self.problems.warn(at, f"this repeats {self._locations[key]}, and counts once", "remove it")
            notes = dict.fromkeys(filter(None, [earlier.note, ruling.note]))
            self.rows[key] = replace(earlier, note="\n".join(notes))
            return
        if ruling.kind == "correction" and self.votes.truth[item] == NONE:
            raise ContentError.at(at, f"{name} has no truth to correct", "give it one beside the votes")
        if ruling.kind == "ruling" and not self._escalated[item]:
            hint = "remove the row or, to mend its truth, make its kind 'correction'"
            self.problems.warn(at, f"{name} is not escalated, so this ruling has no effect", hint)
        self.rows[key], self._locations[key] = ruling, at

    @cached_property
    def _escalated(self) -> Mask:
        """Marks the items that are unresolved on joint labels or on verdicts alone.

        Verdicts can tie where joint labels do not, and a ruling on such an item counts in the match on
        verdicts.
        """
        decide = self.criterion.decide
        return decide(self.rule).open_to_rulings | decide(self.rule, on_verdicts=True).open_to_rulings

    @cached_property
    def _items(self) -> dict[str, int]:
        """Item codes by id. An id with an e-mail address is also found by the pseudonym that pages show."""
        names: Sequence[str] = self.votes.items
        shown = {without_emails(name, self.salt): code for code, name in enumerate(names) if "@" in name}
        codes = shown | {name: code for code, name in enumerate(names)}
        for number, own in self.own_ids.items():
            if (code := codes.get(number, codes.get(own))) is not None:
                codes[number] = codes[own] = code
        return codes
