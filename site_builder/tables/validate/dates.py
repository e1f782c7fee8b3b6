"""Validates the votes' dates, and orders runs that are named by their dates."""

import numpy as np

from site_builder.core.phrasing import counted
from site_builder.core.problems import ContentError, Problem, Problems, quoted
from site_builder.tables.dates import USE_DATE_COLUMN, iso_dates, plain_dates
from site_builder.tables.model import Remark
from site_builder.tables.raw import RawVotes
from site_builder.tables.spelling import natural_order


def ordered_dates(votes: RawVotes, problems: Problems, remarks: list[Remark]) -> tuple[str, ...]:
    """The dates in use, oldest first. A judge with both dated and undated votes is an error."""
    if not (dates := sorted(votes["date"].tally())):
        return ()
    dated = votes["date"].test(bool)
    dated_judges = votes["judge"].take(dated).tally()
    if len(rows := np.flatnonzero(~dated & votes["judge"].test(dated_judges.__contains__))):
        message = f"this vote of {quoted(votes['judge'][rows[0]])} has no date, and its other votes have one"
        problems.error(votes.location(rows[0]), message, "give every row its date, in the --date-column")
    if dates[1:]:
        span = f"{counted(len(dates), 'date')}, from {dates[0]} to {dates[-1]}"
        remarks.append(Remark(f"The votes have {span}. A judge's figures are those of its latest date."))
    return tuple(dates)


def ordered_runs(votes: RawVotes, problems: Problems, remarks: list[Remark]) -> tuple[str, ...]:
    """The names of the runs, in order. The first is the one whose labels count as the judge's votes.

    Runs sort in ascending order, or latest first if their names are dates.
    """
    column = votes["run"]
    runs = sorted(column.in_use(), key=natural_order)
    if len(runs) < 2 or plain_dates(column) is None:
        return tuple(runs)
    try:
        days = iso_dates(column, votes.location)
    except ContentError as error:
        said = f"the runs are dates, and {quoted(runs[0])} counts as the vote, since their order is unknown"
        said += f": {error.problems[0].message}"
    else:
        rows = column.first_rows()
        day = {run: days[row] for run, row in zip(column.values, rows, strict=True) if row < len(column)}
        if len(set(day.values())) < 2:
            return tuple(runs)
        runs.sort(key=day.__getitem__, reverse=True)
        said = f"the runs are dates, so the latest counts as the vote ({day[runs[0]]}), and none is compared"
    remarks.append(Remark(f"{said[0].upper()}{said[1:]}."))
    problems.add(Problem(votes.location(0).at(1), said, USE_DATE_COLUMN, "warning", advisory=True))
    return tuple(runs)
