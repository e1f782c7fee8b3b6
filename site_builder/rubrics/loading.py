"""Load rubric files. A rubric's id is its file's stem, and `extends` names another in the same folder."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from site_builder.core.documents import Document, find_document, read_document
from site_builder.core.problems import ContentError, Location, Problem, Problems, quoted, suggest
from site_builder.rubrics.compiler import compile_rubric
from site_builder.rubrics.extends import extend
from site_builder.rubrics.model import Rubric

_SUFFIXES = (".yaml", ".yml", ".json")
_MAX_ANCESTORS = 50


def rubric_ids(folder: Path) -> list[str]:
    """The id of every rubric file in a folder, whether or not the file is valid."""
    return sorted(
        {path.stem for path in _visible_paths(folder) if path.suffix in _SUFFIXES and path.is_file()}
    )


def load_rubrics(folder: Path, problems: Problems) -> dict[str, Rubric]:
    """Load a folder's rubrics by id.

    An invalid rubric is reported to `problems` and skipped, as is every rubric that extends it.
    """
    loader, rubrics = _Loader(folder, problems), {}
    for path in _visible_paths(folder):
        if path.suffix.lower() in _SUFFIXES and path.suffix not in _SUFFIXES:
            problems.warn(Location.of(path), "this file is not read", "write its ending in lower case")
        elif path.is_dir():
            problems.warn(Location.of(path), "this folder is not read", "a rubric is one file, <id>.yaml")
    for rubric_id in rubric_ids(folder):
        with problems.collect():
            rubrics[rubric_id] = loader.by_id(rubric_id, ())[0]
    return rubrics


def load_rubric(path: Path, problems: Problems) -> Rubric:
    """Load one rubric and those that it extends. Errors are raised, and warnings go to `problems`."""
    return _Loader(path.parent, problems).load(path, ())[0]


def _visible_paths(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if not path.name.startswith("."))


class _Loader:
    """Loads and caches rubrics.

    `descendants` are the ids of the rubrics whose `extends` led to the current one, used to detect cycles.
    """

    def __init__(self, folder: Path, problems: Problems) -> None:
        self._folder = folder
        self._problems = problems
        self._loaded: dict[str, tuple[Rubric, Document]] = {}

    def by_id(self, rubric_id: str, descendants: tuple[str, ...]) -> tuple[Rubric, Document]:
        if rubric_id not in self._loaded:
            path = find_document(self._folder, rubric_id)
            assert path is not None
            self._loaded[rubric_id] = self.load(path, descendants)
        return self._loaded[rubric_id]

    def load(self, path: Path, descendants: tuple[str, ...]) -> tuple[Rubric, Document]:
        document = read_document(path, self._problems)
        if not isinstance(document.value, dict) or "extends" not in document.value:
            return compile_rubric(path.stem, document, None, self._problems), document
        lineage = (*descendants, path.stem)
        base, inherited = self.by_id(self._base_id(document, lineage), lineage)
        merged = extend(inherited, document)
        try:
            return compile_rubric(path.stem, merged, base, self._problems), merged
        except ContentError as error:
            raise ContentError(*(_relocated(problem, document.start) for problem in error.problems)) from None

    def _base_id(self, document: Document, lineage: tuple[str, ...]) -> str:
        written, location = document.value["extends"], document.at("extends")
        base_id, known = str(getattr(written, "spelling", written)), rubric_ids(self._folder)
        if base_id not in known:
            hint = suggest(base_id, [other for other in known if other != lineage[-1]])
            raise ContentError.at(location, f"there is no rubric {quoted(base_id)} in this folder", hint)
        if base_id in lineage:
            # Sort the cycle so that every member reports the same error, which is then shown once.
            cycle = sorted(lineage[lineage.index(base_id) :])
            first = read_document(find_document(self._folder, cycle[0]) or Path(location.file))
            message = f"'extends' goes round in a circle ({', '.join(cycle)})"
            raise ContentError.at(first.at("extends"), message, "write one of them in full")
        if len(lineage) > _MAX_ANCESTORS:
            message = f"'extends' passes the limit of {_MAX_ANCESTORS} rubrics in a row"
            raise ContentError.at(location, message, "write one of them in full")
        return base_id


def _relocated(problem: Problem, child: Location) -> Problem:
    """Move an error in an inherited rule to the extending file.

    The base file compiled on its own, so the extending file's changes must have caused the error.
    """
    if problem.location is None or problem.location.file == child.file:
        return problem
    return replace(problem, location=child, message=f"{problem.message} (inherited from {problem.location})")
