"""Fields that nobody has measured: how a drill declares them, and whether one was given a number."""

from __future__ import annotations

import re
from dataclasses import dataclass

_NUMBER = r"[~≈<>$€£]?\s*[-+−]?\.?\d"
_MARKED = re.compile(r"(.*?)\s*[:=]\s*unknown\b(.*)", re.IGNORECASE | re.DOTALL)
_NUMBERED = re.compile(
    rf"(.*?)\s*(?::\s|(?<!\d):|=)\s*((?:[a-z]+ ){{0,3}}{_NUMBER}.*)", re.IGNORECASE | re.DOTALL
)
# "UNKNOWN = 0", "UNKNOWN (0)" and "UNKNOWN, counted as 0" give a number. "UNKNOWN (0 trials)" does not.
_ASSIGNED_NUMBER = re.compile(
    rf"^[\s(,;]*(?:=|->|→)\s*{_NUMBER}|^[\s(,;:]*{_NUMBER}[\d.,]*\s*%?\)?\s*$"
    r"|(?<!not )(?<!never )"
    rf"\b(?:(?:counted|scored|taken|treated) as|(?:default(?:ed)?|set) to|assumed)\s+{_NUMBER}",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class UnknownField:
    """`note` is what the drill says beside UNKNOWN. `number` is the text of a value given in its place."""

    name: str
    note: str = ""
    number: str | None = None

    @classmethod
    def parse(cls, text: str) -> UnknownField:
        """Read "name", "name: UNKNOWN (note)" or, wrongly, "name: 0"."""
        text = " ".join(text.split())
        if found := _MARKED.fullmatch(text):
            note = found[2].strip(" ,;:.")
            if assigns_number(note):
                return cls(found[1], number=note)
            return cls(found[1], note[1:-1] if note.startswith("(") and note.endswith(")") else note)
        if found := _NUMBERED.fullmatch(text):
            return cls(found[1], number=found[2])
        return cls(text)

    @property
    def key(self) -> str:
        return self.name.casefold()


def assigns_number(note: str) -> bool:
    """Whether the words after UNKNOWN give it a number after all."""
    return _ASSIGNED_NUMBER.search(note) is not None
