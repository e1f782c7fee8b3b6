"""Bytes to text, for every file that people save: UTF-8, UTF-16, UTF-32 or Windows-1252."""

import json
import logging
from dataclasses import dataclass

from bs4 import UnicodeDammit

from site_builder.core.problems import ContentError, Location, Problems

_NAMES = {"utf-8": "UTF-8", "utf-16": "UTF-16", "utf-32": "UTF-32", "windows-1252": "Windows-1252"}

# bs4 logs a failure to decode, which `decode` reports with the file and line.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Decoded:
    """A file's `text`, with its line ends but no byte order mark, and the common name of its `encoding`."""

    text: str
    encoding: str


def decode(data: bytes, start: Location, problems: Problems | None = None) -> Decoded:
    """Decode a file's bytes. Raises an error, located relative to `start`, if no supported encoding fits.

    Adds a notice to `problems` if the file is not UTF-8.
    """
    found = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "windows-1252"])
    text, codec = found.unicode_markup or "", found.original_encoding or ""

    def line_of(character: str) -> Location:
        return start.at(start.line + text.count("\n", 0, max(text.find(character), 0)))

    name = next((name for prefix, name in _NAMES.items() if codec.startswith(prefix)), None)
    if name is None or (text and found.contains_replacement_characters):
        raise ContentError.at(line_of("\ufffd"), "the text cannot be decoded", "save it as UTF-8")
    if "\0" in text:
        message = "there is a NUL character, so this is not a text file"
        raise ContentError.at(line_of("\0"), message, "remove it, or save the file as UTF-8")
    if name != "UTF-8" and problems is not None:
        problems.notice(
            start, f"this file is read as {name}", "if its letters come out wrong, save it as UTF-8"
        )
    return Decoded(text, name)
