"""Reads content files from disk, whatever their encoding and line ends."""

import re
from pathlib import Path

from site_builder.core.documents.document import Document
from site_builder.core.documents.json_text import parse_json
from site_builder.core.documents.yaml_text import parse_yaml
from site_builder.core.problems import ContentError, Location, Problems
from site_builder.core.text import decode

MAX_FILE_BYTES = 20_000_000

_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__pycache__")
_FRONT_MATTER = re.compile(r"(\s*+)---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")


def is_clutter(name: str) -> bool:
    """Whether this is a hidden, backup or system file, such as `.DS_Store`, which is never read."""
    return name.startswith((".", "~$", "#")) or name.endswith("~") or name.lower() in _SYSTEM_FILES


def read_text(path: Path, problems: Problems | None = None) -> str:
    """A file's text, with every line end as a newline. Adds a notice to `problems` if it is not UTF-8."""
    start = Location.of(path)
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            message = f"the file passes the limit of {MAX_FILE_BYTES // 1_000_000} MB for content"
            raise ContentError.at(start, message, "split it")
        data = path.read_bytes()
    except OSError as error:
        message = f"the file cannot be read ({error.strerror})"
        raise ContentError.at(start, message, "check its name and permissions") from None
    return text_of(data, start, problems)


def text_of(data: bytes, start: Location, problems: Problems | None = None) -> str:
    """Like `read_text`, for bytes that have already been read."""
    return decode(data, start, problems).text.replace("\r\n", "\n").replace("\r", "\n")


def read_document(path: Path, problems: Problems | None = None) -> Document:
    """A `.json` file as JSON, and any other as YAML."""
    parse = parse_json if path.suffix.lower() == ".json" else parse_yaml
    return parse(read_text(path, problems), Location.of(path))


def find_document(folder: Path, stem: str) -> Path | None:
    """The folder's one `stem.yaml`, `.yml` or `.json`. Case is ignored if no name matches exactly."""
    names = [stem + suffix for suffix in (".yaml", ".yml", ".json")]
    lowered = [name.lower() for name in names]
    present = sorted(path for path in folder.glob("*") if path.name.lower() in lowered and path.is_file())
    found = [path for name in names for path in present if path.name == name]
    found = found or [path for name in names for path in present if path.name.lower() == name]
    if len(found) > 1:
        raise ContentError.at(Location.of(found[1]), f"{found[0].name} is here too", "keep one of them")
    return found[0] if found else None


def read_json_lines(path: Path, problems: Problems) -> list[Document]:
    """A document for each line that is not blank. A bad line goes to `problems`."""
    start, documents = Location.of(path), []
    for number, line in enumerate(read_text(path, problems).split("\n"), 1):
        if line.strip():
            with problems.collect():
                documents.append(parse_json(line, start.at(number)))
    return documents


def read_front_matter(path: Path, problems: Problems | None = None) -> tuple[Document, str, Location]:
    """Split a Markdown file into its YAML front matter (maybe empty), its body and the body's location."""
    text, start = read_text(path, problems), Location.of(path)
    if found := _FRONT_MATTER.match(text):
        front = parse_yaml(found[2], start.at(found[1].count("\n") + 2))
        return front, text[found.end() :], start.at(found[0].count("\n") + 1)
    if re.match(r"\s*---[ \t]*\n", text):
        raise ContentError.at(start, "the front matter is never closed", "end it with a line of ---")
    return Document({}, start), text, start
