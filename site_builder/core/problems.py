"""Located problems in users' input, gathered so that all are reported at once."""

from __future__ import annotations

import difflib
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

Severity = Literal["error", "warning", "notice"]

_MOST_ALIKE = 5
# The parts in which like messages differ: quoted values, locations and numbers.
_PARTICULARS = re.compile(r"""(?<!\w)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|(?<!\S)\S+:\d+|\d[\d,.]*""")


@dataclass(frozen=True, order=True)
class Location:
    """A file and line in the user's input. It is shown in the terminal, and never on a published page."""

    file: str
    line: int = 1

    @classmethod
    def of(cls, path: Path, line: int = 1) -> Location:
        """The location in `path`, which is shown relative to the working directory if it lies below it."""
        # As text, since `Path.relative_to` is a noticeable part of loading thousands of files.
        below = os.fspath(path).removeprefix(os.getcwd() + os.sep)  # noqa: PTH109
        return cls(below.replace(os.sep, "/"), line)

    def at(self, line: int) -> Location:
        return Location(self.file, line)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Problem:
    """What is wrong, and what to do. Only a problem with the command line has no location.

    An `advisory` warning stays a warning under `--strict`. `more` counts the similar problems that were
    merged into this one.
    """

    location: Location | None
    message: str
    hint: str = ""
    severity: Severity = "error"
    advisory: bool = False
    more: int = 0

    def __str__(self) -> str:
        where = f"{self.location}: " if self.location else ""
        severity = "" if self.severity == "error" else f"{self.severity}: "
        hint = f"; {self.hint}" if self.hint else ""
        more = f" (and {self.more:,} more like it)" if self.more else ""
        return f"{where}{severity}{self.message}{more}{hint}"


class ContentError(Exception):
    """Bad input, with every problem that was found."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    @classmethod
    def at(cls, location: Location | None, message: str, hint: str = "") -> ContentError:
        return cls(Problem(location, message, hint))

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class Problems:
    """Collects errors, warnings and notices in order, each once. `--strict` does not affect notices."""

    def __init__(self) -> None:
        self._found: dict[Problem, None] = {}

    def __iter__(self) -> Iterator[Problem]:
        return iter(self._found)

    def add(self, *problems: Problem) -> None:
        self._found.update(dict.fromkeys(problems))

    def error(self, location: Location | None, message: str, hint: str = "") -> None:
        self.add(Problem(location, message, hint))

    def warn(self, location: Location | None, message: str, hint: str = "") -> None:
        self.add(Problem(location, message, hint, "warning"))

    def notice(self, location: Location | None, message: str, hint: str = "") -> None:
        self.add(Problem(location, message, hint, "notice"))

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self if problem.severity == "error"]

    @property
    def warnings(self) -> list[Problem]:
        return [problem for problem in self if problem.severity == "warning"]

    @contextmanager
    def collect(self) -> Iterator[None]:
        """Keep the problems of a `ContentError` raised in the block, and go on after it."""
        try:
            yield
        except ContentError as error:
            self.add(*error.problems)

    def raise_errors(self, *, strict: bool = False) -> None:
        """If any problem is an error, raise them all. With `strict`, non-advisory warnings are errors."""
        found = list(self)
        if strict:
            found = [
                replace(p, severity="error") if p.severity == "warning" and not p.advisory else p
                for p in condensed(found)
            ]
        if any(problem.severity == "error" for problem in found):
            raise ContentError(*found)


def condensed(problems: Iterable[Problem]) -> list[Problem]:
    """Collapse each long series of similar warnings or notices into its first one, with a count of the rest.

    Two are similar if they come from one folder and differ only in details such as quoted values. Errors are
    all kept.
    """
    problems = list(problems)
    series: dict[object, list[int]] = {}
    for index, problem in enumerate(problems):
        if problem.severity != "error":
            folder = problem.location and problem.location.file.rpartition("/")[0]
            wording = _PARTICULARS.sub("", problem.message)
            series.setdefault((problem.severity, folder, wording), []).append(index)
    kept = dict(enumerate(problems))
    for first, *others in series.values():
        if len(others) >= _MOST_ALIKE:
            more = len(others) + sum(problems[index].more for index in (first, *others))
            kept[first] = replace(kept[first], more=more)
            for index in others:
                del kept[index]
    return list(kept.values())


def suggest(word: str, known: Iterable[str]) -> str:
    """The hint for an unknown name: the nearest known one, or else the choices."""
    choices = list(known)
    by_folded = {choice.casefold(): choice for choice in choices}
    if nearest := difflib.get_close_matches(word.casefold(), by_folded, n=1):
        return f"did you mean {quoted(by_folded[nearest[0]])}?"
    if not choices:
        return "there is none to choose from"
    more = ", …" if len(choices) > 24 else ""
    return f"choose from {', '.join(map(quoted, choices[:24]))}{more}"


def quoted(value: object, limit: int = 60) -> str:
    """A user's value as a message shows it: short, on one line, with no control characters."""
    text = str(value)
    return repr(text if len(text) <= limit else text[: limit - 1] + "…")
