"""A scoring: its sources, replayed under its settings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial

from site_builder.core.documents import Document, validate
from site_builder.core.problems import ContentError, Problems, quoted
from site_builder.records import Prompt, Request
from site_builder.studies.scorings.calls import Call, Dispute
from site_builder.studies.scorings.candidates import Candidate, ranked, score
from site_builder.studies.scorings.checking import check
from site_builder.studies.scorings.live import Asked
from site_builder.studies.scorings.settings import TABLE_KEYS, Prompts, Role, Settings
from site_builder.studies.scorings.sheet import Entries, tabled_call
from site_builder.studies.scorings.sources import Sources
from site_builder.studies.summary import Context, Publish


@dataclass(frozen=True, eq=False)
class Scoring:
    """`candidates` are in the order of their first appearance. `asked` are the live calls that are due.

    `replays` is shared by a study and all that are made from it, so that equal settings are replayed once.
    """

    id: str
    settings: Settings
    document: Document
    sources: Sources
    context: Context
    candidates: tuple[Candidate, ...]
    asked: tuple[Asked, ...]
    replays: dict[str, Scoring] = field(default_factory=dict, repr=False)

    @property
    def title(self) -> str:
        return self.settings.title

    @property
    def publish(self) -> Publish:
        return self.context.publish(self.settings.publish)

    @property
    def budget_usd(self) -> Decimal | None:
        return self.settings.budget_usd


def assemble(
    study_id: str, settings: Settings, document: Document, sources: Sources, context: Context
) -> Scoring:
    problems, candidates = Problems(), []
    check(settings, document, sources, problems)
    replay = _Replay(settings, sources, _prompts(settings, document, problems))
    problems.raise_errors()
    for candidate_id in sources.candidate_ids:
        with problems.collect():
            candidates.append(replay.candidate(candidate_id))
    problems.raise_errors()
    context.problems.add(*problems)
    return Scoring(study_id, settings, document, sources, context, ranked(candidates), tuple(replay.asked))


def with_settings(study: Scoring, change: Document) -> Scoring:
    """The same judgments, with each key of `change`, in place of the study's own.

    `prompts`, and a `tie_break` that names no rule, replace only the keys that they give.
    """
    problems = Problems()
    for key in (key for key in change.value if key in TABLE_KEYS):
        problems.error(change.at(key), f"a trial cannot change {quoted(key)}", "remove it")
    problems.raise_errors()
    merged = {**study.document.value, **change.value}
    for key in ("prompts", "tie_break"):
        if isinstance(given := change.value.get(key), dict) and "rule" not in given:
            merged[key] = {**(study.document.value.get(key) or {}), **given}
    document = replace(change, value=merged)
    settings = validate(Settings, document)
    _refuse_idle_tie_break(settings, change)
    return (
        study if settings == study.settings else _with_truths_of(study, _replayed(study, settings, document))
    )


def _refuse_idle_tie_break(settings: Settings, change: Document) -> None:
    """A tie-break that is never applied would be found useless without having been tried."""
    given, rule = change.value.get("tie_break"), settings.tie_break
    if not given or rule is None or settings.active_tie_break or given.get("enabled") is False:
        return
    if not rule.enabled:
        message, hint = "the study has this tie-break switched off", "add enabled: true to it"
        raise ContentError.at(change.at("tie_break"), message, hint)
    if "fast" not in change.value:
        message, hint = "the study is fast, and so skips this tie-break", "add fast: false beside it"
        raise ContentError.at(change.at("tie_break"), message, hint)


def _with_truths_of(study: Scoring, changed: Scoring) -> Scoring:
    """A truth from true scores hangs on the floor and the criteria, and must not move along with them."""
    candidates = tuple(
        new if old.truth in (None, new.truth) else replace(new, truth=old.truth)
        for old, new in zip(study.candidates, changed.candidates, strict=True)
    )
    return replace(changed, candidates=candidates)


def _replayed(study: Scoring, settings: Settings, document: Document) -> Scoring:
    study.replays.setdefault(repr(study.settings), study)
    if (key := repr(settings)) not in study.replays:
        # The study's own warnings were given when it was loaded.
        context = replace(study.context, problems=Problems())
        replayed = assemble(study.id, settings, document, study.sources, context)
        study.replays[key] = replace(replayed, replays=study.replays)
    return study.replays[key]


def without_tie_break(study: Scoring) -> Scoring:
    return with_settings(study, Document({"tie_break": None}, study.document.start))


def requests(study: Scoring) -> list[Request]:
    return [asked.request for asked in study.asked]


def _prompts(settings: Settings, document: Document, problems: Problems) -> dict[Role, Prompt]:
    prompts = {}
    for role in settings.judges:
        if text := settings.prompts and settings.prompts.of(role):
            with problems.collect():
                at = document.at("prompts", Prompts.key(role))
                prompts[role] = Prompt(text, at, withheld=["truth", settings.truth or "truth"])
    return prompts


class _Replay:
    """Answers the scheme's questions from the table, or else from the records."""

    def __init__(self, settings: Settings, sources: Sources, prompts: dict[Role, Prompt]) -> None:
        self._settings = settings
        self._sources = sources
        self._prompts = prompts
        self._run_names = sources.run_names(settings)
        self._tabled = {role: sources.sheet.by_item(judge) for role, judge in settings.judges.items()}
        self._live = {role for role in settings.judges if sources.can_ask(role, settings)}
        self.asked: list[Asked] = []

    def candidate(self, name: str) -> Candidate:
        sheet, item, floor = self._sources.sheet, self._sources.items.get(name), self._settings.floor
        truth = item.truth if item else None
        if truth is None and floor is not None:
            total = sheet.true_total(name, self._settings.criteria)
            truth = None if total is None else total >= floor
        text = {**sheet.texts.get(name, {}), **(item.text if item else {})}
        return replace(score(name, self._settings, partial(self._ask, name)), truth=truth, text=text)

    def _ask(self, name: str, role: Role, run: int, disputes: Sequence[Dispute] = ()) -> Call:
        entries, item = self._entries(name, role, run), self._sources.items.get(name)
        if item and role in self._live:
            prompt = self._prompts.get(role)
            asked = self._sources.answers.ask(item, role, run, disputes, self._settings, prompt)
            if not entries:
                self.asked.append(asked)
                return asked.call
            if asked.outcome.replied:
                message = f"this score is also recorded at {asked.outcome.location}"
                raise ContentError.at(next(iter(entries.values())).location, message, "keep one of the two")
        criteria = [dispute.criterion for dispute in disputes] or self._settings.criteria
        return tabled_call(role, entries, criteria, self._settings.scale)

    def _entries(self, name: str, role: Role, run: int) -> Entries:
        runs = self._tabled[role].get(name, {})
        if role == "third-judge":
            return next((runs[first] for first in self._sources.sheet.runs if first in runs), {})
        return runs.get(self._run_names[run - 1], {})
