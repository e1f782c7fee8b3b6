"""Loads a scoring, and scores its candidates under its own settings or under changed ones."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property, partial
from pathlib import Path

from site_builder.core.documents import Document, read_document, validate
from site_builder.core.problems import ContentError, Problems, quoted
from site_builder.records import Prompt, Request
from site_builder.studies.folder import settings_file
from site_builder.studies.privacy import numbered_ids, public_text
from site_builder.studies.scorings.candidates import Call, Candidate, Dispute, ranked, score
from site_builder.studies.scorings.live import LiveCall
from site_builder.studies.scorings.score_table import RowsByCriterion, call_from_rows
from site_builder.studies.scorings.settings import TABLE_KEYS, Prompts, Role, Settings
from site_builder.studies.scorings.sources import Sources, read_sources
from site_builder.studies.scorings.validation import validate_settings
from site_builder.studies.scorings.veto import apply_veto, read_veto
from site_builder.studies.summary import Context, Publish


@dataclass(frozen=True, eq=False)
class Scoring:
    """A loaded scoring, with `candidates` scored and in order of first appearance.

    `live_calls` are the calls that it needs from live judges, recorded or not. `replays` caches the study
    by settings and is shared with every variant made by `with_settings`, so that equal settings are scored
    once.
    """

    id: str
    settings: Settings
    document: Document
    sources: Sources
    context: Context
    candidates: tuple[Candidate, ...]
    live_calls: tuple[LiveCall, ...]
    replays: dict[str, Scoring] = field(default_factory=dict, repr=False)

    @property
    def title(self) -> str:
        return self.settings.title

    @property
    def publish(self) -> Publish:
        return self.context.publish(self.settings.publish)

    @cached_property
    def public_ids(self) -> Mapping[str, str]:
        """Map candidate ids to numbered ids, if the ids are item text that `publish: figures` must hide."""
        if self.publish != "figures":
            return {}
        return numbered_ids(self.sources.candidate_ids, self.sources.table.item_headers)

    def published(self, candidate: Candidate) -> Candidate:
        """The candidate as it may be published."""
        if self.publish != "evidence":
            return replace(candidate.without_text(), id=self.public_ids.get(candidate.id, candidate.id))
        return replace(candidate, text=public_text(candidate.text, self.context.auditors))

    @property
    def budget_usd(self) -> Decimal | None:
        return self.settings.budget_usd


def load(folder: Path, context: Context) -> Scoring:
    """Read and validate a scoring's folder, and score its candidates."""
    path = settings_file(folder, "scoring")
    document = read_document(path, context.problems)
    settings = validate(Settings, document)
    return _build(folder.name, settings, document, read_sources(path, settings, document, context), context)


def _build(
    study_id: str, settings: Settings, document: Document, sources: Sources, context: Context
) -> Scoring:
    problems, candidates = Problems(), []
    validate_settings(settings, document, sources, problems)
    replay = _Replay(settings, sources, _prompts(settings, document, problems))
    with problems.collect():
        veto = read_veto(settings, document)
    problems.raise_errors()
    for candidate_id in sources.candidate_ids:
        with problems.collect():
            candidates.append(replay.candidate(candidate_id))
    problems.raise_errors()
    candidates = [apply_veto(veto, candidate) for candidate in candidates]
    context.problems.add(*problems)
    return Scoring(
        study_id, settings, document, sources, context, ranked(candidates), tuple(replay.live_calls)
    )


def with_settings(study: Scoring, change: Document) -> Scoring:
    """Score the same judgments again, with the keys of `change` replacing the study's settings.

    `prompts`, and a `tie_break` without a `rule`, are merged key by key instead of replaced.
    """
    problems = Problems()
    for key in (key for key in change.value if key in TABLE_KEYS):
        problems.error(change.at(key), f"a trial cannot change {quoted(key)}", "remove it")
    problems.raise_errors()
    merged = {**study.document.value, **change.value}
    for key in ("prompts", "tie_break"):
        if isinstance(value := change.value.get(key), dict) and "rule" not in value:
            merged[key] = {**(study.document.value.get(key) or {}), **value}
    document = replace(change, value=merged)
    settings = validate(Settings, document)
    _reject_inactive_tie_break(settings, change)
    return (
        study if settings == study.settings else _with_truths_of(study, _replayed(study, settings, document))
    )


