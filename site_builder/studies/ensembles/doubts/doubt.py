"""A doubt, and the spelling of the options, names and labels in its message."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from site_builder.auditors import Auditors
from site_builder.core.phrasing import listed
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.settings import DoubtCode, Settings

# A longer label may be a reply or an item's text, which `publish: figures` withholds.
_MAX_PUBLIC_LABEL = 30
_PLAIN_IN_YAML = re.compile(r"(?!(null|true|false)$)[a-z][\w.-]*", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class Doubt:
    """A sign that the votes were misread. `finding` and `remedy` are clauses that may be published."""

    code: DoubtCode
    finding: str
    remedy: str

    @property
    def message(self) -> str:
        return f"{self.finding}; {self.remedy}."

    def document(self) -> dict[str, str]:
        return {"code": self.code, "message": self.message}


@dataclass(frozen=True)
class Wording:
    """Formats names, labels and options for a doubt's message, hiding what the study does not publish.

    An option is written to be pasted: as a line of `ensemble.yaml` if `in_project`, and otherwise as a flag.
    """

    criterion: Criterion
    settings: Settings
    auditors: Auditors
    in_project: bool
    shows_text: bool

    def doubt(self, code: DoubtCode, finding: str, remedy: str) -> Doubt:
        """Build a `Doubt`, appending to `remedy` the `accept` option that dismisses it."""
        accept = self.names("accept", [*self.settings.accept, code] if self.in_project else [code])
        return Doubt(code, finding, f"{remedy}, or {accept} if the reading is right")

    def judges(self, codes: Iterable[int]) -> str:
        return listed((self.criterion.votes.judges[code].name for code in codes), most=3)

    def labels(self, labels: Sequence[str]) -> str:
        return listed((f"“{label}”" if self._shows(label) else "a long text" for label in labels), most=3)

    def option(self, key: str, value: str) -> str:
        return f"“{key}: {_yaml(value)}”" if self.in_project else f"“{_flag(key, value)}”"

    def column(self, role: str) -> str:
        """The option that names a role's column, with the placeholder HEADER for the user to fill in."""
        return f"“columns: {{{role}: HEADER}}”" if self.in_project else f"“--{role}-column HEADER”"

    def names(self, key: str, values: Sequence[str]) -> str:
        if self.in_project:
            return f"“{key}: [{', '.join(map(_yaml, values))}]”"
        cells = (
            f'"{value.replace(chr(34), 2 * chr(34))}"' if set(value) & set(',"') else value
            for value in values
        )
        return f"“{_flag(key, ','.join(cells))}”"

    def judge_list(self, key: str, codes: Sequence[int]) -> str:
        """An option that lists judges as the data spell them, unless that would reveal a hidden name."""
        names, judges = self.criterion.names, self.criterion.votes.judges
        hidden = any(names[code] != judges[code].id for code in codes)
        if hidden or len(codes) > 20:
            return f"{self.names(key, ['NAME', 'NAME'])} (with the table's names)"
        return self.names(key, [names[code] for code in codes])

    def mapping(self, renames: Sequence[tuple[str, str]]) -> str:
        """The `map` option for `renames`. In a project it includes the existing entries, so it can be
        pasted.
        """
        entries = [*(self.settings.map.items() if self.in_project else ()), *renames]
        shown = [
            (old if self._shows(old) else "FROM", new if self._shows(new) else "TO") for old, new in entries
        ]
        return self.entries("map", shown)

    def entries(self, key: str, pairs: Sequence[tuple[str, str]]) -> str:
        if self.in_project:
            return f"“{key}: {{{', '.join(f'{_yaml(name)}: {_yaml(value)}' for name, value in pairs)}}}”"
        return f"“{' '.join(_flag(key, f'{name}={value}') for name, value in pairs)}”"

    def _shows(self, label: str) -> bool:
        return len(label) <= (200 if self.shows_text else _MAX_PUBLIC_LABEL)


def _flag(key: str, value: str) -> str:
    return f"--{key.replace('_', '-')}{'=' if value.startswith('-') else ' '}{shlex.quote(value)}"


def _yaml(value: str) -> str:
    return value if _PLAIN_IN_YAML.fullmatch(value) else json.dumps(value, ensure_ascii=False)
