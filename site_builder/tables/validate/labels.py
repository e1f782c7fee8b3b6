"""Validates labels (missing, off the scale, or likely typos), and works out each criterion's scale."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from site_builder.core.phrasing import counted, listed
from site_builder.core.problems import ContentError, Location, Problem, Problems, quoted, suggest
from site_builder.tables.column import Column, Mask
from site_builder.tables.label_forms import agreement_scale, are_in_order
from site_builder.tables.limits import MAX_LABELS, too_many_labels, truncated
from site_builder.tables.model import Remark, Scale
from site_builder.tables.options import Level, TableOptions
from site_builder.tables.raw import RawVotes
from site_builder.tables.sides import side_of
from site_builder.tables.spelling import (
    PLACEHOLDERS,
    SPREADSHEET_ERRORS,
    label_key,
    natural_order,
    number_of,
    tidy,
)

_DATE = re.compile(r"\d{4}-\d\d-\d\d( 00:00:00)?|\d\d?-(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)")

# Markup and punctuation around a label that a model wrote, or that was copied from a page or a terminal.
_MARKUP = re.compile(r"""\x1b\[[\d;]*m|</?\w{1,8}>|&\w{1,8};|[\x00-\x1f.,;:!*_`"'\[\]() ]""")


def by_criterion(raw: RawVotes) -> Iterator[tuple[str, Mask]]:
    """Each criterion's name, with a mask of its votes."""
    criterion = raw["criterion"]
    for name in criterion.in_use():
        yield name, criterion.test(name.__eq__)


@dataclass
class LabelValidator:
    """Replaces each label by its `label_key`, and blanks the cells that hold no valid label."""

    raw: RawVotes
    truth: Mask
    options: TableOptions
    problems: Problems
    remarks: list[Remark] = field(default_factory=list)

    def validate(self) -> tuple[Column, Mask]:
        """The label keys, and a mask of the votes to keep.

        A missing label is kept as a failed vote in a long table, and dropped in a wide one.
        """
        keys = self.raw["label"].map(label_key)
        keys = keys.blanked(keys.test(set(map(label_key, self.options.missing)).__contains__))
        keys = keys.blanked(self._errors(keys))
        for _, rows in by_criterion(self.raw):
            keys = keys.blanked(self._placeholders(keys, rows))
            if not self.options.labels:
                self._warn_of_typos(keys, rows)
        kept = keys.test(bool) | (self.raw.has_origin("row", "record") & ~self.truth)
        return keys.blanked(self._off_scale(keys)), kept

    @property
    def _declared(self) -> set[str]:
        return set(map(label_key, self.options.labels))

    def _describe(self, rows: Mask) -> str:
        written = self.raw["label"].take(rows).in_use()
        return f"{listed(map(quoted, written), most=3)} ({counted(int(rows.sum()), 'cell')})"

    def _errors(self, keys: Column) -> Mask:
        rows = keys.test((SPREADSHEET_ERRORS - self._declared).__contains__)
        if rows.any():
            message = f"the spreadsheet error {self._describe(rows)} is read as missing"
            self.problems.warn(
                self.raw.location(rows.argmax()), message, "mend the formula, or pass it to --missing"
            )
        return rows

    def _placeholders(self, keys: Column, within: Mask) -> Mask:
        """A mask of the cells in which a word like `NA` means missing, and is not a label."""
        rows = keys.test((PLACEHOLDERS - self._declared).__contains__) & within
        if not rows.any():
            return rows
        here, words = self.raw.location(rows.argmax()), self._describe(rows)
        numbers, others = _count_numbers(keys.take(within & ~rows))
        agreeing = agreement_scale(keys.take(within & ~rows).tally())
        if self.options.labels or numbers > others or agreeing or self.options.level in ("interval", "ratio"):
            among = "agreement words" if agreeing else "numbers"
            why = "is off the declared labels" if self.options.labels else f"stands among {among}"
            self.problems.notice(here, f"{words} {why}, and is read as missing")
            self.remarks.append(Remark(f"{words} {why}, and is read as missing."))
            return rows
        hint = "if it means that there is no vote, pass it to --missing; if not, declare --labels"
        self.problems.warn(here, f"{words} is read as a label", hint)
        return np.zeros(len(keys), dtype=bool)

    def _warn_of_typos(self, keys: Column, within: Mask) -> None:
        numbers, others = _count_numbers(keys.take(within))
        # 1, 2 and tie are the outcomes of a comparison.
        compares = all(side_of(key) is not None for key in keys.take(within).tally())
        if 0 < others < numbers and self.options.level is None and not compares:
            rows = within & keys.test(lambda key: key and number_of(key) is None)
            message = f"the labels are numbers but for {self._describe(rows)}, so the scale is nominal"
            hint = "mend them, pass them to --missing, or declare --labels and add --invalid failed"
            self.problems.warn(self.raw.location(rows.argmax()), message, hint)
        self._warn_of_lookalikes(keys, within)
        self._warn_of_lost_order(keys, within)
        if (dates := within & keys.test(_DATE.fullmatch)).any():
            message = f"the label {self._describe(dates)} is a date"
            hint = "a spreadsheet turns 1/2 and 3.5 into dates, so check it, or declare --labels"
            self.problems.warn(self.raw.location(dates.argmax()), message, hint)

    def _warn_of_lost_order(self, keys: Column, within: Mask) -> None:
        """Warn of a word like `Don't know` that makes the agreement scale nominal."""
        tally = keys.take(within).tally()
        others = {key for key in tally if not agreement_scale([key])}
        if others and len(tally) - len(others) >= 4 and self.options.level is None:
            rows = within & keys.test(others.__contains__)
            message = f"the labels are agreement words but for {self._describe(rows)}, so they have no order"
            hint = "pass them to --missing, or rename them with --map"
            self.problems.warn(self.raw.location(rows.argmax()), message, hint)

    def _warn_of_lookalikes(self, keys: Column, within: Mask) -> None:
        """Warn of labels that differ only in punctuation or markup, like `pass.` and `**pass**`."""
        tally, plain = keys.take(within).tally(), dict[str, str]()
        words = sorted((key for key in tally if number_of(key) is None), key=lambda key: (-tally[key], key))
        for key in words[:MAX_LABELS]:
            if (bare := _MARKUP.sub("", key)) and (usual := plain.setdefault(bare, key)) != key:
                rows = within & keys.test(key.__eq__)
                message = f"{self._describe(rows)} and {quoted(usual)} are read as two labels"
                hint = "write them alike, or declare --labels"
                self.problems.warn(self.raw.location(rows.argmax()), message, hint)
                return

    def _off_scale(self, keys: Column) -> Mask:
        """A mask of the labels off the declared scale, which are reported as errors or as failed votes."""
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
            rows = rows[np.lexsort((self.raw.lines[rows], self.raw["file"].codes[rows]))]
            self.problems.add(*truncated(map(self._off_scale_error, rows.tolist()), len(rows)))
        return off

    def _note_failed(self, off: Mask) -> None:
        if votes := int(np.count_nonzero(off & ~self.truth)):
            counts = "counts" if votes == 1 else "count"
            self.remarks.append(Remark(f"{counted(votes, 'vote')} off the scale {counts} as failed."))
        if (truths := off & self.truth).any():
            message = f"the truth {self._describe(truths)} is off the scale, and is left out"
            self.problems.warn(self.raw.location(truths.argmax()), message, "mend it")

    def _off_scale_error(self, row: int) -> Problem:
        label, options = self.raw["label"][row], self.options
        said = f"the label {quoted(label)} of {quoted(self.raw['judge'][row])}"
        way_out = "count such votes as failed with --invalid failed"
        if options.labels:
            hint = f"{suggest(label, options.labels).rstrip('?')}, or {way_out}"
            return Problem(self.raw.location(row), f"{said} is not among the declared labels", hint)
        wanted = "a number from 0" if options.level == "ratio" else "a number"
        return Problem(self.raw.location(row), f"{said} is not {wanted}", f"mend it, or {way_out}")


def _count_numbers(keys: Column) -> tuple[int, int]:
    """How many cells are numbers, and how many are other labels."""
    tally = keys.tally()
    numbers = sum(count for key, count in tally.items() if number_of(key) is not None)
    return numbers, sum(tally.values()) - numbers


def scale_of(
    keys: Collection[str],
    spellings: Mapping[str, str],
    options: TableOptions,
    here: Location | None,
    *,
    of_pairs: bool = False,
) -> Scale:
    """The scale of a criterion with these label keys: as the options declare, or as the labels suggest."""
    if options.labels:
        spellings = {label_key(label): tidy(label) for label in options.labels}
    ordered = list(spellings) if options.labels else _sorted_keys(keys)
    values = _values(ordered)
    level, why = (options.level, "") if options.level else _assumed_level(values)
    steps = None if options.labels else agreement_scale(ordered)
    if of_pairs and not options.level:
        level, why = "nominal", "each item compares two systems"
    elif not (options.level or values) and len(ordered) > 2:
        if steps:
            level, why = "ordinal", "the labels are agreement words"
        elif options.labels and are_in_order(ordered):
            level, why = "ordinal", "the labels are the steps of a rating"
    if steps and level == "ordinal":
        ordered, spellings = list(steps), {**steps, **spellings}
    else:
        _check_level(level, ordered, values, options, here)
    if values and level != "nominal":
        ordered = sorted(ordered, key=float)
        if level == "ordinal" and not options.labels and _has_steps(values):
            ordered = [str(step) for step in range(int(ordered[0]), int(ordered[-1]) + 1)]
        values = _values(ordered)
    labels = tuple(key if values or number_of(key) is not None else spellings[key] for key in ordered)
    says = _describe_scale(labels, level, why, values is not None, declared=bool(options.labels))
    return Scale(labels, level, values, bool(options.labels), options.level is not None, says)


def _sorted_keys(keys: Collection[str]) -> list[str]:
    numbers = {key for key in keys if number_of(key) is not None}
    words = sorted(key for key in keys if key not in numbers)
    return sorted(sorted(numbers), key=float) + (
        sorted(words, key=natural_order) if len(words) <= MAX_LABELS else words
    )


def _values(keys: Sequence[str]) -> tuple[float, ...] | None:
    values = tuple(number for key in keys if (number := number_of(key)) is not None)
    return values if keys and len(values) == len(keys) else None


def _has_steps(values: Sequence[float]) -> bool:
    """Whether the values are integers close enough together to list every step between them."""
    return all(value.is_integer() for value in values) and max(values) - min(values) <= MAX_LABELS


def _assumed_level(values: Sequence[float] | None) -> tuple[Level, str]:
    if not values:
        return "nominal", "the labels are not all numbers"
    if not all(value.is_integer() for value in values):
        return "interval", "some labels are fractions"
    if len(values) < 3:
        return "nominal", "there are fewer than three labels"
    if not _has_steps(values):
        return "interval", f"the labels span more than {MAX_LABELS:,} steps"
    return "ordinal", "the labels are whole numbers"


def _check_level(
    level: Level,
    keys: Sequence[str],
    values: Sequence[float] | None,
    options: TableOptions,
    here: Location | None,
) -> None:
    if len(keys) > MAX_LABELS and not (values and level != "nominal"):
        raise too_many_labels(here)
    if keys and not values and level != "nominal":
        word = quoted(next(key for key in keys if number_of(key) is None))
        if level != "ordinal":
            message = f"the {level} level needs numbers, and the declared label {word} is none"
            raise ContentError.at(here, message, "declare numbers, or use --level ordinal")
        if not options.labels:
            message = f"the level is ordinal, but the place of the label {word} in the order is not known"
            raise ContentError.at(here, message, "list the labels from lowest to highest with --labels")
    if values and level == "ratio" and min(values) < 0:
        raise ContentError.at(here, "the ratio level has no labels below 0", "use --level interval")


def _describe_scale(labels: Sequence[str], level: Level, why: str, numeric: bool, *, declared: bool) -> str:
    if not labels:
        return "No vote has a label."
    if numeric and level != "nominal":
        stepped = level == "ordinal" and len(labels) == float(labels[-1]) - float(labels[0]) + 1
        extent = (
            f"{'every step' if stepped else counted(len(labels), 'value')} from {labels[0]} to {labels[-1]}"
        )
    else:
        shown = [label if len(label) <= 30 else label[:29] + "…" for label in labels]
        extent = listed(shown, most=8) + (", in that order" if level == "ordinal" else "")
    basis = f"assumed, since {why}" if why else "as declared"
    return f"The scale is {level} ({basis}), with {'the declared labels: ' if declared else ''}{extent}."
