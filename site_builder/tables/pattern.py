"""Splits headers such as `rater1_clarity` into their parts, by a pattern such as `{judge}_{criterion}`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from site_builder.tables.spelling import fold

# What a header says of its column, by role: {"judge": "rater1", "criterion": "clarity"}.
Parts = dict[str, str]

_FIELD = re.compile(r"\{([^{}]*)\}")
_ROLES = ("judge", "item", "criterion", "run", "order")
# A header can be split in very many ways only if it is a sentence, and its first splits are then enough.
_MOST_SPLITS = 50


def pattern_roles(pattern: str) -> list[str]:
    return _FIELD.findall(pattern)


def check_pattern(pattern: str) -> str:
    """Return a usable pattern, and raise ValueError for any other."""
    roles = pattern_roles(pattern)
    if unknown := [role for role in roles if role not in _ROLES]:
        raise ValueError(f"{{{unknown[0]}}} is no part of a header; use {{{'}, {'.join(_ROLES)}}}")
    if ("judge" in roles) == ("item" in roles) or len(set(roles)) < len(roles):
        raise ValueError("name either {judge} or {item}, and each part once, as in {judge}_{criterion}")
    if "}{" in pattern:
        raise ValueError("nothing stands between two parts; write what does, as in {judge}_{criterion}")
    return pattern


def split_headers(headers: Iterable[str], pattern: str) -> dict[str, Parts]:
    """The parts of each header that fits the pattern."""
    pieces = _FIELD.split(" ".join(pattern.split()))
    splits = {}
    for header in headers:
        splits[header] = [
            parts for parts, _ in zip(_splits(header, pieces), range(_MOST_SPLITS), strict=False)
        ]
    return best_splits(splits)


def _splits(text: str, pieces: Sequence[str]) -> Iterator[Parts]:
    """Yield every way to match `text` against `pieces`, which alternate literal text and role names."""
    literal, *rest = pieces
    if text[: len(literal)].lower() != literal.lower():
        return
    text = text[len(literal) :]
    if not rest:
        yield from [] if text else [{}]
        return
    for end in range(1, len(text) + 1):
        if part := text[:end].strip():
            yield from ({rest[0]: part, **others} for others in _splits(text[end:], rest[1:]))


def best_splits(splits: Mapping[str, Sequence[Parts]]) -> dict[str, Parts]:
    """For each header, pick the split whose parts are shared by the most other headers.

    So `gpt_4_clarity` splits into `gpt_4` and `clarity`, not into `gpt` and `4_clarity`.
    """
    seen = Counter(
        key for ways in splits.values() for key in {(r, fold(p)) for parts in ways for r, p in parts.items()}
    )

    def support(parts: Parts) -> list[int]:
        return sorted(seen[role, fold(part)] for role, part in parts.items())

    return {header: max(ways, key=support) for header, ways in splits.items() if ways}
