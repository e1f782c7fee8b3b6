"""Interprets servers' error responses: whether to retry, how long to wait, and which are refusals."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from site_builder.live.callers.base import CallError

# OpenAI sends these with a 429, as the error's `type` or `code`. Waiting does not help.
_OUT_OF_CREDIT = (
    "insufficient_quota",
    "credit_balance_exhausted",
    "organization_spend_limit_exceeded",
    "organization_usage_limit_exceeded",
    "project_spend_limit_exceeded",
)
_FILTERED = ("content_filter", "content_policy_violation")


def error_in(body: bytes) -> Mapping[str, Any]:
    """The `error` object of a JSON response body, or an empty mapping. Gemini wraps its body in an array."""
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        document = json.loads(body)
        error = (document[0] if isinstance(document, list) else document)["error"]
        if error:
            return error if isinstance(error, dict) else {"message": error}
    return {}


def is_filtered(error: Mapping[str, Any]) -> bool:
    """Whether the error says that a content filter refused this prompt.

    Azure signals this in `code`. OpenRouter sends the same 403 as for a forbidden key, but adds
    `flagged_input` to the metadata.
    """
    metadata = error.get("metadata")
    return error.get("code") in _FILTERED or (isinstance(metadata, dict) and "flagged_input" in metadata)


def call_error(status: int, error: Mapping[str, Any], text: str, wait: float | None = None) -> CallError:
    """The `CallError` for an HTTP error status.

    Args:
        status: The response's status, or the one that its body gives as the error's code.
        error: The body's `error` object, which may be empty.
        text: The whole body, shown if `error` has no message.
        wait: The seconds to wait according to the response's headers.
    """
    reason, detail = f"HTTP {status}", str(error.get("message") or text)
    if error.get("type") in _OUT_OF_CREDIT or error.get("code") in _OUT_OF_CREDIT:
        return CallError(f"{reason}: the account is out of credit", detail, fatal=True)
    if status in (408, 409, 429) or status >= 500:
        wait = _retry_delay(error) if wait is None else wait
        # After a gateway error or timeout, the model behind it may still have run.
        return CallError(reason, detail, retry=True, wait=wait, billable=status in (502, 504, 524))
    return CallError(reason, detail, fatal=status in (401, 402, 403))


def _retry_delay(error: Mapping[str, Any]) -> float | None:
    """The seconds in a `google.rpc.RetryInfo`, such as "39s", which Gemini sends in place of Retry-After."""
    details = error.get("details")
    for entry in details if isinstance(details, list) else ():
        with suppress(LookupError, TypeError, AttributeError, ValueError):
            if 0 <= (seconds := float(entry["retryDelay"].removesuffix("s"))) < 10**9:
                return seconds
    return None
