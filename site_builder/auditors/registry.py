"""Loads `auditors.yaml`, and decides the name under which each auditor is published."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import model_validator

from site_builder.auditors.connections import Chat, Command, Connection, Http
from site_builder.core.documents import Model, Text, read_document, validate
from site_builder.core.privacy import EMAIL, stand_in, with_salt, without_emails
from site_builder.core.problems import ContentError, Location, Problems, quoted
from site_builder.tables.spelling import fold, is_unspaced

Kind = Literal["human", "model", "program"]

_LONG_FORMS: dict[str, tuple[type[Model], str]] = {
    "chat": (Chat, "preset: …, model: …"),
    "command": (Command, "argv: […]"),
    "http": (Http, "url: …"),
}


class Auditor(Model):
    """One entry of `auditors.yaml`. The entry's key is the name by which data files refer to the auditor."""

    name: Text | None = None
    kind: Kind | None = None
    family: Text | None = None
    description: Text | None = None
    anonymous: bool = False
    demonstration: bool = False
    rubric: Text | None = None
    chat: Chat | None = None
    command: Command | None = None
    http: Http | None = None

    @model_validator(mode="before")
    @classmethod
    def _reject_misplaced_settings(cls, entry: Any) -> Any:
        for key, (model, long_form) in _LONG_FORMS.items():
            if (
                isinstance(entry, dict)
                and key in entry
                and (misplaced := entry.keys() & model.model_fields.keys())
            ):
                first = min(misplaced)
                raise ValueError(
                    f"{quoted(first)} belongs under {key}; write {key}: {{{long_form}, {first}: …}}"
                )
        return entry

    @model_validator(mode="after")
    def _at_most_one_source(self) -> Self:
        sources = [key for key in ("rubric", "chat", "command", "http") if getattr(self, key) is not None]
        if len(sources) > 1:
            raise ValueError(f"this auditor has both {sources[0]} and {sources[1]}; keep one")
        return self

    @property
    def connection(self) -> Connection | None:
        return self.chat or self.command or self.http


