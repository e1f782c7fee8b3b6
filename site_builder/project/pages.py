"""Loads the standalone Markdown pages in `content/pages/`."""

import re
from dataclasses import dataclass
from pathlib import Path

from site_builder.core.documents import Model, Text, read_front_matter, validate
from site_builder.core.problems import Problems

_OPENING_HEADING = re.compile(r"\s*# +(.+)\n?")


class _FrontMatter(Model):
    title: Text | None = None
    description: Text = ""


@dataclass(frozen=True)
class FreePage:
    id: str
    title: str
    description: str
    markdown: str


def load_page(path: Path, problems: Problems) -> FreePage:
    """Read a page. Its title is from the front matter, else the opening heading, else the file name."""
    document, body, _ = read_front_matter(path, problems)
    front = validate(_FrontMatter, document)
    if not front.title and (heading := _OPENING_HEADING.match(body)):
        return FreePage(path.stem, heading[1].strip(), front.description, body[heading.end() :])
    return FreePage(path.stem, front.title or path.stem, front.description, body)
