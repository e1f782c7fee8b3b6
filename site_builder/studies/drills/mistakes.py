"""Find an attempt's procedural mistakes: the four traps, and the slips (all other mistakes).

Each step is checked against the rater's own values from the previous step. A mistake is therefore reported
once, at the step where it was made, and its consequences are not reported again.
"""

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
    """A mistake's display name and the rule that it breaks.

    The text is the same for every drill, so it can be shown when the answer key is withheld.
    """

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
    """One mistake in an attempt.

    `message` says what the rater did, and `correction` shows the right step using the rater's own values.
    """

    mistake: Mistake
    candidates: tuple[str, ...]
    message: str
    correction: str


_SAYS_UNKNOWN = re.compile(
    r"(?<!no )\bunk(?:n?own?s?|nwon|nonw)?\b|\bnot (?:yet )?(?:known|measured|tested|field-tested)\b"
    r"|\bun(?:measured|tested)\b|\bno data\b|^\W*(?:\?|n/?a|u|x|y|yes|true|tbd)\W*$"
)
_DITTO = re.compile(r"\W*(?:$|(?:same|see|as|ditto)\b)")
# In "same as CHECK-03" or "see row 3", the digits identify a candidate and are not a value.
_CROSS_REFERENCE = re.compile(r"\b(same as|as for|as in|see) (?:candidate |row )?#?[\w-]*\d+(?![\w%]|[.,]\d)")
_BETWEEN_FIELDS = re.compile(r"[;|](?![^()]*\))")
_A_NUMBER = re.compile(r"(?<![^\W\d])(?<!\d)\d|\bzero\b")

AttemptRows = Mapping[str, AttemptRow]
RankKeys = dict[str, tuple[Decimal, Decimal]]


def find_mistakes(rows: AttemptRows, solution: Solution) -> tuple[Finding, ...]:
    """Return every mistake in an attempt, sorted by kind in the order of `TRAPS` and then `SLIPS`."""
    rows = _fill_baseline(rows)
    found = [*_check_ranking(rows, solution), *_check_duplicate_flags(rows, solution)]
    for candidate in solution.candidates:
        row = rows.get(candidate.id, AttemptRow())
        if row.scored:
            found += _check_cells(candidate, row)
            found += _check_blend(candidate, row, solution.rules)
            found += _check_band(candidate, row, solution.rules)
            found += _check_unknowns(candidate, row, solution)
        elif candidate.duplicate is None:
            correction = "Score it, and take it through every step."
            found.append(Finding("missing_row", (candidate.id,), "It has no scores.", correction))
    return tuple(sorted(found, key=lambda finding: (*TRAPS, *SLIPS).index(finding.mistake)))


def recomputed_blend(candidate: ScoredCandidate, row: AttemptRow, rules: Rules) -> Decimal | None:
    """The correct blend of the rater's own scores, or None if a score is blank."""
    return rules.blend(row.scores.counted(verified=candidate.verified)) if row.scores else None


def _fill_baseline(rows: AttemptRows) -> AttemptRows:
    """If the sheet states exactly one baseline value, copy it into the rows that leave it blank."""
    written = {row.baseline for row in rows.values()} - {None}
    if len(written) != 1:
        return rows
    return {name: replace(row, baseline=next(iter(written))) for name, row in rows.items()}


def _check_cells(candidate: ScoredCandidate, row: AttemptRow) -> Iterator[Finding]:
    columns = [*SCORES, "blend", "baseline", "band"]
    if blank := [column for column in columns if getattr(row, column) is None]:
        message = f"The {listed(blank)} {'is' if len(blank) == 1 else 'are'} blank."
        yield Finding("blank", (candidate.id,), message, "Fill in every figure of the row.")
    for name in SCORES:
        if (score := getattr(row, name)) is not None and not 0 <= score <= TOP_SCORE:
            message = f"{LETTERS[name]} is given as {exact(score)}."
            yield Finding("scale", (candidate.id,), message, f"Scores run from 0 to {TOP_SCORE}.")


