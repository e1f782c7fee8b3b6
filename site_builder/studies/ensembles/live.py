"""Live judging: which calls an ensemble needs, and the votes in its recorded replies."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from site_builder.auditors import Auditors, Chat
from site_builder.core.problems import Location, Problems, quoted
from site_builder.records import Choice, Fields, FreeText, Outcome, Prompt, Records, Request, Shape
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.roles import Locate, Roles
from site_builder.studies.ensembles.settings import Settings
from site_builder.studies.ensembles.swap import check_swap, swapped, turned_back
from site_builder.studies.items import ITEMS, ListedItem, withheld_fields
from site_builder.tables import Given, Item, Vote, VoteTable
from site_builder.tables.model import SYSTEM_ROLES
from site_builder.tables.sides import ORDERS
from site_builder.tables.spelling import fold

# Besides the truth, these fields of an item are never shown to a judge.
ALSO_WITHHELD = "failure_mode", "slice"

# The step is part of a request's hash. Using one for all judges lets a judge move between the panel
# and the tie-break without losing its records.
_STEP = "vote"
_SWAPPED_STEP = "swapped"
_GUIDANCE = "You are judging one item. Give your reason briefly, and then the label."
_ON_MODES = " Give the failure mode that fits best, or null where nothing failed."
_MAX_FAULTY_ITEMS = 20


@dataclass(frozen=True)
class LiveCall:
    """A request to a judge, with its recorded outcome.

    `item` has its systems in the order shown. `order` is blank unless the study shows items in both orders.
    `item_id` is the item's id in the vote table, which `due_calls` fills in.
    """

    request: Request
    outcome: Outcome
    item: Item
    order: str = ""
    item_id: str = ""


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
    if settings.swap:
        check_swap(settings, items, at, problems)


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
    shown = list(_showings(settings, items))
    prompts = _render_prompts(settings, [each.item for each in shown], prompt_at)

    def call(showing: _Showing, prompt: str, judge: str, run: int) -> LiveCall:
        known = showing.item.known
        request = Request(judge, known.id, showing.step, shape, showing.item.fields, prompt, guidance, run)
        outcome = records.outcome(request)
        # A reply from before the study named its systems is recorded under the id alone, and still counts.
        if showing.subject != known.id and not outcome.replied:
            request = replace(request, subject=showing.subject)
            outcome = records.outcome(request)
        return LiveCall(request, outcome, known, showing.order)

    return [
        call(showing, prompt, judge, run)
        for showing, prompt in zip(shown, prompts, strict=True)
        for run in range(1, settings.runs + 1)
        for judge in judges
    ]


class _Showing(NamedTuple):
    """An item in one presentation order. `subject` and `step` are used to identify its requests."""

    item: ListedItem
    subject: str
    step: str
    order: str


def _showings(settings: Settings, items: Sequence[ListedItem]) -> Iterator[_Showing]:
    listed: set[tuple[str, ...]] = set()
    for item in items:
        key = item.known.id, *map(fold, item.known.systems)
        subject = " / ".join([item.known.id, *item.known.systems])
        if settings.swap:
            yield _Showing(item, subject, _STEP, ORDERS[0])
            yield _Showing(swapped(item, settings), subject, _SWAPPED_STEP, ORDERS[1])
        else:
            exchanged = (key[0], *key[:0:-1]) in listed
            yield _Showing(item, subject, _STEP, ORDERS[1] if exchanged else "")
        listed.add(key)


def _shape(settings: Settings) -> Fields:
    """The fields that a judge's reply must have."""
    fields: dict[str, Shape] = {"rationale": FreeText(), "label": Choice(settings.labels)}
    if settings.failure_modes:
        fields["failure_mode"] = Choice(settings.failure_modes, optional=True)
    return Fields(fields)


def _render_prompts(settings: Settings, items: Sequence[ListedItem], at: Location) -> list[str]:
    """Each item's prompt. Stops collecting errors after `_MAX_FAULTY_ITEMS` items."""
    if not settings.prompt:
        return [""] * len(items)
    prompt, problems, prompted = (
        Prompt(settings.prompt, at, withheld=withheld_fields(settings.truth, ALSO_WITHHELD)),
        Problems(),
        [],
    )
    for seen, item in enumerate(items):
        with problems.collect():
            prompted.append(prompt.render(item.fields, item.known.location))
        if seen - len(prompted) >= _MAX_FAULTY_ITEMS:
            break
    problems.raise_errors()
    return prompted


