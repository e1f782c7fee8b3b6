"""The debrief: makes each trap's mistake in the drill's solution, to show which decisions would change.

This module computes the changes. `site.drills.debrief` puts them into words.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_EVEN, Decimal
from typing import NamedTuple

from site_builder.core.values import round_half_up
from site_builder.studies.drills.rules import SCORES, BandName, Rules
from site_builder.studies.drills.solution import Solution, tally_of
from site_builder.studies.summary import shared_ranks

_MAX_BASELINES = 3


class Placing(NamedTuple):
    """A candidate's blend (weighted score), with the band and rank that follow from it."""

    blend: Decimal
    band: BandName
    rank: int


class PlacingChange(NamedTuple):
    """A candidate's correct placing (`before`) and its placing when the trap is applied (`after`)."""

    candidate: str
    before: Placing
    after: Placing

    @property
    def changes_decision(self) -> bool:
        """Whether the band or the rank differs, and not just the blend."""
        return (self.before.band, self.before.rank) != (self.after.band, self.after.rank)


@dataclass(frozen=True)
class BaselineReplay:
    """The candidates that change band, and the new count per band, if a wrong `baseline` is used."""

    baseline: Decimal
    used_by_rater: bool
    changes: tuple[PlacingChange, ...]
    tally: Mapping[BandName, int]


class CrowdedShortlist(NamedTuple):
    """A list of the top `length` candidates in which `duplicate` takes the place of `displaced`."""

    length: int
    duplicate: str
    displaced: str


@dataclass(frozen=True)
class Debrief:
    """What each of the four traps would change.

    `baselines` is empty if no rater used a wrong baseline and no whole number from 0 to 100 changes a band.
    """

    rounding: tuple[PlacingChange, ...]
    baselines: tuple[BaselineReplay, ...]
    convergence: CrowdedShortlist | None
    unknown_default: tuple[PlacingChange, ...]


def debrief(solution: Solution, baselines_used: Collection[Decimal]) -> Debrief:
    """Replay the four traps. `baselines_used` are the baselines written on the raters' sheets."""
    return Debrief(
        _rounding(solution),
        _baselines(solution, baselines_used),
        _crowded_shortlist(solution),
        _unknown_default(solution),
    )


def _changes(solution: Solution, blends: Mapping[str, Decimal], rules: Rules) -> tuple[PlacingChange, ...]:
    """Band and rank the candidates by `blends` and `rules`, and return those whose placing changes."""
    ranks = shared_ranks({c.id: c.rank_key(blends[c.id]) for c in solution.candidates})
    changes = []
    for candidate in solution.candidates:
        blend = blends[candidate.id]
        before = Placing(candidate.blend, candidate.band, candidate.rank)
        after = Placing(blend, rules.band(blend), ranks[candidate.id])
        if after != before:
            changes.append(PlacingChange(candidate.id, before, after))
    return tuple(changes)


def _rounding(solution: Solution) -> tuple[PlacingChange, ...]:
    """Round halves to the even number instead of up."""
    blends = {c.id: c.raw.to_integral_value(ROUND_HALF_EVEN) for c in solution.candidates}
    return _changes(solution, blends, solution.rules)


def _baselines(solution: Solution, used: Collection[Decimal]) -> tuple[BaselineReplay, ...]:
    """Recompute the bands with the wrong baselines that raters used, taking those closest to the correct one.

    If no rater used a wrong baseline, use the closest whole number that changes some candidate's band.
    """
    correct, blends = solution.rules.baseline, {c.id: c.blend for c in solution.candidates}

    def replay(baseline: Decimal) -> BaselineReplay:
        rules = replace(solution.rules, baseline=baseline)
        tally = tally_of(map(rules.band, blends.values()))
        return BaselineReplay(baseline, baseline in used, _changes(solution, blends, rules), tally)

    def nearest_first(baselines: Collection[Decimal]) -> list[Decimal]:
        return sorted(set(baselines) - {correct}, key=lambda baseline: (abs(baseline - correct), baseline))

    if wrong := nearest_first(used):
        return tuple(map(replay, wrong[:_MAX_BASELINES]))
    replays = map(replay, nearest_first([Decimal(whole) for whole in range(101)]))
    return next(((found,) for found in replays if found.changes), ())


def _crowded_shortlist(solution: Solution) -> CrowdedShortlist | None:
    """Find the shortest top-n list in which a duplicate takes the place of a distinct candidate."""
    ranked, seen = solution.ranked, set()
    for index, candidate in enumerate(ranked):
        if candidate.family in seen:
            displaced = next((other for other in ranked[index:] if other.family not in seen), None)
            if displaced is None or displaced.rank == candidate.rank:
                return None
            return CrowdedShortlist(index + 1, candidate.id, displaced.id)
        seen.add(candidate.family)
    return None


def _unknown_default(solution: Solution) -> tuple[PlacingChange, ...]:
    """The placings that change if each unknown field is wrongly averaged into the blend as a score of 0."""
    if not solution.unknowns:
        return ()
    blends = {
        c.id: round_half_up(c.raw * len(SCORES) / (len(SCORES) + len(solution.unknowns_of(c))))
        for c in solution.candidates
    }
    return _changes(solution, blends, solution.rules)
