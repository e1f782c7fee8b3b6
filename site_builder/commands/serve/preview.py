"""The state of a preview: the last good site, and the problems of the latest edit."""

import traceback
from pathlib import Path

from site_builder.core.problems import ContentError, Problem, Problems
from site_builder.project import load_project
from site_builder.project.folder import SOURCE_FOLDERS, files_under
from site_builder.project.memo import Memo, Stamps, stamps
from site_builder.project.results import evaluate
from site_builder.site.renderer import Renderer
from site_builder.site.site import POLICY, Site
from site_builder.site.theme import Theme
from site_builder.site.warnings import warn_of_failed_checks


class Preview:
    """The site that `serve` shows, rebuilt when a source file changes.

    `version` counts the rebuilds, so that a browser can tell whether its page is the latest.
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        self.version = 0
        self.problems: tuple[Problem, ...] = ()
        self.site: Site | None = None
        self._stamps: Stamps | None = None
        self._memo = Memo()

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity == "error"]

    def refresh(self) -> bool:
        """Rebuild the site if a source file has changed. Returns whether any had."""
        latest = stamps(file for name in SOURCE_FOLDERS for file in files_under(self.root / name))
        if latest == self._stamps:
            return False
        self._stamps = latest
        self.version += 1
        problems = Problems()
        try:
            project = load_project(self.root, problems, memo=self._memo)
            results = evaluate(project, problems, self._memo)
            warn_of_failed_checks(self.root, results, problems)
            self.site = Site(results, Theme(self.root), f"{POLICY}; connect-src 'self'")
        except ContentError as error:
            problems.add(*error.problems)
        except Exception as error:
            # Keep serving after an internal error, since the next edit may avoid it.
            traceback.print_exc()
            problems.error(
                None, f"a fault in Judgeboard ({error!r})", "please report it, with the terminal's lines"
            )
        self.problems = tuple(problems)
        return True

    def answer(self, path: str) -> tuple[int, bytes]:
        """The HTTP status and body for a path in the site. While there are errors, each page shows them."""
        if path == "static/site.css" and self.site is None:
            return 200, Theme().static["site.css"]
        if self.site is None or (self.errors and path.endswith(".html")):
            return 500, _problem_page(self.errors)
        try:
            data = self.site.file(path)
        except ContentError as error:
            return 500, _problem_page(list(error.problems))
        return (404, self.site.not_found("/").encode()) if data is None else (200, data)


def _problem_page(errors: list[Problem]) -> bytes:
    return Renderer(()).render("site/problems.html", "index.html", errors=errors).encode(errors="replace")
