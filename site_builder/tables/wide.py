"""A table with a row an item and a column a judge. One with no judge says things of items only."""

from collections.abc import Sequence

import numpy as np

from site_builder.core.problems import ContentError, quoted
from site_builder.tables import limits
from site_builder.tables.ballots import Ballots, Reading
from site_builder.tables.casting import Casting
from site_builder.tables.formats.heading import is_unnamed
from site_builder.tables.headers import (
    LOOSE_NAMES,
    MAYBE_TRUTHS,
    NAMES,
    header_key,
    names_answer,
    names_no_judge,
    names_text,
    part_named,
)
from site_builder.tables.judge_columns import could_judge, judge_columns
from site_builder.tables.parts import Parts
from site_builder.tables.profiles import Profile
from site_builder.tables.spelling import label_key
from site_builder.tables.table import Remark


def read_wide(parts: Parts, elsewhere: Profile, *, alone: bool) -> Reading:
    """`elsewhere` holds the labels of the tables read before this one, unless it stands `alone`."""
    casting = Casting(parts, _item(parts))
    if not casting.item_headers and not alone:
        # Row numbers would join the files by position, and nothing would tell if one were sorted.
        raise parts.require("item", "the items' ids")
    casting.cast("criterion", "run", "order")
    _add_tested_system(casting)
    fixed = [header for part in ("slice", "rationale") for header in parts.candidates(part, loose=False)]
    free = [header for header in could_judge(parts, [*casting.taken, *fixed]) if not _is_mode(header)]
    judges = parts.told.get("label") or judge_columns(parts, free, elsewhere)
    _check_header(parts, casting.item_headers, judges)
    _check_size(parts, judges)
    casting.used.update(judges)
    votes = _sole_judge(casting, judges[0], alone=alone) if len(judges) == 1 else _votes(casting, judges)
    casting.cast("slice")
    claims = casting.claims(own_table=not judges)
    casting.require_filled(casting.item, np.isin(parts.grid.lines, votes.lines), "item")
    _note_doubts(casting, judges)
    return casting.reading("a column a judge" if judges else "a row an item", [votes, *claims], judges)


def _item(parts: Parts) -> list[str]:
    """The item's column: the first that is named like one and tells the rows apart, else the first."""
    grid, found = parts.grid, parts.item_candidates()
    if "item" in parts.told:
        return found
    found = [header for header in found if header not in parts.named_judges]
    if parts.to_be_judged:
        # A column that served as the id would be lost to the judges, so none that holds text does.
        return [header for header in found if _is_an_id(parts, header)][:1]
    if parts.candidates("item") and found:
        return [max(found, key=lambda header: (2 * parts.distinct(header) > len(grid), -found.index(header)))]
    first = next(iter(grid.columns))
    if found and (found[0] == first or 2 * parts.distinct(found[0]) > len(grid)):
        return found[:1]
    if first in (*parts.truths, *parts.named_judges) or first in parts.candidates("slice"):
        return []
    if first in parts.candidates("judge", loose=False) and parts.distinct(first) == len(grid) > 1:
        raise parts.require("item", "the items' ids")
    others = (parts.profile(header) for header in grid.columns if header != first)
    votes_itself = not (is_unnamed(first) or names_no_judge(first)) and any(
        map(parts.profile(first).shares_labels, others)
    )
    differs = parts.distinct(first) >= 0.8 * len(grid)
    return [first] if differs and (not votes_itself or _counts_up(parts, first)) else []


def _is_an_id(parts: Parts, header: str) -> bool:
    wordy = any(label.count(" ") > 1 for label in parts.profile(header).counts)
    return not (wordy or names_text(header)) and 2 * parts.distinct(header) > len(parts.grid)


def _counts_up(parts: Parts, header: str) -> bool:
    cells = [parts.grid.columns[header][row] for row in range(min(len(parts.grid), 100))]
    return len(cells) > 3 and any(
        cells == [str(row + first) for row in range(len(cells))] for first in (0, 1)
    )


def _add_tested_system(casting: Casting) -> None:
    """Where each id has a row for each tested model, the item is the two together."""
    parts = casting.parts
    if not casting.item_headers or "item" in parts.told or parts.options.layout != "wide":
        return
    key = [*casting.item_headers, *casting.playing.values()]
    for header in parts.candidates("judge"):
        completes = parts.distinct(*key) < parts.distinct(*key, header) == len(parts.grid)
        if completes and not parts.is_certain("judge", header):
            casting.item_headers = [*casting.item_headers, header]
            return


