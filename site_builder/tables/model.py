"""The result of reading (`VoteTable`), and the votes and items that a caller can pass in (`Given`)."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from site_builder.core.problems import Location
from site_builder.tables.column import Column, pick
from site_builder.tables.label_forms import find_label, label_codes
from site_builder.tables.options import Level

Codes = NDArray[np.int32]
JudgeKind = Literal["human", "model", "program"]

FAILED = -1

# The roles of columns with one value for each item, and with a number for each vote. To add a role, list it
# here, in `options.Columns`, in `headers.NAMES` and among the command line's flags. A number for each vote is
# also a field of `Vote` and of `VoteTable`.
ITEM_ROLES = ("slice", "cluster")
# An item's system, and the second one if it compares two. They can be part of the item's id, so
# `validate.systems` resolves them before the other roles.
SYSTEM_ROLES = ("system", "opponent")
MEASURES = ("cost_usd", "latency_ms", "confidence")


@dataclass(frozen=True)
class Scale:
    """All labels of one criterion, used or not: in scale order, or sorted on a nominal scale.

    `values` holds the labels as numbers if all are numeric; then `Decimal(label)` is exact. `says` describes
    the scale in a sentence, including what was assumed. `aliases` pairs each alternative spelling in the
    votes, such as `4/5`, with its label (both in `label_key` form). If some judge gives numeric scores,
    `classes` holds the two labels that the scores predict. On a `paired` scale, `sides.side_of` tells which
    of two systems a label prefers.
    """

    labels: tuple[str, ...]
    level: Level = "nominal"
    values: tuple[float, ...] | None = None
    labels_declared: bool = False
    level_declared: bool = False
    says: str = ""
    aliases: tuple[tuple[str, str], ...] = ()
    classes: tuple[str, ...] = ()
    paired: bool = False

    def find(self, text: str) -> int | None:
        """The code of a label however it is spelled, or None if it is off the scale."""
        return find_label(text, self._codes)

    @cached_property
    def _codes(self) -> dict[object, int]:
        return label_codes(self.labels, self.aliases)


@dataclass(frozen=True, eq=False)
class Truth:
    """The true labels as arrays, at most one for each item and criterion. Codes are the `VoteTable`'s."""

    name: str
    item: Codes
    criterion: Codes
    label: Codes
    mode: Codes
    rationale: Column
    file: Column
    line: Codes

    def __len__(self) -> int:
        return len(self.item)

    def location(self, entry: int) -> Location:
        return Location(self.file[entry], int(self.line[entry]))


@dataclass(frozen=True)
class Remark:
    """A sentence on how the input was read. `named` is a version that may name people or files.

    `remedy` is set if the input was probably misread, and says what to do.
    """

    text: str
    named: str = ""
    remedy: str = ""


