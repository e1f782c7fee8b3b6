"""What live auditors are asked, and what they answered. Nothing here makes a call.

A kind of study describes its calls as `Request`s, and looks up their outcomes while it loads:

    prompt = Prompt(settings.prompt, document.at("prompt"), withheld=["truth"])
    shape = Fields({"rationale": Words(), "label": Choice(labels)})
    records = read_records(folder, context.auditors, context.problems)
    requests = [
        Request(judge, item.id, "vote", shape, input=item.fields, prompt=prompt.render(item.fields, item.at))
        for item in items
        for judge in judges
        if context.auditors.is_live(judge)
    ]
    outcomes = [records.outcome(request) for request in requests]

- Its `requests(study)` returns every request that is due, answered or not, subject by subject.
  `run` leaves out the recorded ones, and `--limit N` keeps the first N subjects. A request that hangs
  on earlier answers, such as a tie-break, joins the list once those are recorded.
- `outcome.status` is `answered` (`value` has the request's shape), `unusable` (a failed vote, paid for),
  `failed` (no reply came: not a vote, and asked again) or `not_asked`. `outcome.stale` says that
  an earlier form of the request was answered.
- `Usage.of(outcomes)` totals calls, tokens, spend and latency for a page, and `records.stale(requests)`
  counts the replies that no request matches any longer.
- A reply is kept raw and checked against its shape at each build, so a better reader needs no new call.
"""

from site_builder.records.journal import FORMAT, RUNS, Record, format_record, read_journals
from site_builder.records.outcomes import Outcome, Records, Status, Usage, read_outcome, read_records
from site_builder.records.prompts import Prompt
from site_builder.records.requests import Request
from site_builder.records.shapes import Choice, Fields, Flag, ListOf, OrNull, Quantity, Score, Shape, Words

__all__ = [
    "FORMAT",
    "RUNS",
    "Choice",
    "Fields",
    "Flag",
    "ListOf",
    "OrNull",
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
    "Words",
    "format_record",
    "read_journals",
    "read_outcome",
    "read_records",
]
