"""A build: load, evaluate, render, write. It opens no connection and runs no command."""

import json
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from site_builder.documents import find_document, read_text
from site_builder.output import write_site
from site_builder.problems import ContentError, Location, Problem, Problems, quoted
from site_builder.project import load_project
from site_builder.project.folder import files_under
from site_builder.render.site import Site
from site_builder.render.theme import Theme
from site_builder.results import Results, evaluate

SOURCE_FOLDERS = ("content", "templates", "static")


@dataclass(frozen=True)
class Build:
    """`index` is the page to open, `results` is `results.json`, and `conclusions` are by study."""

    index: Path
    results: dict[str, Any] = field(repr=False)
    conclusions: dict[str, str] = field(repr=False)
    warnings: tuple[Problem, ...]


def build(
    project: str | PathLike[str] = ".",
    output: str | PathLike[str] | None = None,
    *,
    strict: bool = False,
    private: bool = False,
) -> Build:
    """Build the project's site into `output`, by default its `public/`.

    Bad input raises a `ContentError` with every problem found, and the last good site stays as it was.
    """
    root, problems = Path(project), Problems()
    folder = output_folder(root, output, private=private)
    results = evaluate(load_project(root, problems, private=private), problems)
    _warn_of_failed_checks(root, results, problems)
    site = Site(results, Theme(root))
    for page, href in site.broken_links():
        place = _where_written(root, href) or Location.of(folder / page)
        problems.warn(place, f"the link {quoted(href)} on {page} leads nowhere", "mend it")
    problems.raise_errors(strict=strict)
    write_site(folder, site.files)
    conclusions = {s.summary.key: s.summary.conclusion for s in (*results.studies, *results.unpublished)}
    return Build(folder / "index.html", json.loads(site.files["results.json"]), conclusions, tuple(problems))


def output_folder(root: Path, output: str | PathLike[str] | None, *, private: bool) -> Path:
    """Where the site goes, if it may go there."""
    folder = root / "public" if output is None else Path(output)
    refuse_place(root, folder, private=private)
    if any((root / name).resolve().is_relative_to(folder.resolve()) for name in SOURCE_FOLDERS):
        raise ContentError.at(
            Location.of(folder), "the site would be written around its own content", "choose another -o"
        )
    return folder


def refuse_place(root: Path, path: Path, *, private: bool) -> None:
    """No output goes among the sources, and no private output goes where the published site is."""
    if private and path.resolve().is_relative_to((root / "public").resolve()):
        raise ContentError.at(None, "--private does not write to public/", "name another place with -o")
    for name in SOURCE_FOLDERS:
        if path.resolve().is_relative_to((root / name).resolve()):
            raise ContentError.at(
                Location.of(path), f"this lies inside the project's {name}/", "choose another -o"
            )


def _warn_of_failed_checks(root: Path, results: Results, problems: Problems) -> None:
    for study in (study.summary for study in (*results.studies, *results.unpublished)):
        folder = root / "content" / study.folder
        for check in study.checks:
            if not check.passed:
                place = check.location or Location.of(
                    find_document(folder, study.kind.removesuffix("s")) or folder
                )
                problems.warn(place, f"a check of {study.key} fails: {check.says}", check.detail)


def _where_written(root: Path, href: str) -> Location | None:
    """The line of the user's Markdown that a link came from."""
    spellings = (href, href.replace(".html", ".md"))
    for path in (Path(file) for file in files_under(root / "content") if file.endswith(".md")):
        for number, line in enumerate(read_text(path).split("\n"), 1):
            if any(opening + spelling in line for spelling in spellings for opening in ("](", "]: ")):
                return Location.of(path, number)
    return None
