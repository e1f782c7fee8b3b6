"""Load and validate a drill's folder: its file, the raters' sheets and the recorded replies."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from site_builder.auditors import Auditors, Identity
from site_builder.core.documents import Document, read_document, validate
from site_builder.core.problems import Problems, quoted, suggest
from site_builder.records import Request, read_records
from site_builder.studies.drills.attempts import Attempt, Sheet, read_sheets
from site_builder.studies.drills.definition import DrillFile, validate_candidates
from site_builder.studies.drills.live import read_attempt, request
from site_builder.studies.drills.solution import Solution, solve
from site_builder.studies.drills.worksheet import Worksheet, make_worksheet
from site_builder.studies.folder import settings_file
from site_builder.studies.summary import Context, Publish


@dataclass(frozen=True)
class PendingAuditor:
    """A live auditor that has no recorded reply to the current worksheet."""

    auditor: Identity
    reason: str


@dataclass(frozen=True)
class Drill:
    """A loaded drill. `attempts` is keyed by the names used in the files, which may be private."""

    id: str
    source: Document
    definition: DrillFile
    publish: Publish
    solution: Solution
    worksheet: Worksheet
    attempts: Mapping[str, Attempt]
    waiting: tuple[PendingAuditor, ...]

    @property
    def title(self) -> str:
        return self.definition.title or self.id

    @property
    def budget_usd(self) -> Decimal | None:
        return self.definition.budget_usd


def load(folder: Path, context: Context) -> Drill:
    document = read_document(settings_file(folder, "drill"), context.problems)
    definition, problems = validate(DrillFile, document), Problems()
    validate_candidates(definition, document, problems)
    sheets = read_sheets(folder, definition.candidates, problems)
    _validate_live_auditors(definition, document, sheets, context.auditors, problems)
    records = read_records(folder, context.auditors, problems)
    problems.raise_errors()
    context.problems.add(*problems)

    solution = solve(definition)
    worksheet = make_worksheet(definition, solution)
    attempts, waiting = {}, []
    for sheet in sheets:
        name = _canonical_name(sheet.auditor, context.auditors)
        attempts[name] = Attempt(context.auditors.identity(name, anonymous=definition.anonymous), sheet.rows)
    for name in dict.fromkeys(definition.auditors):
        identity = context.auditors.identity(name, anonymous=definition.anonymous)
        if (outcome := records.outcome(request(name, worksheet))).replied:
            attempts[name] = read_attempt(identity, outcome, definition.candidates)
        else:
            waiting.append(PendingAuditor(identity, outcome.reason))
    publish = context.publish(definition.publish)
    return Drill(folder.name, document, definition, publish, solution, worksheet, attempts, tuple(waiting))


def requests(drill: Drill) -> list[Request]:
    return [request(name, drill.worksheet) for name in dict.fromkeys(drill.definition.auditors)]


def _canonical_name(name: str, auditors: Auditors) -> str:
    """The key of the one auditor whose key or display name is `name`, ignoring case. Otherwise `name`."""
    if name in auditors.listed:
        return name
    folded = name.casefold()
    by_key = [key for key in auditors.listed if key.casefold() == folded]
    by_name = [key for key, entry in auditors.listed.items() if (entry.name or "").casefold() == folded]
    alike = by_key or by_name
    return alike[0] if len(alike) == 1 else name


def _validate_live_auditors(
    definition: DrillFile, document: Document, sheets: list[Sheet], auditors: Auditors, problems: Problems
) -> None:
    """Check that each listed auditor can be called, and that no auditor has two attempts."""
    entered = {}
    for index, name in enumerate(definition.auditors):
        entered[name] = location = document.at("auditors", index)
        if name not in auditors.listed:
            hint = f"add it to auditors.yaml, or {suggest(name, filter(auditors.is_live, auditors.listed))}"
            problems.error(location, f"there is no auditor {quoted(name)}", hint)
        elif not auditors.is_live(name):
            hint = "give it a chat, command or http in auditors.yaml, or hand in its attempt as a table"
            problems.error(location, f"{quoted(name)} cannot be asked", hint)
    for sheet in sheets:
        name = auditors.find(sheet.auditor) or sheet.auditor
        if (first := entered.setdefault(name, sheet.location)) != sheet.location:
            problems.error(sheet.location, f"{quoted(name)} is already entered at {first}", "keep one")
