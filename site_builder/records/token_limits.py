"""The lower `max_tokens` settings under which a request may already have been answered.

`max_tokens` is part of a request's hash, but a reply that ended before the limit does not depend on it. So
after the limit is raised, the request is also looked up under the hashes that it had with lower limits.
"""

from collections import Counter
from collections.abc import Sequence

from site_builder.auditors.connections import DEFAULT_MAX_TOKENS
from site_builder.records.replies import is_cut_off
from site_builder.records.storage import Record

_DIGITS = (10, 12, 15, 16, 18, 20, 24, 25, 30, 32, 35, 40, 45, 50, 60, 64, 70, 75, 80, 90)
_ROUND_NUMBERS = {
    *(digits * 10**power for digits in _DIGITS for power in range(5)),
    *(factor * 2**power for factor in (2, 3) for power in range(3, 17)),
}


def earlier_limits(replies: Sequence[Record], limit: int) -> list[int | None]:
    """The `max_tokens` values up to `limit` that one auditor's `replies` may have used, highest first.

    None in the list means that `max_tokens` was not set. Records written before the `max_tokens` key existed
    do not state their limit, so it is guessed from round numbers and the lengths of cut-off replies. A wrong
    guess is harmless, since it matches no hash.
    """
    limits = {record.max_tokens for record in replies if record.max_tokens}
    if unstated := [record for record in replies if record.max_tokens is None]:
        cut_at = Counter(r.output_tokens for r in unstated if r.output_tokens and is_cut_off(r.finish))
        shortest = min(record.output_tokens or 0 for record in unstated)
        limits.update(length for length, _ in cut_at.most_common(5))
        limits.update(number for number in _ROUND_NUMBERS if number >= shortest)
    candidates = [setting for setting in (None, *limits) if (setting or DEFAULT_MAX_TOKENS) <= limit]
    return sorted(candidates, key=lambda setting: setting or DEFAULT_MAX_TOKENS, reverse=True)
