"""Converts a report's HTML to Markdown, so that the two formats always have the same content."""

import re
from collections.abc import Sequence
from typing import Any

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from site_builder.project.results import Results
from site_builder.site.renderer import Body

_OMITTED = (
    "svg, img, form.filters, button, noscript, [hidden], [aria-hidden=true], .download, .screen-only, .plot, "
    ".forest"
)
_SPECIAL = re.compile(r"[\\`*\[\]<>|~{}$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_LINE_OPENER = re.compile(r"^(\s*\d*)((?<=\d)[.)](?=\s|$)|(?<!\d)[#+=-])", re.MULTILINE)


def escaped(text: str) -> str:
    """Escape text so that neither Markdown nor a site generator's templating treats any of it as markup."""
    return _LINE_OPENER.sub(r"\1\\\2", _SPECIAL.sub(_escape_match, text))


def _escape_match(match: re.Match[str]) -> str:
    # Some Markdown dialects ignore a backslash before these characters, but all accept entities.
    return {"<": "&lt;", ">": "&gt;", "&": "&amp;"}.get(match[0], f"\\{match[0]}")


class _Converter(MarkdownConverter):
    def escape(self, text: str, parent_tags: set[str]) -> str:
        return escaped(text)

    def convert_a(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        address = str(el.get("href", ""))
        return f"[{text}]({address})" if re.fullmatch(r"https?://[^\s<>()|]+", address) else text

    def convert_code(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "pre" in parent_tags:
            return text
        code = " ".join(el.get_text().split())
        return escaped(code) if re.search(r"[`|<{]", code) or not code else f"`{code}`"

    convert_kbd = convert_code

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", el.get_text()))])
        return f"\n\n{fence}\n{el.get_text().strip(chr(10))}\n{fence}\n\n"

    def convert_small(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f" ({text.strip()})" if text.strip() else ""

    def convert_span(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"({text})" if "mark" in el.get_attribute_list("class") else text

    def convert_dt(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        term = " ".join(text.split())
        return f"\n- **{term}{'' if term.endswith('?') else ':'}**"

    def convert_dd(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f" {' '.join(text.split())}"

    def convert_summary(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"\n\n**{' '.join(text.split())}**\n\n"

    convert_caption = convert_summary

    def convert_table(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        rows = [row.find_all(["th", "td"], recursive=False) for row in el.find_all("tr")]
        if not rows:
            return ""
        lines = [[text for cell in row for text in self._cell(cell)] for row in rows]
        rule = [
            "--:" if "num" in cell.get_attribute_list("class") else "---"
            for cell in rows[0]
            for _ in range(_span(cell))
        ]
        caption = f"**{self._cell(el.caption)[0]}**\n\n" if el.caption else ""
        return (
            f"\n\n{caption}"
            + "".join(f"| {' | '.join(line)} |\n" for line in [lines[0], rule, *lines[1:]])
            + "\n"
        )

    def _cell(self, cell: Tag) -> list[str]:
        converter: Any = self
        text = "".join(converter.process_element(child, parent_tags={"_inline"}) for child in cell.children)
        return [" ".join(text.split()), *[""] * (_span(cell) - 1)]


def _span(cell: Tag) -> int:
    return int(str(cell.get("colspan", "1")))


def as_markdown(bodies: Sequence[Body], results: Results) -> str:
    parts = []
    for body in bodies:
        soup = BeautifulSoup(results.publishable(body.html), "html.parser")
        for element in soup.select(_OMITTED):
            element.decompose()
        text = _Converter(heading_style="atx", bullets="-").convert_soup(soup)
        title, lead = (
            escaped(" ".join(results.publishable(t).split())) for t in (body.page.title, body.page.lead)
        )
        parts += [f"# {title}", lead, text.strip()]
    parts.append(f"Every figure is computed by Judgeboard from content `{results.content_hash}`.")
    return "\n\n".join(filter(None, parts)) + "\n"
