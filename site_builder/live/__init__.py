"""The work behind `judgeboard run`: send the requests that have no recorded reply, and record the replies.

`planning` lists the calls that are due. `runner` makes them in rounds, study by study, with one `dispatcher`
per auditor for concurrency, retries and the budget. `first_replies` detects an auditor that gives only
unusable replies. `recorder` writes the records and `progress` shows the bar. All network and subprocess code
is in `callers`, which only this package may import.
"""

from site_builder.live.planning import Backlog, PlannedCalls, backlogs_of, plan, require_prices
from site_builder.live.runner import AuditorUsage, Report, ask

__all__ = [
    "AuditorUsage",
    "Backlog",
    "PlannedCalls",
    "Report",
    "ask",
    "backlogs_of",
    "plan",
    "require_prices",
]
