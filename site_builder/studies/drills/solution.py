"""A drill worked out from its candidates' scores. The figures that its file states play no part."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

from site_builder.core.phrasing import listed
from site_builder.studies.drills.definition import Candidate, Definition
from site_builder.studies.drills.duplicates import Duplicate, find_duplicates
from site_builder.studies.drills.rules import BANDS, BandName, Rules, Scores, exact
from site_builder.studies.summary import shared_ranks


@dataclass(frozen=True)
class Scored:
    """A candidate's right answers. `scores` are as counted; `family` is the id of its first version."""

    id: str
    title: str
    short: str | None
    content: str | None
    verified: bool
    scores: Scores
    novelty_given: Decimal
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
        return self.scores.novelty != self.novelty_given

    def order_with(self, blend: Decimal) -> tuple[Decimal, Decimal, Decimal]:
        """What the candidate would be ranked by, highest first, if it had this blend."""
        return blend, self.scores.actual, self.novelty_milli


@dataclass(frozen=True)
class Unknown:
    """One unmeasured field, with every candidate of the family that has it."""

    name: str
    note: str
    candidates: tuple[str, ...]


@dataclass(frozen=True)
class Solution:
    rules: Rules
    candidates: tuple[Scored, ...]
    unknowns: tuple[Unknown, ...]

    @property
    def ranked(self) -> tuple[Scored, ...]:
        return tuple(sorted(self.candidates, key=lambda candidate: candidate.rank))

    @property
    def originals(self) -> tuple[Scored, ...]:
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

    def unknowns_of(self, candidate: Scored) -> tuple[Unknown, ...]:
        return tuple(unknown for unknown in self.unknowns if candidate.id in unknown.candidates)


def solve(definition: Definition) -> Solution:
    rules, duplicates = definition.rules, find_duplicates(definition.candidates)
    scored: dict[str, Scored] = {}
    for candidate in definition.candidates:
        duplicate = duplicates.get(candidate.id)
        family = scored[duplicate.original].family if duplicate and duplicate.original else candidate.id
        scored[candidate.id] = _score(candidate, rules, duplicate, family)
    ranks = shared_ranks({one.id: one.order_with(one.blend) for one in scored.values()})
    candidates = tuple(replace(one, rank=ranks[one.id]) for one in scored.values())
    return Solution(rules, candidates, _unknowns(definition.candidates, candidates))


def tally_of(bands: Iterable[BandName]) -> dict[BandName, int]:
    found = list(bands)
    return {band: found.count(band) for band in BANDS}


def agreeing(tally: Mapping[BandName, int]) -> int:
    return tally["STRONG_AGREE"] + tally["AGREE"]


def tally_in_words(tally: Mapping[BandName, int]) -> str:
    return listed(f"{count} {band}" for band, count in tally.items())


def _score(candidate: Candidate, rules: Rules, duplicate: Duplicate | None, family: str) -> Scored:
    scores = candidate.scores.counted(verified=candidate.verified)
    blend = rules.blend(scores)
    unmeasured = {field.key for field in candidate.unknowns}
    return Scored(
        id=candidate.id,
        title=candidate.title,
        short=candidate.short,
        content=candidate.content,
        verified=candidate.verified,
        scores=scores,
        novelty_given=candidate.novelty_scale,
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


def _unknowns(candidates: Sequence[Candidate], scored: Sequence[Scored]) -> tuple[Unknown, ...]:
    found: dict[tuple[str, str], Unknown] = {}
    for candidate, one in zip(candidates, scored, strict=True):
        # A duplicate of a candidate that is not named may share the field with any earlier one.
        unplaced = one.duplicate is not None and one.duplicate.original is None
        for field in candidate.unknowns:
            key = next((key for key in found if unplaced and key[1] == field.key), (one.family, field.key))
            known = found.get(key, Unknown(field.name, field.note, ()))
            found[key] = replace(known, candidates=tuple(dict.fromkeys([*known.candidates, one.id])))
    return tuple(found.values())


def _tie_break(ahead: Scored, behind: Scored) -> str:
    both = f"{ahead.id} and {behind.id} both blend to {exact(ahead.blend)}"
    if ahead.rank == behind.rank:
        return f"{both}, and no tie-break separates them: they share rank {ahead.rank}."
    if ahead.scores.actual != behind.scores.actual:
        figures = f"{exact(ahead.scores.actual)} against {exact(behind.scores.actual)}"
        return f"{both}. The tie-break on A decided, {figures}."
    figures = f"{exact(ahead.novelty_milli)} against {exact(behind.novelty_milli)}"
    return f"{both} and have the same A. The tie-break on novelty in thousandths decided, {figures}."
