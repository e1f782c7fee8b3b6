"""One row of an attempt, read as people type it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

from site_builder.auditors import Identity
from site_builder.core.documents import is_clutter
from site_builder.core.problems import ContentError, Location, Problems, quoted, suggest
from site_builder.records import Usage
from site_builder.studies.drills.definition import Candidate
from site_builder.studies.drills.rules import BANDS, SCORES, TOP_SCORE, BandName, Scores, exact
from site_builder.tables import Row, Rows, is_table, label_key, read_rows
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

ATTEMPTS = "attempts"
_AUDITOR = ("auditor", "rater", "judge", "annotator")


@dataclass(frozen=True)
class AttemptRow:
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


def parse_row(cells: Mapping[str, str], ids: Collection[str]) -> tuple[AttemptRow, list[tuple[str, str]]]:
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
    return AttemptRow(**values, unknown=strip_formula_guard(cells.get("unknown", "").strip())), faults


def strip_formula_guard(text: str) -> str:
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


@dataclass(frozen=True)
class Attempt:
    """`usage` is that of a live auditor's call, and `failure` says why its reply could not be graded."""

    auditor: Identity
    entries: Mapping[str, AttemptRow] = field(default_factory=dict)
    usage: Usage | None = None
    failure: str | None = None


@dataclass
class Sheet:
    """One rater's rows in one file, by candidate id."""

    auditor: str
    location: Location
    entries: dict[str, AttemptRow] = field(default_factory=dict)
    places: dict[str, Location] = field(default_factory=dict)
    unreadable: bool = False

    @property
    def blank(self) -> bool:
        filled = any(entry.scored or entry.band or entry.rank for entry in self.entries.values())
        return not filled and not self.unreadable


def read_sheets(folder: Path, candidates: Sequence[Candidate], problems: Problems) -> list[Sheet]:
    """Every filled-in sheet of a drill. Names that differ only by case are one rater."""
    sheets: dict[str, Sheet] = {}
    for path, owner in _attempt_files(folder, problems):
        with problems.collect():
            for sheet in _read_file(path, owner, candidates, problems):
                name = quoted(sheet.auditor)
                if sheet.blank:
                    hint = "fill it in, or remove it"
                    problems.warn(sheet.location, f"the sheet of {name} is blank, and is no attempt", hint)
                elif (first := sheets.setdefault(sheet.auditor.casefold(), sheet)) is not sheet:
                    message = f"{name} already has an attempt at {first.location}"
                    problems.error(sheet.location, message, "keep one, or give the other another name")
    return list(sheets.values())


def _attempt_files(folder: Path, problems: Problems) -> Iterator[tuple[Path, str | None]]:
    """Each table of attempts, with the rater whom its name stands for."""
    for path in sorted(folder.iterdir()):
        if path.name.lower() == ATTEMPTS and path.is_dir():
            for inner in sorted(path.iterdir()):
                if inner.is_file() and is_table(inner):
                    yield inner, inner.stem
                elif not _is_ignored(inner):
                    hint = f"save each attempt as CSV or xlsx, directly in {ATTEMPTS}/"
                    problems.warn(Location.of(inner), "this is not read as an attempt", hint)
        elif path.stem.lower() == ATTEMPTS and is_table(path):
            yield path, None
        elif _looks_like_input(path) and not _is_ignored(path):
            hint = f"attempts go in {ATTEMPTS}/<auditor>.csv or {ATTEMPTS}.csv"
            problems.warn(Location.of(path), "this is not read", hint)


def _is_ignored(path: Path) -> bool:
    return is_clutter(path.name) or path.stem.lower() == "readme"


def _looks_like_input(path: Path) -> bool:
    if path.name.lower().startswith("attempt"):
        return True
    return path.is_file() and is_table(path) and path.stem != "drill"


def _read_file(
    path: Path, owner: str | None, candidates: Sequence[Candidate], problems: Problems
) -> list[Sheet]:
    table = read_rows(path, problems, known=(*COLUMNS, *_AUDITOR))
    headers = _headers(table, needs_auditor=owner is None)
    sheets: dict[str, Sheet] = {}
    name = owner
    for row in table.rows:
        cells = {column: row.cells[header] for column, header in headers.items()}
        if not any(cells.values()):
            continue
        # A name that is written once, or in a merged cell, holds for the rows below it.
        if (name := strip_formula_guard(row.get(*_AUDITOR)) or name) is None:
            raise ContentError.at(row.location, "this row names no auditor", "fill in the 'auditor' column")
        name = unicodedata.normalize("NFC", " ".join(name.split()))
        _add_row(
            sheets.setdefault(name.casefold(), Sheet(name, row.location)), row, cells, candidates, problems
        )
    return list(sheets.values()) or ([Sheet(owner, table.start)] if owner else [])


def _headers(table: Rows, *, needs_auditor: bool) -> dict[str, str]:
    found = {column: table.find(column, *others) for column, others in COLUMNS.items()}
    problems = Problems()
    for column in (column for column, header in found.items() if header is None):
        hint = f"the header is {', '.join(COLUMNS)}"
        problems.error(table.start, f"the column {quoted(column)} is missing", hint)
    if needs_auditor and table.find(*_AUDITOR) is None:
        hint = f"add it, or save each rater's rows as {ATTEMPTS}/<auditor>.csv"
        problems.error(table.start, "the column 'auditor' is missing", hint)
    problems.raise_errors()
    return {column: header for column, header in found.items() if header is not None}


def _add_row(
    sheet: Sheet, row: Row, cells: Mapping[str, str], candidates: Sequence[Candidate], problems: Problems
) -> None:
    ids = [candidate.id for candidate in candidates]
    entry, faults = parse_row(cells, ids)
    faults += [
        (f"the {name} is {exact(score)}", f"scores run from 0 to {TOP_SCORE}")
        for name in SCORES
        if (score := getattr(entry, name)) is not None and not 0 <= score <= TOP_SCORE
    ]
    named = strip_formula_guard(cells["candidate"])
    if (candidate := find_candidate(named, candidates)) is None:
        what = f"the drill has no candidate {quoted(named)}" if named else "this row names no candidate"
        faults.append((what, suggest(named, ids)))
    elif candidate not in sheet.entries:
        sheet.entries[candidate], sheet.places[candidate] = entry, row.location
    elif sheet.entries[candidate] == entry:
        problems.warn(row.location, f"this row repeats {sheet.places[candidate]}", "it counts once")
    else:
        faults.append((f"{quoted(candidate)} has another row at {sheet.places[candidate]}", "keep one"))
    for message, hint in faults:
        problems.error(row.location, message, hint)
        sheet.unreadable = True


def find_candidate(text: str, candidates: Sequence[Candidate]) -> str | None:
    """The id that a rater means: in any case, as a spreadsheet respells 01, or by the candidate's title."""
    if any(candidate.id == text for candidate in candidates):
        return text
    key = label_key(text)
    found = [one.id for one in candidates if key == label_key(one.id)] or [
        one.id for one in candidates if key in (label_key(one.title), label_key(one.short or one.title))
    ]
    return found[0] if len(found) == 1 else None
