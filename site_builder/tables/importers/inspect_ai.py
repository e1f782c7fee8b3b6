"""Reads Inspect AI logs. A log has a sample for each item and epoch, with one vote for each scorer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from site_builder.core.phrasing import counted
from site_builder.core.problems import ContentError, Location, Problems
from site_builder.tables.formats.archive import Archive, damaged
from site_builder.tables.formats.json import JsonFile, Record, parse_value
from site_builder.tables.importers.assessments import Assessment, given_of
from site_builder.tables.importers.base import (
    ExportForm,
    Importer,
    amount,
    dig,
    entries,
    mapping,
    text,
    texts,
)
from site_builder.tables.model import Given, Item, Remark, Tested, Vote

_HEADERS = ("header.json", "_journal/start.json")
_NO_GRADE = "Grade not found"
# The reasons that blame the scorer. The others blame the tested system, whose grade stands.
_FAILURES = ("grader_failed", "scoring_failed")
# The reasons of an operator's decision on how to count a sample, which is no verdict on it.
_DECISIONS = ("excluded", "zeroed")
_UNCHANGED = "UNCHANGED"


def is_log(record: Record) -> bool:
    sample = record.keys == ("samples",) and {"id", "epoch"} <= mapping(record.value).keys()
    return sample or record.keys in (("eval", "task_id"), ("eval", "run_id"))


def read_json_log(file: JsonFile, problems: Problems) -> Given:
    records, start = file.records(), file.start
    log = _Log(start, problems)
    for record in records:
        if record.keys == ("samples",):
            log.add(record.value, start.at(record.line))
        elif record.keys == ("eval", "scorers"):
            log.scorers.append(record.value)
        elif record.keys == ("eval", "task"):
            log.task = text(record.value)
        elif record.keys == ("eval", "model"):
            log.model = text(record.value)
    return log.given()


def is_eval_log(archive: Archive) -> bool:
    return any(name in archive.sizes for name in _HEADERS)


def read_eval_log(archive: Archive, problems: Problems) -> Given:
    def value(name: str) -> Any:
        try:
            return parse_value(archive.read(name).decode(), archive.start)
        except UnicodeDecodeError:
            raise damaged(archive.start) from None

    header = next(name for name in _HEADERS if name in archive.sizes)
    spec, log = mapping(value(header), "eval"), _Log(archive.start, problems)
    log.scorers, log.task, log.model = entries(spec, "scorers"), text(spec, "task"), text(spec, "model")
    # A sample that was run again is written again under the same name, and the archive gives the last.
    for name in archive.sizes:
        if name.startswith("samples/") and name.endswith(".json"):
            log.add(value(name), archive.start)
    return log.given()


@dataclass(frozen=True)
class _Call:
    model: str
    cost_usd: float | None
    seconds: float | None


@dataclass(frozen=True)
class _Score:
    """One scorer's result for one sample.

    It is converted to votes only after the whole log is read, when the type of scorer is known.
    """

    vote: Vote
    value: Any
    panel: dict[str, Any]
    calls: list[_Call]


class _Log:
    """Collects a log's samples, and converts them to votes and items."""

    def __init__(self, start: Location, problems: Problems) -> None:
        self.scorers: list[Any] = []
        self.task = self.model = ""
        self._start = start
        self._problems = problems
        self._scores: list[_Score] = []
        self._edits: list[Assessment] = []
        self._items: dict[str, tuple[float, Item]] = {}
        self._unscored: list[Location] = []

    def add(self, sample: Any, location: Location) -> None:
        item, epoch = text(sample, "id"), amount(sample, "epoch") or 1
        if not item:
            raise ContentError.at(location, "this sample has no id", "export the log again")
        calls, scores = _calls_by_scorer(entries(sample, "events")), dict(mapping(sample, "scores"))
        # A scorer that raises ends its sample, and leaves a span but no score.
        if dig(sample, "error") and calls:
            scores.setdefault(list(calls)[-1], {"explanation": "The scorer gave an error."})
        if not scores or dig(sample, "invalidation"):
            self._unscored.append(location)
            return
        for name, edited in scores.items():
            vote = Vote(location, item, name, None, run=int(epoch))
            score, edits = _history(edited)
            self._edits += _edit_votes(vote, score, edits)
            if score is not None:
                why = _resolved(text(score, "explanation"), sample)
                reason = text(score, "reason") or text(score, "metadata", "unscored_reason")
                value = None if reason in _FAILURES or why.startswith(_NO_GRADE) else dig(score, "value")
                panel = mapping(score, "metadata", "panel")
                self._scores.append(_Score(replace(vote, rationale=why), value, panel, calls.get(name, [])))
        if item not in self._items or epoch < self._items[item][0]:
            self._items[item] = epoch, Item(location, item, text=_item_text(sample))

    def given(self) -> Given:
        if not (self._scores or self._edits):
            hint = "score it with `inspect score`, and do not run with --no-log-samples"
            raise ContentError.at(self._start, "this Inspect log holds no scored sample", hint)
        if self._unscored:
            message = f"left out, as invalidated or never scored: {counted(len(self._unscored), 'sample')}"
            self._problems.notice(self._unscored[0], message)
        members, criteria = self._panel_members(), self._criteria()
        assessments = []
        for score in self._scores:
            name = score.vote.judge
            votes = _panel_votes(score, members[name]) if name in members else _votes(score, criteria[name])
            assessments += [Assessment(vote, "model" if score.calls else None) for vote in votes]
        said = (
            "Read as an Inspect AI log: each scorer is a judge, each epoch a run, "
            "and a grade that could not be read a failed vote."
        )
        remarks = [
            Remark(said),
            *[Remark("The members of a grading panel are judges, and its majority is not.")] * bool(members),
        ]
        items = [item for _, item in self._items.values()]
        given = given_of([*assessments, *self._edits], items, remarks)
        return replace(
            given,
            repeats_rerun_system=True,
            tested=" / ".join(filter(None, (self.task, self.model))),
            answers={item.id: Tested(item.id, self.model, task=self.task) for item in items if self.model},
        )

    def _criteria(self) -> dict[str, dict[str, None]]:
        """The keys of each scorer whose scores are mappings."""
        keys: dict[str, dict[str, None]] = {}
        for score in self._scores:
            keys.setdefault(score.vote.judge, {}).update(dict.fromkeys(mapping(score.value)))
        return keys

    def _panel_members(self) -> dict[str, list[tuple[str, str]]]:
        """Map each panel scorer to its members as (judge name, model). The model is "" if not unique."""
        sizes: dict[str, int] = {}
        for score in self._scores:
            if votes := entries(score.panel, "votes"):
                sizes[score.vote.judge] = max(len(votes), sizes.get(score.vote.judge, 0))
        declared = _declared_models(self.scorers)
        models = {
            name: declared[name] if len(declared.get(name, ())) == size else [""] * size
            for name, size in sizes.items()
        }
        counts = Counter(model for panel in models.values() for model in panel)
        return {
            name: [
                (
                    model if model and counts[model] == 1 else f"{name} {index}",
                    model if panel.count(model) == 1 else "",
                )
                for index, model in enumerate(panel, 1)
            ]
            for name, panel in models.items()
        }


