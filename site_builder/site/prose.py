"""Markdown to safe HTML: raw HTML stays text, and nothing is fetched from outside the site."""

import re
from collections import Counter
from functools import cache
from xml.etree.ElementTree import Element

import markdown
import nh3
from markdown.extensions.fenced_code import FencedCodeExtension
from markdown.extensions.sane_lists import SaneListExtension
from markdown.extensions.tables import TableExtension
from markdown.extensions.toc import slugify_unicode
from markdown.treeprocessors import Treeprocessor
from markupsafe import Markup

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_TAGS = {"p", "br", "hr", "em", "strong", "code", "pre", "blockquote", "ul", "ol", "li", "a", "img"}
_TABLE_TAGS = {"table", "thead", "tbody", "tr", "th", "td"}
_CLEANER = nh3.Cleaner(
    tags={*_TAGS, *_TABLE_TAGS, *_HEADINGS},
    attributes={
        "a": {"href", "title"},
        "img": {"src", "alt", "title"},
        "ol": {"start"},
        "th": {"align", "scope"},
        "td": {"align"},
        **{heading: {"id"} for heading in _HEADINGS},
    },
    url_schemes={"http", "https"},
    link_rel=None,
)
_LOCAL = re.compile(r"(\.\./|\./)*\w[\w %./@-]*")
_MARKDOWN_LINK = re.compile(r"^([\w./-]+)\.md(?=#|$)")


class _Tidy(Treeprocessor):
    """Shifts headings to start at `level`, and turns remote images into links and .md links into .html."""

    level = 2
    ids = False

    def run(self, root: Element) -> None:
        self._headings([element for element in root.iter() if element.tag in _HEADINGS])
        for image in root.iter("img"):
            if not _LOCAL.fullmatch(source := image.get("src", "")):
                image.tag, image.text, image.attrib = "a", image.get("alt") or source, {"href": source}
        for link in root.iter("a"):
            link.set("href", _MARKDOWN_LINK.sub(r"\1.html", link.get("href", "")))
        for head in root.iter("th"):
            head.set("scope", "col")

    def _headings(self, headings: list[Element]) -> None:
        depths = sorted({heading.tag for heading in headings})
        taken = Counter(["main"])
        for heading in headings:
            heading.tag = f"h{min(self.level + depths.index(heading.tag), 6)}"
            if self.ids:
                name = slugify_unicode("".join(heading.itertext()), "-") or "section"
                while name in taken:
                    taken[name] += 1
                    name += f"-{taken[name]}"
                taken[name] = 1
                heading.set("id", name)


@cache
def _converter() -> tuple[markdown.Markdown, _Tidy]:
    converter = markdown.Markdown(
        extensions=[FencedCodeExtension(), SaneListExtension(), TableExtension(use_align_attribute=True)]
    )
    converter.preprocessors.deregister("html_block")
    for rule in ("html", "automail"):
        converter.inlinePatterns.deregister(rule)
    tidy = _Tidy(converter)
    converter.treeprocessors.register(tidy, "tidy", -1)
    return converter, tidy


def prose(text: str, level: int = 3, *, ids: bool = False) -> Markup:
    """Render Markdown as safe HTML with its top headings at `level`. `ids` gives each heading an id."""
    converter, tidy = _converter()
    tidy.level, tidy.ids = level, ids
    try:
        html = _CLEANER.clean(converter.reset().convert(text))
    except RecursionError:
        _converter.cache_clear()
        return Markup("<pre>{}</pre>").format(text)
    framed = html.replace("<table>", '<div class="frame" tabindex="0"><table>')
    return Markup(framed.replace("</table>", "</table></div>"))
