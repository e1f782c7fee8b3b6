"""What all layouts share: assigning roles to a table's columns, and reading raw votes by those roles."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from site_builder.core.phrasing import counted, listed
from site_builder.core.problems import ContentError, Problem, quoted
from site_builder.tables.column import Column, Mask, combined, first_of_each
from site_builder.tables.dates import USE_DATE_COLUMN, iso_dates, plain_dates
from site_builder.tables.formats.structure import is_unnamed
from site_builder.tables.headers import NAMES, header_key, judge_stem, names_no_judge
from site_builder.tables.layout.failures import describes_answer, flagged, is_ambiguous, prefixed_flags
from site_builder.tables.layout.measures import measure_column, probabilities
from site_builder.tables.layout.source_table import SourceTable, column_flag
from site_builder.tables.limits import truncated
from site_builder.tables.model import ITEM_ROLES, MEASURES, SYSTEM_ROLES, Remark
from site_builder.tables.raw import Origin, ParsedSource, RawVotes
from site_builder.tables.spelling import fold

_MOST_ORDERS = 24
_MOST_LOOSE_CRITERIA = 30


@dataclass(eq=False)
class Roles:
    """The roles assigned so far to a table's columns, once its item columns are known.

    `assigned` maps a role to its header. `used` has the other headers that are accounted for, such as the
    judges' columns of a wide table.
    """

    table: SourceTable
    item_headers: Sequence[str]
    assigned: dict[str, str] = field(default_factory=dict)
    used: set[str] = field(default_factory=set)
    remarks: list[Remark] = field(default_factory=list)

    def __post_init__(self) -> None:
        # First, and for every layout, since a column of clusters' numbers can look like a judge's ratings.
        systems = self.table.systems
        if "system" in self.table.configured:
            # The system is added to the id again where the id recurs, and the id is then the cluster.
            self.item_headers = [h for h in self.item_headers if h not in systems] or self.item_headers
        self.used.update(systems, self.table.lengths)
        self._assign(["cluster", "date"])
        self.__dict__.pop("item", None)  # A layout may still add to `item_headers`.

    @cached_property
    def item(self) -> Column:
        return self.table.item_column(self.item_headers)

    @property
    def _systems(self) -> dict[str, Column]:
        columns = (self.table.grid.columns[header] for header in self.table.systems)
        return dict(zip(SYSTEM_ROLES, columns, strict=False))

    @property
    def taken(self) -> list[str]:
        return [*self.item_headers, *self.assigned.values(), *self.used]

    def assign(self, *wanted: str) -> None:
        """Assign each wanted role to the likeliest free column whose cells fit it, if there is one.

        Asking for one of `ITEM_ROLES` or `MEASURES` assigns that whole group, so layouts need not list each.
        """
        related = [role for group in (ITEM_ROLES, MEASURES) if {*group} & {*wanted} for role in group]
        self._assign([*wanted, *(role for role in related if role not in (*wanted, *self.assigned))])

    def _assign(self, wanted: Sequence[str]) -> None:
        for role in wanted:
            # A column that the options name for an item's attribute may also be part of its id, for example.
            shared = role in ITEM_ROLES and role in self.table.configured
            free = [header for header in self.table.candidates(role) if shared or header not in self.taken]
            if found := next((header for header in free if self._fits(role, header)), None):
                self.assigned[role] = found

    def assign_failed(self, label: str) -> None:
        """Assign the column, if any, that flags which votes in the column `label` failed."""
        table, columns = self.table, self.table.grid.columns
        named = table.candidates("failed")
        if "failed" not in table.configured:
            # A flag that is the same for all judges of an item is about one of them, or the tested system.
            several = "judge" in self.assigned and table.distinct(self.assigned["judge"]) > 1
            named = [*named, *(h for h in prefixed_flags(columns) if not (several and self.is_about_item(h)))]
        free = [h for h in named if h not in (*self.taken, label, *table.named_judges)]
        for header in sorted(free, key=lambda header: -flagged(columns[header]).sum()):
            doubtful = "failed" not in table.configured and is_ambiguous(header)
            if doubtful and describes_answer(header, columns[header], columns[label]):
                message = f"{quoted(header)} goes with the label, so it is not read as a judge's failure"
                table.problems.notice(table.grid.start, message, "if it is one, name it with --failed-column")
                continue
            self.assigned["failed"] = header
            lost = np.count_nonzero(flagged(columns[header]) & table.voted(columns[label]))
            if doubtful and 4 * lost > len(table.grid):
                message = f"{quoted(header)} makes {counted(int(lost), 'vote')} with a label count as failed"
                hint = "confirm with --failed-column, or if the judge wrote it, use --rationale-column"
                table.problems.warn(table.grid.start, message, hint)
            return

    def _fits(self, role: str, header: str) -> bool:
        table = self.table
        if role in table.configured:
            return True
        if header in table.named_judges:
            return False
        if role == "order":
            return table.distinct(header) <= _MOST_ORDERS
        if role == "criterion" and not table.is_certain(role, header):
            return table.distinct(header) <= _MOST_LOOSE_CRITERIA
        if role == "slice" and not table.is_certain(role, header):
            return self.is_about_item(header) and 2 * table.distinct(header) <= max(self.item.distinct(), 4)
        if role == "cluster":
            return self.is_about_item(header)
        if role == "confidence":
            return not probabilities(table, header)[1].any()
        return True

    def is_about_item(self, header: str) -> bool:
        """Whether a column has at most one non-blank value for each item."""
        column = self.table.grid.columns[header]
        filled = column.test(bool)
        keys, size = self.item.codes, len(self.item.values)
        if self._systems:
            keys, size = (
                np.unique(combined(self.item, *self._systems.values()), return_inverse=True)[1],
                len(keys),
            )
        items, codes = keys[filled], column.codes[filled]
        last = np.zeros(size, dtype=codes.dtype)
        last[items] = codes
        return bool((last[items] == codes).all())

    def require_filled(self, column: Column, rows: Mask, what: str) -> None:
        blank = np.flatnonzero(rows & ~column.test(bool))
        if len(blank):
            hint = f"write the {what} in every row, also where it is the same as above"
            found = (Problem(self.table.grid.location(row), f"this row has no {what}", hint) for row in blank)
            raise ContentError(*truncated(found, len(blank)))

    def raw_votes(self, headers: Mapping[str, str], origin: Origin, **fixed: str) -> RawVotes:
        """One raw vote for each row. A role's values come from its column in `headers`, or are `fixed`."""
        grid = self.table.grid
        columns = {
            role: self._column(role, header)
            for role, header in headers.items()
            if role not in (*ITEM_ROLES, "failed")
        }
        columns |= {role: Column.filled(value, len(grid)) for role, value in fixed.items()}
        raw = RawVotes.of(
            {"item": self.item, **self._systems, **columns}, grid.start.file, grid.lines, origin
        )
        return self._with_failures(raw, headers["failed"]) if "failed" in headers else raw

    def _with_failures(self, raw: RawVotes, header: str) -> RawVotes:
        """`raw` with a failed vote wherever the column `header` flags one, whatever the label."""
        failed = flagged(self.table.grid.columns[header])
        if not failed.any():
            return raw
        if raw.has_origin("candidate").any():
            return raw.with_columns(label=raw["label"].blanked(failed))
        said = f"{counted(int(failed.sum()), 'vote')} flagged as failed"
        self.remarks.append(Remark(f"{said}.", f"{said} in {quoted(header)}."))
        origin = raw["origin"].blanked(failed).map(lambda origin: origin or "row")
        return raw.with_columns(label=raw["label"].blanked(failed), origin=origin)

    def cast(self, cells: RawVotes) -> RawVotes:
        """Keep the `cells` that are actual votes: those with a label, and those flagged as failed."""
        return cells.take(self.table.voted(cells["label"]) | cells.has_origin("row"))

    def _column(self, role: str, header: str) -> Column:
        column = self.table.grid.columns[header]
        if role == "date":
            return self._dates
        if role in MEASURES:
            return measure_column(self.table, role, header, self.remarks)
        return self.table.numbers.plain(column) if role == "label" else column

    @cached_property
    def _dates(self) -> Column:
        return iso_dates(self.table.grid.columns[self.assigned["date"]], self.table.grid.location)

    def _warn_of_dates(self, unused: Sequence[str]) -> None:
        """Warn if an unused date column shows that a judge voted on the same item on several dates."""
        grid = self.table.grid
        if not unused or "date" in self.assigned or not self.item_headers:
            return
        same = [self.assigned[role] for role in ("judge", "criterion", "order") if role in self.assigned]
        key = [self.item, *self._systems.values(), *(grid.columns[header] for header in same)]
        for header in unused:
            days = plain_dates(grid.columns[header])
            if days and len(first_of_each(combined(*key, days))) > len(first_of_each(combined(*key))):
                message = f"{quoted(header)} is not read, though it shows items judged again on later dates"
                first = ", so the figures are those of the first run" * ("run" in self.assigned)
                self.table.problems.add(
                    Problem(grid.start, message + first, USE_DATE_COLUMN, "warning", advisory=True)
                )
                self.remarks.append(Remark(f"Items were judged on several dates, which are not read{first}."))
                return

    def companions(self, header: str) -> dict[str, str]:
        """The columns that belong to one judge, by role: `gpt_rationale` and `gpt_cost` for `gpt`."""
        stem, columns = judge_stem(header), self.table.grid.columns
        found: dict[str, str] = {}
        flags = (self._by_key.get(stem + name, "") for name in NAMES["failed"])
        for flag in (flag for flag in flags if flag in self.table.failure_flags):
            self.used.add(flag)
            if not describes_answer(flag[len(header) :], columns[flag], columns[header]):
                found.setdefault("failed", flag)
        for role in ("failure_mode", "rationale", *MEASURES):
            keys = [key for name in NAMES[role] for key in (stem + name, name + stem)]
            if stem and (companion := next((self._by_key[key] for key in keys if key in self._by_key), None)):
                found[role] = companion
        if "confidence" in found and probabilities(self.table, found["confidence"])[1].any():
            del found["confidence"]  # Words or ratings, which are no probabilities.
        self.used.update(found.values())
        return found

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {header_key(header): header for header in self.table.grid.columns}

    def truth_candidates(self, *, own_table: bool = False) -> list[RawVotes]:
        """Raw votes from each column that may be the truth, with duplicate labels for an item removed.

        `own_table` means that the table has no judges, so its failure-mode column belongs to the truth.
        """
        if own_table and self.table.truths:
            self.assign("failure_mode")
        shared = ("criterion", "failure_mode") if own_table else ("criterion",)
        found = []
        for header in self.table.truths:
            if header not in self.taken:
                headers = {"label": header, **self.companions(header)}
                headers |= {role: self.assigned[role] for role in shared if role in self.assigned}
                raw = self.raw_votes(headers, "candidate", judge=header)
                found.append(_deduplicated(raw, "criterion", "failure_mode"))
                self.used.add(header)
        return found

    def finish(self, layout: str, raw: Sequence[RawVotes]) -> ParsedSource:
        """Build the `ParsedSource`. A column with no role is item text if constant per item, else unused."""
        grid = self.table.grid
        # A cluster is often the question that its items answer, so its column is item text as well.
        taken = self.taken
        if "cluster" in self.assigned:
            taken.remove(self.assigned["cluster"])
        if self.table.to_be_judged:
            taken = [header for header in taken if header not in self.table.systems]
        rest = [header for header in grid.columns if header not in taken or header in self.table.lengths]
        self._note_unnamed([header for header in rest if is_unnamed(header)])
        rest = [header for header in rest if not is_unnamed(header)]
        texts = [
            header for header in rest if not grid.columns[header].is_blank() and self.is_about_item(header)
        ]
        unused = [header for header in rest if header not in texts]
        self._warn_of_dates(unused)
        self.check_repeats(texts if self.table.to_be_judged else ())
        return ParsedSource(
            start=grid.start,
            item_headers=[header for header in self.item_headers if not is_unnamed(header)],
            votes=RawVotes.joined(raw),
            items=[item for item in self.item.in_use() if item],
            attributes={
                role: self._item_attribute(header)
                for role, header in self.assigned.items()
                if role in ITEM_ROLES
            },
            texts={header: self._item_attribute(header) for header in texts},
            systems=self.raw_votes({}, "cell").take(self.item.test(bool)) if self.table.systems else None,
            remarks=[*self._describe(layout, texts, unused), *self.remarks],
            unused=[header for header in unused if not names_no_judge(header)],
        )

    def check_repeats(self, texts: Sequence[str] = ()) -> None:
        """Report repeated headers: an error for a column that is in use or in `texts`, otherwise a notice."""
        table = self.table
        # With the judges named, the other columns of labels are dropped later.
        used = (
            [*table.named_judges, *table.truths] if table.options.judges and table.named_judges else self.used
        )
        in_use = set(map(fold, [*self.item_headers, *self.assigned.values(), *used, *texts]))
        for repeat in table.repeats:
            problem = repeat.problem(table.grid.start)
            if fold(repeat.header) in in_use:
                table.problems.add(problem)
            else:
                table.problems.notice(table.grid.start, f"{problem.message}, and neither is read as votes")

    def reading(self, how: str) -> Remark:
        """The remark that says in which form and layout the table was read."""
        grid = self.table.grid
        said = f"{grid.form}, {how}."
        return Remark(f"Read as {said}", f"Read {grid.start.file.rpartition('/')[2]} as {said}")

    def _item_attribute(self, header: str) -> RawVotes:
        cells = self.table.grid.columns[header]
        if header in self.table.lengths or header_key(header) in ("lengtha", "lengthb"):
            cells = self.table.numbers.plain(cells, guess=header not in self.table.lengths)
        said = self.raw_votes({}, "cell").with_columns(label=cells)
        return _deduplicated(said)

    def _note_unnamed(self, headers: list[str]) -> None:
        grid = self.table.grid
        for header in headers:
            if header != next(iter(grid.columns)) or self.table.distinct(header) < len(grid):
                column = grid.columns[header]
                row = column.test(bool).argmax()
                message = f"{quoted(column[row])} stands in a column with no header, which is left out"
                self.table.problems.warn(grid.location(row), message, "give the column a header, or empty it")

    def _describe(self, layout: str, texts: list[str], unused: list[str]) -> list[Remark]:
        """The remarks that tell the user how the table was read."""
        items = [header for header in self.item_headers if not is_unnamed(header)]
        item = listed(map(quoted, items)) or ("the first column" if self.item_headers else "its row's number")
        assigned = [
            f"the {_role_in_words(role)} is {quoted(header)}" for role, header in self.assigned.items()
        ]
        if systems := self.table.systems:
            assigned.append(
                f"the {'systems are' if systems[1:] else 'system is'} {listed(map(quoted, systems))}"
            )
        found = [self.reading(f"{layout}: {listed([f'the item is {item}', *assigned])}")]
        if self.table.numbers.met_decimal_comma:
            found.append(Remark("A comma in a number is read as its decimal mark."))
        if texts:
            found.append(Remark("", f"Item text, not votes: {listed(map(quoted, texts), most=8)}."))
        if unused:
            found.append(Remark("", f"Columns left out: {listed(map(quoted, unused), most=8)}."))
        return found


def _role_in_words(role: str) -> str:
    if role == "failed":
        return "flag of failure"
    return column_flag(role).removeprefix("--").removesuffix("-column").replace("-", " ")


def _deduplicated(raw: RawVotes, *beside: str) -> RawVotes:
    """Drop rows with a blank item or label, and duplicates by item, systems, label and the `beside` roles."""
    firsts = raw.take(
        first_of_each(combined(*(raw[role] for role in ("item", *SYSTEM_ROLES, "label", *beside))))
    )
    return firsts.take(firsts["label"].test(bool) & firsts["item"].test(bool))
