"""The `map` option, which renames labels, or turns them into failed votes, before anything is guessed."""

from collections.abc import Mapping

import numpy as np

from site_builder.core.phrasing import counted, listed
from site_builder.core.problems import Location, Problems, quoted, suggest
from site_builder.tables.column import Column
from site_builder.tables.model import Remark
from site_builder.tables.raw import RawVotes
from site_builder.tables.spelling import label_key, number_of, tidy


def renamed(labels: Column, renames: Mapping[str, str], failed: str = "") -> Column:
    """Apply `renames` in a single pass, so two labels can be swapped. A rename to blank gives `failed`."""
    if not renames:
        return labels
    targets = {key: tidy(new) or failed for old, new in renames.items() for key in _keys(old)}
    return labels.map(lambda label: targets.get(label_key(label), label))


def rename_votes(raw: RawVotes, renames: Mapping[str, str]) -> RawVotes:
    """Apply `renames` to the votes' labels. A label renamed to blank becomes a failed vote, in any layout."""
    if not renames:
        return raw
    labels = renamed(raw["label"], renames)
    # A blank "cell" would be no vote at all.
    failed = raw.has_origin("cell") & raw["label"].test(bool) & ~labels.test(bool)
    origins = Column.joined([raw["origin"], Column.filled("row", 1)])
    origin = origins.take(np.where(failed, len(raw), np.arange(len(raw)))) if failed.any() else raw["origin"]
    return raw.with_columns(label=labels, origin=origin)


def describe_renames(
    labels: Column, renames: Mapping[str, str], problems: Problems, here: Location | None
) -> list[Remark]:
    """Return a remark listing the renames that apply to `labels`, and warn of any that match no label."""
    if not renames:
        return []
    tally, said = labels.map(label_key).tally(), []
    for old, new in renames.items():
        if cells := sum(tally.get(key, 0) for key in _keys(old)):
            meaning = quoted(new) if tidy(new) else "a failed vote"
            said.append(f"{quoted(old)} to {meaning} ({counted(cells, 'cell')})")
        elif tally:
            message = f"no vote has the label {quoted(old)}, which --map renames"
            problems.warn(here, message, suggest(old, labels.tally()))
    return [Remark(f"Labels are mapped: {listed(said, most=8)}.")] if said else []


def _keys(label: str) -> set[str]:
    """The label keys to match for `label`: as written and, for a number like `1,5`, with a decimal point."""
    pointed = label_key(label.replace(",", "."))
    return {label_key(label), *([] if number_of(pointed) is None else [pointed])}
