"""Loading an ensemble: from a project's folder with `load`, or from bare tables with `study_of`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path

from pydantic import ValidationError

from site_builder.core.documents import Document, read_document, read_text, validate
from site_builder.core.problems import ContentError, Location, Problems, quoted, suggest
from site_builder.records import RUNS, Records, Request, read_records
from site_builder.studies.ensembles.acceptance import Requirement, read_requirements
from site_builder.studies.ensembles.aliases import with_aliases_joined
from site_builder.studies.ensembles.assumed_order import check_assumed_order
from site_builder.studies.ensembles.bias.families import check_families
from site_builder.studies.ensembles.bias.lengths import Lengths, lengths_of
from site_builder.studies.ensembles.cluster_warnings import check_clusters
from site_builder.studies.ensembles.comparison.declared import check_versions
from site_builder.studies.ensembles.consensus import obstacle
from site_builder.studies.ensembles.criteria import Criterion, split
from site_builder.studies.ensembles.decision_files import Entry, read_entries, tables_in
from site_builder.studies.ensembles.doubts import Doubts, doubts_of
from site_builder.studies.ensembles.history import Timeline, latest_votes, timelines
from site_builder.studies.ensembles.labelling.draw import LABELLED
from site_builder.studies.ensembles.labelling.labelled import (
    LABELS_FILE,
    Labelled,
    read_labelled,
    with_labels,
)
from site_builder.studies.ensembles.labelling.sample import Sample, sample_of, with_sampling
from site_builder.studies.ensembles.live import (
    ALSO_WITHHELD,
    LiveCall,
    check_live,
    due_calls,
    possible_calls,
    recorded_votes,
)
from site_builder.studies.ensembles.positions import by_answer
from site_builder.studies.ensembles.roles import Locate, Roles, assign_roles
from site_builder.studies.ensembles.rounds import Round, rounds_of
from site_builder.studies.ensembles.rulings import RULINGS, RULINGS_FILE, Rulings, read_rulings
from site_builder.studies.ensembles.scorers import (
    check_thresholds,
    cut_scores,
    set_aside,
)
from site_builder.studies.ensembles.settings import Settings
from site_builder.studies.ensembles.systems.scores import check_scores
from site_builder.studies.folder import scan, settings_file, warn_of_tables_in
from site_builder.studies.items import ITEMS, ListedItem, read_items
from site_builder.studies.privacy import numbered_ids, public_value, without_hidden_names
from site_builder.studies.summary import Context, Publish
from site_builder.tables import Given, Source, TableOptions, VoteTable, read_votes, table_name


@dataclass(frozen=True)
class Sources:
    """The contents of a study's folder. `records` is None unless the study is judged live."""

    document: Document
    tables: tuple[Path, ...] = ()
    items: tuple[ListedItem, ...] = ()
    records: Records | None = None
    rulings: tuple[Entry, ...] = ()
    notes: str = ""
    labelled: Labelled | None = None


@dataclass(frozen=True, eq=False)
class Ensemble:
    """A loaded and validated study.

    Attributes:
        rulings: People's rulings, by criterion name.
        account: Sentences that describe how the vote tables were read.
        doubts: The doubts about that reading, by criterion name.
        sources: The folder's contents, or None for a study made from bare tables.
        calls: The live calls that have a reply or are due.
        stale: For each judge, the number of recorded replies that no longer match a request.
        counted: Whether the votes come from a table of counts, so that the judges are only placeholders.
        numbered: Maps original item ids to numbered stand-ins, if the study publishes only figures and its
            ids are item text. The criteria then use the stand-ins, unless the build is private.
        samples: The labelled sample by criterion name, if one was drawn.
        timelines: The votes of every date, by criterion name. The criteria hold only the latest.
    """

    id: str
    settings: Settings
    context: Context
    criteria: tuple[Criterion, ...]
    rulings: Mapping[str, Rulings]
    account: tuple[str, ...] = ()
    repeats_rerun_system: bool = False
    requirements: tuple[Requirement, ...] = ()
    sources: Sources | None = None
    calls: tuple[LiveCall, ...] = ()
    stale: Mapping[str, int] = field(default_factory=dict)
    doubts: Mapping[str, Doubts] = field(default_factory=dict)
    counted: bool = False
    numbered: Mapping[str, str] = field(default_factory=dict)
    samples: Mapping[str, Sample] = field(default_factory=dict)
    timelines: Mapping[str, Timeline] = field(default_factory=dict)
    lengths: Lengths | None = None

    @property
    def title(self) -> str:
        return self.settings.title

    @property
    def publish(self) -> Publish:
        return self.context.publish(self.settings.publish)

    @property
    def public_ids(self) -> Mapping[str, str]:
        """Maps original item ids to published ids, for the items that are published under a stand-in."""
        return self.numbered if self.publish == "figures" else {}

    @property
    def budget_usd(self) -> Decimal | None:
        return self.settings.budget_usd

    def result_id(self, criterion: Criterion) -> str:
        return f"{self.id}/{criterion.name}" if criterion.name else self.id

    def result_title(self, criterion: Criterion) -> str:
        return f"{self.title}: {criterion.name}" if criterion.name else self.title


