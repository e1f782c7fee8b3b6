"""People's tables and other tools' exports, read into one checked table of votes."""

from site_builder.tables.column import Column
from site_builder.tables.given import Given, Item, Vote
from site_builder.tables.options import Columns, Level, Names, TableOptions
from site_builder.tables.spelling import label_key
from site_builder.tables.table import FAILED, Scale, Truth, VoteTable

__all__ = [
    "FAILED",
    "Column",
    "Columns",
    "Given",
    "Item",
    "Level",
    "Names",
    "Scale",
    "TableOptions",
    "Truth",
    "Vote",
    "VoteTable",
    "label_key",
]