def recorded_votes(calls: Sequence[LiveCall], settings: Settings, date: str = "") -> Given:
    """A vote for each reply. An unusable reply is a failed vote; a call with no reply gives no vote."""
    return Given(list(_votes(calls, turned_back(settings), date)), recorded=True)


def _votes(calls: Sequence[LiveCall], turned: Mapping[str, str], date: str) -> Iterator[Vote]:
    for call in calls:
        request, outcome = call.request, call.outcome
        if outcome.replied and outcome.location:
            unusable = f"Unusable, since {outcome.reason}. {outcome.raw}"
            label = outcome.value.get("label")
            # The labels of a pair of systems are turned back when the table is read.
            if label and request.step == _SWAPPED_STEP and not call.item.systems[1:]:
                label = turned.get(label, label)
            yield Vote(
                outcome.location,
                call.item.id,
                request.auditor,
                label,
                outcome.value.get("failure_mode") or "",
                outcome.value["rationale"] if outcome.answered else unusable,
                run=request.run,
                order=call.order,
                cost_usd=outcome.cost_usd,
                latency_ms=outcome.latency_ms,
                date=date,
                systems=call.item.systems,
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
    calls = _with_item_ids(calls, table)
    existing = _existing_votes(table, calls)
    unanswered = {_slot(call) for call in calls if not call.outcome.replied} - existing
    due = {slot for slot in unanswered if slot.judge in set(roles.deciders) - {roles.then}}
    waiting = {slot.item for slot in due if slot.run == "1"}
    # Calls name an item by its own id, and the criteria by its public one.
    own_ids = {public: own for own, public in public_ids.items()}
    for judge, wanted in _wanted(settings, criteria):
        items = {own_ids.get(item, item) for item in wanted} - waiting
        asked = {_Slot(judge, item, "1", other) for item in items for other in (False, True)} & unanswered
        due |= asked
        waiting |= {slot.item for slot in asked}
    return tuple(call for call in calls if call.outcome.replied or _slot(call) in due)


def _with_item_ids(calls: Sequence[LiveCall], table: VoteTable) -> list[LiveCall]:
    """Return the calls with `item_id` set to each item's id in the vote table.

    The table adds the systems' names to the ids if any id recurs, and may spell or order those names
    differently, so they are matched on normalised, sorted names.
    """
    ids = {(item, *sorted(map(fold, systems))): name for name, item, systems in _items_with_systems(table)}
    return [
        replace(call, item_id=ids.get((call.item.id, *sorted(map(fold, call.item.systems))), call.item.id))
        for call in calls
    ]


def _items_with_systems(table: VoteTable) -> Iterator[tuple[str, str, list[str]]]:
    """Yield (id in the table, id without the systems, systems) for each item that names any."""
    for name, *cells in zip(
        table.items, *(table.attributes[role].cells() for role in SYSTEM_ROLES), strict=True
    ):
        if systems := list(filter(None, cells)):
            yield name, name.removesuffix(" / ".join(["", *systems])), systems


class _Slot(NamedTuple):
    """The key that identifies one vote in the table."""

    judge: str
    item: str
    run: str
    other_order: bool


def _slot(call: LiveCall) -> _Slot:
    return _Slot(call.request.auditor, call.item_id, str(call.request.run), call.order == ORDERS[1])


def _existing_votes(table: VoteTable, calls: Sequence[LiveCall]) -> set[_Slot]:
    """The slots that the live judges have filled in the table, so that no vote is paid for twice."""
    judges, both_orders = {call.request.auditor for call in calls}, any(call.order for call in calls)
    own = np.isin(table.judge, [code for code, name in enumerate(table.judges) if name in judges])
    other = [both_orders and order == ORDERS[1] for order in table.orders]
    slots = zip(
        *(codes[own].tolist() for codes in (table.judge, table.item, table.run, table.order)), strict=True
    )
    return {
        _Slot(table.judges[judge], table.items[item], table.runs[run], other[order])
        for judge, item, run, order in slots
    }


def _wanted(settings: Settings, criteria: Sequence[Criterion]) -> Iterator[tuple[str, list[str]]]:
    """Yield (judge, ids of the items that need its vote) for a cascade's last judge and a tie-breaker."""
    for criterion in criteria:
        if not criterion.name:
            for judge, items in criterion.decide(settings.tie_rule).wanted:
                yield (
                    criterion.names[judge],
                    [criterion.votes.items[i] for i in items.nonzero()[0].tolist()],
                )
