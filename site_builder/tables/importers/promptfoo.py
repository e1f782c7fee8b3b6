"""Reads promptfoo results.

The results have a row for each test, prompt, provider and repeat, with one vote for each assertion.
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from site_builder.core.phrasing import counted, listed
from site_builder.core.problems import ContentError, Location, Problems, quoted
from site_builder.tables.formats.json import JsonFile, Record
from site_builder.tables.importers.assessments import GRADER_ERROR
from site_builder.tables.importers.base import (
    ExportForm,
    Importer,
    amount,
    dig,
    entries,
    id_fields,
    mapping,
    text,
    texts,
)
from site_builder.tables.model import Given, Item, JudgeKind, Remark, Tested, Vote
from site_builder.tables.spelling import tidy

_MODEL_GRADED = (
    "llm-",
    "model-graded",
    "g-eval",
    "factuality",
    "answer-relevance",
    "context-",
    "select-best",
    "agent-rubric",
    "search-rubric",
    "trajectory:goal-success",
)
# How a grader's failure is worded where it carries no `metadata.graderError`.
_ERRORS = (
    "Could not extract JSON from",
    "Error parsing output",
    "llm-rubric produced malformed response",
    "API error",
    "API call error",
    "Custom function threw error",
    "Python code execution failed",
    "Ruby code execution failed",
    "Webhook error",
    "Moderation API error",
    "Search rubric evaluation failed",
    "Could not perform remote grading",
    "Factuality checker output did not match",
    "Invalid category value",
)
# These assertions word their own verdicts, and pass on a provider's error as it is. So any other reason is
# an error.
_VERDICTS = {
    "similar": ("Similarity ", "Distance ", "None of the provided values"),
    "select-best": ("Output selected", "Output not selected"),
    "answer-relevance": ("Relevance ",),
    "context-recall": ("Recall ",),
    "context-relevance": ("Context relevance ", "Relevance "),
    "context-faithfulness": ("Faithfulness ",),
    "classifier": ("Classification ", "Maximum classification score"),
    "model-graded-closedqa": ("The submission meets", "The submission does not meet"),
}
# The type of a rating given by hand in promptfoo's viewer, which does not record who gave it.
_HUMAN = "human"
_MOST_CRITERIA = 20


def is_row(record: Record) -> bool:
    row = record.value
    shaped = isinstance(row, dict) and ("gradingResult" in row or {"promptIdx", "testCase"} <= row.keys())
    return shaped and record.keys in ((), ("results",), ("results", "results"))


@dataclass(frozen=True)
class _Assertion:
    """One assertion's result. `named` is false if `judge` fell back to the name of the test's default grader.

    `grader` names the model or check that graded it, even where `judge` is named after the metric.
    """

    judge: str
    grader: str
    named: bool
    kind: str
    metric: str
    question: str
    label: str | None
    reason: str


@dataclass(frozen=True)
class _Row:
    location: Location
    position: tuple[float, float]
    variables: dict[str, str]
    description: str
    group: str
    prompt: tuple[str, str]
    provider: str
    repeat: float | None
    output: str
    checks: list[_Assertion]
    rating: _Assertion | None


# Maps a row's item id and one of its assertions to the vote's item and criterion.
_VoteKey = Callable[[str, _Assertion], tuple[str, str]]


def read_promptfoo(file: JsonFile, problems: Problems) -> Given:
    records, start = file.records(), file.start
    rows = sorted(
        (_row(r.value, start.at(r.line)) for r in records if is_row(r)), key=lambda row: row.position
    )
    if not any(row.checks or row.rating for row in rows):
        raise ContentError.at(
            start, "these promptfoo results hold no graded assertion", "add assertions, and run again"
        )
    if ungraded := [row for row in rows if not row.checks]:
        message = f"no grader was asked in {counted(len(ungraded), 'row')}, as when the tested system failed"
        problems.notice(ungraded[0].location, message)
    by_metric = any(map(_graders_share_metric, rows))
    rows = _with_distinct_judges(rows, by_metric=by_metric)
    id_field, origins = _origins(rows)
    vote_key = _vote_key_function(rows, by_metric=by_metric)
    if vote_key is None:
        _note_questions(rows, problems)
    votes, items, answers = _votes(rows, origins, vote_key or (lambda name, _: (name, "")), id_field)
    kinds: dict[str, JudgeKind] = {
        check.judge: "model" if _is_model_graded(check.kind) else "program"
        for row in rows
        for check in row.checks
    }
    humans = [_HUMAN] * any(row.rating for row in rows)
    kinds.update(dict.fromkeys(humans, "human"))
    said = (
        "Read as promptfoo results: each assertion is a judge, and a grader's error is a failed vote. "
        "The costs and times there are the tested system's, and are left out."
    )
    return Given(
        votes,
        items,
        remarks=[Remark(said)],
        kinds=kinds,
        humans=humans,
        repeats_rerun_system=True,
        tested=listed(sorted({row.provider for row in rows} - {""})),
        answers=answers if all(row.provider for row in rows) else {},
    )


def _row(row: Any, location: Location) -> _Row:
    default = dig(row, "testCase", "options", "provider")
    checks = [_assertion(result, default) for result in _results(mapping(row, "gradingResult"))]
    return _Row(
        location,
        (amount(row, "testIdx") or 0, amount(row, "promptIdx") or 0),
        texts(mapping(row, "vars") or mapping(row, "testCase", "vars")),
        text(row, "testCase", "description") or text(row, "description"),
        text(row, "repeatGroupId"),
        (text(row, "promptId") or text(row, "prompt", "label"), text(row, "prompt", "label")),
        tidy(text(row, "provider", "label") or _provider_id(dig(row, "provider"))),
        amount(row, "repeatIndex"),
        text(row, "response", "output"),
        [check for check in checks if check.kind != _HUMAN],
        next((check for check in checks if check.kind == _HUMAN), None),
    )


def _results(grading: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Each assertion's result, once.

    An `assert-set` is replaced by its children, which may also be listed beside it.
    """
    results = [result for result in entries(grading, "componentResults") if isinstance(result, dict)]
    for result in results:
        is_set = not mapping(result, "assertion") or text(result, "assertion", "type") == "assert-set"
        if is_set:
            yield from (child for child in _results(result) if child not in results)
        else:
            yield result


