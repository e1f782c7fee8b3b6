"""Which labels count: what is missing, what is off the declared scale, and what looks like a slip."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from site_builder.core.phrasing import counted, listed
from site_builder.core.problems import Problem, Problems, quoted, suggest
from site_builder.tables.ballots import Ballots
from site_builder.tables.column import Column, Mask
from site_builder.tables.limits import MAX_LABELS, first_few
from site_builder.tables.options import TableOptions
from site_builder.tables.spelling import PLACEHOLDERS, SPREADSHEET_ERRORS, label_key, number_of
from site_builder.tables.table import Remark

_DATE = re.compile(r"\d{4}-\d\d-\d\d( 00:00:00)?|\d\d?-(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)")

# What clings to a label that a model wrote, or that was copied from a page or a terminal.
_DRESSING = re.compile(r"""\x1b\[[\d;]*m|</?\w{1,8}>|&\w{1,8};|[\x00-\x1f.,;:!*_`"'\[\]() ]""")


def by_criterion(ballots: Ballots) -> Iterator[tuple[str, Mask]]:
    criterion = ballots["criterion"]
    for name in criterion.in_use():
        yield name, criterion.test(name.__eq__)


@dataclass
class Screen:
    """Turns each label into its key, and blanks those that are no label."""

    ballots: Ballots
    truth: Mask
    options: TableOptions
    problems: Problems
    remarks: list[Remark] = field(default_factory=list)

    def screened(self) -> tuple[Column, Mask]:
        """The keys, and the ballots that still stand: a missing label in a wide table is no vote."""
        keys = self.ballots["label"].map(label_key)
        keys = keys.blanked(keys.test(set(map(label_key, self.options.missing)).__contains__))
        keys = keys.blanked(self._errors(keys))
        for _, rows in by_criterion(self.ballots):
            keys = keys.blanked(self._placeholders(keys, rows))
            if not self.options.labels:
                self._note_slips(keys, rows)
        stands = keys.test(bool) | (self.ballots.come_from("row", "record") & ~self.truth)
        return keys.blanked(self._off_scale(keys)), stands

    @property
    def _declared(self) -> set[str]:
        return set(map(label_key, self.options.labels))

    def _describe(self, rows: Mask) -> str:
        written = self.ballots["label"].take(rows).in_use()
        return f"{listed(map(quoted, written), most=3)} ({counted(int(rows.sum()), 'cell')})"

    def _errors(self, keys: Column) -> Mask:
        rows = keys.test((SPREADSHEET_ERRORS - self._declared).__contains__)
        if rows.any():
            message = f"the spreadsheet error {self._describe(rows)} is read as missing"
            self.problems.warn(
                self.ballots.location(rows.argmax()), message, "mend the formula, or pass it to --missing"
            )
        return rows

    def _placeholders(self, keys: Column, within: Mask) -> Mask:
        """The cells where a word like `NA` is missing. Elsewhere it is a label."""
        rows = keys.test((PLACEHOLDERS - self._declared).__contains__) & within
        if not rows.any():
            return rows
        here, words = self.ballots.location(rows.argmax()), self._describe(rows)
        numbers, others = _count_numbers(keys.take(within & ~rows))
        if self.options.labels or numbers > others or self.options.level in ("interval", "ratio"):
            why = "is off the declared labels" if self.options.labels else "stands among numbers"
            self.problems.notice(here, f"{words} {why}, and is read as missing")
            self.remarks.append(Remark(f"{words} {why}, and is read as missing."))
            return rows
        hint = "if it means that there is no vote, pass it to --missing; if not, declare --labels"
        self.problems.warn(here, f"{words} is read as a label", hint)
        return np.zeros(len(keys), dtype=bool)

    def _note_slips(self, keys: Column, within: Mask) -> None:
        numbers, others = _count_numbers(keys.take(within))
        if 0 < others < numbers and self.options.level is None:
            rows = within & keys.test(lambda key: key and number_of(key) is None)
            message = f"the labels are numbers but for {self._describe(rows)}, so the scale is nominal"
            hint = "mend them, pass them to --missing, or declare --labels and add --invalid failed"
            self.problems.warn(self.ballots.location(rows.argmax()), message, hint)
        self._note_lookalikes(keys, within)
        if (dates := within & keys.test(_DATE.fullmatch)).any():
            message = f"the label {self._describe(dates)} is a date"
            hint = "a spreadsheet turns 1/2 and 3.5 into dates, so check it, or declare --labels"
            self.problems.warn(self.ballots.location(dates.argmax()), message, hint)

    def _note_lookalikes(self, keys: Column, within: Mask) -> None:
        """`pass.` and `**pass**` are not `pass`, and are seldom meant to differ from it."""
        tally, plain = keys.take(within).tally(), dict[str, str]()
        words = sorted((key for key in tally if number_of(key) is None), key=lambda key: (-tally[key], key))
        for key in words[:MAX_LABELS]:
            if (bare := _DRESSING.sub("", key)) and (usual := plain.setdefault(bare, key)) != key:
                rows = within & keys.test(key.__eq__)
                message = f"{self._describe(rows)} and {quoted(usual)} are read as two labels"
                hint = "write them alike, or declare --labels"
                self.problems.warn(self.ballots.location(rows.argmax()), message, hint)
                return

    def _off_scale(self, keys: Column) -> Mask:
        options, declared = self.options, self._declared
        if options.labels:
            off = keys.test(lambda key: key and key not in declared)
        elif options.level in ("interval", "ratio"):
            lowest = 0 if options.level == "ratio" else -np.inf
            off = keys.test(lambda key: key and ((number := number_of(key)) is None or number < lowest))
        else:
            return np.zeros(len(keys), dtype=bool)
        if options.invalid == "failed":
            self._note_failed(off)
        else:
            rows = np.flatnonzero(off)
            rows = rows[np.lexsort((self.ballots.lines[rows], self.ballots["file"].codes[rows]))]
            self.problems.add(*first_few(map(self._off_scale_error, rows.tolist()), len(rows)))
        return off

    def _note_failed(self, off: Mask) -> None:
        if votes := int(np.count_nonzero(off & ~self.truth)):
            counts = "counts" if votes == 1 else "count"
            self.remarks.append(Remark(f"{counted(votes, 'vote')} off the scale {counts} as failed."))
        if (truths := off & self.truth).any():
            message = f"the truth {self._describe(truths)} is off the scale, and is left out"
            self.problems.warn(self.ballots.location(truths.argmax()), message, "mend it")

    def _off_scale_error(self, row: int) -> Problem:
        label, options = self.ballots["label"][row], self.options
        said = f"the label {quoted(label)} of {quoted(self.ballots['judge'][row])}"
        way_out = "count such votes as failed with --invalid failed"
        if options.labels:
            hint = f"{suggest(label, options.labels).rstrip('?')}, or {way_out}"
            return Problem(self.ballots.location(row), f"{said} is not among the declared labels", hint)
        wanted = "a number from 0" if options.level == "ratio" else "a number"
        return Problem(self.ballots.location(row), f"{said} is not {wanted}", f"mend it, or {way_out}")


def _count_numbers(keys: Column) -> tuple[int, int]:
    """How many cells are numbers, and how many are other labels."""
    tally = keys.tally()
    numbers = sum(count for key, count in tally.items() if number_of(key) is not None)
    return numbers, sum(tally.values()) - numbers
