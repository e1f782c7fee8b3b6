"""Formats a wrong answer and its expected value. For long values, only the part that differs is shown."""

from collections.abc import Iterator, Sequence
from typing import Any

from site_builder.core.documents import dump_json
from site_builder.site.suites.wording import MAX_VALUE, from_word_at, shortened, shown
from site_builder.studies.suites import CaseResult
from site_builder.studies.suites.expectations import Equal, comparable

_CONTEXT = 40
_ABSENT = object()


def contrast(case: CaseResult, field: str, answer: Any) -> tuple[str, str]:
    """The (given, expected) texts for a wrongly answered field, each shortened to fit a table cell."""
    given, wanted = dump_json(answer), case.expected(field)
    unmet = (e for e in case.expectations if e.field == field and not e.met_by(answer))
    if max(len(given), len(wanted)) <= MAX_VALUE or not isinstance(expected := next(unmet, None), Equal):
        return shortened(given, MAX_VALUE), shortened(wanted, MAX_VALUE)
    if expected.tolerance.any_order and isinstance(answer, list) and isinstance(expected.value, list):
        extra, lacking = _only_in(answer, expected.value), _only_in(expected.value, answer)
        return _list_with(extra, lacking), _list_with(lacking, extra)
    place, ours, theirs = _first_difference(answer, expected.value)
    start = max(_common_start(_text(ours), _text(theirs)) - _CONTEXT, 0)
    at = f" at {shortened(place, MAX_VALUE)}" if place else ""
    given, wanted = (shortened(from_word_at(_text(part), start), MAX_VALUE) for part in (ours, theirs))
    return given + at, wanted


def _first_difference(answer: Any, expected: Any) -> tuple[str, Any, Any]:
    """The path to the first innermost values that differ, such as `[2]["name"]`, and those values."""
    for key, ours, theirs in _members(answer, expected):
        if comparable(ours) != comparable(theirs):
            place, ours, theirs = _first_difference(ours, theirs)
            return f"[{dump_json(key)}]{place}", ours, theirs
    return "", answer, expected


def _members(answer: Any, expected: Any) -> Iterator[tuple[str | int, Any, Any]]:
    if isinstance(answer, list) and isinstance(expected, list):
        answer, expected = dict(enumerate(answer)), dict(enumerate(expected))
    if isinstance(answer, dict) and isinstance(expected, dict):
        for key in expected | answer:
            yield key, answer.get(key, _ABSENT), expected.get(key, _ABSENT)


def _text(value: Any) -> str:
    return "nothing" if value is _ABSENT else dump_json(value)


def _common_start(first: str, second: str) -> int:
    differing = (index for index, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))


def _only_in(these: Sequence[Any], those: Sequence[Any]) -> list[Any]:
    others = set(map(comparable, those))
    return [each for each in these if comparable(each) not in others]


def _list_with(present: list[Any], absent: list[Any]) -> str:
    return f"a list with {shown(present)}" if present else f"a list without {shown(absent)}"
