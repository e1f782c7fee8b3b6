"""Respells each criterion's labels by the forms in `label_forms`, and says what it did."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from site_builder.core.phrasing import listed
from site_builder.core.problems import Problems, quoted
from site_builder.tables.column import Column, Mask
from site_builder.tables.label_forms import (
    NumberForm,
    Respelling,
    as_agreement,
    as_numbers,
    as_sets,
    as_yes_and_no,
    number_form,
)
from site_builder.tables.model import Remark
from site_builder.tables.options import TableOptions
from site_builder.tables.raw import RawVotes
from site_builder.tables.spelling import PLACEHOLDERS, SPREADSHEET_ERRORS, label_key, number_of, tidy
from site_builder.tables.validate.labels import by_criterion


@dataclass
class FormReader:
    """Respells labels such as `4/5` as plain ones such as 4, preferring a declared label's spelling.

    `aliases` gets, for each criterion, the old and the new key of every label that is respelled.
    """

    raw: RawVotes
    options: TableOptions
    problems: Problems
    remarks: list[Remark]
    aliases: dict[str, tuple[tuple[str, str], ...]] = field(default_factory=dict)

    def respelled(self) -> RawVotes:
        labels = self.raw["label"]
        for name, rows in by_criterion(self.raw):
            if changes := self._changes(rows):
                self.aliases[name] = tuple((key, label_key(text)) for key, text in changes.items())
                labels = _changed(labels, rows, changes)
        return self.raw.with_columns(label=labels)

    def _changes(self, rows: Mask) -> Respelling:
        declared = {label_key(label): tidy(label) for label in self.options.labels}
        tally = self.raw["label"].take(rows).tally()
        if all(number_of(text) is not None for text in (*tally, *declared)):
            return {}
        voted = self._written(tally)
        if voted.keys() <= declared.keys():
            return {}
        written = declared | {key: text for key, text in voted.items() if key not in declared}
        plain = self._numbers(written, rows) or as_agreement(written)
        plain = plain or as_sets(written) | as_yes_and_no(written)
        changes = {key: text for key, text in plain.items() if label_key(text) != key}
        if declared:
            changes = _toward_declared(changes, voted, declared)
        if changes:
            said = [f"{quoted(written[key])} as {quoted(text)}" for key, text in changes.items()]
            self.remarks.append(Remark(f"Labels are read by their form: {listed(said, most=3)}."))
        return changes

    def _written(self, tally: Mapping[str, int]) -> dict[str, str]:
        """Map each normalised label to its commonest spelling, commonest first. Skips `NA` and the like."""
        blanks = {*PLACEHOLDERS, *SPREADSHEET_ERRORS, *map(label_key, self.options.missing)}
        written: dict[str, str] = {}
        for text in sorted(tally, key=lambda text: (-tally[text], text)):
            if (key := label_key(text)) not in blanks:
                written.setdefault(key, text)
        return written

    def _numbers(self, written: Mapping[str, str], rows: Mask) -> Respelling:
        forms = {key: form for key in written if (form := number_form(key))}
        if not forms:
            return {}
        bare = {key for key in written if number_of(key) is not None}
        keys = self.raw["label"].map(label_key)
        in_form, in_bare = (rows & keys.test(chosen.__contains__) for chosen in (forms, bare))
        judge = self.raw["judge"]
        mixed = not set(judge.take(in_form).tally()).isdisjoint(judge.take(in_bare).tally())
        plain = as_numbers(forms, bare, mixed=mixed)
        others = [key for key in written if key not in forms and key not in bare]
        if self.options.labels or self.options.level == "nominal":
            # Other words are then errors, failed votes or labels, as the options have it.
            return plain if self.options.labels or not others else {}
        if plain and (not others or self.options.level in ("interval", "ratio")):
            self._warn_of_merged(forms, written, keys, rows)
            return plain
        strays = rows & keys.test(set(others).__contains__)
        if np.count_nonzero(in_form) > np.count_nonzero(strays | in_bare):
            example = quoted(written[next(iter(forms))])
            odd = listed((quoted(written[key]) for key in others), most=3)
            why = f"beside {odd}" if others else "since the labels are not all in one form"
            hint = "write them alike, or rename the others with --map FROM=TO (FROM= makes a failed vote)"
            here = self.raw.location((strays if others else in_form).argmax())
            self.problems.warn(here, f"{example} is not read as a number, {why}", hint)
        return {}

    def _warn_of_merged(
        self, forms: Mapping[str, NumberForm], written: Mapping[str, str], keys: Column, rows: Mask
    ) -> None:
        """Warn of one number with two descriptions, as when a judge's scale runs the other way."""
        first: dict[str, str] = {}
        for key, form in forms.items():
            if form.words and forms[other := first.setdefault(form.number, key)].words != form.words:
                message = (
                    f"{quoted(written[other])} and {quoted(written[key])} are both read as {form.number}"
                )
                here = self.raw.location((rows & keys.test(key.__eq__)).argmax())
                self.problems.warn(
                    here, message, "if they differ, rename one with --map, or declare --labels"
                )
                return


def _toward_declared(
    changes: Respelling, voted: Mapping[str, str], declared: Mapping[str, str]
) -> Respelling:
    """Map each undeclared label in `voted` to the declared label that means the same, if just one does."""
    meaning = {key: label_key(changes.get(key, key)) for key in (*voted, *declared)}
    counts = Counter(meaning[key] for key in declared)
    targets = {meaning[key]: text for key, text in declared.items() if counts[meaning[key]] == 1}
    return {key: targets[meaning[key]] for key in voted if key not in declared and meaning[key] in targets}


def _changed(labels: Column, rows: Mask, changes: Respelling) -> Column:
    """The column with the `changes` made in `rows` only."""
    changed = labels.map(lambda text: changes.get(label_key(text), text))
    if rows.all():
        return changed
    return Column.joined([labels, changed]).take(np.arange(len(labels)) + len(labels) * rows)
