"""Helpers to define a table column by column, so that a column without data can be left out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from site_builder.core.privacy import EMAIL
from site_builder.core.values import Estimate
from site_builder.site import cells
from site_builder.site.table import Cell, Column

Subject = TypeVar("Subject")

# Rationales and item texts can run to megabytes. The CSV has them whole.
_MAX_CHARACTERS = 420


@dataclass(frozen=True)
class Field(Generic[Subject]):
    """A column, a function that turns a row's object into its cell, and whether to show the column."""

    column: Column
    cell: Callable[[Subject], Cell | str]
    shown: bool = True


class Fields(Generic[Subject]):
    """Builds a table's columns and rows from `Field`s, skipping the fields that are not `shown`."""

    def __init__(self, *fields: Field[Subject]) -> None:
        self._shown = [field for field in fields if field.shown]

    @property
    def columns(self) -> list[Column]:
        return [field.column for field in self._shown]

    def row(self, subject: Subject) -> list[Cell | str]:
        return [field.cell(subject) for field in self._shown]

    def rows(self, subjects: Iterable[Subject]) -> list[Sequence[Cell | str]]:
        return [self.row(subject) for subject in subjects]


def numeric(title: str, term: str | None = None) -> Column:
    return Column(title, numeric=True, term=term)


def counted_items(count: int, path: str) -> Cell:
    """A cell with a count of items, linked to the explorer at `path` unless the count is 0."""
    return replace(cells.count(count), path=path if count else None)


def brief(estimate: Estimate, places: int = 2, edges: cells.Edges = ()) -> Cell:
    """A table cell for a coefficient. If the value is undefined, the reason is omitted to save space."""
    cell = cells.coefficient(estimate, places, edges)
    return replace(cell, note="") if cell.absent else cell


def shortened(text: str, most: int = _MAX_CHARACTERS) -> str:
    """`text` cut to about `most` characters.

    It is never cut inside an e-mail address, since the privacy filter would not recognise the remaining part.
    """
    if len(text) <= most:
        return text
    cut = next((found.start() for found in EMAIL.finditer(text[: most + 700]) if found.end() > most), most)
    return text[: min(cut, most)].rstrip() + "…"
