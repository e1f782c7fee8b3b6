"""Parse a candidate's unmeasured ("unknown") fields, and detect one that was wrongly given a number."""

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
    """One item of a candidate's `unknown_fields`.

    `note` is the remark after the word UNKNOWN. `number` is set, to the text as written, if the field was
    wrongly given a value.
    """

    name: str
    note: str = ""
    number: str | None = None

    @classmethod
    def parse(cls, text: str) -> UnknownField:
        """Parse "name", "name: UNKNOWN (note)", or the mistaken form "name: 0"."""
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
    """Whether the text after the word UNKNOWN assigns a value, as in "scored as 0"."""
    return _ASSIGNED_NUMBER.search(note) is not None
