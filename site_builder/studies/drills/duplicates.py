"""Which candidates repeat an earlier one: found from their content, or else as the drill declares."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from site_builder.core.similarity import converging_pairs
from site_builder.studies.drills.definition import Candidate


@dataclass(frozen=True)
class Duplicate:
    """`overlap` is None where it is only declared. `original` is None where the drill names none."""

    original: str | None
    overlap: float | None = None


def find_duplicates(candidates: Sequence[Candidate]) -> dict[str, Duplicate]:
    texts = [candidate.content or "" for candidate in candidates]
    closest = {pair.later: pair for pair in converging_pairs(texts, most=1)}
    found = {}
    for index, candidate in enumerate(candidates):
        if index in closest:
            found[candidate.id] = Duplicate(candidates[closest[index].earlier].id, closest[index].overlap)
        elif candidate.declared_duplicate and (declared := _declared(candidate, candidates[:index])):
            found[candidate.id] = declared
    return found


def _declared(candidate: Candidate, earlier: Sequence[Candidate]) -> Duplicate | None:
    """A declaration stands unless there was content on both sides to compare."""
    suspects = [other for other in earlier if other.id == candidate.duplicate_of] or earlier
    if _has_content(candidate):
        suspects = [other for other in suspects if not _has_content(other)]
        if not suspects:
            return None
    named = suspects if len(suspects) == 1 else [other for other in suspects if _names(candidate, other)]
    return Duplicate(named[0].id if len(named) == 1 else None)


def _has_content(candidate: Candidate) -> bool:
    return bool(candidate.content and candidate.content.strip())


def _names(candidate: Candidate, other: Candidate) -> bool:
    # An id such as "A" or "5" is also a word, and its use in a title says nothing.
    if other.id.isdigit() or (other.id.isalpha() and len(other.id) < 3):
        return False
    text = " ".join([candidate.title, *candidate.unknown_fields])
    return re.search(rf"(?<![\w-]){re.escape(other.id)}(?![\w-])", text) is not None
