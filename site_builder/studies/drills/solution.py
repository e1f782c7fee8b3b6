"""A drill's correct answers, computed from the candidates' scores and not from the file's answer key."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

from site_builder.core.phrasing import listed
from site_builder.core.similarity import converging_pairs
from site_builder.studies.drills.definition import Candidate, DrillFile
from site_builder.studies.drills.rules import BANDS, BandName, Rules, Scores, exact
from site_builder.studies.summary import shared_ranks


@dataclass(frozen=True)
class ScoredCandidate:
    """A candidate with its correct blend, band and rank.

    `scores` has the novelty cap applied, `raw` is the unrounded blend, and `anchors` are the dimension
    ratings. A candidate and its duplicates form a family; `family` is the id of the first one listed.
    """

    id: str
    title: str
    short: str | None
    content: str | None
    verified: bool
    scores: Scores
    uncapped_novelty: Decimal
    novelty_milli: Decimal
    anchors: Mapping[str, Decimal | None]
    raw: Decimal
    blend: Decimal
    gap: Decimal
    band: BandName
    rank: int
    duplicate: Duplicate | None
    family: str

    @property
    def capped(self) -> bool:
        return self.scores.novelty != self.uncapped_novelty

    def rank_key(self, blend: Decimal) -> tuple[Decimal, Decimal, Decimal]:
        """The sort key for ranking (highest first) if the candidate had this blend."""
        return blend, self.scores.actual, self.novelty_milli


@dataclass(frozen=True)
class FamilyUnknown:
    """An unmeasured field, with the ids of the candidates in one family that list it."""

    name: str
    note: str
    candidates: tuple[str, ...]


@dataclass(frozen=True)
class Solution:
    rules: Rules
    candidates: tuple[ScoredCandidate, ...]
    unknowns: tuple[FamilyUnknown, ...]

    @property
    def ranked(self) -> tuple[ScoredCandidate, ...]:
        return tuple(sorted(self.candidates, key=lambda candidate: candidate.rank))

    @property
    def originals(self) -> tuple[ScoredCandidate, ...]:
        """The first listed candidate of each family. Only these count as independent evidence."""
        return tuple(candidate for candidate in self.candidates if candidate.duplicate is None)

    @property
    def tally(self) -> dict[BandName, int]:
        """The number of candidates in each band."""
        return tally_of(candidate.band for candidate in self.candidates)

    @property
    def family_tally(self) -> dict[BandName, int]:
        """The number of candidates in each band, leaving out duplicates."""
        return tally_of(candidate.band for candidate in self.originals)

    @property
    def tie_breaks(self) -> tuple[str, ...]:
        """One sentence for each pair of adjacent candidates with equal blends, on how they were ordered."""
        return tuple(_tie_break(a, b) for a, b in pairwise(self.ranked) if a.blend == b.blend)

    def unknowns_of(self, candidate: ScoredCandidate) -> tuple[FamilyUnknown, ...]:
        return tuple(unknown for unknown in self.unknowns if candidate.id in unknown.candidates)


def solve(definition: DrillFile) -> Solution:
    rules, duplicates = definition.rules, find_duplicates(definition.candidates)
    scored: dict[str, ScoredCandidate] = {}
    for candidate in definition.candidates:
        duplicate = duplicates.get(candidate.id)
        family = scored[duplicate.original].family if duplicate and duplicate.original else candidate.id
        scored[candidate.id] = _score(candidate, rules, duplicate, family)
    ranks = shared_ranks({item.id: item.rank_key(item.blend) for item in scored.values()})
    candidates = tuple(replace(item, rank=ranks[item.id]) for item in scored.values())
    return Solution(rules, candidates, _unknowns(definition.candidates, candidates))


def tally_of(bands: Iterable[BandName]) -> dict[BandName, int]:
    found = list(bands)
    return {band: found.count(band) for band in BANDS}


def agreeing(tally: Mapping[BandName, int]) -> int:
    """The number of candidates in a tally that agree or strongly agree with the baseline."""
    return tally["STRONG_AGREE"] + tally["AGREE"]


def tally_in_words(tally: Mapping[BandName, int]) -> str:
    return listed(f"{count} {band}" for band, count in tally.items())


def _score(candidate: Candidate, rules: Rules, duplicate: Duplicate | None, family: str) -> ScoredCandidate:
    scores = candidate.scores.counted(verified=candidate.verified)
    blend = rules.blend(scores)
    unmeasured = {field.key for field in candidate.unknowns}
    return ScoredCandidate(
        id=candidate.id,
        title=candidate.title,
        short=candidate.short,
        content=candidate.content,
        verified=candidate.verified,
        scores=scores,
        uncapped_novelty=candidate.novelty_scale,
        novelty_milli=candidate.novelty_milli,
        anchors={code: None if code.casefold() in unmeasured else n for code, n in candidate.S.items()},
        raw=rules.raw(scores),
        blend=blend,
        gap=rules.gap(blend),
        band=rules.band(blend),
        rank=0,
        duplicate=duplicate,
        family=family,
    )


def _unknowns(
    candidates: Sequence[Candidate], scored: Sequence[ScoredCandidate]
) -> tuple[FamilyUnknown, ...]:
    """Collect the unknown fields, merging those of the same name within a family."""
    found: dict[tuple[str, str], FamilyUnknown] = {}
    for candidate, item in zip(candidates, scored, strict=True):
        # If a duplicate's original is not named, merge with any earlier field of the same name.
        original_unnamed = item.duplicate is not None and item.duplicate.original is None
        for field in candidate.unknowns:
            key = next(
                (key for key in found if original_unnamed and key[1] == field.key), (item.family, field.key)
            )
            known = found.get(key, FamilyUnknown(field.name, field.note, ()))
            found[key] = replace(known, candidates=tuple(dict.fromkeys([*known.candidates, item.id])))
    return tuple(found.values())


def _tie_break(ahead: ScoredCandidate, behind: ScoredCandidate) -> str:
    both = f"{ahead.id} and {behind.id} both blend to {exact(ahead.blend)}"
    if ahead.rank == behind.rank:
        return f"{both}, and no tie-break separates them: they share rank {ahead.rank}."
    if ahead.scores.actual != behind.scores.actual:
        figures = f"{exact(ahead.scores.actual)} against {exact(behind.scores.actual)}"
        return f"{both}. The tie-break on A decided, {figures}."
    figures = f"{exact(ahead.novelty_milli)} against {exact(behind.novelty_milli)}"
    return f"{both} and have the same A. The tie-break on novelty in thousandths decided, {figures}."


@dataclass(frozen=True)
class Duplicate:
    """Marks a candidate as a near-copy of an earlier one.

    `original` is that candidate's id, or None if it cannot be identified. `overlap` is the Jaccard similarity
    of their words, or None if the duplicate was declared in the file and not detected.
    """

    original: str | None
    overlap: float | None = None


def find_duplicates(candidates: Sequence[Candidate]) -> dict[str, Duplicate]:
    """Return the duplicates by candidate id: detected from the content, or else declared in the file."""
    texts = [candidate.content or "" for candidate in candidates]
    closest = {pair.later: pair for pair in converging_pairs(texts, most=1)}
    found = {}
    for index, candidate in enumerate(candidates):
        if index in closest:
            found[candidate.id] = Duplicate(candidates[closest[index].earlier].id, closest[index].overlap)
        elif candidate.declared_duplicate and (declared := _declared(candidate, candidates[:index])):
            found[candidate.id] = declared
    return found


def _declared(candidate: Candidate, earlier: Sequence[Candidate]) -> Duplicate | None:
    """Find the original of a candidate that the file marks as a duplicate, but that content matching missed.

    Returns None if the candidate and all its possible originals have content: they were then compared and
    found to differ, so the file is wrong.
    """
    possible = [other for other in earlier if other.id == candidate.duplicate_of] or earlier
    if _has_content(candidate):
        possible = [other for other in possible if not _has_content(other)]
        if not possible:
            return None
    named = (
        possible if len(possible) == 1 else [other for other in possible if _mentions_id(candidate, other)]
    )
    return Duplicate(named[0].id if len(named) == 1 else None)


def _has_content(candidate: Candidate) -> bool:
    return bool(candidate.content and candidate.content.strip())


def _mentions_id(candidate: Candidate, other: Candidate) -> bool:
    # An id such as "A" or "5" is also an ordinary word, so finding it in a title proves nothing.
    if other.id.isdigit() or (other.id.isalpha() and len(other.id) < 3):
        return False
    text = " ".join([candidate.title, *candidate.unknown_fields])
    return re.search(rf"(?<![\w-]){re.escape(other.id)}(?![\w-])", text) is not None
