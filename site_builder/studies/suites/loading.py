"""A suite's folder, read into its cases and every entrant's answers."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from site_builder.auditors import Auditors, Chat
from site_builder.core.documents import Document, find_document, read_document
from site_builder.core.problems import ContentError, Location, Problem, Problems, quoted, suggest
from site_builder.records import RUNS, Request, read_records
from site_builder.rubrics import Rubric, RuleCache, Subject, Unscorable, audit, rubric_ids
from site_builder.studies.suites.definition import Case, Suite, SuiteFile, read_suite
from site_builder.studies.suites.live import make_requests, recorded_submission
from site_builder.studies.suites.submissions import (
    ANSWERS,
    Answer,
    Submission,
    answer_files,
    is_runnable,
    name_key,
    read_submission,
)
from site_builder.studies.summary import Context, Publish

_CLAIM = re.compile(r"Tested against (\S.{0,79}?) conformance suite")
_CALLED_A_SUITE = re.compile(r"(?:\s+conformance)?\s+suite$", re.IGNORECASE)
_LIKE_INPUT = (".jsonl", ".json", ".yaml", ".yml", ".csv")


@dataclass(frozen=True)
class Study:
    """`standard` is the rubric and version that a claim names. `reference` is one of the `entries`."""

    id: str
    suite: Suite
    publish: Publish
    standard: str
    rubric: Rubric | None
    entries: tuple[Submission, ...]
    reference: Submission | None
    reference_at: Location
    requests: tuple[Request, ...]

    @property
    def budget_usd(self) -> Decimal | None:
        return self.suite.file.budget_usd


def requests(study: Study) -> list[Request]:
    return list(study.requests)


def load(folder: Path, context: Context, rubrics: Mapping[str, Rubric]) -> Study:
    """Rubric auditors are run here, because only running a rule can show that it misuses a value."""
    problems, suite, entries, listed = Problems(), None, dict[str, Submission](), list[str]()
    files = list(answer_files(folder, context.problems))
    with problems.collect():
        document = read_document(_suite_file(folder, context.problems), context.problems)
        suite = read_suite(document, context.problems)
        listed = _listed(suite.file, [path.stem for path in files], context.auditors)
        entrants = _ListedAuditors(folder, document, suite, context, rubrics)
        entries = entrants.entries(listed)
    entries |= _handed_in(files, suite, listed, context, problems)
    problems.raise_errors()
    assert suite is not None
    file = suite.file
    return Study(
        id=folder.name,
        suite=suite,
        publish=context.publish(file.publish),
        standard=_standard(folder.name, file, entrants.rubric),
        rubric=entrants.rubric,
        entries=tuple(entries.values()),
        reference=None if file.reference is None else entries[file.reference],
        reference_at=document.at("reference"),
        requests=tuple(entrants.requests),
    )


def _suite_file(folder: Path, problems: Problems) -> Path:
    found = find_document(folder, "suite")
    if found is None:
        raise ContentError.at(Location.of(folder / "suite.yaml"), "the suite's file is missing", "add it")
    for path in sorted(folder.glob("[!.]*")):
        like_input = path.suffix.lower() in _LIKE_INPUT or any(path.glob("*.jsonl"))
        if like_input and path.name not in (found.name, ANSWERS, RUNS):
            problems.warn(Location.of(path), "this is not read", "answers go in answers/<auditor>.jsonl")
    return found


def _listed(file: SuiteFile, handed_in: Collection[str], auditors: Auditors) -> list[str]:
    """The auditors to run. The reference is one, unless nothing can run it and its answers are handed in."""
    name = file.reference
    if name is None or (name in handed_in and not is_runnable(name, auditors)):
        return list(dict.fromkeys(file.auditors))
    return list(dict.fromkeys([name, *file.auditors]))


def _handed_in(
    files: Iterable[Path], suite: Suite | None, listed: Collection[str], context: Context, problems: Problems
) -> dict[str, Submission]:
    entries, places = {}, dict[str, Location]()
    for path in files:
        with problems.collect():
            entries[path.stem] = read_submission(path, suite, listed, context)
            first = places.setdefault(name_key(path.stem), place := Location.of(path))
            if first != place:
                problems.error(place, f"this entrant's name reads like that of {first.file}", "rename one")
    return entries


def _standard(suite_id: str, file: SuiteFile, rubric: Rubric | None) -> str:
    """The keeper's own words where there are any; else the rubric's name and version; else the suite's."""
    if file.standard:
        return file.standard
    if stated := _CLAIM.search(file.purpose):
        return stated[1]
    name = rubric.name if rubric else _CALLED_A_SUITE.sub("", file.title or file.name or suite_id)
    version = file.rubric_version_tested or (rubric.version if rubric else file.version)
    return f"{name} {'v' if version[0].isdigit() else ''}{version}" if version else name


