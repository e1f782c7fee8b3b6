"""Loads everything in `content/`, going on after each fault so that all are reported at once."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from site_builder.auditors import Auditors, load_auditors
from site_builder.core.documents import find_document, read_document, validate
from site_builder.core.problems import ContentError, Location, Problems
from site_builder.project.folder import (
    content_hash,
    files_under,
    markdown_files,
    study_folders,
    warn_of_outside_links,
    warn_of_strays,
)
from site_builder.project.kinds import KINDS, Kind, Study
from site_builder.project.memo import Memo, stamps
from site_builder.project.model import Project
from site_builder.project.pages import load_page
from site_builder.project.settings import SiteSettings
from site_builder.rubrics import Rubric, load_rubrics
from site_builder.studies import proposals
from site_builder.studies.suites import check_rubric_auditors
from site_builder.studies.summary import Context

T = TypeVar("T")


def find_settings(root: Path) -> Path:
    """The path of `content/site.yaml`. A folder without that file is not a project."""
    path = find_document(root / "content", "site")
    if path is None:
        hint = "name the folder that holds content/, or start a project with `judgeboard init`"
        raise ContentError.at(Location.of(root / "content" / "site.yaml"), "there is no such file", hint)
    return path


def load_project(
    root: Path, problems: Problems, *, private: bool = False, memo: Memo | None = None
) -> Project:
    """Load the project in `root`.

    Warnings are added to `problems`. If there is any error, all the problems found are raised together.
    """
    content, settings_path = root / "content", find_settings(root)
    settings, review_at, auditors = SiteSettings(title=settings_path.name), None, Auditors()
    with problems.collect():
        document = read_document(settings_path, problems)
        settings, review_at = validate(SiteSettings, document), document.at("review")
    warn_of_strays(content, problems)
    warn_of_outside_links(root, problems)
    with problems.collect():
        auditors = load_auditors(find_document(content, "auditors"), problems)
    auditors = replace(auditors, salt=settings.salt, private=private)
    loader = _Loader(content, auditors, problems, memo or Memo())
    rubrics = load_rubrics(content / "rubrics", problems)
    check_rubric_auditors(auditors, content / "rubrics", problems)
    studies, cards = loader.studies(rubrics), loader.cards(settings.review, review_at)
    pages = []
    for path in markdown_files(content / "pages", problems):
        with problems.collect():
            pages.append(load_page(path, problems))
    problems.raise_errors()
    fingerprint = content_hash(files_under(content), content)
    return Project(root, settings, auditors, rubrics, studies, cards, tuple(pages), fingerprint)


def _load_study(kind: Kind, folder: Path, rubrics: Mapping[str, Rubric], context: Context) -> Study:
    return kind.load(folder, context, rubrics)


@dataclass(frozen=True)
class _Loader:
    content: Path
    auditors: Auditors
    problems: Problems
    memo: Memo

    def studies(self, rubrics: Mapping[str, Rubric]) -> dict[str, Study]:
        studies, rubric_files = {}, stamps(files_under(self.content / "rubrics"))
        for name, kind in KINDS.items():
            for folder in study_folders(self.content / name, self.problems):
                load = partial(_load_study, kind, folder, rubrics)
                with self.problems.collect():
                    studies[f"{name}/{folder.name}"] = self._cached(
                        folder, files_under(folder), rubric_files, load
                    )
        return studies

    def cards(
        self, review: proposals.ReviewSettings | None, at: Location | None
    ) -> tuple[proposals.Card, ...]:
        folder, cards = self.content / "proposals", []
        reviews = proposals.read_reviews(folder, review, Context(self.auditors, self.problems), at)
        shared = review, stamps(files_under(folder / "runs"))
        for path in markdown_files(folder, self.problems, beside=("runs",)):
            with self.problems.collect():
                cards.append(
                    self._cached(path, [path], shared, partial(proposals.load, path, reviews=reviews))
                )
        return tuple(cards)

    def _cached(
        self, path: Path, files: Iterable[str | Path], shared: object, load: Callable[[Context], T]
    ) -> T:
        """Load the study or card at `path`, reusing the cached one while its inputs are unchanged.

        The inputs are `files`, the auditors, and `shared`, which is any other value that the load depends on.
        """
        inputs = stamps(files), shared, self.auditors
        return self.memo.get(
            str(path), inputs, lambda found: load(Context(self.auditors, found)), self.problems
        )
