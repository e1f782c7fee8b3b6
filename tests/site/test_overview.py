"""The overviews of suites, drills and scorings in a browser, for the example and large made-up studies."""

import re

import pytest

from site_builder import build
from tests.benchmarks.large_suite import write_suite
from tests.studies.drills.sample import keyed, save, sheet
from tests.studies.scorings.made_up import THIRD, rows, write_scoring

SCREEN = 900
CODE = re.compile(r"STRONG_AGREE|filter_score|tiebreak_|self_reported|python -m|uv run")


@pytest.fixture(scope="module")
def large_site(tmp_path_factory):
    root = tmp_path_factory.mktemp("large")

    def write(name, text):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")
        return root / name

    write_suite(root, 120, 20)
    save(root, keyed(), **{f"a-rater-with-a-long-name-{n}": sheet(copy=None) for n in range(40)})
    lines = [
        line for n in range(90) for line in rows(f"a_long_name_of_a_candidate_{n}", [3, 6, 6], third=[n % 9])
    ]
    write_scoring(write, lines, tie_break=THIRD)
    return build(root).index.parent


@pytest.fixture(scope="module")
def folders(example_site, large_site):
    kinds = ("suites", "drills", "scorings")
    found = [
        folder for site in (example_site, large_site) for kind in kinds for folder in (site / kind).iterdir()
    ]
    assert len(found) == 8
    return found


def test_an_overview_opens_with_its_verdict_and_is_at_most_three_screens(page, folders):
    page.set_viewport_size({"width": 1280, "height": SCREEN})
    for folder in folders:
        page.goto((folder / "index.html").as_uri())
        assert page.evaluate("document.documentElement.scrollHeight") <= 3 * SCREEN, folder
        step = page.locator(".verdict > div").nth(2).locator("a, code")
        assert step.bounding_box()["y"] < SCREEN - 50, folder
        assert not CODE.search(page.locator("main").inner_text()), folder


@pytest.mark.parametrize(
    ("path", "figure"),
    [
        ("suites/*/index.html", "Passed"),
        ("drills/*/index.html", "Outcome"),
        ("drills/*/key.html", "Blend"),
        ("scorings/*/ranking.html", "Composite"),
        ("scorings/*/judges.html", "Part"),
    ],
)
def test_on_a_phone_the_figure_is_whole_and_the_name_stays(page, example_site, large_site, path, figure):
    page.set_viewport_size({"width": 390, "height": 800})
    for site in (example_site, large_site):
        page.goto(next(site.glob(path)).as_uri())
        frame = page.locator(".frame").first
        box = frame.locator("thead th", has_text=figure).first.bounding_box()
        assert box["x"] + box["width"] <= 390 - 16
        frame.evaluate("frame => frame.scrollLeft = frame.scrollWidth")
        assert frame.locator("tbody th").first.bounding_box()["x"] >= 15
