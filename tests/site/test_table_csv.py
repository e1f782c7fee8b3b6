import csv
import io

import pytest

from site_builder.core.values import Estimate, Spend
from site_builder.site import cells
from site_builder.site.axis import Axis
from site_builder.site.table import Column, CsvData, Table
from site_builder.site.table_csv import table_csv


def rows_of(table):
    return list(csv.reader(io.StringIO(table_csv(table).removeprefix("\ufeff"), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1"])
def test_text_that_a_spreadsheet_would_run_stays_text(text):
    assert rows_of(Table("t", "T", [Column(text)], [[text]])) == [[f"'{text}"], [f"'{text}"]]


def test_figures_are_numbers_with_their_intervals_and_unknowns_are_words():
    kappa = Estimate(-0.25, -0.5, 0.1, 10)
    columns = [Column("Kappa"), Column("Plot", axis=Axis()), Column("Spend")]
    rows = [
        [cells.coefficient(kappa), cells.plot(kappa), cells.spend(Spend())],
        [cells.coefficient(Estimate.undefined("no overlap")), cells.plot(None), cells.spend(Spend(2, False))],
    ]
    assert rows_of(Table("t", "T", columns, rows)) == [
        ["Kappa", "Kappa low", "Kappa high", "Kappa n", "Kappa note", "Spend"],
        ["-0.25", "-0.5", "0.1", "10", "", "UNKNOWN"],
        ["undefined", "", "", "0", "no overlap", "at least $2.00"],
    ]


def test_the_download_holds_the_rows_that_the_page_leaves_out():
    assert len(rows_of(Table("t", "T", [Column("A")], [["a"]] * 9, limit=2))) == 10
    whole = CsvData(2, ["A"], lambda: [["a"], ["b"]])
    assert rows_of(Table("t", "T", [Column("A")], [["a"]], csv_data=whole)) == [["A"], ["a"], ["b"]]
