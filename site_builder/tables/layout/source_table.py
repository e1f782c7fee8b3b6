"""A table that is being read, and which of its columns could have which role.

A role is what a column holds: the item, judge, label, criterion, run and so on.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from site_builder.core.problems import ContentError, Problems, quoted, suggest
from site_builder.tables.column import Column, Mask, combined, first_of_each
from site_builder.tables.formats.structure import Repeat, is_unnamed
from site_builder.tables.grid import Grid
from site_builder.tables.headers import (
    LOOSE_NAMES,
    NAMES,
    header_key,
    names_human_label,
    names_no_judge,
    names_person,
    names_rater,
    names_truth,
    role_named,
    words,
)
from site_builder.tables.label_forms import comparable
from site_builder.tables.layout.failures import judges_flags, prefixed_flags
from site_builder.tables.model import ITEM_ROLES
from site_builder.tables.numbers import Numbers
from site_builder.tables.options import TableOptions
from site_builder.tables.profiles import Profile
from site_builder.tables.raw import ParsedSource
from site_builder.tables.renaming import renamed
from site_builder.tables.sides import VOTE_HEADERS, pair_headers
from site_builder.tables.spelling import fold, label_key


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
