"""The record files in `runs/`: append-only JSON Lines, with one line per call."""

from __future__ import annotations

import codecs
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, ValidationError, model_validator

from site_builder.core.documents import Model, parse_json, validate
from site_builder.core.documents.reading import MAX_FILE_BYTES
from site_builder.core.problems import ContentError, Location, Problems

RUNS = "runs"
FORMAT = 1

_RECORD_PREFIX = b'{"format":'
_CONFLICT_MARKERS = (b"<<<<<<<", b"|||||||", b"=======", b">>>>>>>")

_Count = Annotated[int, Field(ge=0, le=10**12)]
_Amount = Annotated[float, Field(ge=0, le=1e15)]


class Record(Model):
    """One recorded call. It has either a `reply`, which may be unusable, or an `error` saying why none came.

    `unknown_usd` is an upper bound on the cost of attempts whose cost is unknown, such as timeouts. It counts
    against budgets, and is not reported as spend.
    """

    format: Annotated[int, Field(ge=1, le=FORMAT)]
    auditor: str
    subject: str
    step: str
    run: int
    round: Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\d$")] | None = None
    hash: str
    time: str
    model: str | None = None
    max_tokens: _Count | None = None
    reply: str | None = None
    finish: str | None = None
    input_tokens: _Count | None = None
    output_tokens: _Count | None = None
    cost_usd: _Amount | None = None
    unknown_usd: _Amount | None = None
    latency_ms: _Amount | None = None
    attempts: _Count = 1
    error: str | None = None

    @model_validator(mode="after")
    def _reply_or_error(self) -> Self:
        if (self.reply is None) == (self.error is None):
            raise ValueError("a record has either a reply or an error; restore the line, or remove it")
        return self


def format_record(record: Record) -> bytes:
    """The record as one line of UTF-8 JSON, without its null fields."""
    line = json.dumps(record.model_dump(exclude_none=True), ensure_ascii=False, allow_nan=False)
    return line.encode("utf-8", errors="replace") + b"\n"


def read_record_files(folder: Path, problems: Problems) -> list[tuple[Record, Location]]:
    """Every record in `folder`'s `runs/`, which need not exist, with its file and line."""
    return [entry for path in _record_files(folder, problems) for entry in read_record_file(path, problems)]


def _record_files(folder: Path, problems: Problems) -> list[Path]:
    """The `.jsonl` files in `runs/`, sorted. Files with a similar suffix get a warning."""
    runs = folder / RUNS
    try:
        found = sorted(path for path in runs.iterdir() if not path.name.startswith("."))
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        problems.error(
            Location.of(runs), f"the folder cannot be read ({error.strerror})", "check its permissions"
        )
        return []
    for path in found:
        if path.suffix != ".jsonl" and ".json" in path.name.lower() and not path.name.endswith("~"):
            problems.warn(
                Location.of(path), "this is not read", "the name of a file of records ends in .jsonl"
            )
    return [path for path in found if path.suffix == ".jsonl"]


def read_record_file(path: Path, problems: Problems) -> Iterator[tuple[Record, Location]]:
    """Yield each record of one file. The size limit is per line, since the file grows with every run."""
    start = Location.of(path)
    try:
        with path.open("rb") as file:
            for number, line in enumerate(iter(partial(file.readline, MAX_FILE_BYTES + 1), b""), 1):
                if number == 1 and line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                    problems.error(start, "records are not read from UTF-16", "save the file as UTF-8")
                    return
                location = start.at(number)
                if len(line) > MAX_FILE_BYTES:
                    message = f"this line passes the limit of {MAX_FILE_BYTES // 10**6} MB"
                    problems.error(location, message, "no record is that long, so remove it")
                    return
                if record := _read_line(line, location, problems):
                    yield record, location
    except OSError as error:
        problems.error(start, f"the file cannot be read ({error.strerror})", "check its permissions")


def _read_line(line: bytes, location: Location, problems: Problems) -> Record | None:
    # A power cut can leave zeros where a line was being written.
    line = line.removeprefix(codecs.BOM_UTF8).strip(b" \t\r\n\0")
    if not line:
        return None
    try:
        return Record.model_validate_json(line)
    except ValidationError:
        pass
    if line.startswith(_CONFLICT_MARKERS):
        hint = (
            "remove the marker lines and keep the records of both sides; "
            "with '**/runs/*.jsonl merge=union' in .gitattributes, git does that itself"
        )
        problems.error(location, f"this is a git conflict marker ({line[:7].decode()})", hint)
    elif _is_truncated(line):
        # The line is never removed, so a warning would fail every later `--strict` build.
        problems.notice(location, "this record was cut short, and is passed over", "run asks again for it")
    else:
        with problems.collect():
            _raise_invalid(line, location)
    return None


def _is_truncated(line: bytes) -> bool:
    """Whether `line` is an incomplete record, as left by a run that was killed while writing."""
    if not (line.startswith(_RECORD_PREFIX) or _RECORD_PREFIX.startswith(line)):
        return False
    try:
        json.JSONDecoder(parse_int=len).raw_decode(line.decode("utf-8", errors="replace"))
    except json.JSONDecodeError as error:
        # A line that ends in `}` outside a string was written in full, and damaged later.
        return error.msg.startswith("Unterminated string") or not line.endswith(b"}")
    except RecursionError:
        pass
    return False


def _raise_invalid(line: bytes, location: Location) -> None:
    """Raise a `ContentError` that says why `line` is not a valid record."""
    try:
        document = parse_json(line.decode("utf-8"), location)
    except UnicodeDecodeError:
        raise ContentError.at(location, "the text cannot be decoded", "save it as UTF-8") from None
    found = document.value.get("format") if isinstance(document.value, dict) else None
    if isinstance(found, int) and found > FORMAT:
        message = f"this record is in format {found}, and this version reads up to {FORMAT}"
        raise ContentError.at(location, message, "upgrade Judgeboard")
    validate(Record, document)
    raise ContentError.at(location, "this is not a record", "restore the line, or remove it")
