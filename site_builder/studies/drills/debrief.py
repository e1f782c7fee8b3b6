"""Each trap replayed on the drill itself, to show which decision it would have changed."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_EVEN, Decimal

from site_builder.core.phrasing import counted, listed
from site_builder.core.values import round_half_up
from site_builder.studies.drills.mistakes import Trap
from site_builder.studies.drills.rules import SCORES, Rules, exact
from site_builder.studies.drills.solution import Solution, agreeing, tally_in_words, tally_of
from site_builder.studies.summary import shared_ranks

_MOST_BASELINES = 3


@dataclass(frozen=True)
class Replay:
    """`decisions` are the bands, ranks and tallies that change. `aside` is what changes short of that."""

    trap: Trap
    supposing: str
    decisions: tuple[str, ...] = ()
    aside: str = ""


def debrief(solution: Solution, baselines_used: Collection[Decimal]) -> tuple[Replay, ...]:
    return (
        _rounding(solution),
        *_baselines(solution, baselines_used),
        _convergence(solution),
        _unknown_default(solution),
    )


def _replay(trap: Trap, supposing: str, solution: Solution, blends: Mapping[str, Decimal]) -> Replay:
    rules = solution.rules
    ranks = shared_ranks({one.id: one.rank_key(blends[one.id]) for one in solution.candidates})
    decisions, moved = [], []
    for one in solution.candidates:
        blend, band, rank = blends[one.id], rules.band(blends[one.id]), ranks[one.id]
        before, after = [exact(one.blend)], [exact(blend)]
        if band != one.band:
            before, after = [*before, one.band], [*after, band]
        if rank != one.rank:
            before, after = [*before, f"rank {one.rank}"], [*after, f"rank {rank}"]
        if len(before) > 1:
            decisions.append(f"{one.id} goes from {listed(before)} to {listed(after)}.")
        elif blend != one.blend:
            moved.append(f"{one.id} ({before[0]} to {after[0]})")
    aside = f"The blend moves, but not the band or the rank, for {listed(moved)}." if moved else ""
    return Replay(trap, supposing, tuple(decisions), aside)


def _rounding(solution: Solution) -> Replay:
    blends = {one.id: one.raw.to_integral_value(ROUND_HALF_EVEN) for one in solution.candidates}
    supposing = "Suppose that a half goes to the even number, as with Python's round()."
    return _replay("rounding", supposing, solution, blends)


def _baselines(solution: Solution, used: Collection[Decimal]) -> Iterator[Replay]:
    """The baselines that raters took instead or, failing those, the nearest that changes a band."""
    own = solution.rules.baseline
    if others := sorted(set(used) - {own}, key=lambda other: (abs(other - own), other)):
        for other in others[:_MOST_BASELINES]:
            yield _rebased(solution, other, "as on a rater's sheet")
        return
    below, above = range(math.ceil(own) - 1, -1, -1), range(math.floor(own) + 1, 101)
    nearest_first = sorted(map(Decimal, [*below, *above]), key=lambda other: abs(other - own))
    replays = (_rebased(solution, other, "the nearest that changes a band") for other in nearest_first)
    harmless = Replay("baseline", "Suppose that another baseline from 0 to 100 is used.")
    yield next((replay for replay in replays if replay.decisions), harmless)


def _rebased(solution: Solution, baseline: Decimal, why: str) -> Replay:
    rules: Rules = replace(solution.rules, baseline=baseline)
    bands = {one.id: rules.band(one.blend) for one in solution.candidates}
    decisions = tuple(
        f"{one.id} goes from {one.band} to {bands[one.id]}."
        for one in solution.candidates
        if bands[one.id] != one.band
    )
    supposing = (
        f"Suppose that the baseline is {exact(baseline)} in place of {exact(solution.rules.baseline)}, {why}."
    )
    tally = tally_of(bands.values())
    aside = f"The tally becomes {tally_in_words(tally)}." if tally != solution.tally else ""
    return Replay("baseline", supposing, decisions, aside)


def _convergence(solution: Solution) -> Replay:
    supposing = "Suppose that a duplicate is counted as independent evidence."
    families, everyone = len(solution.originals), len(solution.candidates)
    if families == everyone:
        return Replay("convergence", supposing, aside="This drill has no duplicate.")
    decisions = [
        f"The baseline seems borne out by {agreeing(solution.tally)} of {counted(everyone, 'candidate')}, "
        f"where the evidence is {agreeing(solution.family_tally)} of "
        f"{counted(families, 'family', 'families')}."
    ]
    if shortlist := _crowded_shortlist(solution):
        decisions.append(shortlist)
    return Replay("convergence", supposing, tuple(decisions))


def _crowded_shortlist(solution: Solution) -> str | None:
    """The shortest list of the best in which a family's second member takes another family's place."""
    ranked, seen = solution.ranked, set()
    for place, one in enumerate(ranked):
        if one.family in seen:
            behind = next((other for other in ranked[place:] if other.family not in seen), None)
            if behind is None or behind.rank == one.rank:
                return None
            return f"A shortlist of {place + 1} holds one family twice, and {one.id} keeps out {behind.id}."
        seen.add(one.family)
    return None


def _unknown_default(solution: Solution) -> Replay:
    supposing = (
        "Suppose that each unknown is taken as 0, and averaged in as one more score beside A, P and E."
    )
    if not solution.unknowns:
        return Replay("unknown_default", supposing, aside="This drill has no unknown.")
    blends = {
        one.id: round_half_up(one.raw * len(SCORES) / (len(SCORES) + len(solution.unknowns_of(one))))
        for one in solution.candidates
    }
    return _replay("unknown_default", supposing, solution, blends)
