"""Matches requests to recorded replies, and totals calls, tokens, spend and latency."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal

from site_builder.auditors import Auditors, Chat
from site_builder.auditors.connections import DEFAULT_MAX_TOKENS
from site_builder.core.problems import Location, Problems, quoted
from site_builder.core.values import Spend
from site_builder.records.replies import Fields, is_cut_off, read_reply
from site_builder.records.requests import Request
from site_builder.records.storage import Record, read_record_files
from site_builder.records.token_limits import earlier_limits

Status = Literal["answered", "unusable", "failed", "not_asked"]


@dataclass(frozen=True)
class Outcome:
    """The status of one request, with its parsed `value` if it was answered.

    `reason` explains a missing value. It never quotes the reply, so it is safe to publish. `raw` is the
    unparsed reply, which may be published only where the study publishes evidence. `stale` means that only an
    earlier version of the request was answered. `location` is for terminal messages only. `time` is in UTC,
    such as 2026-06-18T04:19:00Z.
    """

    status: Status
    value: Mapping[str, Any] = field(default_factory=dict)
    reason: str = ""
    raw: str = ""
    stale: bool = False
    cost_usd: float | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    latency_ms: float | None = None
    time: str | None = None
    location: Location | None = None

    @property
    def answered(self) -> bool:
        return self.status == "answered"

    @property
    def replied(self) -> bool:
        """Whether a reply came, usable or not. Such a call has been paid for, and is not repeated."""
        return self.status in ("answered", "unusable")


class Records:
    """One folder's records, indexed by auditor and request hash.

    If a request has two replies, as can happen after a git merge, the earlier is used. A reply that was given
    under a lower `max_tokens` is still used, unless it was cut off. `rounds` holds the names of the `run
    --again` rounds that have a reply.
    """

    def __init__(self, found: Iterable[tuple[Record, Location]], auditors: Auditors) -> None:
        self._auditors = auditors
        self._replies: dict[tuple[str, str], tuple[Record, Location]] = {}
        self._failures: dict[tuple[str, str], tuple[Record, Location]] = {}
        self._charges: list[float] = []
        self._outcomes: dict[tuple[str, str], tuple[Fields, Outcome]] = {}
        for record, location in sorted(found, key=lambda entry: entry[0].time):
            self._charges += filter(None, (record.cost_usd, record.unknown_usd))
            if record.reply is None:
                self._failures[record.auditor, record.hash] = record, location
            else:
                self._replies.setdefault((record.auditor, record.hash), (record, location))
        replies = [record for record, _ in self._replies.values()]
        self._answered_steps = {(r.auditor, r.subject, r.step, r.run, r.round or "") for r in replies}
        self.rounds = frozenset(record.round for record in replies if record.round)
        self._limits: dict[str, list[int | None]] = {}
        self._keys: dict[tuple[str, str], tuple[str, str]] = {}

    def key(self, request: Request) -> tuple[str, str]:
        """The (auditor, hash) of the request's recorded reply or, if it has none, of a new record."""
        connection = self._auditors.connection(request.auditor)
        key = request.auditor, request.hash(connection)
        if key in self._replies or not isinstance(connection, Chat) or not self._was_answered(request):
            return key
        if key not in self._keys:
            self._keys[key] = self._key_under_lower_limit(request, connection) or key
        return self._keys[key]

    def _was_answered(self, request: Request) -> bool:
        """Whether any version of the request has a reply."""
        step = request.auditor, request.subject, request.step, request.run, request.round
        return step in self._answered_steps

    def _key_under_lower_limit(self, request: Request, chat: Chat) -> tuple[str, str] | None:
        """The key of this request's reply under the highest earlier `max_tokens` that has one.

        None if there is no such reply, or if it was cut off and the limit has since been raised.
        """
        auditor = request.auditor
        if auditor not in self._limits:
            replies = [record for record, _ in self._replies.values() if record.auditor == auditor]
            self._limits[auditor] = earlier_limits(replies, chat.token_limit)
        limits = self._limits[auditor]
        for limit, digest in zip(limits, request.hashes_with_limits(chat, limits), strict=True):
            if found := self._replies.get((auditor, digest)):
                raised = (limit or DEFAULT_MAX_TOKENS) < chat.token_limit
                return None if raised and is_cut_off(found[0].finish) else (auditor, digest)
        return None

    def unanswered(self, requests: Iterable[Request]) -> dict[tuple[str, str], Request]:
        """The requests that have no recorded reply, deduplicated and indexed by `key`."""
        return {key: request for request in requests if (key := self.key(request)) not in self._replies}

    def outcome(self, request: Request) -> Outcome:
        """The outcome of a request to a live auditor."""
        key = self.key(request)
        if key in self._replies:
            if key not in self._outcomes or self._outcomes[key][0] != request.shape:
                self._outcomes[key] = request.shape, read_outcome(request.shape, *self._replies[key])
            return self._outcomes[key][1]
        stale = self._was_answered(request)
        if key in self._failures:
            record, location = self._failures[key]
            return Outcome("failed", reason="no reply came", stale=stale, time=record.time, location=location)
        reason = "the request has changed since it was answered" if stale else "not asked yet"
        return Outcome("not_asked", reason=reason, stale=stale)

    def stale(self, requests: Iterable[Request]) -> Counter[str]:
        """For each auditor, the number of recorded replies that match none of `requests`."""
        current = {self.key(request) for request in requests}
        return Counter(key[0] for key in self._replies if key not in current)

    def likely_output_tokens(self, auditor: str, chat: Chat, requests: Iterable[Request]) -> list[int | None]:
        """The expected output tokens of each request, or None if the model has no recorded reply.

        The estimate is the length of the model's last reply to that request, or else its mean reply length.
        Stale replies count too, and a reply that was cut off counts as the current token limit.
        """
        lengths = {
            (record.subject, record.step, record.run): (
                chat.token_limit if is_cut_off(record.finish) else record.output_tokens
            )
            for record, _ in self._replies.values()
            if (record.auditor, record.model) == (auditor, chat.model) and record.output_tokens
        }
        mean = sum(lengths.values()) // len(lengths) if lengths else None
        return [lengths.get((request.subject, request.step, request.run), mean) for request in requests]

    @property
    def charged_usd(self) -> Decimal:
        """The amount charged to the study's budget: known costs plus the upper bounds of unknown ones."""
        return sum((Decimal(repr(charge)) for charge in self._charges), Decimal(0))