class _ListedAuditors:
    """The auditors that a suite lists, with the rubric that it tests and what `run` is to ask."""

    def __init__(
        self, folder: Path, document: Document, suite: Suite, context: Context, rubrics: Mapping[str, Rubric]
    ) -> None:
        self._folder = folder
        self._document = document
        self._suite = suite
        self._context = context
        self._rubrics = rubrics
        self._memo = RuleCache()
        self.rubric: Rubric | None = None
        self.requests: list[Request] = []

    def entries(self, listed: Sequence[str]) -> dict[str, Submission]:
        problems, file, auditors = Problems(), self._suite.file, self._context.auditors
        entries, live = dict[str, Submission](), [name for name in listed if auditors.is_live(name)]
        for name in listed:
            with problems.collect():
                if name not in live:
                    entries[name] = self._computed(name)
        with problems.collect():
            if file.rubric is not None:
                self.rubric = self._named_rubric(file.rubric, self._document.at("rubric"))
            elif file.reference in entries:
                self.rubric = entries[file.reference].rubric
        with problems.collect():
            self.requests = make_requests(
                self._suite, self.rubric, live, auditors, self._document.at("prompt")
            )
        self._note_untold_models()
        records = read_records(self._folder, auditors, self._context.problems)
        problems.raise_errors()
        return entries | {name: recorded_submission(name, self.requests, records, auditors) for name in live}

    def _note_untold_models(self) -> None:
        untold = (request.auditor for request in self.requests if not request.prompt and not request.guidance)
        if any(isinstance(self._context.auditors.connection(name), Chat) for name in untold):
            message = "a chat model is listed, but is told nothing of its task"
            self._context.problems.notice(
                self._document.at("auditors"), message, "add a 'prompt' or a 'rubric'"
            )

    def _computed(self, name: str) -> Submission:
        auditors, file = self._context.auditors, self._suite.file
        path = ("reference",) if name == file.reference else ("auditors", file.auditors.index(name))
        place = self._document.at(*path)
        if name not in auditors.listed:
            hint = suggest(name, auditors.listed) if auditors.listed else "add it there"
            raise ContentError.at(place, f"auditors.yaml has no {quoted(name)}", hint)
        rubric_id, entry_at = auditors.listed[name].rubric, auditors.locations.get(name, place)
        if rubric_id is None:
            self._raise_reported(entry_at.file)
            hint = (
                "give it a rubric, chat, command or http in auditors.yaml; handed-in answers need no listing"
            )
            raise ContentError.at(place, f"nothing says how to run {quoted(name)}", hint)
        rubric = self._named_rubric(rubric_id, entry_at)
        answers = dict(_audited(rubric, self._suite.cases, self._memo))
        return Submission(auditors.identity(name), "computed", answers, rubric=rubric)

    def _named_rubric(self, rubric_id: str, place: Location) -> Rubric:
        if rubric_id in self._rubrics:
            return self._rubrics[rubric_id]
        folder = self._folder.parent.parent / "rubrics"
        if rubric_id in (known := rubric_ids(folder)):
            self._raise_reported(f"{Location.of(folder).file}/")
        raise ContentError(_no_rubric(rubric_id, place, known))

    def _raise_reported(self, path: str) -> None:
        """Where the cause has been reported from `path`, fail with those very problems, and add none."""
        errors = self._context.problems.errors
        if found := [error for error in errors if error.location and error.location.file.startswith(path)]:
            raise ContentError(*found)


def _audited(rubric: Rubric, cases: tuple[Case, ...], memo: RuleCache) -> Iterator[tuple[str, Answer]]:
    for case in cases:
        try:
            done = audit(rubric, Subject(rubric, case.input, memo))
            yield case.id, Answer(done.output, audit=done)
        except Unscorable as error:
            yield (
                case.id,
                Answer(errored=True, reason="the rubric cannot score this input", detail=str(error)),
            )


def check_rubric_auditors(auditors: Auditors, rubrics_folder: Path, problems: Problems) -> None:
    """Each `rubric` in `auditors.yaml` names a file, whether or not a suite lists its auditor."""
    known = rubric_ids(rubrics_folder)
    for name, entry in auditors.listed.items():
        if entry.rubric is not None and entry.rubric not in known:
            problems.add(_no_rubric(entry.rubric, auditors.locations.get(name), known))


def _no_rubric(rubric_id: str, place: Location | None, known: Iterable[str]) -> Problem:
    return Problem(place, f"there is no rubric {quoted(rubric_id)}", suggest(rubric_id, known))