@dataclass(frozen=True, eq=False)
class VoteTable:
    """Validated votes as parallel read-only arrays, with one entry for each vote.

    No two votes share an item, judge, criterion, run, order and date. The truth is kept apart, in `truth`.
    Each code array indexes the tuple with its name in the plural: `judge` indexes `judges`. `label`
    indexes the labels of `scales[criterion]`, or is `FAILED`.
    """

    # In order of first appearance. An item may have no vote: it may have only a truth, or text.
    items: tuple[str, ...]
    # First those named in the `judges` option, in that order; the rest in order of first appearance.
    judges: tuple[str, ...]
    # In order of first appearance. Votes with no criterion have "".
    criteria: tuple[str, ...]
    # Sorted, so the lowest code is the first. A vote with no run is in run "1"; one with no order has "".
    runs: tuple[str, ...]
    orders: tuple[str, ...]
    # Sorted. Code 0 is always "": no failure mode.
    modes: tuple[str, ...]
    scales: tuple[Scale, ...]

    item: Codes
    judge: Codes
    criterion: Codes
    run: Codes
    order: Codes
    label: Codes
    mode: Codes
    # NaN where unknown.
    cost_usd: NDArray[np.float64]
    latency_ms: NDArray[np.float64]
    confidence: NDArray[np.float64]
    rationale: Column
    file: Column
    line: Codes

    truth: Truth | None
    # One cell for each item, blank where it has none. `attributes` has a column for each of `ITEM_ROLES`
    # and `SYSTEM_ROLES`.
    attributes: Mapping[str, Column]
    texts: Mapping[str, Column]

    remarks: tuple[Remark, ...] = ()
    # Each judge's kind, where an export states it.
    kinds: Mapping[str, JudgeKind] = field(default_factory=dict)
    # The judges whom an export marks as people to compare with, as the `humans` option does.
    humans: tuple[str, ...] = ()
    # Whether a later run also asked the tested system again, and so is no pure retest of the judge.
    repeats_rerun_system: bool = False
    # The number of each vote that is a score against two labels, and otherwise NaN. A score's `label` is
    # `FAILED`. None if no judge gives scores.
    score: NDArray[np.float64] | None = None
    # The headers of the columns that the items' ids come from, in any source.
    item_headers: tuple[str, ...] = ()
    # Whether the votes come from counts. Then `judges` only number each item's votes, and are nobody.
    counted: bool = False
    # Whether some pair stands with its systems exchanged. Those votes are in order BA, and are turned back.
    exchanged: bool = False
    # As YYYY-MM-DD, oldest first. `date` is -1 for a vote that has none, and None if no vote has one.
    dates: tuple[str, ...] = ()
    date: Codes | None = None

    def __len__(self) -> int:
        return len(self.item)

    @property
    def slices(self) -> Column:
        return self.attributes["slice"]

    def location(self, vote: int) -> Location:
        return Location(self.file[vote], int(self.line[vote]))

    def text_of(self, item: int) -> dict[str, str]:
        """An item's text, by the header of its column."""
        return {name: column[item] for name, column in self.texts.items() if column[item]}

    def account(self, *, names: bool = False) -> tuple[str, ...]:
        """How the input was read, in sentences. Without `names` they name no judge and no file."""
        said = ((names and remark.named) or remark.text for remark in self.remarks)
        return tuple(dict.fromkeys(filter(None, said)))

    def where(self, chosen: NDArray[np.bool_]) -> VoteTable:
        """The table with only the `chosen` votes. Names, codes and the truth are unchanged."""
        if chosen.all():
            return self
        arrays = ("item", "judge", "criterion", "run", "order", "label", "mode", *MEASURES)
        picked: dict[str, Any] = {name: pick(getattr(self, name), chosen) for name in (*arrays, "line")}
        picked["score"] = None if self.score is None else self.score[chosen]
        picked["date"] = None if self.date is None else self.date[chosen]
        return replace(self, rationale=self.rationale.take(chosen), file=self.file.take(chosen), **picked)


@dataclass(frozen=True, slots=True)
class Vote:
    """One vote as it was written. With no label it is a failed vote.

    `systems` names the system judged, or a pair in the order shown. It is needed only if the same item id is
    used for several systems.
    """

    location: Location
    item: str
    judge: str
    label: str | None
    failure_mode: str = ""
    rationale: str = ""
    criterion: str = ""
    run: str | int = ""
    order: str = ""
    cost_usd: float | None = None
    latency_ms: float | None = None
    confidence: float | None = None
    systems: tuple[str, ...] = ()
    date: str = ""


@dataclass(frozen=True, slots=True)
class Item:
    """An item's truth, slice, text and systems. For a truth on two criteria, pass one `Item` for each."""

    location: Location
    id: str
    truth: str = ""
    failure_mode: str = ""
    criterion: str = ""
    slice: str = ""
    text: Mapping[str, str] = field(default_factory=dict)
    systems: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Tested:
    """Where an exported answer came from. `prompt` is blank unless the export compares several."""

    case: str
    model: str
    prompt: str = ""
    task: str = ""


@dataclass(frozen=True)
class Given:
    """Votes and items that come from no table: recorded calls, an items file, or another tool's export.

    If they are `recorded` calls, the same vote in another source is an error, even with the same label.
    """

    votes: Sequence[Vote] = ()
    items: Sequence[Item] = ()
    recorded: bool = False
    remarks: Sequence[Remark] = ()
    kinds: Mapping[str, JudgeKind] = field(default_factory=dict)
    repeats_rerun_system: bool = False
    # The system whose answers were judged. Two exports of different systems share no item.
    tested: str = ""
    humans: Sequence[str] = ()
    # By item id, where each answer came from, if the export says.
    answers: Mapping[str, Tested] = field(default_factory=dict)
