"""Load a suite's folder: its cases, and every entrant's computed, recorded or self-reported answers."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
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
_SUITE_SUFFIX = re.compile(r"(?:\s+conformance)?\s+suite$", re.IGNORECASE)
_DATA_SUFFIXES = (".jsonl", ".json", ".yaml", ".yml", ".csv")


@dataclass(frozen=True)
class LoadedSuite:
    """A loaded suite with its entrants' answers.

    `standard` is the name and version used in the conformance claim. `reference` is the reference auditor's
    item in `submissions`.
    """

    id: str
    suite: Suite
    publish: Publish
    standard: str
    rubric: Rubric | None
    submissions: tuple[Submission, ...]
    reference: Submission | None
    reference_location: Location
    requests: tuple[Request, ...]

    @property
    def budget_usd(self) -> Decimal | None:
        return self.suite.file.budget_usd


def requests(study: LoadedSuite) -> list[Request]:
    return list(study.requests)


def load(folder: Path, context: Context, rubrics: Mapping[str, Rubric]) -> LoadedSuite:
    """Load a suite. Rubric auditors are run here, since type errors in a rule appear only when it runs."""
    problems, suite, submissions, listed = Problems(), None, dict[str, Submission](), list[str]()
    files = list(answer_files(folder, context.problems))
    with problems.collect():
        document = read_document(_suite_file(folder, context.problems), context.problems)
        suite = read_suite(document, context.problems)
        listed = _auditors_to_run(suite.file, [path.stem for path in files], context.auditors)
        listed_auditors = _ListedAuditors(folder, document, suite, context, rubrics)
        submissions = listed_auditors.submissions(listed)
    submissions |= _self_reported(files, suite, listed, context, problems)
    problems.raise_errors()
    assert suite is not None
    file = suite.file
    return LoadedSuite(
        id=folder.name,
        suite=suite,
        publish=context.publish(file.publish),
        standard=_standard_name(folder.name, file, listed_auditors.rubric),
        rubric=listed_auditors.rubric,
        submissions=tuple(submissions.values()),
        reference=None if file.reference is None else submissions[file.reference],
        reference_location=document.at("reference"),
        requests=tuple(listed_auditors.requests),
    )


def _suite_file(folder: Path, problems: Problems) -> Path:
    found = find_document(folder, "suite")
    if found is None:
        raise ContentError.at(Location.of(folder / "suite.yaml"), "the suite's file is missing", "add it")
    for path in sorted(folder.glob("[!.]*")):
        looks_like_data = path.suffix.lower() in _DATA_SUFFIXES or any(path.glob("*.jsonl"))
        if looks_like_data and path.name not in (found.name, ANSWERS, RUNS):
            problems.warn(Location.of(path), "this is not read", "answers go in answers/<auditor>.jsonl")
    return found


def _auditors_to_run(file: SuiteFile, self_reported: Collection[str], auditors: Auditors) -> list[str]:
    """The suite's listed auditors, plus its reference auditor unless that has only self-reported answers."""
    name = file.reference
    if name is None or (name in self_reported and not is_runnable(name, auditors)):
        return list(dict.fromkeys(file.auditors))
    return list(dict.fromkeys([name, *file.auditors]))


def _self_reported(
    files: Iterable[Path], suite: Suite | None, listed: Collection[str], context: Context, problems: Problems
) -> dict[str, Submission]:
    submissions, locations = {}, dict[str, Location]()
    for path in files:
        with problems.collect():
            submissions[path.stem] = read_submission(path, suite, listed, context)
            first = locations.setdefault(name_key(path.stem), location := Location.of(path))
            if first != location:
                problems.error(location, f"this entrant's name reads like that of {first.file}", "rename one")
    # One anonymous auditor may hand in a file under their key and another under their name.
    for name, identity in context.auditors.identities(filter(context.auditors.hides, submissions)).items():
        submissions[name] = replace(submissions[name], auditor=identity)
    return submissions


def _standard_name(suite_id: str, file: SuiteFile, rubric: Rubric | None) -> str:
    """The name and version of the standard, for the conformance claim.

    Uses the first available of: the file's `standard`, a claim quoted in its `purpose`, the rubric's name,
    and the suite's title.
    """
    if file.standard:
        return file.standard
    if stated := _CLAIM.search(file.purpose):
        return stated[1]
    name = rubric.name if rubric else _SUITE_SUFFIX.sub("", file.title or file.name or suite_id)
    version = file.rubric_version_tested or (rubric.version if rubric else file.version)
    return f"{name} {'v' if version[0].isdigit() else ''}{version}" if version else name


