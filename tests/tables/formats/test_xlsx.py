import datetime
import io
import zipfile

import openpyxl
from openpyxl.chart import BarChart

from site_builder.tables import read_rows
from tests.tables.archives import STRINGS, pack, workbook_members
from tests.tables.reading import VOTES, WIDE

ROWS = [line.split(",") for line in WIDE.split()]


def workbook(change=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if change:
        change(book)
    book.save(saved := io.BytesIO())
    return {"votes.xlsx": saved.getvalue()}


def test_typed_cells_are_read_as_they_are_seen(read):
    def padded(book):
        book["s"]["A3"].number_format = "000"

    rows = [
        ["item", "a", "b"],
        [datetime.datetime(2026, 1, 2), True, "TRUE"],
        [7, False, "false"],
        [8.0, True, True],
    ]
    found = read(workbook(padded, s=rows))
    assert found.table.items == ("2026-01-02", "007", "8")
    assert len(found.scale.labels) == 2


def test_merged_cells_hold_for_every_row_but_a_title_is_no_header(read):
    def merge(book):
        for cells in ("A1:C1", "A3:A4", "A5:A6"):
            book["s"].merge_cells(cells)

    rows = [
        ["Round 2"],
        ["item", "judge", "label"],
        [1, "a", "p"],
        [None, "b", "p"],
        [2, "a", "f"],
        [None, "b", "p"],
    ]
    assert read(workbook(merge, s=rows)).votes == {
        ("1", "a"): "p",
        ("1", "b"): "p",
        ("2", "a"): "f",
        ("2", "b"): "p",
    }


def test_a_heading_over_the_judges_columns_is_passed_over(read):
    def merge(book):
        book["s"].merge_cells("A1:A2")
        book["s"].merge_cells("B1:C1")

    assert read(workbook(merge, s=[["item", "Judges"], [None, "a", "b"], *ROWS[1:]])).votes == VOTES


def test_an_error_cell_is_no_label(read):
    found = read(workbook(s=[*ROWS, [4, "#N/A", "pass"]]))
    assert found.votes == VOTES | {("4", "b"): "pass"}
    assert "votes.xlsx:5: warning: the spreadsheet error '#N/A'" in found.said


def test_a_formula_that_was_never_computed_is_not_a_blank(refusal):
    assert "votes.xlsx:5: the formula in B5 has no saved value" in refusal(
        workbook(s=[*ROWS, [4, "=C5", "pass"]])
    )


def test_a_date_among_labels_is_warned_of(read):
    rows = [["item", "judge", "label"], [1, "a", datetime.date(2026, 1, 2)], [1, "b", "2/2"]]
    assert "is a date" in read(workbook(s=rows)).said


def test_the_one_sheet_of_votes_is_found(read):
    found = read(workbook(Notes=[["Label each item."], ["Ask if unsure."]], Votes=ROWS, Empty=[]))
    assert found.votes == VOTES
    assert "Only the sheet 'Votes' is read, and not 'Notes'" in found.account


def test_two_sheets_of_votes_need_a_choice(read, refusal):
    book = workbook(Old=[["item", "a", "b"], [1, "x", "x"]], New=ROWS)
    assert "--sheet" in refusal(book)
    assert read(book, sheet="new").votes == VOTES
    assert "did you mean 'New'?" in refusal(book, sheet="Nw")


def test_sheets_are_joined_and_name_their_judges(read):
    sheets = {
        name: [["item", "label"], *([row[0], row[place]] for row in ROWS[1:])]
        for place, name in ((1, "a"), (2, "b"))
    }
    found = read(workbook(**sheets), sheet=["a", "b"])
    assert found.votes == VOTES
    assert str(found.table.location(5)) == "votes.xlsx[b]:4"


def test_rows_come_from_the_sheet_with_the_known_headers(write):
    path = write("a.xlsx", workbook(Notes=[["Read", "me"], ["first", "please"]], Data=ROWS)["votes.xlsx"])
    assert read_rows(path, known=["item"]).header == ("item", "a", "b")


def test_shared_text_is_read_without_its_formatting_and_phonetic_guide(write):
    row = "".join(f'<c t="s"><v>{n}</v></c>' for n in range(3))
    members = workbook_members([f"<row>{row}</row>"], ["item", "@", "a_x005F_b"])
    runs = '<r><t>ju</t></r><r><rPr><b/></rPr><t>dge</t></r><rPh sb="0" eb="1"><t>x</t></rPh>'
    members[STRINGS] = members[STRINGS].replace("<t>@</t>", runs)
    assert read_rows(write("v.xlsx", pack(io.BytesIO(), members).getvalue())).header == (
        "item",
        "judge",
        "a_b",
    )


def test_a_sheet_that_is_a_chart_is_passed_over(read):
    def add_chart(book):
        book.create_chartsheet("Chart", 0).add_chart(BarChart())

    assert read(workbook(add_chart, s=ROWS)).votes == VOTES


def rewritten(book, old, new):
    with (
        zipfile.ZipFile(io.BytesIO(book["votes.xlsx"])) as source,
        zipfile.ZipFile(out := io.BytesIO(), "w") as target,
    ):
        assert old in source.read("xl/worksheets/sheet1.xml")
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return {"votes.xlsx": out.getvalue()}


def test_a_wrong_stated_size_cuts_no_row_off(read):
    assert read(rewritten(workbook(s=ROWS), b'ref="A1:C4"', b'ref="A1:B2"')).votes == VOTES


def test_a_damaged_sheet_is_refused(refusal):
    assert "votes.xlsx:1: the workbook is damaged" in refusal(
        rewritten(workbook(s=ROWS), b"</sheetData>", b"<")
    )


def test_a_styled_blank_and_a_formula_that_gave_empty_text_are_blanks(read):
    cells = '<c t="str"><v>4</v></c><c s="1"/><c t="str"><f>""</f><v></v></c>'
    rows = ["".join(f'<c t="str"><v>{cell}</v></c>' for cell in row) for row in ROWS]
    members = workbook_members(f"<row>{row}</row>" for row in [*rows, cells])
    assert read({"v.xlsx": pack(io.BytesIO(), members).getvalue()}).votes == VOTES


def test_each_merged_range_is_found_in_its_own_sheet(read):
    def merge(book):
        for row in range(2, 2002, 2):
            book["Votes"].merge_cells(f"A{row}:A{row + 1}")

    rows = [row for n in range(1000) for row in ([n, "a", "p"], [None, "b", "f"])]
    book = workbook(merge, Other=ROWS, Votes=[["item", "judge", "label"], *rows])
    assert read(book, sheet="Other").votes == VOTES
    assert read(book, sheet="Votes").votes == {(str(n), j): x for n in range(1000) for j, x in ("ap", "bf")}
