"""Text and table cells for levels, verdicts and answers, shared by a suite's pages."""

import re
from typing import Any

from site_builder.core.documents import dump_json
from site_builder.core.phrasing import listed, number
from site_builder.site import cells
from site_builder.site.table import Cell, Tone
from site_builder.studies.suites import CaseVerdict, EntrantResult, SuiteResult

MAX_VALUE = 300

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


def shortfall(entrant: EntrantResult, most: int | None) -> str:
    """List the cases not passed, grouped by status, with the first `most` of each."""
    if entrant.stale:
        return f"Not ranked: {entrant.stale_because}."
    groups = {
        "Failed": entrant.cases_with("failed"),
        "Errored": entrant.cases_with("errored"),
        "Unanswered": entrant.cases_with("unanswered"),
    }
    return " ".join(f"{word}: {listed(cases, most=most)}." for word, cases in groups.items() if cases)


def margins(result: SuiteResult) -> str:
    return listed(f"{field} within ±{number(margin)}" for field, margin in result.compared.items())


def nearness_cell(entrant: EntrantResult) -> Cell:
    near, compared = entrant.nearness
    if not compared:
        return cells.absent("itself" if entrant.is_reference else "not compared")
    return Cell(f"{near}/{compared}", near)


def shown(value: Any, most: int = MAX_VALUE, indent: int | None = None) -> str:
    """Format a value as JSON, so that "3" and 3 look different, and shorten it to `most` characters."""
    return shortened(dump_json(value, indent=indent), most)


def shortened(text: str, most: int) -> str:
    """Truncate to `most` characters, dropping a partial last word.

    A truncated e-mail address would no longer be recognised, and so would not be redacted.
    """
    if len(text) <= most:
        return text
    return _LAST_WORD.sub("", text[: most - 1]) + "…"


def from_word_at(text: str, start: int) -> str:
    """Drop the text before the word at index `start`. As in `shortened`, no e-mail address is cut in two."""
    word = _LAST_WORD.search(text, max(start - 100, 0), start)
    start = word.start() if word else start
    return f"…{text[start:]}" if start else text
