"""A request to an auditor, and the hash that matches it to a recorded reply."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from site_builder.auditors import Chat, Connection
from site_builder.records.replies import Fields

# The prefix of every hash. If the hashed fields ever change, hashes of earlier versions must still match.
HASH_VERSION = 1


@dataclass(frozen=True)
class Request:
    """One call to an auditor, as plain data.

    Neither `input` nor `prompt` may contain a true label, an answer key or an expected answer.

    Attributes:
        auditor: The auditor's key in `auditors.yaml`.
        subject: The id of the thing being judged, such as an item.
        step: The stage of the procedure, such as `vote` or `tie_break`.
        shape: The expected form of the reply.
        input: The JSON value sent to a command or HTTP agent. A chat model gets it if `prompt` is empty.
        prompt: The user's rendered prompt, sent to chat models only.
        guidance: Judgeboard's description of the task, for the system message. It is not hashed.
        run: The number of the repetition, from 1.
        version: The study's version, if a new version should make earlier replies stale.
        round: The day on which `run --again` opened this round, or empty for the first round.
    """

    auditor: str
    subject: str
    step: str
    shape: Fields
    input: Any
    prompt: str = ""
    guidance: str = ""
    run: int = 1
    version: str = ""
    round: str = ""
    _hashes: list[tuple[Connection, str]] = field(default_factory=list, init=False, repr=False, compare=False)

    def hash(self, connection: Connection) -> str:
        """A hash of the user-controlled inputs that can affect the reply.

        The auditor's name is not included: records store it separately.
        """
        if not self._hashes or self._hashes[0][0] is not connection:
            self._hashes[:] = [(connection, _digest(self._hashed_text(connection)))]
        return self._hashes[0][1]

    def hashes_with_limits(self, chat: Chat, limits: Iterable[int | None]) -> Iterator[str]:
        """The hash that this request would have with each of `limits` as the auditor's `max_tokens`."""
        # Encoding is the slow part, so it is done once. Keys are sorted, so the auditor's comes first.
        key = b'"max_tokens":'
        before, _, rest = self._hashed_text(chat).partition(key)
        after = rest[rest.index(b",") :]
        return (_digest(before + key + (b"%d" % limit if limit else b"null") + after) for limit in limits)

    def _hashed_text(self, connection: Connection) -> bytes:
        covered = {
            "auditor": connection.fingerprint(),
            "subject": self.subject,
            "step": self.step,
            "run": self.run,
            "version": self.version,
            "input": self.input,
            "prompt": self.prompt if isinstance(connection, Chat) else "",
            "scales": self.shape.scales,
            # Left out of the first round, so that records from before there were rounds still match.
            **({"round": self.round} if self.round else {}),
        }
        return _CANONICAL.encode(covered).encode("ascii")


def _digest(text: bytes) -> str:
    return f"{HASH_VERSION}:{hashlib.sha256(text).hexdigest()[:32]}"


def _json_value(value: Any) -> Any:
    """Encode Decimals by value, so that rewriting 1 as 1.0 keeps the hash, and other mappings as dicts."""
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    return dict(value)


_CANONICAL = json.JSONEncoder(sort_keys=True, separators=(",", ":"), default=_json_value)
