"""The home page, the leaderboard, search and the 404 page in a browser, on a made-up project."""

from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from site_builder import build
from tests.end_to_end.test_browsing import QuietFiles, column, hosted

# Of 40 items, each judge gets this many wrong.
WRONG = {"gpt": 2, "gpt-mini": 10, "other": 6, "human1": 4}


def votes(*, truth=True):
    lines = [",".join(["item", *["truth"] * truth, *WRONG])]
    for item in range(40):
        right, wrong = ("yes", "no") if item % 2 else ("no", "yes")
        labels = [wrong if (item + 9 * n) % 40 < misses else right for n, misses in enumerate(WRONG.values())]
        lines.append(",".join([f"case-{item:03}", *[right] * truth, *labels]))
    return "\n".join(lines)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("board")
    files = {
        "site.yaml": "title: Board",
        "auditors.yaml": "gpt: {kind: model, name: The big one}\ngpt-mini: {kind: model}",
        "ensembles/a-no-truth/ensemble.yaml": "title: No truth",
        "ensembles/a-no-truth/votes.csv": votes(truth=False).replace("human1", "third"),
        "pages/long.md": "---\ntitle: Long\n---\n"
        + "".join(f"## Part {n}\n\n{' '.join(f'word{n}x{k}' for k in range(200))}\n\n" for n in range(30)),
    }
    for week in (2, 10):
        files[f"ensembles/week-{week}/ensemble.yaml"] = f"title: Week {week}\nhumans: [human1]"
        files[f"ensembles/week-{week}/votes.csv"] = votes()
    for name, text in files.items():
        path = root / "content" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return build(root, root / "host" / "sub").index.parent


def visit(page, site, path):
    page.goto(f"{site.as_uri()}/{path}")


def names(page):
    return page.locator(".board:visible tbody th:visible").all_inner_texts()


def test_home_gives_each_study_a_status_and_a_drawn_interval_in_natural_order(page, site):
    visit(page, site, "index.html")
    rows = page.locator(".study-rows > li")
    assert rows.locator("h3").all_inner_texts() == ["No truth", "Week 2", "Week 10"]
    assert rows.locator(".status").count() == rows.locator("svg path.stroke-accent").count() == 3
    expect(rows.nth(0)).to_contain_text("Fleiss' kappa")
    expect(rows.nth(1)).to_contain_text("baseline 50%")


def test_one_board_shows_at_a_time_and_the_unranked_come_last(page, site):
    visit(page, site, "leaderboard.html")
    assert page.locator("h2:visible").all_inner_texts() == ["Week 2", "Not ranked"]
    expect(page.locator(".unranked")).to_contain_text("No truth. It has no true labels")
    page.locator(".board-list a", has_text="Week 10").press("Enter")
    expect(page.locator(".board:visible h2")).to_have_text("Week 10")
    expect(page.locator(".board-list [aria-current=true]")).to_contain_text("Week 10")


def test_the_board_its_sort_and_its_filter_survive_reload_and_back(page, site):
    visit(page, site, "leaderboard.html#ensembles-week-10")
    rank = page.locator(".board:visible thead th", has_text="Rank").first
    for _ in range(2):
        rank.click(position={"x": 12, "y": rank.bounding_box()["height"] - 14})
    page.select_option("select[name=kind]", "model")
    chosen = ["gpt-mini", "The big one"]
    assert names(page) == chosen
    page.reload()
    assert names(page) == chosen
    page.get_by_role("link", name="gpt-mini", exact=True).click()
    page.wait_for_url("**/auditors/gpt-mini.html")
    page.go_back()
    assert names(page) == chosen

    page.locator(".board-list a", has_text="Week 2").click()
    page.select_option("select[name=kind]", "not stated")
    assert names(page) == ["other"]
    page.go_back()
    expect(page.locator(".board:visible h2")).to_have_text("Week 10")
    assert names(page) == chosen
    expect(page.locator("output")).to_have_text("2 of 4 auditors shown")


