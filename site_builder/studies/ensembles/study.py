"""An ensemble study, put together from its settings and its sources of votes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path

from site_builder.core.documents import Document, validate
from site_builder.core.problems import ContentError, Problems, quoted, suggest
from site_builder.records import Records, Request
from site_builder.studies.ensembles.acceptance import Requirement, read_requirements
from site_builder.studies.ensembles.advice import Rulings, read_rulings
from site_builder.studies.ensembles.criteria import Criterion, split
from site_builder.studies.ensembles.live import Call, check_live, due_calls, possible_calls, recorded_votes
from site_builder.studies.ensembles.seating import Locate, Seating, seat
from site_builder.studies.ensembles.settings import Settings
from site_builder.studies.items import ListedItem
from site_builder.studies.summary import Context, Publish
from site_builder.tables import Given, Source, VoteTable, read_votes


@dataclass(frozen=True)
class Sources:
    """What a study's folder holds. Only a study that is judged live has `records`."""

    document: Document
    tables: tuple[Path, ...] = ()
    items: tuple[ListedItem, ...] = ()
    records: Records | None = None
    rulings: Path | None = None
    notes: str = ""


@dataclass(frozen=True, eq=False)
class Ensemble:
    """`calls` are the live calls that are made or due. `stale` counts each judge's outdated replies."""

    id: str
    settings: Settings
    context: Context
    criteria: tuple[Criterion, ...]
    rulings: Mapping[str, Rulings]
    account: tuple[str, ...] = ()
    repeats_rerun_system: bool = False
    requirements: tuple[Requirement, ...] = ()
    sources: Sources | None = None
    calls: tuple[Call, ...] = ()
    stale: Mapping[str, int] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return self.settings.title

    @property
    def publish(self) -> Publish:
        return self.context.publish(self.settings.publish)

    @property
    def budget_usd(self) -> Decimal | None:
        return self.settings.budget_usd


def _nowhere(*_: object) -> None:
    """Options from a command line have no place in a file."""


def read_table(sources: Sequence[Source], settings: Settings, problems: Problems) -> VoteTable:
    """The votes that `settings` ask for, where there is no project."""
    return read_votes(sources, settings, problems, keep=_extra(settings))


def study_of(
    study_id: str, table: VoteTable, settings: Settings, context: Context, at: Locate = _nowhere
) -> Ensemble:
    seating = seat(table.judges, settings, context.auditors, at)
    _check_extra_judge(seating, table, context.problems, at)
    criteria = split(table, seating, context, context.publish(settings.publish))
    _check_positive(settings.positive, criteria, at)
    rulings = read_rulings(None, criteria, settings.tie_rule, context)
    return Ensemble(
        study_id, settings, context, criteria, rulings, table.account(), table.repeats_rerun_system
    )


def assemble(study_id: str, settings: Settings, sources: Sources, context: Context) -> Ensemble:
    """The study of a project's folder, with its recorded calls among the votes."""
    problems = Problems()
    with problems.collect():
        requirements = read_requirements(settings.acceptance, sources.document)
    with problems.collect():
        if sources.records is None:
            table = _read(settings, sources, (), context)
            study = study_of(study_id, table, settings, context, sources.document.at)
        else:
            study = _live_study(study_id, settings, sources, sources.records, context)
        rulings = read_rulings(sources.rulings, study.criteria, settings.tie_rule, context)
    problems.raise_errors()
    return replace(study, sources=sources, requirements=requirements, rulings=rulings)


def _live_study(
    study_id: str, settings: Settings, sources: Sources, records: Records, context: Context
) -> Ensemble:
    at, auditors, problems = sources.document.at, context.auditors, Problems()
    check_live(settings, sources.items, auditors, at, problems)
    problems.raise_errors()
    context.problems.add(*problems)
    seating = seat([*settings.judges, *_extra(settings)], settings, auditors, at)
    calls = possible_calls(settings, sources.items, seating, records, auditors, at("prompt"))
    table = _read(settings, sources, calls, context)
    study = study_of(study_id, table, settings, context, at)
    due = due_calls(calls, settings, seating, table, study.criteria)
    return replace(study, calls=due, stale=records.stale(call.request for call in calls))


def _read(settings: Settings, sources: Sources, calls: Sequence[Call], context: Context) -> VoteTable:
    listed = [Given(items=[item.known for item in sources.items])] if sources.items else []
    recorded = [recorded_votes(calls)] if calls else []
    return read_votes(
        [*listed, *sources.tables, *recorded],
        settings,
        context.problems,
        keep=_extra(settings),
        awaited=tuple(dict.fromkeys(call.request.auditor for call in calls)),
        at=sources.document.at,
    )


def _extra(settings: Settings) -> tuple[str, ...]:
    return (settings.extra_judge,) if settings.extra_judge else ()


def _check_extra_judge(seating: Seating, table: VoteTable, problems: Problems, at: Locate) -> None:
    if seating.extra and seating.extra not in table.judges:
        message = f"the extra judge {quoted(seating.extra)} has no votes, so every tie is escalated"
        problems.warn(at("tie_break"), message, "check its name, or add its votes on the tied items")


def _check_positive(positive: str | None, criteria: Sequence[Criterion], at: Locate) -> None:
    scales = [criterion.ballots.scale for criterion in criteria]
    if positive and all(scale.find_verdict(positive) is None for scale in scales):
        labels = dict.fromkeys(label for scale in scales for label in scale.verdicts)
        message = f"'positive' is {quoted(positive)}, which is no label of this study"
        raise ContentError.at(at("positive"), message, suggest(positive, labels))


def with_settings(study: Ensemble, change: Document) -> Ensemble:
    """The same votes, without rulings, where each key of `change` replaces the study's own."""
    if study.sources is None or not isinstance(change.value, dict):
        raise ContentError.at(change.at(), "this is no change of settings", "give keys of ensemble.yaml")
    document = replace(change, value={**study.sources.document.value, **change.value})
    # The study's warnings were given when it was loaded.
    context = replace(study.context, problems=Problems())
    return assemble(
        study.id,
        validate(Settings, document),
        replace(study.sources, document=document, rulings=None),
        context,
    )


def requests(study: Ensemble) -> list[Request]:
    return [call.request for call in study.calls]
