"""A run: study by study, round after round until a study wants nothing new."""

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

from site_builder.auditors import Auditors
from site_builder.live.asking import Asker, Condition
from site_builder.live.budget import Budget
from site_builder.live.callers import Keys
from site_builder.live.planning import Backlog, Planned, backlogs_of, plan, refuse_unpriced
from site_builder.live.progress import Progress
from site_builder.live.recorder import Recorder, recording
from site_builder.project import Askable
from site_builder.records import Record, Request, Usage

_INTERRUPTED = "the run was interrupted"


@dataclass(frozen=True)
class Tally:
    """What this run asked of one auditor in one study, and why anything is still missing."""

    study: str
    auditor: str
    usage: Usage
    why: str


@dataclass(frozen=True)
class Report:
    tallies: tuple[Tally, ...]

    @property
    def complete(self) -> bool:
        return not any(tally.usage.missing for tally in self.tallies)


def ask(
    askables: Sequence[Askable],
    auditors: Auditors,
    root: Path,
    *,
    limit: int | None = None,
    budget: Decimal | None = None,
) -> Report:
    """Ask for all that is due, and record it. Bad settings are refused before the first call."""
    backlogs = backlogs_of(askables, auditors, limit)
    planned = plan(backlogs)
    refuse_unpriced(planned, auditors, budget)
    with Progress(planned) as progress:
        run = _Run(auditors, root, budget, progress)
        return Report(tuple(tally for backlog in backlogs for tally in run.complete(backlog)))


class _Run:
    def __init__(self, auditors: Auditors, root: Path, budget: Decimal | None, progress: Progress) -> None:
        self._auditors = auditors
        self._root = root
        self._budget_left = budget
        self._progress = progress
        self._keys = Keys(filter(None, (entry.connection for entry in auditors.listed.values())), os.environ)
        self._conditions: dict[str, Condition] = {}
        self._tried: set[tuple[Path, tuple[str, str]]] = set()
        self._interrupted = False

    def complete(self, backlog: Backlog) -> list[Tally]:
        # A proposal's trial hangs on its study, which may just have been run.
        backlog.refresh()
        if not (wanted := self._untried(backlog)):
            return []
        study = backlog.askable.key
        if not self._interrupted:
            waiting = f"{study}: another run is asking; waiting for it to end"
            with recording(backlog.askable.folder, lambda: self._progress.say(waiting)) as recorder:
                backlog.refresh()
                wanted = self._rounds(backlog, recorder)
        tallies = []
        for auditor in dict.fromkeys(request.auditor for request in wanted.values()):
            usage = Usage.of(backlog.records.outcome(r) for r in wanted.values() if r.auditor == auditor)
            tallies.append(Tally(study, auditor, usage, self._why(auditor) if usage.missing else ""))
        return tallies

    def _untried(self, backlog: Backlog) -> dict[tuple[str, str], Request]:
        """A call that fails gets no second turn in a run, also where a trial wants it as its study did."""
        folder = backlog.askable.folder
        return {key: request for key, request in backlog.due.items() if (folder, key) not in self._tried}

    def _why(self, auditor: str) -> str:
        if self._interrupted:
            return _INTERRUPTED
        return self._conditions[auditor].stopped or self._conditions[auditor].trouble

    def _rounds(self, backlog: Backlog, recorder: Recorder) -> dict[tuple[str, str], Request]:
        """Give each request that falls due one turn, and return them all."""
        wanted: dict[tuple[str, str], Request] = {}
        while fresh := self._untried(backlog):
            wanted |= fresh
            self._tried.update((backlog.askable.folder, key) for key in fresh)
            if self._interrupted:
                break
            parts = backlog.by_auditor(fresh.values())
            refuse_unpriced(parts, self._auditors, self._budget_left)
            self._progress.expect(backlog.askable.key, len(fresh))
            budget = Budget(self._allowance(backlog))
            try:
                asyncio.run(self._round(parts, budget, recorder))
            except ExceptionGroup as errors:
                raise _first_leaf(errors) from errors
            if self._budget_left is not None:
                self._budget_left -= budget.charged
            backlog.refresh()
        return wanted

    def _allowance(self, backlog: Backlog) -> Decimal | None:
        """`--budget` is for this run, and a study's own for all its runs together. Both hold."""
        own = backlog.askable.budget_usd
        limits = [self._budget_left, None if own is None else own - backlog.records.charged_usd]
        return min((limit for limit in limits if limit is not None), default=None)

    async def _round(self, parts: Sequence[Planned], budget: Budget, recorder: Recorder) -> None:
        def keep(record: Record) -> None:
            recorder.write(record)
            self._progress.advance(record)

        askers = []
        for part in parts:
            recorder.open(part.auditor)
            condition = self._conditions.setdefault(
                part.auditor, Condition(self._keys.fault(part.connection))
            )
            askers.append(Asker(part, condition, budget, self._keys, keep))
        tasks: list[asyncio.Task[None]] = []
        with _on_signal(partial(self._interrupt, askers, tasks)):
            async with asyncio.TaskGroup() as group:
                tasks += map(group.create_task, map(self._ask, parts, askers))

    async def _ask(self, part: Planned, asker: Asker) -> None:
        self._progress.drop(await asker.ask(self._root))
        if (why := self._conditions[part.auditor].stopped) and not self._interrupted:
            self._progress.warn(f"{part.askable.key}: {part.auditor} is not asked further: {why}")

    def _interrupt(self, askers: Sequence[Asker], tasks: Sequence[asyncio.Task[None]], gently: bool) -> None:
        if gently and not self._interrupted:
            self._progress.say("Waiting for the calls in flight; press Ctrl-C again to drop them")
            for asker in askers:
                asker.stop(_INTERRUPTED)
        else:
            for task in tasks:
                task.cancel()
        self._interrupted = True


def _first_leaf(error: BaseException) -> BaseException:
    return _first_leaf(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


@contextmanager
def _on_signal(interrupt: Callable[[bool], None]) -> Iterator[None]:
    """Commands are in sessions of their own, out of a signal's reach, so the run must live to end them."""
    loop = asyncio.get_running_loop()

    def handle(number: int, _frame: object) -> None:
        loop.call_soon_threadsafe(interrupt, number == signal.SIGINT)

    known = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    heeded = [number for number in known if signal.getsignal(number) not in (signal.SIG_IGN, None)]
    in_main_thread = threading.current_thread() is threading.main_thread()
    before = {number: signal.signal(number, handle) for number in heeded if in_main_thread}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
