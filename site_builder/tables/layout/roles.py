"""What all layouts share: finding the columns that could have a role, and assigning the roles.

A role is what a column holds: the item, judge, label, criterion, run and so on.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from site_builder.core.phrasing import counted, listed
from site_builder.core.problems import ContentError, Problem, Problems, quoted, suggest
from site_builder.tables.column import Column, Mask, combined, first_of_each
from site_builder.tables.confidence import as_probabilities
from site_builder.tables.dates import USE_DATE_COLUMN, iso_dates, plain_dates
from site_builder.tables.formats.structure import Repeat, is_unnamed
from site_builder.tables.grid import Grid
from site_builder.tables.headers import (
    LATENCY_IN_SECONDS,
    LOOSE_NAMES,
    NAMES,
    header_key,
    judge_stem,
    names_human_label,
    names_no_judge,
    names_person,
    names_rater,
    names_truth,
    role_named,
    words,
)
from site_builder.tables.label_forms import comparable
from site_builder.tables.layout.failures import (
    describes_answer,
    flagged,
    is_ambiguous,
    judges_flags,
    prefixed_flags,
)
from site_builder.tables.limits import truncated
from site_builder.tables.model import ITEM_ROLES, MEASURES, SYSTEM_ROLES, Remark
from site_builder.tables.numbers import Numbers
from site_builder.tables.options import TableOptions
from site_builder.tables.profiles import Profile
from site_builder.tables.raw import Origin, ParsedSource, RawVotes
from site_builder.tables.renaming import renamed
from site_builder.tables.sides import VOTE_HEADERS, pair_headers
from site_builder.tables.spelling import PLACEHOLDERS, SPREADSHEET_ERRORS, fold, label_key, number_of

_MOST_ORDERS = 24
_MOST_LOOSE_CRITERIA = 30


def column_flag(role: str) -> str:
    """The command-line flag that names a role's column, such as `--cost-column`."""
    if role == "pair":
        return "--pair-columns"
    return f"--{role.removesuffix('_usd').removesuffix('_ms').replace('_', '-')}-column"


@dataclass(frozen=True)
class OtherSources:
    """What a layout's reader may know of the sources that are joined with its table.

    `exist` is whether there are any, and `read` has those that are already parsed.
    """

    exist: bool = False
    read: Sequence[ParsedSource] = ()

    def labels(self, renames: Mapping[str, str] | None = None) -> Profile:
        """The labels in the sources already parsed, without those of columns that may be the truth."""
        votes = (source.votes for source in self.read)
        labels = (each["label"].take(~each.has_origin("candidate")) for each in votes)
        return Profile.pooled(Profile.of(comparable(renamed(each, renames or {}))) for each in labels)


