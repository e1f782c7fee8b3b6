"""Runs the studies in turn. Each runs in rounds, because replies can make new requests due (tie-breaks)."""

from __future__ import annotations

import asyncio
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from pathlib import Path

from site_builder.auditors import Auditors, Chat
from site_builder.live.callers import Keys
from site_builder.live.dispatcher import AuditorState, Budget, Dispatcher
from site_builder.live.first_replies import cut_off_advice
from site_builder.live.planning import Backlog, PlannedCalls, backlogs_of, plan, require_prices
from site_builder.live.progress import Progress
from site_builder.live.recorder import Recorder, recording
from site_builder.project import Askable
from site_builder.records import Record, Request, Usage
from site_builder.records.replies import CUT_OFF

_INTERRUPTED = "the run was interrupted"


@dataclass(frozen=True)
class AuditorUsage:
    """One auditor's usage in one study during this run.

    `missing_reason` explains calls without a reply, and `advice` says what to do about unusable replies.
    `unusable_only` means that the auditor was stopped because its first replies were all unusable.
    """

    study: str
    auditor: str
    usage: Usage
    missing_reason: str
    advice: str = ""
    unusable_only: bool = False


@dataclass(frozen=True)
class Report:
    """The result of a run: usage per study and auditor."""

    usages: tuple[AuditorUsage, ...]

    @property
    def complete(self) -> bool:
        """Whether every request that was due got a reply, and no auditor gave only unusable ones."""
        return not any(entry.usage.missing or entry.unusable_only for entry in self.usages)


def ask(
    askables: Sequence[Askable],
    auditors: Auditors,
    root: Path,
    *,
    limit: int | None = None,
    budget: Decimal | None = None,
) -> Report:
    """Send every request that is due, and record the replies. Settings are validated before the first call.

    Args:
        askables: The studies, reviews and trials to run.
        auditors: The project's auditors.
        root: The working directory for command auditors.
        limit: The number of subjects per study to ask about, or None for all.
        budget: The most that this run may spend, in dollars.
    """
    backlogs = backlogs_of(askables, auditors, limit)
    planned = plan(backlogs)
    require_prices(planned, auditors, budget)
    with Progress(planned) as progress:
        for warning in dict.fromkeys(filter(None, (part.warning for part in planned))):
            progress.say(warning)
        run = _Run(auditors, root, budget, progress)
        return Report(tuple(entry for backlog in backlogs for entry in run.complete(backlog)))


