"""The mistakes of procedure that an attempt can make: four traps, and the slips."""

from dataclasses import dataclass
from typing import Literal, get_args

Trap = Literal["rounding", "baseline", "convergence", "unknown_default"]
Slip = Literal["missing_row", "blank", "scale", "cap", "arithmetic", "band", "rank", "false_flag", "unknown"]
Mistake = Trap | Slip
TRAPS: tuple[Trap, ...] = get_args(Trap)
SLIPS: tuple[Slip, ...] = get_args(Slip)


@dataclass(frozen=True)
class Lesson:
    """A mistake's name for reading, and the rule that it breaks. Neither says anything of one drill."""

    name: str
    rule: str


LESSONS: dict[Mistake, Lesson] = {
    "rounding": Lesson("rounding", "A half always rounds up: never down, and never to the even number."),
    "baseline": Lesson("baseline", "Every candidate is held against the drill's one baseline."),
    "convergence": Lesson("convergence", "A near-duplicate is flagged, and is still scored and ranked."),
    "unknown_default": Lesson("unknown default", "What nobody measured is UNKNOWN, and never a number."),
    "missing_row": Lesson("missing row", "Every candidate gets a row."),
    "blank": Lesson("blank", "Every figure of a row is filled in."),
    "scale": Lesson("off the scale", "A, P and E run from 0 to 10."),
    "cap": Lesson("novelty cap", "An unverified candidate's E counts as A + 3 at most."),
    "arithmetic": Lesson("arithmetic", "The blend is the weighted sum of A, P and E, as a whole number."),
    "band": Lesson("band", "The band follows from the gap between the blend and the baseline."),
    "rank": Lesson("rank", "The highest blend ranks first. Between equal blends, the higher A does."),
    "false_flag": Lesson("false flag", "Only a candidate that repeats an earlier one is flagged."),
    "unknown": Lesson("unknown not recorded", "What nobody measured is written down as UNKNOWN."),
}


@dataclass(frozen=True)
class Finding:
    """One mistake. `says` is what the rater did, and `working` what is right from their own figures."""

    mistake: Mistake
    candidates: tuple[str, ...]
    says: str
    working: str

    @property
    def is_trap(self) -> bool:
        return self.mistake in TRAPS
