"""The example in a real browser, as people use it."""

import functools
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urldefrag

import pytest
from playwright.sync_api import expect


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def hosted(folder, handler=QuietFiles):
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


@pytest.fixture(params=["disk", "sub-path"])
def root(request, example_site):
    if request.param == "disk":
        yield example_site.as_uri() + "/"
    else:
        with hosted(example_site.parent.parent) as address:
            yield address + "some/sub-path/"


def test_every_link_leads_somewhere_and_no_request_leaves_the_site(page, root, example_site):
    requested, failed = [], []
    page.on("request", lambda request: requested.append(request.url))
    # The icon is fetched after the page has loaded, so moving on can cut it off.
    page.on("requestfailed", lambda request: "ABORTED" in request.failure or failed.append(request.url))
    page.on("response", lambda response: response.status < 400 or failed.append(response.url))
    ids, links, waiting = {}, set(), ["index.html"]
    while waiting:
        path = waiting.pop()
        if path in ids:
            continue
        page.goto(root + path)
        found, ids[path] = page.evaluate(
            "[[...document.links].map(a => [a.getAttribute('href'), a.href]),"
            " [...document.querySelectorAll('[id]')].map(e => e.id)]"
        )
        assert len(ids[path]) == len(set(ids[path])), f"{path} repeats an id"
        for written, address in found:
            if not written.startswith(("http://", "https://", "data:", "blob:")):
                assert address.startswith(root), f"{written} on {path} leaves the site"
                link = urldefrag(address.removeprefix(root))
                links.add(link)
                waiting += [link.url] if link.url.endswith(".html") else []
    assert [link for link in links if not (example_site / link.url.partition("?")[0]).is_file()] == []
    assert [link for link in links if link.fragment and link.fragment not in ids[link.url]] == []
    assert [url for url in requested if not url.startswith((root, "data:"))] == failed == []
    built = {path.relative_to(example_site).as_posix() for path in example_site.rglob("*.html")}
    assert built - ids.keys() == {"404.html"}


def column(table, number):
    return [
        text.split("\n")[0].strip()
        for text in table.locator(f"tbody tr > :nth-child({number})").all_inner_texts()
    ]


def test_a_table_sorts_by_keyboard_with_unknowns_last_either_way(page, example_site):
    page.goto((example_site / "leaderboard.html").as_uri() + "#overview")
    table = page.locator("table[id^=overview]").filter(has_text="short answers").first
    number = next(
        n for n, text in enumerate(table.locator("thead th").all_inner_texts(), 1) if "short answers" in text
    )
    button = table.locator("thead th").nth(number - 1).get_by_role("button")
    button.press("Enter")
    assert column(table, number)[:4] == ["13/64", "24/64", "38/64", "not entered"]
    button.press("Enter")
    assert column(table, number)[:4] == ["38/64", "24/64", "13/64", "not entered"]


def test_a_filter_lives_in_the_address(page, example_site):
    page.goto((example_site / "studies.html").as_uri())
    page.get_by_label("Kind").select_option("Calibration drill")
    assert "kind=Calibration" in page.url
    page.reload()
    assert page.locator(".study-rows a:visible").evaluate_all(
        "all => all.map(a => a.getAttribute('href'))"
    ) == ["drills/triage/index.html"]


def test_search_finds_a_word_in_a_pages_body(page, root):
    page.goto(root + "drills/triage/index.html")
    page.get_by_role("searchbox").fill("T08 HELADER")
    page.get_by_role("searchbox").press("Enter")
    first = page.locator("#search-results a").first
    expect(first).to_be_visible()
    first.click()
    expect(page.locator("main")).to_contain_text("T08")
    page.goto(root + "search.html?q=zzzzqq")
    expect(page.locator("#search-count")).to_contain_text("No page matches")
