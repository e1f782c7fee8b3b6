"""Checks the columns that `--length-column` names. They hold lengths, or the answers themselves."""

from collections.abc import Sequence

from site_builder.core.problems import ContentError, Location, quoted, suggest
from site_builder.tables.column import Column
from site_builder.tables.headers import header_key
from site_builder.tables.options import TableOptions
from site_builder.tables.raw import ParsedSource
from site_builder.tables.spelling import PLACEHOLDERS, label_key, number_of


def holds_numbers(column: Column) -> bool:
    """Whether at least 90% of a column's distinct values are numbers.

    Below that, the column may hold the answers themselves, some of which happen to be numbers.
    """
    keys = [key for key in map(label_key, column.in_use()[:1000]) if key and key not in PLACEHOLDERS]
    return 10 * sum(number_of(key) is not None for key in keys) >= 9 * len(keys)


def check_lengths(sources: Sequence[ParsedSource], options: TableOptions, start: Location | None) -> None:
    """Raise an error if a length column is missing, varies within an item, or has an invalid length.

    In a numeric column, a negative number or other text is invalid.
    """
    texts = [(header, raw) for source in sources for header, raw in source.texts.items()]
    blanks = {"", *PLACEHOLDERS, *map(label_key, options.missing)}

    def is_faulty(cell: str) -> bool:
        number = number_of(key := label_key(cell))
        return key not in blanks and (number is None or number < 0)

    for name in options.columns.length:
        found = [raw for header, raw in texts if header_key(header) == header_key(name)]
        if not found:
            message = f"there is no column {quoted(name)} with one value an item, which --length-column names"
            raise ContentError.at(start, message, suggest(name, dict.fromkeys(h for h, _ in texts)))
        for raw in found:
            if holds_numbers(raw["label"]) and (faulty := raw["label"].test(is_faulty)).any():
                message = f"{quoted(raw['label'][faulty.argmax()])} in {quoted(name)} is no length"
                hint = "write a number from 0 up, or leave it blank"
                raise ContentError.at(raw.location(faulty.argmax()), message, hint)
