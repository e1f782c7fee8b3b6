"""Build the request that gives a live auditor the worksheet, and parse the reply into an attempt."""

from collections.abc import Mapping, Sequence
from typing import Any

from site_builder.auditors import Identity
from site_builder.core.documents import dump_json
from site_builder.records import Boolean, Choice, Fields, FreeText, Outcome, Quantity, Request, Score, Usage
from site_builder.studies.drills.attempts import Attempt, AttemptRow, find_candidate, parse_row
from site_builder.studies.drills.definition import Candidate
from site_builder.studies.drills.rules import BANDS, NOVELTY_MARGIN, SCORES, TOP_SCORE, exact
from site_builder.studies.drills.worksheet import Worksheet


def request(auditor: str, worksheet: Worksheet) -> Request:
    """One request covers all candidates, since ranking and spotting duplicates need them side by side."""
    row = Fields(
        {
            **dict.fromkeys(SCORES, Score(0, TOP_SCORE)),
            "blend": Score(0, 100),
            "baseline": Quantity(),
            "band": Choice(BANDS),
            "rank": Score(1, len(worksheet.questions)),
            "convergence": Boolean(),
            "unknown": FreeText(),
        }
    )
    # The reply is not validated, so a missing row or an out-of-range score is graded as a slip.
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
    """Parse a recorded reply. An unreadable value counts as blank, since a reply cannot be corrected."""
    usage, ids = Usage.of([outcome]), [candidate.id for candidate in candidates]
    if not outcome.answered:
        return Attempt(auditor, usage=usage, failure=outcome.reason)
    rows: dict[str, AttemptRow] = {}
    for name, reply_row in outcome.value.items():
        if isinstance(reply_row, Mapping) and (candidate := find_candidate(name, candidates)):
            rows[candidate] = parse_row({column: _text(value) for column, value in reply_row.items()}, ids)[0]
    if not any(row.scored for row in rows.values()):
        return Attempt(auditor, usage=usage, failure="the reply scores no candidate")
    return Attempt(auditor, rows, usage)


def _text(value: Any) -> str:
    """Convert a JSON value to the text that a person would have typed in the cell."""
    if isinstance(value, list):
        return "; ".join(map(_text, value))
    if isinstance(value, Mapping):
        return "; ".join(f"{name}: {_text(inner)}" for name, inner in value.items())
    return "" if value is None else value if isinstance(value, str) else dump_json(value)
