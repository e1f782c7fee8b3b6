"""The links of rendered pages: finding them, checking them and rewriting them."""

import html
import re
from collections.abc import Callable, Container, Iterator, Mapping
from urllib.parse import unquote

from site_builder.site import addresses

# Users' text is escaped, so a < always opens one of our tags, and values always stand in double quotes.
_REFERRING = "id|href|src|for|list|headers|aria-labelledby|aria-describedby|data-filters"
_TAG = re.compile(rf'<[a-zA-Z][\w-]*+(?=\s)(?=[^<]*? (?:{_REFERRING})=")(?:[^>"]|"[^"]*")*+>')
_ATTRIBUTE = re.compile(r'\s([\w-]+)="([^"]*)"')


def attributes(markup: str) -> Iterator[tuple[str, str]]:
    """The attributes of each tag that has an id or refers to something."""
    for tag in _TAG.findall(markup):
        for name, value in _ATTRIBUTE.findall(tag):
            yield name, html.unescape(value)


def rewrite(markup: str, change: Callable[[str, str], Mapping[str, str] | None]) -> str:
    """Replace such an attribute by those that `change` gives for it, or keep it for None."""

    def attribute(found: re.Match[str]) -> str:
        changed = change(found[1], html.unescape(found[2]))
        if changed is None:
            return found[0]
        return "".join(f' {name}="{html.escape(value)}"' for name, value in changed.items())

    return _TAG.sub(lambda tag: _ATTRIBUTE.sub(attribute, tag[0]), markup)


def target(origin: str, href: str) -> tuple[str, str] | None:
    """Like `addresses.resolved`, with percent signs decoded."""
    found = addresses.resolved(origin, href)
    return found and (unquote(found[0]), unquote(found[1]))


def broken_links(bodies: Mapping[str, str], files: Container[str]) -> Iterator[tuple[str, str]]:
    """Each page with a link on it that leads to no file of the site, or to no id in that page."""
    found = {path: list(attributes(markup)) for path, markup in bodies.items()}
    ids = {path: {value for name, value in pairs if name == "id"} for path, pairs in found.items()}
    for path, pairs in found.items():
        for href in dict.fromkeys(value for name, value in pairs if name in ("href", "src")):
            if place := target(path, href):
                file, fragment = place
                if file not in files or (fragment and file in ids and fragment not in ids[file]):
                    yield path, href
