"""The caller interface, and the two results of an attempt: a `Reply` or a `CallError`."""

from dataclasses import dataclass
from typing import Protocol

from site_builder.records import Request

MAX_REPLY_BYTES = 1_000_000


@dataclass(frozen=True)
class Reply:
    """An auditor's raw reply. `output_tokens` is as billed.

    `input_tokens` includes those read from the prompt cache (`cached_tokens`) and those written to it.
    """

    text: str
    finish: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cached_tokens: int = 0
    cache_write_tokens: int = 0

    @classmethod
    def of(cls, body: bytes) -> "Reply":
        finish = "too_large" if len(body) > MAX_REPLY_BYTES else None
        return cls(body.decode("utf-8", errors="replace"), finish)


class CallError(Exception):
    """An attempt that produced no reply.

    Attributes:
        reason: Judgeboard's description of the failure, which is recorded.
        detail: The server's or command's message. It may contain a path, URL or key, so it is only printed.
        retry: Whether another attempt may succeed.
        wait: The seconds that the server asked to wait before retrying, if any.
        fatal: Whether every other request to this auditor would fail too.
        billable: Whether the attempt may have been charged for.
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
        """Make one attempt, with no timeout. Cancelling it ends the request or process that it started."""

    async def aclose(self) -> None: ...