@dataclass(frozen=True)
class Identity:
    """The publishable details of an auditor. `id` is its key in results, and `name` its display name.

    `entry` is the public id of the matching entry in `auditors.yaml`, or None if the auditor is not listed.
    Unlike `id`, it does not depend on how the data files spell the name.
    """

    id: str
    name: str
    kind: Kind | None = None
    family: str | None = None
    description: str | None = None
    demonstration: bool = False
    entry: str | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Auditors:
    """The entries of `auditors.yaml` and their locations, by key.

    `salt` seeds the pseudonyms of anonymous auditors. With `private`, real names are shown instead.
    """

    listed: Mapping[str, Auditor] = field(default_factory=dict)
    locations: Mapping[str, Location] = field(default_factory=dict)
    salt: str = ""
    private: bool = False

    def is_live(self, key: str) -> bool:
        """Whether the auditor has a connection, so that `run` can call it."""
        return key in self.listed and self.listed[key].connection is not None

    def connection(self, key: str) -> Connection:
        """The connection of a live auditor. Raises `KeyError` for any other."""
        if (connection := self.listed[key].connection) is None:
            raise KeyError(key)
        return connection

    def find(self, name: str) -> str | None:
        """The key of the entry that `name` refers to, or None if no entry or several entries match.

        Matching ignores case, spacing and Unicode form, as for judges' names in tables. Keys take precedence
        over display names.
        """
        keys = self._matches(name)
        return keys[0] if len(keys) == 1 else None

    def hides(self, name: str) -> bool:
        """Whether `name` may mean an anonymous auditor, and so must not be published."""
        return not self.private and any(self.listed[key].anonymous for key in self._matches(name))

    @cached_property
    def hidden_names(self) -> tuple[str, ...]:
        """The keys and display names that must not be published."""
        names = (name for key, entry in self.listed.items() for name in (key, entry.name))
        return tuple(name for name in names if name and self.hides(name))

    def redacted(self, text: str) -> str:
        """Replace each anonymous auditor's name in `text` with `[name]`.

        Each capitalised word of a full name is replaced too. Pseudonyms are not used here: if a name is also
        an ordinary word, readers could guess that word from the sentence and so learn who has the pseudonym.
        """
        if self._mentions is None:
            return text
        return self._mentions.sub(lambda found: found["kept"] or "[name]", text)

    @cached_property
    def _mentions(self) -> re.Pattern[str] | None:
        """A regex for the hidden names, or None if there are none to search for.

        Its `kept` group matches pseudonyms and e-mail addresses, so that a name inside one is not replaced.
        """
        names = sorted(self.hidden_names, key=len, reverse=True)
        unspaced = [name for name in names if len(name) > 1 and is_unspaced(name)]
        # A letter or two is more likely an answer than a name.
        spaced = [name for name in names if len(name) > 2 and any(map(str.isalpha, name))]
        parts = {word for name in spaced for word in name.split() if len(word) > 2 and word.istitle()}
        whole = ["(?i:" + r"\s+".join(map(re.escape, name.split())) + ")" for name in spaced]
        words = [rf"(?<![^\W_]){word}(?![^\W_])" for word in (*whole, *map(re.escape, sorted(parts)))]
        found = [*words, *map(re.escape, unspaced)]
        return (
            re.compile("|".join([f"(?P<kept>{EMAIL.pattern}|person-[0-9a-f]{{8}})", *found]))
            if found
            else None
        )

    def identity(self, name: str, *, anonymous: bool = False) -> Identity:
        """The publishable identity of the auditor called `name` in the data, whether or not it is listed.

        The id is `name` as the data spell it, or a pseudonym that is the same for every spelling. `anonymous`
        is the study's setting. It gives a pseudonym to every auditor not listed as a model or a program.
        """
        key = self.find(name)
        entry = Auditor() if key is None else self.listed[key]
        if self.hides(name) or (anonymous and entry.kind in (None, "human") and not self.private):
            pseudonym = stand_in(key or name, self.salt)
            listed = key and pseudonym
            return Identity(pseudonym, pseudonym, entry.kind, demonstration=entry.demonstration, entry=listed)
        public = self._public(name)
        details = (entry.kind, entry.family, entry.description, entry.demonstration)
        return Identity(public, entry.name or public, *details, entry=key and self._public(key))

    def _public(self, name: str) -> str:
        return name if self.private else without_emails(with_salt(name, self.salt), self.salt)

    def identities(self, names: Iterable[str]) -> dict[str, Identity]:
        """The identities of one study's auditors, by name.

        If two names refer to the same entry, the name closer to the entry's key gets the entry's identity.
        The other name is treated as a separate auditor.
        """
        found, seen = {}, set()
        for name in sorted(names, key=lambda name: (name not in self.listed, fold(name) not in self._by_key)):
            identity, key = self.identity(name), self.find(name)
            if key is not None and key in seen:
                own = stand_in(name, self.salt) if self.hides(name) else identity.id
                identity = replace(identity, id=own, name=own, entry=None)
            found[name] = identity
            seen.add(key)
        return found

    def _matches(self, name: str) -> list[str]:
        if name in self.listed:
            return [name]
        return self._by_key.get(fold(name)) or self._by_name.get(fold(name), [])

    @cached_property
    def _by_key(self) -> dict[str, list[str]]:
        return _keys_by_spelling({key: key for key in self.listed})

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return _keys_by_spelling({key: entry.name for key, entry in self.listed.items() if entry.name})


def _keys_by_spelling(names: Mapping[str, str]) -> dict[str, list[str]]:
    keys: dict[str, list[str]] = {}
    for key, name in names.items():
        keys.setdefault(fold(name), []).append(key)
    return keys


def load_auditors(
    path: Path | None, problems: Problems, *, salt: str = "", private: bool = False
) -> Auditors:
    """Read `auditors.yaml`, or return no auditors if `path` is None.

    An invalid entry is reported to `problems` and kept with default settings, so that references to it do not
    cause further errors.
    """
    listed: dict[str, Auditor] = {}
    locations: dict[str, Location] = {}
    with problems.collect():
        if path is not None:
            document = read_document(path, problems)
            if not isinstance(document.value, dict):
                raise ContentError.at(document.at(), "this is not a mapping", "give each auditor a key")
            for key, value in document.value.items():
                listed[key], locations[key] = Auditor(), document.at(key)
                with problems.collect():
                    if value is not None:
                        listed[key] = validate(Auditor, document.part(key))
    return Auditors(listed, locations, salt, private)