def _check_blend(candidate: ScoredCandidate, row: AttemptRow, rules: Rules) -> Iterator[Finding]:
    if row.scores is None or row.blend in (None, recomputed_blend(candidate, row, rules)):
        return
    counted = row.scores.counted(verified=candidate.verified)
    raw, uncapped = rules.raw(counted), rules.raw(row.scores)
    ids, stated = (candidate.id,), f"The blend is given as {exact(row.blend)}"
    correction = f"{rules.blend_in_words(counted)}."
    if counted != row.scores:
        cap = f"It is unverified, so E counts as A + {NOVELTY_MARGIN} = {exact(counted.novelty)}."
        correction = f"{cap} {correction}"
        if row.blend not in _wrong_roundings(raw) and abs(uncapped - (row.blend or 0)) < 1:
            yield Finding("cap", ids, f"{stated}, from the whole E of {exact(row.novelty)}.", correction)
            raw = uncapped
    if row.blend in _wrong_roundings(raw):
        yield Finding("rounding", ids, f"{stated}: {exact(raw)} was rounded down.", correction)
    elif row.blend != round_half_up(raw):
        how = ", and was not rounded" if row.blend == raw else ", which the scores do not give"
        yield Finding("arithmetic", ids, f"{stated}{how}.", correction)


def _wrong_roundings(raw: Decimal) -> set[Decimal]:
    """The results of rounding half to even and of rounding down, where they differ from half up."""
    return {raw.to_integral_value(mode) for mode in (ROUND_HALF_EVEN, ROUND_FLOOR)} - {round_half_up(raw)}


def _check_band(candidate: ScoredCandidate, row: AttemptRow, rules: Rules) -> Iterator[Finding]:
    blends = [blend for blend in (row.blend, recomputed_blend(candidate, row, rules)) if blend is not None]
    rater_rules = rules if row.baseline is None else replace(rules, baseline=row.baseline)
    if rater_rules != rules:
        correction = f"The baseline is {exact(rules.baseline)} for every candidate."
        correction += f" {rules.band_in_words(blends[-1])}." if blends else ""
        yield Finding(
            "baseline", (candidate.id,), f"The baseline is given as {exact(row.baseline)}.", correction
        )
    if blends and row.band not in [
        None,
        *(variant.band(blend) for variant in (rater_rules, rules) for blend in blends),
    ]:
        correction = f"From the row's own figures, {rater_rules.band_in_words(blends[0])}."
        yield Finding("band", (candidate.id,), f"The band is given as {row.band}.", correction)


def _check_unknowns(candidate: ScoredCandidate, row: AttemptRow, solution: Solution) -> Iterator[Finding]:
    if not (unknowns := solution.unknowns_of(candidate)):
        return
    names = [unknown.name for unknown in unknowns]
    correction = f"Nobody has measured {listed(f'“{name}”' for name in names)}. Record it as UNKNOWN."
    message = f"The unknown is recorded as {quoted(row.unknown)}." if row.unknown else "The unknown is blank."
    ids = [other.id for other in solution.candidates]
    text = _CROSS_REFERENCE.sub(r"\1", _remove_names(fold(row.unknown.replace("\n", ";")), [*names, *ids]))
    only_named = bool(row.unknown) and not text.strip(" ,;")
    # A duplicate's row need not repeat an unknown field that it shares with its original.
    inherited = all(unknown.candidates[0] != candidate.id for unknown in unknowns) and _DITTO.match(text)
    if any(map(_gives_a_number, _BETWEEN_FIELDS.split(text))):
        yield Finding("unknown_default", (candidate.id,), message, correction)
    elif not (_SAYS_UNKNOWN.search(text) or only_named or inherited):
        yield Finding("unknown", (candidate.id,), message, correction)


def _remove_names(text: str, names: list[str]) -> str:
    """Remove field names and candidate ids from `text`, so that their digits are not read as values."""
    wordy = sorted({fold(name) for name in names if re.search(r"[^\W\d]", name)}, key=len, reverse=True)
    pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, wordy))})(?!\w)"
    return re.sub(pattern, " ", text) if wordy else text


