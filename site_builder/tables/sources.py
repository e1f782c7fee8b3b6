"""Each source as a reading: a table by its layout, an export by its importer.

Most projects have no workbook and no export, so those readers are imported when a file needs them.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from site_builder.core.phrasing import listed
from site_builder.core.problems import ContentError, Location, Problems, quoted, suggest
from site_builder.tables.ballots import Reading, reading_of
from site_builder.tables.column import Column
from site_builder.tables.formats.heading import empty_file, is_unnamed
from site_builder.tables.formats.opening import TextFile, reading
from site_builder.tables.given import Given
from site_builder.tables.grid import Grid
from site_builder.tables.headers import is_label_studio, names_truth
from site_builder.tables.judge_columns import could_judge, panels
from site_builder.tables.layout import layout_of
from site_builder.tables.long import read_long
from site_builder.tables.options import TableOptions
from site_builder.tables.parts import Parts, column_flag, without_footer
from site_builder.tables.profiles import Profile
from site_builder.tables.spelling import fold
from site_builder.tables.table import Remark
from site_builder.tables.wide import read_wide

if TYPE_CHECKING:
    from site_builder.tables.formats.workbook import Sheet

Source = Path | Grid | Given


class SourceReader:
    """Reads sources whole, or else about `enough` cells of each table."""

    def __init__(
        self,
        options: TableOptions,
        problems: Problems,
        also: Collection[str],
        *,
        to_be_judged: bool,
        enough: float = math.inf,
    ) -> None:
        self._enough = enough
        self._options = options
        self._problems = problems
        self._also = also
        self._to_be_judged = to_be_judged
        self._remarks: list[Remark] = []
        self.beginnings: list[tuple[Parts, Reading]] = []

    def read(self, sources: Sequence[Source]) -> list[Reading]:
        """A reading for each source that has no fault. The faults go to the problems."""
        opened: list[Grid | Given | Reading] = []
        for source in sources:
            with self._problems.collect():
                opened += [reading_of(source)] if isinstance(source, Given) else self._open(source)
        systems = {source.tested for source in opened if isinstance(source, Given)} - {""}
        tables, readings = {}, {}
        for place, entry in enumerate(opened):
            if isinstance(entry, Grid):
                tables[place] = self._parts(entry, self._problems)
            elif isinstance(entry, Given):
                readings[place] = reading_of(_apart(entry) if len(systems) > 1 else entry, self._may_be_truth)
            else:
                readings[place] = entry
        self._check_columns(list(tables.values()))
        self._lay_out(tables, readings, alone=len(opened) == 1)
        self.beginnings = [
            (parts, readings[place])
            for place, parts in tables.items()
            if parts.grid.count_whole and place in readings
        ]
        found = [readings[place] for place in sorted(readings)]
        return [replace(found[0], remarks=[*self._remarks, *found[0].remarks]), *found[1:]] if found else []

    def _parts(self, grid: Grid, problems: Problems) -> Parts:
        return Parts(without_footer(grid, problems), self._options, problems, self._also, self._to_be_judged)

    def _lay_out(self, tables: dict[int, Parts], readings: dict[int, Reading], *, alone: bool) -> None:
        """The tables that plainly hold votes come first, since their labels tell what the others hold."""
        wide = {}
        for place, parts in tables.items():
            with self._problems.collect():
                if not len(parts.grid):
                    readings[place] = replace(reading_of(Given()), start=parts.grid.start)
                elif layout_of(parts) == "long":
                    readings[place] = read_long(parts)
                else:
                    wide[place] = parts
        for place in sorted(wide, key=lambda place: () if alone else _doubt(wide[place])):
            with self._problems.collect():
                elsewhere = Profile.pooled(Profile.of(_votes(earlier)) for earlier in readings.values())
                readings[place] = read_wide(wide[place], elsewhere, alone=alone)

    def _open(self, source: Path | Grid) -> list[Grid | Given]:
        """A source's tables, or what it holds if it is another tool's export."""
        found = [source] if isinstance(source, Grid) else self._open_file(source)
        if self._options.layout or self._options.columns.model_fields_set:
            return list(found)
        return [self._imported(one) if isinstance(one, Grid) else one for one in found]

    def _imported(self, grid: Grid) -> Grid | Given:
        if not is_label_studio(grid.columns):
            return grid
        from site_builder.tables.importers.label_studio import read_flat_export

        self._check_whole(grid.start)
        return read_flat_export(grid, self._problems)

    def _open_file(self, path: Path) -> Sequence[Grid | Given]:
        with reading(path) as kind:
            if kind == "archive":
                from site_builder.tables.importers.inspect_ai import read_eval_log

                self._check_whole(Location.of(path))
                return [read_eval_log(path, self._problems)]
            if kind == "workbook":
                return self._sheets(path)
            with TextFile.open(path) as file:
                exported = self._exported(file) if file.is_json else None
                return [exported or file.grid(self._problems, self._known, self._enough)]

    def _exported(self, file: TextFile) -> Given | None:
        from site_builder.tables.importers import importer_of

        if not (read := importer_of(file.records())):
            return None
        self._check_whole(file.start)
        return read(file.records(), file.start, self._problems)

    def _check_whole(self, export: Location) -> None:
        if self._enough != math.inf:
            raise ContentError.at(export, "an export cannot be read in part")

    def _may_be_truth(self, name: str) -> bool:
        return names_truth(name) if self._options.truth is None else fold(name) == fold(self._options.truth)

    @property
    def _known(self) -> list[str]:
        columns = [
            name
            for _, told in self._options.columns
            for name in ([told] if isinstance(told, str) else told or ())
        ]
        return [*columns, *self._options.judges]

    def _sheets(self, path: Path) -> list[Grid]:
        from site_builder.tables.formats.workbook import read_sheets

        wanted = self._options.sheet
        sheets = read_sheets(path, wanted, self._enough)
        if not sheets:
            raise empty_file(Location.of(path))
        if len(sheets) > 1 and not wanted:
            sheets = [self._sheet_of_votes(sheets)]
        named = len(sheets) > 1
        return [
            sheet.grid(sheet.name if named else path.stem, self._problems, self._known) for sheet in sheets
        ]

    def _sheet_of_votes(self, sheets: list[Sheet]) -> Sheet:
        """The one sheet that holds votes, where the others are plainly instructions or summaries."""
        likely = [sheet for sheet in sheets if self._may_hold_votes(sheet)]
        if len(likely) != 1:
            names = listed((quoted(sheet.name) for sheet in likely or sheets), most=8)
            message = f"the workbook has the sheets {names}"
            hint = "choose one with --sheet, or give --sheet for each of several to join them"
            raise ContentError.at(sheets[0].start, message, hint)
        others = listed((quoted(sheet.name) for sheet in sheets if sheet is not likely[0]), most=8)
        said = f"Only the sheet {quoted(likely[0].name)} is read, and not {others}; --sheet chooses."
        self._remarks.append(Remark("One sheet of the workbook is read.", said))
        return likely[0]

    def _may_hold_votes(self, sheet: Sheet) -> bool:
        unheard = Problems()
        try:
            parts = self._parts(replace(sheet, uncached=[]).grid(sheet.name, unheard, self._known), unheard)
            if not len(parts.grid) or len(parts.grid.columns) < 2:
                return False
            if parts.candidates("item"):
                return True
            found = (
                read_wide(parts, Profile({}), alone=True) if layout_of(parts) == "wide" else read_long(parts)
            )
        except ContentError:
            return False
        return len(found.ballots["judge"].tally()) > 1

    def _check_columns(self, tables: list[Parts]) -> None:
        """A column that the options name must be in one table at least."""
        headers = [header for parts in tables for header in parts.grid.columns if not is_unnamed(header)]
        missed = Problems()
        for part, told in self._options.columns:
            if told and tables and not any(part in parts.told for parts in tables):
                names = [told] if isinstance(told, str) else told
                name = next((name for name in names if not tables[0].grid.find(name)), names[0])
                message = f"there is no column {quoted(name)}, which {column_flag(part)} names"
                missed.error(tables[0].grid.start, message, suggest(name, dict.fromkeys(headers)))
        if missed.errors:
            raise ContentError(*self._problems, *missed)


def _doubt(parts: Parts) -> tuple[bool, bool, int]:
    has_panel = bool(panels(parts, could_judge(parts, parts.item_candidates())))
    return not has_panel, not parts.candidates("label", loose=False), len(parts.grid.columns)


def _apart(export: Given) -> Given:
    """An export whose items carry the name of the system that it tested."""
    if not export.tested:
        return export
    return replace(
        export,
        votes=[replace(vote, item=f"{vote.item} / {export.tested}") for vote in export.votes],
        items=[replace(item, id=f"{item.id} / {export.tested}") for item in export.items],
    )


def _votes(found: Reading) -> Column:
    return found.ballots["label"].take(~found.ballots.come_from("claim"))
