"""One spelling for each judge, criterion, run, order, failure mode and label."""

from collections.abc import Callable, Iterable

from site_builder.tables.ballots import Ballots
from site_builder.tables.column import Column
from site_builder.tables.spelling import PLACEHOLDERS, fold, label_key, number_of, tidy

FIRST_RUN = "1"


def commonest_spellings(column: Column, key: Callable[[str], str]) -> dict[str, str]:
    """By key, the spelling in most cells. Among equals the choice does not hang on the order of rows."""
    ranked = sorted((count, value) for value, count in column.tally().items())
    return {key(value): value for _, value in ranked}


def unified(column: Column, key: Callable[[str], str] = fold, preferred: Iterable[str] = ()) -> Column:
    """The column with one spelling for all that have the same key."""
    spellings = commonest_spellings(column, key) | {key(name): tidy(name) for name in preferred}
    return column.map(lambda value: spellings.get(key(value), value))


def with_one_spelling(ballots: Ballots, judges: Iterable[str]) -> Ballots:
    """Ballots whose names are unified. Those of `judges` are spelled as there."""
    return ballots.having(
        judge=unified(ballots["judge"], preferred=judges),
        criterion=unified(ballots["criterion"]),
        run=unified(ballots["run"].map(lambda run: _plain(run) or FIRST_RUN)),
        order=unified(ballots["order"].map(_plain)),
        failure_mode=unified(ballots["failure_mode"].map(_plain)),
    )


def _plain(value: str) -> str:
    """A number in its plain form, and a word for "no value" as a blank."""
    key = label_key(value)
    return "" if key in PLACEHOLDERS else value if number_of(key) is None else key
