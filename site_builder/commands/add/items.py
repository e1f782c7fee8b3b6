"""Converts a table of items into the files of an ensemble that is judged live."""

import csv
import io
import json
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from site_builder.core.phrasing import counted, listed
from site_builder.core.problems import ContentError, Location, quoted
from site_builder.tables import FAILED, VoteTable
from site_builder.tables.headers import header_key, names_no_judge, names_truth, role_named

# Names that are reserved in `items.jsonl`, and in Jinja.
_OWN_FIELDS = ("id", "truth", "failure_mode", "slice", "cluster")
_JINJA_WORDS = frozenset(
    ["item", "self", "true", "false", "none", "not", "and", "or", "in", "is", "if", "else", "loop"]
)


@dataclass(frozen=True)
class Listing:
    """The files made from a table of items, and the `ensemble.yaml` settings derived from that table."""

    files: dict[str, bytes]
    settings: dict[str, Any]
    account: tuple[str, ...]


def listing_of(table: VoteTable, labels: Sequence[str], start: Location) -> Listing:
    if table.criteria != ("",):
        message = "the table has criteria, and a live judge gives one label an item"
        raise ContentError.at(start, message, "add each criterion as a study of its own")
    fields = {
        header: f"{header} text" if header.casefold() in _OWN_FIELDS else header
        for header, cells in table.texts.items()
        if role_named(header) != "cluster" or cells.cells() != table.attributes["cluster"].cells()
    }
    shown = [field for header, field in fields.items() if _may_be_shown(header)]
    if not shown or not table.items:
        hint = "give it a row an item, with columns such as question and answer"
        raise ContentError.at(start, "the table has no text for a judge to read", hint)
    files = {"items.jsonl": _items(table, fields)} | ({"votes.csv": _votes(table)} if len(table) else {})
    modes = {"failure_modes": list(table.modes[1:])} if table.modes[1:] else {}
    said = f"{counted(len(table.items), 'item')} to be judged. The prompt shows {listed(map(quoted, shown))}."
    dated = {"columns": {"date": "date"}} if table.dates else {}
    return Listing(
        files, {**modes, **dated, "prompt": _prompt(shown, labels)}, (*table.account(names=True), said)
    )


def _may_be_shown(header: str) -> bool:
    """Whether a column may go in the prompt. Notes, true labels and models' names would bias a judge.

    A column headed "reference" is always allowed.
    """
    tells = names_truth(header) or names_no_judge(header) or role_named(header) in ("judge", "cluster")
    return header_key(header) == "reference" or not tells


def _items(table: VoteTable, fields: Mapping[str, str]) -> bytes:
    clusters = table.attributes["cluster"]
    lines = [
        {"id": name, **{field: table.texts[header][item] for header, field in fields.items()}}
        | ({"slice": table.slices[item]} if table.slices[item] else {})
        | ({"cluster": clusters[item]} if clusters[item] else {})
        for item, name in enumerate(table.items)
    ]
    if truth := table.truth:
        for item, label, mode in zip(truth.item, truth.label, truth.mode, strict=True):
            lines[item] |= {"truth": table.scales[0].labels[label]} | (
                {"failure_mode": table.modes[mode]} if mode else {}
            )
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines).encode()


def _votes(table: VoteTable) -> bytes:
    """`votes.csv` with the votes that were already in the table, one on each row."""

    def amounts(values: Sequence[float]) -> list[str]:
        return ["" if math.isnan(value) else repr(value) for value in values]

    labels = ["" if code == FAILED else table.scales[0].labels[code] for code in table.label]
    if table.score is not None:
        labels = [score or label for score, label in zip(amounts(table.score.tolist()), labels, strict=True)]
    columns = {
        "item": [table.items[code] for code in table.item],
        "judge": [table.judges[code] for code in table.judge],
        "label": labels,
        "failure_mode": [table.modes[code] for code in table.mode],
        "run": [table.runs[code] if table.runs != ("1",) else "" for code in table.run],
        "date": [] if table.date is None else [(*table.dates, "")[code] for code in table.date],
        "order": [table.orders[code] for code in table.order],
        "cost_usd": amounts(table.cost_usd.tolist()),
        "latency_ms": amounts(table.latency_ms.tolist()),
        "confidence": amounts(table.confidence.tolist()),
        "rationale": table.rationale.cells(),
    }
    columns = {header: cells for header, cells in columns.items() if any(cells) or header == "label"}
    text = io.StringIO()
    rows = ([_escape_formula(cell) for cell in row] for row in zip(*columns.values(), strict=True))
    csv.writer(text, lineterminator="\n").writerows([list(columns), *rows])
    return text.getvalue().encode()


def _escape_formula(cell: str) -> str:
    """Prefix `'` to a cell that a spreadsheet would run as a formula. The table reader removes it."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell


def _prompt(fields: Sequence[str], labels: Sequence[str]) -> str:
    """A starter prompt that shows the fields and lists the labels."""

    def literal(text: str) -> str:
        return f"{{{{ {json.dumps(text)} }}}}" if "{" in text else text

    def value(field: str) -> str:
        plain = re.fullmatch(r"[A-Za-z]\w*", field, re.ASCII) and field.lower() not in _JINJA_WORDS
        return f"{{{{ {field if plain else f'item[{json.dumps(field, ensure_ascii=False)}]'} }}}}"

    parts = [
        "{# Say what is being judged, and what earns each label. Judges do not see this line. #}\n"
        f"Judge the item below, and label it {listed((literal(label) for label in labels), 'or')}.",
        *(f"{literal(field)}:\n{value(field)}" for field in fields),
    ]
    return "\n\n".join(parts) + "\n"
