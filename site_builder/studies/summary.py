"""The types that every kind of study shares with the rest of the build.

A result holds only what may be published: pseudonyms are already applied, and under `publish: figures` the
item text, rationales and answer keys are removed. So no page, download or index can leak them.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from site_builder.auditors import Auditors, Identity
from site_builder.core.problems import Location, Problems
from site_builder.core.values import Estimate, Spend

Publish = Literal["evidence", "figures", "none"]
Source = Literal["computed", "recorded", "self_reported"]
Tone = Literal["good", "warn", "bad", "neutral"]


@dataclass(frozen=True)
class Context:
    """The project-wide state that a study needs while it loads.

    `round` is empty except under `run --again`, where it is today's date and names the new round of calls.
    """

    auditors: Auditors = field(default_factory=Auditors)
    problems: Problems = field(default_factory=Problems)
    round: str = ""

    def publish(self, declared: Publish) -> Publish:
        """The `publish` level in effect: the declared one, or everything in a private build."""
        return "evidence" if self.auditors.private else declared


@dataclass(frozen=True)
class Check:
    """One pass-or-fail condition that `judgeboard check` reports. `detail` gives the figures behind it.

    `location` is the line that sets the condition. It is shown in the terminal, and never published.
    An `unsettled` check passes only for lack of evidence, and fails under `--strict`.
    """

    says: str
    passed: bool
    detail: str = ""
    location: Location | None = None
    unsettled: bool = False

    def holds(self, *, strict: bool) -> bool:
        return self.passed and not (strict and self.unsettled)


@dataclass(frozen=True)
class Need:
    """A task for a person, listed on the home page. Failed checks are listed separately.

    `page` is relative to the study's own folder in the site, such as `index.html#ties`.
    """

    says: str
    page: str = "index.html"


@dataclass(frozen=True)
class Standing:
    """An auditor's row on one study's leaderboard.

    Rows are ranked by `value`, and `measure` names the metric. `score` equals `value`, except in an ensemble,
    where it is always the match with the truth (or alpha, on a continuous scale). `shown` is the value
    formatted for display, such as "9/11". `rate` is the value as an `Estimate`, if the value is a share.
    Neither the study's reference nor an entrant with `nothing_right` can be named the leader.

    `marks` are short warnings beside the name, such as "stale" or "unpinned". `note` is shown under `level`,
    and lists the failed cases if the level is "partial".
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
    measure: str | None = None
    value: float | None = None
    is_reference: bool = False
    nothing_right: bool = False


@dataclass(frozen=True)
class Figure:
    """A study's headline figure: a share, or else a coefficient. An exact count has no interval.

    `baseline` is what always giving the same answer would score at best, if that comparison applies.
    """

    name: str
    estimate: Estimate
    is_share: bool = True
    baseline: float | None = None

    @classmethod
    def of_count(cls, name: str, hits: int, n: int) -> Figure | None:
        """An exact share, or None if there is nothing to count."""
        return cls(name, Estimate(hits / n, n=n, hits=hits)) if n else None


@dataclass(frozen=True)
class Headline:
    """A study on the home page: a `status` of a few words, one short sentence and one figure."""

    status: str
    tone: Tone
    line: str
    figure: Figure | None = None


@dataclass(frozen=True)
class Summary:
    """A study in brief, for the terminal, the home page and the leaderboard.

    `kind` is a key of `project.kinds.KINDS`. `conclusion` is one or two plain sentences. `measure` names the
    metric that ranks the standings. `ranking` is a note for when that metric alone does not explain the
    order.
    """

    kind: str
    id: str
    title: str
    conclusion: str
    publish: Publish = "evidence"
    checks: tuple[Check, ...] = ()
    needs: tuple[Need, ...] = ()
    measure: str = ""
    standings: tuple[Standing, ...] = ()
    ranking: str = ""
    headline: Headline | None = None

    @property
    def key(self) -> str:
        """The study's name across kinds, such as `ensembles/baseline`."""
        return f"{self.kind}/{self.id}"

    @property
    def folder(self) -> str:
        """The study's folder below `content/`: its key, without an ensemble's `/criterion` suffix."""
        return f"{self.kind}/{self.id.partition('/')[0]}"


class StudyResult(Protocol):
    @property
    def summary(self) -> Summary: ...

    def document(self) -> dict[str, Any]:
        """The study's entry in `results.json`."""


def shared_ranks(keys: Mapping[str, Any]) -> dict[str, int]:
    """Rank the names by their values in `keys`, highest first. Ties share a rank, as in 1, 2, 2, 4."""
    order: Sequence[str] = sorted(keys, key=keys.__getitem__, reverse=True)
    ranks: dict[str, int] = {}
    for index, name in enumerate(order):
        tied = index > 0 and keys[name] == keys[order[index - 1]]
        ranks[name] = ranks[order[index - 1]] if tied else index + 1
    return ranks
