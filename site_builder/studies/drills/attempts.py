"""Read raters' attempts from `attempts/<auditor>.csv`, or from one `attempts.csv` with an `auditor` column.

Cells are parsed leniently, since people fill them in by hand: "9/10", "3rd" and "Strongly agree" all work.
"""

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
from site_builder.studies.folder import is_packed_copy
from site_builder.tables import Row, Rows, is_table, label_key, read_rows, table_name
from site_builder.tables.headers import names_totals
from site_builder.tables.spelling import fold

_BLANK = {"", "-", "—", "?", "n/a", "na", "unknown"}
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
    """What a rater wrote for one candidate. None means that the cell was blank."""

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
        """Whether the rater filled in at least one score or the blend."""
        return any(x is not None for x in (self.actual, self.potential, self.novelty, self.blend))


# The columns of an attempt, each with its accepted alternative headers.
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
    """Parse a row's cells, given by column name. `ids` are the drill's candidate ids.

    Returns the row and a (message, hint) pair for each unreadable cell, which is left blank in the row.
    """
    readers: dict[str, Callable[[str], Any]] = {
        **dict.fromkeys(("actual", "potential", "novelty"), lambda text: _number(text, r"(?: ?/ ?10)?")),
        **dict.fromkeys(("blend", "baseline"), lambda text: _number(text, r"(?: ?/ ?100)?")),
        "band": _band,
        "rank": lambda text: _number(text.lstrip("#="), r"(?:st|nd|rd|th|[o°=])?"),
        "convergence": lambda text: _flag(text, ids),
    }
    values, errors = {}, []
    for column, read in readers.items():
        text = cells.get(column, "")
        if fold(text) not in _BLANK:
            try:
                values[column] = read(fold(text))
            except ValueError as hint:
                errors.append((f"{quoted(text)} cannot be read as the {column}", str(hint)))
    return AttemptRow(**values, unknown=strip_formula_guard(cells.get("unknown", "").strip())), errors


def strip_formula_guard(text: str) -> str:
    """Remove the leading apostrophe that stops a spreadsheet from running text as a formula."""
    return re.sub(r"^'(?=\s*[=+\-@＝＋－＠])", "", text)


def _number(text: str, suffix: str) -> Decimal:
    # No valid value reaches 1,000, so a comma is a decimal comma and never a thousands separator.
    if found := re.fullmatch(_NUMBER + suffix, text):
        return Decimal(found[1].replace(",", "."))
    raise ValueError("write one number, or leave it blank")


def _band(text: str) -> BandName:
    if band := _BANDS.get(re.sub(r"[\s_.-]", "", text)):
        return band
    # The closest spelling to "disagree" is AGREE, which would be a misleading suggestion.
    raise ValueError(suggest("" if "disagree" in text else text, BANDS))


def _flag(text: str, ids: Collection[str]) -> bool:
    if _NO.fullmatch(text):
        return False
    if _YES.fullmatch(text) or any(text.removeprefix("same as ") == fold(name) for name in ids):
        return True
    raise ValueError("write yes or no")


@dataclass(frozen=True)
class Attempt:
    """One auditor's rows, by candidate id.

    For a live auditor, `usage` has the call's tokens and cost, and `failure` says why the reply could not be
    graded.
    """

    auditor: Identity
    rows: Mapping[str, AttemptRow] = field(default_factory=dict)
    usage: Usage | None = None
    failure: str | None = None


@dataclass
class Sheet:
    """One rater's rows in one file, by candidate id, with the location of each row."""

    auditor: str
    location: Location
    rows: dict[str, AttemptRow] = field(default_factory=dict)
    locations: dict[str, Location] = field(default_factory=dict)
    unreadable: bool = False

    @property
    def blank(self) -> bool:
        filled = any(row.scored or row.band or row.rank for row in self.rows.values())
        return not filled and not self.unreadable


def read_sheets(folder: Path, candidates: Sequence[Candidate], problems: Problems) -> list[Sheet]:
    """Read every non-blank sheet in a drill's folder. Rater names are compared without regard to case."""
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
    """Yield each attempts file with the rater named by its file name, or None for a shared file."""
    for path in sorted(folder.iterdir()):
        if path.name.lower() == ATTEMPTS and path.is_dir():
            for inner in sorted(path.iterdir()):
                if inner.is_file() and is_table(inner) and not _is_copy(inner):
                    yield inner, table_name(inner)
                elif not _is_ignored(inner):
                    hint = f"save each attempt as CSV or xlsx, directly in {ATTEMPTS}/"
                    problems.warn(Location.of(inner), "this is not read as an attempt", hint)
        elif table_name(path).lower() == ATTEMPTS and is_table(path) and not _is_copy(path):
            yield path, None
        elif _looks_like_input(path) and not _is_ignored(path):
            hint = f"attempts go in {ATTEMPTS}/<auditor>.csv or {ATTEMPTS}.csv"
            problems.warn(Location.of(path), "this is not read", hint)


