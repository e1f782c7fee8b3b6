"""A run's progress bar, with spend and time left. It is shown only if standard error is a terminal."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterable
from importlib.util import find_spec
from typing import TYPE_CHECKING, Self

from site_builder.core.phrasing import spent
from site_builder.core.values import Spend
from site_builder.live.planning import PlannedCalls
from site_builder.records import Record

if TYPE_CHECKING:
    import rich.progress


class Progress:
    """Tracks calls and spend. The total starts from the plan, and is corrected as rounds start and end."""

    def __init__(self, planned: Iterable[PlannedCalls]) -> None:
        self._unstarted: Counter[str] = Counter()
        for part in planned:
            self._unstarted[part.askable.key] += len(part.requests)
        self._total = self._unstarted.total()
        self._spend: list[Spend] = []
        # rich comes with the `live` extra, which command auditors do not need.
        self._bar = _bar() if self._total and sys.stderr.isatty() and find_spec("rich") else None

    def __enter__(self) -> Self:
        if self._bar:
            self._task = self._bar.add_task("", total=self._total, spend="")
            self._bar.start()
        return self

    def __exit__(self, *_error: object) -> None:
        if self._bar:
            self._bar.stop()

    def expect(self, study: str, calls: int) -> None:
        """Update the total for a new round of `calls` calls.

        A study's first round replaces the count that was planned for that study. Later rounds add to the
        total.
        """
        self._total += calls - self._unstarted.pop(study, 0)
        if self._bar:
            self._bar.update(self._task, description=study, total=self._total)

    def drop(self, calls: int) -> None:
        """Subtract `calls` from the total, for calls that will not be made."""
        self._total -= calls
        if self._bar:
            self._bar.update(self._task, total=self._total)

    def advance(self, record: Record) -> None:
        if record.reply is not None:
            self._spend = [Spend.total([*self._spend, Spend.of([record.cost_usd])])]
        if self._bar:
            self._bar.update(self._task, advance=1, spend=f"spend {spent(Spend.total(self._spend))}")

    def say(self, message: str) -> None:
        print(message, file=sys.stderr, flush=True)

    def warn(self, message: str) -> None:
        """Print `message` only if the bar is shown. The final report gives the same information."""
        if self._bar:
            self.say(message)


def _bar() -> rich.progress.Progress:
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TextColumn("{task.fields[spend]}"),
        progress.TimeRemainingColumn(),
        progress.TextColumn("left"),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
