"""Guesses a file's media type from its name."""

import mimetypes
from functools import cache


@cache
def _known() -> mimetypes.MimeTypes:
    # Use Python's built-in table, since the Windows registry often maps .js to text/plain.
    known = mimetypes.MimeTypes()
    known.add_type("image/webp", ".webp")
    return known


def media_type(path: str) -> str:
    return _known().guess_type(path)[0] or "text/plain"