def _is_copy(path: Path) -> bool:
    return any(is_packed_copy(path, plain) for plain in path.parent.iterdir())


def _is_ignored(path: Path) -> bool:
    return is_clutter(path.name) or path.stem.lower() == "readme"


def _looks_like_input(path: Path) -> bool:
    if path.name.lower().startswith("attempt"):
        return True
    return path.is_file() and is_table(path) and path.stem != "drill"


def _read_file(
    path: Path, default_rater: str | None, candidates: Sequence[Candidate], problems: Problems
) -> list[Sheet]:
    table = read_rows(path, problems, known=(*COLUMNS, *_AUDITOR))
    headers = _headers(table, needs_auditor=default_rater is None)
    sheets: dict[str, Sheet] = {}
    name = default_rater
    for table_row in table.rows:
        cells = {column: table_row.cells[header] for column, header in headers.items()}
        if not any(cells.values()):
            continue
        if totals := _totals_label(table_row, cells["candidate"], candidates):
            problems.notice(table_row.location, f"the row {quoted(totals)} is taken for totals, and left out")
            continue
        # A blank auditor cell takes the name from the row above, as with merged cells.
        if (name := strip_formula_guard(table_row.get(*_AUDITOR)) or name) is None:
            raise ContentError.at(
                table_row.location, "this row names no auditor", "fill in the 'auditor' column"
            )
        name = unicodedata.normalize("NFC", " ".join(name.split()))
        _add_row(
            sheets.setdefault(name.casefold(), Sheet(name, table_row.location)),
            table_row,
            cells,
            candidates,
            problems,
        )
    return list(sheets.values()) or ([Sheet(default_rater, table.start)] if default_rater else [])


def _totals_label(row: Row, named: str, candidates: Sequence[Candidate]) -> str:
    """The word, such as "Total", that marks a row of totals, or "" for any other row.

    `named` is the row's candidate cell. If it is blank, the first filled cell is checked instead.
    """
    label = named or next(filter(None, row.cells.values()))
    return label if names_totals(label) and find_candidate(named, candidates) is None else ""


def _headers(table: Rows, *, needs_auditor: bool) -> dict[str, str]:
    """Map each column to its header in the file. Raises `ContentError` if a column is missing."""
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
    sheet: Sheet,
    table_row: Row,
    cells: Mapping[str, str],
    candidates: Sequence[Candidate],
    problems: Problems,
) -> None:
    ids = [candidate.id for candidate in candidates]
    row, errors = parse_row(cells, ids)
    errors += [
        (f"the {name} is {exact(score)}", f"scores run from 0 to {TOP_SCORE}")
        for name in SCORES
        if (score := getattr(row, name)) is not None and not 0 <= score <= TOP_SCORE
    ]
    named = strip_formula_guard(cells["candidate"])
    if (candidate := find_candidate(named, candidates)) is None:
        what = f"the drill has no candidate {quoted(named)}" if named else "this row names no candidate"
        errors.append((what, suggest(named, ids)))
    elif candidate not in sheet.rows:
        sheet.rows[candidate], sheet.locations[candidate] = row, table_row.location
    elif sheet.rows[candidate] == row:
        problems.warn(table_row.location, f"this row repeats {sheet.locations[candidate]}", "it counts once")
    else:
        errors.append((f"{quoted(candidate)} has another row at {sheet.locations[candidate]}", "keep one"))
    for message, hint in errors:
        problems.error(table_row.location, message, hint)
        sheet.unreadable = True


def find_candidate(text: str, candidates: Sequence[Candidate]) -> str | None:
    """Return the id of the candidate that `text` refers to, or None if there is no single match.

    Matches the id ignoring case and number formatting (a spreadsheet turns 01 into 1), and then the title or
    short name.
    """
    if any(candidate.id == text for candidate in candidates):
        return text
    key = label_key(text)
    found = [c.id for c in candidates if key == label_key(c.id)] or [
        c.id for c in candidates if key in (label_key(c.title), label_key(c.short or c.title))
    ]
    return found[0] if len(found) == 1 else None
