"""People's decisions: rulings on unresolved items, and corrections and adjudications of the truth."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, TypeVar, get_args

import numpy as np

from site_builder.auditors import Auditors
from site_builder.core.problems import ContentError, Problems, quoted, suggest
from site_builder.stats.arrays import Codes
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.decision_files import BROWSER_ID, Entry, item_codes, latest, standing
from site_builder.studies.ensembles.votes import NONE, Mask, Votes
from site_builder.studies.ensembles.voting import Decision, TieRule
from site_builder.studies.privacy import public_value
from site_builder.studies.summary import Context
from site_builder.tables import label_key
from site_builder.tables.spelling import PLACEHOLDERS

T = TypeVar("T")

# An adjudication settles a sampled item that people labelled differently. `labelling` applies it.
RulingKind = Literal["ruling", "correction", "adjudication"]
Rechecked = Literal["confirmed", "corrected"]
Key = tuple[RulingKind, int]

RULINGS = "rulings"
# The name of a file of rulings beside the votes. It matches renamed copies such as "rulings (1)" and the
# review page's downloads too, which would otherwise be read as a judge's votes.
RULINGS_FILE = re.compile(
    rf"(copy of )?rulings(-{BROWSER_ID})?(\.csv)?([ _(-]+(copy|\d+)\)?)*", re.IGNORECASE
)

_KINDS: dict[str, RulingKind] = {kind: kind for kind in get_args(RulingKind)}
_MAX_ITEMS_TO_SUGGEST_FROM = 5000


@dataclass(frozen=True)
class Ruling:
    """One decision, spelled as in the votes. `criterion` is empty if the votes have none."""

    item: str
    label: str
    failure_mode: str
    kind: RulingKind
    note: str
    criterion: str


@dataclass(frozen=True)
class Filed:
    """A row of the project's rulings files. Rows that a later decision replaced are included.

    `browser` is the id of the browser that downloaded it, or empty for a row written by hand.
    """

    id: str
    browser: str
    label: str
    failure_mode: str
    replaces: str


@dataclass(frozen=True, eq=False)
class Rulings:
    """One criterion's decisions, keyed by (kind, item code).

    Attributes:
        rows: The decisions in effect.
        conflicts: Decisions on which people disagree. None of them takes effect.
        filed: Every row on the item, so that a new decision on the review page can replace them.
    """

    rows: Mapping[Key, Ruling]
    conflicts: Mapping[Key, tuple[Ruling, ...]] = field(default_factory=dict)
    filed: Mapping[Key, tuple[Filed, ...]] = field(default_factory=dict)

    def apply(self, decision: Decision) -> Decision:
        """`decision` with the rulings applied to its unresolved items.

        A ruling can add a joint label to the scale, so decode the result's labels with its own `votes.scale`.
        """
        if not (rows := self._of_kind("ruling")):
            return decision
        votes, codes = _coded(rows, decision.votes, with_modes=decision.votes.scale.has_modes)
        return replace(decision, votes=votes).with_rulings(codes)

    def apply_corrections(self, votes: Votes) -> Votes:
        """Return `votes` with people's corrections applied to the truth.

        If the truth has no failure modes, the corrections' modes are dropped: otherwise every other item
        would be scored on failure modes too. A correction that repeats the true verdict and gives no mode
        keeps the existing mode.
        """
        verdicts = votes.scale.verdicts
        changes = {
            item: row
            for item, row in self._of_kind("correction").items()
            if row.failure_mode or row.label != verdicts[votes.true_verdict[item]]
        }
        votes, codes = _coded(changes, votes, with_modes=votes.truth_has_modes)
        return votes.with_truth(np.where(codes == NONE, votes.truth, codes))

    def rechecked(self, votes: Votes) -> dict[int, Rechecked]:
        """Whether each true label that people reviewed was "confirmed" or "corrected", by item code."""
        if not (items := self._of_kind("correction")):
            return {}
        changed = self.apply_corrections(votes).truth != votes.truth
        return {item: "corrected" if changed[item] else "confirmed" for item in items}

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
    entries: Sequence[Entry],
    criteria: Sequence[Criterion],
    rule: TieRule,
    context: Context,
    numbered: Mapping[str, str] | None = None,
) -> dict[str, Rulings]:
    """Validate the rows of all files of rulings, and return the rulings by criterion name.

    A row may name an item by its own id or by its `numbered` one, whichever the criteria have.
    """
    problems = Problems()
    readers = {
        each.name: _Reader(each, rule, context.auditors.salt, numbered or {}, problems) for each in criteria
    }
    for entry in entries:
        with problems.collect():
            for_criterion(entry, readers, context.auditors).add(entry)
    rulings = {name: reader.rulings() for name, reader in readers.items()}
    problems.raise_errors()
    context.problems.add(*problems)
    return rulings


def for_criterion(entry: Entry, by_name: Mapping[str, T], auditors: Auditors) -> T:
    """Look up a row's criterion in `by_name`. The row may leave it blank if there is only one criterion."""
    name = public_value(entry.criterion, auditors)
    if not name and len(by_name) == 1:
        return next(iter(by_name.values()))
    for found in (name, *(each for each in by_name if label_key(each) == label_key(name))):
        if found in by_name:
            return by_name[found]
    named = [criterion for criterion in by_name if criterion]
    wrong = f"no vote has the criterion {quoted(name)}" if name else "this row names no criterion"
    raise ContentError.at(entry.location, wrong, suggest(name, named) if named else "leave the column blank")


