"""What live judges are asked, and their recorded answers as calls."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from site_builder.core.documents import dump_json
from site_builder.core.problems import Location
from site_builder.core.values import Spend
from site_builder.records import Fields, Outcome, Prompt, Records, Request, Score, Words
from site_builder.studies.scorings.calls import Call, CallStatus, Dispute, Mark
from site_builder.studies.scorings.settings import Role, Settings

_GUIDANCE: dict[Role, str] = {
    "high": "Score each criterion as highly as you can honestly justify.",
    "low": "Score each criterion as low as you can honestly justify.",
    "third-judge": "Score each criterion on its merits.",
    "spread": "Two judges disagree on these criteria. Weigh their justifications, and score each yourself.",
}
_STATUSES: dict[str, CallStatus] = {"answered": "answered", "unusable": "failed"}


@dataclass(frozen=True)
class Asked:
    request: Request
    outcome: Outcome
    call: Call


@dataclass(frozen=True)
class Item:
    """A candidate in `items.jsonl`. A judge sees `fields`; `truth` is whether it should be promoted."""

    id: str
    location: Location
    fields: Mapping[str, Any]
    text: Mapping[str, str]
    truth: bool | None


class _Question:
    """What a judge is asked about one candidate. It is worded once, for all the runs that ask it."""

    def __init__(
        self, item: Item, role: Role, disputes: Sequence[Dispute], settings: Settings, prompt: Prompt | None
    ) -> None:
        criteria = [dispute.criterion for dispute in disputes] or list(settings.criteria)
        disputed = [{"criterion": d.criterion, "high": _said(d.high), "low": _said(d.low)} for d in disputes]
        self._task = {"criteria": criteria, "scale": list(settings.scale), "disputed": disputed}
        self._text = prompt.render({**self._task, **item.fields}, item.location) if prompt else ""
        # The judge of a dispute sees both justifications, whether or not the prompt places them.
        if prompt and disputed and ("disputed" not in prompt.names or "disputed" in item.fields):
            self._text += "\n\n" + dump_json(disputed)
        least, most = settings.scale
        whole = all(end.as_tuple().exponent == 0 for end in settings.scale)
        mark = Fields({"justification": Words(), "score": Score(least, most, whole)})
        self._shape = Fields(dict.fromkeys(criteria, mark))
        self._item, self._role, self._judge = item, role, settings.judges[role]
        self._by_run: dict[int, Asked] = {}

    def asked(self, run: int, records: Records) -> Asked:
        if run not in self._by_run:
            item, role = self._item, self._role
            given = {"role": role, "run": run, "item": item.fields, **self._task}
            request = Request(
                self._judge, item.id, role, self._shape, given, self._text, _GUIDANCE[role], run
            )
            outcome = records.outcome(request)
            self._by_run[run] = Asked(request, outcome, _call(role, outcome))
        return self._by_run[run]


@dataclass(frozen=True)
class Answers:
    """A study's records. Each reply is read once, however many trials replay it."""

    records: Records
    _questions: dict[tuple[object, ...], _Question] = field(default_factory=dict)

    def ask(
        self,
        item: Item,
        role: Role,
        run: int,
        disputes: Sequence[Dispute],
        settings: Settings,
        prompt: Prompt | None,
    ) -> Asked:
        wording = settings.prompts and settings.prompts.of(role)
        key = item.id, role, *disputes, settings.judges[role], settings.criteria, settings.scale, wording
        if (question := self._questions.get(key)) is None:
            question = self._questions[key] = _Question(item, role, disputes, settings, prompt)
        return question.asked(run, self.records)


def _said(mark: Mark) -> Mapping[str, Any]:
    return {"score": mark.score, "justification": mark.justification}


def _call(role: Role, outcome: Outcome) -> Call:
    marks = {
        name: Mark(Decimal(said["score"]), said["justification"]) for name, said in outcome.value.items()
    }
    status, spend = _STATUSES.get(outcome.status, "waiting"), Spend.of([outcome.cost_usd])
    return Call(role, status, marks, outcome.replied, spend, outcome.reason, outcome.stale)
