"""Loads everything in `content/`, going on after each fault so that all are reported at once."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, get_args

from site_builder.auditors import Auditors, load_auditors
from site_builder.documents import find_document, read_document, validate
from site_builder.problems import ContentError, Location, Problems
from site_builder.project.folder import (
    content_hash,
    files_under,
    markdown_files,
    study_folders,
    warn_of_strays,
)
from site_builder.project.memo import Memo, stamps
from site_builder.project.pages import FreePage, load_page
from site_builder.project.settings import SiteSettings
from site_builder.rubrics import load_rubrics
from site_builder.studies import Context, StudyKind

Study = Any
_PACKAGES = {"drills": "drills", "suites": "conformance", "ensembles": "ensembles", "scorings": "scoring"}


@dataclass(frozen=True)
class Askable:
    """A study or proposal as `run` sees it. `requests` reads its records afresh each time."""

    key: str
    folder: Path
    budget_usd: Decimal | None
    requests: Callable[[], Sequence[Any]]


@dataclass(frozen=True)
class Project:
    """`studies` are by their keys, such as `ensembles/baseline`."""

    root: Path
    settings: SiteSettings
    auditors: Auditors
    rubrics: Mapping[str, Any]
    studies: Mapping[str, Study]
    cards: tuple[Any, ...]
    pages: tuple[FreePage, ...]
    content_hash: str

    def askables(self) -> list[Askable]:
        return [
            Askable(
                key,
                self.root / "content" / key,
                getattr(study, "budget_usd", None),
                partial(self._requests, key),
            )
            for key, study in self.studies.items()
        ]

    def _requests(self, key: str) -> Sequence[Any]:
        study = _load_study(self.root / "content" / key, self.auditors, self.rubrics, Problems())
        return list(getattr(package_of(key), "requests", lambda _: [])(study))


def package_of(key: str) -> Any:
    return import_module(f"site_builder.{_PACKAGES[key.partition('/')[0]]}")


def load_project(
    root: Path, problems: Problems, *, private: bool = False, memo: Memo | None = None
) -> Project:
    """The project in `root`. Warnings go to `problems`; if there is an error, everything found is raised."""
    content, memo = root / "content", memo or Memo()
    settings_path = find_settings(root)
    warn_of_strays(content, problems)
    settings = SiteSettings(title=settings_path.name)
    with problems.collect():
        settings = validate(SiteSettings, read_document(settings_path))
    auditors = Auditors()
    with problems.collect():
        auditors = load_auditors(find_document(content, "auditors"), problems)
    auditors = replace(auditors, salt=settings.salt, private=private)
    rubrics = load_rubrics(content / "rubrics", problems)
    common = settings, auditors, stamps(files_under(content / "rubrics"))
    studies, pages = {}, []
    for kind in get_args(StudyKind):
        for folder in study_folders(content / kind, problems):
            key, load = f"{kind}/{folder.name}", partial(_load_study, folder, auditors, rubrics)
            with problems.collect():
                studies[key] = memo.get(key, (common, stamps(files_under(folder))), load, problems)
    for path in markdown_files(content / "pages", problems):
        with problems.collect():
            pages.append(load_page(path))
    problems.raise_errors()
    fingerprint = content_hash(files_under(content), content)
    return Project(root, settings, auditors, rubrics, studies, (), tuple(pages), fingerprint)


def find_settings(root: Path) -> Path:
    """The project's `site.yaml`, which is what makes a folder a project."""
    path = find_document(root / "content", "site")
    if path is None:
        hint = "name the folder that holds content/, or start a project with `judgeboard init`"
        raise ContentError.at(Location.of(root / "content" / "site.yaml"), "there is no such file", hint)
    return path


def _load_study(folder: Path, auditors: Auditors, rubrics: Mapping[str, Any], problems: Problems) -> Study:
    kind = folder.parent.name
    return package_of(kind).load(
        folder, Context(auditors, problems), *([rubrics] if kind == "suites" else [])
    )
