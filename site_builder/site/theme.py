"""Finds templates and static files. A project's own files override the bundled ones of the same name."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from site_builder.core.bundled import bundled
from site_builder.project.folder import read_folder

_FIRST_STYLES = ("site.css", "tables.css")
_JOINED_STYLES = "judgeboard.css"


@dataclass(frozen=True)
class Theme:
    root: Path | None = None

    @property
    def own_templates(self) -> Path | None:
        return self._own("templates")

    @cached_property
    def static(self) -> dict[str, bytes]:
        """Each file's bytes, by its path below `static/`."""
        own = self._own("static")
        return read_folder(bundled("static")) | (read_folder(own) if own else {})

    @cached_property
    def styles(self) -> list[str]:
        """The stylesheets in cascade order: general, page-specific, print, and then the project's own."""
        names = [name for name in self.static if name.endswith(".css") and "/" not in name]
        return sorted(
            names,
            key=lambda name: (
                not (bundled("static") / name).exists(),
                name == "print.css",
                name not in _FIRST_STYLES,
            ),
        )

    @cached_property
    def linked_styles(self) -> list[str]:
        """The names of the stylesheets that each site page links to, in order.

        The first is `judgeboard.css`, the bundled stylesheets concatenated. Those the project adds follow.
        """
        return [_JOINED_STYLES, *(name for name in self.styles if name not in self._joined)]

    @cached_property
    def published(self) -> dict[str, bytes]:
        """The files to write to the site's `static/` folder: all of `static`, plus `judgeboard.css`."""
        return self.static | {_JOINED_STYLES: "\n".join(map(self.text, self._joined)).encode()}

    @cached_property
    def _joined(self) -> list[str]:
        return [name for name in self.styles if name == _JOINED_STYLES or (bundled("static") / name).exists()]

    def text(self, name: str) -> str:
        return self.static[name].decode("utf-8-sig", errors="replace").replace("\r\n", "\n")

    def _own(self, name: str) -> Path | None:
        folder = self.root.resolve() / name if self.root else None
        return folder if folder and folder.is_dir() and folder != bundled(name) else None
