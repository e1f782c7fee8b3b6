"""A proposal's progress through review, shown as a row of steps at the top of its page."""

from dataclasses import dataclass, replace

from site_builder.site.table import Tone
from site_builder.studies.proposals import ProposalResult
from site_builder.studies.proposals.front_matter import MoveName
from site_builder.studies.proposals.history import STAGES

_STEPS: dict[MoveName, str] = {
    "meta_genesis": "Proposed",
    "meta_filter_score": "Filter",
    "meta_argument": "Argument",
    "meta_council_verdict": "Council",
    "review": "Review",
    "shipped": "Shipped",
}
_TONES: dict[str, Tone] = {"rejected": "bad", "reverted": "bad", "deferred": "warn"}


@dataclass(frozen=True)
class Step:
    """One step of a proposal's review.

    `state` is empty until the proposal reaches this step. `current` marks the step that the proposal is at.
    """

    name: str
    state: str = ""
    tone: Tone = "neutral"
    current: bool = False


def steps(proposal: ProposalResult) -> list[Step]:
    states: dict[MoveName, str] = {move.name: move.outcome or "done" for move in reversed(proposal.history)}
    last = proposal.history[0]
    current: MoveName = "shipped" if last.name == "reverted" else last.name
    if last.name == "reverted":
        states["shipped"] = "reverted"
    found = {
        name: Step(_STEPS[name], states[name], _TONES.get(states[name], "good"))
        for name in _STEPS
        if name in states
    }
    then = next_move(proposal)
    if then and then not in states:
        current, found[then] = then, Step(_STEPS[then], "next")
    found[current] = replace(found[current], current=True)
    return [found.get(name, Step(title)) for name, title in _STEPS.items()]


def next_move(proposal: ProposalResult) -> MoveName | None:
    """The next review action that the proposal waits for. None once it is shipped or rejected."""
    last = proposal.history[0]
    then = STAGES[last.name, last.outcome].then
    return None if then == "reverted" else then
