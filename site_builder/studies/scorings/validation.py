"""Checks a scoring's settings against its scores, candidates and auditors."""

from __future__ import annotations

from dataclasses import dataclass

from site_builder.core.documents import Document
from site_builder.core.phrasing import counted, listed, number
from site_builder.core.problems import Location, Problems, quoted, suggest
from site_builder.studies.items import ITEMS
from site_builder.studies.scorings.score_table import name_key
from site_builder.studies.scorings.settings import Prompts, Role, Settings
from site_builder.studies.scorings.sources import Sources

_MAX_OFF_SCALE_ERRORS = 20


def validate_settings(settings: Settings, document: Document, sources: Sources, problems: Problems) -> None:
    """Add to `problems` each mismatch in the judges, criteria, runs, scale and thresholds."""
    validator = _Validator(settings, document, sources, problems)
    for role in settings.judges:
        validator.judge(role)
    validator.criteria()
    validator.runs()
    validator.scale()
    validator.thresholds()


@dataclass(frozen=True)
class _Validator:
    settings: Settings
    document: Document
    sources: Sources
    problems: Problems

    def judge(self, role: Role) -> None:
        name, at = self.settings.judges[role], self._location_of(role)
        if not self.sources.table.by_item(name):
            if not self.sources.can_ask(role, self.settings):
                self._judge_without_scores(role, name, at)
            return
        first = next(
            other for other, judge in self.settings.judges.items() if name_key(judge) == name_key(name)
        )
        if first != role:
            message = f"{quoted(name)} is the {first} judge already, and a table cannot keep two roles apart"
            self.problems.error(at, message, "name another judge")

    def _judge_without_scores(self, role: Role, name: str, at: Location) -> None:
        auditors, key = self.sources.auditors, Prompts.key(role)
        if not auditors.is_live(name):
            hint = suggest(
                name, [*self.sources.table.judges.values(), *filter(auditors.is_live, auditors.listed)]
            )
        elif self.sources.items:
            hint = f"give it a prompt, as prompts: {{{key}: …}}"
        else:
            hint = f"list the candidates in {ITEMS}, so that it can be asked"
        # A missing tie-break only makes composites provisional, so it is a warning.
        report = self.problems.warn if key == "tie_break" else self.problems.error
        report(at, f"the judge {quoted(name)} has no scores, and cannot be asked for any", hint)

    def _location_of(self, role: Role) -> Location:
        return self.document.at(role) if role in ("high", "low") else self.document.at("tie_break", "judge")

    def criteria(self) -> None:
        table, declared = self.sources.table, self.settings.criteria
        if not table.runs_of([self.settings.high, self.settings.low]):
            return
        named = [name for name in table.criteria.values() if name]
        for index, name in enumerate(declared):
            if name_key(name) not in table.criteria:
                hint = suggest(name, named) if named else "give the table a 'criterion' column"
                self.problems.error(
                    self.document.at("criteria", index), f"{quoted(name)} has no scores", hint
                )
        if others := [name for key, name in table.criteria.items() if key not in map(name_key, declared)]:
            message = f"the scores on {listed(map(quoted, others), most=5)} are left out"
            self.problems.notice(self.document.at("criteria"), message, "list a criterion here to count it")

    def runs(self) -> None:
        wanted, at = self.settings.runs, self.document.at("runs")
        found = self.sources.table.runs_of([self.settings.high, self.settings.low])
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
        (least, most), criteria = self.settings.scale, {*map(name_key, self.settings.criteria)}
        off = sorted(
            (row.location, row.score)
            for judge in {*map(name_key, self.settings.judges.values())}
            for runs in self.sources.table.scores.get(judge, {}).values()
            for rows in runs.values()
            for criterion, row in rows.items()
            if row.score is not None and criterion in criteria and not least <= row.score <= most
        )
        for position, (location, score) in enumerate(off[:_MAX_OFF_SCALE_ERRORS], 1):
            more = (
                f", as are {len(off) - position:,} more"
                if position == _MAX_OFF_SCALE_ERRORS < len(off)
                else ""
            )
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
