"""What `report` and `compare` are given: files, rows or data frames, with their name and fingerprint."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from site_builder.core.problems import ContentError, Problems
from site_builder.project import content_hash
from site_builder.tables import Content, Grid, Source, contents_of, grid_of_data, table_name
from site_builder.tables.spelling import tidy

# The id of an ensemble whose votes came from no file.
_UNNAMED = "votes"


@dataclass(frozen=True)
class Input:
    """The sources of votes for one report. `name` is the ensemble's id.

    `fingerprint` reads the files to hash them, so call it only after they have been validated.
    """

    name: str
    sources: Sequence[Source]
    paths: tuple[Path, ...]
    fingerprint: Callable[[], str]

    @property
    def ordered(self) -> Sequence[Source]:
        """The sources, with files sorted as in a project, so that the figures stay the same after `add`."""
        files = [source for source in self.sources if isinstance(source, Content)]
        return _sorted(files) if len(files) == len(self.sources) else self.sources


def input_of(given: Sequence[Any], problems: Problems) -> Input:
    """Build the `Input` from paths, lists of paths, rows or data frames. The path `-` is standard input."""
    paths = [path for each in given for path in _paths(each)]
    files = contents_of(paths)
    name = tidy(table_name(files[0].path)) or _UNNAMED if files else _UNNAMED
    unread, sources = iter(files), list[Content | Grid]()
    for position, each in enumerate(given, 1):
        called = name if len(given) == 1 else f"table {position}"
        sources += [next(unread) for _ in _paths(each)] or [grid_of_data(each, called, problems)]
    if not sources:
        raise ContentError.at(None, "no votes are given", "give a path, rows or a data frame")

    def fingerprint() -> str:
        parts = [_grid_hash(source) for source in sources if isinstance(source, Grid)]
        parts += [_files_hash(_sorted(files))] if files else []
        return parts[0] if len(parts) == 1 else hashlib.sha256("".join(parts).encode()).hexdigest()[:12]

    return Input(name, sources, tuple(path.absolute() for path in paths), fingerprint)


def _sorted(files: Sequence[Content]) -> list[Content]:
    return sorted(files, key=lambda file: Path(file.path.name))


def _paths(source: Any) -> list[Path]:
    many = source if isinstance(source, list | tuple) else [source]
    return [Path(one) for one in many] if all(isinstance(one, str | PathLike) for one in many) else []


def _files_hash(files: Sequence[Content]) -> str:
    """The files' fingerprint, which is the same whether a table is piped in or named."""
    if all(file.data is None for file in files):
        return content_hash(file.path for file in files)
    return hashlib.sha256(b"".join(b"\0" + file.read() for file in files)).hexdigest()[:12]


def _grid_hash(grid: Grid) -> str:
    digest = hashlib.sha256()
    for header, column in grid.columns.items():
        digest.update(json.dumps([header, *column.values]).encode() + column.codes.astype("<i4").tobytes())
    return digest.hexdigest()[:12]
