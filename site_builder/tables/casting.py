"""What long and wide tables have in common once each column has its part."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from site_builder.core.phrasing import listed
from site_builder.core.problems import ContentError, Problem, quoted
from site_builder.tables.ballots import Ballots, Origin, Reading, Roles
from site_builder.tables.column import Column, Mask, combined, first_of_each
from site_builder.tables.formats.heading import is_unnamed
from site_builder.tables.headers import LATENCY_IN_SECONDS, NAMES, header_key, names_no_judge, words
from site_builder.tables.limits import first_few
from site_builder.tables.parts import Parts, column_flag
from site_builder.tables.spelling import PLACEHOLDERS, SPREADSHEET_ERRORS, fold, label_key, number_of
from site_builder.tables.table import Remark

_MOST_ORDERS = 24
_MOST_LOOSE_CRITERIA = 30


@dataclass(eq=False)
class Casting:
    """A grid whose item is known. `playing` has the header of each other part that a whole column plays."""

    parts: Parts
    item_headers: Sequence[str]
    playing: dict[str, str] = field(default_factory=dict)
    used: set[str] = field(default_factory=set)
    remarks: list[Remark] = field(default_factory=list)

    @cached_property
    def item(self) -> Column:
        return self.parts.item_column(self.item_headers)

    @property
    def taken(self) -> list[str]:
        return [*self.item_headers, *self.playing.values(), *self.used]

    def cast(self, *wanted: str) -> None:
        """Give each of these parts to its likeliest column, if the cells bear it out."""
        for part in wanted:
            free = [header for header in self.parts.candidates(part) if header not in self.taken]
            if found := next((header for header in free if self._can_play(part, header)), None):
                self.playing[part] = found

    def _can_play(self, part: str, header: str) -> bool:
        parts = self.parts
        if part in parts.told:
            return True
        if header in parts.named_judges:
            return False
        if part == "order":
            return parts.distinct(header) <= _MOST_ORDERS
        if part == "criterion" and not parts.is_certain(part, header):
            return parts.distinct(header) <= _MOST_LOOSE_CRITERIA
        if part == "slice" and not parts.is_certain(part, header):
            return self.is_about_item(header) and 2 * parts.distinct(header) <= max(self.item.distinct(), 4)
        return True

    def is_about_item(self, header: str) -> bool:
        """Whether a column says at most one thing of each item."""
        column = self.parts.grid.columns[header]
        filled = column.test(bool)
        items, codes = self.item.codes[filled], column.codes[filled]
        last = np.zeros(len(self.item.values), dtype=codes.dtype)
        last[items] = codes
        return bool((last[items] == codes).all())

    def require_filled(self, column: Column, rows: Mask, what: str) -> None:
        blank = np.flatnonzero(rows & ~column.test(bool))
        if len(blank):
            hint = f"write the {what} in every row, also where it is the same as above"
            found = (Problem(self.parts.grid.location(row), f"this row has no {what}", hint) for row in blank)
            raise ContentError(*first_few(found, len(blank)))

    def ballots(self, headers: Mapping[str, str], origin: Origin, **fixed: str) -> Ballots:
        """A ballot a row, from a header or a `fixed` value for each part."""
        grid = self.parts.grid
        columns = {part: self._column(part, header) for part, header in headers.items() if part != "slice"}
        columns |= {part: Column.filled(value, len(grid)) for part, value in fixed.items()}
        return Ballots.of({"item": self.item, **columns}, grid.start.file, grid.lines, origin)

    def _column(self, part: str, header: str) -> Column:
        column = self.parts.grid.columns[header]
        if part in ("cost_usd", "latency_ms"):
            return self._measure(part, header)
        return self.parts.numbers.plain(column) if part == "label" else column

    def _measure(self, part: str, header: str) -> Column:
        grid = self.parts.grid
        column = self.parts.numbers.plain(grid.columns[header], units=True)
        amounts = [_amount(value) for value in column.values]
        unknown = {"", *PLACEHOLDERS, *SPREADSHEET_ERRORS, *map(fold, self.parts.options.missing)}
        bad = [
            amount is None and fold(value) not in unknown
            for amount, value in zip(amounts, column.values, strict=True)
        ]
        rows = np.flatnonzero(column.spread(np.array(bad)))
        hint = (
            f"write {'dollars' if part == 'cost_usd' else 'the time'} as a number from 0, or leave it blank"
        )
        found = (
            Problem(grid.location(row), f"{quoted(header)} is {quoted(grid.columns[header][row])}", hint)
            for row in rows
        )
        self.parts.problems.add(*first_few(found, len(rows)))
        scale = self._milliseconds_in(header, amounts) if part == "latency_ms" else 1
        return column.renamed(
            ["" if amount is None or not scale else repr(amount * scale) for amount in amounts]
        )

    def _milliseconds_in(self, header: str, amounts: list[float | None]) -> int:
        """The unit of a latency column; 0 where neither its header nor its size tells."""
        key = header_key(header)
        if key.endswith(tuple(LATENCY_IN_SECONDS)):
            return 1000
        known = [amount for amount in amounts if amount]
        if key.endswith("ms") or "latency_ms" in self.parts.told or not known:
            return 1
        if np.median(known) >= 100:
            self.remarks.append(Remark("Latency is taken to be in milliseconds."))
            return 1
        message = f"{quoted(header)} may be in seconds or in milliseconds, and is left out"
        self.parts.problems.warn(self.parts.grid.start, message, "end its header in latency_s or latency_ms")
        return 0

    def companions(self, header: str) -> dict[str, str]:
        """The columns that go with one judge's, such as `gpt_rationale` and `gpt_cost` with `gpt`."""
        said = words(header)
        stem = "".join(said[:-1] if len(said) > 1 and said[-1] in NAMES["label"] else said)
        found = {}
        for part in ("failure_mode", "rationale", "cost_usd", "latency_ms"):
            keys = [key for name in NAMES[part] for key in (stem + name, name + stem)]
            if stem and (companion := next((self._by_key[key] for key in keys if key in self._by_key), None)):
                found[part] = companion
        self.used.update(found.values())
        return found

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {header_key(header): header for header in self.parts.grid.columns}

    def claims(self, *, own_table: bool = False) -> list[Ballots]:
        """What each column that may be the truth says, once for an item.

        Where the truth has its `own_table`, the failure modes there are its own too.
        """
        if own_table and self.parts.truths:
            self.cast("failure_mode")
        shared = ("criterion", "failure_mode") if own_table else ("criterion",)
        found = []
        for header in self.parts.truths:
            if header not in self.taken:
                headers = {"label": header, **self.companions(header)}
                headers |= {part: self.playing[part] for part in shared if part in self.playing}
                claimed = self.ballots(headers, "claim", judge=header)
                found.append(_once_each(claimed, "criterion", "failure_mode"))
                self.used.add(header)
        return found

    def reading(self, layout: str, ballots: Sequence[Ballots], labels: Sequence[str]) -> Reading:
        """The reading, with every column that has no part yet as item text, or else left out."""
        grid = self.parts.grid
        rest = [header for header in grid.columns if header not in self.taken]
        self._note_unnamed([header for header in rest if is_unnamed(header)])
        rest = [header for header in rest if not is_unnamed(header)]
        texts = [
            header for header in rest if not grid.columns[header].is_blank() and self.is_about_item(header)
        ]
        unused = [header for header in rest if header not in texts]
        return Reading(
            start=grid.start,
            ballots=Ballots.joined(ballots),
            items=[item for item in self.item.in_use() if item],
            slices=self._saying(self.playing["slice"]) if "slice" in self.playing else None,
            texts={header: self._saying(header) for header in texts},
            remarks=[*self._account(layout, texts, unused), *self.remarks],
            unused=[header for header in unused if not names_no_judge(header)],
            roles=Roles(self.playing.get("judge"), labels),
        )

    def _saying(self, header: str) -> Ballots:
        said = self.ballots({}, "cell").having(label=self.parts.grid.columns[header])
        return _once_each(said)

    def _note_unnamed(self, headers: list[str]) -> None:
        grid = self.parts.grid
        for header in headers:
            if header != next(iter(grid.columns)) or self.parts.distinct(header) < len(grid):
                column = grid.columns[header]
                row = column.test(bool).argmax()
                message = f"{quoted(column[row])} stands in a column with no header, which is left out"
                self.parts.problems.warn(grid.location(row), message, "give the column a header, or empty it")

    def _account(self, layout: str, texts: list[str], unused: list[str]) -> list[Remark]:
        grid = self.parts.grid
        items = [header for header in self.item_headers if not is_unnamed(header)]
        item = listed(map(quoted, items)) or ("the first column" if self.item_headers else "its row's number")
        roles = [f"the {_spoken(part)} is {quoted(header)}" for part, header in self.playing.items()]
        said = f"{grid.form}, {layout}: {listed([f'the item is {item}', *roles])}."
        found = [Remark(f"Read as {said}", f"Read {grid.start.file.rpartition('/')[2]} as {said}")]
        if self.parts.numbers.met_decimal_comma:
            found.append(Remark("A comma in a number is read as its decimal mark."))
        if texts:
            found.append(Remark("", f"Item text, not votes: {listed(map(quoted, texts), most=8)}."))
        if unused:
            found.append(Remark("", f"Columns left out: {listed(map(quoted, unused), most=8)}."))
        return found


def _spoken(part: str) -> str:
    return column_flag(part).removeprefix("--").removesuffix("-column").replace("-", " ")


def _amount(text: str) -> float | None:
    number = None if "%" in text else number_of(text) or number_of(label_key(text))
    return number if number is not None and number >= 0 else None


def _once_each(ballots: Ballots, *beside: str) -> Ballots:
    """The first ballot for each thing that is said of an item."""
    firsts = ballots.take(first_of_each(combined(*(ballots[part] for part in ("item", "label", *beside)))))
    return firsts.take(firsts["label"].test(bool) & firsts["item"].test(bool))
