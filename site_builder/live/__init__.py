"""`run`: ask live auditors for what is not yet recorded. Only this part reaches `callers`."""

from site_builder.live.planning import Backlog, Planned, backlogs_of, plan, refuse_unpriced
from site_builder.live.rounds import Report, Tally, ask

__all__ = ["Backlog", "Planned", "Report", "Tally", "ask", "backlogs_of", "plan", "refuse_unpriced"]
