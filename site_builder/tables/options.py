"""The options for reading a table, from a study's file or the command line."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from site_builder.core.documents import Model, Number, Text
from site_builder.core.problems import quoted
from site_builder.tables.pattern import check_pattern, pattern_roles
from site_builder.tables.spelling import label_key

Level = Literal["nominal", "ordinal", "interval", "ratio"]
Layout = Literal["long", "wide", "raters", "counts"]


def _as_list(value: object) -> object:
    return value if isinstance(value, list | tuple | range) else [value]


def _each_once(names: tuple[str, ...]) -> tuple[str, ...]:
    seen = set()
    for name in names:
        key = label_key(name)
        if not key:
            raise ValueError("an entry is blank; remove it")
        if key in seen:
            raise ValueError(f"{quoted(name)} is given twice; keep one")
        seen.add(key)
    return names


# One name, or a list of different ones.
Names = Annotated[tuple[Text, ...], BeforeValidator(_as_list), AfterValidator(_each_once)]


def _as_renames(value: object) -> object:
    """Parse label renames into a dict, from a mapping or `FROM=TO` entries (split at the last `=`)."""
    if isinstance(value, Mapping):
        pairs = [(old, "" if new is None else new) for old, new in value.items()]
    else:
        entries = list(map(str, value if isinstance(value, list | tuple) else [value]))
        if bad := [entry for entry in entries if "=" not in entry]:
            raise ValueError(f"{quoted(bad[0])} renames nothing; write FROM=TO, or FROM= for a failed vote")
        pairs = [(old.strip(), new.strip()) for old, _, new in (entry.rpartition("=") for entry in entries)]
    _each_once(tuple(str(old) for old, _ in pairs))
    return {str(old): new for old, new in pairs}


def _as_thresholds(value: object) -> object:
    """Parse thresholds, given as a mapping or as `JUDGE=X` entries, into a dict. 70% is read as 0.7."""
    if isinstance(value, Mapping):
        pairs = list(value.items())
    else:
        entries = value if isinstance(value, list | tuple) else [value]
        pairs = [(name.strip(), x) for name, _, x in (str(entry).rpartition("=") for entry in entries)]
    if not all(str(name) for name, _ in pairs):
        raise ValueError(
            "a threshold names no judge; write --threshold JUDGE=0.5, or threshold: {JUDGE: 0.5}"
        )
    _each_once(tuple(str(name) for name, _ in pairs))
    return {name: label_key(x) if isinstance(x, str) else x for name, x in pairs}


class Columns(Model):
    """The header of the column that has each role, for headers that are not recognised by name."""

    item: Names = ()
    judge: Text | None = None
    label: Text | None = None
    failed: Text | None = None
    failure_mode: Text | None = None
    rationale: Text | None = None
    criterion: Text | None = None
    run: Text | None = None
    date: Text | None = None
    order: Text | None = None
    slice: Text | None = None
    cluster: Text | None = None
    system: Text | None = None
    pair: Names = ()
    length: Names = ()
    cost_usd: Text | None = None
    latency_ms: Text | None = None
    confidence: Text | None = None

    @model_validator(mode="after")
    def _one_system_or_two(self) -> Self:
        if self.pair and len(self.pair) != 2:
            raise ValueError("a pair has two columns; write --pair-columns A,B, or pair: [A, B]")
        if len(self.length) > 2:
            raise ValueError("'length' is one column, or two for a pair of answers; remove the others")
        if self.pair and self.system:
            raise ValueError("an item has one system or a pair of them; remove 'system' or 'pair'")
        return self


class TableOptions(Model):
    """How to read votes. An empty tuple means that the option was not set."""

    judges: Names = ()
    truth: Text | None = None
    humans: Names = ()
    labels: Names = ()
    level: Level | None = None
    layout: Layout | None = None
    header_pattern: Annotated[Text, AfterValidator(check_pattern)] | None = None
    missing: Annotated[tuple[Text, ...], BeforeValidator(_as_list)] = ()
    map: Annotated[dict[Text, Text], BeforeValidator(_as_renames)] = Field(default_factory=dict)
    invalid: Literal["error", "failed"] = "error"
    columns: Columns = Columns.model_construct()
    sheet: Names = ()
    positive: Text | None = None
    threshold: Annotated[dict[Text, Number], BeforeValidator(_as_thresholds)] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _pattern_fits_layout(self) -> Self:
        if self.header_pattern and self.layout:
            fitting = "raters" if "item" in pattern_roles(self.header_pattern) else "wide"
            if self.layout != fitting:
                raise ValueError(f"this 'header_pattern' is for the layout {fitting}; remove one of the two")
        return self

    @model_validator(mode="after")
    def _no_label_is_missing(self) -> Self:
        missing = {label_key(word) for word in self.missing}
        for key, labels in (("labels", self.labels), ("map", self.map)):
            if both := [label for label in labels if label_key(label) in missing]:
                raise ValueError(f"{quoted(both[0])} is in both {key!r} and 'missing'; keep it in one")
        return self
