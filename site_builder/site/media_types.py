"""The media type of a site's file."""

import mimetypes
from functools import cache


@cache
def _known() -> mimetypes.MimeTypes:
    # Python's own table, and not the system's: Windows' registry often calls a script plain text.
    known = mimetypes.MimeTypes()
    known.add_type("image/webp", ".webp")
    return known


def media_type(path: str) -> str:
    return _known().guess_type(path)[0] or "text/plain"
