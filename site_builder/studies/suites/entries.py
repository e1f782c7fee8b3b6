"""An entrant's answers, wherever they came from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from site_builder.auditors import Identity
from site_builder.records import Usage
from site_builder.rubrics import Audit, Rubric
from site_builder.studies.summary import Source


@dataclass(frozen=True)
class Answer:
    """An output, or else the reason why there is none: an error, or no answer to the case as it now stands.

    `reason` may be shown anywhere. `detail`, such as an unusable reply, is evidence.
    """

    output: Mapping[str, Any] | None = None
    errored: bool = False
    stale: bool = False
    reason: str = ""
    detail: str = ""
    audit: Audit | None = None


@dataclass(frozen=True)
class Entry:
    """`answers` are by case id. `pinned` says that they are tied to a suite's version and inputs."""

    auditor: Identity
    source: Source
    answers: Mapping[str, Answer]
    pinned: bool = True
    stale_because: str = ""
    rubric: Rubric | None = None
    usage: Usage | None = None
