"""Finds, checks and rewrites the links and ids in rendered HTML."""

import html
import re
from collections.abc import Callable, Container, Iterator, Mapping
from urllib.parse import unquote

from site_builder.site import addresses

# Users' text is escaped, so every < opens a template's tag, and attribute values are double-quoted.
_REFERRING = "id|href|src|for|list|headers|aria-labelledby|aria-describedby|data-filters"
_TAG = re.compile(rf'<[a-zA-Z][\w-]*+(?=\s)(?=[^<]*? (?:{_REFERRING})=")(?:[^>"]|"[^"]*")*+>')
_ATTRIBUTE = re.compile(r'\s([\w-]+)="([^"]*)"')


def attributes(markup: str) -> Iterator[tuple[str, str]]:
    """The (name, value) of every attribute of each tag that has an id, a link or a reference to an id."""
    for tag in _TAG.findall(markup):
        for name, value in _ATTRIBUTE.findall(tag):
            yield name, html.unescape(value)


def rewrite(markup: str, change: Callable[[str, str], Mapping[str, str] | None]) -> str:
    """Rewrite the attributes that `attributes` finds.

    `change(name, value)` returns the attributes to put in its place, or None to keep it.
    """

    def attribute(found: re.Match[str]) -> str:
        changed = change(found[1], html.unescape(found[2]))
        if changed is None:
            return found[0]
        return "".join(f' {name}="{html.escape(value)}"' for name, value in changed.items())

    return _TAG.sub(lambda tag: _ATTRIBUTE.sub(attribute, tag[0]), markup)


def target(origin: str, href: str) -> tuple[str, str] | None:
    """Like `addresses.resolved`, but with percent-encoding decoded."""
    found = addresses.resolved(origin, href)
    return found and (unquote(found[0]), unquote(found[1]))


def broken_links(bodies: Mapping[str, str], files: Container[str]) -> Iterator[tuple[str, str]]:
    """The (page path, href) of each link to a file or an id that does not exist in the site."""
    found = {path: list(attributes(markup)) for path, markup in bodies.items()}
    ids = {path: {value for name, value in pairs if name == "id"} for path, pairs in found.items()}
    for path, pairs in found.items():
        for href in dict.fromkeys(value for name, value in pairs if name in ("href", "src")):
            if destination := target(path, href):
                file, fragment = destination
                if file not in files or (fragment and file in ids and fragment not in ids[file]):
                    yield path, href