def _history(score: Any) -> tuple[Any, list[Any]]:
    """The scorer's original score (None if an edit created the score), and the list of later edits.

    On the first edit, Inspect copies the original into `history`, with every field set and no provenance.
    """
    history = entries(score, "history")
    if not history:
        return mapping(score), []
    first = history[0]
    partial = any(dig(first, name) == _UNCHANGED for name in ("value", "answer", "explanation", "metadata"))
    added = dig(first, "provenance") or partial or len(history) == 1
    return (None, history) if added else (mapping(first), history[1:])


def _edit_votes(vote: Vote, original: Any, edits: Sequence[Any]) -> list[Assessment]:
    """Turn people's edits of a score into votes, keeping each person's last value.

    If the score is a mapping, a person gets one vote for each key that they changed.
    """
    found: dict[tuple[str, str], Assessment] = {}
    before = dig(original, "value")
    for index, edit in enumerate(edits):
        value, author = dig(edit, "value"), text(edit, "provenance", "author")
        if value == _UNCHANGED or text(edit, "reason") in _DECISIONS:
            continue
        why = text(edit, "provenance", "reason") or text(edit, "explanation").replace(_UNCHANGED, "")
        for key, label in value.items() if isinstance(value, dict) else [("", value)]:
            if text(label) and not (key and label == dig(before, key)):
                earlier = found.get((author, key))
                overrides = earlier.overrides if earlier else original is not None or index > 0
                own = replace(vote, label=text(label), criterion=key, rationale=why)
                found[author, key] = Assessment(own, "human", author, overrides)
        before = value
    return list(found.values())


