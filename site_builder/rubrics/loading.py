"""Rubric files from disk. A rubric's id is its file's stem, and `extends` names another in the folder."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from site_builder.core.documents import Document, find_document, read_document
from site_builder.core.problems import ContentError, Location, Problem, Problems, quoted, suggest
from site_builder.rubrics.compiler import compile_rubric
from site_builder.rubrics.extends import extend
from site_builder.rubrics.model import Rubric

_SUFFIXES = (".yaml", ".yml", ".json")
_MOST_ANCESTORS = 50


def rubric_ids(folder: Path) -> list[str]:
    """The id of every rubric file in a folder, sound or not."""
    return sorted({path.stem for path in _entries(folder) if path.suffix in _SUFFIXES and path.is_file()})


def load_rubrics(folder: Path, problems: Problems) -> dict[str, Rubric]:
    """The sound rubrics of a folder. A broken one goes to `problems`, and is left out with its heirs."""
    loader, rubrics = _Loader(folder, problems), {}
    for path in _entries(folder):
        if path.suffix.lower() in _SUFFIXES and path.suffix not in _SUFFIXES:
            problems.warn(Location.of(path), "this file is not read", "write its ending in lower case")
        elif path.is_dir():
            problems.warn(Location.of(path), "this folder is not read", "a rubric is one file, <id>.yaml")
    for rubric_id in rubric_ids(folder):
        with problems.collect():
            rubrics[rubric_id] = loader.named(rubric_id, ())[0]
    return rubrics


def load_rubric(path: Path, problems: Problems) -> Rubric:
    """One rubric, with those that it extends. Errors are raised, and warnings go to `problems`."""
    return _Loader(path.parent, problems).load(path, ())[0]


def _entries(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if not path.name.startswith("."))


class _Loader:
    def __init__(self, folder: Path, problems: Problems) -> None:
        self._folder = folder
        self._problems = problems
        self._loaded: dict[str, tuple[Rubric, Document]] = {}

    def named(self, rubric_id: str, heirs: tuple[str, ...]) -> tuple[Rubric, Document]:
        if rubric_id not in self._loaded:
            path = find_document(self._folder, rubric_id)
            assert path is not None
            self._loaded[rubric_id] = self.load(path, heirs)
        return self._loaded[rubric_id]

    def load(self, path: Path, heirs: tuple[str, ...]) -> tuple[Rubric, Document]:
        document = read_document(path, self._problems)
        if not isinstance(document.value, dict) or "extends" not in document.value:
            return compile_rubric(path.stem, document, None, self._problems), document
        lineage = (*heirs, path.stem)
        base, inherited = self.named(self._base_id(document, lineage), lineage)
        merged = extend(inherited, document)
        try:
            return compile_rubric(path.stem, merged, base, self._problems), merged
        except ContentError as error:
            raise ContentError(*(_blamed(problem, document.start) for problem in error.problems)) from None

    def _base_id(self, document: Document, lineage: tuple[str, ...]) -> str:
        written, place = document.value["extends"], document.at("extends")
        base_id, known = str(getattr(written, "spelling", written)), rubric_ids(self._folder)
        if base_id not in known:
            hint = suggest(base_id, [other for other in known if other != lineage[-1]])
            raise ContentError.at(place, f"there is no rubric {quoted(base_id)} in this folder", hint)
        if base_id in lineage:
            # The same words and place from whichever member of the circle was loaded first.
            circle = sorted(lineage[lineage.index(base_id) :])
            first = read_document(find_document(self._folder, circle[0]) or Path(place.file))
            message = f"'extends' goes round in a circle ({', '.join(circle)})"
            raise ContentError.at(first.at("extends"), message, "write one of them in full")
        if len(lineage) > _MOST_ANCESTORS:
            message = f"'extends' passes the limit of {_MOST_ANCESTORS} rubrics in a row"
            raise ContentError.at(place, message, "write one of them in full")
        return base_id


def _blamed(problem: Problem, heir: Location) -> Problem:
    """An inherited rule is sound in its own file, so the fault lies with the file that changed its names."""
    if problem.location is None or problem.location.file == heir.file:
        return problem
    return replace(problem, location=heir, message=f"{problem.message} (inherited from {problem.location})")
