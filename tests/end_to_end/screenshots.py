"""Remakes the README's picture from the example: `python -m tests.end_to_end.screenshots`."""

import tempfile

from PIL import Image
from playwright.sync_api import sync_playwright

from site_builder import build
from tests.conftest import ROOT, find_chromium

PAGE = "ensembles/answer-grading/index.html"
PICTURE = ROOT / "docs" / "images" / "overview.png"


def main():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        site = build(ROOT, folder).index.parent
        browser = playwright.chromium.launch(executable_path=find_chromium())
        page = browser.new_page(viewport={"width": 1200, "height": 900}, device_scale_factor=1.5)
        page.goto((site / PAGE).as_uri())
        top, last = (
            page.locator("main .kicker").first.bounding_box()["y"] - 16,
            page.locator(".figures").first.bounding_box(),
        )
        page.screenshot(
            path=PICTURE,
            clip={"x": 0, "y": top, "width": 1200, "height": last["y"] + last["height"] + 16 - top},
        )
        Image.open(PICTURE).quantize(128).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
