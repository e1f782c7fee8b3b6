"""Asking one auditor: its workers, its retries, its share of the budget, and when to give it up."""

from __future__ import annotations

import asyncio
import random
import time
from collections import deque
from collections.abc import Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

from site_builder.auditors import Chat, Command, Connection
from site_builder.core.phrasing import dollars, number
from site_builder.core.problems import quoted
from site_builder.live.budget import Budget
from site_builder.live.callers import Caller, CallError, Keys, Reply, open_caller
from site_builder.live.planning import Planned
from site_builder.records import FORMAT, Record, Request

FIRST_BACKOFF_SECONDS = 0.5
_LONGEST_BACKOFF_SECONDS = 30
_LONGEST_WAIT_SECONDS = 300
_FAILURES_IN_A_ROW = 8
_KEPT_OF_A_HUGE_REPLY = 10_000


@dataclass
class _Call:
    """One request, over its attempts. `unknown_usd` is the most that those of unknown cost can have cost."""

    request: Request
    attempts: int = 0
    reply: Reply | None = None
    error: CallError | None = None
    cost_usd: Decimal | None = None
    unknown_usd: Decimal = Decimal(0)
    latency_ms: float = 0

    def record(self, connection: Connection, keys: Keys) -> Record:
        reply = self.reply or Reply("")
        text = keys.scrub(reply.text)
        if reply.finish == "too_large":
            text = text[:_KEPT_OF_A_HUGE_REPLY]
        return Record(
            format=FORMAT,
            auditor=self.request.auditor,
            subject=self.request.subject,
            step=self.request.step,
            run=self.request.run,
            hash=self.request.hash(connection),
            time=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
            model=connection.model if isinstance(connection, Chat) else None,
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
class Condition:
    """What a run has learnt of an auditor. `stopped` is why it is asked no more; `trouble` its last fault."""

    stopped: str | None = None
    trouble: str = ""
    failures_in_a_row: int = 0
    not_before: float = 0
    dearest_call: Decimal | None = None


class Asker:
    """Makes one auditor's calls of one round, and hands each record to `keep`."""

    def __init__(
        self, part: Planned, condition: Condition, budget: Budget, keys: Keys, keep: Callable[[Record], None]
    ) -> None:
        self._connection, self._tariff, self._queue = part.connection, part.tariff, deque(part.requests)
        self._condition = condition
        self._budget = budget
        self._keys = keys
        self._keep = keep
        self._halted = asyncio.Event()
        self._first_call = asyncio.Lock()
        self._jitter = random.Random()

    async def ask(self, root: Path) -> int:
        """Ask until done, out of budget or stopped. Returns how many requests were left unasked."""
        if not self._condition.stopped:
            async with asyncio.TaskGroup() as workers:
                for _ in range(min(self._connection.concurrency, len(self._queue))):
                    workers.create_task(self._work(root))
        return len(self._queue)

    def stop(self, why: str) -> None:
        """Start no more attempts. Those in flight are paid for, so they are left to finish."""
        self._condition.stopped = self._condition.stopped or why
        self._halted.set()

    async def _work(self, root: Path) -> None:
        try:
            caller = open_caller(self._connection, self._keys, root)
        except CallError as error:
            self.stop(self._explained(error))
            return
        async with aclosing(caller):
            while self._queue and not self._halted.is_set():
                call = _Call(self._queue.popleft())
                try:
                    await self._persist(caller, call)
                finally:
                    if call.attempts:
                        self._keep(call.record(self._connection, self._keys))
                    else:
                        self._queue.appendleft(call.request)
                self._take_stock(call)

    async def _persist(self, caller: Caller, call: _Call) -> None:
        retries = 0 if isinstance(self._connection, Command) else self._connection.retries
        backoff = 0.0
        while await self._rested(backoff) and await self._attempt_within_budget(caller, call):
            if (error := call.error) is None or not error.retry:
                return
            if error.wait is not None and error.wait > _LONGEST_WAIT_SECONDS:
                self.stop(f"{error.reason}: the server asks for a wait of {number(error.wait, 0)} s")
                return
            # A rate limit is on the auditor, not on the one call.
            self._condition.not_before = max(self._condition.not_before, time.monotonic() + (error.wait or 0))
            if call.attempts > retries:
                return
            backoff = min(FIRST_BACKOFF_SECONDS * 2 ** (call.attempts - 1), _LONGEST_BACKOFF_SECONDS)
            backoff *= self._jitter.uniform(0.75, 1)

    async def _rested(self, seconds: float) -> bool:
        """Wait that long, and as long as the server has asked. False if asking has ended meanwhile."""
        until = time.monotonic() + seconds
        while not self._halted.is_set():
            if (left := max(until, self._condition.not_before) - time.monotonic()) <= 0:
                return True
            with suppress(TimeoutError):
                await asyncio.wait_for(self._halted.wait(), left)
        return False

    async def _attempt_within_budget(self, caller: Caller, call: _Call) -> bool:
        """False if no attempt was made."""
        ceiling = self._tariff.ceiling(call.request) if self._tariff else Decimal(0)
        # A server may ignore the token limit. So calls go one by one until one has shown what it bills.
        if ceiling and self._budget.limit is not None:
            async with self._first_call:
                if self._condition.dearest_call is None:
                    return await self._charged_attempt(caller, call, ceiling)
        return await self._charged_attempt(
            caller, call, max(ceiling, self._condition.dearest_call or Decimal(0))
        )

    async def _charged_attempt(self, caller: Caller, call: _Call, ceiling: Decimal) -> bool:
        if not await self._budget.reserve(ceiling):
            self._condition.trouble = f"the budget has no room for a call that may cost {dollars(ceiling)}"
            self._halted.set()
            return False
        unknown_before = call.unknown_usd
        try:
            if rested := await self._rested(0):
                await self._attempt(caller, call, ceiling)
        finally:
            self._budget.settle(ceiling, call.unknown_usd - unknown_before + (call.cost_usd or 0))
        return rested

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
            if call.reply and self._tariff:
                call.cost_usd = self._tariff.cost(call.reply)
                self._condition.dearest_call = max(
                    self._condition.dearest_call or Decimal(0), call.cost_usd or Decimal(0)
                )
            if call.cost_usd is None and (call.error is None or call.error.billable):
                call.unknown_usd += ceiling

    def _take_stock(self, call: _Call) -> None:
        condition = self._condition
        if call.reply:
            condition.failures_in_a_row = 0
        elif call.error:
            condition.failures_in_a_row += 1
            condition.trouble = self._explained(call.error)
            if call.error.fatal:
                self.stop(condition.trouble)
            elif condition.failures_in_a_row >= _FAILURES_IN_A_ROW:
                self.stop(f"{_FAILURES_IN_A_ROW} calls in a row failed, the last with {condition.trouble}")

    def _explained(self, error: CallError) -> str:
        detail = " ".join(self._keys.scrub(error.detail).split())
        return f"{error.reason} ({quoted(detail, 200)})" if detail else error.reason
