"""What there is to ask, of whom, and what it would cost. Nothing here makes a call or writes a file."""

from __future__ import annotations

import os
import shlex
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from urllib.parse import urlsplit

from site_builder.auditors import Auditors, Chat, Command, Connection
from site_builder.core.problems import Problems, quoted
from site_builder.live.callers import Keys, Tariff, require_extra, tariff_of
from site_builder.project import Askable
from site_builder.records import RUNS, Records, Request, read_journals


@dataclass(frozen=True)
class Planned:
    """The calls that one study lacks of one auditor. `stale` of them replace an outdated reply."""

    askable: Askable
    auditor: str
    connection: Connection
    requests: tuple[Request, ...]
    stale: int
    tariff: Tariff | None

    @property
    def target(self) -> str:
        """The command or the address, without a query, where a key could stand."""
        if isinstance(self.connection, Command):
            return shlex.join(self.connection.argv)
        if isinstance(self.connection, Chat):
            return f"{self.connection.model} at {_without_query(self.connection.base_url)}"
        return f"POST {_without_query(self.connection.url)}"

    @property
    def key_fault(self) -> str | None:
        return Keys([self.connection], os.environ).fault(self.connection)

    @property
    def estimate_usd(self) -> Decimal | None:
        return sum(map(self.tariff.estimate, self.requests), Decimal(0)) if self.tariff else None

    @property
    def ceiling_usd(self) -> Decimal | None:
        return sum(map(self.tariff.ceiling, self.requests), Decimal(0)) if self.tariff else None


def _without_query(url: str) -> str:
    return urlsplit(url)._replace(query="", fragment="").geturl()


def plan(backlogs: Iterable[Backlog]) -> list[Planned]:
    """The calls that are due now. Those that hang on their answers, such as tie-breaks, are not known yet."""
    seen: set[tuple[Path, tuple[str, str]]] = set()
    planned = []
    for backlog in backlogs:
        folder = backlog.askable.folder
        # A proposal's trial may want the very calls that its study does.
        due = {k: request for k, request in backlog.due.items() if (folder, k) not in seen}
        seen.update((folder, key) for key in due)
        planned += backlog.by_auditor(due.values())
    return planned


def backlogs_of(askables: Iterable[Askable], auditors: Auditors, limit: int | None) -> list[Backlog]:
    """`limit` holds for each folder of records: a study with its trials, or all the cards under review."""
    pilots: defaultdict[Path, Pilot | None] = defaultdict(lambda: None if limit is None else Pilot(limit))
    return [Backlog(askable, auditors, pilots[askable.folder]) for askable in askables]


class Pilot:
    """Admits the first `size` subjects that it meets, answered or not, so a second pilot asks no more."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._subjects: set[str] = set()

    def admits(self, request: Request) -> bool:
        if len(self._subjects) < self._size:
            self._subjects.add(request.subject)
        return request.subject in self._subjects


class Backlog:
    """The requests of one study, review or trial that have no reply, by their keys."""

    def __init__(self, askable: Askable, auditors: Auditors, pilot: Pilot | None) -> None:
        self.askable = askable
        self._auditors = auditors
        self._pilot = pilot
        self._sizes: dict[str, int] | None = None
        self.refresh()

    def refresh(self) -> None:
        """Reload the study, if anything has been recorded since the last time."""
        if (sizes := _sizes(self.askable.folder / RUNS)) == self._sizes:
            return
        self._sizes = sizes
        wanted = [r for r in self.askable.requests() if self._pilot is None or self._pilot.admits(r)]
        # Loading the study has reported what is wrong with its records.
        found = read_journals(self.askable.folder, Problems()) if wanted else []
        self.records = Records(found, self._auditors)
        self.due = self.records.unanswered(wanted)

    def by_auditor(self, requests: Iterable[Request]) -> list[Planned]:
        grouped: dict[str, list[Request]] = {}
        for request in requests:
            grouped.setdefault(request.auditor, []).append(request)
        return [self._planned(auditor, group) for auditor, group in grouped.items()]

    def _planned(self, auditor: str, requests: list[Request]) -> Planned:
        connection = self._auditors.connection(auditor)
        require_extra(connection)
        # What failed before goes last, so that a few impossible items cannot hold up the rest for ever.
        outcomes = sorted(((self.records.outcome(r), r) for r in requests), key=lambda p: p[0].time or "")
        stale = sum(outcome.stale for outcome, _ in outcomes)
        ordered = tuple(request for _, request in outcomes)
        return Planned(self.askable, auditor, connection, ordered, stale, tariff_of(connection))


def _sizes(runs: Path) -> dict[str, int]:
    with suppress(OSError):
        return {path.name: path.stat().st_size for path in runs.glob("*.jsonl")}
    return {}


def refuse_unpriced(planned: Iterable[Planned], auditors: Auditors, budget: Decimal | None) -> None:
    """A budget cannot hold a model whose price is unknown. A program without a price is outside it."""
    problems = Problems()
    for part in planned:
        chat = isinstance(part.connection, Chat)
        budgeted = budget is not None or part.askable.budget_usd is not None
        if budgeted and part.tariff is None and (chat or auditors.listed[part.auditor].kind == "model"):
            setting = (
                "price: {input: …, output: …} in dollars per million tokens" if chat else "price_per_call"
            )
            message = f"the price of {quoted(part.auditor)} is unknown, so a budget cannot hold it"
            problems.error(auditors.locations.get(part.auditor), message, f"give it {setting}, or 0 if free")
    problems.raise_errors()
