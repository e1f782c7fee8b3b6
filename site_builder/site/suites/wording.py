"""Levels, verdicts and answers, in the same words on every page."""

import re
from typing import Any

from site_builder.core.documents import dump_json
from site_builder.core.phrasing import listed, number
from site_builder.site import cells
from site_builder.site.table import Cell, Tone
from site_builder.studies.suites import CaseVerdict, EntrantResult, SuiteResult

_LAST_WORD = re.compile(r"(?<![\w.%+@-])[\w.%+@-]{1,100}\Z")
_LEVELS: dict[str, tuple[str, Tone]] = {
    "full": ("full", "good"),
    "partial": ("partial", "warn"),
    "none": ("not conformant", "bad"),
}
_TONES: dict[str, Tone] = {"passed": "good", "failed": "bad", "errored": "warn", "unanswered": "neutral"}


def level(entrant: EntrantResult) -> tuple[str, Tone]:
    return ("stale", "neutral") if entrant.stale else _LEVELS[entrant.level]


def verdict_cell(verdict: CaseVerdict, note: str = "") -> Cell:
    return cells.status("stale" if verdict.stale else verdict.status, _TONES[verdict.status], note)


def shortfall(entrant: EntrantResult) -> str:
    """The cases that did not pass, by what became of them. A partial pass names them all, within reason."""
    if entrant.stale:
        return f"Not ranked: {entrant.stale_because}."
    most = 100 if entrant.level == "partial" else 3
    groups = {
        "Failed": entrant.having("failed"),
        "Errored": entrant.having("errored"),
        "Unanswered": entrant.having("unanswered"),
    }
    return " ".join(f"{word}: {listed(cases, most=most)}." for word, cases in groups.items() if cases)


def margins(result: SuiteResult) -> str:
    return listed(f"{field} within ±{number(margin)}" for field, margin in result.compared.items())


def nearness_cell(entrant: EntrantResult) -> Cell:
    near, compared = entrant.nearness
    if not compared:
        return cells.absent("itself" if entrant.is_reference else "not compared")
    return Cell(f"{near}/{compared}", near)


def shown(value: Any, most: int = 300, indent: int | None = None) -> str:
    """A value as JSON, so that "3" and 3 look different."""
    return shortened(dump_json(value, indent=indent), most)


def shortened(text: str, most: int) -> str:
    """Cut at a gap where there is one near, since half of an e-mail address would escape its stand-in."""
    if len(text) <= most:
        return text
    return _LAST_WORD.sub("", text[: most - 1]) + "…"
