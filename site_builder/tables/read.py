"""Reads votes from files, grids and `Given` objects: opens each source, parses it, and validates them all."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from site_builder.core.phrasing import listed
from site_builder.core.problems import ContentError, Problem, Problems, quoted, suggest
from site_builder.tables import limits
from site_builder.tables.formats import check_total_size, open_table
from site_builder.tables.formats.base import TableFile
from site_builder.tables.formats.content import Content
from site_builder.tables.formats.structure import is_unnamed, refuse_repeats, without_footer, without_repeats
from site_builder.tables.formats.xlsx import Sheet, Workbook
from site_builder.tables.grid import Grid
from site_builder.tables.headers import NAMES, header_key, names_truth
from site_builder.tables.importers import read_export
from site_builder.tables.importers.tested import with_tested_systems
from site_builder.tables.importers.unread import UnreadFormError
from site_builder.tables.layout import READERS, read_tables
from site_builder.tables.layout.guess import guess_layout
from site_builder.tables.layout.source_table import OtherSources, SourceTable, column_flag
from site_builder.tables.model import ITEM_ROLES, SYSTEM_ROLES, Given, Remark, VoteTable
from site_builder.tables.options import TableOptions
from site_builder.tables.paths import with_paths
from site_builder.tables.raw import ParsedSource, parse_given
from site_builder.tables.sides import system_headers
from site_builder.tables.spelling import fold
from site_builder.tables.validate.join import Validator
from site_builder.tables.validate.votes import Locate

Source = Path | Content | Grid | Given | ParsedSource


def read_votes(
    sources: Sequence[Source],
    options: TableOptions,
    problems: Problems,
    *,
    keep: Collection[str] = (),
    awaited: Collection[str] = (),
    at: Locate | None = None,
) -> VoteTable:
    """Read the sources and join them on the item. Errors are raised; warnings go to `problems`.

    If `options.judges` selects some judges, the truth, `options.humans` and the judges in `keep` are also
    kept. An `awaited` judge is included even with no votes. `at("judges", 0)` gives the location of an
    option. Only a study in a project passes `at`, and an unsupported export then gets a remark, not an error.
    """
    found, files = (
        Problems(),
        [Content.of(source) for source in sources if isinstance(source, Path | Content)],
    )
    try:
        parsed = parse_sources(
            sources, options, found, keep, to_be_judged=bool(awaited), stored=at is not None
        )
        validator = Validator([*chain(*parsed)], options, found, at)
        table = validator.table(keep, awaited)
        if not len(table) and not awaited and not any(isinstance(source, Given) for source in sources):
            hint = "give it the columns item, judge and label, or a column of labels for each judge"
            found.error(validator.start, "the table holds no votes", hint)
    except ContentError as error:
        found.add(*error.problems)
    except MemoryError:
        found.add(*limits.out_of_memory(files[0].start if files else None).problems)
    found.raise_errors()
    problems.add(*found)
    return table


def parse_sources(
    sources: Sequence[Source],
    options: TableOptions,
    problems: Problems,
    keep: Collection[str] = (),
    *,
    to_be_judged: bool = False,
    stored: bool = False,
) -> list[list[ParsedSource]]:
    """Parse each source into a list of `ParsedSource`, with several entries if several sheets are read."""
    if len(ready := [[each] for each in sources if isinstance(each, ParsedSource)]) == len(sources):
        return ready
    found = Problems()
    check_total_size([Content.of(source) for source in sources if isinstance(source, Path | Content)])
    reader = _SourceReader(options, found, keep, to_be_judged=to_be_judged, stored=stored)
    with found.collect():
        parsed = reader.read(sources)
    if found.errors:
        found.add(*reader.refusals)
    found.raise_errors()
    problems.add(*found)
    return parsed


class _SourceReader:
    """Turns each source into raw votes: a table by its layout, and an export by its importer."""

    def __init__(
        self,
        options: TableOptions,
        problems: Problems,
        extra_judges: Collection[str],
        *,
        to_be_judged: bool,
        stored: bool,
    ) -> None:
        self._options = options
        self._problems = problems
        self._extra_judges = extra_judges
        self._to_be_judged = to_be_judged
        self._stored = stored
        self.refusals: list[Problem] = []
        self._remarks: list[Remark] = []

    def read(self, sources: Sequence[Source]) -> list[list[ParsedSource]]:
        """Parse the sources, in order. A source with an error is left out, and its error is collected."""
        opened: list[Grid | Given | ParsedSource] = []
        positions: list[int] = []
        for position, source in enumerate(sources):
            with self._problems.collect():
                opened += [parse_given(source)] if isinstance(source, Given) else self._open(source)
            positions += [position] * (len(opened) - len(positions))
        columns, exports = self._options.columns, [entry for entry in opened if isinstance(entry, Given)]
        # The user's own column of systems wins, if it is one of the exports' fields.
        fields = {header_key(name) for export in exports for item in export.items for name in item.text}
        own = columns.pair or header_key(columns.system or "") in fields
        named = iter(with_tested_systems(exports, name_systems=not own))
        tables, parsed = {}, {}
        for index, entry in enumerate(opened):
            if isinstance(entry, Grid):
                tables[index] = self._source_table(entry, self._problems)
            elif isinstance(entry, Given):
                parsed[index] = parse_given(next(named), self._may_be_truth)
            else:
                parsed[index] = entry
        parsed = {
            index: self._with_systems(self._with_attributes(source)) for index, source in parsed.items()
        }
        self._check_columns(list(tables.values()), list(parsed.values()))
        if any("pair" in table.configured for table in tables.values()) or any(
            source.systems is not None and source.systems["opponent"].tally() for source in parsed.values()
        ):
            tables = {index: replace(table, paired=True) for index, table in tables.items()}
        parsed |= read_tables(tables, list(parsed.values()), alone=len(opened) == 1)
        found: list[list[ParsedSource]] = [[] for _ in sources]
        for index, each in sorted(parsed.items()):
            remarks = each.remarks if index else [*self._remarks, *each.remarks]
            found[positions[index]].append(replace(each, remarks=remarks))
        return found

    def _with_attributes(self, source: ParsedSource) -> ParsedSource:
        """Copy a non-table source's text fields that name a role, such as `cluster`, to its attributes."""
        attributes = dict(source.attributes)
        for role in ITEM_ROLES:
            configured = getattr(self._options.columns, role)
            keys = [header_key(configured)] if configured else NAMES[role]
            if found := [text for name, text in source.texts.items() if header_key(name) in keys]:
                attributes.setdefault(role, found[0])
        return replace(source, attributes=attributes)

    def _with_systems(self, source: ParsedSource) -> ParsedSource:
        """Set a non-table source's systems from the text fields that name them, and keep those fields."""
        texts = source.texts
        fields = system_headers({name: text["label"] for name, text in texts.items()}, self._options.columns)
        if source.systems is not None or not fields:
            return source
        names = {role: texts[name]["label"] for role, name in zip(SYSTEM_ROLES, fields, strict=False)}
        return replace(source, systems=texts[fields[0]].with_columns(**names))

    def _source_table(self, grid: Grid, problems: Problems) -> SourceTable:
        options = self._options
        grid, repeats = without_repeats(without_footer(grid, problems))
        grid = with_paths(grid, [*self._known, *options.humans, *filter(None, [options.truth])])
        return SourceTable(grid, options, problems, self._extra_judges, self._to_be_judged, repeats)

    def _open(self, source: Path | Content | Grid | ParsedSource) -> Sequence[Grid | Given | ParsedSource]:
        """A source's grids, or its votes and items if it is another tool's export."""
        if isinstance(source, ParsedSource):
            return [source]
        if isinstance(source, Grid):
            return [self._as_export(source)]
        with open_table(source, self._problems) as file:
            if isinstance(file, Workbook):
                return [self._as_export(grid) for grid in self._sheets(file)]
            found = self._export(file) or self._as_export(file.grid(self._problems, self._known))
        # A grid names its encoding in its `form`.
        if isinstance(found, Given) and file.encoding:
            found = replace(
                found, remarks=[*found.remarks, Remark(f"The export is read as {file.encoding} text.")]
            )
        return [found]

    def _export(self, source: TableFile | Grid) -> Given | None:
        try:
            return read_export(source, self._options, self._problems)
        except UnreadFormError as refusal:
            if not self._stored:
                raise
            # The first release read such a file as a table, so a study that holds one must still open.
            self._remarks.append(refusal.remark)
            self.refusals += refusal.problems
            return None

    def _as_export(self, grid: Grid) -> Grid | Given:
        """The grid read by an importer that recognises it, unless the options say how to read it."""
        if export := self._export(grid):
            refuse_repeats(grid)
        return export or grid

    def _sheets(self, workbook: Workbook) -> list[Grid]:
        sheets = workbook.sheets(self._options.sheet)
        if len(sheets) > 1 and not self._options.sheet:
            sheets = [self._sheet_of_votes(sheets)]
        return [
            sheet.grid(sheet.name if len(sheets) > 1 else workbook.name, self._problems, self._known)
            for sheet in sheets
        ]

    def _may_be_truth(self, name: str) -> bool:
        return names_truth(name) if self._options.truth is None else fold(name) == fold(self._options.truth)

    @property
    def _known(self) -> list[str]:
        """The headers that the options name, which help to find a table's header row."""
        columns = [
            name
            for _, configured in self._options.columns
            for name in ([configured] if isinstance(configured, str) else configured or ())
        ]
        return [*columns, *self._options.judges]

    def _sheet_of_votes(self, sheets: list[Sheet]) -> Sheet:
        """The one sheet that seems to hold votes.

        If there is not exactly one, the error asks for `--sheet`.
        """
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
        try:
            table = self._source_table(sheet.preview(self._known), Problems())
            if not len(table.grid) or len(table.grid.columns) < 2:
                return False
            if table.candidates("item"):
                return True
            found = READERS[guess_layout(table)](table, OtherSources())
        except ContentError:
            return False
        return len(found.votes["judge"].tally()) > 1

    def _check_columns(self, tables: list[SourceTable], others: list[ParsedSource]) -> None:
        """Refuse a column that the options name and that no source has."""
        headers = [header for table in tables for header in table.grid.columns if not is_unnamed(header)]
        headers += [name for source in others for name in source.texts]
        start = tables[0].grid.start if tables else next((each.start for each in others), None)
        missed = Problems()
        for role, configured in self._options.columns:
            # Lengths are item text, which `validate.lengths` checks.
            if not configured or role == "length" or any(role in table.configured for table in tables):
                continue
            if role in ("system", "pair") and any(source.systems is not None for source in others):
                continue
            # Only these roles can also be named among the fields of an export or of items.
            if (
                not any(role in source.attributes for source in others)
                if role in ("cluster", "system", "pair")
                else tables or role == "date"
            ):
                names = [configured] if isinstance(configured, str) else configured
                name = next((name for name in names if tables and not tables[0].grid.find(name)), names[0])
                message = f"there is no column {quoted(name)}, which {column_flag(role)} names"
                missed.error(start, message, suggest(name, dict.fromkeys(headers)))
        if missed.errors:
            raise ContentError(*self._problems, *missed)
