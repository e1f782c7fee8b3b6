"""The auditors that a suite lists: rubrics are run here, and live ones are looked up in the records."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from site_builder.auditors import Auditors, Chat
from site_builder.core.documents import Document
from site_builder.core.problems import ContentError, Location, Problem, Problems, quoted, suggest
from site_builder.records import Request, read_records
from site_builder.rubrics import Memo, Rubric, Subject, Unscorable, audit, rubric_ids
from site_builder.studies.suites.asking import make_requests, recorded_entry
from site_builder.studies.suites.entries import Answer, Entry
from site_builder.studies.suites.suite import Case, Suite
from site_builder.studies.summary import Context


class Entrants:
    """The auditors that a suite lists, with the rubric that it tests and what `run` is to ask."""

    def __init__(
        self, folder: Path, document: Document, suite: Suite, context: Context, rubrics: Mapping[str, Rubric]
    ) -> None:
        self._folder = folder
        self._document = document
        self._suite = suite
        self._context = context
        self._rubrics = rubrics
        self._memo = Memo()
        self.rubric: Rubric | None = None
        self.requests: list[Request] = []

    def entries(self, listed: Sequence[str]) -> dict[str, Entry]:
        problems, file, auditors = Problems(), self._suite.file, self._context.auditors
        entries, live = dict[str, Entry](), [name for name in listed if auditors.is_live(name)]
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
        return entries | {name: recorded_entry(name, self.requests, records, auditors) for name in live}

    def _note_untold_models(self) -> None:
        untold = (request.auditor for request in self.requests if not request.prompt and not request.guidance)
        if any(isinstance(self._context.auditors.connection(name), Chat) for name in untold):
            message = "a chat model is listed, but is told nothing of its task"
            self._context.problems.notice(
                self._document.at("auditors"), message, "add a 'prompt' or a 'rubric'"
            )

    def _computed(self, name: str) -> Entry:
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
        return Entry(auditors.identity(name), "computed", answers, rubric=rubric)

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


def _audited(rubric: Rubric, cases: tuple[Case, ...], memo: Memo) -> Iterator[tuple[str, Answer]]:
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