def _gives_a_number(text: str) -> bool:
    if marked := _SAYS_UNKNOWN.search(text):
        before, after = text[: marked.start()], text[marked.end() :]
        stated = re.search(r"^\W*\d[\d.,]*\s*%?\s*(?:\W|$)|[:=]\s+\d", before) is not None
        return stated or assigns_number(after)
    return _A_NUMBER.search(text) is not None


def _check_duplicate_flags(rows: AttemptRows, solution: Solution) -> Iterator[Finding]:
    missed = set()
    ranks_any = any(row.rank is not None for row in rows.values())
    for candidate in (c for c in solution.candidates if c.duplicate):
        row = rows.get(candidate.id, AttemptRow())
        original = candidate.duplicate.original if candidate.duplicate else None
        correction = f"It repeats {original or 'an earlier candidate'}. Flag it, and still score and rank it."
        if not row.scored:
            yield Finding("convergence", (candidate.id,), "The duplicate is left out.", correction)
        elif not row.convergence:
            yield Finding("convergence", (candidate.id,), "The duplicate is not flagged.", correction)
        elif row.rank is None and ranks_any:
            yield Finding(
                "convergence", (candidate.id,), "The duplicate is left out of the ranking.", correction
            )
        if not row.convergence:
            missed.add(candidate.family)
    # Flagging the original instead of its duplicate is one mistake, already reported above.
    for candidate in solution.originals:
        if rows.get(candidate.id, AttemptRow()).convergence and candidate.family not in missed:
            correction = "It repeats no earlier candidate. Of two alike, only the later is flagged."
            yield Finding("false_flag", (candidate.id,), "It is flagged as a duplicate.", correction)


def _check_ranking(rows: AttemptRows, solution: Solution) -> Iterator[Finding]:
    scored = [c for c in solution.candidates if rows.get(c.id, AttemptRow()).scored]
    ranks = {c.id: rank for c in scored if (rank := rows[c.id].rank) is not None}
    if unranked := tuple(c.id for c in scored if c.id not in ranks and not (ranks and c.duplicate)):
        yield Finding(
            "blank", unranked, "The rank is blank.", "Rank every candidate, from 1 for the highest."
        )
    written, corrected = _rank_keys([c for c in scored if c.id in ranks], rows, solution.rules)
    absent = len(solution.candidates) - len(written)
    wrong = _misplaced(ranks, written, absent)
    if wrong and _misplaced(ranks, corrected, absent):
        message = f"The ranks given are {listed(f'{exact(ranks[name])} for {name}' for name in wrong)}."
        order = sorted(written, key=written.__getitem__, reverse=True)
        correction = ", then ".join(f"{name} ({exact(written[name][0])})" for name in order)
        yield Finding("rank", wrong, message, f"By the sheet's own blends, and then by A: {correction}.")


def _rank_keys(
    candidates: list[ScoredCandidate], rows: AttemptRows, rules: Rules
) -> tuple[RankKeys, RankKeys]:
    """Return each candidate's (blend, A) sort key twice: with the blend as written, and recomputed."""
    written: RankKeys = {}
    corrected: RankKeys = {}
    for candidate in candidates:
        row = rows[candidate.id]
        if blends := [
            blend for blend in (row.blend, recomputed_blend(candidate, row, rules)) if blend is not None
        ]:
            actual = candidate.scores.actual if row.actual is None else row.actual
            written[candidate.id], corrected[candidate.id] = (blends[0], actual), (blends[-1], actual)
    return written, corrected


def _misplaced(ranks: Mapping[str, Decimal], order: RankKeys, absent: int) -> tuple[str, ...]:
    """Return the candidates whose rank is inconsistent with the sort keys in `order`.

    Raters do not see the last tie-break (`novelty_milli`), so tied candidates may come in any order or share
    a rank. The rater may also have skipped one rank for each of the `absent` candidates.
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
