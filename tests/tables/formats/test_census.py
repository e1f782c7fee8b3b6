"""A census against the reader that it stands in for, with blocks cut anywhere."""

import csv
import io
import json
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from site_builder.tables.formats.census import Census

HEADERS = ["a", "b", "a-long-header-1", "a-long-header-2"]
CELLS = [
    "",
    "p",
    "é",
    "a,b",
    'say "x": 1',
    "two\nlines",
    "c:\\",
    "models/of-one-name-1",
    "models/of-two-name-1",
]
ROWS = st.lists(st.lists(st.sampled_from(CELLS), min_size=4, max_size=4), min_size=1, max_size=8)
SIZES = st.integers(1, 200)


def taken(count, text, size, *arguments, only=()):
    census, data = Census(sampled=lambda header: True, only=only), text.encode()
    list(count(census, (data[top : top + size] for top in range(0, len(data), size)), *arguments))
    return census.filled, dict(census.values)


def held(rows):
    cells = [(header, cell) for row in rows for header, cell in zip(HEADERS, row, strict=False) if cell]
    filled = Counter(header for header, _ in cells)
    return filled, {header: {cell for under, cell in cells if under == header} for header in filled}


@given(
    ROWS,
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    SIZES,
    st.sampled_from(["\n", "\r\n"]),
)
def test_delimited(rows, separator, quoting, size, end):
    csv.writer(text := io.StringIO(), delimiter=separator, quoting=quoting, lineterminator=end).writerows(
        rows
    )
    assert taken(Census.of_delimited, text.getvalue()[:-1], size, HEADERS, separator) == held(rows)
    second = held([["", row[1]] for row in rows])
    assert taken(Census.of_delimited, text.getvalue(), size, HEADERS, separator, only=["b"]) == second


@given(SIZES)
def test_a_stray_quote_hides_no_row(size):
    text = '5" disk,p\n\nq, "x,""y"""\n  , \nr\n'
    rows = [['5" disk', "p"], ["q", 'x,"y"'], ["r"]]
    assert taken(Census.of_delimited, text, size, HEADERS, ",") == held(rows)


@given(ROWS, st.sampled_from(["", None]), st.sampled_from([{}, {"indent": 2}, {"separators": ",:"}]), SIZES)
def test_objects(rows, blank, style, size):
    objects = [{header: cell or blank for header, cell in zip(HEADERS, row, strict=True)} for row in rows]
    assert taken(Census.of_objects, json.dumps(objects, **style), size, 0) == held(rows)


@given(st.integers(20, 200))
def test_rows_alone_are_counted_where_they_seem_too_many(size):
    text = json.dumps([{"a": "p", "b": 'say "a": 1'}] * 9)
    assert taken(Census.of_objects, text, size, 10**9, only=["a"]) == ({"a": 9}, {})


def test_numbers_are_values_and_lists_are_none():
    assert taken(Census.of_objects, '{"a": -1.50, "b": []}\n{"b": {"a": 2}}', 9, 0) == held(
        [["-1.50"], ["2"]]
    )


@given(SIZES)
def test_a_sheet(size):
    xml = (
        '<row r="2"><c r="A2" t="s"><v>1</v></c><c r="B2" s="1"/><c r="AB2"><v>1</v></c></row>'
        '<row r="3"><c r="A3"><v>1</v></c><c r="B3" t="inlineStr"><is><t>x &amp; y</t></is></c>'
        '<c r="C3" t="str"><v></v></c></row></sheetData></worksheet>'
    )
    filled, values = taken(Census.of_sheet, xml, size, ["a", "b", *["c"] * 25, "ab"], ["no", "yes"])
    assert filled == {"a": 2, "b": 1, "ab": 1}
    assert values == {"a": {"yes", "1"}, "b": {"x & y"}, "ab": {"1"}}
