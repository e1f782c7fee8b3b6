"""A suite's folder, read into its cases and every entrant's answers."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from site_builder.auditors import Auditors
from site_builder.core.documents import find_document, read_document
from site_builder.core.problems import ContentError, Location, Problems
from site_builder.records import RUNS, Request
from site_builder.rubrics import Rubric
from site_builder.studies.suites.entrants import Entrants
from site_builder.studies.suites.entries import Entry
from site_builder.studies.suites.handed_in import ANSWERS, answer_files, is_run, likeness, read_entry
from site_builder.studies.suites.suite import Suite, SuiteFile, read_suite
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
    entries: tuple[Entry, ...]
    reference: Entry | None
    reference_at: Location
    requests: tuple[Request, ...]

    @property
    def budget_usd(self) -> Decimal | None:
        return self.suite.file.budget_usd


def requests(study: Study) -> list[Request]:
    return list(study.requests)


def load(folder: Path, context: Context, rubrics: Mapping[str, Rubric]) -> Study:
    """Rubric auditors are run here, because only running a rule can show that it misuses a value."""
    problems, suite, entries, listed = Problems(), None, dict[str, Entry](), list[str]()
    files = list(answer_files(folder, context.problems))
    with problems.collect():
        document = read_document(_suite_file(folder, context.problems), context.problems)
        suite = read_suite(document, context.problems)
        listed = _listed(suite.file, [path.stem for path in files], context.auditors)
        entrants = Entrants(folder, document, suite, context, rubrics)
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
    if name is None or (name in handed_in and not is_run(name, auditors)):
        return list(dict.fromkeys(file.auditors))
    return list(dict.fromkeys([name, *file.auditors]))


def _handed_in(
    files: Iterable[Path], suite: Suite | None, listed: Collection[str], context: Context, problems: Problems
) -> dict[str, Entry]:
    entries, places = {}, dict[str, Location]()
    for path in files:
        with problems.collect():
            entries[path.stem] = read_entry(path, suite, listed, context)
            first = places.setdefault(likeness(path.stem), place := Location.of(path))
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
