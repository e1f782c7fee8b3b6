import csv
import io
import json

import pytest
from axe_playwright_python.sync_playwright import Axe

VOTES = """\
item,judge,label,failure_mode,rationale,question
first,truth,wrong,F3,,When did it open?
first,a,right,,The year fits.,When did it open?
first,b,wrong,F3,The month is off.,When did it open?
first,c,wrong,F4,The source has no date.,When did it open?
second,truth,right,,,Who wrote it?
second,a,right,,It names the author.,Who wrote it?
second,b,wrong,F3,Not the author.,Who wrote it?
second,c,wrong,F4,<b>Made up</b>,Who wrote it?
suspect,truth,right,,,Where is it?
suspect,a,right,,Close enough.,Where is it?
suspect,b,wrong,F4,No such town.,Where is it?
suspect,c,wrong,F4,An invented town.,Where is it?
"""


def as_csv(rows):
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue()


def ties(*items, labels=("x", "y")):
    return as_csv(
        [("item", "judge", "label"), *((i, j, v) for i in items for j, v in zip("ab", labels, strict=True))]
    )


def visit(page, folder):
    page.goto((folder / "review.html").as_uri())


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def download(page):
    with page.expect_download() as saved:
        press(page, "d")
    assert saved.value.suggested_filename.startswith("rulings-")
    return saved.value.path().read_bytes().decode()


def rows_of(text):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline="")))[1:]


def count(page):
    return page.inner_text("#review-count")


def panel(folder):
    return json.loads((folder.parent.parent / "results.json").read_bytes())["ensembles"]["study"]["panel"]


def decided(page):
    return [row[:2] for row in rows_of(download(page))]


def rulings_in(page):
    """The project's label on each card, or None."""
    states = page.eval_on_selector_all(".case", "cards => cards.map(card => JSON.parse(card.dataset.state))")
    return {state["item"]: state["ruling"] and state["ruling"]["label"] for state in states}


def test_from_a_tie_through_the_review_page_to_a_rebuilt_page_with_no_tie_open(built, page):
    folder = built(VOTES)
    page.goto((folder / "items.html").as_uri())
    assert "Still open: 2 ties" in page.inner_text("main")
    page.get_by_role("link", name="Open the review page").click()
    page.wait_for_selector(".current")
    for text in ("When did it open?", "The year fits.", "The month is off.", "The source has no date."):
        assert text in page.inner_text(".current")

    press(page, "n")
    page.keyboard.type("1 month off, dud")
    press(page, "Escape", "2")
    page.reload()
    assert count(page) == "1 of 3 decided; 1 not downloaded"
    assert page.input_value("#ruling-first textarea") == "1 month off, dud"
    press(page, "1", "3")
    rulings = download(page)
    assert [row[:5] for row in rows_of(rulings)] == [
        ["first", "wrong", "F3", "ruling", "1 month off, dud"],
        ["second", "right", "", "ruling", ""],
        ["suspect", "wrong", "F4", "correction", ""],
    ]

    built(rulings=rulings, strict=True)
    assert (panel(folder)["ties"], panel(folder)["unresolved"]) == (2, 0)
    page.reload()
    assert count(page) == "3 of 3 decided"
    page.goto((folder / "items.html").as_uri())
    assert "No tie is open." in page.inner_text("main")
    assert page.locator("#both-ways tbody tr").count() == 4


def test_a_key_decides_a_card_in_view_and_never_one_that_is_scrolled_away(built, page):
    visit(page, built(ties(*(f"q{i}" for i in range(30)))))
    page.evaluate("scrollBy({top: 3 * innerHeight, behavior: 'instant'})")
    in_view = page.eval_on_selector_all(
        ".case h3",
        "all => all.filter(h => { const box = h.closest('.case').getBoundingClientRect();"
        " return box.bottom > 0 && box.top < innerHeight }).map(h => h.textContent)",
    )
    press(page, "1")
    ((item, _),) = decided(page)
    assert item in in_view
    assert "q0" not in in_view


def test_a_key_does_not_overwrite_a_ruling_until_it_is_taken_back(built, page, write):
    folder = built(ties("p"), rulings="item,label\np,y\n")
    visit(page, folder)
    press(page, "1")
    assert count(page) == "1 of 1 decided"
    press(page, "u", "1")
    write("content/ensembles/study/rulings/ana.csv", download(page).encode())
    visit(page, built(strict=True))
    assert rulings_in(page) == {"p": "x"}


def test_undo_and_a_note_act_on_the_card_that_was_just_decided(built, page):
    visit(page, built(ties("p", "q", "r")))
    press(page, "1", "u")
    assert count(page) == "0 of 3 decided"
    press(page, "2", "n")
    page.keyboard.type("close")
    press(page, "Escape", "1")
    assert [row[:5] for row in rows_of(download(page))] == [
        ["p", "y", "", "ruling", "close"],
        ["q", "x", "", "ruling", ""],
    ]


def test_where_labels_are_digits_a_key_gives_its_own_digit(built, page):
    visit(page, built(ties("p", "q", "r", labels="12"), "labels: [0, 1, 2]\nlevel: nominal"))
    press(page, "2", "0", "3", "1")
    assert decided(page) == [["p", "2"], ["q", "0"], ["r", "1"]]


def test_two_reviewers_files_add_up_and_a_conflict_reopens_the_item(built, page, browser, write):
    folder = built(ties("p", "q", "r"))
    for name, keys in {"ana": "11", "ben": "j21"}.items():
        with browser.new_context() as context:
            own = context.new_page()
            visit(own, folder)
            press(own, *keys)
            write(f"content/ensembles/study/rulings/{name}.csv", download(own).encode())
    visit(page, built())
    assert rulings_in(page) == {"p": "x", "q": None, "r": "x"}
    press(page, "2")
    write("content/ensembles/study/rulings/cy.csv", download(page).encode())
    visit(page, built(strict=True))
    assert rulings_in(page) == {"p": "x", "q": "y", "r": "x"}