def test_a_headings_definition_is_still_a_link(page, site):
    visit(page, site, "leaderboard.html")
    page.get_by_role("link", name="What “Rank” means").click()
    page.wait_for_url("**/methods.html#rank")


def test_levels_sort_from_best_to_worst(page, example_site):
    visit(page, example_site, "leaderboard.html?sort.board-suites-helader=level#suites-helader")
    table = page.locator("#board-suites-helader")
    number = table.locator("thead th").all_text_contents().index("Level") + 1
    assert list(dict.fromkeys(column(table, number))) == ["full", "partial", "not conformant"]


def test_unlisted_people_of_one_name_are_kept_apart(page, site):
    visit(page, site, "leaderboard.html#overview")
    assert names(page) == ["gpt-mini", "other", "The big one"]
    visit(page, site, "leaderboard.html#ensembles-week-10")
    page.get_by_role("link", name="human1", exact=True).click()
    assert page.locator("#results tbody th a").all_inner_texts() == ["Week 10"]
    visit(page, site, "auditors/human1.html")
    assert page.locator("main > ul a").all_inner_texts() == ["human1 in Week 2", "human1 in Week 10"]


def test_on_a_phone_the_name_and_score_are_in_view_and_the_name_stays(page, site):
    page.set_viewport_size({"width": 390, "height": 800})
    visit(page, site, "leaderboard.html")
    frame = page.locator(".board:visible .frame")
    name, score = (frame.locator("tbody tr").first.locator(cell) for cell in ("th", "th + td"))
    box = score.bounding_box()
    assert box["x"] + box["width"] <= 390 - 16
    expect(frame).to_contain_class("has-more")
    frame.evaluate("frame => frame.scrollLeft = frame.scrollWidth")
    expect(frame).not_to_contain_class("has-more")
    assert name.bounding_box()["x"] == pytest.approx(16, abs=1)


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("gpt", "auditors/gpt.html"),
        ("kappa", "methods.html#"),
        ("Cohen’s", "methods.html#cohens-kappa"),
        ("CASE-039", "ensembles/a-no-truth/"),
        ("word29x199", "pages/long.html"),
    ],
)
def test_search_puts_the_thing_named_first(page, site, query, first):
    visit(page, site, "search.html")
    page.get_by_role("searchbox").fill(query)
    assert page.locator("#search-results a").first.get_attribute("href").startswith(first)


def test_search_finds_a_proposal_by_its_id(page, example_site):
    visit(page, example_site, "search.html?q=whole-range")
    assert page.locator("#search-results a").first.get_attribute("href") == "proposals/whole-range.html"


def test_a_long_page_keeps_its_jump_links(page, site):
    visit(page, site, "pages/long.html")
    page.get_by_text("On this page: 30 sections").click()
    page.get_by_role("link", name="Part 29").click()
    expect(page.get_by_role("heading", name="Part 29")).to_be_in_viewport()


@pytest.mark.parametrize("prefix", ["", "sub/"])
def test_the_404_page_leads_home_from_any_folder(page, site, prefix):
    class Host(QuietFiles):
        def send_error(self, code, *_):
            self.send_response(code)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write((site / "404.html").read_bytes())

    with hosted(site.parent if prefix else site, Host) as address:
        page.goto(f"{address}{prefix}no/such/page.html")
        home = page.get_by_role("link", name="Go to the home page")
        expect(home).to_have_attribute("href", f"{address}{prefix}index.html")
        home.click()
        expect(page.locator("h1")).to_have_text("Board")


def test_a_claim_is_copied_and_two_suites_badges_have_two_names(page, example_site):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit(page, example_site, "auditors/helader-1.3.html")
    page.get_by_role("button", name="Copy").first.click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").startswith("Partial conformance: passes 9 of 11")
    saved = {}
    for link in page.get_by_role("link", name="Badge (SVG)").all():
        with page.expect_download() as download:
            link.click()
        saved[download.value.suggested_filename] = ElementTree.parse(download.value.path()).getroot()[0].text
    assert "9/11" in saved["helader-helader-1.3.svg"]
    assert "15/20" in saved["helader-extension-helader-1.3.svg"]