def _no_location(*_: object) -> None:
    """The `Locate` for options from the command line, which have no file or line."""


def read_table(sources: Sequence[Source], settings: Settings, problems: Problems) -> VoteTable:
    """Read vote tables that are not in a project, as `report` and `add` do."""
    return read_votes(sources, settings, problems, keep=_extra(settings))


def study_of(
    study_id: str,
    table: VoteTable,
    settings: Settings,
    context: Context,
    at: Locate = _no_location,
    *,
    sources: Sequence[Source] = (),
    in_project: bool = False,
    folder: Sources | None = None,
    current: Mapping[str, str] | None = None,
) -> Ensemble:
    """Make a study from a vote table. `at` locates a key of the settings, for error messages.

    Args:
        sources: The table's sources, which the doubt checks may re-read with other options.
        in_project: Whether messages suggest options as lines of `ensemble.yaml`, rather than as flags.
        folder: The contents of the study's folder, which may include a labelled sample.
        current: The date of each live judge's open round, passed to `latest_votes`.
    """
    awaits_orders = settings.swap and not any(table.orders)
    if settings.labels_by == "position" and not (table.exchanged or awaits_orders):
        table = by_answer(table, at("labels_by"))
    if table.counted and (settings.policy or settings.tie_rule != "escalate"):
        key = "policy" if settings.policy else "tie_break"
        raise ContentError.at(
            at(key), f"counts do not say who voted, so {key!r} has no judge to go by", "remove it"
        )
    if table.counted and settings.columns.date:
        message = "counts do not say who voted, so no judge can be followed over time"
        raise ContentError.at(at("columns", "date"), message, "report on each date alone")
    table = with_aliases_joined(table, settings, context)
    roles = assign_roles(table.judges, settings, context.auditors, at, table.humans)
    check_versions(settings, () if table.counted else roles.everyone, at)
    _check_extra_judge(roles, table, context.problems, at)
    publish = context.publish(settings.publish)
    numbered = numbered_ids(table.items, table.item_headers) if settings.publish == "figures" else {}
    own_ids, labelled = table.items, folder.labelled if folder else None
    table = _publishable(table, numbered if publish == "figures" else {}, context)
    if folder and labelled:
        table, labels = with_labels(table, labelled, folder.rulings, own_ids, numbered, context)
    check_thresholds(table, settings, at)

    def criteria_of(votes: VoteTable) -> tuple[Criterion, ...]:
        votes, uncut = set_aside(votes, settings)
        asked = (
            replace(each, asked_measure=settings.measure, asked_pooling=settings.pooling)
            for each in split(votes, roles, context, publish)
        )
        return tuple(cut_scores(each, settings, uncut, numbered) for each in asked)

    latest = latest_votes(table, current or {})
    criteria, by_date = criteria_of(latest), timelines(table, criteria_of)
    table = set_aside(latest, settings)[0]
    _check_order(settings, criteria, at)
    _check_fit(settings, criteria, context.problems, at)
    _check_positive(settings.positive, criteria, at)
    check_clusters(table, criteria, settings, context.problems, in_project=in_project)
    check_scores(table, criteria, settings.positive, context.problems)
    check_assumed_order(table, criteria, context.problems)
    rulings = read_rulings((), criteria, settings.tie_rule, context)
    samples = {
        each.name: sample_of(each, labelled, labels[each.name], own_ids, context.problems)
        for each in criteria
        if labelled
    }
    settings = with_sampling(settings, criteria, samples)
    check_families(settings, criteria, context, at)
    return Ensemble(
        study_id,
        settings,
        context,
        criteria,
        rulings,
        table.account(),
        table.repeats_rerun_system,
        counted=table.counted,
        numbered=numbered,
        samples=samples,
        timelines=by_date,
        lengths=lengths_of(table, settings),
        doubts=doubts_of(criteria, table, sources, settings, context, in_project=in_project),
    )


