"""Normalises the labels of pairwise comparisons to a side (A, B or tie) of the item's pair of systems."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from site_builder.core.phrasing import counted, listed
from site_builder.core.problems import Problem, Problems, quoted
from site_builder.tables.column import Column, Mask
from site_builder.tables.model import SYSTEM_ROLES, Remark
from site_builder.tables.options import TableOptions
from site_builder.tables.raw import RawVotes
from site_builder.tables.sides import FIRST, SECOND, TIE, side_of
from site_builder.tables.spelling import PLACEHOLDERS, SPREADSHEET_ERRORS, fold, label_key, number_of, tidy
from site_builder.tables.validate.labels import by_criterion

Sides = NDArray[np.int8]

_UNREAD = 2
_SPELLINGS = {SECOND: "B", TIE: "tie", FIRST: "A"}
_HINT = "say what each means, as in --map 1=A --map 2=B --map 0=tie (FROM= makes a failed vote)"


@dataclass
class PairReader:
    """Gives each side of a pair (A, B, tie) one spelling, and swaps A and B in votes on the reversed pair.

    `counts` marks the rows of `raw` that are in use. `aliases` is an output: for each criterion whose labels
    name sides, it gets the (old, new) label keys of each spelling that was replaced.
    """

    raw: RawVotes
    counts: Mask
    items: Sequence[str]
    attributes: Mapping[str, Column]
    options: TableOptions
    problems: Problems
    remarks: list[Remark]
    aliases: dict[str, tuple[tuple[str, str], ...]] = field(default_factory=dict)

    def respelled(self) -> RawVotes:
        raw, labels = self.raw, self.raw["label"]
        item = raw["item"].coded_as(self.items)
        first, second = (self.attributes[role].map(fold).take(item) for role in SYSTEM_ROLES)
        shown_first = raw["system"].map(fold)
        exchanged = shown_first.test(bool) & (shown_first.coded_as(first.values) != first.codes)
        by_word = labels.spread(np.array([_side(label) for label in labels.values], dtype=np.int8))
        folded = labels.map(fold)
        named = [(folded.coded_as(each.values) == each.codes) & each.test(bool) for each in (first, second)]
        by_name: Sides = np.select(named, [FIRST, SECOND], _UNREAD).astype(np.int8)
        blanks = {"", *PLACEHOLDERS, *SPREADSHEET_ERRORS, *map(label_key, self.options.missing)}
        cast = self.counts & ~labels.test(lambda label: label_key(label) in blanks)
        for criterion, rows in by_criterion(raw):
            # Systems may be called A and B. A label then names a system, unless some label cannot.
            names_first = not (rows & cast & (by_name == _UNREAD) & (np.abs(by_word) == 1)).any()
            is_name = (by_name != _UNREAD) & (names_first | (by_word == _UNREAD))
            turned = np.where(exchanged & (by_word != _UNREAD), -by_word, by_word)
            sides: Sides = np.where(is_name, by_name, turned).astype(np.int8)
            if not self._are_sides(rows & cast, sides, criterion):
                continue
            spellings = self._spellings(raw["label"].take(rows & cast & ~is_name), criterion)
            # A declared label keeps its spelling, so that two kinds of tie can stay apart.
            declared = raw["label"].test(lambda label: label_key(label) in self._declared)
            changed = rows & (sides != _UNREAD) & ~(declared & (sides == by_word))
            pool = Column.joined([Column.of([spellings[side] for side in (SECOND, TIE, FIRST)]), labels])
            labels = pool.take(np.where(changed, sides - SECOND, 3 + np.arange(len(raw))))
        return raw.with_columns(label=labels)

    @property
    def _declared(self) -> dict[str, str]:
        return {label_key(label): tidy(label) for label in self.options.labels}

    def _are_sides(self, cast: Mask, sides: Sides, criterion: str) -> bool:
        """Whether a criterion's labels can be read as sides (A, B, tie). Warns of labels that cannot."""
        labels, unread = self.raw["label"], cast & (sides == _UNREAD)
        strays = [*labels.take(unread).in_use(), *(x for x in self._declared.values() if side_of(x) is None)]
        # Beside another number, 1 and 2 need not be the first and the second.
        numbered = (
            any(number_of(label_key(label)) is not None for label in strays)
            and (labels.test(lambda label: label_key(label) in ("1", "2")) & cast).any()
        )
        if not cast.any():
            return not strays
        within = f" on {quoted(criterion)}" if criterion else ""
        if numbered or 2 * np.count_nonzero(unread) > np.count_nonzero(cast):
            shown = listed(map(quoted, sorted(labels.take(cast).in_use())), most=5)
            message = f"the labels {shown}{within} do not say which system won, so no system is ranked"
            self._warn(cast, message)
            return False
        if unread.any() and not self.options.labels:
            shown = listed(map(quoted, labels.take(unread).in_use()), most=3)
            votes = counted(int(unread.sum()), "vote")
            self._warn(unread, f"{shown} ({votes}{within}) names neither of the item's systems, nor a tie")
        return True

    def _warn(self, rows: Mask, message: str) -> None:
        # Advisory unless asked for, since such a table may have been read for its agreement alone.
        here, advisory = self.raw.location(rows.argmax()), not self.options.columns.pair
        self.problems.add(Problem(here, message, _HINT, "warning", advisory=advisory))

    def _spellings(self, words: Column, criterion: str) -> dict[int, str]:
        """Each side's label: the first that is declared, or else the shortest in use, or else A, B or tie."""
        used = sorted(words.tally(), key=lambda label: (len(label), label))
        spellings = dict(_SPELLINGS)
        for label in reversed([*self._declared.values(), *used]):
            if (side := side_of(label)) is not None:
                spellings[side] = label
        merged = {
            label: spellings[side]
            for label in used
            if (side := side_of(label)) is not None
            and label_key(label) not in (label_key(spellings[side]), *self._declared)
        }
        self.aliases[criterion] = tuple((label_key(old), label_key(new)) for old, new in merged.items())
        if merged:
            said = (f"{quoted(old)} as {quoted(new)}" for old, new in merged.items())
            self.remarks.append(Remark(f"Labels for one outcome are read alike: {listed(said, most=3)}."))
        return spellings


def _side(label: str) -> int:
    side = side_of(label)
    return _UNREAD if side is None else side
