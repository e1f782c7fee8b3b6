"""Warnings about a site that can be built: checks that fail, and links that lead nowhere."""

import re
from pathlib import Path

from site_builder.core.documents import find_document, read_text
from site_builder.core.problems import Location, Problems, quoted
from site_builder.project.folder import files_under
from site_builder.project.results import Results
from site_builder.site.site import Site

_MARKDOWN_TARGET = re.compile(r"\](?:\(|: ) *<?([^\s)>]+)")


def warn_of_failed_checks(root: Path, results: Results, problems: Problems) -> None:
    for study in results.summaries:
        folder = root / "content" / study.folder
        for check in study.checks:
            if not check.passed:
                place = check.location or Location.of(
                    find_document(folder, study.kind.removesuffix("s")) or folder
                )
                problems.warn(place, f"a check of {study.key} fails: {check.says}", check.detail)


def warn_of_broken_links(root: Path, output: Path, site: Site, problems: Problems) -> None:
    """Each is placed on the line of Markdown that it came from, or else on the page in `output`."""
    broken = site.broken_links()
    written = _written_links(root / "content") if broken else {}
    for page, href in broken:
        places = written.get(href.replace(".md", ".html"), {})
        place = places.get(Path(page).stem) or next(iter(places.values()), Location.of(output / page))
        problems.warn(place, f"the link {quoted(href)} on {page} leads nowhere", "mend it")


def _written_links(content: Path) -> dict[str, dict[str, Location]]:
    """For each target, its first place in each Markdown file, by the file's stem."""
    found: dict[str, dict[str, Location]] = {}
    for path in (Path(file) for file in files_under(content) if file.lower().endswith(".md")):
        for number, line in enumerate(read_text(path).split("\n"), 1):
            for target in _MARKDOWN_TARGET.findall(line):
                places = found.setdefault(target.replace(".md", ".html"), {})
                places.setdefault(path.stem, Location.of(path, number))
    return found
