"""Which package renders which kind of study."""

from collections.abc import Iterable
from typing import Any, Protocol

from site_builder.site import drills, ensembles, scorings, suites
from site_builder.site.page import File, Fragment, Page
from site_builder.studies.summary import StudyKind, StudyResult


class Pages(Protocol):
    def pages(self, result: Any, /) -> Iterable[Page | File]: ...

    def auditor_section(self, result: Any, auditor_id: str, /) -> Fragment | None: ...


_PACKAGES: dict[StudyKind, Pages] = {
    "ensembles": ensembles,
    "suites": suites,
    "drills": drills,
    "scorings": scorings,
}


def study_pages(study: StudyResult) -> Iterable[Page | File]:
    return _PACKAGES[study.summary.kind].pages(study)


def auditor_section(study: StudyResult, auditor_id: str) -> Fragment | None:
    return _PACKAGES[study.summary.kind].auditor_section(study, auditor_id)
