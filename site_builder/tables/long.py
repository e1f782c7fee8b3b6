"""A table with a row a vote."""

import numpy as np

from site_builder.core.phrasing import listed
from site_builder.core.problems import ContentError, quoted
from site_builder.tables.ballots import Ballots, Reading
from site_builder.tables.casting import Casting
from site_builder.tables.headers import MAYBE_TRUTHS, header_key, names_text
from site_builder.tables.judge_columns import could_judge
from site_builder.tables.parts import Parts
from site_builder.tables.table import Remark


def long_item(parts: Parts, judge: str) -> list[str]:
    """The item's columns. An id that is new in each row gives way to one that judges have in common."""
    found = [header for header in parts.item_candidates() if header != judge]
    if "item" in parts.told or len(found) < 2:
        return found
    beside = [header for part in ("criterion", "run", "order") for header in parts.candidates(part)[:1]]
    for header in found:
        shared = parts.distinct(header) < parts.distinct(header, judge)
        # A batch has many votes of one judge, and an item has one.
        if shared and (header == found[0] or parts.distinct(header, judge, *beside) > 0.8 * len(parts.grid)):
            return [header]
    return found[:1]


def read_long(parts: Parts) -> Reading:
    judge = next(iter(parts.candidates("judge")), None)
    if judge is None:
        raise parts.require("judge", "the judges' names")
    if not (item := long_item(parts, judge)):
        raise parts.require("item", "the items' ids")
    casting = Casting(parts, item, {"judge": judge})
    if label := _label(casting):
        casting.playing["label"] = label
    casting.cast("failure_mode", "criterion", "run", "order", "slice", "cost_usd", "latency_ms", "rationale")
    votes = casting.ballots(casting.playing, "row") if label else _criteria_in_columns(casting)
    # A row with an item alone is a heading or a place kept for later, and no vote.
    voted = votes["judge"].test(bool) | votes["label"].test(bool)
    rows = np.isin(parts.grid.lines, votes.lines[voted]) if len(votes) != len(parts.grid) else voted
    casting.require_filled(casting.item, rows, "item")
    casting.require_filled(parts.grid.columns[judge], rows, "judge")
    if parts.distinct(*item) == len(parts.grid) > parts.distinct(judge) > 1:
        message = f"no item has votes from two judges, with {listed(map(quoted, item))} as the item"
        parts.problems.warn(
            parts.grid.start, message, "if that only numbers the rows, choose with --item-column"
        )
    labels = [casting.playing["label"]] if "label" in casting.playing else sorted(casting.used)
    claims = casting.claims()
    _note_possible_truth(casting)
    return casting.reading(
        "a row a vote" if label else "a row for each item and judge", [votes.take(voted), *claims], labels
    )


def _label(casting: Casting) -> str | None:
    parts = casting.parts
    found = [header for header in parts.candidates("label") if header not in casting.taken]
    if "label" in parts.told:
        return found[0] if found else None
    certain = [header for header in found if parts.is_certain("label", header)]
    loose = [header for header in found if header not in certain and not parts.profile(header).is_prose]
    # What all judges of an item have alike is the item's own, such as the answer that they judged.
    varied = (
        [header for header in loose if not casting.is_about_item(header)]
        if len(found) > 1 or not certain
        else []
    )
    if not certain and not varied and _varied_others(casting, found):
        return None
    usable = certain + (varied or loose * (not certain))
    if len(usable) > 1:
        _check_choice(casting, usable[0], usable[1])
    return next(iter(usable), None)


def _varied_others(casting: Casting, labels: list[str]) -> list[str]:
    parts = casting.parts
    named = [
        header for part in ("failure_mode", "criterion", "run", "order") for header in parts.candidates(part)
    ]
    free = could_judge(parts, [*casting.taken, *labels, *named])
    return [
        header for header in free if not parts.profile(header).is_prose and not casting.is_about_item(header)
    ]


def _check_choice(casting: Casting, chosen: str, other: str) -> None:
    parts = casting.parts
    alike = parts.profile(chosen).shares_labels(parts.profile(other))
    if alike and casting.is_about_item(chosen) and not casting.is_about_item(other):
        message = f"{quoted(chosen)} is the same for all judges of an item, and {quoted(other)} is not"
        hint = "say which holds the votes with --label-column, and name a true label with --truth"
        raise ContentError.at(parts.grid.start, message, hint)
    if not casting.is_about_item(other):
        message = f"{quoted(chosen)} is read as the label, and {quoted(other)} is not"
        parts.problems.notice(parts.grid.start, message, "choose with --label-column")


def _criteria_in_columns(casting: Casting) -> Ballots:
    """The votes of a table like `item, rater, fluency, accuracy`, where no column is called the label."""
    parts = casting.parts
    free = [header for header in could_judge(parts, casting.taken) if not parts.profile(header).is_prose]
    plain = [header for header in free if not names_text(header)]
    varied = [header for header in plain if not casting.is_about_item(header)]
    # Judges may all agree on one criterion, which then looks like something said of the item.
    headers = [
        header
        for header in plain
        if not varied or any(parts.profile(header).shares_labels(parts.profile(other)) for other in varied)
    ]
    if not headers or (len(headers) > 1 and "criterion" in casting.playing):
        raise parts.require("label", "the labels")
    if len(headers) == 1:
        casting.playing["label"] = headers[0]
        return casting.ballots(casting.playing, "row")
    casting.used.update(headers)
    casting.remarks.append(Remark(f"Each of {listed(map(quoted, headers), most=8)} is read as a criterion."))
    # A row's cost and time are of one call, which no one criterion can claim.
    for part in ("cost_usd", "latency_ms"):
        casting.playing.pop(part, None)
    return Ballots.joined(
        [
            casting.ballots({**casting.playing, "label": header}, "cell", criterion=header)
            for header in headers
        ]
    )


def _note_possible_truth(casting: Casting) -> None:
    parts, label = casting.parts, casting.playing.get("label")
    if label is None or parts.truths or parts.options.truth:
        return
    for header in parts.grid.columns:
        maybe = header_key(header) in MAYBE_TRUTHS and header not in casting.taken
        if (
            maybe
            and casting.is_about_item(header)
            and parts.profile(header).shares_labels(parts.profile(label))
        ):
            message = f"{quoted(header)} shares the judges' labels, and is read as item text"
            parts.problems.notice(parts.grid.start, message, "if it is the truth, name it with --truth")
