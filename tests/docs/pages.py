"""The docs' pages, and the code blocks in them."""

import re

from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def blocks(page, language):
    return [
        text for kind, text in BLOCK.findall((ROOT / "docs" / page).read_text("utf-8")) if kind == language
    ]
