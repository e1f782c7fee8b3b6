import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from site_builder.commands.build import build
from site_builder.commands.export import export
from site_builder.core.problems import Problems
from tests.studies.drills.sample import HEADER, RIGHT, save, sheet

PHONE = {"width": 375, "height": 700}


@pytest.fixture
def worksheet(tmp_path, page):
    save(tmp_path)
    page.set_viewport_size(PHONE)
    exported, _ = export(tmp_path, "d", tmp_path / "sheet.html", Problems(), worksheet=True)
    page.goto(exported.as_uri())
    return page


def fill(page, name, row):
    box = page.get_by_role("group", name=name, exact=True)
    cells = dict(zip(HEADER.split(",")[1:], row.split(","), strict=True))
    box.get_by_label(cells.pop("band"), exact=True).check()
    box.get_by_role("checkbox").set_checked(cells.pop("convergence") == "yes")
    for column, value in cells.items():
        box.locator(f"[name={column}]").fill(value.replace(".", ","))


def test_from_the_worksheet_to_the_named_trap_on_the_raters_page(worksheet, tmp_path):
    page = worksheet
    page.get_by_label("Your name").fill('=Desk "7", Nº2')
    for name, row in (RIGHT | {"list": "6.0,5,5,54,60,AGREE,2,no,unknown"}).items():
        fill(page, name, row)
    page.reload()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my attempt").click()
    assert download.value.suggested_filename == "Desk-7-Nº2.csv"
    assert "Give it to your coordinator" in page.get_by_role("status").inner_text()
    download.value.save_as(tmp_path / "content/drills/d/attempts/renamed (1).csv")

    built = build(tmp_path)
    assert built.results["drills"]["d"]["attempts"] == {
        '=Desk "7", Nº2': {"passed": False, "exact": False, "traps": ["rounding"]}
    }
    page.goto((built.index.parent / "drills/d/index.html").as_uri())
    page.get_by_role("link", name='Feedback for =Desk "7", Nº2').click()
    (mistake,) = page.locator(".mistake").all_inner_texts()
    assert "Trap: rounding" in mistake
    assert "54.5, which rounds half up to 55" in mistake


def test_a_score_off_the_scale_stops_the_download_and_blanks_are_counted(worksheet):
    worksheet.get_by_label("Your name").fill("desk")
    first = worksheet.locator("[name=actual]").first
    first.fill("11")
    worksheet.get_by_role("button", name="Download my attempt").click()
    assert "Downloaded" not in worksheet.get_by_role("status").inner_text()
    first.fill("10")
    first.press("Enter")
    assert worksheet.evaluate("document.activeElement.name") == "potential"
    with worksheet.expect_download():
        worksheet.get_by_role("button", name="Download my attempt").click()
    assert "31 boxes are still blank" in worksheet.get_by_role("status").inner_text()


@pytest.mark.parametrize(("answer", "left"), [("accept", ""), ("dismiss", "desk")])
def test_clearing_the_sheet_asks_first(worksheet, answer, left):
    worksheet.get_by_label("Your name").fill("desk")
    worksheet.once("dialog", lambda dialog: getattr(dialog, answer)())
    worksheet.get_by_role("button", name="Clear the sheet").click()
    worksheet.reload()
    assert worksheet.get_by_label("Your name").input_value() == left


def test_a_browser_that_keeps_nothing_says_so(worksheet):
    worksheet.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    worksheet.reload()
    worksheet.get_by_label("Your name").fill("desk")
    assert "keeps no entries" in worksheet.get_by_role("status").inner_text()


def test_each_page_fits_a_phone_and_is_accessible(tmp_path, page):
    save(tmp_path, one=sheet(copy=None, memo="5,4,5,46,60,DIVERGE,1,no,0"), two=sheet())
    folder = build(tmp_path).index.parent / "drills/d"
    page.set_viewport_size(PHONE)
    for name in ("index.html", "worksheet.html", "attempts/one.html"):
        page.goto((folder / name).as_uri())
        assert page.get_by_role("button", name="Download").is_visible() == (name == "worksheet.html")
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        # Preloading would fetch the stylesheets, which the page's policy forbids.
        audit = Axe().run(page, options={"preload": False, "resultTypes": ["violations"]})
        assert [found["id"] for found in audit.response["violations"]] == []


