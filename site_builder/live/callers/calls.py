"""What comes of one attempt at a call: a reply, however poor, or an error."""

from dataclasses import dataclass
from typing import Protocol

from site_builder.records import Request

MAX_REPLY_BYTES = 1_000_000


@dataclass(frozen=True)
class Reply:
    """What an auditor said. `output_tokens` are those billed; `cached_tokens` are part of the input."""

    text: str
    finish: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cached_tokens: int = 0

    @classmethod
    def of(cls, body: bytes) -> "Reply":
        finish = "too_large" if len(body) > MAX_REPLY_BYTES else None
        return cls(body.decode("utf-8", errors="replace"), finish)


class CallError(Exception):
    """No reply came.

    `reason` is in our own words, and is recorded. `detail` is the other side's, which may hold
    a path, an address or a key, so it goes no further than the terminal. `retry` says that another
    attempt may do better, after `wait` seconds if the server named them. `fatal` says that no other
    request would do better. `billable` says that the work may have been done and charged for.
    """

    def __init__(
        self,
        reason: str,
        detail: str = "",
        *,
        retry: bool = False,
        wait: float | None = None,
        fatal: bool = False,
        billable: bool = False,
    ) -> None:
        super().__init__(reason)
        self.reason, self.detail = reason, detail
        self.retry, self.wait, self.fatal, self.billable = retry, wait, fatal, billable


class Caller(Protocol):
    async def call(self, request: Request) -> Reply:
        """One attempt, with no time limit of its own. Cancelling it ends whatever it started."""

    async def aclose(self) -> None: ...