def _reject_inactive_tie_break(settings: Settings, change: Document) -> None:
    """Reject a change to a tie-break that would not be applied: its trial would wrongly show no effect."""
    value, rule = change.value.get("tie_break"), settings.tie_break
    if not value or rule is None or settings.active_tie_break or value.get("enabled") is False:
        return
    if not rule.enabled:
        message, hint = "the study has this tie-break switched off", "add enabled: true to it"
        raise ContentError.at(change.at("tie_break"), message, hint)
    if "fast" not in change.value:
        message, hint = "the study is fast, and so skips this tie-break", "add fast: false beside it"
        raise ContentError.at(change.at("tie_break"), message, hint)


def _with_truths_of(study: Scoring, changed: Scoring) -> Scoring:
    """Copy each candidate's known truth from `study` to `changed`.

    A truth derived from true scores depends on the floor and the criteria, and must stay the same when a
    trial changes those settings.
    """
    candidates = tuple(
        new if old.truth in (None, new.truth) else replace(new, truth=old.truth)
        for old, new in zip(study.candidates, changed.candidates, strict=True)
    )
    return replace(changed, candidates=candidates)


def _replayed(study: Scoring, settings: Settings, document: Document) -> Scoring:
    study.replays.setdefault(repr(study.settings), study)
    if (key := repr(settings)) not in study.replays:
        # Collect warnings separately: the study's own were reported when it was loaded.
        context = replace(study.context, problems=Problems())
        replayed = _build(study.id, settings, document, study.sources, context)
        study.replays[key] = replace(replayed, replays=study.replays)
    return study.replays[key]


def without_tie_break(study: Scoring) -> Scoring:
    return with_settings(study, Document({"tie_break": None}, study.document.start))


def requests(study: Scoring) -> list[Request]:
    """Every request to a live judge that the study needs, given the replies recorded so far."""
    return [live.request for live in study.live_calls]


def _prompts(settings: Settings, document: Document, problems: Problems) -> dict[Role, Prompt]:
    prompts = {}
    for role in settings.judges:
        if text := settings.prompts and settings.prompts.of(role):
            with problems.collect():
                at = document.at("prompts", Prompts.key(role))
                prompts[role] = Prompt(text, at, withheld=["truth", settings.truth or "truth"])
    return prompts


class _Replay:
    """Scores candidates, taking each call from the score table or else from the records."""

    def __init__(self, settings: Settings, sources: Sources, prompts: dict[Role, Prompt]) -> None:
        self._settings = settings
        self._sources = sources
        self._prompts = prompts
        self._run_names = sources.run_names(settings)
        self._table_rows = {role: sources.table.by_item(judge) for role, judge in settings.judges.items()}
        self._live = {role for role in settings.judges if sources.can_ask(role, settings)}
        self.live_calls: list[LiveCall] = []

    def candidate(self, name: str) -> Candidate:
        table, item, floor = self._sources.table, self._sources.items.get(name), self._settings.floor
        truth = item.truth if item else None
        if truth is None and floor is not None:
            total = table.true_total(name, self._settings.criteria)
            truth = None if total is None else total >= floor
        text = {**table.texts.get(name, {}), **(item.text if item else {})}
        return replace(score(name, self._settings, partial(self._ask, name)), truth=truth, text=text)

    def _ask(self, name: str, role: Role, run: int, disputes: Sequence[Dispute] = ()) -> Call:
        rows, item = self._rows(name, role, run), self._sources.items.get(name)
        if item and role in self._live:
            prompt = self._prompts.get(role)
            live = self._sources.recorded.ask(item, role, run, disputes, self._settings, prompt)
            if not rows:
                self.live_calls.append(live)
                return live.call
            if live.outcome.replied:
                message = f"this score is also recorded at {live.outcome.location}"
                raise ContentError.at(next(iter(rows.values())).location, message, "keep one of the two")
        criteria = [dispute.criterion for dispute in disputes] or self._settings.criteria
        return call_from_rows(role, rows, criteria, self._settings.scale)

    def _rows(self, name: str, role: Role, run: int) -> RowsByCriterion:
        runs = self._table_rows[role].get(name, {})
        if role == "third-judge":
            return next((runs[first] for first in self._sources.table.runs if first in runs), {})
        return runs.get(self._run_names[run - 1], {})
