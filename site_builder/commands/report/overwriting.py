"""Lets a report or a CSV of final labels overwrite an existing file only if Judgeboard wrote that file."""

import re
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from site_builder.core.problems import ContentError, Location
from site_builder.studies.ensembles.final_labels import FinalLabel

_SIGNS = (b'<meta name="generator" content="Judgeboard', b"computed by Judgeboard", b"/Creator (Judgeboard")
_LABELS_HEADER = f"\ufeff{','.join(FinalLabel._fields)}\r\n".encode()
_PDF_OBJECTS = re.compile(rb"/ObjStm[^>]{0,200}>>\s*stream\r?\n")
_LARGEST_REPORT = 500_000_000


def check_target(target: Path, inputs: Iterable[Path]) -> None:
    if not target.exists():
        return
    here, hint = Location.of(target), "name another file with -o"
    if any(path.exists() and target.samefile(path) for path in inputs):
        raise ContentError.at(here, "the report would replace its own input", hint)
    if not _is_report(target):
        raise ContentError.at(
            here, "this exists already, and is no report of Judgeboard's", f"remove it, or {hint}"
        )


def _is_report(path: Path) -> bool:
    with suppress(OSError, zlib.error):
        if path.is_file() and path.stat().st_size <= _LARGEST_REPORT:
            data = path.read_bytes()
            if path.suffix.lower() == ".csv":
                return not data or data.startswith(_LABELS_HEADER)
            # A PDF keeps its creator's name among compressed objects.
            packed = _PDF_OBJECTS.finditer(data) if data.startswith(b"%PDF") else ()
            parts = [
                data,
                *(
                    zlib.decompressobj().decompress(memoryview(data)[found.end() :], 1 << 22)
                    for found in packed
                ),
            ]
            return not data or any(sign in part for part in parts for sign in _SIGNS)
    return False