def test_a_card_marks_votes_that_do_not_decide_and_says_how_to_add_text(built, page):
    visit(page, built(ties("q") + "q,h1,y\nq,h2,y\nq,h3,y\n", "humans: [h1, h2, h3]"))
    labels = [" ".join(text.split()) for text in page.locator(".case fieldset label").all_inner_texts()]
    assert labels[:2] == ["1 x · 1 vote", "2 y · 1 vote, 3 not deciding"]
    assert "items.csv" in page.inner_text("#review .callout")


def test_text_like_a_formula_is_inert_in_the_file_and_reads_back_exactly(built, page):
    items = ["=SUM(A1)", "''=quoted", 'a "b", c; d', "@é</script>", "007"]
    note = '+1, "so"\nsay é'
    folder = built(ties(*items, labels=("-low", "=high")))
    visit(page, folder)
    page.fill(".current textarea", note)
    press(page, "Escape", *"11111")
    rulings = download(page)
    assert not [cell for row in rows_of(rulings) for cell in row if cell.startswith(tuple("=+-@"))]

    built(rulings=rulings, strict=True)
    page.reload()
    assert sorted(page.locator(".case h3").all_inner_texts()) == sorted(items)
    assert page.locator(".case textarea").first.input_value() == note
    assert page.locator(".case .status").all_inner_texts() == ["in the project"] * 5
    assert panel(folder)["unresolved"] == 0


def test_someone_elses_ruling_does_not_erase_a_draft_and_the_page_names_the_conflict(built, page):
    visit(page, built(ties("p", "q")))
    press(page, "1", "1")
    built(rulings="item,label\np,y\n")
    page.reload()
    assert page.inner_text("#review-notice").endswith(": p.")
    assert decided(page) == [["p", "x"], ["q", "x"]]


def test_a_change_of_mind_after_a_download_outlives_the_rebuild(built, page):
    visit(page, built(ties("p")))
    press(page, "1")
    rulings = download(page)
    press(page, "2")
    built(rulings=rulings)
    page.reload()
    assert rows_of(download(page))[0][:2] == ["p", "y"]


def test_two_tabs_and_two_criteria_share_one_download(built, page):
    site = built("item,judge,label,criterion\nq,a,x,tone\nq,b,y,tone\nq,a,x,facts\nq,b,y,facts\n").parent
    facts, tone = sorted(path.parent for path in site.glob("*/review.html"))
    other = page.context.new_page()
    visit(page, facts)
    visit(other, tone)
    press(other, "2")
    page.get_by_text("1 not downloaded").wait_for()
    press(page, "1")
    assert sorted((row[5], row[1]) for row in rows_of(download(page))) == [("facts", "x"), ("tone", "y")]


def test_a_long_scale_has_keys_for_the_labels_in_play_and_a_menu_for_the_rest(built, page):
    visit(page, built(ties("p"), f"labels: [{', '.join('mnopqrstuvwxy')}]"))
    assert page.locator("[type=radio]").count() == 2
    press(page, "o", "ArrowDown", "Escape")
    page.reload()
    assert page.input_value("select") == '["m",""]'
    assert rows_of(download(page))[0][:2] == ["p", "m"]


def test_without_storage_the_page_warns_and_still_downloads(built, page):
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); };")
    visit(page, built(ties("p", "q")))
    assert "keeps nothing" in page.inner_text("#review-notice")
    press(page, "1", "2")
    assert [row[:2] for row in rows_of(download(page))] == [["p", "x"], ["q", "y"]]


def test_all_the_evidence_is_there_with_scripts_off_but_not_the_truth_of_a_tie(built, browser):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        visit(page, built(VOTES))
        text = page.inner_text("main")
        assert all(row[4] in text and row[5] in text for row in rows_of(VOTES))
        assert "Download" not in text
        assert "truth" not in page.inner_text("#ruling-first")
        assert "the truth now" in page.inner_text("#correction-suspect")


def test_the_review_page_is_accessible(built, page):
    visit(page, built(VOTES))
    # To preload, axe would fetch the stylesheets, which the page's policy forbids.
    audit = Axe().run(page, options={"preload": False, "resultTypes": ["violations"]})
    assert [each["id"] for each in audit.response["violations"]] == []


def test_a_study_that_publishes_only_figures_is_reviewed_in_the_private_build(built, tmp_path):
    folder = built(VOTES, "publish: figures", rulings="item,label,note\nfirst,right,A private remark\n")
    published = "".join(path.read_text("utf-8") for path in folder.parent.parent.rglob("*.*"))
    assert not (folder / "review.html").exists()
    assert not [text for text in ("A private remark", "The year fits", "Who wrote it") if text in published]
    private = built(output=tmp_path / "private", private=True)
    assert "A private remark" in (private / "review.html").read_text("utf-8")


@pytest.mark.parametrize(("items", "rationale"), [(60, "<é> " * 4000), (700, "")], ids=["long", "many"])
def test_a_long_queue_stays_under_two_megabytes_and_says_what_is_left(built, items, rationale):
    rows = [
        (f"q{item}", judge, judge, rationale)
        for item in range(items)
        for judge in "abcdefghi"[: 2 if rationale else 9]
    ]
    page = built(as_csv([("item", "judge", "label", "rationale"), *rows])) / "review.html"
    assert page.stat().st_size < 2_000_000
    assert f"of {items}; the next build brings more" in page.read_text("utf-8")
