"""Build the requests for a suite's live entrants, and read their recorded replies.

A request includes only the case's input, because its id, description and note may give the answer away.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from site_builder.auditors import Auditors, Chat
from site_builder.core.problems import Location, Problems
from site_builder.records import (
    Boolean,
    Choice,
    Fields,
    FreeText,
    ListOf,
    Nullable,
    Outcome,
    Prompt,
    Quantity,
    Records,
    Request,
    Score,
    Shape,
    Usage,
)
from site_builder.rubrics import Output, Rubric, prompt_text
from site_builder.studies.suites.definition import Case, Suite
from site_builder.studies.suites.expectations import Within, is_number
from site_builder.studies.suites.submissions import Answer, Submission

_STEP = "answer"


def make_requests(
    suite: Suite, rubric: Rubric | None, names: Sequence[str], auditors: Auditors, prompt_at: Location
) -> list[Request]:
    """Return one request for each case and each live auditor in `names`, ordered by case."""
    prompts = _prompts(suite, prompt_at)
    if not names:
        return []
    shape, shown = reply_shape(suite, rubric), rubric if suite.file.show_rubric else None
    guidance = (
        f"Audit the input by this rubric, and give its outputs.\n\n{prompt_text(shown)}" if shown else ""
    )
    # A chat model is shown the rubric, so its request hash includes the rubric's fingerprint. It does not
    # include the guidance text, so rewording that leaves the records valid.
    with_rules = f"{suite.file.version} {shown.fingerprint}" if shown else suite.file.version
    versions = {
        n: with_rules if isinstance(auditors.connection(n), Chat) else suite.file.version for n in names
    }
    return [
        Request(name, case.id, _STEP, shape, case.input, prompts.get(case.id, ""), guidance, version=version)
        for case in suite.cases
        for name, version in versions.items()
    ]


def _prompts(suite: Suite, location: Location) -> dict[str, str]:
    if suite.file.prompt is None:
        return {}
    prompt, problems, rendered = Prompt(suite.file.prompt, location), Problems(), {}
    for case in suite.cases:
        with problems.collect():
            rendered[case.id] = prompt.render(_prompt_variables(case), case.location)
    problems.raise_errors()
    return rendered


def _prompt_variables(case: Case) -> dict[str, Any]:
    return {"input": case.input, **(case.input if isinstance(case.input, dict) else {})}


def reply_shape(suite: Suite, rubric: Rubric | None) -> Fields:
    """The reply format, which is the same for every case.

    Allowed values come only from the rubric. The cases' expectations supply just field names and types, so
    that the format cannot leak an answer.
    """
    samples: dict[str, list[Any]] = {}
    for case in suite.cases:
        for expectation in case.expectations:
            samples.setdefault(expectation.field, []).append(
                0 if isinstance(expectation, Within) else expectation.value
            )
    declared = {output.name: _output_shape(output, rubric) for output in rubric.outputs} if rubric else {}
    names = [name for name in dict.fromkeys([*declared, *sorted(samples)]) if name in samples]
    return Fields({name: declared.get(name) or _infer_shape(samples[name]) for name in names}, checked=False)


def _output_shape(output: Output, rubric: Rubric) -> Shape | None:
    """The reply format of a rubric output, or None if the rubric does not determine it."""
    match output.rule and output.rule.text:
        case "score" | "uncapped_score":
            return Score(0, rubric.full_marks, whole=rubric.decimals == 0)
        case "caps" if rubric.caps:
            return ListOf(Choice([cap.name for cap in rubric.caps]))
        case "tier":
            return _shape_of_choices([tier.value for tier in rubric.tiers])
        case None:
            return _shape_of_choices([step.value for step in output.steps])
    return None


def _shape_of_choices(values: Sequence[Any]) -> Shape | None:
    known = [value for value in dict.fromkeys(values) if value is not None]
    if known and all(isinstance(value, str) for value in known):
        return Choice(known, optional=None in values)
    if known and all(map(is_number, known)):
        return Score(min(known), max(known), whole=all(value == int(value) for value in known))
    return None


def _infer_shape(samples: Sequence[Any]) -> Shape:
    """Infer a field's type from its expected values, without revealing the values."""
    known = [sample for sample in samples if sample is not None]
    if len(known) < len(samples):
        return Nullable(_infer_shape(known))
    match next(iter(known), None):
        case bool():
            return Boolean()
        case int() | Decimal():
            return Quantity()
        case list():
            return ListOf(
                _infer_shape([entry for sample in samples if isinstance(sample, list) for entry in sample])
            )
        case dict():
            objects = [sample for sample in samples if isinstance(sample, dict)]
            keys = sorted({key for sample in objects for key in sample})
            return Fields({key: _infer_shape([sample.get(key) for sample in objects]) for key in keys})
    return FreeText()


def recorded_submission(
    name: str, requests: Sequence[Request], records: Records, auditors: Auditors
) -> Submission:
    outcomes: Mapping[str, Outcome] = {r.subject: records.outcome(r) for r in requests if r.auditor == name}
    answers = {case: _answer(o) for case, o in outcomes.items() if o.stale or o.status != "not_asked"}
    usage = Usage.of(outcomes.values())
    stale_because = (
        "the suite, its rubric or the auditor has changed since it was asked" if usage.stale else ""
    )
    return Submission(auditors.identity(name), "recorded", answers, stale_because=stale_because, usage=usage)


def _answer(outcome: Outcome) -> Answer:
    if outcome.answered:
        return Answer(outcome.value)
    return (
        Answer(stale=True)
        if outcome.stale
        else Answer(errored=True, reason=outcome.reason, detail=outcome.raw)
    )
