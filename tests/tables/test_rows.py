from decimal import Decimal

import pytest

from site_builder.core.problems import ContentError
from site_builder.tables import is_table, read_rows


def test_rows_have_lines_loose_headers_and_exact_numbers(write):
    table = read_rows(
        write("a.csv", "My attempt\n\n;Actual Score;Note\n0;7,10; ok \n1;;\n2;x;\n"), known=["actual score"]
    )
    first, last = table.rows
    assert (table.header, table.start.line, last.location.line) == (("Actual Score", "Note"), 3, 6)
    assert (first.number("actual_score"), first.get("remark", "note"), first.get("absent")) == (
        Decimal("7.1"),
        "ok",
        "",
    )
    with pytest.raises(ContentError, match=r"a.csv:6: 'Actual Score' is 'x', which is not a number"):
        last.number("actual_score")


def test_a_header_alone_is_a_table(write):
    assert read_rows(write("a.csv", "item,label\n")).rows == ()


def test_an_absent_file_is_named(tmp_path):
    with pytest.raises(ContentError, match=r"absent.csv:1: the file cannot be read"):
        read_rows(tmp_path / "absent.csv")


def test_lock_files_are_no_tables(tmp_path):
    names = ["v.CSV", "~$v.xlsx", ".v.csv", "v.md"]
    assert [is_table(tmp_path / name) for name in names] == [True, False, False, False]
