"""How much a table may hold, and how much of one fault is listed."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice

from site_builder.core.problems import ContentError, Location, Problem

MAX_BYTES = 2_000_000_000
MAX_VOTES = 20_000_000
MAX_JUDGES = 500
MAX_CRITERIA = 500
MAX_LABELS = 1_000
MAX_COLUMNS = 16_384
MAX_CELLS = 1_000_000_000
MAX_LINE_CHARACTERS = 20_000_000
MAX_RECORD_CHARACTERS = 200_000_000
# For a workbook's parts other than its sheets and their text, which are parsed whole.
MAX_PART_BYTES = 100_000_000

# Past this size, tables are checked against the limits before they are read.
LARGE_BYTES = 8_000_000

MOST_LISTED = 20

_PAST = "passes the limit of"


def past_limit(location: Location | None, subject: str, limit: str, hint: str = "split it") -> ContentError:
    return ContentError.at(location, f"{subject} {_PAST} {limit}", hint)


@contextmanager
def only_limits() -> Iterator[None]:
    """What passes a limit in a part of a table passes it in the whole. Other faults wait for the whole."""
    try:
        yield
    except ContentError as error:
        if past := [problem for problem in error.problems if _PAST in problem.message]:
            raise ContentError(*past) from None


def too_many_votes(location: Location | None) -> ContentError:
    hint = "take a sample of the items, or if most cells hold a word like NA, pass it to --missing"
    return past_limit(location, "the table", f"{MAX_VOTES // 1_000_000} million votes", hint)


def too_many_judges(location: Location | None) -> ContentError:
    hint = "check that the judges' column holds their names, or choose some with --judges"
    return past_limit(location, "the table", f"{MAX_JUDGES} judges", hint)


def too_many_labels(location: Location | None) -> ContentError:
    hint = "check that the labels' column holds no free text, or name it with --label-column"
    return past_limit(location, "the table", f"{MAX_LABELS:,} labels on a nominal scale", hint)


def out_of_memory(location: Location | None) -> ContentError:
    return ContentError.at(location, "the table does not fit in memory", "take a sample of the items")


def too_large(location: Location, subject: str) -> ContentError:
    return past_limit(location, subject, f"{MAX_BYTES // 10**9} GB")


def too_long(location: Location, subject: str, most: int) -> ContentError:
    return past_limit(location, subject, f"{most:,} characters", "shorten it")


def first_few(found: Iterable[Problem], total: int) -> list[Problem]:
    """The first of `total` problems of one kind. The last of them says how many more there are."""
    listed = list(islice(found, MOST_LISTED))
    if total > len(listed) > 0:
        more = f"{listed[-1].message} (and {total - len(listed):,} more like it)"
        listed[-1] = replace(listed[-1], message=more)
    return listed
