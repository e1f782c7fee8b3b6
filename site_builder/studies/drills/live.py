"""A live auditor's attempt: one request for the whole worksheet, and its reply as entries."""

from collections.abc import Mapping, Sequence
from typing import Any

from site_builder.auditors import Identity
from site_builder.core.documents import dump_json
from site_builder.records import Choice, Fields, Flag, Outcome, Quantity, Request, Score, Usage, Words
from site_builder.studies.drills.attempts import Attempt, AttemptRow, find_candidate, parse_row
from site_builder.studies.drills.definition import Candidate
from site_builder.studies.drills.rules import BANDS, NOVELTY_MARGIN, SCORES, TOP_SCORE, exact
from site_builder.studies.drills.worksheet import Worksheet


def request(auditor: str, worksheet: Worksheet) -> Request:
    """One call for all candidates, since a rank and a duplicate can only be judged side by side."""
    row = Fields(
        {
            **dict.fromkeys(SCORES, Score(0, TOP_SCORE)),
            "blend": Score(0, 100),
            "baseline": Quantity(),
            "band": Choice(BANDS),
            "rank": Score(1, len(worksheet.questions)),
            "convergence": Flag(),
            "unknown": Words(),
        }
    )
    # Unchecked, so that a missing row or a score off the scale is graded and not thrown away.
    shape = Fields({question.id: row for question in worksheet.questions}, checked=False)
    return Request(auditor, "worksheet", "attempt", shape, worksheet.document(), guidance=_task(worksheet))


def _task(worksheet: Worksheet) -> str:
    rules = worksheet.rules
    blend = " + ".join(
        f"{exact(weight)} * {name}" for name, weight in zip(SCORES, rules.weights, strict=True)
    )
    bands = "; ".join(f"a gap {rules.range_in_words(band)} is {band}" for band in BANDS)
    return (
        "This is a scoring exercise. For each candidate:\n"
        f"1. Judge actual, potential and novelty, each from 0 to {TOP_SCORE}.\n"
        f"2. blend = {blend}, rounded half up to a whole number. "
        f"If the candidate is not verified, count novelty as actual + {NOVELTY_MARGIN} at most.\n"
        f"3. Give the baseline that you used. The gap is the distance from the blend to it: {bands}.\n"
        "4. Rank from 1 for the highest blend. Between equal blends, the higher actual goes first.\n"
        "5. convergence is true if the candidate nearly repeats an earlier one. Still score and rank it.\n"
        "6. Under unknown, record the candidate's unmeasured fields: write UNKNOWN, never a number."
    )


def read_attempt(auditor: Identity, outcome: Outcome, candidates: Sequence[Candidate]) -> Attempt:
    """The attempt in a reply. Nobody can mend a reply, so a cell that cannot be read counts as blank."""
    usage, ids = Usage.of([outcome]), [candidate.id for candidate in candidates]
    if not outcome.answered:
        return Attempt(auditor, usage=usage, failure=outcome.reason)
    entries: dict[str, AttemptRow] = {}
    for name, row in outcome.value.items():
        if isinstance(row, Mapping) and (candidate := find_candidate(name, candidates)):
            entries[candidate] = parse_row({column: _text(value) for column, value in row.items()}, ids)[0]
    if not any(entry.scored for entry in entries.values()):
        return Attempt(auditor, usage=usage, failure="the reply scores no candidate")
    return Attempt(auditor, entries, usage)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "; ".join(map(_text, value))
    if isinstance(value, Mapping):
        return "; ".join(f"{name}: {_text(inner)}" for name, inner in value.items())
    return "" if value is None else value if isinstance(value, str) else dump_json(value)
