"""Each count leads to exactly its items, in the site and in a one-file report. The votes are made up."""

import csv
import random
import re
from collections import Counter

import pytest
from playwright.sync_api import expect

from site_builder import build, report
from site_builder.site import one_file
from site_builder.site.ensembles import explorer

JUDGES = ["Ada 1", "b&c", "third/one", "d"]
LABELS = ["pass", "Fail", "<unsure>"]


def made_up(count=120):
    """An item's truth, slice and votes. A vote of None is not given, and one of "" failed."""
    draw, items = random.Random(4), {}
    for number in range(count):
        truth = draw.choice(LABELS)
        votes = {j: truth if draw.random() < 0.6 else draw.choice([*LABELS, "", None]) for j in JUDGES[1:]}
        votes[JUDGES[0]] = truth if draw.random() < 0.8 else draw.choice(LABELS)
        items[f"q{number}"] = (truth if number % 10 else "", "odd" if number % 2 else "Even ones", votes)
    return items


ITEMS = made_up()


def write_votes(path):
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["item", "truth", "slice", "question", "judge", "label", "rationale"])
        for item, (truth, part, votes) in ITEMS.items():
            rows.writerows(
                [item, truth, part, f"Café {item}?\n@home.org </script>", judge, vote, f"{judge} on {item}!"]
                for judge, vote in votes.items()
                if vote is not None
            )
    return path


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    """The study's folder in a site, and its report, both with many chunks."""
    root = tmp_path_factory.mktemp("explorer")
    (folder := root / "content/ensembles/study").mkdir(parents=True)
    (root / "content/site.yaml").write_text("title: Board", "utf-8")
    (folder / "ensemble.yaml").write_text("title: Study", "utf-8")
    votes = write_votes(folder / "votes.csv")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(explorer, "_CHUNK", 1_500)
        return build(root).index.parent / "ensembles/study", report(votes).save(root / "report.html")


@pytest.fixture(params=["site", "report"])
def tab(request, outputs, page):
    """tab("Judges") opens that tab of the study, and gives the element that holds it."""

    def opened(name):
        page.goto((outputs[0] / "index.html" if request.param == "site" else outputs[1]).as_uri())
        page.get_by_role("link", name=name, exact=True).filter(visible=True).last.click()
        return page.locator("main" if request.param == "site" else ".part:not(.other-part, .print-only)")

    return opened


def settled(page):
    expect(page.locator(".explorer")).to_be_visible()
    expect(page.locator(".explorer")).to_have_attribute("aria-busy", "false")


def listed(page, count):
    """The ids on all the explorer's pages, once it says that there are `count`."""
    expect(page.locator(".explorer output")).to_have_text(re.compile(rf"^{count} (of|items)"))
    found = []
    while True:
        settled(page)
        found += page.locator(".item h3").all_inner_texts()
        more = page.get_by_role("button", name="Next")
        if not more.is_visible() or more.is_disabled():
            return sorted(found)
        first = page.locator(".item h3").first.inner_text()
        more.click()
        expect(page.locator(".item h3").first).not_to_have_text(first)


def where(test):
    return sorted(item for item, (truth, part, votes) in ITEMS.items() if test(truth, part, votes))


def leads_to(page, link, expected):
    link.click()
    assert listed(page, len(expected)) == expected
    page.reload()
    expect(page.locator(".explorer output")).to_have_text(f"{len(expected)} of 120 items")


def test_a_kappa_cell_leads_to_the_items_on_which_its_pair_differs(page, tab):
    row = tab("Agreement").locator(".matrix tbody tr").filter(has_text="b&c")
    a, b = "b&c", row.page.locator(".matrix thead th").filter(visible=True).last.inner_text()
    leads_to(page, row.locator("td a").last, where(lambda _, __, v: v[a] and v[b] and v[a] != v[b]))


def test_a_confusion_cell_leads_to_its_items(page, tab):
    table = tab("Judges").locator(".crosstabs table").filter(has=page.locator("caption", has_text="b&c"))
    column = table.locator("thead th").all_inner_texts().index("<unsure>") - 1
    cell = table.locator("tbody tr").filter(has_text="Fail").locator("td").nth(column)
    expected = where(lambda truth, _, votes: (truth, votes["b&c"]) == ("Fail", "<unsure>"))
    assert cell.inner_text() == str(len(expected))
    leads_to(page, cell.locator("a"), expected)


def test_a_count_of_misses_leads_to_its_items_and_back(page, tab):
    link = tab("Overview").locator(".first-judges tr").filter(has_text="third/one").locator("td a").first
    expected = where(lambda truth, _, votes: truth and votes["third/one"] not in (truth, None))
    assert link.inner_text() == str(len(expected))
    leads_to(page, link, expected)


