"""How much a table may hold, and how much of one fault is listed."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from site_builder.problems import ContentError, Location, Problem

MAX_BYTES = 2_000_000_000
MAX_VOTES = 20_000_000
MAX_JUDGES = 500
MAX_CRITERIA = 500
MAX_LABELS = 1_000
MAX_COLUMNS = 16_384
MAX_CELLS = 1_000_000_000
MAX_LINE_CHARACTERS = 20_000_000

MOST_LISTED = 20

_PAST = "passes the limit of"


def past_limit(location: Location | None, subject: str, limit: str, hint: str = "split it") -> ContentError:
    return ContentError.at(location, f"{subject} {_PAST} {limit}", hint)


def is_past_limit(problem: Problem) -> bool:
    return _PAST in problem.message


def too_many_votes(location: Location | None) -> ContentError:
    return past_limit(
        location, "the table", f"{MAX_VOTES // 1_000_000} million votes", "take a sample of the items"
    )


def first_few(found: Iterable[Problem], total: int) -> list[Problem]:
    """The first of `total` problems of one kind. The last of them says how many more there are."""
    listed = list(islice(found, MOST_LISTED))
    if total > len(listed) > 0:
        more = f"{listed[-1].message} (and {total - len(listed):,} more like it)"
        listed[-1] = replace(listed[-1], message=more)
    return listed
