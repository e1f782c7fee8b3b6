"""The answer key in a drill's file, held against the recomputed solution.

Each figure of the key belongs to exactly one check, so one wrong figure fails one check.
A check with no figure to hold is left out.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from site_builder.core.documents import KeyPath
from site_builder.core.phrasing import counted, listed
from site_builder.studies.drills.definition import Candidate, DrillFile
from site_builder.studies.drills.rules import BANDS, BandName, Rules, exact
from site_builder.studies.drills.solution import ScoredCandidate, Solution, tally_in_words

_EDGE_CLAIM = re.compile(rf"gap (\d{{1,3}}(?:\.\d{{1,9}})?) *(?:->|→|is) *({'|'.join(BANDS)})\b")
_SCORE_FIELDS = {"actual", "potential", "novelty", "novelty_scale", "novelty_milli"}
_EDGES = ("lower", "upper")


class Mismatch(NamedTuple):
    path: KeyPath
    says: str


@dataclass(frozen=True)
class KeyCheck:
    """`found` is what the build worked out, and `faults` are where the key says otherwise."""

    says: str
    found: str
    faults: Sequence[Mismatch]


class _EdgeClaim(NamedTuple):
    """A line of the file's own self-test, such as "gap 5 -> STRONG_AGREE", and the edge nearest to it."""

    path: KeyPath
    edge: int
    gap: Decimal
    band: str


@dataclass(frozen=True)
class _Comparison:
    """A candidate as the file states it, and as it is recomputed."""

    place: int
    stated: Candidate
    scored: ScoredCandidate

    def fault(self, key: str, says: str) -> Mismatch:
        return Mismatch(("candidates", self.place, key), says)

    def differing(self, **figures: Decimal) -> Iterator[Mismatch]:
        for key, right in figures.items():
            if (given := getattr(self.stated, key)) not in (None, right):
                says = f"the key's {key} for {self.scored.id} is {exact(given)}, not {exact(right)}"
                yield self.fault(key, says)

    def crosses(self, edge: int) -> bool:
        """Whether the key has the right blend, yet puts it just across this edge."""
        right_blend = self.stated.blend in (None, self.scored.blend)
        return right_blend and {self.stated.band, self.scored.band} == {*BANDS[edge : edge + 2]}

    def band_fault(self) -> Mismatch:
        right = f"its gap of {exact(self.scored.gap)} is {self.scored.band}"
        return self.fault("band", f"the key has {self.scored.id} as {self.stated.band}, but {right}")


def self_test(definition: DrillFile, solution: Solution) -> tuple[KeyCheck, ...]:
    keyed = [_Comparison(i, stated, solution.candidates[i]) for i, stated in enumerate(definition.candidates)]
    claims = list(_edge_claims(definition, solution.rules))
    unclaimed = {0, 1} - {claim.edge for claim in claims}
    outcomes = (
        *(_blend(one, solution.rules) for one in keyed),
        *(_edge(edge, claims, keyed, solution.rules) for edge in (0, 1)),
        _ranking(definition.ranking, keyed, solution),
        _convergence(keyed),
        _tally_and_bands(definition, keyed, solution, unclaimed),
        _unknowns(keyed, solution),
    )
    return tuple(outcome for outcome in outcomes if outcome is not None)


def _blend(one: _Comparison, rules: Rules) -> KeyCheck | None:
    if one.stated.blend is None and one.stated.blend_raw is None:
        return None
    faults = list(one.differing(blend=one.scored.blend, blend_raw=one.scored.raw))
    return KeyCheck(f"The blend of {one.scored.id}", rules.blend_in_words(one.scored.scores), faults)


def _edge_claims(definition: DrillFile, rules: Rules) -> Iterator[_EdgeClaim]:
    for place, check in enumerate(definition.self_test.checks if definition.self_test else ()):
        for gap, band in _EDGE_CLAIM.findall(check.name):
            upper = band == "DIVERGE" or (band == "AGREE" and 2 * Decimal(gap) > sum(rules.edges))
            yield _EdgeClaim(("self_test", "checks", place, "name"), int(upper), Decimal(gap), band)


