"""The self-test: compare the answer key stated in a drill's file with the recomputed solution.

Each value in the key belongs to exactly one check, so one wrong value fails one check. A check is omitted if
the file states none of its values.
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
    """A wrong value in the answer key, with its key path in the file."""

    path: KeyPath
    message: str


@dataclass(frozen=True)
class KeyCheck:
    """One check of the self-test.

    `recomputed` is the correct answer in words. The check passes if there are no `mismatches`.
    """

    name: str
    recomputed: str
    mismatches: Sequence[Mismatch]


class _EdgeClaim(NamedTuple):
    """A claim in the file's `self_test` section, such as "gap 5 -> STRONG_AGREE".

    `edge` is the band boundary that it tests: 0 for STRONG_AGREE/AGREE, and 1 for AGREE/DIVERGE.
    """

    path: KeyPath
    edge: int
    gap: Decimal
    band: str


@dataclass(frozen=True)
class _Comparison:
    """A candidate as stated in the file, paired with its recomputed answers."""

    index: int
    stated: Candidate
    scored: ScoredCandidate

    def mismatch(self, key: str, message: str) -> Mismatch:
        return Mismatch(("candidates", self.index, key), message)

    def differing(self, **figures: Decimal) -> Iterator[Mismatch]:
        """Yield a mismatch for each named field that is stated and differs from the value passed."""
        for key, right in figures.items():
            if (stated_value := getattr(self.stated, key)) not in (None, right):
                message = f"the key's {key} for {self.scored.id} is {exact(stated_value)}, not {exact(right)}"
                yield self.mismatch(key, message)

    def crosses(self, edge: int) -> bool:
        """Whether the stated band is on the wrong side of `edge`, though the blend is right or unstated."""
        right_blend = self.stated.blend in (None, self.scored.blend)
        return right_blend and {self.stated.band, self.scored.band} == {*BANDS[edge : edge + 2]}

    def band_mismatch(self) -> Mismatch:
        right = f"its gap of {exact(self.scored.gap)} is {self.scored.band}"
        return self.mismatch("band", f"the key has {self.scored.id} as {self.stated.band}, but {right}")


def self_test(definition: DrillFile, solution: Solution) -> tuple[KeyCheck, ...]:
    comparisons = [
        _Comparison(i, stated, solution.candidates[i]) for i, stated in enumerate(definition.candidates)
    ]
    claims = list(_edge_claims(definition, solution.rules))
    unclaimed = {0, 1} - {claim.edge for claim in claims}
    outcomes = (
        *(_check_blend(pair, solution.rules) for pair in comparisons),
        *(_check_edge(edge, claims, comparisons, solution.rules) for edge in (0, 1)),
        _check_ranking(definition.ranking, comparisons, solution),
        _check_convergence(comparisons),
        _check_tally_and_bands(definition, comparisons, solution, unclaimed),
        _check_unknowns(comparisons, solution),
    )
    return tuple(outcome for outcome in outcomes if outcome is not None)


def _check_blend(pair: _Comparison, rules: Rules) -> KeyCheck | None:
    if pair.stated.blend is None and pair.stated.blend_raw is None:
        return None
    mismatches = list(pair.differing(blend=pair.scored.blend, blend_raw=pair.scored.raw))
    return KeyCheck(f"The blend of {pair.scored.id}", rules.blend_in_words(pair.scored.scores), mismatches)


def _edge_claims(definition: DrillFile, rules: Rules) -> Iterator[_EdgeClaim]:
    for index, check in enumerate(definition.self_test.checks if definition.self_test else ()):
        for gap, band in _EDGE_CLAIM.findall(check.name):
            upper = band == "DIVERGE" or (band == "AGREE" and 2 * Decimal(gap) > sum(rules.edges))
            yield _EdgeClaim(("self_test", "checks", index, "name"), int(upper), Decimal(gap), band)


def _check_edge(
    edge: int, claims: Sequence[_EdgeClaim], comparisons: Sequence[_Comparison], rules: Rules
) -> KeyCheck | None:
    """Check the file's claims about one boundary between bands.

    If there are no such claims, check the stated bands of the candidates in the two adjacent bands instead.
    """
    name = f"The {_EDGES[edge]} band edge"
    if claims := [claim for claim in claims if claim.edge == edge]:
        found = listed(f"a gap of {exact(claim.gap)} is {rules.band_of_gap(claim.gap)}" for claim in claims)
        mismatches = [
            Mismatch(claim.path, f"the file claims that a gap of {exact(claim.gap)} is {claim.band}")
            for claim in claims
            if rules.band_of_gap(claim.gap) != claim.band
        ]
        return KeyCheck(name, found, mismatches)
    if not any(pair.stated.band and pair.scored.band in BANDS[edge : edge + 2] for pair in comparisons):
        return None
    found = f"a gap of {exact(rules.edges[edge])} is {BANDS[edge]}, and just past it is {BANDS[edge + 1]}"
    return KeyCheck(name, found, [pair.band_mismatch() for pair in comparisons if pair.crosses(edge)])


def _check_ranking(
    ranking: Sequence[str] | None, comparisons: Sequence[_Comparison], solution: Solution
) -> KeyCheck | None:
    if ranking is None and all(pair.stated.rank is None for pair in comparisons):
        return None
    ranks = {pair.id: pair.rank for pair in solution.candidates}
    sharing = Counter(ranks.values())
    mismatches = [
        pair.mismatch("rank", f"the key ranks {pair.scored.id} at {pair.stated.rank}, not {pair.scored.rank}")
        for pair in comparisons
        # Fully tied candidates may share a rank or take consecutive ranks in any order.
        if pair.stated.rank is not None
        and not 0 <= pair.stated.rank - pair.scored.rank < sharing[pair.scored.rank]
    ]
    if ranking is not None:
        mismatches += [Mismatch(("ranking",), message) for message in _out_of_order(ranking, ranks)]
    return KeyCheck("The ranking", ", then ".join(pair.id for pair in solution.ranked), mismatches)


def _out_of_order(ranking: Sequence[str], ranks: dict[str, int]) -> Iterator[str]:
    for name in dict.fromkeys([*ranking, *ranks]):
        if name not in ranks:
            yield f"the key's ranking lists {name}, which is no candidate"
        elif ranking.count(name) != 1:
            yield f"the key's ranking lists {name} {counted(ranking.count(name), 'time')}"
    for ahead, behind in pairwise(name for name in ranking if name in ranks):
        if ranks[ahead] > ranks[behind]:
            yield f"the key's ranking puts {ahead} before {behind}"


def _check_convergence(comparisons: Sequence[_Comparison]) -> KeyCheck | None:
    if all(pair.stated.declared_duplicate is None for pair in comparisons):
        return None
    flagged = [
        f"{pair.scored.id} ({'declared' if found.overlap is None else 'from its content'})"
        for pair in comparisons
        if (found := pair.scored.duplicate)
    ]
    mismatches = [
        pair.mismatch("convergence", message) for pair in comparisons if (message := _wrong_flag(pair))
    ]
    return KeyCheck("Convergence", f"flagged on {listed(flagged) or 'no candidate'}", mismatches)


def _wrong_flag(pair: _Comparison) -> str | None:
    name, declared, found = pair.scored.id, pair.stated.declared_duplicate, pair.scored.duplicate
    if declared is False and found:
        return f"the key does not flag {name}, which repeats {found.original}"
    if declared and pair.index == 0:
        return f"the key flags {name}, but no candidate is listed before it"
    if declared and not found:
        return f"the key flags {name}, whose content repeats no earlier candidate"
    return None


def _check_tally_and_bands(
    definition: DrillFile, comparisons: Sequence[_Comparison], solution: Solution, unclaimed_edges: set[int]
) -> KeyCheck | None:
    """Check the stated tally, gaps and bands, except for band errors that `_check_edge` reports."""
    tally = definition.agreement_tally
    if tally is None and all(
        pair.stated.band is None and pair.stated.gap_vs_baseline is None for pair in comparisons
    ):
        return None
    mismatches: list[Mismatch] = []
    for pair in comparisons:
        mismatches += pair.differing(gap_vs_baseline=pair.scored.gap)
        if pair.stated.band not in (None, pair.scored.band) and not any(map(pair.crosses, unclaimed_edges)):
            mismatches.append(pair.band_mismatch())
    if tally is not None:
        counts: dict[BandName, int] = {band: getattr(tally, band) for band in BANDS}
        if counts != solution.tally:
            mismatches.append(Mismatch(("agreement_tally",), f"the key's tally is {tally_in_words(counts)}"))
    return KeyCheck("The tally and the bands", tally_in_words(solution.tally), mismatches)


def _check_unknowns(comparisons: Sequence[_Comparison], solution: Solution) -> KeyCheck | None:
    if not solution.unknowns:
        return None
    mismatches = []
    for pair in comparisons:
        measured = {code.casefold() for code, value in pair.stated.S.items() if value is not None}
        mismatches += [
            pair.mismatch("unknown_fields", f"{pair.scored.id} gives a number to its unknown “{field.name}”")
            for field in pair.stated.unknowns
            if field.number is not None or field.key in measured | _SCORE_FIELDS
        ]
    return KeyCheck("No unknown has a number", counted(len(solution.unknowns), "unknown field"), mismatches)
