"""Which package renders which kind of study."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any

from site_builder.render.page import File, Fragment, Page
from site_builder.studies import StudyResult


def _package(name: str) -> Any:
    try:
        return import_module(f"site_builder.render.{name}")
    except ModuleNotFoundError as error:
        if error.name != f"site_builder.render.{name}":
            raise
        return None


def study_pages(study: StudyResult) -> Iterable[Page | File]:
    return getattr(_package(study.summary.kind), "pages", lambda _: [])(study)


def rubric_pages(rubric: Any) -> Iterable[Page | File]:
    return getattr(_package("rubrics"), "pages", lambda _: [])(rubric)


def auditor_section(study: StudyResult, auditor_id: str) -> Fragment | None:
    return getattr(_package(study.summary.kind), "auditor_section", lambda *_: None)(study, auditor_id)
