"""Works out where a grid keeps its votes, and reads them.

To add a layout, write its reader in a module of its own, list it in `READERS` and in `options.Layout`, and
recognise it in `guess.guess_layout`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from site_builder.tables.layout.guess import guess_layout
from site_builder.tables.layout.long import read_long
from site_builder.tables.layout.roles import OtherSources, SourceTable
from site_builder.tables.layout.wide import judge_candidates, judge_groups, read_wide
from site_builder.tables.model import Given
from site_builder.tables.options import Layout
from site_builder.tables.raw import ParsedSource, parse_given

READERS: dict[Layout, Callable[[SourceTable, OtherSources], ParsedSource]] = {
    "long": read_long,
    "wide": read_wide,
}


def read_tables(
    tables: Mapping[int, SourceTable], earlier: Sequence[ParsedSource], *, alone: bool
) -> dict[int, ParsedSource]:
    """Read each table in its layout, and return the results under the same keys. Errors are collected.

    `earlier` are the sources that are not tables, and `alone` says that there is only one source in all.
    Wide tables are read last, the clearest first, since labels seen other_labels help to find their judges.
    """
    found: dict[int, ParsedSource] = {}

    def read(key: int, layout: Layout) -> None:
        found[key] = READERS[layout](tables[key], OtherSources(not alone, [*earlier, *found.values()]))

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
    return found


def _ambiguity(table: SourceTable) -> tuple[bool, bool, int]:
    """A sort key: tables with a group of judges' columns first, then with a label column, then the narrow."""
    has_group = bool(judge_groups(table, judge_candidates(table, table.item_candidates())))
    return not has_group, not table.candidates("label", loose=False), len(table.grid.columns)