def _publishable(table: VoteTable, public_ids: Mapping[str, str], context: Context) -> VoteTable:
    """The table with public item ids, and with anonymous auditors' names removed except from `judges`."""
    table = without_hidden_names(table, context)
    return replace(
        table,
        items=tuple(public_ids.values()) or table.items,
        criteria=tuple(public_value(name, context.auditors) for name in table.criteria),
    )


def assemble(study_id: str, settings: Settings, sources: Sources, context: Context) -> Ensemble:
    """Make a study from a folder's contents, with its recorded replies among the votes."""
    problems = Problems()
    with problems.collect():
        requirements = read_requirements(settings.acceptance, sources.document)
    with problems.collect():
        if sources.records is None:
            table = _read(settings, sources, (), context)
            study = study_of(
                study_id,
                table,
                settings,
                context,
                sources.document.at,
                sources=sources.tables,
                in_project=True,
                folder=sources,
            )
        else:
            study = _live_study(study_id, settings, sources, sources.records, context)
        rulings = read_rulings(sources.rulings, study.criteria, settings.tie_rule, context, study.numbered)
    problems.raise_errors()
    return replace(study, sources=sources, requirements=requirements, rulings=rulings)


def _live_study(
    study_id: str, settings: Settings, sources: Sources, records: Records, context: Context
) -> Ensemble:
    at, auditors, problems = sources.document.at, context.auditors, Problems()
    check_live(settings, sources.items, auditors, at, problems)
    problems.raise_errors()
    context.problems.add(*problems)
    roles = assign_roles([*settings.judges, *_extra(settings)], settings, auditors, at)
    calls = possible_calls(settings, sources.items, roles, records, auditors, at("prompt"))
    rounds = rounds_of(calls, records, context.round, dated=bool(settings.columns.date))
    table, now = _read(settings, sources, rounds, context), rounds[-1]
    current = {call.request.auditor: now.date for call in now.calls if call.request.round}
    study = study_of(
        study_id,
        table,
        settings,
        context,
        at,
        sources=sources.tables,
        in_project=True,
        folder=sources,
        current=current,
    )
    due = due_calls(
        now.calls, settings, roles, latest_votes(table, current), study.criteria, study.public_ids
    )
    stale = records.stale(call.request for each in rounds for call in each.calls)
    return replace(study, calls=due, stale=stale)


def _read(settings: Settings, sources: Sources, rounds: Sequence[Round], context: Context) -> VoteTable:
    listed = [Given(items=[item.known for item in sources.items])] if sources.items else []
    recorded = [recorded_votes(each.calls, settings, each.date) for each in rounds if each.calls]
    return read_votes(
        [*listed, *sources.tables, *recorded],
        settings,
        context.problems,
        keep=_extra(settings),
        awaited=tuple(dict.fromkeys(call.request.auditor for each in rounds[-1:] for call in each.calls)),
        at=sources.document.at,
    )


def _extra(settings: Settings) -> tuple[str, ...]:
    return (settings.extra_judge,) if settings.extra_judge else ()


def _check_extra_judge(roles: Roles, table: VoteTable, problems: Problems, at: Locate) -> None:
    if roles.extra and roles.extra not in table.judges:
        message = f"the extra judge {quoted(roles.extra)} has no votes, so every tie is escalated"
        problems.warn(at("tie_break"), message, "check its name, or add its votes on the tied items")


def _check_order(settings: Settings, criteria: Sequence[Criterion], at: Locate) -> None:
    """Refuse a setting that needs an ordered scale, where no criterion has one."""
    if any(criterion.votes.scale.ordered for criterion in criteria):
        return
    hint = "list them from lowest to highest in 'labels', and set 'level' to ordinal"
    if settings.measure == "closeness":
        raise ContentError.at(at("measure"), "closeness needs labels that have an order", hint)
    if settings.pooling == "median":
        raise ContentError.at(at("policy"), "a median needs labels that have an order", hint)


def _check_fit(settings: Settings, criteria: Sequence[Criterion], problems: Problems, at: Locate) -> None:
    """Raise an error if the `dawid-skene` policy suits no criterion. Otherwise warn of each unsuited one."""
    if settings.pooling != "dawid-skene":
        return
    unsuited = [(each, why) for each in criteria if (why := obstacle(each.votes, each.deciders))]
    for criterion, why in unsuited:
        if len(unsuited) == len(criteria):
            hint = "choose another policy" + ", or set 'level' to nominal" * criterion.votes.scale.graded
            raise ContentError.at(at("policy"), f"dawid-skene cannot decide these items: {why}", hint)
        message = (
            f"dawid-skene cannot decide {quoted(criterion.name)}, so the {criterion.pooling} does: {why}"
        )
        problems.warn(at("policy"), message)


