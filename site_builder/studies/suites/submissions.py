"""An entrant's answers to a suite, and the reader for self-reported ones in `answers/<auditor>.jsonl`."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from pydantic import model_validator

from site_builder.auditors import Auditors, Identity, Kind
from site_builder.core.documents import (
    Document,
    Model,
    Text,
    is_clutter,
    read_json_lines,
    read_text,
    validate,
)
from site_builder.core.problems import ContentError, Location, Problems, quoted, suggest
from site_builder.records import Usage
from site_builder.rubrics import Audit, Rubric
from site_builder.studies.suites.definition import Suite
from site_builder.studies.summary import Context, Source

ANSWERS = "answers"

_WHITESPACE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_ONE_DOCUMENT = re.compile(r"\s*(\[|\{[ \t]*\n)")


@dataclass(frozen=True)
class Answer:
    """An entrant's output for one case. `output` is None if the answer errored, is stale or is missing.

    `reason` is always safe to publish. `detail`, such as the text of an unusable reply, is published only
    under `publish: evidence`. `audit` is set if a rubric computed the output.
    """

    output: Mapping[str, Any] | None = None
    errored: bool = False
    stale: bool = False
    reason: str = ""
    detail: str = ""
    audit: Audit | None = None


@dataclass(frozen=True)
class Submission:
    """One entrant's answers by case id, whether computed by a rubric, recorded or self-reported.

    `pinned` means that they are tied to a suite version and inputs hash. `stale_because` is non-empty if they
    were given for an earlier state of the suite.
    """

    auditor: Identity
    source: Source
    answers: Mapping[str, Answer]
    pinned: bool = True
    stale_because: str = ""
    rubric: Rubric | None = None
    usage: Usage | None = None


class AnswerHeader(Model):
    """The optional first line of an answers file."""

    suite_version: Text | None = None
    inputs_hash: Text | None = None
    name: Text | None = None
    kind: Kind | None = None
    family: Text | None = None


class AnswerLine(Model):
    id: Text
    output: dict[str, Any] | None = None
    error: Any = None

    @model_validator(mode="after")
    def _check_output_or_error(self) -> Self:
        if (self.output is None) == (self.error is None):
            raise ValueError("an answer has either an 'output' or an 'error'; give one of them")
        return self


def answer_files(folder: Path, problems: Problems) -> Iterator[Path]:
    for path in sorted((folder / ANSWERS).glob("*")):
        if path.suffix.lower() == ".jsonl" and not path.name.startswith(".") and not path.is_dir():
            yield path
        elif not is_clutter(path.name) and path.suffix.lower() != ".md":
            problems.warn(Location.of(path), "this is not read", "hand answers in as answers/<auditor>.jsonl")


def read_submission(
    path: Path, suite: Suite | None, entered: Collection[str], context: Context
) -> Submission:
    """Read an answers file. `entered` names the auditors that the suite lists.

    `suite` is None if the suite file failed to load; only the file's format is checked then.
    """
    problems, header = Problems(), AnswerHeader()
    if _ONE_DOCUMENT.match(read_text(path)):
        message = "this is one JSON document, where JSON Lines are wanted"
        raise ContentError.at(
            Location.of(path), message, "write each answer as one object on a line of its own"
        )
    documents = read_json_lines(path, problems)
    _check_name(path.stem, Location.of(path), entered, context.auditors, problems)
    if documents and _is_header(opening := documents[0]):
        documents = documents[1:]
        with problems.collect():
            header = validate(AnswerHeader, opening)
        if header.name and header.name != path.stem:
            others = [key for key in context.auditors.listed if key != path.stem]
            _check_name(header.name, opening.start, others, context.auditors, problems)
    stale_because = _staleness(header, suite) if suite else ""
    answers = _answers(documents, None if stale_because else suite, problems)
    if not answers and not problems.errors:
        raise ContentError.at(Location.of(path), "there is no answer here", "add a line for each case")
    problems.raise_errors()
    if stale_because:
        answers = dict.fromkeys(answers, Answer(stale=True))
    pinned = header.inputs_hash is not None and (header.suite_version or "") == (suite and suite.file.version)
    identity = _identity(path.stem, header, context.auditors)
    return Submission(identity, "self_reported", answers, pinned or bool(stale_because), stale_because)


def _is_header(document: Document) -> bool:
    """Whether the first line is a header. A line with a nested object is an answer with misspelt keys."""
    line = document.value
    if not isinstance(line, dict) or line.keys() & AnswerLine.model_fields.keys():
        return False
    return not any(isinstance(value, dict) for value in line.values())


def _check_name(
    name: str, location: Location, taken: Collection[str], auditors: Auditors, problems: Problems
) -> None:
    """Reject a self-reported name that matches a listed auditor which is runnable or in `taken`.

    Anyone can copy the expected answers, so a file must not impersonate an auditor that is really run.
    """
    for key, entry in auditors.listed.items():
        is_taken = key in taken or is_runnable(key, auditors)
        if is_taken and name_key(name) in (name_key(key), name_key(entry.name or key)):
            message = f"handed-in answers may not take the name of the listed auditor {quoted(key)}"
            problems.error(location, message, "choose another name")


def is_runnable(key: str, auditors: Auditors) -> bool:
    """Whether the auditor is a rubric or is live, so that its answers need not be self-reported."""
    return auditors.is_live(key) or (key in auditors.listed and auditors.listed[key].rubric is not None)


def name_key(name: str) -> str:
    """Normalise a name so that look-alikes match, ignoring case, width, spaces and invisible characters."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(letter for letter in folded if letter.isprintable() and not letter.isspace())


def _staleness(header: AnswerHeader, suite: Suite) -> str:
    """Say why the header does not match the current suite, or return "" if it does."""
    if header.suite_version not in (None, suite.file.version):
        return f"it answers version {quoted(header.suite_version, 20)} of the suite"
    return "" if header.inputs_hash in (None, suite.inputs_hash) else "the inputs have changed since"


def _answers(documents: list[Document], suite: Suite | None, problems: Problems) -> dict[str, Answer]:
    known = dict.fromkeys(case.id for case in suite.cases) if suite else None
    answers, locations = dict[str, Answer](), dict[str, Location]()
    errored = Answer(errored=True, reason="the entrant reported an error")
    for document in documents:
        with problems.collect():
            line = validate(AnswerLine, document)
            if known and line.id not in known:
                message = f"the suite has no case {quoted(line.id)}"
                raise ContentError.at(document.start, message, suggest(line.id, known))
            if line.id in locations:
                message = f"the case {quoted(line.id)} is already answered at {locations[line.id]}"
                raise ContentError.at(document.start, message, "keep one answer")
            locations[line.id] = document.start
            answers[line.id] = errored if line.output is None else Answer(line.output)
    return answers


def _identity(key: str, header: AnswerHeader, auditors: Auditors) -> Identity:
    """The entrant's identity. Values in `auditors.yaml` take precedence over the file's header."""
    identity, listed = auditors.identity(key), auditors.listed.get(auditors.find(key) or key)
    if auditors.hides(key):
        return identity
    stated = _WHITESPACE.sub(" ", header.name or "").strip()
    name = identity.name if listed and listed.name else stated or identity.name
    return replace(
        identity, name=name, kind=identity.kind or header.kind, family=identity.family or header.family
    )