class _Run:
    """The state shared by all the studies of one run: remaining budget, auditor states and requests tried."""

    def __init__(self, auditors: Auditors, root: Path, budget: Decimal | None, progress: Progress) -> None:
        self._auditors = auditors
        self._root = root
        self._budget_left = budget
        self._progress = progress
        self._keys = Keys(filter(None, (entry.connection for entry in auditors.listed.values())), os.environ)
        self._states: dict[str, AuditorState] = {}
        self._tried: set[tuple[Path, tuple[str, str]]] = set()
        self._interrupted = False

    def complete(self, backlog: Backlog) -> list[AuditorUsage]:
        """Run one backlog until no untried request is due, and summarise it by auditor."""
        # A proposal's trial depends on its study's records, which this run may just have added to.
        backlog.refresh()
        if not (wanted := self._untried(backlog)):
            return []
        study = backlog.askable.key
        if not self._interrupted:
            waiting = f"{study}: another run is asking; waiting for it to end"
            with recording(backlog.askable.folder, lambda: self._progress.say(waiting)) as recorder:
                backlog.refresh()
                wanted = self._rounds(backlog, recorder)
        usages = []
        for auditor in dict.fromkeys(request.auditor for request in wanted.values()):
            usage = Usage.of(backlog.records.outcome(r) for r in wanted.values() if r.auditor == auditor)
            usages.append(self._summary(study, auditor, usage))
        return usages

    def _summary(self, study: str, auditor: str, usage: Usage) -> AuditorUsage:
        reason = self._missing_reason(auditor) if usage.missing else ""
        connection, state = self._auditors.connection(auditor), self._states.get(auditor)
        if state and state.first_replies.all_unusable:
            diagnosis = state.first_replies.diagnosis(connection)
            return AuditorUsage(study, auditor, usage, reason, "" if reason == diagnosis else diagnosis, True)
        if isinstance(connection, Chat) and CUT_OFF in dict(usage.reasons):
            return AuditorUsage(study, auditor, usage, reason, cut_off_advice(connection))
        return AuditorUsage(study, auditor, usage, reason)

    def _untried(self, backlog: Backlog) -> dict[tuple[str, str], Request]:
        """The due requests not yet tried in this run.

        Attempts are tracked per folder, so a trial does not repeat a call that just failed for its study.
        """
        folder = backlog.askable.folder
        return {key: request for key, request in backlog.due.items() if (folder, key) not in self._tried}

    def _missing_reason(self, auditor: str) -> str:
        if self._interrupted:
            return _INTERRUPTED
        return self._states[auditor].stopped or self._states[auditor].last_error

    def _rounds(self, backlog: Backlog, recorder: Recorder) -> dict[tuple[str, str], Request]:
        """Run rounds until no new request is due. Returns every request that was due in any round."""
        wanted: dict[tuple[str, str], Request] = {}
        while fresh := self._untried(backlog):
            wanted |= fresh
            self._tried.update((backlog.askable.folder, key) for key in fresh)
            if self._interrupted:
                break
            parts = backlog.by_auditor(fresh.values())
            require_prices(parts, self._auditors, self._budget_left)
            self._progress.expect(backlog.askable.key, len(fresh))
            budget = Budget(self._budget_limit(backlog))
            try:
                asyncio.run(self._round(parts, budget, recorder))
            except ExceptionGroup as errors:
                raise _first_leaf(errors) from errors
            if self._budget_left is not None:
                self._budget_left -= budget.charged
            backlog.refresh()
        return wanted

    def _budget_limit(self, backlog: Backlog) -> Decimal | None:
        """The most that may still be spent under both `--budget` and the study's `budget_usd`, or None."""
        own = backlog.askable.budget_usd
        limits = [self._budget_left, None if own is None else own - backlog.records.charged_usd]
        return min((limit for limit in limits if limit is not None), default=None)

    async def _round(self, parts: Sequence[PlannedCalls], budget: Budget, recorder: Recorder) -> None:
        def on_record(record: Record) -> None:
            recorder.write(record)
            self._progress.advance(record)

        dispatchers = []
        for part in parts:
            recorder.open(part.auditor)
            state = self._states.setdefault(part.auditor, AuditorState(self._keys.problem(part.connection)))
            dispatchers.append(Dispatcher(part, state, budget, self._keys, on_record))
        tasks: list[asyncio.Task[None]] = []
        with _on_signal(partial(self._interrupt, dispatchers, tasks)):
            async with asyncio.TaskGroup() as group:
                tasks += map(group.create_task, map(self._ask, parts, dispatchers))

    async def _ask(self, part: PlannedCalls, dispatcher: Dispatcher) -> None:
        self._progress.drop(await dispatcher.ask(self._root))
        if (why := self._states[part.auditor].stopped) and not self._interrupted:
            self._progress.warn(f"{part.askable.key}: {part.auditor} is not asked further: {why}")

    def _interrupt(
        self, dispatchers: Sequence[Dispatcher], tasks: Sequence[asyncio.Task[None]], graceful: bool
    ) -> None:
        if graceful and not self._interrupted:
            self._progress.say("Waiting for the calls in flight; press Ctrl-C again to drop them")
            for dispatcher in dispatchers:
                dispatcher.stop(_INTERRUPTED)
        else:
            for task in tasks:
                task.cancel()
        self._interrupted = True


def _first_leaf(error: BaseException) -> BaseException:
    return _first_leaf(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


@contextmanager
def _on_signal(interrupt: Callable[[bool], None]) -> Iterator[None]:
    """Call `interrupt` on SIGINT (with True), or SIGTERM or SIGHUP (with False), instead of exiting.

    Command auditors run in their own sessions and do not get the signal, so this process must stay alive to
    kill them.
    """
    loop = asyncio.get_running_loop()

    def handle(number: int, _frame: object) -> None:
        loop.call_soon_threadsafe(interrupt, number == signal.SIGINT)

    known = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    handled = [number for number in known if signal.getsignal(number) not in (signal.SIG_IGN, None)]
    in_main_thread = threading.current_thread() is threading.main_thread()
    before = {number: signal.signal(number, handle) for number in handled if in_main_thread}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
