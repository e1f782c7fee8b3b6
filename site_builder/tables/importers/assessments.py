"""Chooses judge names for exports in which each vote has both a scorer (or annotation) name and an author.

The scorer's name is normally used as the judge's. The author, a model or a person, is used instead only where
the scorer's name alone would merge different voters.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from site_builder.core.phrasing import counted
from site_builder.core.privacy import exported_person
from site_builder.tables.model import Given, Item, JudgeKind, Remark, Vote
from site_builder.tables.spelling import fold, label_key

# An error's own words may hold an address or a key, so this is the rationale of a failed vote.
GRADER_ERROR = "The grader gave an error."


@dataclass(frozen=True)
class Assessment:
    """An exported vote with its author. `vote.judge` is the tool's name for the scorer or annotation.

    `overrides` is true if the vote corrects someone else's.
    """

    vote: Vote
    kind: JudgeKind | None = None
    author: str = ""
    overrides: bool = False

    @property
    def group(self) -> tuple[str, bool]:
        """The key that groups assessments: the scorer's folded name, and whether the author is a person."""
        return fold(self.vote.judge), self.kind == "human"


def given_of(assessments: Sequence[Assessment], items: Sequence[Item], remarks: Sequence[Remark]) -> Given:
    """Convert `assessments` (oldest first) to a `Given`. A judge's repeated votes are numbered as runs."""
    shared = _shared_names(assessments)
    by_criterion = max(Counter(human for _, human in shared).values(), default=0) > 1
    of_graders = {each.group[0] for each in assessments if each.kind != "human"}

    def judge(each: Assessment) -> str:
        name, apart = each.vote.judge, by_criterion or each.overrides or each.group in shared
        if each.kind == "human":
            return exported_person(fold(each.author)) if apart or each.group[0] in of_graders else name
        if by_criterion:
            return each.author or name
        return f"{name} ({each.author})" if apart and each.author else name

    votes = [
        replace(each.vote, judge=judge(each), criterion=each.vote.criterion or each.vote.judge * by_criterion)
        for each in assessments
    ]
    named = _one_name_each(votes, assessments)
    kinds = {vote.judge: each.kind for vote, each in named if each.kind}
    remarks = list(remarks)
    if by_criterion:
        remarks.append(Remark("Several graders vote under each name, so the names are criteria."))
    if overrides := sum(each.overrides and each.kind == "human" for _, each in named):
        said = (
            f"The export holds {counted(overrides, 'edit')} by people. Each is its author's vote, under a "
            "stand-in name, and the judge keeps its own. People mostly edit where they disagree, "
            "so their agreement with the judges is understated."
        )
        remarks.append(Remark(said))
    humans = [name for name, kind in kinds.items() if kind == "human"]
    return Given(_with_runs(vote for vote, _ in named), items, remarks=remarks, kinds=kinds, humans=humans)


def _shared_names(assessments: Sequence[Assessment]) -> set[tuple[str, bool]]:
    """The `Assessment.group` keys under which two different authors voted on the same item."""
    authors = defaultdict(set)
    for each in assessments:
        # A failed vote may not say who cast it.
        if not each.overrides and (each.vote.label or each.author):
            authors[each.group, each.vote.item, each.vote.criterion, each.vote.run].add(fold(each.author))
    return {key[0] for key, found in authors.items() if len(found) > 1}


def _one_name_each(votes: Sequence[Vote], assessments: Sequence[Assessment]) -> list[tuple[Vote, Assessment]]:
    """Resolve the votes that one person gave on an item under several scorers' names.

    If those votes always agree, one is kept for each item. Otherwise the scorers ask different questions, and
    the person becomes a separate judge for each scorer.
    """

    def key(vote: Vote) -> tuple[object, ...]:
        return vote.judge, vote.item, vote.criterion, vote.run

    first: dict[tuple[object, ...], Vote] = {}
    differing = set()
    for vote, each in zip(votes, assessments, strict=True):
        other = first.setdefault(key(vote), each.vote)
        if fold(other.judge) != each.group[0] and label_key(other.label or "") != label_key(vote.label or ""):
            differing.add(vote.judge)
    return [
        (replace(vote, judge=f"{vote.judge} ({each.vote.judge})") if vote.judge in differing else vote, each)
        for vote, each in zip(votes, assessments, strict=True)
        if vote.judge in differing or fold(first[key(vote)].judge) == each.group[0]
    ]


def _with_runs(votes: Iterable[Vote]) -> list[Vote]:
    numbered, runs = [], Counter[tuple[str, str, str]]()
    for vote in votes:
        runs[key := (vote.item, fold(vote.judge), vote.criterion)] += 1
        numbered.append(replace(vote, run=vote.run or runs[key]))
    return numbered
