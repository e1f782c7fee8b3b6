"""Works out where a grid keeps its votes, and reads them.

To add a layout, write its reader in a module of its own, list it in `READERS` and in `options.Layout`, and
recognise it in `guess.guess_layout`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from site_builder.core.problems import ContentError, quoted
from site_builder.tables.layout.counts import read_counts
from site_builder.tables.layout.criteria import check_pattern_fits, header_grid, read_criteria
from site_builder.tables.layout.guess import guess_layout
from site_builder.tables.layout.long import read_long
from site_builder.tables.layout.raters import read_raters
from site_builder.tables.layout.source_table import OtherSources, SourceTable
from site_builder.tables.layout.wide import judge_candidates, judge_groups, read_wide
from site_builder.tables.model import Given
from site_builder.tables.options import Layout
from site_builder.tables.raw import ParsedSource, parse_given


def _read_columns(table: SourceTable, others: OtherSources) -> ParsedSource:
    """Read a wide table, whose headers name either judges or judge-criterion pairs."""
    grid = header_grid(table)
    return read_criteria(table, others, grid) if grid else read_wide(table, others)


READERS: dict[Layout, Callable[[SourceTable, OtherSources], ParsedSource]] = {
    "long": read_long,
    "wide": _read_columns,
    "raters": read_raters,
    "counts": read_counts,
}


def read_tables(
    tables: Mapping[int, SourceTable], earlier: Sequence[ParsedSource], *, alone: bool
) -> dict[int, ParsedSource]:
    """Read each table in its layout, and return the results under the same keys. Errors are collected.

    `earlier` are the sources that are not tables, and `alone` says that there is only one source in all. Wide
    tables are read last, least ambiguous first, since labels seen elsewhere help to find their judge columns.
    """
    found: dict[int, ParsedSource] = {}

    def read(key: int, layout: Layout) -> None:
        found[key] = READERS[layout](tables[key], OtherSources(not alone, [*earlier, *found.values()]))

    check_pattern_fits(list(tables.values()))
    wide = []
    for key, table in tables.items():
        with table.problems.collect():
            if not len(table.grid):
                found[key] = replace(parse_given(Given()), start=table.grid.start)
            elif (layout := guess_layout(table)) == "wide":
                wide.append(key)
            else:
                read(key, layout)
    for key in wide if alone else sorted(wide, key=lambda key: _ambiguity(tables[key])):
        with tables[key].problems.collect():
            read(key, "wide")
    _check_counts_stand_alone([*earlier, *found.values()])
    return found


def _check_counts_stand_alone(sources: Sequence[ParsedSource]) -> None:
    """Raise an error if vote counts are mixed with named judges' votes, or two tables count the same item."""
    voting = [source for source in sources if source.votes.has_origin("row", "record", "cell").any()]
    counted = [source for source in voting if source.counted]
    if counted and len(counted) < len(voting):
        message = "this table holds counts of votes, which cannot be joined with named judges' votes"
        hint = "report on it alone, or if its columns are judges, use --layout wide"
        raise ContentError.at(counted[0].start, message, hint)
    seen: set[tuple[str, str]] = set()
    for source in counted if len(counted) > 1 else ():
        own = set(zip(source.votes["item"].cells(), source.votes["criterion"].cells(), strict=True))
        if again := seen & own:
            message = f"item {quoted(min(again)[0])} has counts in another file too"
            raise ContentError.at(source.start, message, "add them up in one row")
        seen |= own


def _ambiguity(table: SourceTable) -> tuple[bool, bool, int]:
    """Sort key: tables with judge columns first, then those with a label column, then the narrowest."""
    has_group = bool(judge_groups(table, judge_candidates(table, table.item_candidates())))
    return not has_group, not table.candidates("label", loose=False), len(table.grid.columns)
