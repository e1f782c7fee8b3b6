import pytest

from site_builder.core.problems import ContentError, Location
from site_builder.tables.column import Column
from site_builder.tables.dates import iso_dates, plain_dates


def read(*cells):
    return iso_dates(Column.of(cells), lambda row: Location("votes.csv", row + 2)).cells()


@pytest.mark.parametrize(
    "text",
    [
        *("2026-09-01", "2026/9/1", "2026.09.01", "20260901", "2026-09", "September 2026", "09/2026"),
        *("Sep 1, 2026", "1st September 2026", "1-Sep-26", "Tuesday, 1 Sept. 2026"),
        *("2026-09-01T23:30:00-08:00", "2026-09-01 00:10:07.123Z", "Tue Sep  1 10:00:00 UTC 2026"),
    ],
)
def test_dates_are_read_as_people_write_them(text):
    assert read(text, "", "NA") == ["2026-09-01", "", ""]


@pytest.mark.parametrize(
    ("cells", "dates"),
    [
        (["01/09/2026", "15/10/2026"], ["2026-09-01", "2026-10-15"]),
        (["9/1/26 3:05 PM", "10/15/26 11:00 AM"], ["2026-09-01", "2026-10-15"]),
        (["1.9.2026", "15.10.2026", "2026-11-02"], ["2026-09-01", "2026-10-15", "2026-11-02"]),
        (["03/03/2026", "4/4/2026"], ["2026-03-03", "2026-04-04"]),
    ],
)
def test_one_date_settles_the_order_of_day_and_month(cells, dates):
    assert read(*cells) == dates


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["2026-09-25", "03/04/2026"], "either way round .4 March 2026 or 3 April 2026"),
        (["25 Sep 2026", "03/04/2026 14:00"], "'03/04/2026 14:00' is ambiguous"),
        (["25/03/2026", "03/04/2026", "03/25/2026"], "either way round"),
        (["2026-09-01", "45901"], "serial number"),
        (["2026-09-01", "26-09-01"], "year could stand first or last"),
        *((["2026-09-01", text], "cannot be read") for text in ("Sep 1", "2026", "v2", "2026-13-01")),
        (["2026-09-01", "9" * 400], "cannot be read"),
    ],
)
def test_nothing_is_guessed(cells, message):
    with pytest.raises(ContentError, match=f"votes.csv:3: .*{message}"):
        read(*cells)


@pytest.mark.parametrize(
    "cells", [["1", "2"], ["0314", "0613"], ["2026-09-01", "retry"], ["0.2026", "1.2026"], [""]]
)
def test_numbers_and_words_are_not_plainly_dates(cells):
    assert plain_dates(Column.of(cells)) is None
