"""What can be wrong with a drill beyond the shape of its file."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from site_builder.core.documents import Document, KeyPath
from site_builder.core.privacy import EMAIL
from site_builder.core.problems import Location, Problems, quoted, suggest
from site_builder.studies.drills.definition import Candidate, Definition

# The ways in which phone numbers are written. A date, a range or a list of scores fits none of them.
_PHONE = re.compile(
    r"""(?<![\w+])(?<!\d[.,:/-])(?:
        \+\d(?:[ ().-]{0,2}\d){7,14}
      | (?:1[ .-])?\(?\d{3}\)?[ .-]?\d{3}[ .-]?\d{4}
      | (?!0\d[./-]\d\d[./-]\d{4}\b)\(?0[1-9](?:[ )./-]{0,2}\d){7,11}
      | \(?\d{2,4}\)?[ -]\d{4,5}[ -]\d{4}
      | [6-9]\d\d[ -](?!000)\d{3}[ -](?!000)\d{3}
      | \d{3}-(?![1-9]\d00)\d{4}
    )(?!\w|[.,:/-]\d)""",
    re.VERBOSE,
)

# Where a key of one candidate stands in the file.
Place = Callable[..., Location]


def vet(definition: Definition, document: Document, problems: Problems) -> None:
    earlier: dict[str, int] = {}
    ids = [candidate.id for candidate in definition.candidates]
    for index, candidate in enumerate(definition.candidates):
        at = partial(document.at, "candidates", index)
        if (first := earlier.setdefault(candidate.id.casefold(), index)) != index:
            place = document.at("candidates", first, "id")
            message = f"the id {quoted(candidate.id)} is already used at {place}"
            problems.error(at("id"), message, "give each candidate its own")
        _vet_original(candidate, ids[:index], at, problems)
        _vet_dimensions(candidate, list(definition.known_dimensions), at, problems)
        _warn_of_personal_data(candidate.id, document.value["candidates"][index], at, problems)


def _vet_original(candidate: Candidate, earlier: list[str], at: Place, problems: Problems) -> None:
    if candidate.duplicate_of is None:
        return
    if candidate.duplicate_of not in earlier:
        message = f"{quoted(candidate.duplicate_of)} is not a candidate listed before this one"
        problems.error(at("duplicate_of"), message, suggest(candidate.duplicate_of, earlier))
    if candidate.convergence is False:
        problems.error(at("convergence"), "'convergence' is false beside 'duplicate_of'", "keep one")


def _vet_dimensions(candidate: Candidate, known: list[str], at: Place, problems: Problems) -> None:
    for code in candidate.S:
        if code not in known:
            hint = f"declare it under 'dimensions', or {suggest(code, known)}"
            problems.error(at("S", code), f"unknown dimension {quoted(code)}", hint)


def _warn_of_personal_data(name: str, written: object, at: Place, problems: Problems) -> None:
    for path, text in _texts(written, ()):
        for pattern, what in ((EMAIL, "an e-mail address"), (_PHONE, "a phone number")):
            if pattern.search(text):
                message = f"the candidate {quoted(name)} seems to hold {what}"
                problems.warn(at(*path), message, "remove it, since raters and readers will see it")


def _texts(value: object, path: KeyPath) -> Iterator[tuple[KeyPath, str]]:
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield (*path, key), key
            yield from _texts(inner, (*path, key))
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield from _texts(inner, (*path, index))
