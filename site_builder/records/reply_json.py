"""The JSON of a reply. It is as strict as a document's, but finds no lines and stops at the first fault."""

import json
from typing import Any

from site_builder.documents import dump_json
from site_builder.documents.document import MAX_DEPTH, read_number


def read_json(text: str) -> Any:
    """The value, with exact numbers. Anything doubtful is a `ValueError`."""
    try:
        value = _DECODER.decode(text)
    except RecursionError:
        raise ValueError("it is nested too deep") from None
    if text.count("[") + text.count("{") > MAX_DEPTH and _depth(value) > MAX_DEPTH:
        raise ValueError("it is nested too deep")
    # Encoding refuses half of a surrogate pair, which JSON can spell and no file can hold.
    (dump_json(value) if "\\u" in text else text).encode()
    return value


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while nested := [entry for entry in level if isinstance(entry, dict | list)]:
        level = [
            inner for entry in nested for inner in (entry.values() if isinstance(entry, dict) else entry)
        ]
        depth += 1
    return depth


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return found


def _whole(spelling: str) -> Any:
    return int(spelling) if len(spelling) < 20 else read_number(spelling)


def _no_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_float=read_number, parse_int=_whole, parse_constant=_no_constant
)
