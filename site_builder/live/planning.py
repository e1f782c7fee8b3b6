"""Lists the calls that a run would make, with their cost. Nothing here makes a call or writes a file."""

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
from site_builder.live.callers import Keys, Pricing, pricing_of, require_extra
from site_builder.live.callers.pricing import TokenPricing
from site_builder.project import Askable
from site_builder.records import RUNS, Records, Request, read_record_files


@dataclass(frozen=True)
class PlannedCalls:
    """One auditor's unanswered requests in one study.

    `stale` counts those that replace an outdated reply. `output_tokens` gives a chat model's likely reply
    length for each request, or None where no record shows it.
    """

    askable: Askable
    auditor: str
    connection: Connection
    requests: tuple[Request, ...]
    stale: int
    pricing: Pricing | None
    output_tokens: tuple[int | None, ...] = ()

    @property
    def target(self) -> str:
        """The command line or URL, for display. The query string is removed, since it may contain a key."""
        if isinstance(self.connection, Command):
            return shlex.join(self.connection.argv)
        if isinstance(self.connection, Chat):
            return f"{self.connection.model} at {_without_query(self.connection.base_url)}"
        return f"POST {_without_query(self.connection.url)}"

    @property
    def key_problem(self) -> str | None:
        """Why the auditor's API key is unusable, or None if there is no problem."""
        return Keys([self.connection], os.environ).problem(self.connection)

    @property
    def warning(self) -> str | None:
        """A warning that Ollama silently truncates long prompts, or None for any other auditor."""
        if not isinstance(self.connection, Chat) or self.connection.vendor != "ollama":
            return None
        return (
            f"{self.auditor}: Ollama silently cuts a prompt that is longer than its context, which can be as "
            "short as 4,096 tokens. Start it with OLLAMA_CONTEXT_LENGTH set to fit a prompt and its reply."
        )

    @property
    def estimate_usd(self) -> Decimal | None:
        if not isinstance(self.pricing, TokenPricing):
            return self.ceiling_usd
        return sum(map(self.pricing.estimate, self.requests, self.output_tokens), Decimal(0))

    @property
    def ceiling_usd(self) -> Decimal | None:
        return sum(map(self.pricing.ceiling, self.requests), Decimal(0)) if self.pricing else None


def _without_query(url: str) -> str:
    return urlsplit(url)._replace(query="", fragment="").geturl()


def plan(backlogs: Iterable[Backlog]) -> list[PlannedCalls]:
    """The calls due now. Calls that depend on their replies, such as tie-breaks, are not included."""
    seen: set[tuple[Path, tuple[str, str]]] = set()
    planned = []
    for backlog in backlogs:
        folder = backlog.askable.folder
        # A proposal's trial can need the same calls as its study. Count them once.
        due = {k: request for k, request in backlog.due.items() if (folder, k) not in seen}
        seen.update((folder, key) for key in due)
        planned += backlog.by_auditor(due.values())
    return planned


def backlogs_of(askables: Iterable[Askable], auditors: Auditors, limit: int | None) -> list[Backlog]:
    """A backlog for each study, review or trial, restricted to the first `limit` subjects if that is set.

    Backlogs whose records go to the same folder share one limit: a study and its trials, or all proposal
    cards under review.
    """
    limits: defaultdict[Path, SubjectLimit | None] = defaultdict(
        lambda: None if limit is None else SubjectLimit(limit)
    )
    return [Backlog(askable, auditors, limits[askable.folder]) for askable in askables]


class SubjectLimit:
    """Implements `--limit`: admits requests about the first `size` subjects seen.

    Subjects that are already answered count too, so repeating a run with the same limit makes no new calls.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._subjects: set[str] = set()

    def admits(self, request: Request) -> bool:
        if len(self._subjects) < self._size:
            self._subjects.add(request.subject)
        return request.subject in self._subjects


class Backlog:
    """The unanswered requests of one study, review or trial. `due` holds them by (auditor, hash)."""

    def __init__(self, askable: Askable, auditors: Auditors, subject_limit: SubjectLimit | None) -> None:
        self.askable = askable
        self._auditors = auditors
        self._subject_limit = subject_limit
        self._sizes: dict[str, int] | None = None
        self.refresh()

    def refresh(self) -> None:
        """Reload the study and recompute `due`, if its record files have changed size since the last load."""
        if (sizes := _sizes(self.askable.folder / RUNS)) == self._sizes:
            return
        self._sizes = sizes
        wanted = [
            r for r in self.askable.requests() if self._subject_limit is None or self._subject_limit.admits(r)
        ]
        # Problems in the records are discarded here, because loading the study has reported them.
        found = read_record_files(self.askable.folder, Problems()) if wanted else []
        self.records = Records(found, self._auditors)
        self.due = self.records.unanswered(wanted)

    def by_auditor(self, requests: Iterable[Request]) -> list[PlannedCalls]:
        """Group `requests` by auditor."""
        grouped: dict[str, list[Request]] = {}
        for request in requests:
            grouped.setdefault(request.auditor, []).append(request)
        return [self._planned(auditor, group) for auditor, group in grouped.items()]

    def _planned(self, auditor: str, requests: list[Request]) -> PlannedCalls:
        connection = self._auditors.connection(auditor)
        require_extra(connection)
        # Requests that failed before go last, so that items that always fail cannot block the rest.
        outcomes = sorted(((self.records.outcome(r), r) for r in requests), key=lambda p: p[0].time or "")
        stale = sum(outcome.stale for outcome, _ in outcomes)
        ordered = tuple(request for _, request in outcomes)
        lengths: tuple[int | None, ...] = ()
        if isinstance(connection, Chat):
            lengths = tuple(self.records.likely_output_tokens(auditor, connection, ordered))
        return PlannedCalls(
            self.askable, auditor, connection, ordered, stale, pricing_of(connection), lengths
        )


def _sizes(runs: Path) -> dict[str, int]:
    with suppress(OSError):
        return {path.name: path.stat().st_size for path in runs.glob("*.jsonl")}
    return {}


def require_prices(planned: Iterable[PlannedCalls], auditors: Auditors, budget: Decimal | None) -> None:
    """Raise an error if a budget applies to a model of unknown price. Unpriced programs are exempt."""
    problems = Problems()
    for part in planned:
        chat = isinstance(part.connection, Chat)
        budgeted = budget is not None or part.askable.budget_usd is not None
        if budgeted and part.pricing is None and (chat or auditors.listed[part.auditor].kind == "model"):
            setting = (
                "price: {input: …, output: …} in dollars per million tokens" if chat else "price_per_call"
            )
            message = f"the price of {quoted(part.auditor)} is unknown, so a budget cannot hold it"
            problems.error(auditors.locations.get(part.auditor), message, f"give it {setting}, or 0 if free")
    problems.raise_errors()
