"""A drill worked out from its candidates' scores. The figures that its file states play no part."""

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
    """A candidate's right answers. `scores` are as counted; `family` is the id of its first version."""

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
        """What the candidate would be ranked by, highest first, if it had this blend."""
        return blend, self.scores.actual, self.novelty_milli


@dataclass(frozen=True)
class FamilyUnknown:
    """One unmeasured field, with every candidate of the family that has it."""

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
        """The independent evidence: the first listed candidate of each family."""
        return tuple(candidate for candidate in self.candidates if candidate.duplicate is None)

    @property
    def tally(self) -> dict[BandName, int]:
        return tally_of(candidate.band for candidate in self.candidates)

    @property
    def family_tally(self) -> dict[BandName, int]:
        return tally_of(candidate.band for candidate in self.originals)

    @property
    def tie_breaks(self) -> tuple[str, ...]:
        """A sentence for each two neighbours in the ranking that the blend did not separate."""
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
    ranks = shared_ranks({one.id: one.rank_key(one.blend) for one in scored.values()})
    candidates = tuple(replace(one, rank=ranks[one.id]) for one in scored.values())
    return Solution(rules, candidates, _unknowns(definition.candidates, candidates))


def tally_of(bands: Iterable[BandName]) -> dict[BandName, int]:
    found = list(bands)
    return {band: found.count(band) for band in BANDS}


def agreeing(tally: Mapping[BandName, int]) -> int:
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
    found: dict[tuple[str, str], FamilyUnknown] = {}
    for candidate, one in zip(candidates, scored, strict=True):
        # A duplicate of a candidate that is not named may share the field with any earlier one.
        unplaced = one.duplicate is not None and one.duplicate.original is None
        for field in candidate.unknowns:
            key = next((key for key in found if unplaced and key[1] == field.key), (one.family, field.key))
            known = found.get(key, FamilyUnknown(field.name, field.note, ()))
            found[key] = replace(known, candidates=tuple(dict.fromkeys([*known.candidates, one.id])))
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
    """`overlap` is None where it is only declared. `original` is None where the drill names none."""

    original: str | None
    overlap: float | None = None


def find_duplicates(candidates: Sequence[Candidate]) -> dict[str, Duplicate]:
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
    """A declaration stands unless there was content on both sides to compare."""
    suspects = [other for other in earlier if other.id == candidate.duplicate_of] or earlier
    if _has_content(candidate):
        suspects = [other for other in suspects if not _has_content(other)]
        if not suspects:
            return None
    named = suspects if len(suspects) == 1 else [other for other in suspects if _names(candidate, other)]
    return Duplicate(named[0].id if len(named) == 1 else None)


def _has_content(candidate: Candidate) -> bool:
    return bool(candidate.content and candidate.content.strip())


def _names(candidate: Candidate, other: Candidate) -> bool:
    # An id such as "A" or "5" is also a word, and its use in a title says nothing.
    if other.id.isdigit() or (other.id.isalpha() and len(other.id) < 3):
        return False
    text = " ".join([candidate.title, *candidate.unknown_fields])
    return re.search(rf"(?<![\w-]){re.escape(other.id)}(?![\w-])", text) is not None