class _Reader:
    """Validates one criterion's rows against its votes, and works out which of them count."""

    def __init__(
        self, criterion: Criterion, rule: TieRule, salt: str, numbered: Mapping[str, str], problems: Problems
    ) -> None:
        self.numbered, self.own_ids = numbered, {number: own for own, number in numbered.items()}
        self.criterion, self.rule, self.salt = criterion, rule, salt
        self.votes, self.problems = criterion.votes, problems
        self._entries: dict[Key, list[Entry]] = defaultdict(list)

    def add(self, entry: Entry) -> None:
        written = entry.label
        if written and label_key(written) in PLACEHOLDERS and self.votes.scale.find_verdict(written) is None:
            # The votes' own "N/A" is read as a blank on some scales, and earlier releases took it as a label.
            message = f"{quoted(written)} is no label of this study, so this row is not used"
            self.problems.notice(entry.location, message, "give a label, or list it in the study's 'labels'")
            return
        if entry.download and not entry.kind:
            hint = "move the file to labelled/"
            self.problems.warn(entry.location, "this is a label of the sample, and is no ruling", hint)
            return
        item, kind = self._item(entry), self._kind(entry)
        if not entry.label and not entry.download:  # In a download it takes a decision back.
            self.problems.warn(
                entry.location, "this row has no label, and is not used", "give one, or remove it"
            )
            return
        label = self._label(entry) if entry.label else ""
        if item is not None and kind and label is not None:
            self._entries[kind, item].append(entry)

    def rulings(self) -> Rulings:
        rows, conflicts, filed = {}, {}, {}
        for key, entries in self._entries.items():
            filed[key] = tuple(
                Filed(e.id(self.salt), e.person if e.download else "", e.label, e.failure_mode, e.replaces)
                for e in latest(entries)
            )
            with self.problems.collect():
                found = self._decisions(key, standing(entries, self.salt))
                if len(found) == 1:
                    rows[key] = found[0]
                elif found:
                    conflicts[key] = found
        return Rulings(rows, conflicts, filed)

    def _decisions(self, key: Key, entries: Sequence[Entry]) -> tuple[Ruling, ...]:
        """The distinct decisions in one item's current rows, each with the notes of everyone who made it."""
        (kind, item), name = key, quoted(self.votes.items[key[1]])
        notes: dict[tuple[str, str], dict[str, None]] = {}
        in_file: dict[str, tuple[Entry, tuple[str, str]]] = {}
        for entry in entries:
            said, at = (self._label(entry) or "", self._mode(entry)), entry.location
            earlier, before = in_file.setdefault(at.file, (entry, said))
            if before != said:
                message = f"this and {earlier.location} decide {name} differently"
                raise ContentError.at(at, message, "keep one")
            if earlier is not entry:
                self.problems.warn(at, f"this repeats {earlier.location}, and counts once", "remove it")
            elif notes and said not in notes:
                message = f"this and {entries[0].location} decide {name} differently, so it is open again"
                self.problems.warn(at, message, "settle it on the review page")
            notes.setdefault(said, {})[entry.note] = None
        if entries:
            self._check_effect(key, entries[0])
        return tuple(
            Ruling(self.votes.items[item], *said, kind, "\n".join(filter(None, texts)), self.criterion.name)
            for said, texts in notes.items()
        )

    def _check_effect(self, key: Key, entry: Entry) -> None:
        (kind, item), name, at = key, quoted(self.votes.items[key[1]]), entry.location
        if kind == "correction" and self.votes.truth[item] == NONE:
            raise ContentError.at(at, f"{name} has no truth to correct", "give it one beside the votes")
        if kind == "ruling" and not self._escalated[item]:
            hint = "remove the row or, to mend its truth, make its kind 'correction'"
            self.problems.warn(at, f"{name} is not escalated, so this ruling has no effect", hint)

    def _item(self, entry: Entry) -> int | None:
        name, at = entry.item, entry.location
        item = self._items.get(name, self._items.get(f"'{name}"))
        if item is None:
            few = name and len(self._items) <= _MAX_ITEMS_TO_SUGGEST_FROM
            hint = suggest(name, self.votes.items) if few else "write its id as the votes do"
            # A browser keeps its decisions on items that have since left the study.
            report = self.problems.warn if entry.download else self.problems.error
            report(at, f"no vote is on the item {quoted(name)}", hint)
        elif name in self.own_ids:
            hint = "the numbers follow the order of the votes, so write its text here before you reorder them"
            self.problems.notice(at, f"{quoted(name)} is {quoted(self.own_ids[name])}", hint)
        return item

    def _kind(self, entry: Entry) -> RulingKind | None:
        kind = _KINDS.get(entry.kind.casefold() or "ruling")
        if kind is None:
            hint = suggest(entry.kind, _KINDS)
            self.problems.error(entry.location, f"unknown kind {quoted(entry.kind)}", hint)
        return kind

    def _label(self, entry: Entry) -> str | None:
        scale, label = self.votes.scale, entry.label
        verdict = scale.find_verdict(label)
        if verdict is None and scale.values:
            verdict = scale.find_verdict(label.replace(",", "."))
        if verdict is None:
            message = f"{quoted(label)} is neither in the votes nor in the study's 'labels'"
            self.problems.error(entry.location, message, suggest(label, scale.verdicts))
            return None
        return scale.verdicts[verdict]

    def _mode(self, entry: Entry) -> str:
        written = entry.failure_mode
        modes = {label_key(mode): mode for _, mode in self.votes.scale.joints if mode}
        if written and label_key(written) not in modes:
            hint = suggest(written, modes.values()) if modes else "it is kept, and has no effect"
            self.problems.warn(entry.location, f"no vote has the failure mode {quoted(written)}", hint)
        return modes.get(label_key(written), written)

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
        return item_codes(self.votes.items, self.numbered, self.salt)
