"""One row of an attempt, read as people type it."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from site_builder.core.problems import quoted, suggest
from site_builder.studies.drills.rules import BANDS, BandName, Scores
from site_builder.tables.spelling import fold

_NOTHING = {"", "-", "—", "?", "n/a", "na", "unknown"}
_NUMBER = r"([-+]?(?:\d{1,6}(?:[.,]\d{0,30})?|[.,]\d{1,30})(?:e[-+]?0?\d)?)"
_BANDS: dict[str, BandName] = {
    **dict.fromkeys(("strongagree", "stronglyagree", "strongagreement", "strong", "sa"), "STRONG_AGREE"),
    **dict.fromkeys(("agree", "agrees", "agreement", "a"), "AGREE"),
    **dict.fromkeys(("diverge", "diverges", "divergent", "divergence", "d"), "DIVERGE"),
}
_YES = re.compile(
    r"(?:yes|y|true|t|1(?:[.,]0)?|x|[✓✔☑✅×✗]|dup|duplicate|converges?|convergence|flag|flagged"
    r"|sí|si|sim|oui|ja|vrai|wahr|verdadero|verdadeiro)(?:[ ,;:(]+(?!no\b|false\b)[^\d].*|\.)?"
)
_NO = re.compile(
    r"(?:no|n|false|f|0(?:[.,]0)?|none|☐|unique|original|non|não|nein|faux|falsch|falso)(?:[ ,;:(]+\D.*|\.)?"
)


@dataclass(frozen=True)
class Entry:
    """What a rater wrote for one candidate. None is a blank."""

    actual: Decimal | None = None
    potential: Decimal | None = None
    novelty: Decimal | None = None
    blend: Decimal | None = None
    baseline: Decimal | None = None
    band: BandName | None = None
    rank: Decimal | None = None
    convergence: bool = False
    unknown: str = ""

    @property
    def scores(self) -> Scores | None:
        if self.actual is None or self.potential is None or self.novelty is None:
            return None
        return Scores(self.actual, self.potential, self.novelty)

    @property
    def scored(self) -> bool:
        """Whether the rater gave the candidate any figure of their own."""
        return any(x is not None for x in (self.actual, self.potential, self.novelty, self.blend))


# The columns of an attempt, each with the other headers that people give it.
COLUMNS = {
    "candidate": ("id", "candidate id", "item"),
    "actual": ("a", "actual importance"),
    "potential": ("p", "potential importance"),
    "novelty": ("e", "novelty scale"),
    "blend": (),
    "baseline": (),
    "band": (),
    "rank": (),
    "convergence": ("duplicate",),
    "unknown": ("unknowns", "unknown fields", "unknown field"),
}


def read_entry(cells: Mapping[str, str], ids: Collection[str]) -> tuple[Entry, list[tuple[str, str]]]:
    """The entry in some cells, and for each cell that cannot be read, what is wrong and what to do."""
    readers: dict[str, Callable[[str], Any]] = {
        **dict.fromkeys(("actual", "potential", "novelty"), lambda text: _number(text, r"(?: ?/ ?10)?")),
        **dict.fromkeys(("blend", "baseline"), lambda text: _number(text, r"(?: ?/ ?100)?")),
        "band": _band,
        "rank": lambda text: _number(text.lstrip("#="), r"(?:st|nd|rd|th|[o°=])?"),
        "convergence": lambda text: _flag(text, ids),
    }
    values, faults = {}, []
    for column, read in readers.items():
        text = cells.get(column, "")
        if fold(text) not in _NOTHING:
            try:
                values[column] = read(fold(text))
            except ValueError as hint:
                faults.append((f"{quoted(text)} cannot be read as the {column}", str(hint)))
    return Entry(**values, unknown=unguarded(cells.get("unknown", "").strip())), faults


def unguarded(text: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running text as a formula."""
    return re.sub(r"^'(?=\s*[=+\-@＝＋－＠])", "", text)


def _number(text: str, suffix: str) -> Decimal:
    # Nothing in a drill reaches a thousand, so a comma is always a decimal comma.
    if found := re.fullmatch(_NUMBER + suffix, text):
        return Decimal(found[1].replace(",", "."))
    raise ValueError("write one number, or leave it blank")


def _band(text: str) -> BandName:
    if band := _BANDS.get(re.sub(r"[\s_.-]", "", text)):
        return band
    # "Disagree" is nearest in spelling to AGREE, which would be bad advice.
    raise ValueError(suggest("" if "disagree" in text else text, BANDS))


def _flag(text: str, ids: Collection[str]) -> bool:
    if _NO.fullmatch(text):
        return False
    if _YES.fullmatch(text) or any(text.removeprefix("same as ") == fold(name) for name in ids):
        return True
    raise ValueError("write yes or no")
