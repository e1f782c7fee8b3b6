"""The work that waits for a person: unresolved items, suspect true labels, and labels that people dispute."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from site_builder.auditors import Identity
from site_builder.core.phrasing import counted, listed
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.labelling.sample import Sample
from site_builder.studies.ensembles.rulings import Filed, Key, Ruling, RulingKind, Rulings
from site_builder.studies.ensembles.votes import ItemVotes, Scale
from site_builder.studies.ensembles.voting import Decision

REVIEW_PAGE = "review.html"

# The most items that a person can review in one sitting. A longer review is not a cheap step.
MAX_QUICK_REVIEW = 50
# The review page's limit. The next build shows the next cases.
_MAX_CASES = 500


@dataclass(frozen=True)
class Backlog:
    """Counts of the items that wait for a person.

    `unanswered` items have too few usable votes. `differences` are sampled items that people labelled
    differently.
    """

    ties: int = 0
    unanswered: int = 0
    suspects: int = 0
    differences: int = 0

    @property
    def escalated(self) -> int:
        return self.ties + self.unanswered

    @property
    def total(self) -> int:
        return self.escalated + self.suspects + self.differences

    @property
    def escalated_words(self) -> str:
        """The unresolved items in words, such as "2 ties and 1 item with too few votes"."""
        ties = [counted(self.ties, "tie")] * bool(self.ties)
        unanswered = [f"{counted(self.unanswered, 'item')} with too few votes"] * bool(self.unanswered)
        return listed([*ties, *unanswered])

    @property
    def differences_words(self) -> str:
        return f"{counted(self.differences, 'difference')} between people"

    @property
    def tasks(self) -> list[str]:
        """A phrase for each kind of waiting work, such as "2 ties to rule on"."""
        rulings = [f"{self.escalated_words} to rule on"] * bool(self.escalated)
        verb = "recheck" if self.suspects <= MAX_QUICK_REVIEW else "sample"
        suspects = [f"{counted(self.suspects, 'suspect label')} to {verb}"] * bool(self.suspects)
        return [f"{self.differences_words} to settle"] * bool(self.differences) + rulings + suspects


@dataclass(frozen=True)
class LabelOption:
    """A label that a reviewer may choose. `name` is its display text."""

    name: str
    label: str
    failure_mode: str


@dataclass(frozen=True)
class ReviewCase:
    """One item on the review page.

    Attributes:
        kind: The kind of row that a reviewer's decision on this item adds to the downloaded file.
        ruling: The decision already recorded in the project, if any.
        rivals: People's conflicting decisions on the item, if they disagree.
        filed: The item's existing rows in the project's rulings files, which a new decision replaces.
    """

    kind: RulingKind
    tie: bool
    item: ItemVotes
    ruling: Ruling | None
    rivals: tuple[Ruling, ...]
    filed: tuple[Filed, ...]


@dataclass(frozen=True)
class Review:
    """The review page's data. Open `cases` precede decided ones. Only the votes of `deciders` make a tie."""

    criterion: str
    cases: tuple[ReviewCase, ...]
    options: tuple[LabelOption, ...]
    deciders: frozenset[Identity]


def count_backlog(
    settled: Decision, rulings: Rulings, suspects: Sequence[int], sample: Sample | None = None
) -> Backlog:
    """Count the items still unresolved in `settled`, and the true labels that nobody has settled."""
    kinds = [kind for kind, _ in _open_labels(rulings, suspects, sample)]
    if not settled.has_majorities:
        return Backlog(differences=kinds.count("adjudication"))
    ties = int(np.count_nonzero(settled.unresolved & settled.tie))
    unanswered = int(settled.unresolved.sum()) - ties
    return Backlog(ties, unanswered, kinds.count("correction"), kinds.count("adjudication"))


def review_queue(
    criterion: Criterion,
    settled: Decision,
    rulings: Rulings,
    suspects: Sequence[int],
    sample: Sample | None = None,
) -> Review | None:
    """The cases for the review page, or None if there is no open case and no earlier ruling."""
    votes, labels = criterion.votes, _open_labels(rulings, suspects, sample)
    queue = [key for key in labels if key[0] == "adjudication"]
    if settled.has_majorities:
        queue += [("ruling", item) for item in np.flatnonzero(settled.unresolved)[:_MAX_CASES].tolist()]
        queue += labels
    queue = list(dict.fromkeys([*queue, *rulings.conflicts, *rulings.rows]))[:_MAX_CASES]
    if not queue:
        return None
    items = sorted({item for _, item in queue})
    evidence = dict(zip(items, criterion.evidence.items(items), strict=True))

    def case(key: Key) -> ReviewCase:
        (kind, item), rivals = key, rulings.conflicts.get(key, ())
        if kind == "adjudication" and sample and item in sample.labels:
            given = sample.labels[item].given
            name = votes.items[item]
            rivals += tuple(
                Ruling(name, e.label, e.failure_mode, kind, e.note, criterion.name) for e in given
            )
        filed = rulings.filed.get(key, ())
        return ReviewCase(kind, bool(settled.tie[item]), evidence[item], rulings.rows.get(key), rivals, filed)

    deciders = frozenset(votes.judges[j] for j in (*criterion.deciders, votes.extra) if j is not None)
    return Review(criterion.name, tuple(map(case, queue)), label_options(votes.scale), deciders)


def open_differences(rulings: Rulings, sample: Sample | None) -> list[int]:
    """The sample's items that people labelled differently, and that nobody has adjudicated."""
    differences = sample.differences if sample else ()
    return [item for item in differences if ("adjudication", item) not in rulings.rows]


def _open_labels(rulings: Rulings, suspects: Sequence[int], sample: Sample | None) -> list[Key]:
    """The true labels that wait for a person: those on which people differ, and then other suspect ones."""
    differences = open_differences(rulings, sample)
    keys: list[Key] = [("adjudication", item) for item in differences]
    provisional = set(differences)
    keys += [("correction", item) for item in suspects if item not in provisional]
    return [key for key in keys if key not in rulings.rows]


def label_options(scale: Scale) -> tuple[LabelOption, ...]:
    joints = enumerate(scale.joints)
    return tuple(
        LabelOption(scale.name(code), scale.verdicts[verdict], mode or "") for code, (verdict, mode) in joints
    )
