"""The files under `runs/`: a line of JSON a call, only ever appended to."""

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

_OPENING = b'{"format":'

_Count = Annotated[int, Field(ge=0, le=10**12)]
_Amount = Annotated[float, Field(ge=0, le=1e15)]


class Record(Model):
    """One call. It has a `reply`, usable or not, or else the `error` for which none came.

    `unknown_usd` is the most that its attempts of unknown cost can have cost. Only a budget counts it.
    """

    format: Annotated[int, Field(ge=1, le=FORMAT)]
    auditor: str
    subject: str
    step: str
    run: int
    hash: str
    time: str
    model: str | None = None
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
    line = json.dumps(record.model_dump(exclude_none=True), ensure_ascii=False, allow_nan=False)
    return line.encode("utf-8", errors="replace") + b"\n"


def read_journals(folder: Path, problems: Problems) -> list[tuple[Record, Location]]:
    """Every record in a folder's `runs/`, which need not exist."""
    return [entry for path in journal_files(folder, problems) for entry in read_journal(path, problems)]


def journal_files(folder: Path, problems: Problems) -> list[Path]:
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


def read_journal(path: Path, problems: Problems) -> Iterator[tuple[Record, Location]]:
    """The records of one file. `run` may grow it without end, so the limit on content is on each line."""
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
    if _is_torn(line):
        # The line stays in the file for ever, so a warning would fail every later `--strict` build.
        problems.notice(location, "this record was cut short, and is passed over", "run asks again for it")
    else:
        with problems.collect():
            _explain(line, location)
    return None


def _is_torn(line: bytes) -> bool:
    """Whether this is the start of a record whose writer was stopped."""
    if not (line.startswith(_OPENING) or _OPENING.startswith(line)):
        return False
    try:
        json.JSONDecoder(parse_int=len).raw_decode(line.decode("utf-8", errors="replace"))
    except json.JSONDecodeError as error:
        # A line that is closed, and not merely cut inside a reply, was spoilt by an edit.
        return error.msg.startswith("Unterminated string") or not line.endswith(b"}")
    except RecursionError:
        pass
    return False


def _explain(line: bytes, location: Location) -> None:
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
