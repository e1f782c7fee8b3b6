"""Content files from disk, in whichever encoding and line ends they were saved."""

import codecs
import re
from pathlib import Path

from site_builder.core.documents.document import Document
from site_builder.core.documents.json_text import parse_json
from site_builder.core.documents.yaml_text import parse_yaml
from site_builder.core.problems import ContentError, Location, Problems

MAX_FILE_BYTES = 20_000_000

_SMALL_FILE_BYTES = 1 << 16
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__pycache__")
_FRONT_MATTER = re.compile(r"(\s*+)---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")


def is_clutter(name: str) -> bool:
    """Whether an editor or the system left this file, and not a person."""
    return name.startswith((".", "~$", "#")) or name.endswith("~") or name.lower() in _SYSTEM_FILES


def read_text(path: Path) -> str:
    """The text of a file in UTF-8, marked UTF-16 or Windows-1252, with every line end as a newline."""
    try:
        with path.open("rb") as file:
            # Asking for the limit at once would set that much memory aside for each small file.
            data = file.read(_SMALL_FILE_BYTES)
            if len(data) == _SMALL_FILE_BYTES:
                data += file.read(MAX_FILE_BYTES)
    except OSError as error:
        message = f"the file cannot be read ({error.strerror})"
        raise ContentError.at(Location.of(path), message, "check its name and permissions") from None
    if len(data) > MAX_FILE_BYTES:
        message = f"the file passes the limit of {MAX_FILE_BYTES // 1_000_000} MB for content"
        raise ContentError.at(Location.of(path), message, "split it")
    return decode(data, Location.of(path))


def decode(data: bytes, start: Location) -> str:
    marked = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if marked else "utf-8-sig")
    except UnicodeDecodeError as error:
        text = data.decode("cp1252", errors="replace")
        # Some valid UTF-8 beside the bad bytes means a damaged file, which Windows-1252 would garble.
        if marked or "\ufffd" in text or not data.decode("utf-8", errors="ignore").isascii():
            line = data.count(b"\n", 0, error.start) + 1
            raise ContentError.at(start.at(line), "the text cannot be decoded", "save it as UTF-8") from None
    if "\0" in text:
        raise ContentError.at(start, "this is not a text file", "save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_document(path: Path) -> Document:
    """A `.json` file as JSON, and any other as YAML."""
    parse = parse_json if path.suffix.lower() == ".json" else parse_yaml
    return parse(read_text(path), Location.of(path))


def find_document(folder: Path, stem: str) -> Path | None:
    """The one `stem.yaml`, `.yml` or `.json` in a folder: else one in another case, as Windows would find."""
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
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            with problems.collect():
                documents.append(parse_json(line, start.at(number)))
    return documents


def read_front_matter(path: Path) -> tuple[Document, str, Location]:
    """A Markdown file's YAML between `---` lines (empty if it has none), its body, and the body's place."""
    text, start = read_text(path), Location.of(path)
    if found := _FRONT_MATTER.match(text):
        front = parse_yaml(found[2], start.at(found[1].count("\n") + 2))
        return front, text[found.end() :], start.at(found[0].count("\n") + 1)
    if re.match(r"\s*---[ \t]*\n", text):
        raise ContentError.at(start, "the front matter is never closed", "end it with a line of ---")
    return Document({}, start), text, start
