"""The work that waits for a person: unresolved items to rule on, and suspect true labels to recheck."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from site_builder.core.phrasing import counted, listed
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.rulings import Ruling, RulingKind, Rulings
from site_builder.studies.ensembles.votes import ItemVotes, Scale
from site_builder.studies.ensembles.voting import Decision

REVIEW_PAGE = "review.html"

# More cases than a person reviews in one sitting. The next build shows the next ones.
_MAX_CASES = 500


@dataclass(frozen=True)
class Backlog:
    """Counts of the items that wait for a person. `unanswered` items have too few usable votes."""

    ties: int = 0
    unanswered: int = 0
    suspects: int = 0

    @property
    def escalated(self) -> int:
        return self.ties + self.unanswered

    @property
    def total(self) -> int:
        return self.escalated + self.suspects

    @property
    def escalated_words(self) -> str:
        """The unresolved items in words, such as "2 ties and 1 item with too few votes"."""
        ties = [counted(self.ties, "tie")] * bool(self.ties)
        unanswered = [f"{counted(self.unanswered, 'item')} with too few votes"] * bool(self.unanswered)
        return listed([*ties, *unanswered])

    @property
    def tasks(self) -> list[str]:
        """A phrase for each kind of waiting work, such as "2 ties to rule on"."""
        rulings = [f"{self.escalated_words} to rule on"] * bool(self.escalated)
        return rulings + [f"{counted(self.suspects, 'suspect label')} to recheck"] * bool(self.suspects)


@dataclass(frozen=True)
class LabelOption:
    """A label that a reviewer may choose. `name` is its display text."""

    name: str
    label: str
    failure_mode: str


@dataclass(frozen=True)
class ReviewCase:
    """One item on the review page.

    `kind` is the kind of row that deciding it adds to `rulings.csv`. `ruling` is its existing row, if any.
    """

    kind: RulingKind
    tie: bool
    item: ItemVotes
    ruling: Ruling | None


@dataclass(frozen=True)
class Review:
    """The review page's data. Open `cases` precede decided ones. `file` holds every row of `rulings.csv`."""

    criterion: str
    cases: tuple[ReviewCase, ...]
    options: tuple[LabelOption, ...]
    file: tuple[Ruling, ...]


def count_backlog(settled: Decision, rulings: Rulings, suspects: Sequence[int]) -> Backlog:
    """Count the items still unresolved in `settled`, and the `suspects` that nobody has rechecked."""
    ties = int(np.count_nonzero(settled.unresolved & settled.tie))
    unchecked = sum(("correction", item) not in rulings.rows for item in suspects)
    return Backlog(ties, int(settled.unresolved.sum()) - ties, unchecked)


def review_queue(
    criterion: Criterion, settled: Decision, rulings: Rulings, suspects: Sequence[int]
) -> Review | None:
    """The cases for the review page, or None if there is no open case and no earlier ruling."""
    escalated = np.flatnonzero(settled.unresolved)[:_MAX_CASES].tolist()
    queue: list[tuple[RulingKind, int]] = [("ruling", item) for item in escalated]
    queue += [("correction", item) for item in suspects if ("correction", item) not in rulings.rows]
    queue = [*queue, *rulings.rows][:_MAX_CASES]
    if not queue:
        return None
    items = sorted({item for _, item in queue})
    evidence = dict(zip(items, criterion.evidence.items(items), strict=True))
    cases = (
        ReviewCase(kind, bool(settled.tie[i]), evidence[i], rulings.rows.get((kind, i))) for kind, i in queue
    )
    return Review(criterion.name, tuple(cases), _options(criterion.votes.scale), rulings.file)


def _options(scale: Scale) -> tuple[LabelOption, ...]:
    joints = enumerate(scale.joints)
    return tuple(
        LabelOption(scale.name(code), scale.verdicts[verdict], mode or "") for code, (verdict, mode) in joints
    )
