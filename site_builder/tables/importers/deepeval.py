"""Reads DeepEval test runs. A test case is an item, with one vote for each metric or classifier."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from site_builder.core.phrasing import counted
from site_builder.core.problems import ContentError, Location, Problems
from site_builder.tables.formats.json import JsonFile, Record
from site_builder.tables.importers.assessments import GRADER_ERROR
from site_builder.tables.importers.base import (
    ExportForm,
    Importer,
    amount,
    entries,
    label_of,
    mapping,
    text,
    texts,
    unique_id_field,
)
from site_builder.tables.model import Given, Item, JudgeKind, Remark, Vote

EXPORT = "use the test run's JSON, which DeepEval saves in DEEPEVAL_RESULTS_FOLDER"
_LISTS = ("testCases", "conversationalTestCases", "test_cases", "conversational_test_cases", "test_results")
_TEXTS = ("input", "actual_output", "expected_output", "scenario", "expected_outcome")
_SPANS = ("base_spans", "agent_spans", "llm_spans", "retriever_spans", "tool_spans")
_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_READ_AS = (
    "Read as a DeepEval test run: each evaluation model is a judge, its label is whether the metric "
    "succeeded, and an error is a failed vote."
)


@dataclass(frozen=True)
class _Case:
    """A test case. Each vote's `item` names a turn or component, or is blank for the whole case."""

    location: Location
    name: str
    fields: dict[str, str]
    metadata: dict[str, str]
    votes: list[tuple[Vote, JudgeKind]]
    truths: dict[str, str]


def _fields(value: Any) -> dict[str, Any]:
    """An object's fields in snake case. A saved run has camel case, and `model_dump()` does not."""
    return {_CAPITAL.sub("_", key).lower(): field for key, field in mapping(value).items()}


def is_test_case(record: Record) -> bool:
    if record.keys and record.keys[-1] not in _LISTS:
        return False
    fields = _fields(record.value).keys()
    graded = fields & {"metrics_data", "metrics_metadata"}
    return bool(graded or (record.keys and {"name", "run_duration"} <= fields))


def read_test_run(file: JsonFile, problems: Problems) -> Given:
    records = filter(is_test_case, file.records())
    cases = [_case(_fields(record.value), file.start.at(record.line)) for record in records]
    criteria = {vote.criterion for case in cases for vote, _ in case.votes}
    if not criteria:
        raise ContentError.at(
            file.start, "this DeepEval run holds no metric's result", "add metrics, and run again"
        )
    if ungraded := [case for case in cases if not case.votes]:
        problems.notice(ungraded[0].location, f"no metric was run on {counted(len(ungraded), 'test case')}")
    id_field = unique_id_field([case.metadata for case in cases])
    names = [case.metadata[id_field] for case in cases] if id_field else _item_names(cases)
    several = len(criteria) > 1
    votes, items, runs = list[Vote](), dict[tuple[str, str], Item](), Counter[tuple[str, str, str]]()
    for name, case in zip(names, cases, strict=True):
        about = {**case.fields, **texts(case.metadata, id_field)}
        for vote, _ in case.votes:
            item = " / ".join(filter(None, (name, vote.item)))
            runs[key := (item, vote.judge, vote.criterion)] += 1
            votes.append(replace(vote, item=item, criterion=vote.criterion * several, run=runs[key]))
            items.setdefault((item, ""), Item(case.location, item, text=about))
        for criterion, truth in case.truths.items():
            items[name, criterion] = Item(case.location, name, truth, criterion=criterion * several)
    kinds = {vote.judge: kind for case in cases for vote, kind in case.votes}
    return Given(votes, list(items.values()), remarks=[Remark(_READ_AS)], kinds=kinds)


def _item_names(cases: Sequence[_Case]) -> list[str]:
    """Each case's name, with a number added if different cases share it (as in one pytest function)."""
    contents: dict[str, dict[tuple[str, ...], int]] = {}
    numbers = []
    for case in cases:
        seen = contents.setdefault(case.name, {})
        numbers.append(seen.setdefault(tuple(case.fields.values()), len(seen) + 1))
    return [
        case.name if len(contents[case.name]) == 1 else f"{case.name} ({number})"
        for case, number in zip(cases, numbers, strict=True)
    ]


def _case(case: dict[str, Any], location: Location) -> _Case:
    turns = [
        f"{text(turn, 'role')}: {text(turn, 'content')}"
        for turn in entries(case, "turns")
        if text(turn, "role")
    ]
    fields = {name.replace("_", " "): text(case, name) for name in _TEXTS} | {
        "conversation": "\n".join(turns)
    }
    classified = _classifications(case)
    votes = [
        *(each for part, holder in _parts(case) for each in _votes(_metrics(holder), part, location)),
        *_votes(classified, "", location),
    ]
    return _Case(
        location,
        text(case, "name") or "test case",
        {name: value for name, value in fields.items() if value},
        texts(mapping(case, "metadata") or mapping(case, "additional_metadata")),
        votes,
        {each["name"]: truth for each in classified if (truth := label_of(each.get("expected_label")))},
    )


def _parts(case: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield (name, fields) for the case and for each turn or traced component that may have metrics."""
    yield "", case
    trace = _fields(case.get("trace"))
    # A trace's metrics are usually copied to its test case.
    if not _metrics(case):
        yield "", trace
    for number, turn in enumerate(entries(case, "turns") or entries(case, "test_cases"), 1):
        yield f"turn {number}", _fields(turn)
    seen = Counter[str]()
    for span in (span for kind in _SPANS for span in entries(trace, kind)):
        seen[name := text(span, "name") or "span"] += 1
        yield name if seen[name] == 1 else f"{name} ({seen[name]})", _fields(span)


def _metrics(holder: dict[str, Any]) -> list[dict[str, Any]]:
    """The metrics' results, each with a `label` added: pass or fail, or the score if it has no threshold."""
    found = map(_fields, entries(holder, "metrics_data") or entries(holder, "metrics_metadata"))
    return [
        metric
        | {"label": {"true": "pass", "false": "fail"}.get(text(metric, "success"), text(metric, "score"))}
        for metric in found
    ]


def _classifications(case: dict[str, Any]) -> list[dict[str, Any]]:
    """The classifiers' results. A classifier that gives several labels has an entry for each."""
    found: dict[tuple[str, str], dict[str, Any]] = {}
    for entry in map(_fields, entries(case, "classifications")):
        name = text(entry, "name") or "classifier"
        merged = found.setdefault(
            (name, text(entry, "evaluation_model")), entry | {"name": name, "label": []}
        )
        merged["label"] += filter(None, [text(entry, "label")])
    return list(found.values())


def _votes(results: Sequence[dict[str, Any]], part: str, here: Location) -> Iterator[tuple[Vote, JudgeKind]]:
    seen = Counter[tuple[str, str]]()
    for result in results:
        metric, model = (
            text(result, "name") or text(result, "metric") or "metric",
            text(result, "evaluation_model"),
        )
        # One model can run a metric twice, with different settings.
        seen[key := (model or metric, metric)] += 1
        judge = key[0] if seen[key] == 1 else f"{key[0]} ({seen[key]})"
        failed = bool(text(result, "error"))
        vote = Vote(
            here,
            part,
            judge,
            None if failed else label_of(result["label"]),
            rationale=GRADER_ERROR if failed else text(result, "reason"),
            criterion=metric,
            cost_usd=amount(result, "evaluation_cost"),
        )
        yield vote, "model" if model else "program"


IMPORTER = Importer(json=ExportForm(is_test_case, read_test_run, also_table=True), mixes_verdicts=True)