def test_every_linked_count_is_the_number_of_items_that_it_leads_to(page, outputs):
    counts = {}
    for name in ("index", "judges", "agreement", "policies"):
        page.goto((outputs[0] / f"{name}.html").as_uri())
        links = "main :not(.matrix td) > a[href^='items.html?']"
        for href, text in page.eval_on_selector_all(links, "all => all.map(a => [a.href, a.textContent])"):
            if found := re.match(r"\d+", text):
                counts[href.partition("?")[2]] = int(found[0])
    kinds = Counter(re.search(r"show=([a-z]+)|$", query)[1] for query in counts)
    assert {"miss", "failed", "tie", "unresolved", "disputed", "flip", "open", None} <= set(kinds)
    page.goto((outputs[0] / "items.html").as_uri())
    shown = page.evaluate(
        """async (queries) => {
          const counts = {}, root = document.querySelector(".explorer");
          for (const query of queries) {
            history.replaceState(null, "", `?${query}`);
            dispatchEvent(new PopStateEvent("popstate"));
            do await new Promise((next) => setTimeout(next)); while (root.ariaBusy !== "false");
            counts[query] = parseInt(root.querySelector("output").textContent);
          }
          return counts;
        }""",
        list(counts),
    )
    assert shown == counts


def test_filters_reach_the_address_and_back_undoes_them(page, tab):
    tab("Items")
    assert listed(page, 120) == sorted(ITEMS)
    page.locator("[name=slice]").select_option("Even ones")
    page.locator("[name=truth]").select_option("pass")
    expected = where(lambda truth, part, _: (truth, part) == ("pass", "Even ones"))
    assert listed(page, len(expected)) == expected
    page.go_back()
    assert len(listed(page, 60)) == 60


@pytest.mark.parametrize(("text", "expected"), [("cafe q17?", ["q17"]), ("ADA 1 on q5!", ["q5"]), ("zz", [])])
def test_text_is_found_in_items_and_rationales(page, tab, text, expected):
    tab("Items")
    page.locator(".explorer [name=q]").fill(text)
    assert listed(page, len(expected)) == expected
    for item in expected:
        card = page.locator(".item").inner_text()
        assert f"Café {item}?\n@home.org </script>" in card
        assert all(f"{j}: {j} on {item}!" in card for j, vote in ITEMS[item][2].items() if vote is not None)


def test_a_filter_that_names_nothing_says_so(page, outputs):
    page.goto(f"{(outputs[0] / 'items.html').as_uri()}?judge=gone")
    expect(page.locator(".explorer .callout")).to_contain_text("ignored: judge")


def test_the_first_page_loads_only_its_own_chunks(page, outputs):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto((outputs[0] / "items.html").as_uri())
    settled(page)
    assert 0 < sum("/items/" in url for url in asked) < len(list((outputs[0] / "items").iterdir())) / 2


def test_a_report_without_room_for_every_item_says_so(page, tmp_path, monkeypatch):
    monkeypatch.setattr(explorer, "_CHUNK", 1_500)
    monkeypatch.setattr(one_file, "_MAX_BYTES", 4_000)
    page.goto(report(write_votes(tmp_path / "votes.csv")).save(tmp_path / "small.html").as_uri())
    page.get_by_role("link", name="Items", exact=True).first.click()
    expect(page.locator(".explorer .callout")).to_contain_text("most disputed of the 120 items")


def test_the_truth_of_an_open_tie_is_shown_only_on_request(page, outputs):
    page.goto(f"{(outputs[0] / 'items.html').as_uri()}?show=unresolved")
    card = page.locator(".item").filter(has=page.get_by_role("button")).first
    item = card.locator("h3").inner_text()
    assert card.locator(".good, .bad").count() == 0
    card.get_by_role("button").click()
    expect(page.locator(f"[data-item={item}] .item-fact").first).to_have_text(f"Truth {ITEMS[item][0]}")


def test_without_scripts_there_are_the_first_rows_and_the_csv(browser, outputs):
    with browser.new_context(java_script_enabled=False) as context:
        (page := context.new_page()).goto((outputs[0] / "items.html").as_uri())
        assert page.locator("#items tbody tr").filter(visible=True).count() == 15
    with (outputs[0] / "items.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    # The truth of an open tie is kept from whoever rules on it.
    awaiting = {row["Item"] for row in rows if row["Outcome"] == "unresolved"}
    assert {row["Item"]: row["Truth"] for row in rows} == {
        item: "" if item in awaiting else truth for item, (truth, *_) in ITEMS.items()
    }
