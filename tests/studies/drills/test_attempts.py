import io

import openpyxl
import pytest

from site_builder.core.problems import ContentError
from site_builder.studies.summary import Context
from tests.studies.drills.sample import HEADER, RIGHT, bare, candidate, evaluate, load, sheet

EXACT = {"passed": True, "exact": True, "traps": []}


def attempts(root, files=None, **sheets):
    return evaluate(root, files=files, **sheets).document()["attempts"]


def errors(root, files=None, **sheets):
    with pytest.raises(ContentError) as raised:
        load(root, files=files, **sheets)
    return [str(problem).rpartition("/d/")[2] for problem in raised.value.problems]


def test_a_sheet_as_people_type_it(tmp_path):
    text = (
        "Drill, Tuesday;;;;;;;;;;\r\n\r\n"
        "Candidate;A;P;E;Blend;Baseline;Band;Rank;Duplicate;Unknown;Notes\r\n"
        " COPY ;6,0;4;5;51;;agree;3rd;X;;same again\r\n"
        ";;;;;;;;;;\r\n"
        "Card;9/10;8;6;81,00;60;Diverges;#1;;unknown;\r\n"
        "The memo;5;4;5;47;;A;4.;-;?;\r\n"
        "list;6;5;5;5,5E+01;;Strongly agree;2;No;n/a;café\r\n"
    )
    assert attempts(tmp_path, {"attempts/Rater One.CSV": text.encode("cp1252")}) == {"Rater One": EXACT}


def test_a_workbook_with_numbers_and_booleans(tmp_path):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append(HEADER.split(","))
    for name, row in RIGHT.items():
        cells = [float(cell) if cell.isdigit() else cell for cell in row.split(",")]
        book.active.append([name, *cells[:7], cells[7] == "yes", cells[8]])
    book.save(data)
    assert attempts(tmp_path, {"attempts/r.xlsx": data.getvalue(), "attempts/~$r.xlsx": b"lock"}) == {
        "r": EXACT
    }


def test_one_file_for_all_with_names_written_once_or_in_any_case(tmp_path):
    rows = sheet().splitlines()[1:]
    names = ["one", "", "", "", "Two", "two", "TWO ", "Two"]
    text = "\n".join([f"rater,{HEADER}", *map(",".join, zip(names, rows * 2, strict=True))])
    assert attempts(tmp_path, {"attempts.csv": text}) == {"one": EXACT, "Two": EXACT}


def test_an_id_that_a_spreadsheet_respelled_or_guarded(tmp_path):
    text = f"{HEADER}\n1,5,5,5,50,60,A,1,,\n'=x,5,5,5,50,60,A,1,,"
    assert evaluate(tmp_path, bare(candidate("01"), candidate("=x")), r=text).grades[0].passed


@pytest.mark.parametrize("text", [HEADER, sheet(**dict.fromkeys(RIGHT, ",,,,60,,,no,"))])
def test_a_blank_sheet_is_no_attempt(tmp_path, text):
    context = Context()
    assert load(tmp_path, context=context, r=text).attempts == {}
    assert [problem.message for problem in context.problems] == [
        "the sheet of 'r' is blank, and is no attempt"
    ]


def test_every_unreadable_cell_is_an_error_on_its_line(tmp_path):
    text = sheet(card="nine,11,6,81,60,disagree,1,maybe,UNKNOWN", mem="5,4,5,47,60,AGREE,4,no,UNKNOWN")
    assert errors(tmp_path, r=text) == [
        "attempts/r.csv:2: 'nine' cannot be read as the actual; write one number, or leave it blank",
        "attempts/r.csv:2: 'disagree' cannot be read as the band; "
        "choose from 'STRONG_AGREE', 'AGREE', 'DIVERGE'",
        "attempts/r.csv:2: 'maybe' cannot be read as the convergence; write yes or no",
        "attempts/r.csv:2: the potential is 11; scores run from 0 to 10",
        "attempts/r.csv:6: the drill has no candidate 'mem'; did you mean 'memo'?",
    ]


def test_missing_columns(tmp_path):
    found = errors(tmp_path, {"attempts.csv": sheet().replace("blend", "total")})
    assert [line.partition(";")[0] for line in found] == [
        "attempts.csv:1: the column 'blend' is missing",
        "attempts.csv:1: the column 'auditor' is missing",
    ]


def test_two_different_rows_name_both_lines(tmp_path):
    with pytest.raises(ContentError, match=r"r\.csv:6: 'card' has another row at .*r\.csv:2"):
        load(tmp_path, r=sheet(CARD="1,1,1,10,60,DIVERGE,4,no,UNKNOWN"))


def test_two_attempts_by_one_rater_name_both_files(tmp_path):
    with pytest.raises(ContentError, match=r"R\.tsv:2: 'R' already|r\.csv:2: 'r' already"):
        load(tmp_path, files={"attempts/R.tsv": sheet().replace(",", "\t")}, r=sheet())


def test_a_repeated_row_and_stray_files_warn(tmp_path):
    context = Context()
    files = {"attempts/scan.pdf": "x", "attempts/.DS_Store": "x", "rater.csv": sheet(), "README.md": "x"}
    result = evaluate(tmp_path, files=files, context=context, r=sheet(CARD=RIGHT["card"]))
    assert result.grades[0].passed
    assert [problem.location.file.rpartition("/")[2] for problem in context.problems.warnings] == [
        "r.csv",
        "scan.pdf",
        "rater.csv",
    ]


def test_what_an_editor_leaves_behind_is_passed_over(tmp_path):
    context = Context()
    files = dict.fromkeys(["attempts/rater.csv~", "attempts/Thumbs.db", "attempts.csv~"], "")
    drill = load(tmp_path, files=files, context=context, rater=sheet())
    assert (list(drill.attempts), context.problems.warnings) == (["rater"], [])


@pytest.mark.parametrize("totals", ["Total,26,21,21,234,,,,,", "AVERAGE:,6.5,5.25,5.25,58.5,,,,1,"])
def test_a_totals_row_is_left_out(tmp_path, totals):
    rows = [f"{name},{row}" for name, row in RIGHT.items()]
    text = "\n".join([HEADER, *rows, totals])
    assert attempts(tmp_path, {"attempts/r.csv": text}) == {"r": EXACT}


def test_a_subtotal_in_the_auditors_column_is_no_rater(tmp_path):
    rows = [f"r,{name},{row}" for name, row in RIGHT.items()]
    text = "\n".join([f"auditor,{HEADER}", *rows[:2], "Subtotal,,15,12,11,,,,,,", rows[2][1:], rows[3]])
    assert attempts(tmp_path, {"attempts.csv": text}) == {"r": EXACT}