def _assertion(result: dict[str, Any], default: Any) -> _Assertion:
    assertion = mapping(result, "assertion")
    kind, metric, provider = text(assertion, "type"), text(assertion, "metric"), assertion.get("provider")
    name = text(provider, "label") or metric or _provider_id(provider)
    stand_in = (text(default, "label") or _provider_id(default)) if _is_model_graded(kind) else ""
    passed, reason = result.get("pass"), text(result, "reason")
    failed = not isinstance(passed, bool) or _is_error(result, kind)
    return _Assertion(
        judge=name or stand_in or kind or "assertion",
        grader=text(provider, "label") or _provider_id(provider) or stand_in or kind or "assertion",
        named=bool(name) or not stand_in,
        kind=kind,
        metric=metric,
        question=f"{kind}: {text(assertion, 'value')}".strip(": "),
        label=None if failed else "pass" if passed else "fail",
        reason=GRADER_ERROR if failed else text(result, "comment") if kind == _HUMAN else reason,
    )


def _is_error(result: dict[str, Any], kind: str) -> bool:
    """Whether a result records a grader's failure, which promptfoo writes as a fail."""
    if dig(result, "metadata", "graderError"):
        return True
    # Some negated assertions turn the error into a pass.
    if result.get("pass") and not kind.startswith("not-"):
        return False
    reason, verdicts = text(result, "reason"), _VERDICTS.get(kind.removeprefix("not-").partition(":")[0])
    if verdicts:
        return not reason.startswith(verdicts)
    return reason.startswith(_ERRORS) or (reason == "No output" and _is_model_graded(kind))


def _provider_id(provider: Any) -> str:
    return provider if isinstance(provider, str) else text(provider, "id") or text(provider, "text", "id")


def _is_model_graded(kind: str) -> bool:
    return kind.removeprefix("not-").startswith(_MODEL_GRADED)


def _graders_share_metric(row: _Row) -> bool:
    """Whether two graders answer the same metric. Plain checks such as `contains` do not count."""
    graders = {
        (check.metric, check.grader) for check in row.checks if check.metric and check.grader != check.kind
    }
    return len(graders) > len({metric for metric, _ in graders})


def _with_distinct_judges(rows: list[_Row], *, by_metric: bool) -> list[_Row]:
    """Rename judges whose names collide, by appending the assertion's type or a number.

    A default grader gets the type, and a repeated assertion gets the number. With `by_metric`, each judge is
    first named after its grader.
    """
    if by_metric:
        rows = [
            replace(row, checks=[replace(c, judge=c.grader, named=True) for c in row.checks]) for row in rows
        ]
    named = {check.judge for row in rows for check in row.checks if check.named}

    def distinct(checks: list[_Assertion]) -> Iterator[_Assertion]:
        seen = Counter[tuple[str, str, str]]()
        for check in checks:
            judge = (
                f"{check.judge} ({check.kind})" if not check.named and check.judge in named else check.judge
            )
            seen[key := (judge, check.question, check.metric * by_metric)] += 1
            times = seen[key]
            yield replace(check, judge=judge if times == 1 else f"{judge} ({times})")

    return [replace(row, checks=list(distinct(row.checks))) for row in rows]


