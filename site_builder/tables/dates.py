"""Reads dates as people write them, with dateutil, and refuses those that dateutil would have to guess."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import date, datetime
from functools import lru_cache

from dateutil.parser import parse

from site_builder.core.problems import ContentError, Location, quoted
from site_builder.tables.column import Column
from site_builder.tables.spelling import PLACEHOLDERS, fold

USE_DATE_COLUMN = "to follow judges over time, name that column with --date-column (columns: {date: NAME})"
_HINT = "write the dates as year-month-day, such as 2026-09-01"
_TIME = re.compile(r"\d{1,2}:\d\d(:\d\d([.,]\d+)?)?")
_DAY_AND_MONTH = re.compile(r"(?<![\d./:-])(\d{1,2})[./ -]+(\d{1,2})[./ -]+\d")
_SERIAL = re.compile(r"\d{5}([.,]\d+)?")
_YEAR_FIRST = re.compile(r"\D*\d{4}")
# 26-09-01 and 260901 may begin or end with their year.
_YEAR_AT_EITHER_END = re.compile(r"\d\d-\d\d-\d\d\b|\d{6}\b")
# dateutil fills what a text lacks from a default, so a part that differs under these two was not written.
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 1)
_YEARS = range(1900, 2200)


def iso_dates(column: Column, locate: Callable[[int], Location]) -> Column:
    """The column with each date as YYYY-MM-DD. `locate` gives a row's location, for an error.

    Times are ignored, and a month with no day means the 1st. A single unambiguous date, such as 25/03/2026,
    decides the order of day and month for the whole column.
    """
    days = _without_times(column)
    texts = [text for text in days.in_use() if text]

    def refuse(text: str, why: str) -> ContentError:
        row = int(days.test(text.__eq__).argmax())
        return ContentError.at(locate(row), f"{quoted(column[row])} {why}", _HINT)

    numbers = [found.groups() for text in texts if (found := _DAY_AND_MONTH.search(text))]
    day_first, month_first = (any(int(pair[place]) > 12 for pair in numbers) for place in (0, 1))
    read = {}
    for text in texts:
        if _SERIAL.fullmatch(text):
            raise refuse(
                text, "seems to be a spreadsheet's serial number, from a cell not formatted as a date"
            )
        if not (readings := _readings(text)):
            raise refuse(text, "cannot be read as a date")
        if _YEAR_AT_EITHER_END.match(text):
            raise refuse(text, "is ambiguous: its year could stand first or last")
        if readings[0] != readings[1] and day_first == month_first:
            both = " or ".join(f"{day.day} {day:%B %Y}" for day in readings)
            raise refuse(text, f"is ambiguous: its day and month could be either way round ({both})")
        read[text] = readings[day_first].isoformat()
    return days.map(lambda text: read.get(text, ""))


def plain_dates(column: Column) -> Column | None:
    """The column with each date reduced to its day, or None unless every cell clearly holds a date."""
    first = next((text for text in column.tally() if fold(text) not in PLACEHOLDERS), "")
    if not _is_plain_date(first):
        return None
    days = _without_times(column)
    if not all(map(_is_plain_date, days.tally())):
        return None
    return days.map(lambda text: str(min(_readings(text), default="")))


def _is_plain_date(text: str) -> bool:
    return 7 <= len(text) <= 60 and bool(_readings(text))


def _without_times(column: Column) -> Column:
    """The column with every time of day set to 01:00, which leaves far fewer distinct texts to parse."""
    return column.map(lambda text: "" if fold(text) in PLACEHOLDERS else _TIME.sub("01:00", text))


@lru_cache(maxsize=4096)
def _readings(text: str) -> tuple[date, ...]:
    """Parse `text` as (month-first date, day-first date). The two are equal if it starts with the year.

    Returns () if it is no date, lacks a year or month, or has a year outside `_YEARS`.
    """
    day_first = not _YEAR_FIRST.match(text)
    try:
        first, other = (parse(text, default=default, ignoretz=True).date() for default in _DEFAULTS)
        swapped = parse(text, default=_DEFAULTS[0], ignoretz=True, dayfirst=day_first).date()
    except (ValueError, ArithmeticError):
        return ()
    return (first, swapped) if first == other and first.year in _YEARS else ()
