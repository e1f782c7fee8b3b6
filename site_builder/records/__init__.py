"""Requests to live auditors, and their recorded replies. Nothing here makes a call.

A kind of study describes its calls as `Request`s, and looks up their outcomes while it loads:

    prompt = Prompt(settings.prompt, document.at("prompt"), withheld=["truth"])
    shape = Fields({"rationale": FreeText(), "label": Choice(labels)})
    records = read_records(folder, context.auditors, context.problems)
    requests = [
        Request(judge, item.id, "vote", shape, input=item.fields, prompt=prompt.render(item.fields, item.at))
        for item in items
        for judge in judges
        if context.auditors.is_live(judge)
    ]
    outcomes = [records.outcome(request) for request in requests]

- A kind's `requests(study)` returns every request that is due, answered or not, grouped by subject.
  `run` skips those with a recorded reply, and `--limit N` keeps the first N subjects. A request that depends
  on earlier replies, such as a tie-break, is listed once those are recorded.
- `outcome.status` is `answered` (`value` has the request's shape), `unusable` (a reply that failed
  validation, which counts as a failed vote), `failed` (no reply: not a vote, and retried by the next run)
  or `not_asked`. `outcome.stale` means that only an earlier version of the request was answered.
- `Usage.of(outcomes)` totals calls, tokens, spend and latency, and `records.stale(requests)` counts the
  replies that no longer match any request.
- Replies are stored raw and parsed at each build, so improving the parser needs no new calls.
"""

from site_builder.records.outcomes import Outcome, Records, Status, Usage, read_outcome, read_records
from site_builder.records.prompts import Prompt
from site_builder.records.replies import (
    Boolean,
    Choice,
    Fields,
    FreeText,
    ListOf,
    Nullable,
    Quantity,
    Score,
    Shape,
)
from site_builder.records.requests import Request
from site_builder.records.storage import FORMAT, RUNS, Record, format_record, read_record_files

__all__ = [
    "FORMAT",
    "RUNS",
    "Boolean",
    "Choice",
    "Fields",
    "FreeText",
    "ListOf",
    "Nullable",
    "Outcome",
    "Prompt",
    "Quantity",
    "Record",
    "Records",
    "Request",
    "Score",
    "Shape",
    "Status",
    "Usage",
    "format_record",
    "read_outcome",
    "read_record_files",
    "read_records",
]