class _ListedAuditors:
    """Collects the answers of the auditors that a suite lists: runs rubrics and reads live records.

    Calling `submissions` also sets `rubric` (the rubric under test) and `requests` (the calls for `run`).
    """

    def __init__(
        self, folder: Path, document: Document, suite: Suite, context: Context, rubrics: Mapping[str, Rubric]
    ) -> None:
        self._folder = folder
        self._document = document
        self._suite = suite
        self._context = context
        self._rubrics = rubrics
        self._cache = RuleCache()
        self.rubric: Rubric | None = None
        self.requests: list[Request] = []

    def submissions(self, listed: Sequence[str]) -> dict[str, Submission]:
        problems, file, auditors = Problems(), self._suite.file, self._context.auditors
        submissions, live = dict[str, Submission](), [name for name in listed if auditors.is_live(name)]
        for name in listed:
            with problems.collect():
                if name not in live:
                    submissions[name] = self._computed(name)
        with problems.collect():
            if file.rubric is not None:
                self.rubric = self._named_rubric(file.rubric, self._document.at("rubric"))
            elif file.reference in submissions:
                self.rubric = submissions[file.reference].rubric
        with problems.collect():
            self.requests = make_requests(
                self._suite, self.rubric, live, auditors, self._document.at("prompt")
            )
        self._notice_missing_instructions()
        records = read_records(self._folder, auditors, self._context.problems)
        problems.raise_errors()
        return submissions | {
            name: recorded_submission(name, self.requests, records, auditors) for name in live
        }

    def _notice_missing_instructions(self) -> None:
        uninstructed = (
            request.auditor for request in self.requests if not request.prompt and not request.guidance
        )
        if any(isinstance(self._context.auditors.connection(name), Chat) for name in uninstructed):
            message = "a chat model is listed, but is told nothing of its task"
            self._context.problems.notice(
                self._document.at("auditors"), message, "add a 'prompt' or a 'rubric'"
            )

    def _computed(self, name: str) -> Submission:
        auditors, file = self._context.auditors, self._suite.file
        path = ("reference",) if name == file.reference else ("auditors", file.auditors.index(name))
        location = self._document.at(*path)
        if name not in auditors.listed:
            hint = suggest(name, auditors.listed) if auditors.listed else "add it there"
            raise ContentError.at(location, f"auditors.yaml has no {quoted(name)}", hint)
        rubric_id, auditor_location = auditors.listed[name].rubric, auditors.locations.get(name, location)
        if rubric_id is None:
            self._raise_reported(auditor_location.file)
            hint = (
                "give it a rubric, chat, command or http in auditors.yaml; handed-in answers need no listing"
            )
            raise ContentError.at(location, f"nothing says how to run {quoted(name)}", hint)
        rubric = self._named_rubric(rubric_id, auditor_location)
        answers = dict(_rubric_answers(rubric, self._suite.cases, self._cache))
        return Submission(auditors.identity(name), "computed", answers, rubric=rubric)

    def _named_rubric(self, rubric_id: str, location: Location) -> Rubric:
        if rubric_id in self._rubrics:
            return self._rubrics[rubric_id]
        folder = self._folder.parent.parent / "rubrics"
        if rubric_id in (known := rubric_ids(folder)):
            self._raise_reported(f"{Location.of(folder).file}/")
        raise ContentError(_no_rubric(rubric_id, location, known))

    def _raise_reported(self, path: str) -> None:
        """Re-raise any errors already reported under `path`, to avoid a second error for one cause."""
        errors = self._context.problems.errors
        if found := [error for error in errors if error.location and error.location.file.startswith(path)]:
            raise ContentError(*found)


def _rubric_answers(
    rubric: Rubric, cases: tuple[Case, ...], cache: RuleCache
) -> Iterator[tuple[str, Answer]]:
    for case in cases:
        try:
            audited = audit(rubric, Subject(rubric, case.input, cache))
            yield case.id, Answer(audited.output, audit=audited)
        except Unscorable as error:
            yield (
                case.id,
                Answer(errored=True, reason="the rubric cannot score this input", detail=str(error)),
            )


def check_rubric_auditors(auditors: Auditors, rubrics_folder: Path, problems: Problems) -> None:
    """Check that every `rubric` in `auditors.yaml` exists, even for auditors that are in no suite."""
    known = rubric_ids(rubrics_folder)
    for name, entry in auditors.listed.items():
        if entry.rubric is not None and entry.rubric not in known:
            problems.add(_no_rubric(entry.rubric, auditors.locations.get(name), known))


def _no_rubric(rubric_id: str, location: Location | None, known: Iterable[str]) -> Problem:
    return Problem(location, f"there is no rubric {quoted(rubric_id)}", suggest(rubric_id, known))
