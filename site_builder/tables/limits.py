"""The size limits of tables, and the errors for passing them."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from site_builder.core.problems import ContentError, Location, Problem

MAX_BYTES = 2_000_000_000
MAX_VOTES = 20_000_000
MAX_JUDGES = 20_000
MAX_CRITERIA = 500
MAX_LABELS = 1_000
MAX_COLUMNS = 16_384
MAX_UNLIKE_COLUMNS = 2_000
MAX_CELLS = 1_000_000_000
MAX_LINE_CHARACTERS = 20_000_000
MAX_RECORD_CHARACTERS = 200_000_000
# For the members of a workbook that are parsed whole, such as its styles and its index.
MAX_PART_BYTES = 100_000_000

# Room for titles, the header and notes, where a count of rows is compared with `MAX_VOTES`.
SPARE_ROWS = 100

MOST_LISTED = 20


def past_limit(location: Location | None, subject: str, limit: str, hint: str = "split it") -> ContentError:
    return ContentError.at(location, f"{subject} passes the limit of {limit}", hint)


def too_many_votes(location: Location | None) -> ContentError:
    hint = "take a sample of the items, or if most cells hold a word like NA, pass it to --missing"
    return past_limit(location, "the table", f"{MAX_VOTES // 1_000_000} million votes", hint)


def too_many_judges(location: Location | None) -> ContentError:
    hint = "check that the judges' column holds their names, or choose some with --judges"
    return past_limit(location, "the table", f"{MAX_JUDGES:,} judges", hint)


def too_many_labels(location: Location | None) -> ContentError:
    hint = "check that the labels' column holds no free text, or name it with --label-column"
    return past_limit(location, "the table", f"{MAX_LABELS:,} labels on a nominal scale", hint)


def out_of_memory(location: Location | None) -> ContentError:
    return ContentError.at(location, "the table does not fit in memory", "take a sample of the items")


def too_large(location: Location, subject: str) -> ContentError:
    return past_limit(location, subject, f"{MAX_BYTES // 10**9} GB")


def too_long(location: Location, subject: str, most: int) -> ContentError:
    return past_limit(location, subject, f"{most:,} characters", "shorten it")


def truncated(found: Iterable[Problem], total: int) -> list[Problem]:
    """The first `MOST_LISTED` of `total` similar problems. The last one says how many are left out."""
    listed = list(islice(found, MOST_LISTED))
    if total > len(listed) > 0:
        listed[-1] = replace(listed[-1], more=total - len(listed))
    return listed
