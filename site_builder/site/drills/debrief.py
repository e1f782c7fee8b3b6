"""The debrief in words: a card for each common mistake ("trap"), saying how it would change the result."""

from collections.abc import Sequence
from dataclasses import dataclass

from site_builder.core.phrasing import counted, listed
from site_builder.studies.drills.debrief import BaselineReplay, CrowdedShortlist, Debrief, PlacingChange
from site_builder.studies.drills.mistakes import Trap
from site_builder.studies.drills.rules import exact
from site_builder.studies.drills.solution import Solution, agreeing, tally_in_words


@dataclass(frozen=True)
class DebriefCard:
    """What one mistake would change.

    `decisions` has a sentence for each band, rank or count that changes. `note` covers smaller effects.
    """

    trap: Trap
    premise: str
    decisions: tuple[str, ...] = ()
    note: str = ""


def debrief_cards(debrief: Debrief, solution: Solution) -> list[DebriefCard]:
    rounding = "Suppose that a half goes to the even number, as with Python's round()."
    baselines = [_baseline_card(replay, solution) for replay in debrief.baselines]
    return [
        _blend_card("rounding", rounding, debrief.rounding),
        *(baselines or [DebriefCard("baseline", "Suppose that another baseline from 0 to 100 is used.")]),
        _convergence_card(debrief.convergence, solution),
        _unknown_card(debrief.unknown_default, solution),
    ]


def _blend_card(trap: Trap, premise: str, changes: Sequence[PlacingChange]) -> DebriefCard:
    """The card for a mistake that changes candidates' blended scores."""
    decisions = tuple(_decision(change) for change in changes if change.changes_decision)
    minor = [
        f"{change.candidate} ({exact(change.before.blend)} to {exact(change.after.blend)})"
        for change in changes
        if not change.changes_decision
    ]
    note = f"The blend moves, but not the band or the rank, for {listed(minor)}." if minor else ""
    return DebriefCard(trap, premise, decisions, note)


def _decision(change: PlacingChange) -> str:
    candidate, before, after = change
    pairs = [(exact(before.blend), exact(after.blend))]
    if before.band != after.band:
        pairs.append((before.band, after.band))
    if before.rank != after.rank:
        pairs.append((f"rank {before.rank}", f"rank {after.rank}"))
    old, new = zip(*pairs, strict=True)
    return f"{candidate} goes from {listed(old)} to {listed(new)}."


def _baseline_card(replay: BaselineReplay, solution: Solution) -> DebriefCard:
    source = "as on a rater's sheet" if replay.used_by_rater else "the nearest that changes a band"
    wrong, correct = exact(replay.baseline), exact(solution.rules.baseline)
    return DebriefCard(
        "baseline",
        f"Suppose that the baseline is {wrong} in place of {correct}, {source}.",
        tuple(f"{name} goes from {before.band} to {after.band}." for name, before, after in replay.changes),
        f"The tally becomes {tally_in_words(replay.tally)}." if replay.tally != solution.tally else "",
    )


def _convergence_card(shortlist: CrowdedShortlist | None, solution: Solution) -> DebriefCard:
    premise = "Suppose that a duplicate is counted as independent evidence."
    families, candidates = len(solution.originals), len(solution.candidates)
    if families == candidates:
        return DebriefCard("convergence", premise, note="This drill has no duplicate.")
    decisions = [
        f"The baseline seems borne out by {agreeing(solution.tally)} of {counted(candidates, 'candidate')}, "
        f"where the evidence is {agreeing(solution.family_tally)} of "
        f"{counted(families, 'family', 'families')}."
    ]
    if shortlist:
        decisions.append(
            f"A shortlist of {shortlist.length} holds one family twice, "
            f"and {shortlist.duplicate} keeps out {shortlist.displaced}."
        )
    return DebriefCard("convergence", premise, tuple(decisions))


def _unknown_card(changes: Sequence[PlacingChange], solution: Solution) -> DebriefCard:
    premise = "Suppose that each unknown is taken as 0, and averaged in as one more score beside A, P and E."
    if not solution.unknowns:
        return DebriefCard("unknown_default", premise, note="This drill has no unknown.")
    return _blend_card("unknown_default", premise, changes)