def read_outcome(shape: Fields, record: Record, location: Location) -> Outcome:
    """Parse a record's reply as `shape`. The outcome is `answered`, or `unusable` with a reason."""
    raw = record.reply or ""
    try:
        value, reason = read_reply(raw, record.finish, shape), ""
    except ValueError as error:
        value, reason = {}, str(error)
    return Outcome(
        "unusable" if reason else "answered",
        value,
        reason,
        raw,
        cost_usd=record.cost_usd,
        input_tokens=record.input_tokens,
        output_tokens=record.output_tokens,
        latency_ms=record.latency_ms,
        time=record.time,
        location=location,
    )


def read_records(folder: Path, auditors: Auditors, problems: Problems) -> Records:
    """Read `runs/*.jsonl` in a study's folder, if any, and warn of records whose auditor is not live."""
    found = read_record_files(folder, problems)
    first_seen = {record.auditor: location for record, location in reversed(found)}
    for name, location in sorted(first_seen.items()):
        if not auditors.is_live(name):
            message = f"the records of {quoted(name)} are not used, since it is no live auditor"
            problems.warn(location, message, "give it its chat, command or http in auditors.yaml")
    return Records(found, auditors)


@dataclass(frozen=True)
class Usage:
    """Counts, tokens, spend and latency over a set of outcomes.

    Token totals are None if no reply reported them, and are lower bounds unless `tokens_complete`. `reasons`
    counts the unusable replies by reason, commonest first.
    """

    answered: int = 0
    unusable: int = 0
    failed: int = 0
    not_asked: int = 0
    stale: int = 0
    input_tokens: int | None = None
    output_tokens: int | None = None
    tokens_complete: bool = False
    spend: Spend = field(default_factory=Spend)
    latency_ms: float | None = None
    latency_p50_ms: float | None = None
    latency_p95_ms: float | None = None
    reasons: tuple[tuple[str, int], ...] = ()

    @classmethod
    def of(cls, outcomes: Iterable[Outcome]) -> Usage:
        outcomes = list(outcomes)
        statuses = Counter(outcome.status for outcome in outcomes)
        replies = [outcome for outcome in outcomes if outcome.replied]
        latencies = sorted(reply.latency_ms for reply in replies if reply.latency_ms is not None)
        return cls(
            answered=statuses["answered"],
            unusable=statuses["unusable"],
            failed=statuses["failed"],
            not_asked=statuses["not_asked"],
            stale=sum(outcome.stale for outcome in outcomes),
            input_tokens=_total(reply.input_tokens for reply in replies),
            output_tokens=_total(reply.output_tokens for reply in replies),
            tokens_complete=bool(replies)
            and all(None not in (reply.input_tokens, reply.output_tokens) for reply in replies),
            spend=Spend.of(reply.cost_usd for reply in replies),
            latency_ms=math.fsum(latencies) / len(latencies) if latencies else None,
            latency_p50_ms=_quantile(latencies, 0.5),
            latency_p95_ms=_quantile(latencies, 0.95),
            reasons=tuple(Counter(reply.reason for reply in replies if reply.reason).most_common()),
        )

    @property
    def replies(self) -> int:
        return self.answered + self.unusable

    @property
    def missing(self) -> int:
        """The number of requests without a reply, which the next `run` would send."""
        return self.failed + self.not_asked


def _total(counts: Iterable[int | None]) -> int | None:
    known = [count for count in counts if count is not None]
    return sum(known) if known else None


def _quantile(ordered: Sequence[float], share: float) -> float | None:
    if not ordered:
        return None
    index = share * (len(ordered) - 1)
    below, above = ordered[math.floor(index)], ordered[math.ceil(index)]
    return below + (above - below) * (index % 1)