def box(page, candidate, column):
    return page.locator(f"[data-candidate={candidate}] [name={column}]")


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my attempt").click()
    return download.value


def test_two_tabs_share_their_entries_and_neither_wipes_the_other(worksheet):
    second = worksheet.context.new_page()
    second.goto(worksheet.url)
    fill(worksheet, "list", "6,5,5,55,60,AGREE,2,yes,unknown")
    second.get_by_label("Your name").fill("desk")
    box(second, "memo", "actual").fill("3")
    expect(box(worksheet, "memo", "actual")).to_have_value("3")
    expect(box(second, "list", "unknown")).to_have_value("unknown")
    worksheet.reload()
    for tab in worksheet, second:
        lines = downloaded(tab).path().read_text("utf-8-sig").splitlines()
        assert {"desk,list,6,5,5,55,60,AGREE,2,yes,unknown", "desk,memo,3,,,,,,,no,"} <= set(lines)


def test_entries_outlive_a_reworded_candidate_which_is_pointed_out(worksheet, tmp_path):
    fill(worksheet, "list", RIGHT["list"])
    box(worksheet, "memo", "actual").fill("3")
    title = worksheet.locator("[data-candidate=memo] p").first.inner_text()
    drill = tmp_path / "content/drills/d/drill.json"
    drill.write_text(drill.read_text("utf-8").replace(title, "Other words"), "utf-8")
    export(tmp_path, "d", tmp_path / "sheet.html", Problems(), worksheet=True)
    worksheet.reload()
    assert box(worksheet, "memo", "actual").input_value() == "3"
    assert worksheet.locator("[data-candidate=list] [type=radio]:checked").count() == 1
    changed = worksheet.locator("fieldset:has(.reworded:visible) legend")
    assert [text.split()[0] for text in changed.all_inner_texts()] == ["memo"]
    box(worksheet, "memo", "actual").fill("4")
    assert changed.count() == 0


def test_a_name_keeps_its_marks_in_the_files_name(worksheet):
    files = {"हिन्दी नाम": "हिन्दी-नाम.csv", "ชื่อ/ผู้ใช้": "ชื่อ-ผู้ใช้.csv", "❤️ ?": "attempt.csv"}
    for name, file in files.items():
        worksheet.get_by_label("Your name").fill(name)
        assert downloaded(worksheet).suggested_filename == file


def test_a_baseline_written_once_leaves_no_blank_but_two_different_ones_do(worksheet):
    worksheet.get_by_label("Your name").fill("desk")
    for name, row in RIGHT.items():
        fill(worksheet, name, row)
        box(worksheet, name, "baseline").fill("")
    for name, value, said in ("list", "60", "Give it"), ("memo", "60,0", "Give it"), ("memo", "5", "2 boxes"):
        box(worksheet, name, "baseline").fill(value)
        downloaded(worksheet)
        assert said in worksheet.get_by_role("status").inner_text()


def test_each_score_is_named_at_its_box(worksheet):
    names = [text.split(": ") for text in worksheet.locator(".boxes label").all_inner_texts()[:3]]
    steps = worksheet.locator(".steps").inner_text()
    assert [letter for letter, _ in names] == ["A", "P", "E"]
    assert all(f"{letter}: {name.strip()}." in steps for letter, name in names)


def test_a_long_unknown_prints_whole(worksheet):
    text = "Nobody has measured it. " * 20 + "x" * 200
    box(worksheet, "list", "unknown").fill(text)
    worksheet.reload()
    worksheet.emulate_media(media="print")
    printed = worksheet.locator("[data-candidate=list] .written")
    assert (printed.is_visible(), box(worksheet, "list", "unknown").is_visible()) == (True, False)
    assert printed.inner_text() == text
    assert printed.evaluate("e => e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight")
