"""`items.jsonl`: a line a candidate, with its `id`, its `truth` if it has one, and any other fields."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, field_validator

from site_builder.core.documents import Document, Model, Text, dump_json, read_json_lines, validate
from site_builder.core.problems import Location, Problems, quoted
from site_builder.tables.spelling import tidy

ITEMS = "items.jsonl"
_TRUTHS = {"promoted": True, "true": True, "killed": False, "false": False}


class _Line(Model):
    model_config = ConfigDict(extra="ignore")

    id: Text
    truth: Text | None = None

    @field_validator("id")
    @classmethod
    def _is_named(cls, name: str) -> str:
        if not tidy(name):
            raise ValueError("this is blank; give each candidate an id")
        return tidy(name)

    @field_validator("truth")
    @classmethod
    def _is_a_decision(cls, truth: str | None) -> str | None:
        if truth and truth.lower() not in _TRUTHS:
            raise ValueError(f"{quoted(truth)} is no decision; write promoted or killed")
        return truth


@dataclass(frozen=True)
class Item:
    """`fields` is all that a judge may be shown. `truth` says whether the candidate should be promoted."""

    id: str
    location: Location
    fields: Mapping[str, Any]
    truth: bool | None

    @property
    def text(self) -> dict[str, str]:
        shown = ((name, value) for name, value in self.fields.items() if name != "id" and value is not None)
        return {name: value if isinstance(value, str) else dump_json(value) for name, value in shown}


def read_items(path: Path, truth_name: str | None, problems: Problems) -> dict[str, Item]:
    """`truth_name` is what the settings call the truth, if they give it another name."""
    items: dict[str, Item] = {}
    for line in read_json_lines(path, problems):
        with problems.collect():
            item = _item(line, {"truth", (truth_name or "truth").casefold()})
            if (earlier := items.setdefault(item.id, item)) is not item:
                message = f"the id {quoted(item.id)} is also at {earlier.location}"
                problems.error(line.start, message, "give each candidate its own")
    return items


def _item(line: Document, truth_names: set[str]) -> Item:
    given = line.value if isinstance(line.value, dict) else {}
    truth = next((value for name, value in given.items() if name.strip().casefold() in truth_names), None)
    fields = {name: value for name, value in given.items() if name.strip().casefold() not in truth_names}
    known = validate(_Line, Document({**fields, "truth": truth}, line.start))
    return Item(known.id, line.start, fields, _TRUTHS[known.truth.lower()] if known.truth else None)
