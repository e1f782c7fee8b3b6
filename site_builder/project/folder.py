"""Lists the files of the content folder, and warns of those that are not read or lie outside the project."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from site_builder.core.documents import is_clutter
from site_builder.core.problems import ContentError, Location, Problems, suggest
from site_builder.project.kinds import KINDS

SOURCE_FOLDERS = ("content", "templates", "static")

_FOLDERS = (*KINDS, "rubrics", "proposals", "pages")
_DOCUMENTS = ("site", "auditors")


def files_under(folder: Path) -> Iterator[str]:
    """The path of each file at any depth, in the same order on every system. `serve` polls this often."""
    with suppress(OSError), os.scandir(folder) as found:
        for entry in sorted(found, key=lambda entry: entry.name):
            if is_clutter(entry.name):
                continue
            if entry.is_file():
                yield entry.path
            elif not (entry.is_symlink() and folder.resolve().is_relative_to(Path(entry).resolve())):
                yield from files_under(Path(entry))


def read_folder(folder: Path) -> dict[str, bytes]:
    """The bytes of each file at any depth, by its path below the folder."""
    files = {}
    for path in map(Path, files_under(folder)):
        try:
            files[path.relative_to(folder).as_posix()] = path.read_bytes()
        except OSError as error:
            message = f"the file cannot be read ({error.strerror})"
            raise ContentError.at(Location.of(path), message, "check its permissions") from None
    return files


def content_hash(files: Iterable[str | Path], root: Path | None = None) -> str:
    """A short fingerprint of the files' bytes and, given a `root`, of their paths below it."""
    whole = hashlib.sha256()
    for file in files:
        name = os.fspath(file).removeprefix(os.fspath(root)).replace(os.sep, "/") if root else ""
        whole.update(os.fsencode(name) + b"\0")
        # A file that matters and cannot be read is reported by whatever loads it.
        with suppress(OSError), open(file, "rb", buffering=0) as opened:  # noqa: PTH123
            while chunk := opened.read(1 << 16):
                whole.update(chunk)
    return whole.hexdigest()[:12]


def warn_of_strays(content: Path, problems: Problems) -> None:
    documents = [stem + suffix for stem in _DOCUMENTS for suffix in (".yaml", ".yml", ".json")]
    for path in _entries(content):
        if path.name not in _FOLDERS and path.name.lower() not in documents:
            problems.warn(
                Location.of(path), "this is not read", suggest(path.name, (*_FOLDERS, *documents[::3]))
            )


def warn_of_outside_links(root: Path, problems: Problems) -> None:
    """Warn of each symbolic link by which a build could publish a file from outside the project.

    A link to a folder inside the project is followed, since that folder may hold a link that leads out.
    """
    # Unlike `Path.resolve`, `realpath` accepts a loop of links in every version of Python.
    project, seen = Path(os.path.realpath(root)), set()

    def visit(path: Path) -> None:
        target = Path(os.path.realpath(path))
        if not target.is_relative_to(project):
            message = "this is a symbolic link out of the project, and what it leads to may be published"
            problems.warn(Location.of(path), message, "replace it with a copy, or remove it")
        elif target not in seen:
            seen.add(target)
            with suppress(OSError), os.scandir(path) as found:
                for name in sorted(entry.name for entry in found if entry.is_symlink() or entry.is_dir()):
                    visit(path / name)

    for name in SOURCE_FOLDERS:
        visit(root / name)


def study_folders(folder: Path, problems: Problems) -> Iterator[Path]:
    for path in _entries(folder):
        if path.is_dir():
            yield path
        else:
            hint = f"a study is a folder, so move it into {folder.name}/{path.stem}/"
            problems.warn(Location.of(path), "this is not read", hint)


def markdown_files(folder: Path, problems: Problems, beside: tuple[str, ...] = ()) -> Iterator[Path]:
    for path in _entries(folder):
        if path.suffix.lower() == ".md":
            yield path
        elif path.name not in beside:
            problems.warn(Location.of(path), "this is not read", f"only .md files are read in {folder.name}/")


def _entries(folder: Path) -> list[Path]:
    try:
        names = sorted(path.name for path in folder.iterdir())
    except FileNotFoundError:
        return []
    except OSError as error:
        message = f"the folder cannot be read ({error.strerror})"
        raise ContentError.at(Location.of(folder), message, "make it a readable folder") from None
    return [folder / name for name in names if not is_clutter(name) and name.lower() != "readme.md"]
