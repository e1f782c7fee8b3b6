"""The mistakes of procedure that an attempt can make: four traps, and the slips."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import ROUND_FLOOR, ROUND_HALF_EVEN, Decimal
from itertools import permutations
from typing import Literal, get_args

from site_builder.core.phrasing import listed
from site_builder.core.problems import quoted
from site_builder.core.values import round_half_up
from site_builder.studies.drills.attempts import AttemptRow
from site_builder.studies.drills.rules import LETTERS, NOVELTY_MARGIN, SCORES, TOP_SCORE, Rules, exact
from site_builder.studies.drills.solution import ScoredCandidate, Solution
from site_builder.studies.drills.unknowns import assigns_number
from site_builder.tables.spelling import fold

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


_SAYS_UNKNOWN = re.compile(
    r"(?<!no )\bunk(?:n?own?s?|nwon|nonw)?\b|\bnot (?:yet )?(?:known|measured|tested|field-tested)\b"
    r"|\bun(?:measured|tested)\b|\bno data\b|^\W*(?:\?|n/?a|u|x|y|yes|true|tbd)\W*$"
)
_DITTO = re.compile(r"\W*(?:$|(?:same|see|as|ditto)\b)")
# In "same as CHECK-03" or "see row 3", the digits point at a candidate.
_POINTER = re.compile(r"\b(same as|as for|as in|see) (?:candidate |row )?#?[\w-]*\d+(?![\w%]|[.,]\d)")
_BETWEEN_FIELDS = re.compile(r"[;|](?![^()]*\))")
_A_NUMBER = re.compile(r"(?<![^\W\d])(?<!\d)\d|\bzero\b")

AttemptRows = Mapping[str, AttemptRow]
Order = dict[str, tuple[Decimal, Decimal]]


def findings(entries: AttemptRows, solution: Solution) -> tuple[Finding, ...]:
    """Traps first, then slips, each in the drill's order."""
    entries = _with_one_baseline(entries)
    found = [*_ranking(entries, solution), *_flags(entries, solution)]
    for candidate in solution.candidates:
        entry = entries.get(candidate.id, AttemptRow())
        if entry.scored:
            found += _blanks(candidate, entry)
            found += _blend(candidate, entry, solution.rules)
            found += _band(candidate, entry, solution.rules)
            found += _unknowns(candidate, entry, solution)
        elif candidate.duplicate is None:
            working = "Score it, and take it through every step."
            found.append(Finding("missing_row", (candidate.id,), "It has no scores.", working))
    return tuple(sorted(found, key=lambda finding: (*TRAPS, *SLIPS).index(finding.mistake)))


def recomputed_blend(candidate: ScoredCandidate, entry: AttemptRow, rules: Rules) -> Decimal | None:
    """The blend that the rater's scores give when the arithmetic is right."""
    return rules.blend(entry.scores.counted(verified=candidate.verified)) if entry.scores else None


def _with_one_baseline(entries: AttemptRows) -> AttemptRows:
    """A baseline that is written once holds for the rows that leave it blank."""
    written = {entry.baseline for entry in entries.values()} - {None}
    if len(written) != 1:
        return entries
    return {name: replace(entry, baseline=next(iter(written))) for name, entry in entries.items()}


def _blanks(candidate: ScoredCandidate, entry: AttemptRow) -> Iterator[Finding]:
    columns = [*SCORES, "blend", "baseline", "band"]
    if blank := [column for column in columns if getattr(entry, column) is None]:
        says = f"The {listed(blank)} {'is' if len(blank) == 1 else 'are'} blank."
        yield Finding("blank", (candidate.id,), says, "Fill in every figure of the row.")
    for name in SCORES:
        if (score := getattr(entry, name)) is not None and not 0 <= score <= TOP_SCORE:
            says = f"{LETTERS[name]} is given as {exact(score)}."
            yield Finding("scale", (candidate.id,), says, f"Scores run from 0 to {TOP_SCORE}.")


