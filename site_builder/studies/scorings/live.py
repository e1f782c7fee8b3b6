"""Builds the requests to live judges, and turns their recorded replies into calls."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from site_builder.core.documents import dump_json
from site_builder.core.problems import Location
from site_builder.core.values import Spend
from site_builder.records import Fields, FreeText, Outcome, Prompt, Records, Request, Score
from site_builder.studies.scorings.candidates import Call, CallStatus, Dispute, Mark
from site_builder.studies.scorings.settings import Role, Settings

_GUIDANCE: dict[Role, str] = {
    "high": "Score each criterion as highly as you can honestly justify.",
    "low": "Score each criterion as low as you can honestly justify.",
    "third-judge": "Score each criterion on its merits.",
    "spread": "Two judges disagree on these criteria. Weigh their justifications, and score each yourself.",
}
_STATUSES: dict[str, CallStatus] = {"answered": "answered", "unusable": "failed"}


@dataclass(frozen=True)
class LiveCall:
    """A request to a live judge, its recorded outcome, and that outcome as a `Call`."""

    request: Request
    outcome: Outcome
    call: Call


@dataclass(frozen=True)
class CandidateItem:
    """A candidate in `items.jsonl`. Judges see `fields`; `truth` is whether it should be promoted."""

    id: str
    location: Location
    fields: Mapping[str, Any]
    text: Mapping[str, str]
    truth: bool | None


class _Question:
    """The question to one judge about one candidate. Its prompt is rendered once and reused in every run."""

    def __init__(
        self,
        item: CandidateItem,
        role: Role,
        disputes: Sequence[Dispute],
        settings: Settings,
        prompt: Prompt | None,
    ) -> None:
        criteria = [dispute.criterion for dispute in disputes] or list(settings.criteria)
        disputed = [
            {"criterion": d.criterion, "high": _mark_json(d.high), "low": _mark_json(d.low)} for d in disputes
        ]
        self._task = {"criteria": criteria, "scale": list(settings.scale), "disputed": disputed}
        self._text = prompt.render({**self._task, **item.fields}, item.location) if prompt else ""
        # The tie-break judge must see both justifications, so append them if the prompt omits them.
        if prompt and disputed and ("disputed" not in prompt.names or "disputed" in item.fields):
            self._text += "\n\n" + dump_json(disputed)
        least, most = settings.scale
        whole = all(end.as_tuple().exponent == 0 for end in settings.scale)
        mark = Fields({"justification": FreeText(), "score": Score(least, most, whole)})
        self._shape = Fields(dict.fromkeys(criteria, mark))
        self._item, self._role, self._judge = item, role, settings.judges[role]
        self._by_run: dict[int, LiveCall] = {}

    def call(self, run: int, records: Records) -> LiveCall:
        if run not in self._by_run:
            item, role = self._item, self._role
            task = {"role": role, "run": run, "item": item.fields, **self._task}
            request = Request(self._judge, item.id, role, self._shape, task, self._text, _GUIDANCE[role], run)
            outcome = records.outcome(request)
            self._by_run[run] = LiveCall(request, outcome, _call(role, outcome))
        return self._by_run[run]


@dataclass(frozen=True)
class RecordedCalls:
    """Looks up calls in a study's records, with a cache so that trials do not parse a reply again."""

    records: Records
    _questions: dict[tuple[object, ...], _Question] = field(default_factory=dict)

    def ask(
        self,
        item: CandidateItem,
        role: Role,
        run: int,
        disputes: Sequence[Dispute],
        settings: Settings,
        prompt: Prompt | None,
    ) -> LiveCall:
        wording = settings.prompts and settings.prompts.of(role)
        key = item.id, role, *disputes, settings.judges[role], settings.criteria, settings.scale, wording
        if (question := self._questions.get(key)) is None:
            question = self._questions[key] = _Question(item, role, disputes, settings, prompt)
        return question.call(run, self.records)


def _mark_json(mark: Mark) -> Mapping[str, Any]:
    return {"score": mark.score, "justification": mark.justification}


def _call(role: Role, outcome: Outcome) -> Call:
    marks = {
        name: Mark(Decimal(answer["score"]), answer["justification"])
        for name, answer in outcome.value.items()
    }
    status, spend = _STATUSES.get(outcome.status, "waiting"), Spend.of([outcome.cost_usd])
    return Call(role, status, marks, outcome.replied, spend, outcome.reason, outcome.stale)
