"""Reads the data in a scoring's folder: score tables, candidates, records and notes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from site_builder.auditors import Auditors, Chat
from site_builder.core.documents import Document, read_text
from site_builder.core.problems import Problems, quoted
from site_builder.records import read_records
from site_builder.studies.folder import scan
from site_builder.studies.items import ITEMS, ListedItem, read_items
from site_builder.studies.privacy import without_hidden_names
from site_builder.studies.scorings.live import CandidateItem, RecordedCalls
from site_builder.studies.scorings.score_table import ScoreTable, score_table
from site_builder.studies.scorings.settings import Role, Settings
from site_builder.studies.summary import Context
from site_builder.tables import read_votes

_DECISIONS = {"promoted": True, "true": True, "killed": False, "false": False}


@dataclass(frozen=True)
class Sources:
    """A scoring's data. Trials reuse it unchanged under other settings."""

    table: ScoreTable
    items: Mapping[str, CandidateItem]
    recorded: RecordedCalls
    auditors: Auditors
    notes: str = ""

    @property
    def candidate_ids(self) -> list[str]:
        """The ids of all candidates, in order of first appearance."""
        return list(dict.fromkeys([*self.table.items, *self.items]))

    def can_ask(self, role: Role, settings: Settings) -> bool:
        """Whether `run` can call the judge in this role. A chat model needs a prompt; a program does not."""
        judge = settings.judges[role]
        if not self.items or not self.auditors.is_live(judge):
            return False
        has_prompt = bool(settings.prompts and settings.prompts.of(role))
        return has_prompt or not isinstance(self.auditors.connection(judge), Chat)

    def run_names(self, settings: Settings) -> list[str]:
        """The score table's name for each of the `settings.runs` runs.

        These are "1", "2", … if the table numbers its runs, or else the table's run names in order, padded
        with "".
        """
        numbered = [str(number) for number in range(1, settings.runs + 1)]
        found = self.table.runs_of([settings.high, settings.low])
        if set(found) <= set(numbered):
            return numbered
        return (found + [""] * settings.runs)[: settings.runs]


def read_sources(path: Path, settings: Settings, document: Document, context: Context) -> Sources:
    """Read the files beside the settings file at `path`. All their errors are raised together."""
    problems = Problems()
    files, table, items, notes = scan(path, problems), ScoreTable(), {}, ""
    with problems.collect():
        if files.tables:
            votes = read_votes(files.tables, settings.table_options(), problems, at=document.at)
            table = score_table(without_hidden_names(votes, context), problems)
    with problems.collect():
        if files.items:
            listed = read_items(files.items, settings.truth, problems)
            items = {item.known.id: _candidate(item, problems) for item in listed}
    with problems.collect():
        if files.notes:
            notes = read_text(files.notes, problems)
    records = read_records(path.parent, context.auditors, problems)
    if not (files.tables or items or problems.errors):
        hint = f"add scores.csv, or list candidates in {ITEMS} to have them judged live"
        problems.error(document.at(), "this scoring has no candidates", hint)
    problems.raise_errors()
    context.problems.add(*problems)
    return Sources(table, items, RecordedCalls(records), context.auditors, notes)


def _candidate(item: ListedItem, problems: Problems) -> CandidateItem:
    known = item.known
    if known.truth and known.truth.lower() not in _DECISIONS:
        problems.error(
            known.location, f"the truth {quoted(known.truth)} is no decision", "write promoted or killed"
        )
    text = {name: words for name, words in known.text.items() if item.fields[name] is not None}
    return CandidateItem(known.id, known.location, item.fields, text, _DECISIONS.get(known.truth.lower()))