def _declared_models(scorers: Sequence[Any]) -> dict[str, list[str]]:
    """Map each scorer's key in `scores` to its models. A second scorer named `match` has the key `match1`."""
    found, counts = {}, Counter[str]()
    for scorer in scorers:
        name = text(scorer, "name").rpartition("/")[2]
        models = entries(scorer, "options", "model")
        found[f"{name}{counts[name] or ''}"] = [
            model if isinstance(model, str) else text(model, "model") for model in models
        ]
        counts[name] += 1
    return found


def _votes(score: _Score, criteria: Iterable[str]) -> Iterator[Vote]:
    vote = _with_spend(score.vote, score.calls)
    if isinstance(score.value, dict):
        yield from (replace(vote, criterion=key, label=text(value)) for key, value in score.value.items())
    elif score.value is None and criteria:
        yield from (replace(vote, criterion=key) for key in criteria)
    else:
        yield replace(vote, label=text(score.value))


def _panel_votes(score: _Score, members: Sequence[tuple[str, str]]) -> Iterator[Vote]:
    labels = entries(score.panel, "votes")
    reasons = {
        text(failure, "index"): text(failure, "explanation") for failure in entries(score.panel, "failures")
    }
    for index, (judge, model) in enumerate(members):
        vote = _with_spend(score.vote, [call for call in score.calls if model and call.model == model])
        label = text(labels[index]) if index < len(labels) else None
        yield replace(vote, judge=judge, label=label, rationale=reasons.get(str(index), ""))


def _with_spend(vote: Vote, calls: Sequence[_Call]) -> Vote:
    def total(amounts: list[float | None]) -> float | None:
        return sum(filter(None, amounts)) if amounts and None not in amounts else None

    seconds = total([call.seconds for call in calls])
    latency = None if seconds is None else seconds * 1000
    return replace(vote, cost_usd=total([call.cost_usd for call in calls]), latency_ms=latency)


def _calls_by_scorer(events: Sequence[Any]) -> dict[str, list[_Call]]:
    """Group model calls by the scorer whose span (in older logs, whose begin and end steps) encloses them."""
    calls: dict[str, list[_Call]] = {}
    scorer_of: dict[str, str] = {}
    stepping = ""
    for event in events:
        kind, is_scorer, name = text(event, "event"), text(event, "type") == "scorer", text(event, "name")
        if kind == "span_begin":
            if scorer := scorer_of.get(text(event, "parent_id")) or name * is_scorer:
                scorer_of[text(event, "id")] = scorer
                calls.setdefault(scorer, [])
        elif kind == "step" and is_scorer:
            stepping = name if text(event, "action") == "begin" else ""
            calls.setdefault(name, [])
        elif kind == "model" and (scorer := scorer_of.get(text(event, "span_id")) or stepping):
            seconds = amount(event, "working_time") or amount(event, "output", "time")
            calls[scorer].append(
                _Call(text(event, "model"), amount(event, "output", "usage", "total_cost"), seconds)
            )
    return calls


def _item_text(sample: Any) -> dict[str, str]:
    messages = entries(sample, "input")
    asked = _content(dig(messages[-1], "content")) if messages else text(sample, "input")
    choices = entries(sample, "output", "choices")
    answered = text(sample, "output", "completion") or (
        _content(dig(choices[0], "message", "content")) if choices else ""
    )
    fields = {
        "input": asked,
        "output": answered,
        "target": text(sample, "target"),
        **texts(mapping(sample, "metadata")),
    }
    return {name: _resolved(value, sample) for name, value in fields.items()}


def _content(content: Any) -> str:
    return (
        "\n".join(filter(None, (text(part, "text") for part in content)))
        if isinstance(content, list)
        else text(content)
    )


def _resolved(value: str, sample: Any) -> str:
    """The text that an `attachment://` reference points to; any other text unchanged."""
    key = value.removeprefix("attachment://")
    return text(sample, "attachments", key) if key != value else value


IMPORTER = Importer(
    json=ExportForm(is_log, read_json_log),
    archive=ExportForm(is_eval_log, read_eval_log),
    mixes_verdicts=True,
)
