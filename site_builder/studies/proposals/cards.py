"""Reads a proposal card: a Markdown file with front matter, a change, an expected effect and a falsifier.

The falsifier is the result that would prove the proposal wrong.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from site_builder.core.documents import read_front_matter, validate
from site_builder.core.problems import Location, Problems
from site_builder.records import Request
from site_builder.studies.proposals.front_matter import FrontMatter
from site_builder.studies.proposals.history import (
    LocatedMove,
    Move,
    Stage,
    check_after_records,
    stage_after,
    written_moves,
)
from site_builder.studies.proposals.reviews import Review, Reviews
from site_builder.studies.proposals.trials import Trial, read_trial
from site_builder.studies.summary import Context

_HEADING_OR_FENCE = re.compile(r"^ {0,3}(?:(`{3,}|~{3,}).*|(#{1,6})[ \t]+(.+))$", re.MULTILINE)
# The first match wins, so that "What would prove the change wrong?" is the falsifier.
_PARTS = {
    "falsifier": re.compile(r"falsif|\bprove\b.*\bwrong\b", re.IGNORECASE),
    "effect": re.compile(r"\bexpect|^(the )?effects?$", re.IGNORECASE),
    "change": re.compile(r"\b(the|proposed|what) changes?\b|^changes?$|^proposal$", re.IGNORECASE),
}
_REQUIRED_PARTS = {
    "change": ("change", "what is to change under '## Change'"),
    "effect": ("expected effect", "what should follow under '## Expected effect'"),
    "falsifier": ("falsifier", "what would prove it wrong under '## Falsifier'"),
}


@dataclass(frozen=True)
class CardBody:
    """The Markdown sections of a card. `others` has the heading and text of each additional section."""

    change: str
    effect: str
    falsifier: str
    others: tuple[tuple[str, str], ...] = ()


def read_body(text: str, start: Location, problems: Problems, *, has_trial: bool = False) -> CardBody:
    """Split a card's Markdown at its headings. Text before the first heading is part of the change.

    With `has_trial` no section is required, since the trial states its own change and falsifier.
    """
    headings = list(_section_headings(text))
    ends = [*(heading.start() for heading in headings), len(text)]
    parts: dict[str, str] = {}
    others = []
    for heading, end in zip(headings, ends[1:], strict=True):
        part, section = _part_of(heading), text[heading.end() : end].strip("\n").rstrip()
        if not section:
            continue
        if part is None or part in parts:
            others.append((_title(heading), section))
        else:
            parts[part] = section
    parts["change"] = "\n\n".join(filter(None, [text[: ends[0]].strip(), parts.get("change")]))
    for part, (name, what) in _REQUIRED_PARTS.items():
        if not parts.get(part) and not has_trial:
            empty = next((heading.start() for heading in headings if _part_of(heading) == part), 0)
            line = start.line + text.count("\n", 0, empty) if text.strip() else 1
            problems.error(start.at(line), f"the card has no {name}", f"say {what}")
    return CardBody(parts["change"], parts.get("effect", ""), parts.get("falsifier", ""), tuple(others))


def _section_headings(text: str) -> Iterator[re.Match[str]]:
    """The headings that start a section: those at or above the level of the three required sections.

    Deeper headings, and lines inside fenced code, remain part of a section's text.
    """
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


@dataclass(frozen=True)
class Card:
    """A loaded card. `history` is oldest first, and includes the events recorded from live reviewers."""

    id: str
    front: FrontMatter
    body: CardBody
    history: tuple[Move, ...]
    stage: Stage
    review_note: str
    review_requests: tuple[Request, ...]
    trial: Trial | None


def load(path: Path, context: Context, reviews: Reviews) -> Card:
    """Read and validate the card at `path`, and merge its recorded review into its history."""
    document, text, start = read_front_matter(path, context.problems)
    problems, trial = Problems(), None
    has_trial = isinstance(document.value, dict) and isinstance(document.value.get("trial"), dict)
    body = read_body(text, start, problems, has_trial=has_trial)
    with problems.collect():
        if has_trial:
            trial = read_trial(document.part("trial"), context.auditors)
    with problems.collect():
        front = validate(FrontMatter, document)
        genesis, *later = written_moves(front, document, context.auditors)
        # Reviewers see only the sections, so a card that lacks one is not put to them.
        whole = body.change and body.effect and body.falsifier
        review = _review(path.stem, _proposal(front, body), later, reviews) if whole else Review()
        if review.moves and later:
            check_after_records(later[0], review.moves[-1])
        moves = [genesis, *((move, genesis[1]) for move in review.moves), *later]
        stage = stage_after(moves)
    problems.raise_errors()
    history = tuple(move for move, _ in moves)
    return Card(path.stem, front, body, history, stage, review.note, review.requests, trial)


def _review(card_id: str, proposal: dict[str, Any], later: Sequence[LocatedMove], reviews: Reviews) -> Review:
    """The card's review by live auditors. `later` is the history written in the card, minus its first event.

    If `later` is empty, this is the current review. If it starts with a person's `review`, this is the review
    that the person acted on. Otherwise the card supplies its own review steps, and the result is empty.
    """
    if not later:
        return reviews.current(card_id, proposal)
    return reviews.acted_on(card_id, proposal) if later[0][0].name == "review" else Review()


def _proposal(front: FrontMatter, body: CardBody) -> dict[str, Any]:
    """The fields of a card that reviewers see. The author's self-score is left out, to avoid biasing them."""
    shown = {
        "title": front.title,
        "kind": front.kind,
        "change": body.change,
        "target_files": list(front.target_files),
        "expected_effect": body.effect,
        "falsifier": body.falsifier,
        "evidence": [entry.text for entry in front.evidence],
        "reversibility": front.reversibility,
        "effort": front.effort,
    }
    return {name: value for name, value in shown.items() if value}
