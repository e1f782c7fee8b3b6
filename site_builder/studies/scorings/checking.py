"""Whether a scoring's settings fit its scores, its items and its auditors."""

from __future__ import annotations

from dataclasses import dataclass

from site_builder.core.documents import Document
from site_builder.core.phrasing import counted, listed, number
from site_builder.core.problems import Location, Problems, quoted, suggest
from site_builder.studies.items import ITEMS
from site_builder.studies.scorings.settings import Prompts, Role, Settings
from site_builder.studies.scorings.sheet import key_of
from site_builder.studies.scorings.sources import Sources

_MOST_OFF_SCALE = 20


def check(settings: Settings, document: Document, sources: Sources, problems: Problems) -> None:
    checker = _Checker(settings, document, sources, problems)
    for role in settings.judges:
        checker.judge(role)
    checker.criteria()
    checker.runs()
    checker.scale()
    checker.thresholds()


@dataclass(frozen=True)
class _Checker:
    settings: Settings
    document: Document
    sources: Sources
    problems: Problems

    def judge(self, role: Role) -> None:
        name, at = self.settings.judges[role], self._place_of(role)
        if not self.sources.sheet.by_item(name):
            if not self.sources.can_ask(role, self.settings):
                self._silent_judge(role, name, at)
            return
        first = next(other for other, judge in self.settings.judges.items() if key_of(judge) == key_of(name))
        if first != role:
            message = f"{quoted(name)} is the {first} judge already, and a table cannot keep two roles apart"
            self.problems.error(at, message, "name another judge")

    def _silent_judge(self, role: Role, name: str, at: Location) -> None:
        auditors, key = self.sources.auditors, Prompts.key(role)
        if not auditors.is_live(name):
            hint = suggest(
                name, [*self.sources.sheet.judges.values(), *filter(auditors.is_live, auditors.listed)]
            )
        elif self.sources.items:
            hint = f"give it a prompt, as prompts: {{{key}: …}}"
        else:
            hint = f"list the candidates in {ITEMS}, so that it can be asked"
        # A tie-break that is not recorded yet leaves its composites provisional, and no more.
        report = self.problems.warn if key == "tie_break" else self.problems.error
        report(at, f"the judge {quoted(name)} has no scores, and cannot be asked for any", hint)

    def _place_of(self, role: Role) -> Location:
        return self.document.at(role) if role in ("high", "low") else self.document.at("tie_break", "judge")

    def criteria(self) -> None:
        sheet, declared = self.sources.sheet, self.settings.criteria
        if not sheet.runs_of([self.settings.high, self.settings.low]):
            return
        named = [name for name in sheet.criteria.values() if name]
        for index, name in enumerate(declared):
            if key_of(name) not in sheet.criteria:
                hint = suggest(name, named) if named else "give the table a 'criterion' column"
                self.problems.error(
                    self.document.at("criteria", index), f"{quoted(name)} has no scores", hint
                )
        if others := [name for key, name in sheet.criteria.items() if key not in map(key_of, declared)]:
            message = f"the scores on {listed(map(quoted, others), most=5)} are left out"
            self.problems.notice(self.document.at("criteria"), message, "list a criterion here to count it")

    def runs(self) -> None:
        wanted, at = self.settings.runs, self.document.at("runs")
        found = self.sources.sheet.runs_of([self.settings.high, self.settings.low])
        if len(found) > wanted:
            message = (
                f"the table has {len(found)} runs, and only the first {counted(wanted, 'is', 'are')} used"
            )
            report = self.problems.notice if "runs" in self.settings.model_fields_set else self.problems.warn
            report(at, message, f"write runs: {len(found)} to use them all")
        elif 0 < len(found) < wanted and not self.sources.can_ask("high", self.settings):
            message = f"the table has {counted(len(found), 'run')} of {wanted}, so every candidate is UNKNOWN"
            self.problems.warn(at, message, f"add the others, or write runs: {len(found)}")

    def scale(self) -> None:
        if self.settings.invalid == "failed":
            return
        (least, most), criteria = self.settings.scale, {*map(key_of, self.settings.criteria)}
        off = sorted(
            (entry.location, entry.score)
            for judge in {*map(key_of, self.settings.judges.values())}
            for runs in self.sources.sheet.scores.get(judge, {}).values()
            for entries in runs.values()
            for criterion, entry in entries.items()
            if entry.score is not None and criterion in criteria and not least <= entry.score <= most
        )
        for place, (location, score) in enumerate(off[:_MOST_OFF_SCALE], 1):
            more = f", as are {len(off) - place:,} more" if place == _MOST_OFF_SCALE < len(off) else ""
            message = f"the score {score} is off the scale of {self.settings.scale_in_words}{more}"
            self.problems.error(
                location, message, "correct it, or write invalid: failed to count it as missing"
            )

    def thresholds(self) -> None:
        settings = self.settings
        least, most = settings.scale
        if settings.floor is not None and settings.floor > (best := most * len(settings.criteria)):
            message = f"no candidate can reach the floor, since the highest total is {number(best)}"
            self.problems.warn(self.document.at("floor"), message, "lower it")
        rule = settings.active_tie_break
        if rule and rule.rule == "spread" and rule.threshold > most - least:
            message = f"the tie-break can never fire, since the widest spread is {number(most - least)}"
            self.problems.warn(self.document.at("tie_break", "spread_at_least"), message, "lower it")