def _edge(
    edge: int, claims: Sequence[_EdgeClaim], keyed: Sequence[_Comparison], rules: Rules
) -> KeyCheck | None:
    """Hold the claims about an edge or, without any, the key's bands on either side of it."""
    says = f"The {_EDGES[edge]} band edge"
    if claims := [claim for claim in claims if claim.edge == edge]:
        found = listed(f"a gap of {exact(claim.gap)} is {rules.band_of_gap(claim.gap)}" for claim in claims)
        faults = [
            Mismatch(claim.path, f"the file claims that a gap of {exact(claim.gap)} is {claim.band}")
            for claim in claims
            if rules.band_of_gap(claim.gap) != claim.band
        ]
        return KeyCheck(says, found, faults)
    if not any(one.stated.band and one.scored.band in BANDS[edge : edge + 2] for one in keyed):
        return None
    found = f"a gap of {exact(rules.edges[edge])} is {BANDS[edge]}, and just past it is {BANDS[edge + 1]}"
    return KeyCheck(says, found, [one.band_fault() for one in keyed if one.crosses(edge)])


def _ranking(
    ranking: Sequence[str] | None, keyed: Sequence[_Comparison], solution: Solution
) -> KeyCheck | None:
    if ranking is None and all(one.stated.rank is None for one in keyed):
        return None
    ranks = {one.id: one.rank for one in solution.candidates}
    sharing = Counter(ranks.values())
    faults = [
        one.fault("rank", f"the key ranks {one.scored.id} at {one.stated.rank}, not {one.scored.rank}")
        for one in keyed
        # Candidates that nothing separates may share their rank, or take its places in any order.
        if one.stated.rank is not None
        and not 0 <= one.stated.rank - one.scored.rank < sharing[one.scored.rank]
    ]
    if ranking is not None:
        faults += [Mismatch(("ranking",), says) for says in _out_of_order(ranking, ranks)]
    return KeyCheck("The ranking", ", then ".join(one.id for one in solution.ranked), faults)


def _out_of_order(ranking: Sequence[str], ranks: dict[str, int]) -> Iterator[str]:
    for name in dict.fromkeys([*ranking, *ranks]):
        if name not in ranks:
            yield f"the key's ranking lists {name}, which is no candidate"
        elif ranking.count(name) != 1:
            yield f"the key's ranking lists {name} {counted(ranking.count(name), 'time')}"
    for ahead, behind in pairwise(name for name in ranking if name in ranks):
        if ranks[ahead] > ranks[behind]:
            yield f"the key's ranking puts {ahead} before {behind}"


def _convergence(keyed: Sequence[_Comparison]) -> KeyCheck | None:
    if all(one.stated.declared_duplicate is None for one in keyed):
        return None
    flagged = [
        f"{one.scored.id} ({'declared' if found.overlap is None else 'from its content'})"
        for one in keyed
        if (found := one.scored.duplicate)
    ]
    faults = [one.fault("convergence", says) for one in keyed if (says := _wrong_flag(one))]
    return KeyCheck("Convergence", f"flagged on {listed(flagged) or 'no candidate'}", faults)


def _wrong_flag(one: _Comparison) -> str | None:
    name, declared, found = one.scored.id, one.stated.declared_duplicate, one.scored.duplicate
    if declared is False and found:
        return f"the key does not flag {name}, which repeats {found.original}"
    if declared and one.place == 0:
        return f"the key flags {name}, but no candidate is listed before it"
    if declared and not found:
        return f"the key flags {name}, whose content repeats no earlier candidate"
    return None


def _tally_and_bands(
    definition: DrillFile, keyed: Sequence[_Comparison], solution: Solution, unclaimed_edges: set[int]
) -> KeyCheck | None:
    tally = definition.agreement_tally
    if tally is None and all(one.stated.band is None and one.stated.gap_vs_baseline is None for one in keyed):
        return None
    faults: list[Mismatch] = []
    for one in keyed:
        faults += one.differing(gap_vs_baseline=one.scored.gap)
        if one.stated.band not in (None, one.scored.band) and not any(map(one.crosses, unclaimed_edges)):
            faults.append(one.band_fault())
    if tally is not None:
        counts: dict[BandName, int] = {band: getattr(tally, band) for band in BANDS}
        if counts != solution.tally:
            faults.append(Mismatch(("agreement_tally",), f"the key's tally is {tally_in_words(counts)}"))
    return KeyCheck("The tally and the bands", tally_in_words(solution.tally), faults)


def _unknowns(keyed: Sequence[_Comparison], solution: Solution) -> KeyCheck | None:
    if not solution.unknowns:
        return None
    faults = []
    for one in keyed:
        measured = {code.casefold() for code, value in one.stated.S.items() if value is not None}
        faults += [
            one.fault("unknown_fields", f"{one.scored.id} gives a number to its unknown “{field.name}”")
            for field in one.stated.unknowns
            if field.number is not None or field.key in measured | _SCORE_FIELDS
        ]
    return KeyCheck("No unknown has a number", counted(len(solution.unknowns), "unknown field"), faults)
