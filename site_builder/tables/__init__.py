"""People's tables and other tools' exports, read into one checked table of votes."""

from site_builder.tables.column import Column
from site_builder.tables.formats.objects import cell_text, grid_of_data
from site_builder.tables.formats.opening import is_table
from site_builder.tables.given import Given, Item, Vote
from site_builder.tables.grid import Grid
from site_builder.tables.joining import read_votes
from site_builder.tables.options import Columns, Level, Names, TableOptions
from site_builder.tables.rows import Row, Rows, read_rows
from site_builder.tables.sources import Source
from site_builder.tables.spelling import label_key
from site_builder.tables.table import FAILED, Scale, Truth, VoteTable

__all__ = [
    "FAILED",
    "Column",
    "Columns",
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
    "grid_of_data",
    "is_table",
    "label_key",
    "read_rows",
    "read_votes",
]
