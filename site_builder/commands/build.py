"""A build: load, evaluate, render, write. It opens no connection and runs no command."""

import json
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from site_builder.core.problems import ContentError, Location, Problem, Problems
from site_builder.project import load_project
from site_builder.project.folder import SOURCE_FOLDERS
from site_builder.project.results import evaluate
from site_builder.site.output import write_site
from site_builder.site.site import Site
from site_builder.site.theme import Theme
from site_builder.site.warnings import warn_of_broken_links, warn_of_failed_checks


@dataclass(frozen=True)
class Build:
    """A finished build: the page to open, the content of `results.json`, and each study's conclusion."""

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
    warn_of_failed_checks(root, results, problems)
    site = Site(results, Theme(root))
    warn_of_broken_links(root, folder, site, problems)
    problems.raise_errors(strict=strict)
    write_site(folder, site.files)
    conclusions = {study.key: study.conclusion for study in results.summaries}
    return Build(folder / "index.html", json.loads(site.files["results.json"]), conclusions, tuple(problems))


def output_folder(root: Path, output: str | PathLike[str] | None, *, private: bool) -> Path:
    """The folder to write the site in. One that overlaps the project's sources is refused."""
    folder = root / "public" if output is None else Path(output)
    check_output_path(root, folder, private=private)
    if any((root / name).resolve().is_relative_to(folder.resolve()) for name in SOURCE_FOLDERS):
        raise ContentError.at(
            Location.of(folder), "the site would be written around its own content", "choose another -o"
        )
    return folder


def check_output_path(root: Path, path: Path, *, private: bool) -> None:
    """Refuse a path inside the project's sources, and a private output inside `public/`."""
    if private and path.resolve().is_relative_to((root / "public").resolve()):
        raise ContentError.at(None, "--private does not write to public/", "name another place with -o")
    for name in SOURCE_FOLDERS:
        if path.resolve().is_relative_to((root / name).resolve()):
            raise ContentError.at(
                Location.of(path), f"this lies inside the project's {name}/", "choose another -o"
            )
