"""Writes files so that a crash or a full disk leaves none half-written and loses none of the user's."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from site_builder.core.problems import ContentError, Location, Problem

MANIFEST = ".judgeboard-files"
_LOCK = ".judgeboard-lock"
_STAGING = ".judgeboard-staging"


def write_file(path: Path, data: bytes) -> None:
    """Replace one file atomically."""
    staged = path.with_name(f".{os.getpid()}.{path.name[:100]}.part")
    with _write_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            staged.write_bytes(data)
            staged.replace(path)
        finally:
            staged.unlink(missing_ok=True)


def write_new_files(root: Path, files: Mapping[str, bytes]) -> None:
    """Write files below `root`. If any of them exists already, raise an error and write nothing."""
    taken = [root / name for name in files if os.path.lexists(root / name)]
    if taken:
        hint = "nothing was written, so choose another name or move it away"
        raise ContentError(*(Problem(Location.of(path), "this file exists already", hint) for path in taken))
    for name, data in files.items():
        write_file(root / name, data)


def write_site(folder: Path, files: Mapping[str, bytes]) -> None:
    """Update `folder` to contain `files`.

    Only changed files are written. A manifest lists the files that builds wrote, and no other file is ever
    deleted or overwritten.
    """
    from filelock import FileLock

    with _write_errors(folder):
        _refuse_foreign_folder(folder)
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / _LOCK):
            built = _read_manifest(folder)
            stale = built - files.keys()
            conflicting = _conflicting(stale, files)
            _remove(folder, conflicting)
            changed = {
                name: data for name, data in files.items() if _needs_writing(folder, name, data, built)
            }
            # List new files before writing them, so that the next build recognises them after a crash.
            _write_manifest(folder, built | files.keys())
            _replace(folder, changed)
            _remove(folder, stale - conflicting)
            _write_manifest(folder, files)


@contextmanager
def _write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"this cannot be written ({error.strerror})"
        raise ContentError.at(
            Location.of(path), message, "check the path, its permissions and the free space"
        ) from None


def _refuse_foreign_folder(folder: Path) -> None:
    # List the folder before checking for the manifest: a concurrent build writes its manifest first.
    names = [path.name for path in folder.iterdir()] if folder.is_dir() else []
    if (
        any(not name.startswith(".") and name != "CNAME" for name in names)
        and not (folder / MANIFEST).exists()
    ):
        message = "this folder holds files that no build wrote"
        raise ContentError.at(Location.of(folder), message, "empty it, or choose another with -o")


def _read_manifest(folder: Path) -> set[str]:
    path = folder / MANIFEST
    if not path.exists():
        return set()
    with suppress(ValueError, TypeError, KeyError):
        return {name for name in json.loads(path.read_bytes())["files"] if _is_safe_path(name)}
    raise ContentError.at(
        Location.of(path), "the list of built files is damaged", "empty the folder and build again"
    )


def _is_safe_path(name: str) -> bool:
    path = PurePosixPath(name)
    return not path.is_absolute() and ".." not in path.parts and not set(name) & set("\\:\0")


def _write_manifest(folder: Path, names: Iterable[str]) -> None:
    data = json.dumps({"format": 1, "files": sorted(names)}, indent=0).encode() + b"\n"
    if _needs_writing(folder, MANIFEST, data, {MANIFEST}):
        _replace(folder, {MANIFEST: data})


def _conflicting(stale: set[str], wanted: Iterable[str]) -> set[str]:
    """The stale files that must be deleted before the new ones can be written.

    A stale file conflicts if a new file needs its path as a folder, if its folder becomes a file, or if a
    new file's name differs only in case.
    """
    if not stale:
        return set()
    files = {name.casefold() for name in wanted}
    taken = files.union(*map(_parent_folders, files))
    return {name for name in stale if name.casefold() in taken or files & _parent_folders(name.casefold())}


def _parent_folders(name: str) -> set[str]:
    return {name[:end] for end, letter in enumerate(name) if letter == "/"}


def _needs_writing(folder: Path, name: str, data: bytes, built: set[str]) -> bool:
    try:
        same = (folder / name).read_bytes() == data
    except FileNotFoundError:
        return True
    if not same and name not in built and data:
        message = "the site needs this path, and no build wrote the file that is there"
        raise ContentError.at(Location.of(folder / name), message, "move it away")
    # An empty file, such as .nojekyll, is only a marker, so the user's own version can stay.
    return not same and bool(data)


def _replace(folder: Path, files: Mapping[str, bytes]) -> None:
    """Stage all files before moving any into place, so that a full disk leaves the old site intact."""
    staging = folder / _STAGING
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir()
    try:
        staged = {name: staging / str(number) for number, name in enumerate(files)}
        for name, path in staged.items():
            path.write_bytes(files[name])
        for parent in {name.rpartition("/")[0] for name in files}:
            (folder / parent).mkdir(parents=True, exist_ok=True)
        for name, path in staged.items():
            path.replace(folder / name)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _remove(folder: Path, names: Iterable[str]) -> None:
    top = folder.resolve()
    for name in names:
        path = top / name
        if path.parent.resolve() == path.parent and path.is_file():
            path.unlink()
        with suppress(OSError):
            for parent in PurePosixPath(name).parents[:-1]:
                (top / parent).rmdir()