def _blend(candidate: ScoredCandidate, entry: AttemptRow, rules: Rules) -> Iterator[Finding]:
    if entry.scores is None or entry.blend in (None, recomputed_blend(candidate, entry, rules)):
        return
    counted = entry.scores.counted(verified=candidate.verified)
    raw, uncapped = rules.raw(counted), rules.raw(entry.scores)
    where, given = (candidate.id,), f"The blend is given as {exact(entry.blend)}"
    working = f"{rules.blend_in_words(counted)}."
    if counted != entry.scores:
        cap = f"It is unverified, so E counts as A + {NOVELTY_MARGIN} = {exact(counted.novelty)}."
        working = f"{cap} {working}"
        if entry.blend not in _rounded_wrongly(raw) and abs(uncapped - (entry.blend or 0)) < 1:
            yield Finding("cap", where, f"{given}, from the whole E of {exact(entry.novelty)}.", working)
            raw = uncapped
    if entry.blend in _rounded_wrongly(raw):
        yield Finding("rounding", where, f"{given}: {exact(raw)} was rounded down.", working)
    elif entry.blend != round_half_up(raw):
        how = ", and was not rounded" if entry.blend == raw else ", which the scores do not give"
        yield Finding("arithmetic", where, f"{given}{how}.", working)


def _rounded_wrongly(raw: Decimal) -> set[Decimal]:
    return {raw.to_integral_value(way) for way in (ROUND_HALF_EVEN, ROUND_FLOOR)} - {round_half_up(raw)}


def _band(candidate: ScoredCandidate, entry: AttemptRow, rules: Rules) -> Iterator[Finding]:
    blends = [
        blend for blend in (entry.blend, recomputed_blend(candidate, entry, rules)) if blend is not None
    ]
    theirs = rules if entry.baseline is None else replace(rules, baseline=entry.baseline)
    if theirs != rules:
        working = f"The baseline is {exact(rules.baseline)} for every candidate."
        working += f" {rules.band_in_words(blends[-1])}." if blends else ""
        yield Finding(
            "baseline", (candidate.id,), f"The baseline is given as {exact(entry.baseline)}.", working
        )
    if blends and entry.band not in [None, *(way.band(blend) for way in (theirs, rules) for blend in blends)]:
        working = f"From the row's own figures, {theirs.band_in_words(blends[0])}."
        yield Finding("band", (candidate.id,), f"The band is given as {entry.band}.", working)


def _unknowns(candidate: ScoredCandidate, entry: AttemptRow, solution: Solution) -> Iterator[Finding]:
    if not (unknowns := solution.unknowns_of(candidate)):
        return
    names = [unknown.name for unknown in unknowns]
    working = f"Nobody has measured {listed(f'“{name}”' for name in names)}. Record it as UNKNOWN."
    says = (
        f"The unknown is recorded as {quoted(entry.unknown)}." if entry.unknown else "The unknown is blank."
    )
    ids = [other.id for other in solution.candidates]
    text = _POINTER.sub(r"\1", _without(fold(entry.unknown.replace("\n", ";")), [*names, *ids]))
    only_named = bool(entry.unknown) and not text.strip(" ,;")
    # An unknown is counted once in a family, so a duplicate's row need not repeat it.
    inherited = all(unknown.candidates[0] != candidate.id for unknown in unknowns) and _DITTO.match(text)
    if any(map(_gives_a_number, _BETWEEN_FIELDS.split(text))):
        yield Finding("unknown_default", (candidate.id,), says, working)
    elif not (_SAYS_UNKNOWN.search(text) or only_named or inherited):
        yield Finding("unknown", (candidate.id,), says, working)


def _without(text: str, names: list[str]) -> str:
    """The text without the names of fields and candidates, whose digits are no values."""
    wordy = sorted({fold(name) for name in names if re.search(r"[^\W\d]", name)}, key=len, reverse=True)
    pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, wordy))})(?!\w)"
    return re.sub(pattern, " ", text) if wordy else text