def _is_mode(header: str) -> bool:
    key = header_key(header)
    return any(key.startswith(name) or key.endswith(name) for name in NAMES["failure_mode"])


def _check_header(parts: Parts, item: Sequence[str], judges: Sequence[str]) -> None:
    """A table without a header would lose its first row, and have judges called pass and fail."""
    if any(part_named(header) for header in parts.grid.columns) or parts.told or parts.named_judges:
        return
    labels = Profile.pooled(map(parts.profile, judges)).counts
    as_data = [header for header in parts.grid.columns if label_key(header) in parts.profile(header).counts]
    if judges and (all(label_key(header) in labels for header in judges) or set(as_data) - {*judges, *item}):
        hint = "add a first row that names the columns, with 'item' over the ids"
        raise ContentError.at(parts.grid.start, "the first row looks like votes, not like a header", hint)


def _check_size(parts: Parts, judges: Sequence[str]) -> None:
    if len(judges) * len(parts.grid) > limits.MAX_VOTES:
        filled = sum(np.count_nonzero(parts.voted(parts.grid.columns[header])) for header in judges)
        if filled > limits.MAX_VOTES:
            raise limits.too_many_votes(parts.grid.start)


def _votes(casting: Casting, judges: Sequence[str]) -> Ballots:
    cells = []
    for header in judges:
        column = casting.ballots(
            {**casting.playing, "label": header, **casting.companions(header)}, "cell", judge=header
        )
        cells.append(column.take(casting.parts.voted(column["label"])))
    return Ballots.joined(cells)


def _sole_judge(casting: Casting, header: str, *, alone: bool) -> Ballots:
    """One judge's own table, whose other columns are that judge's too. `label` alone is named by the file."""
    parts = casting.parts
    casting.cast("failure_mode", "cost_usd", "latency_ms", "rationale")
    generic = part_named(header) == "label" or "label" in parts.told
    name = parts.grid.name if generic and not alone and header not in parts.named_judges else header
    if name != header:
        casting.remarks.append(
            Remark("", f"The labels in {quoted(header)} are taken to be by {quoted(name)}.")
        )
    headers = {**casting.playing, "label": header, **casting.companions(header)}
    column = casting.ballots(headers, "cell", judge=name)
    return column.take(parts.voted(column["label"]))


def _note_doubts(casting: Casting, judges: Sequence[str]) -> None:
    """Say where a column could well have been read the other way."""
    parts, start = casting.parts, casting.parts.grid.start
    if not judges or parts.options.judges:
        return
    pool = Profile.pooled(map(parts.profile, judges))
    for header in parts.grid.columns:
        if header in judges and (doubt := _doubt_of_judge(parts, header, judges)):
            parts.problems.notice(start, f"{quoted(header)} is read as a judge", doubt)
        elif header not in casting.taken and (why := _why_no_judge(parts, header, pool)):
            message = f"{quoted(header)} {why}, and is not read as one"
            parts.problems.notice(start, message, "if it is one, name the judges with --judges")


def _doubt_of_judge(parts: Parts, header: str, judges: Sequence[str]) -> str:
    doubtful = header_key(header) in (*MAYBE_TRUTHS, *LOOSE_NAMES["slice"])
    if doubtful and len(judges) > 1 and not (parts.truths or parts.options.truth):
        return "if it is the truth, name it with --truth; if no judge, leave it out with --judges"
    profile = parts.profile(header)
    if profile.numbers and profile.size >= 8 and len(judges) > 2:
        others = Profile.pooled(parts.profile(other) for other in judges[:12] if other != header)
        if profile.within(others) < 0.75:
            return "its numbers go beyond the others', so if it is none, name the judges with --judges"
    return ""


def _why_no_judge(parts: Parts, header: str, pool: Profile) -> str:
    """Nothing where a column is plainly no judge."""
    profile = parts.profile(header)
    if names_no_judge(header) or names_answer(header):
        return "is named unlike a judge" if profile.share_among(pool) > 0.9 else ""
    if profile.is_counter and not is_unnamed(header):
        return "seems to number the rows" if profile.within(pool, slack=1) == 1 else ""
    plain = is_unnamed(header) or names_text(header) or profile.is_prose
    return "" if plain or len(profile.counts) < 2 else "has other labels than a judge"
