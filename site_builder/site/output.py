"""Writing to disk, so that a kill or a full disk leaves no half-written file and loses none of the user's."""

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
    with _located_faults(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            staged.write_bytes(data)
            staged.replace(path)
        finally:
            staged.unlink(missing_ok=True)


def write_new_files(root: Path, files: Mapping[str, bytes]) -> None:
    """Write files below `root`, unless one of them exists: then none."""
    taken = [root / name for name in files if os.path.lexists(root / name)]
    if taken:
        hint = "nothing was written, so choose another name or move it away"
        raise ContentError(*(Problem(Location.of(path), "this file exists already", hint) for path in taken))
    for name, data in files.items():
        write_file(root / name, data)


def write_site(folder: Path, files: Mapping[str, bytes]) -> None:
    """Make `folder` hold `files`, touching only those that differ, and deleting only what a build wrote."""
    from filelock import FileLock

    with _located_faults(folder):
        _refuse_foreign_folder(folder)
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / _LOCK):
            ours = _read_manifest(folder)
            stale = ours - files.keys()
            in_the_way = _in_the_way(stale, files)
            _remove(folder, in_the_way)
            changed = {name: data for name, data in files.items() if _differs(folder, name, data, ours)}
            # New names are listed before they are written, so that the build after a kill knows them.
            _write_manifest(folder, ours | files.keys())
            _replace(folder, changed)
            _remove(folder, stale - in_the_way)
            _write_manifest(folder, files)


@contextmanager
def _located_faults(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"this cannot be written ({error.strerror})"
        raise ContentError.at(
            Location.of(path), message, "check the path, its permissions and the free space"
        ) from None


def _refuse_foreign_folder(folder: Path) -> None:
    # Listed before the manifest is looked for, since a build beside this one writes the manifest first.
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
        return {name for name in json.loads(path.read_bytes())["files"] if _is_plain(name)}
    raise ContentError.at(
        Location.of(path), "the list of built files is damaged", "empty the folder and build again"
    )


def _is_plain(name: str) -> bool:
    path = PurePosixPath(name)
    return not path.is_absolute() and ".." not in path.parts and not set(name) & set("\\:\0")


def _write_manifest(folder: Path, names: Iterable[str]) -> None:
    data = json.dumps({"format": 1, "files": sorted(names)}, indent=0).encode() + b"\n"
    if _differs(folder, MANIFEST, data, {MANIFEST}):
        _replace(folder, {MANIFEST: data})


def _in_the_way(stale: set[str], wanted: Iterable[str]) -> set[str]:
    """Old files whose place a new one takes: as a folder, as its folder, or on a disk that ignores case."""
    if not stale:
        return set()
    files = {name.casefold() for name in wanted}
    taken = files.union(*map(_folders_of, files))
    return {name for name in stale if name.casefold() in taken or files & _folders_of(name.casefold())}


def _folders_of(name: str) -> set[str]:
    return {name[:end] for end, letter in enumerate(name) if letter == "/"}


def _differs(folder: Path, name: str, data: bytes, ours: set[str]) -> bool:
    try:
        same = (folder / name).read_bytes() == data
    except FileNotFoundError:
        return True
    if not same and name not in ours and data:
        message = "the site needs this path, and no build wrote the file that is there"
        raise ContentError.at(Location.of(folder / name), message, "move it away")
    # An empty file of ours is only a marker, and the user's own serves as well.
    return not same and bool(data)


def _replace(folder: Path, files: Mapping[str, bytes]) -> None:
    """Stage every file before moving any, so that a full disk leaves the old site whole."""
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