def _check_positive(positive: str | None, criteria: Sequence[Criterion], at: Locate) -> None:
    scales = [criterion.votes.scale for criterion in criteria]
    if positive and all(scale.find_verdict(positive) is None for scale in scales):
        labels = dict.fromkeys(label for scale in scales for label in scale.verdicts)
        message = f"'positive' is {quoted(positive)}, which is no label of this study"
        raise ContentError.at(at("positive"), message, suggest(positive, labels))


def with_settings(study: Ensemble, change: Document) -> Ensemble:
    """The study reloaded without rulings, with each key of `change` replacing that of its settings."""
    if study.sources is None or not isinstance(change.value, dict):
        raise ContentError.at(change.at(), "this is no change of settings", "give keys of ensemble.yaml")
    document = replace(change, value={**study.sources.document.value, **change.value})
    # The study's warnings were given when it was loaded.
    context = replace(study.context, problems=Problems())
    # Adjudications are part of the truth.
    kept = tuple(entry for entry in study.sources.rulings if entry.kind.casefold() == "adjudication")
    return assemble(
        study.id,
        validate(Settings, document),
        replace(study.sources, document=document, rulings=kept),
        context,
    )


def requests(study: Ensemble) -> list[Request]:
    """The study's live requests: those that have a reply, and those that are due now."""
    return [call.request for call in study.calls]


def load(folder: Path, context: Context) -> Ensemble:
    """Read and validate the study in `folder`, raising the errors of all its files together."""
    path = settings_file(folder, "ensemble")
    document, problems = read_document(path, context.problems), Problems()
    settings = _settings(document, problems)
    with problems.collect():
        sources = _sources(path, document, settings, context, problems)
        study = assemble(folder.name, settings, sources, context)
    problems.raise_errors()
    context.problems.add(*problems)
    return study


def _settings(document: Document, problems: Problems) -> Settings:
    """Validate the settings. Invalid keys are reported and dropped, so the other files can be checked too.

    An error in a key that says how to read the votes is raised at once, since later errors would mislead.
    """
    with problems.collect():
        return validate(Settings, document)
    faulty = _faulty_keys(document)
    if faulty & {"", "prompt", *TableOptions.model_fields}:
        raise ContentError(*problems)
    kept = {key: value for key, value in document.value.items() if key not in faulty}
    with problems.collect():
        return validate(Settings, replace(document, value={**kept, "title": "-"}))
    raise ContentError(*problems)


def _faulty_keys(document: Document) -> set[str]:
    """The top-level keys that fail validation. "" stands for an error in the document as a whole."""
    try:
        Settings.model_validate(document.value)
    except ValidationError as error:
        return {str(next(iter(fault["loc"]), "")) for fault in error.errors()}
    return set()


def _sources(
    path: Path, document: Document, settings: Settings, context: Context, problems: Problems
) -> Sources:
    folder, files = path.parent, scan(path, problems, (LABELLED, RULINGS))
    rulings = [file for file in files.tables if RULINGS_FILE.fullmatch(table_name(file))]
    misplaced = [file for file in files.tables if LABELS_FILE.match(file.name)]
    tables = tuple(file for file in files.tables if file not in (*rulings, *misplaced))
    live = bool(settings.prompt or (files.items and not tables and settings.judges))
    if not live:
        warn_of_tables_in(folder / RUNS, "give the study a 'prompt'", problems)
    for file in misplaced:
        problems.warn(Location.of(file), "this file is not read", f"move it to {LABELLED}/")
    if not tables and not live:
        hint = f"add votes.csv, or {ITEMS} with 'judges', 'labels' and 'prompt' to ask judges live"
        raise ContentError.at(document.at(), "the study has no votes", hint)
    return Sources(
        document,
        tables,
        read_items(files.items, settings.truth, problems, ALSO_WITHHELD, settings.columns)
        if files.items
        else (),
        read_records(folder, context.auditors, problems) if live else None,
        read_entries([*rulings, *tables_in(folder / RULINGS, problems)], problems),
        read_text(files.notes, problems) if files.notes else "",
        read_labelled(folder / LABELLED, problems),
    )
