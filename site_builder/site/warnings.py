"""Warnings that do not stop a build: failed acceptance checks and broken links."""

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
                location = check.location or Location.of(
                    find_document(folder, study.kind.removesuffix("s")) or folder
                )
                problems.warn(location, f"a check of {study.key} fails: {check.says}", check.detail)
    for key, gate in results.gates.items():
        if not gate.passed:
            problems.warn(gate.location, f"the gate of {key} fails: {gate.says}", gate.detail)


def warn_of_broken_links(root: Path, output: Path, site: Site, problems: Problems) -> None:
    """Warn of each broken link, citing its Markdown source line if found, or else its page in `output`."""
    broken = site.broken_links()
    written = _markdown_links(root / "content") if broken else {}
    for page, href in broken:
        locations = written.get(href.replace(".md", ".html"), {})
        location = locations.get(Path(page).stem) or next(
            iter(locations.values()), Location.of(output / page)
        )
        problems.warn(location, f"the link {quoted(href)} on {page} leads nowhere", "mend it")


def _markdown_links(content: Path) -> dict[str, dict[str, Location]]:
    """Map each link target to its first location in each Markdown file, keyed by the file's stem."""
    found: dict[str, dict[str, Location]] = {}
    for path in (Path(file) for file in files_under(content) if file.lower().endswith(".md")):
        for number, line in enumerate(read_text(path).split("\n"), 1):
            for target in _MARKDOWN_TARGET.findall(line):
                locations = found.setdefault(target.replace(".md", ".html"), {})
                locations.setdefault(path.stem, Location.of(path, number))
    return found
