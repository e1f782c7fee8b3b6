"""Sends one auditor's requests concurrently, with retries and within a budget."""

from __future__ import annotations

import asyncio
import random
import time
from collections import deque
from collections.abc import Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

from site_builder.auditors import Chat, Command, Connection
from site_builder.core.phrasing import dollars, number
from site_builder.core.problems import quoted
from site_builder.live.callers import Caller, CallError, Keys, Reply, open_caller
from site_builder.live.first_replies import FIRST_REPLIES, FirstReplies
from site_builder.live.planning import PlannedCalls
from site_builder.records import FORMAT, Record, Request

FIRST_BACKOFF_SECONDS = 0.5
_MAX_BACKOFF_SECONDS = 30
_MAX_WAIT_SECONDS = 300
_MAX_CONSECUTIVE_FAILURES = 8
_MAX_OVERSIZE_REPLY_CHARACTERS = 10_000


class Budget:
    """A spending limit that holds under concurrency, because each call first reserves its maximum cost.

    `charged` totals the finished calls, counting an unknown cost at its maximum. A `limit` of None is
    unlimited.
    """

    def __init__(self, limit: Decimal | None) -> None:
        self.limit = limit
        self.charged = Decimal(0)
        self._reserved = Decimal(0)
        self._settled = asyncio.Event()

    async def reserve(self, amount: Decimal) -> bool:
        """Reserve `amount`, waiting for calls in flight to settle if needed. False if it can never fit."""
        while amount and self.limit is not None and self.charged + self._reserved + amount > self.limit:
            if self.charged + amount > self.limit:
                return False
            self._settled.clear()
            await self._settled.wait()
        self._reserved += amount
        return True

    def settle(self, reserved: Decimal, cost: Decimal) -> None:
        """Release a reservation, and charge the call's actual `cost`."""
        self._reserved -= reserved
        self.charged += cost
        self._settled.set()


@dataclass
class _Call:
    """One request and its attempts so far.

    `unknown_usd` is an upper bound on the cost of the attempts whose actual cost is unknown.
    """

    request: Request
    attempts: int = 0
    reply: Reply | None = None
    error: CallError | None = None
    cost_usd: Decimal | None = None
    unknown_usd: Decimal = Decimal(0)
    latency_ms: float = 0

    def record(self, connection: Connection, keys: Keys) -> Record:
        """The record to store for this call, with API keys redacted from the reply."""
        reply = self.reply or Reply("")
        text = keys.scrub(reply.text)
        if reply.finish == "too_large":
            text = text[:_MAX_OVERSIZE_REPLY_CHARACTERS]
        return Record(
            format=FORMAT,
            auditor=self.request.auditor,
            subject=self.request.subject,
            step=self.request.step,
            run=self.request.run,
            round=self.request.round or None,
            hash=self.request.hash(connection),
            time=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
            model=connection.model if isinstance(connection, Chat) else None,
            max_tokens=connection.max_tokens if isinstance(connection, Chat) else None,
            reply=None if self.error else text,
            finish=reply.finish and keys.scrub(reply.finish)[:40],
            input_tokens=reply.input_tokens,
            output_tokens=reply.output_tokens,
            cost_usd=None if self.cost_usd is None else float(self.cost_usd),
            unknown_usd=float(self.unknown_usd) or None,
            latency_ms=round(self.latency_ms, 1),
            attempts=self.attempts,
            error=self.error.reason if self.error else None,
        )


@dataclass
class AuditorState:
    """An auditor's state, kept across all the rounds and studies of a run.

    Attributes:
        stopped: Why the auditor gets no more calls in this run, or None.
        last_error: The latest failure, for the final report.
        consecutive_failures: The number of failed calls since the last reply.
        not_before: The `time.monotonic` value until which the server has asked for no calls.
        highest_cost: The highest cost of a call so far, or None before the first priced reply.
        first_replies: Whether the auditor has given a usable reply yet.
    """

    stopped: str | None = None
    last_error: str = ""
    consecutive_failures: int = 0
    not_before: float = 0
    highest_cost: Decimal | None = None
    first_replies: FirstReplies = field(default_factory=FirstReplies)