@dataclass(eq=False)
class SourceTable:
    """A grid with the options for reading it, and queries about which column could have which role.

    `extra_judges` are judges that the caller needs besides those in the options. If the items are
    `to_be_judged`, the table may have no votes yet, so only a column with the declared labels is a judge.
    `repeats` are the columns left out of the grid because they duplicate an earlier header. `paired` says
    that some source of the study names two systems for each item.
    """

    grid: Grid
    options: TableOptions
    problems: Problems
    extra_judges: Collection[str] = ()
    to_be_judged: bool = False
    repeats: Sequence[Repeat] = ()
    paired: bool = False
    _profiles: dict[str, Profile] = field(default_factory=dict, init=False)

    def with_repeats(self) -> SourceTable:
        """The table with its `repeats` as further columns, each with its number after its header."""
        more = {f"{each.header} (column {each.number})": each.column for each in self.repeats}
        return (
            replace(self, grid=replace(self.grid, columns=self.grid.columns | more), repeats=())
            if more
            else self
        )

    @cached_property
    def numbers(self) -> Numbers:
        return Numbers(self.grid)

    @cached_property
    def configured(self) -> dict[str, list[str]]:
        """The headers that the options name for each role, for roles whose headers are all in this table.

        Two system columns with standard headers (`model_a`, `model_b`) are included as `pair` without an
        option.
        """
        found = {}
        for role, names in self.options.columns:
            names = [names] if isinstance(names, str) else names or []
            headers = [header for name in names if (header := self.grid.find(name))]
            if headers and len(headers) == len(names):
                found[role] = headers
        if not (self.options.columns.system or self.options.columns.pair):
            taken = {*self.named_judges, *self.headers_among([self.options.truth or ""])}
            taken.update(*(headers for role, headers in found.items() if role not in ("item", *ITEM_ROLES)))
            if pair := pair_headers({h: cells for h, cells in self.grid.columns.items() if h not in taken}):
                found["pair"] = pair
        return found

    @property
    def systems(self) -> list[str]:
        """The header of the column that names each row's system, or the two headers of a pair."""
        return self.configured.get("system") or self.configured.get("pair", [])

    @property
    def dated(self) -> list[str]:
        """The date column's header, as a list of one or none. It is set by the options, never guessed."""
        return self.configured.get("date", [])

    @property
    def lengths(self) -> list[str]:
        """The headers that the options name for the answers' lengths."""
        return self.configured.get("length", [])

    def names_label(self, header: str) -> bool:
        return header_key(header) in (*NAMES["label"], *(VOTE_HEADERS if self.paired else ()))

    @cached_property
    def truths(self) -> list[str]:
        """The columns that may be the truth."""
        if self.options.truth is not None:
            return self.headers_among([self.options.truth])
        taken = {*self.named_judges, *(header for headers in self.configured.values() for header in headers)}
        found = [header for header in self.grid.columns if names_truth(header) and header not in taken]
        return found or [header for header in self._lone_human_label() if header not in taken]

    def _lone_human_label(self) -> list[str]:
        """The table's only column named like `human_label`, as a list, to be used as the truth.

        Empty if there is not exactly one, or if that column holds the votes of a long table.
        """
        headers = [header for header in self.grid.columns if not names_no_judge(header)]
        people = [h for h in headers if names_human_label(h) or header_key(h).startswith(("human", "expert"))]
        if len(people) != 1 or not names_human_label(people[0]):
            return []
        roles = {role_named(header): header for header in self.grid.columns}
        roles |= {role: named[0] for role, named in self.configured.items()}
        item = roles.get("item") or next(iter(self.grid.columns))
        is_long = "judge" in roles and self.distinct(item) < self.distinct(item, roles["judge"])
        return [] if is_long and "label" not in roles else people

    @cached_property
    def failure_flags(self) -> set[str]:
        """The columns that flag failed votes, which must not be read as judges."""
        plain = [header for header in self.grid.columns if role_named(header) == "failed"]
        plain += prefixed_flags(self.grid.columns)
        others = set(self.grid.columns).difference(self.truths, self.item_candidates())
        if all(role_named(header) not in (None, "label") for header in others):
            # Where no other column can hold labels, `has_error` does.
            plain = []
        found = {*judges_flags(self.grid.columns), *self.configured.get("failed", plain)}
        return found - set(self.named_judges)

    @cached_property
    def named_judges(self) -> list[str]:
        """The headers that the options or the caller name as judges."""
        return self.headers_among([*self.options.judges, *self.options.humans, *self.extra_judges])

    def headers_among(self, names: Collection[str]) -> list[str]:
        wanted = set(map(fold, names))
        return [header for header in self.grid.columns if fold(header) in wanted]

    def candidates(self, role: str, *, loose: bool = True) -> list[str]:
        """The headers that could have `role`, the likeliest first. `loose` includes ambiguous names."""
        if role in self.configured:
            return self.configured[role]
        taken = {*self.truths, *(header for headers in self.configured.values() for header in headers)}
        keys = [*NAMES.get(role, ()), *(LOOSE_NAMES.get(role, ()) if loose else ())]
        if role == "label" and self.paired:
            keys = [*VOTE_HEADERS, *keys]
        found = [header for header in self.grid.columns if header_key(header) in keys and header not in taken]
        if role == "judge":
            found = [header for header in found if not names_person(header) or self._rates(header)]
        return sorted(found, key=lambda header: keys.index(header_key(header)))

    def _rates(self, participant: str) -> bool:
        """Whether the column `participant` names the judges: its values repeat, and no other names raters."""
        others = any(names_rater(h) or header_key(h) in NAMES["judge"] for h in self.grid.columns)
        return not (others or self.named_judges) and self.distinct(participant) < len(self.grid)

    def is_certain(self, role: str, header: str) -> bool:
        """Whether the options or an unambiguous header give the column this role."""
        return header in self.candidates(role, loose=False)

    def profile(self, header: str) -> Profile:
        if header not in self._profiles:
            column = self.numbers.plain(self.grid.columns[header], guess=True)
            # As a placeholder, a failure is no label, and yet shows that the column is not empty.
            column = comparable(renamed(column, self.options.map, failed="n/a"))
            self._profiles[header] = Profile.of(column, self.options.missing)
        return self._profiles[header]

    def voted(self, labels: Column) -> Mask:
        """A mask of the cells that are neither blank nor one of the options' `missing` words."""
        missing = set(map(label_key, self.options.missing))
        return (
            labels.test(lambda label: label and label_key(label) not in missing)
            if missing
            else labels.test(bool)
        )

    def distinct(self, *headers: str) -> int:
        """The number of distinct combinations of values in these columns."""
        if len(headers) == 1:
            return self.grid.columns[headers[0]].distinct()
        return len(first_of_each(combined(*(self.grid.columns[header] for header in headers))))

    def item_candidates(self) -> list[str]:
        """The headers that could be the item: item headers, then other ids, or else the item's text."""
        if "item" in self.configured:
            return self.configured["item"]
        taken = {header for role in NAMES if role != "item" for header in self.candidates(role)}
        others = [header for header in self.grid.columns if header not in taken]
        ids = [header for header in others if words(header)[-1:] == ("id",)]
        texts = [header for header in others if header_key(header) in ("question", "prompt", "text", "input")]
        # Chatbot Arena numbers its battles, since two systems can meet on one question twice.
        battles = [h for h in others if self.paired and header_key(h) == "num"]
        battles = [header for header in battles if self.distinct(header) == len(self.grid)]
        found = list(dict.fromkeys([*battles, *self.candidates("item"), *ids]))
        # An id that never changes names the batch or the form, unless the table has just one item.
        sole = found if len(self.grid) == 1 else self.candidates("item")
        usable = [header for header in found if self.distinct(header) > 1] or sole or texts
        return [header for header in usable if not self.grid.columns[header].is_blank()]

    def item_column(self, headers: Sequence[str]) -> Column:
        """Each row's item id: one column, several joined with slashes, or with no headers the row number."""
        columns = [self.grid.columns[header] for header in headers]
        if len(columns) == 1:
            return columns[0]
        if not columns:
            return Column([str(row + 1) for row in range(len(self.grid))], np.arange(len(self.grid)))
        rows = zip(*(column.cells() for column in columns), strict=True)
        return Column.of([" / ".join(cells) if any(cells) else "" for cells in rows])

    def missing_column(self, role: str, what: str) -> ContentError:
        """The error for a role that no column has. `what` describes the role's content."""
        headers = [header for header in self.grid.columns if not is_unnamed(header)]
        hint = f"call it {quoted(role)}, or name it with {column_flag(role)} ({suggest('', headers)})"
        return ContentError.at(self.grid.start, f"no column is known to hold {what}", hint)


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
            return not self._probabilities(header)[1].any()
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
            return self._confidence(header) if role == "confidence" else self._measure(role, header)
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

    def _probabilities(self, header: str) -> tuple[Column, Mask]:
        table = self.table
        plain = table.numbers.plain(table.grid.columns[header], guess=True)
        return as_probabilities(plain, table.options.missing)

    def _confidence(self, header: str) -> Column:
        column, bad = self._probabilities(header)
        self._refuse_cells(header, bad, "write the confidence from 0 to 1, or in percent, or leave it blank")
        return column

    def _refuse_cells(self, header: str, bad: Mask, hint: str) -> None:
        grid, rows = self.table.grid, np.flatnonzero(bad)
        found = (
            Problem(grid.location(row), f"{quoted(header)} is {quoted(grid.columns[header][row])}", hint)
            for row in rows
        )
        self.table.problems.add(*truncated(found, len(rows)))

    def _measure(self, role: str, header: str) -> Column:
        """A cost or latency column as plain dollars or milliseconds. An unreadable cell is an error."""
        grid = self.table.grid
        column = self.table.numbers.plain(grid.columns[header], units=True)
        amounts = [_amount(value) for value in column.values]
        unknown = {"", *PLACEHOLDERS, *SPREADSHEET_ERRORS, *map(fold, self.table.options.missing)}
        bad = [
            amount is None and fold(value) not in unknown
            for amount, value in zip(amounts, column.values, strict=True)
        ]
        hint = (
            f"write {'dollars' if role == 'cost_usd' else 'the time'} as a number from 0, or leave it blank"
        )
        self._refuse_cells(header, column.spread(np.array(bad)), hint)
        scale = self._milliseconds_in(header, amounts) if role == "latency_ms" else 1
        return column.renamed(
            ["" if amount is None or not scale else repr(amount * scale) for amount in amounts]
        )

    def _milliseconds_in(self, header: str, amounts: list[float | None]) -> int:
        """Milliseconds for each unit of a latency column; 0 if neither header nor values show the unit."""
        key = header_key(header)
        if key.endswith(tuple(LATENCY_IN_SECONDS)):
            return 1000
        known = [amount for amount in amounts if amount]
        if key.endswith("ms") or "latency_ms" in self.table.configured or not known:
            return 1
        if np.median(known) >= 100:
            self.remarks.append(Remark("Latency is taken to be in milliseconds."))
            return 1
        message = f"{quoted(header)} may be in seconds or in milliseconds, and is left out"
        self.table.problems.warn(self.table.grid.start, message, "end its header in latency_s or latency_ms")
        return 0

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
        if "confidence" in found and self._probabilities(found["confidence"])[1].any():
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


def _amount(text: str) -> float | None:
    number = None if "%" in text else number_of(text) or number_of(label_key(text))
    return number if number is not None and number >= 0 else None


def _deduplicated(raw: RawVotes, *beside: str) -> RawVotes:
    """Drop rows with a blank item or label, and duplicates by item, systems, label and the `beside` roles."""
    firsts = raw.take(
        first_of_each(combined(*(raw[role] for role in ("item", *SYSTEM_ROLES, "label", *beside))))
    )
    return firsts.take(firsts["label"].test(bool) & firsts["item"].test(bool))