def _origins(rows: Sequence[_Row]) -> tuple[str | None, list[Tested]]:
    """The variable that holds the test's id, if there is one, and each row's test, provider and prompt."""
    cases = [json.dumps(row.variables, sort_keys=True) for row in rows]
    numbers = {
        case: number
        for number, case in enumerate(
            dict.fromkeys(zip(cases, (row.description for row in rows), strict=True)), 1
        )
    }
    schemes: list[tuple[str | None, list[str]]] = [
        *(
            (name, [row.variables.get(name, "") for row in rows])
            for name in id_fields(row.variables for row in rows)
        ),
        (None, [row.description for row in rows]),
        (None, [row.group for row in rows]),
    ]
    fallback = None, [f"test {numbers[case, row.description]}" for case, row in zip(cases, rows, strict=True)]
    field, tests = next((scheme for scheme in schemes if _tells_apart(scheme[1], cases)), fallback)
    prompts = _prompt_names(rows)
    return field, [
        Tested(test, row.provider, prompts[row.prompt] * (len(prompts) > 1))
        for test, row in zip(tests, rows, strict=True)
    ]


def _tells_apart(names: list[str], cases: list[str]) -> bool:
    """Whether every row has a name, and no name is shared by different test cases."""
    return all(names) and len(set(zip(names, cases, strict=True))) == len(set(names))


def _prompt_names(rows: Sequence[_Row]) -> dict[tuple[str, str], str]:
    """Each prompt's label if short and unique, or else `prompt N`.

    The default label is the whole template.
    """
    prompts = list(dict.fromkeys(row.prompt for row in rows))
    labels = Counter(label for _, label in prompts)
    return {
        (key, label): label
        if labels[label] == 1 and 0 < len(label) <= 30 and "{{" not in label
        else f"prompt {number}"
        for number, (key, label) in enumerate(prompts, 1)
    }


def _votes(
    rows: Sequence[_Row], origins: Sequence[Tested], vote_key: _VoteKey, id_field: str | None
) -> tuple[list[Vote], list[Item], dict[str, Tested]]:
    votes, items, repeats = list[Vote](), dict[str, Item](), Counter[tuple[str, str, str]]()
    answers, by_provider = {}, len({row.provider for row in rows}) > 1
    for origin, row in zip(origins, rows, strict=True):
        name = " / ".join([origin.case, *filter(None, [origin.prompt]), *[origin.model] * by_provider])
        about = {**texts(row.variables, id_field), "output": row.output}
        for check in filter(None, [*row.checks, row.rating]):
            # A person rates the output as a whole.
            item, criterion = (name, "") if check is row.rating else vote_key(name, check)
            repeats[item, check.judge, criterion] += 1
            run = repeats[item, check.judge, criterion] if row.repeat is None else int(row.repeat) + 1
            votes.append(Vote(row.location, item, check.judge, check.label, "", check.reason, criterion, run))
            items.setdefault(item, Item(row.location, item, text=about))
            answers[item] = replace(origin, case=origin.case + item.removeprefix(name))
    return votes, list(items.values()), answers


def _vote_key_function(rows: Sequence[_Row], *, by_metric: bool) -> _VoteKey | None:
    """A function that gives each assertion an (item, criterion), to separate a judge's votes in one row.

    None if no row has two votes by the same judge, unless `by_metric` is set and there are several metrics.
    """

    def once_a_row(key: Callable[[_Assertion], object]) -> bool:
        return all(len(set(map(key, row.checks))) == len(row.checks) for row in rows)

    metrics = {check.metric for row in rows for check in row.checks}
    if once_a_row(lambda check: check.judge) and not (by_metric and len(metrics) > 1):
        return None
    if once_a_row(lambda check: (check.judge, check.metric)):
        return lambda name, check: (name, check.metric)
    questions = dict.fromkeys(check.question for row in rows for check in row.checks)
    titles = {question: f"{number}. {question[:40].strip()}" for number, question in enumerate(questions, 1)}
    if len(titles) <= min(_MOST_CRITERIA, max(len({check.question for check in row.checks}) for row in rows)):
        return lambda name, check: (name, titles[check.question])
    # Each test has questions of its own, so each question is an item.
    return lambda name, check: (f"{name} / {titles[check.question]}", "")


def _note_questions(rows: Sequence[_Row], problems: Problems) -> None:
    """Add a notice if a row's assertions check different things, since their agreement means little."""
    if mixed := next((row for row in rows if len({check.question for check in row.checks}) > 1), None):
        judges = listed((quoted(check.judge) for check in mixed.checks), most=6)
        message = f"{judges} do not all check the same thing, yet are compared as judges"
        problems.notice(mixed.location, message, "choose those that do with --judges")


IMPORTER = Importer(json=ExportForm(is_row, read_promptfoo))