class Dispatcher:
    """Makes one auditor's calls for one round, and passes each call's record to `on_record`."""

    def __init__(
        self,
        part: PlannedCalls,
        state: AuditorState,
        budget: Budget,
        keys: Keys,
        on_record: Callable[[Record], None],
    ) -> None:
        self._connection, self._pricing, self._queue = part.connection, part.pricing, deque(part.requests)
        self._state = state
        self._budget = budget
        self._keys = keys
        self._on_record = on_record
        self._stopping = asyncio.Event()
        self._full_concurrency = asyncio.Event()
        self._first_call = asyncio.Lock()
        self._jitter = random.Random()

    async def ask(self, root: Path) -> int:
        """Send requests until done, out of budget or stopped. Returns the number never attempted."""
        if not self._state.stopped:
            async with asyncio.TaskGroup() as workers:
                for index in range(min(self._connection.concurrency, len(self._queue))):
                    if index == FIRST_REPLIES and self._may_waste_money():
                        await self._full_concurrency.wait()
                    worker = workers.create_task(self._work(root))
                    worker.add_done_callback(lambda _: self._full_concurrency.set())
        return len(self._queue)

    def _may_waste_money(self) -> bool:
        """Whether calls may cost money and no reply has been usable yet. If so, few calls run at once."""
        if self._state.first_replies.any_usable:
            return False
        if self._pricing is None:
            return isinstance(self._connection, Chat)
        return self._pricing.ceiling(self._queue[0]) > 0

    def stop(self, why: str) -> None:
        """Start no more attempts. Those in flight will be billed anyway, so they may finish."""
        self._state.stopped = self._state.stopped or why
        self._stopping.set()

    async def _work(self, root: Path) -> None:
        try:
            caller = open_caller(self._connection, self._keys, root)
        except CallError as error:
            self.stop(self._describe(error))
            return
        async with aclosing(caller):
            while self._queue and not self._stopping.is_set():
                call = _Call(self._queue.popleft())
                try:
                    await self._call_with_retries(caller, call)
                finally:
                    if call.attempts:
                        record = call.record(self._connection, self._keys)
                        self._on_record(record)
                        self._state.first_replies.add(call.request, record)
                    else:
                        self._queue.appendleft(call.request)
                self._update_state(call)

    async def _call_with_retries(self, caller: Caller, call: _Call) -> None:
        retries = 0 if isinstance(self._connection, Command) else self._connection.retries
        backoff = 0.0
        while await self._wait(backoff) and await self._attempt_within_budget(caller, call):
            if (error := call.error) is None or not error.retry:
                return
            if error.wait is not None and error.wait > _MAX_WAIT_SECONDS:
                self.stop(f"{error.reason}: the server asks for a wait of {number(error.wait, 0)} s")
                return
            # A rate limit applies to all of the auditor's calls, so every worker waits.
            self._state.not_before = max(self._state.not_before, time.monotonic() + (error.wait or 0))
            if call.attempts > retries:
                return
            backoff = min(FIRST_BACKOFF_SECONDS * 2 ** (call.attempts - 1), _MAX_BACKOFF_SECONDS)
            backoff *= self._jitter.uniform(0.75, 1)

    async def _wait(self, seconds: float) -> bool:
        """Wait for `seconds` and for any Retry-After to pass. False if the dispatcher stopped meanwhile."""
        until = time.monotonic() + seconds
        while not self._stopping.is_set():
            if (left := max(until, self._state.not_before) - time.monotonic()) <= 0:
                return True
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stopping.wait(), left)
        return False

    async def _attempt_within_budget(self, caller: Caller, call: _Call) -> bool:
        """Make one attempt if the budget allows it. Returns whether an attempt was made."""
        ceiling = self._pricing.ceiling(call.request) if self._pricing else Decimal(0)
        # A server may ignore the token limit, so calls are made one at a time until a real cost is known.
        if ceiling and self._budget.limit is not None:
            async with self._first_call:
                if self._state.highest_cost is None:
                    return await self._charged_attempt(caller, call, ceiling)
        return await self._charged_attempt(caller, call, max(ceiling, self._state.highest_cost or Decimal(0)))

    async def _charged_attempt(self, caller: Caller, call: _Call, ceiling: Decimal) -> bool:
        if not await self._budget.reserve(ceiling):
            self._state.last_error = f"the budget has no room for a call that may cost {dollars(ceiling)}"
            self._stopping.set()
            return False
        unknown_before = call.unknown_usd
        try:
            if ready := await self._wait(0):
                await self._attempt(caller, call, ceiling)
        finally:
            self._budget.settle(ceiling, call.unknown_usd - unknown_before + (call.cost_usd or 0))
        return ready

    async def _attempt(self, caller: Caller, call: _Call, ceiling: Decimal) -> None:
        call.attempts += 1
        call.error = CallError("the run was ended during the call", billable=True)
        started = time.perf_counter()
        try:
            async with asyncio.timeout(float(self._connection.timeout)):
                call.reply, call.error = await caller.call(call.request), None
        except TimeoutError:
            call.error = CallError(f"no reply within {number(self._connection.timeout)} s", billable=True)
        except CallError as error:
            call.error = error
        finally:
            call.latency_ms = (time.perf_counter() - started) * 1000
            if call.reply and self._pricing:
                call.cost_usd = self._pricing.cost(call.reply)
                self._state.highest_cost = max(
                    self._state.highest_cost or Decimal(0), call.cost_usd or Decimal(0)
                )
            if call.cost_usd is None and (call.error is None or call.error.billable):
                call.unknown_usd += ceiling

    def _update_state(self, call: _Call) -> None:
        """Count consecutive failures, and stop the auditor if further calls look useless."""
        state = self._state
        if call.reply:
            state.consecutive_failures = 0
            if state.first_replies.any_usable:
                self._full_concurrency.set()
            elif state.first_replies.all_unusable:
                self.stop(state.first_replies.diagnosis(self._connection))
        elif call.error:
            state.consecutive_failures += 1
            state.last_error = self._describe(call.error)
            if call.error.fatal:
                self.stop(state.last_error)
            elif state.consecutive_failures >= _MAX_CONSECUTIVE_FAILURES:
                self.stop(
                    f"{_MAX_CONSECUTIVE_FAILURES} calls in a row failed, the last with {state.last_error}"
                )

    def _describe(self, error: CallError) -> str:
        detail = " ".join(self._keys.scrub(error.detail).split())
        return f"{error.reason} ({quoted(detail, 200)})" if detail else error.reason
