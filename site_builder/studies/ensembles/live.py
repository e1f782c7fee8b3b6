"""Live judging: which calls an ensemble needs, and the votes in its recorded replies."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from site_builder.auditors import Auditors, Chat
from site_builder.core.problems import Location, Problems, quoted
from site_builder.records import Choice, Fields, FreeText, Outcome, Prompt, Records, Request, Shape
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.roles import Locate, Roles
from site_builder.studies.ensembles.settings import Settings
from site_builder.studies.items import ITEMS, ListedItem, withheld_fields
from site_builder.tables import Given, Vote, VoteTable

# Besides the truth, these fields of an item are never shown to a judge.
ALSO_WITHHELD = "failure_mode", "slice"

# The step is part of a request's hash. Using one for all judges lets a judge move between the panel
# and the tie-break without losing its records.
_STEP = "vote"
_GUIDANCE = "You are judging one item. Give your reason briefly, and then the label."
_ON_MODES = " Give the failure mode that fits best, or null where nothing failed."
_MAX_FAULTY_ITEMS = 20


@dataclass(frozen=True)
class LiveCall:
    """A request to a judge, with its recorded outcome."""

    request: Request
    outcome: Outcome


def check_live(
    settings: Settings, items: Sequence[ListedItem], auditors: Auditors, at: Locate, problems: Problems
) -> None:
    """Report the settings and files that are missing for a study to be judged live."""
    for key, value in (("judges", settings.judges), ("labels", settings.labels)):
        if not value:
            problems.error(at("prompt"), f"a study that is judged live has no {quoted(key)}", "list them")
    if not items:
        problems.error(at("prompt"), "there are no items to judge", f"put them in {ITEMS}, a line each")
    live = [name for name in (*settings.judges, settings.extra_judge) if name and auditors.is_live(name)]
    if settings.judges and not live:
        hint = "give one its chat, command or http in auditors.yaml"
        problems.warn(at("judges"), "none of the judges can be asked, so the prompt is not used", hint)
    if not settings.failure_modes and any(item.known.failure_mode for item in items):
        message = "the truth has failure modes, but the judges are not asked for any"
        problems.notice(at("labels"), message, "list them in 'failure_modes'")
    chats = [name for name in live if isinstance(auditors.connection(name), Chat)]
    if chats and not settings.prompt:
        problems.error(at("judges"), f"there is no 'prompt' for {quoted(chats[0])}", "write one")


def possible_calls(
    settings: Settings,
    items: Sequence[ListedItem],
    roles: Roles,
    records: Records,
    auditors: Auditors,
    prompt_at: Location,
) -> list[LiveCall]:
    """Every call that the study might need, tie-breaks included, in item order."""
    shape, guidance = _shape(settings), _GUIDANCE + (_ON_MODES if settings.failure_modes else "")
    judges = [name for name in (*roles.panel, roles.extra) if name and auditors.is_live(name)]
    requests = (
        Request(judge, item.known.id, _STEP, shape, item.fields, prompt, guidance, run)
        for item, prompt in _render_prompts(settings, items, prompt_at)
        for run in range(1, settings.runs + 1)
        for judge in judges
    )
    return [LiveCall(request, records.outcome(request)) for request in requests]


def _shape(settings: Settings) -> Fields:
    """The fields that a judge's reply must have."""
    fields: dict[str, Shape] = {"rationale": FreeText(), "label": Choice(settings.labels)}
    if settings.failure_modes:
        fields["failure_mode"] = Choice(settings.failure_modes, optional=True)
    return Fields(fields)


def _render_prompts(
    settings: Settings, items: Sequence[ListedItem], at: Location
) -> list[tuple[ListedItem, str]]:
    """Each item with its prompt. Stops collecting errors after `_MAX_FAULTY_ITEMS` items."""
    if not settings.prompt:
        return [(item, "") for item in items]
    prompt, problems, prompted = (
        Prompt(settings.prompt, at, withheld=withheld_fields(settings.truth, ALSO_WITHHELD)),
        Problems(),
        [],
    )
    for seen, item in enumerate(items):
        with problems.collect():
            prompted.append((item, prompt.render(item.fields, item.known.location)))
        if seen - len(prompted) >= _MAX_FAULTY_ITEMS:
            break
    problems.raise_errors()
    return prompted


def recorded_votes(calls: Sequence[LiveCall], date: str = "") -> Given:
    """A vote for each reply. An unusable reply is a failed vote; a call with no reply gives no vote."""
    return Given(list(_votes(calls, date)), recorded=True)


def _votes(calls: Sequence[LiveCall], date: str) -> Iterator[Vote]:
    for call in calls:
        request, outcome = call.request, call.outcome
        if outcome.replied and outcome.location:
            unusable = f"Unusable, since {outcome.reason}. {outcome.raw}"
            yield Vote(
                outcome.location,
                request.subject,
                request.auditor,
                outcome.value.get("label"),
                outcome.value.get("failure_mode") or "",
                outcome.value["rationale"] if outcome.answered else unusable,
                run=request.run,
                cost_usd=outcome.cost_usd,
                latency_ms=outcome.latency_ms,
                date=date,
            )


def due_calls(
    calls: Sequence[LiveCall],
    settings: Settings,
    roles: Roles,
    table: VoteTable,
    criteria: Sequence[Criterion],
    public_ids: Mapping[str, str],
) -> tuple[LiveCall, ...]:
    """The calls that have a reply, and those that should be made now.

    A cascade's third judge or an extra judge is due only once the earlier calls on that item have replies.
    """
    existing = _existing_votes(table, {call.request.auditor for call in calls})
    open_calls = [c for c in calls if not c.outcome.replied and _slot(c.request) not in existing]
    due = {_slot(c.request) for c in open_calls if c.request.auditor in set(roles.deciders) - {roles.then}}
    waiting = {item for _, item, run in due if run == "1"}
    unanswered = {_slot(call.request) for call in open_calls}
    # Requests name an item by its own id, and the criteria by its public one.
    own_ids = {public: own for own, public in public_ids.items()}
    for judge, wanted in _wanted(settings, criteria):
        items = [own_ids.get(item, item) for item in wanted]
        asked = {(judge, item, "1") for item in items if item not in waiting} & unanswered
        due |= asked
        waiting |= {item for _, item, _ in asked}
    return tuple(call for call in calls if call.outcome.replied or _slot(call.request) in due)


def _slot(request: Request) -> tuple[str, str, str]:
    """The (judge, item, run) that a request would fill in the vote table."""
    return request.auditor, request.subject, str(request.run)


def _existing_votes(table: VoteTable, judges: set[str]) -> set[tuple[str, str, str]]:
    """The (judge, item, run) of each vote by `judges` in the table, so that none is paid for twice."""
    own = np.isin(table.judge, [code for code, name in enumerate(table.judges) if name in judges])
    slots = zip(table.judge[own].tolist(), table.item[own].tolist(), table.run[own].tolist(), strict=True)
    return {(table.judges[judge], table.items[item], table.runs[run]) for judge, item, run in slots}


def _wanted(settings: Settings, criteria: Sequence[Criterion]) -> Iterator[tuple[str, list[str]]]:
    """Yield (judge, ids of the items that need its vote) for a cascade's last judge and a tie-breaker."""
    for criterion in criteria:
        if not criterion.name:
            for judge, items in criterion.decide(settings.tie_rule).wanted:
                yield (
                    criterion.names[judge],
                    [criterion.votes.items[i] for i in items.nonzero()[0].tolist()],
                )