def _gives_a_number(text: str) -> bool:
    if marked := _SAYS_UNKNOWN.search(text):
        before, after = text[: marked.start()], text[marked.end() :]
        stated = re.search(r"^\W*\d[\d.,]*\s*%?\s*(?:\W|$)|[:=]\s+\d", before) is not None
        return stated or assigns_number(after)
    return _A_NUMBER.search(text) is not None


def _flags(entries: AttemptRows, solution: Solution) -> Iterator[Finding]:
    missed = set()
    ranks_any = any(entry.rank is not None for entry in entries.values())
    for candidate in (one for one in solution.candidates if one.duplicate):
        entry = entries.get(candidate.id, AttemptRow())
        original = candidate.duplicate.original if candidate.duplicate else None
        working = f"It repeats {original or 'an earlier candidate'}. Flag it, and still score and rank it."
        if not entry.scored:
            yield Finding("convergence", (candidate.id,), "The duplicate is left out.", working)
        elif not entry.convergence:
            yield Finding("convergence", (candidate.id,), "The duplicate is not flagged.", working)
        elif entry.rank is None and ranks_any:
            yield Finding(
                "convergence", (candidate.id,), "The duplicate is left out of the ranking.", working
            )
        if not entry.convergence:
            missed.add(candidate.family)
    # A flag on the first of a family in place of the later one is a single mistake, named above.
    for candidate in solution.originals:
        if entries.get(candidate.id, AttemptRow()).convergence and candidate.family not in missed:
            working = "It repeats no earlier candidate. Of two alike, only the later is flagged."
            yield Finding("false_flag", (candidate.id,), "It is flagged as a duplicate.", working)


def _ranking(entries: AttemptRows, solution: Solution) -> Iterator[Finding]:
    scored = [one for one in solution.candidates if entries.get(one.id, AttemptRow()).scored]
    ranks = {one.id: rank for one in scored if (rank := entries[one.id].rank) is not None}
    if unranked := tuple(one.id for one in scored if one.id not in ranks and not (ranks and one.duplicate)):
        yield Finding(
            "blank", unranked, "The rank is blank.", "Rank every candidate, from 1 for the highest."
        )
    written, corrected = _orders([one for one in scored if one.id in ranks], entries, solution.rules)
    absent = len(solution.candidates) - len(written)
    wrong = _misplaced(ranks, written, absent)
    if wrong and _misplaced(ranks, corrected, absent):
        says = f"The ranks given are {listed(f'{exact(ranks[name])} for {name}' for name in wrong)}."
        order = sorted(written, key=written.__getitem__, reverse=True)
        working = ", then ".join(f"{name} ({exact(written[name][0])})" for name in order)
        yield Finding("rank", wrong, says, f"By the sheet's own blends, and then by A: {working}.")


def _orders(candidates: list[ScoredCandidate], entries: AttemptRows, rules: Rules) -> tuple[Order, Order]:
    """What the rater ranks by: with the blends as written, and with their arithmetic put right."""
    written: Order = {}
    corrected: Order = {}
    for candidate in candidates:
        entry = entries[candidate.id]
        if blends := [
            blend for blend in (entry.blend, recomputed_blend(candidate, entry, rules)) if blend is not None
        ]:
            actual = candidate.scores.actual if entry.actual is None else entry.actual
            written[candidate.id], corrected[candidate.id] = (blends[0], actual), (blends[-1], actual)
    return written, corrected


def _misplaced(ranks: Mapping[str, Decimal], order: Order, absent: int) -> tuple[str, ...]:
    """The candidates whose rank cannot be right.

    A sheet has no novelty in thousandths, so equals may stand in any order or share a rank.
    A place may be kept free for each of the `absent` candidates.
    """
    wrong = set()
    for name, key in order.items():
        highest = len({other for other in order.values() if other > key}) + 1
        lowest = sum(other >= key for other in order.values()) + absent
        if ranks[name] % 1 or not highest <= ranks[name] <= lowest:
            wrong.add(name)
    if not wrong:
        for ahead, behind in permutations(order, 2):
            if order[ahead] > order[behind] and ranks[ahead] >= ranks[behind]:
                wrong |= {ahead, behind}
    return tuple(name for name in order if name in wrong)
