"""Each kind of page works for everybody: with a screen reader, on a phone, without scripts, on paper."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from site_builder.core.problems import Problems
from site_builder.project import load_project
from site_builder.project.results import evaluate
from site_builder.site.site import Site
from site_builder.site.theme import Theme

OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


@pytest.fixture(scope="module")
def kinds_of_page(example, example_site):
    """The largest page of each template."""
    site = Site(evaluate(load_project(example.parent, Problems()), Problems()), Theme())
    by_size = sorted(site.pages.values(), key=lambda page: (example_site / page.path).stat().st_size)
    return [
        example_site / path for path in ("404.html", *{page.template: page.path for page in by_size}.values())
    ]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing(browser, kinds_of_page, scheme):
    found = []
    with browser.new_context(color_scheme=scheme, bypass_csp=True) as context:
        page = context.new_page()
        for path in kinds_of_page:
            page.goto(path.as_uri())
            violations = Axe().run(page).response["violations"]
            found += [(path.parts[-2:], v["id"], v["nodes"][0]["html"][:200]) for v in violations]
    assert found == []


def overflowing(page, paths):
    for path in paths:
        page.goto(path.as_uri())
        if page.evaluate(OVERFLOW) > 0:
            yield path.parts[-2:]


def test_no_page_is_wider_than_a_phone_or_than_a4_in_print(page, example_site):
    too_wide = []
    for path in sorted(example_site.rglob("*.html")):
        page.goto(path.as_uri())
        for media, width in (("screen", 375), ("print", round((210 - 2 * 14) / 25.4 * 96))):
            page.emulate_media(media=media)
            page.set_viewport_size({"width": width, "height": 700})
            too_wide += [(media, *path.parts[-2:])] if page.evaluate(OVERFLOW) > 0 else []
    assert too_wide == []


def test_scripts_add_no_figure_and_no_heading(browser, page, kinds_of_page):
    """The item explorer is the exception: without scripts its first rows and its CSV stand for it."""
    content = "main :is(h1, h2, h3, td, dd):not(.explorer *)"
    with browser.new_context(java_script_enabled=False) as context:
        bare = context.new_page()
        for path in kinds_of_page:
            page.goto(path.as_uri())
            bare.goto(path.as_uri())
            shown = set(page.locator(content).filter(visible=True).all_text_contents())
            assert shown <= set(bare.locator(content).filter(visible=True).all_text_contents()), path


def test_the_first_tab_stop_skips_to_the_content(page, example_site):
    page.goto((example_site / "leaderboard.html").as_uri())
    for key in ("Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    assert page.evaluate("document.activeElement.closest('main') !== null")
