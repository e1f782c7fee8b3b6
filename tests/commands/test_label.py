"""From votes with no truth, through a blind sheet, to a corrected rate. All the data are made up."""

import csv
import io
import json
import random
import re
import zipfile
from collections import Counter
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from openpyxl import load_workbook

from site_builder import build

STUDY = Path("content/ensembles/traces")
LABELLED = STUDY / "labelled"


def as_csv(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue().encode()


def traces(count=600, start=0):
    """The judge passes half of the bad answers. A tenth of the items are from a far worse system."""
    rows = [("item", "system", "answer", "judge", "label", "rationale")]
    for i in range(start, start + count):
        lot, system = random.Random(i), "zqsmall-2" if i % 10 == 0 else "zqlarge-1"
        good = lot.random() < (0.1 if i % 10 == 0 else 0.8)
        passed = lot.random() < (0.95 if good else 0.5)
        answer = f"A {'good' if good else 'bad'} answer to request {i}."
        rows.append((f"t{i}", system, answer, "zqjudge", "pass" if passed else "fail", "zqrationale"))
    return rows


def true_label(text):
    return "pass" if "A good answer" in text else "fail"


def true_rate():
    return sum(true_label(row[2]) == "pass" for row in traces()[1:]) / 600


@pytest.fixture
def study(judgeboard, write):
    """study(rows, settings) makes the project."""

    def make(rows=None, settings="positive: pass"):
        write("content/site.yaml", "title: zqlarge-1 against zqsmall-2")
        write(STUDY / "ensemble.yaml", f"title: zqlarge-1\n{settings}")
        write(STUDY / "votes.csv", as_csv(rows or traces()))

    return make


@pytest.fixture
def sheet(judgeboard):
    """sheet("-n", 20) runs the command, and returns the rows of its CSV."""

    def draw(*options):
        done = judgeboard("label", "traces", "-o", "sheet.csv", *options)
        assert done.exit_code == 0, done.output
        return list(csv.DictReader(io.StringIO(Path("sheet.csv").read_text("utf-8-sig"), newline="")))

    return draw


def hand_in(name, rows, label=lambda row: true_label(row["answer"]), **dialect):
    filled = [("item", "label"), *((row["item"], label(row)) for row in rows)]
    (LABELLED / name).write_bytes(as_csv(filled, **dialect))


def built(**options):
    made = build(".", **options)
    return made.results["ensembles"]["traces"], " ".join(map(str, made.warnings))


def corrected(result):
    return result["judges"]["zqjudge"]["corrected_rate"]


def assert_corrects(result):
    rate = corrected(result)
    assert rate["low"] < true_rate() < rate["high"]
    assert rate["high"] - rate["low"] < 0.25


BY_SYSTEM = "positive: pass\ncolumns: {system: system}"


def test_through_the_blind_page_and_its_download_to_a_corrected_rate(study, judgeboard, page):
    study()
    assert corrected(built()[0])["value"] is None
    assert judgeboard("label", "traces", "-o", "sample.html").exit_code == 0
    page.goto(Path("sample.html").resolve().as_uri())
    for number in range(60):
        page.keyboard.press("2" if true_label(page.inner_text(".current")) == "pass" else "1")
        if number == 30:
            page.reload()
    with page.expect_download() as saved:
        page.keyboard.press("d")
    saved.value.save_as(LABELLED / saved.value.suggested_filename)
    result, _ = built(strict=True)
    assert (result["sample"]["drawn"], result["sample"]["labelled"]) == (100, 60)
    assert_corrects(result)


def test_the_blind_page_is_accessible_and_works_by_touch_on_a_phone(study, judgeboard, page):
    study()
    judgeboard("label", "traces", "-n", 3, "-o", "sample.html")
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(Path("sample.html").resolve().as_uri())
    page.locator(".case").nth(2).get_by_label("pass").check()
    assert page.inner_text("#review-count").startswith("1 of 3 labelled")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    audit = Axe().run(page, options={"preload": False, "resultTypes": ["violations"]})
    assert [each["id"] for each in audit.response["violations"]] == []


def test_through_the_workbook_to_a_corrected_rate(study, judgeboard):
    study()
    assert judgeboard("label", "traces", "-o", "sample.xlsx").exit_code == 0
    book = load_workbook("sample.xlsx")
    header, *rows = book.active.iter_rows()
    assert [cell.value for cell in header] == ["item", "answer", "label", "note"]
    (choices,) = book.active.data_validations.dataValidation
    assert "C101" in choices.sqref
    assert [cell.value for cell in book["choices"]["A"]] == ["fail", "pass"]
    for _, answer, label, _ in rows:
        label.value = true_label(answer.value)
    book.save(LABELLED / "ana.xlsx")
    assert_corrects(built(strict=True)[0])

    book.save("sample.xlsx")
    assert judgeboard("label", "traces", "-o", "sample.xlsx").exit_code == 2
    assert load_workbook("sample.xlsx").active["C2"].value


@pytest.mark.parametrize("settings", ["", BY_SYSTEM], ids=["system as text", "system declared"])
@pytest.mark.parametrize("suffix", ["html", "xlsx", "csv"])
def test_no_blind_file_has_a_vote_a_rationale_a_truth_or_a_systems_name(study, judgeboard, suffix, settings):
    def contents(flip):
        rows = [("item", "system", "answer", "judge", "label", "rationale", "truth", "zqjudge_comment")]
        for item, system, answer, judge, label, rationale in traces(40)[1:]:
            label = {"pass": "fail", "fail": "pass"}[label] if flip else label
            text = f"I am {system}. {answer}"
            rows.append((f"{system}-{item}", system, text, judge, label, rationale, label, "zq looks fine"))
        study(rows, settings)
        assert judgeboard("label", "traces", "-o", f"{flip}.{suffix}").exit_code == 0
        if suffix != "xlsx":
            return re.sub(r"content (<code>)?[0-9a-f]{12}", "", Path(f"{flip}.{suffix}").read_text("utf-8"))
        with zipfile.ZipFile(f"{flip}.xlsx") as book:
            return "".join(book.read(name).decode() for name in book.namelist() if name.startswith("xl/"))

    text = contents(flip=False)
    assert "answer to request 39." in text
    assert not [name for name in ("zqjudge", "zqrationale", "zqlarge", "zqsmall", "zq looks") if name in text]
    assert contents(flip=True) == text


def test_asking_again_gives_the_same_items_and_a_larger_size_extends_them(study, sheet):
    study()
    first = sheet("-n", 20)
    header, *rows = traces()
    study([header, *reversed(rows)])
    assert sheet() == first
    assert sheet("-n", 50)[:20] == first
    hand_in("ana.csv", first)
    assert sheet("--unlabelled") == sheet()[20:]


@pytest.mark.parametrize("suffix", [".html", ".csv"])
def test_a_sheet_replaces_an_earlier_one_and_no_other_file(study, judgeboard, write, suffix):
    study()
    own = write(f"notes{suffix}", "My notes")
    targets = (f"sheet{suffix}", f"sheet{suffix}", own)
    assert [judgeboard("label", "traces", "-o", each).exit_code for each in targets] == [0, 0, 2]
    assert own.read_text("utf-8") == "My notes"


def test_the_draw_is_even_over_systems_and_the_rate_is_still_that_of_all_items(study, sheet):
    study(settings=BY_SYSTEM)
    rows = sheet()
    for part in rows, rows[:50]:
        assert set(Counter(row["item"].endswith("0") for row in part).values()) == {len(part) // 2}
    hand_in("ana.csv", rows)
    result, _ = built(strict=True)
    assert sum(true_label(row["answer"]) == "pass" for row in rows) / 100 < corrected(result)["low"]
    assert_corrects(result)


def test_pairs_are_shown_in_a_random_order_and_turned_back(study, sheet):
    rows = [
        ("item", "model_a", "model_b", "question_1", "question_2", "answer_a", "answer_b", "judge", "label")
    ]
    for i in range(60):
        answers = ("The better one.", "The worse one.")[:: 1 if i % 3 else -1]
        label = "tie" if i % 10 == 1 else "A" if i % 3 else "B"
        rows.append((i, f"zq-{i % 2}", "zq-2", "Why is it?", "And then?", *answers, "zqjudge", label))
    study(rows, "")
    shown = sheet()
    assert {row["question_1"] for row in shown} == {"Why is it?"}
    assert 15 < sum(row["answer_a"] != rows[int(row["item"]) + 1][5] for row in shown) < 45
    hand_in("ana.csv", shown, lambda row: "A" if "better" in row["answer_a"] else "B")
    assert built()[0]["judges"]["zqjudge"]["match"]["value"] == pytest.approx(54 / 60)


def test_two_peoples_agreement_is_shown_and_a_difference_waits_until_it_is_settled(study, sheet, write):
    study()
    rows = sheet("-n", 40)
    hand_in("ana.csv", rows)
    wrong = {"pass": "fail", "fail": "pass"}[true_label(rows[0]["answer"])]
    hand_in("ben.csv", rows[:20], lambda row: wrong if row is rows[0] else true_label(row["answer"]))
    sample = built(strict=True)[0]["sample"]
    assert (sample["people"], sample["agreement"]["value"], sample["agreement"]["n"]) == (2, 0.95, 20)
    review = Path("public/ensembles/traces/review.html")
    assert "1 difference between people to settle" in review.read_text("utf-8")
    assert "zqrationale" not in review.read_text("utf-8")
    final = Path("public/ensembles/traces/final-labels.csv").read_text("utf-8").splitlines()
    assert [line.split(",")[0] for line in final if "unresolved" in line] == [rows[0]["item"]]

    matches = []
    for label in "pass", "fail":
        write(STUDY / "rulings/cy.csv", f"item,label,kind\n{rows[0]['item']},{label},adjudication\n")
        matches.append(built(strict=True)[0]["judges"]["zqjudge"]["match"]["value"])
    assert abs(matches[0] - matches[1]) == pytest.approx(1 / 40)
    assert "to settle" not in review.read_text("utf-8")


def test_the_forecast_number_of_labels_about_halves_the_interval(study, sheet):
    def width(result):
        return corrected(result)["high"] - corrected(result)["low"]

    study(traces(3000))
    hand_in("ana.csv", sheet())
    before, _ = built()
    size = 100 + before["sample"]["labels_to_halve"]
    pages = "".join(path.read_text("utf-8") for path in Path("public/ensembles/traces").glob("*.html"))
    assert f"judgeboard label traces -n {size} --unlabelled" in pages
    hand_in("ben.csv", sheet("-n", size, "--unlabelled"))
    assert width(built()[0]) / width(before) == pytest.approx(0.5, abs=0.06)


def test_labels_that_were_not_drawn_at_random_stay_out_of_the_corrected_rate(study, sheet, write):
    study()
    rows = sheet()
    hand_in("ana.csv", rows)
    alone = corrected(built()[0])
    bad = [row[0] for row in traces()[1:] if true_label(row[2]) == "fail"]
    write(STUDY / "truth.csv", as_csv([("item", "truth"), *((item, "fail") for item in bad)]))
    assert corrected(built()[0]) == alone


def test_a_sample_corrects_no_rate_once_many_items_are_added_until_it_is_extended(study, sheet):
    study()
    hand_in("ana.csv", sheet())
    study(traces(900))
    result, warnings = built()
    assert corrected(result)["value"] is None
    assert "added since the draw" in warnings
    hand_in("ben.csv", sheet("--unlabelled"))
    assert corrected(built(strict=True)[0])["value"] is not None


def test_a_sheet_as_a_spreadsheet_saves_it_gives_the_same_figures(study, sheet):
    header, *rows = traces(200)
    study([header, *((row[0][1:].zfill(4), *row[1:]) for row in rows)])
    rows = sheet()
    hand_in("ana.csv", rows)
    clean, _ = built()
    saved = [row | {"item": int(row["item"])} for row in reversed(rows)]
    hand_in("ana.csv", saved, lambda row: f"{true_label(row['answer']).title()} ", delimiter=";")
    assert built(strict=True)[0] == clean


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("labelled/ben.csv", "item,label\nt9999,pass", "was not drawn"),
        ("labelled/ana (1).csv", "item,label\n{},pass", "taken for a copy of ana.csv"),
        ("labelled/ben.csv", "item,label,note\n{},,pass", "has no label"),
        ("labelled/ben.ods", "", "not read"),
        (
            "labelled/ben.csv",
            "item,label,kind,download\n{},pass,ruling,b1234567-1",
            "move the file to rulings/",
        ),
        ("rulings/ben.csv", "item,label,download\n{},pass,b1234567-1", "move the file to labelled/"),
        ("labels-b1234567.csv", "item,label,download\n{},pass,b1234567-1", "move it to labelled/"),
    ],
)
def test_a_file_that_cannot_be_used_as_meant_gets_a_warning(study, sheet, write, name, text, said):
    study(traces(30))
    rows = sheet("-n", 10)
    hand_in("ana.csv", rows)
    write(STUDY / name, text.format(rows[0]["item"]))
    result, warnings = built()
    assert said in warnings
    assert (result["sample"]["labelled"], result["sample"]["people"]) == (10, 1)


