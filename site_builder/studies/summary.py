"""What the four kinds of study have in common, as the rest of the build sees them.

A result holds only what may be published: stand-in names are in place, and under `publish: figures`
the item text, rationales and keys are gone. So no page, download or index can leak them.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from site_builder.auditors import Auditors, Identity
from site_builder.core.problems import Location, Problems
from site_builder.core.values import Estimate, Spend

# The folders under `content/`, and the keys of `results.json`, in the order that the site lists them.
StudyKind = Literal["ensembles", "suites", "drills", "scorings"]
Publish = Literal["evidence", "figures", "none"]
Source = Literal["computed", "recorded", "self_reported"]


@dataclass(frozen=True)
class Context:
    """What a study may know of its project while it loads."""

    auditors: Auditors = field(default_factory=Auditors)
    problems: Problems = field(default_factory=Problems)

    def publish(self, declared: Publish) -> Publish:
        """How much of a study this build shows. A private build shows everything."""
        return "evidence" if self.auditors.private else declared


@dataclass(frozen=True)
class Check:
    """One thing that `check` holds a study to. `detail` gives the figures behind the outcome.

    `location` is the line that sets it, for the terminal alone.
    """

    says: str
    passed: bool
    detail: str = ""
    location: Location | None = None


@dataclass(frozen=True)
class Need:
    """Something that waits for a person, other than a failed check.

    `page` is relative to the study's own folder in the site, such as `index.html#ties`.
    """

    says: str
    page: str = "index.html"


@dataclass(frozen=True)
class Standing:
    """An auditor's row on one study's board.

    `shown` is the score for reading, such as "9/11". `rate` is the score as an estimated share,
    where it is one. `marks` are short warnings beside the name, such as "stale" or "unpinned".
    `note` stands under the level, and names the cases that a partial one failed.
    """

    auditor: Identity
    source: Source
    score: float | None
    shown: str
    n: int
    rank: int | None = None
    rank_low: int | None = None
    rank_high: int | None = None
    rate: Estimate | None = None
    level: str | None = None
    spend: Spend = field(default_factory=Spend)
    marks: tuple[str, ...] = ()
    note: str = ""


@dataclass(frozen=True)
class Summary:
    """A study in brief, for the terminal, the home page and the leaderboard.

    `conclusion` is one or two plain sentences. `measure` names what the standings are ranked by.
    """

    kind: StudyKind
    id: str
    title: str
    conclusion: str
    publish: Publish = "evidence"
    checks: tuple[Check, ...] = ()
    needs: tuple[Need, ...] = ()
    measure: str = ""
    standings: tuple[Standing, ...] = ()

    @property
    def key(self) -> str:
        """The study's name across kinds, such as `ensembles/baseline`."""
        return f"{self.kind}/{self.id}"

    @property
    def folder(self) -> str:
        """Its folder below `content/`: the key, less the criterion that an ensemble's may end in."""
        return f"{self.kind}/{self.id.partition('/')[0]}"


class StudyResult(Protocol):
    @property
    def summary(self) -> Summary: ...

    def document(self) -> dict[str, Any]:
        """The study's entry in `results.json`."""


def shared_ranks(keys: Mapping[str, Any]) -> dict[str, int]:
    """Ranks from the highest key down. Equal keys share a rank, and the next is skipped: 1, 2, 2, 4."""
    order: Sequence[str] = sorted(keys, key=keys.__getitem__, reverse=True)
    ranks: dict[str, int] = {}
    for place, name in enumerate(order):
        tied = place > 0 and keys[name] == keys[order[place - 1]]
        ranks[name] = ranks[order[place - 1]] if tied else place + 1
    return ranks
