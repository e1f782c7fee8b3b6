"""Remakes the README's pictures from the example: `python -m tests.end_to_end.screenshots`."""

import shutil
import tempfile

from PIL import Image
from playwright.sync_api import sync_playwright

from site_builder import build
from tests.conftest import ROOT

PICTURES = {
    "leaderboard": (
        "leaderboard.html#ensembles-answer-grading",
        ".table:has(#board-ensembles-answer-grading)",
    ),
    "kappa-matrix": ("ensembles/answer-grading/index.html", "table.matrix"),
}
MARGIN = 12


def main():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        site = build(ROOT, folder).index.parent
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1100, "height": 900})
        for name, (path, selector) in PICTURES.items():
            page.goto((site / path).as_uri())
            box = page.locator(selector).first.bounding_box()
            around = {key: value + (-MARGIN if key in "xy" else 2 * MARGIN) for key, value in box.items()}
            picture = ROOT / "docs" / "images" / f"{name}.png"
            page.screenshot(path=picture, full_page=True, clip=around)
            Image.open(picture).quantize(128).save(picture, optimize=True)


if __name__ == "__main__":
    main()