def test_a_misspelt_label_is_an_error_with_its_file_and_line(study, sheet, judgeboard):
    study(traces(30))
    hand_in("ana.csv", sheet("-n", 1), lambda _: "psas")
    done = judgeboard("build")
    assert done.exit_code == 2
    assert "ana.csv:2" in done.output


def test_a_study_that_publishes_only_figures_publishes_nothing_of_the_sheets(study, sheet):
    header, *rows = traces(60)
    study([header, *((f"Is zqtext {row[0]} right?", *row[1:]) for row in rows)], "publish: figures")
    rows = sheet("-n", 30)
    assert "zqtext" in rows[0]["item text"]
    hand_in("zqana.csv", rows)
    assert built()[0]["sample"]["labelled"] == 30
    published = "".join(path.read_text("utf-8") for path in Path("public").rglob("*.*"))
    assert not [text for text in ("zqtext", "zqana", "answer to request") if text in published]


def test_the_next_step_of_a_report_leads_to_the_sheet(judgeboard, write):
    write("my traces!.csv", as_csv(traces(200)))
    assert (
        "“judgeboard label 'my traces' -n 100 -o sample.html”"
        in judgeboard("report", "my traces!.csv").output
    )
    assert "judgeboard add" in judgeboard("label", "my traces", "-o", "sample.html").output
    judgeboard("add", "my traces!.csv")
    assert judgeboard("label", "my traces", "-n", 100, "-o", "sample.html").exit_code == 0
    assert (
        len(json.loads(Path("content/ensembles/my traces/labelled/draw.json").read_bytes())["items"]) == 100
    )
