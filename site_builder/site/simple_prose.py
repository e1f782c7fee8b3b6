"""A short cut past Markdown, which is slow, for paragraphs of words with at most code, bold and italics.

It takes only text that can be read in one way, and the tests hold it to Markdown's own answer.
"""

import re

from markupsafe import Markup, escape

_QUIET = r"[^\n\t\r\\`*_\[\]<>&|#\x00\x02\x03]"
_PLAIN_LINE = rf"[^\W\d_]{_QUIET}*+"
_PLAIN_PARAGRAPH = re.compile(rf"{_PLAIN_LINE}(?:(?<! )\n{_PLAIN_LINE})*+")
_CODE = r"`(?!\s)[^\n\t\r\\`\x00\x02\x03]+(?<!\s)`"
_STRESSED = rf"(?=[^\W_]){_QUIET}+(?<=[^\W_])"
# A span stands between spaces or punctuation, and holds no other span.
_SPAN = re.compile(rf"(?<![^ \n(])({_CODE}|\*\*{_STRESSED}\*\*|\*{_STRESSED}\*)(?![^ \n.,;:!?)])")


def simple_prose(text: str) -> Markup | None:
    """The text as HTML, or None if it needs Markdown."""
    paragraphs = []
    for paragraph in text.strip("\n").split("\n\n"):
        pieces = _SPAN.split(paragraph)
        if not _PLAIN_PARAGRAPH.fullmatch("a".join(pieces[::2])):
            return None
        html = (_span(piece) if place % 2 else escape(piece) for place, piece in enumerate(pieces))
        paragraphs.append(f"<p>{''.join(html)}</p>")
    return Markup("\n".join(paragraphs))


def _span(span: str) -> str:
    tag = "code" if span[0] == "`" else "strong" if span[1] == "*" else "em"
    return f"<{tag}>{escape(span.strip(span[0]))}</{tag}>"
