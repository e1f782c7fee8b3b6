"""The Markdown of a card, split at its headings into the change, the expected effect and the falsifier."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from site_builder.core.problems import Location, Problems

_HEADING_OR_FENCE = re.compile(r"^ {0,3}(?:(`{3,}|~{3,}).*|(#{1,6})[ \t]+(.+))$", re.MULTILINE)
# The first that fits decides, so that "What would prove the change wrong?" is the falsifier.
_PARTS = {
    "falsifier": re.compile(r"falsif|\bprove\b.*\bwrong\b", re.IGNORECASE),
    "effect": re.compile(r"\bexpect|^(the )?effects?$", re.IGNORECASE),
    "change": re.compile(r"\b(the|proposed|what) changes?\b|^changes?$|^proposal$", re.IGNORECASE),
}
_WANTED = {
    "change": ("change", "what is to change under '## Change'"),
    "effect": ("expected effect", "what should follow under '## Expected effect'"),
    "falsifier": ("falsifier", "what would prove it wrong under '## Falsifier'"),
}


@dataclass(frozen=True)
class Body:
    """`others` are any further sections, each as its heading and its text."""

    change: str
    effect: str
    falsifier: str
    others: tuple[tuple[str, str], ...] = ()


def read_body(text: str, start: Location, problems: Problems) -> Body:
    """What stands before the first heading belongs to the change."""
    headings = list(_own_headings(text))
    ends = [*(heading.start() for heading in headings), len(text)]
    parts: dict[str, str] = {}
    others = []
    for heading, end in zip(headings, ends[1:], strict=True):
        part, said = _part_of(heading), text[heading.end() : end].strip("\n").rstrip()
        if not said:
            continue
        if part is None or part in parts:
            others.append((_title(heading), said))
        else:
            parts[part] = said
    parts["change"] = "\n\n".join(filter(None, [text[: ends[0]].strip(), parts.get("change")]))
    for part, (name, what) in _WANTED.items():
        if not parts.get(part):
            empty = next((heading.start() for heading in headings if _part_of(heading) == part), 0)
            line = start.line + text.count("\n", 0, empty) if text.strip() else 1
            problems.error(start.at(line), f"the card has no {name}", f"say {what}")
    return Body(parts["change"], parts.get("effect", ""), parts.get("falsifier", ""), tuple(others))


def _own_headings(text: str) -> Iterator[re.Match[str]]:
    """The headings at the level of the three parts. Deeper ones stay in the text, as code does."""
    found, fence = [], ""
    for line in _HEADING_OR_FENCE.finditer(text):
        if not line[1]:
            found += [] if fence else [line]
        elif not fence or line[1].startswith(fence):
            fence = "" if fence else line[1]
    levels = Counter(level for level, part in dict.fromkeys((len(h[2]), _part_of(h)) for h in found) if part)
    level = max(sorted(levels), key=levels.__getitem__, default=2)
    return (heading for heading in found if len(heading[2]) <= level)


def _title(heading: re.Match[str]) -> str:
    return heading[3].rstrip("# \t")


def _part_of(heading: re.Match[str]) -> str | None:
    title = _title(heading)[:200]
    return next((part for part, pattern in _PARTS.items() if pattern.search(title)), None)
