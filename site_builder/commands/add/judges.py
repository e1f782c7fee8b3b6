"""Appends live judges to `auditors.yaml`, and leaves the user's text and comments as they are."""

import codecs
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from site_builder.auditors import PRESETS, Chat, load_auditors
from site_builder.auditors.connections import AZURE_URL_HINT
from site_builder.core.documents import find_document, parse_json, parse_yaml, text_of
from site_builder.core.problems import ContentError, Location, Problems, quoted, suggest


class AuditorsFile:
    def __init__(self, content: Path) -> None:
        found, problems = find_document(content, "auditors"), Problems()
        self.path = found or content / "auditors.yaml"
        self.listed = load_auditors(found, problems)
        problems.raise_errors()
        self._new: dict[str, dict[str, str]] = {}
        self._chats: dict[str, Chat] = {}

    def enrol(self, judge: str) -> str:
        """Return the auditor name for a `--judge` value, adding an entry for an unlisted `vendor:MODEL`."""
        if self.listed.is_live(judge):
            return judge
        vendor, _, model = (part.strip() for part in judge.partition(":"))
        if vendor not in PRESETS or not model:
            known = [
                *(f"{name}:{model or 'MODEL'}" for name in PRESETS),
                *filter(self.listed.is_live, self.listed.listed),
            ]
            message = f"--judge {quoted(judge)} is neither vendor:MODEL nor a live auditor of this project"
            raise ContentError.at(None, message, suggest(judge, known))
        if PRESETS[vendor].base_url is None:
            entry = f"NAME: {{chat: {{preset: {vendor}, model: {model}, base_url: {AZURE_URL_HINT}}}}}"
            hint = f"add {entry} to content/auditors.yaml, and pass NAME to --judge"
            raise ContentError.at(None, f"--judge {quoted(judge)} needs your resource's address", hint)
        chat = Chat.model_validate(f"{vendor}:{model}")
        names = [*self.listed.listed, *self._new]
        if same := next((name for name in names if self._connection(name) == chat), None):
            return same
        spellings = [model, f"{vendor}-{model}", *(f"{vendor}-{model}-{n}" for n in range(2, len(names) + 2))]
        name = next(name for name in spellings if name.casefold() not in map(str.casefold, names))
        settings = {"kind": "model", "family": _family(vendor, model), "chat": f"{vendor}:{model}"}
        self._new[name] = {key: value for key, value in settings.items() if value}
        self._chats[name] = chat
        return name

    def _connection(self, name: str) -> object:
        return self._chats.get(name) or self.listed.listed[name].connection

    def keys(self, names: Iterable[str]) -> tuple[str, ...]:
        """The names of the environment variables that hold the API keys of the judges in `names`."""
        variables = (getattr(self._connection(name), "key_env", None) for name in names)
        return tuple(dict.fromkeys(filter(None, variables)))

    def extended(self) -> bytes | None:
        """The file with the new judges appended, in its own encoding and line ends. None if none is new."""
        if not self._new:
            return None
        data, start = self.path.read_bytes() if self.path.exists() else b"", Location.of(self.path)
        is_json = self.path.suffix == ".json"
        parse = parse_json if is_json else parse_yaml
        encoding = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}.get(
            data[:2], "latin-1"
        )
        before = parse(text_of(data, start), start).value
        # Latin-1 gives every byte back as it was, and what is added is ASCII.
        text = data.decode(encoding)
        newline = "\r\n" if "\r\n" in text else "\n"
        longer = (
            self._in_braces(text, newline, empty=not before)
            if is_json or _in_flow(text)
            else self._appended(text, newline)
        ).encode(encoding)
        with suppress(ContentError):
            if parse(text_of(longer, start), start).value == {**before, **self._new}:
                return longer
        hint = f"add {' and '.join(self._lines())} yourself, and pass the name to --judge"
        raise ContentError.at(start, "no auditor can be added to this file without rewriting it", hint)

    def _lines(self) -> list[str]:
        return [
            f"{_scalar(name)}: {{{', '.join(f'{key}: {_scalar(value)}' for key, value in entry.items())}}}"
            for name, entry in self._new.items()
        ]

    def _appended(self, text: str, newline: str) -> str:
        # A byte-order mark is one character in UTF-16, and three where UTF-8 is held as Latin-1.
        body = text.removeprefix("\ufeff").removeprefix("\xef\xbb\xbf")
        first = re.search(r"^( *)(?!---)[^\s#]", body, re.MULTILINE)
        indent = first[1] if first else ""
        opening = "" if not body.strip() else newline if text.endswith(("\n", "\r")) else newline * 2
        return text + opening + "".join(indent + line + newline for line in self._lines())

    def _in_braces(self, text: str, newline: str, *, empty: bool) -> str:
        body, brace, rest = text.rpartition("}")
        entries = [f"  {json.dumps(name)}: {json.dumps(entry)}" for name, entry in self._new.items()]
        return (
            body.rstrip() + "," * (not empty) + newline + f",{newline}".join(entries) + newline + brace + rest
        )


def _family(vendor: str, model: str) -> str:
    """The model's maker, or "" if unknown. Ollama and OpenRouter serve many makers' models."""
    if vendor == "openrouter":
        return model.rpartition("/")[0]
    return {"gemini": "google", "ollama": ""}.get(vendor, vendor)


def _in_flow(text: str) -> bool:
    return re.search(r"^\{", text, re.MULTILINE) is not None


def _scalar(text: str) -> str:
    return text if re.fullmatch(r"[A-Za-z][\w./-]*", text, re.ASCII) else json.dumps(text)
