"""Reads people's tables and other tools' exports into one validated table of votes.

`read` runs the steps. `formats` turns a file into a `Grid` of text. `layout` (for a table) or `importers`
(for an export) finds the votes in it, as `raw.RawVotes`. `validate` joins and checks those, and builds the
`model.VoteTable`. `versions` pairs the judges of two tables that are to be compared.
"""

from site_builder.tables.column import Column
from site_builder.tables.formats import is_table, suffix_for, table_name
from site_builder.tables.formats.content import Content, contents_of
from site_builder.tables.formats.frames import cell_text, grid_of_data
from site_builder.tables.grid import Grid
from site_builder.tables.model import FAILED, Given, Item, Scale, Truth, Vote, VoteTable
from site_builder.tables.options import Columns, Level, Names, TableOptions
from site_builder.tables.read import Source, read_votes
from site_builder.tables.rows import Row, Rows, read_rows
from site_builder.tables.spelling import label_key

__all__ = [
    "FAILED",
    "Column",
    "Columns",
    "Content",
    "Given",
    "Grid",
    "Item",
    "Level",
    "Names",
    "Row",
    "Rows",
    "Scale",
    "Source",
    "TableOptions",
    "Truth",
    "Vote",
    "VoteTable",
    "cell_text",
    "contents_of",
    "grid_of_data",
    "is_table",
    "label_key",
    "read_rows",
    "read_votes",
    "suffix_for",
    "table_name",
]
