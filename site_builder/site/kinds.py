"""Finds the pages of a study. Each kind in `project.kinds` has a package of the same name in `site`."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any, Protocol, cast

from site_builder.site.page import File, Fragment, Page
from site_builder.studies.summary import StudyResult


class KindPages(Protocol):
    """The functions that each kind's package in `site` exports."""

    def pages(self, result: Any, /) -> Iterable[Page | File]: ...

    def auditor_section(self, result: Any, auditor_id: str, /) -> Fragment | None: ...


def study_pages(study: StudyResult) -> Iterable[Page | File]:
    return _package(study).pages(study)


def printed_pages(criteria: Sequence[StudyResult], *, brief: bool) -> list[Page]:
    """A study's pages for print, starting with its brief. Empty if its kind has no separate print layout."""
    own = getattr(_package(criteria[0]), "printed_pages", None)
    return list(own(criteria, brief=brief)) if own else []


def auditor_section(study: StudyResult, auditor_id: str) -> Fragment | None:
    """The study's section on one auditor's page, if the auditor took part."""
    return _package(study).auditor_section(study, auditor_id)


def _package(study: StudyResult) -> KindPages:
    return cast("KindPages", import_module(f"site_builder.site.{study.summary.kind}"))
