"""What a scoring's folder holds, whatever its settings make of it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from site_builder.auditors import Auditors, Chat
from site_builder.studies.scorings.live import Answers, Item
from site_builder.studies.scorings.settings import Role, Settings
from site_builder.studies.scorings.sheet import Sheet


@dataclass(frozen=True)
class Sources:
    sheet: Sheet
    items: Mapping[str, Item]
    answers: Answers
    auditors: Auditors
    notes: str = ""

    @property
    def candidate_ids(self) -> list[str]:
        """In the order of their first appearance."""
        return list(dict.fromkeys([*self.sheet.items, *self.items]))

    def can_ask(self, role: Role, settings: Settings) -> bool:
        """Whether `run` can fill this role. A chat model needs a prompt; a program does not."""
        judge = settings.judges[role]
        if not self.items or not self.auditors.is_live(judge):
            return False
        has_prompt = bool(settings.prompts and settings.prompts.of(role))
        return has_prompt or not isinstance(self.auditors.connection(judge), Chat)

    def run_names(self, settings: Settings) -> list[str]:
        """What the table calls runs 1, 2, …: those very numbers, or else its own names in their order."""
        numbered = [str(number) for number in range(1, settings.runs + 1)]
        found = self.sheet.runs_of([settings.high, settings.low])
        if set(found) <= set(numbered):
            return numbered
        return (found + [""] * settings.runs)[: settings.runs]
