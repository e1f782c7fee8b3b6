"""One question to one auditor, and the hash that says whether it has been asked."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from site_builder.auditors import Chat, Connection
from site_builder.records.shapes import Fields

# Every hash starts with this. Whoever changes what is hashed must go on reading the earlier versions.
HASH_VERSION = 1


@dataclass(frozen=True)
class Request:
    """A call as plain data. Neither `input` nor `prompt` may hold a truth, a key or an expected answer.

    `subject` is what is judged, such as an item's id, and `step` the part of the procedure, such as
    `vote` or `tie_break`. A command or an HTTP agent is sent `input` alone. A chat model is sent `prompt`,
    the user's own text, or `input` as JSON where there is none; `guidance`, the project's own wording
    of the task, goes before it and is not hashed. `version` is the study's, where answers are tied to it.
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
    _hashes: list[tuple[Connection, str]] = field(default_factory=list, init=False, repr=False, compare=False)

    def hash(self, connection: Connection) -> str:
        """Covers all that shapes the answer and is the user's own. The auditor's name stands beside it."""
        if not self._hashes or self._hashes[0][0] is not connection:
            self._hashes[:] = [(connection, self._digest(connection))]
        return self._hashes[0][1]

    def _digest(self, connection: Connection) -> str:
        covered = {
            "auditor": connection.fingerprint(),
            "subject": self.subject,
            "step": self.step,
            "run": self.run,
            "version": self.version,
            "input": self.input,
            "prompt": self.prompt if isinstance(connection, Chat) else "",
            "scales": self.shape.scales,
        }
        text = _CANONICAL.encode(covered)
        return f"{HASH_VERSION}:{hashlib.sha256(text.encode('ascii')).hexdigest()[:32]}"


def _plain(value: Any) -> Any:
    """Numbers by value, so that respelling 1 as 1.0 makes nothing stale."""
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    return dict(value)


_CANONICAL = json.JSONEncoder(sort_keys=True, separators=(",", ":"), default=_plain)
