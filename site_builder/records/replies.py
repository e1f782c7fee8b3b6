"""From a raw reply to a checked value. Nothing is guessed: a doubtful reply is unusable."""

import re
from typing import Any

from site_builder.core.documents import load_json
from site_builder.records.shapes import Fields

_UNFINISHED = {
    "length": "the reply was cut off at the token limit",
    "max_tokens": "the reply was cut off at the token limit",
    "content_filter": "the reply was stopped by a content filter",
    "refusal": "the model refused",
    "too_large": "the reply passes the limit of 1 MB",
}
# Servers have several words for a reply that ended by itself.
_FINISHED = (None, "", "stop", "eos", "eos_token", "end_turn", "stop_sequence", "complete")
_FENCE_LINE = re.compile(r"^[ \t]*```", re.MULTILINE)


def read_reply(raw: str, finish: str | None, shape: Fields) -> dict[str, Any]:
    """The reply's value, or a `ValueError` whose reason quotes nothing of the reply."""
    finish = finish and finish.lower()
    if finish not in _FINISHED:
        raise ValueError(_UNFINISHED.get(finish or "", "the reply did not finish"))
    text = raw.removeprefix("\ufeff").strip()
    if text.startswith("<think>"):
        text = text.partition("</think>")[2].strip()
    if not text:
        raise ValueError("the reply is empty")
    try:
        value = load_json(_unfenced(text))
    except ValueError:
        raise ValueError("the reply is not valid JSON") from None
    return shape.read(value)


def _unfenced(text: str) -> str:
    """What stands in the reply's one fenced block. With two blocks there is no telling which is meant."""
    parts = _FENCE_LINE.split(text)
    if len(parts) == 3:
        block = parts[1]
    elif len(parts) == 2 and not parts[0] and text.endswith("```"):
        block = parts[1].removesuffix("```")
    else:
        return text
    return block[4:] if block[:4].lower() == "json" else block
