"""Reads the long layout: one row for each vote."""

import numpy as np

from site_builder.core.phrasing import listed
from site_builder.core.problems import ContentError, quoted
from site_builder.tables.headers import MAYBE_TRUTHS, header_key, names_outcome, names_person, names_text
from site_builder.tables.layout.roles import Roles
from site_builder.tables.layout.source_table import OtherSources, SourceTable
from site_builder.tables.layout.wide import judge_candidates
from site_builder.tables.model import Remark
from site_builder.tables.raw import ParsedSource, RawVotes


def long_item(table: SourceTable, judge: str) -> list[str]:
    """The item's headers. An id shared by several judges' rows is preferred to one unique to each row."""
    found = [header for header in table.item_candidates() if header != judge]
    beside = [header for role in ("criterion", "run", "order") for header in table.candidates(role)[:1]]
    beside += [*table.systems, *table.dated]
    if "item" in table.configured or len(found) < 2:
        return found or _unnamed_item(table, judge, beside)
    for header in found:
        shared = table.distinct(header) < table.distinct(header, judge)
        # A judge votes many times in a batch but once on an item, which tells a batch id from an item id.
        if shared and (header == found[0] or table.distinct(header, judge, *beside) > 0.8 * len(table.grid)):
            return [header]
    return found[:1]


def _unnamed_item(table: SourceTable, judge: str, beside: list[str]) -> list[str]:
    """Guess the item column if no header names it: its values repeat across judges, but not within one."""
    is_judge = table.is_certain("judge", judge) or names_person(judge)
    # With a row or two for each judge, a column of labels may tell them apart by chance.
    if not is_judge or not (table.candidates("label") or len(table.grid) >= 3 * table.distinct(judge)):
        return []
    taken = {judge, *beside, *table.truths, *table.candidates("label")}
    size, rest = len(table.grid), [header for header in table.grid.columns if header not in taken]
    found = [h for h in rest if table.distinct(judge, *beside) < size == table.distinct(h, judge, *beside)]
    found = [h for h in found if table.distinct(h) <= 0.6 * size and not table.profile(h).has_verdicts]
    # Scores may differ in each of a judge's few rows too, but they share their scale with other columns.
    alike = {
        h
        for h in found
        for other in rest
        if other != h and table.profile(h).shares_labels(table.profile(other))
    }
    found = [header for header in found if header not in alike] or found
    # An item's number and its text tell the same items apart.
    return found[:1] if found and table.distinct(*found) == table.distinct(found[0]) else []


def read_long(table: SourceTable, others: OtherSources) -> ParsedSource:
    judge = next(iter(table.candidates("judge")), None)
    if judge is None:
        raise table.missing_column("judge", "the judges' names")
    if not (item := long_item(table, judge)):
        raise table.missing_column("item", "the items' ids")
    roles = Roles(table, item, {"judge": judge})
    if label := _label(roles):
        roles.assigned["label"] = label
    roles.assign("failure_mode", "criterion", "run", "order", "slice", "cost_usd", "latency_ms", "rationale")
    if label:
        roles.assign_failed(label)
    votes = roles.raw_votes(roles.assigned, "row") if label else _criteria_in_columns(roles)
    # A row with an item alone is a heading or a placeholder, not a vote.
    voted = votes["judge"].test(bool) | votes["label"].test(bool)
    rows = np.isin(table.grid.lines, votes.lines[voted]) if len(votes) != len(table.grid) else voted
    roles.require_filled(roles.item, rows, "item")
    roles.require_filled(table.grid.columns[judge], rows, "judge")
    if table.distinct(*item) == len(table.grid) > table.distinct(judge) > 1:
        message = f"no item has votes from two judges, with {listed(map(quoted, item))} as the item"
        table.problems.warn(
            table.grid.start, message, "if that only numbers the rows, choose with --item-column"
        )
    truth_candidates = roles.truth_candidates()
    _note_possible_truth(roles)
    return roles.finish(
        "a row a vote" if label else "a row for each item and judge", [votes.take(voted), *truth_candidates]
    )


def _label(roles: Roles) -> str | None:
    """The header of the label column; None if there is none, as when each criterion has a column."""
    table = roles.table
    found = [header for header in table.candidates("label") if header not in roles.taken]
    if "label" in table.configured:
        return found[0] if found else None
    # MTurk puts `Answer.` before each field that a worker fills in.
    answers = [h for h in table.grid.columns if h.startswith("Answer.") and not table.profile(h).is_prose]
    if not found and len(answers) == 1:
        return answers[0]
    if "answer" in found and "_view_id" in table.grid.columns and "accept" not in table.grid.columns:
        # Prodigy's `label` is what it asks about, and `answer` accepts or rejects that.
        return "answer"
    certain = [header for header in found if table.is_certain("label", header)]
    loose = [header for header in found if header not in certain and not table.profile(header).is_prose]
    # A column that is the same for all judges of an item describes the item, like the judged answer.
    varied = (
        [header for header in loose if not roles.is_about_item(header)]
        if len(found) > 1 or not certain
        else []
    )
    if not certain and not varied and _other_varying_columns(roles, found):
        return None
    usable = certain + (varied or loose * (not certain))
    if len(usable) > 1:
        _check_choice(roles, usable[0], usable[1])
    return next(iter(usable), None)


def _other_varying_columns(roles: Roles, labels: list[str]) -> list[str]:
    """The columns with no role that differ within an item, and so could hold labels."""
    table = roles.table
    named = [
        header for role in ("failure_mode", "criterion", "run", "order") for header in table.candidates(role)
    ]
    free = judge_candidates(table, [*roles.taken, *labels, *named, *table.candidates("failed")])
    return [
        header for header in free if not table.profile(header).is_prose and not roles.is_about_item(header)
    ]


def _check_choice(roles: Roles, chosen: str, other: str) -> None:
    """Give an error or a notice if the column `other` could be the label column instead of `chosen`."""
    table = roles.table
    alike = table.profile(chosen).shares_labels(table.profile(other))
    if alike and roles.is_about_item(chosen) and not roles.is_about_item(other):
        message = f"{quoted(chosen)} is the same for all judges of an item, and {quoted(other)} is not"
        hint = "say which holds the votes with --label-column, and name a true label with --truth"
        raise ContentError.at(table.grid.start, message, hint)
    if not roles.is_about_item(other):
        message = f"{quoted(chosen)} is read as the label, and {quoted(other)} is not"
        table.problems.notice(table.grid.start, message, "choose with --label-column")


def _criteria_in_columns(roles: Roles) -> RawVotes:
    """The votes of a table like `item, rater, fluency, accuracy`, where no column is called the label."""
    table = roles.table
    free = [header for header in judge_candidates(table, roles.taken) if not table.profile(header).is_prose]
    plain = [header for header in free if header.startswith("Answer.")] or [
        header
        for header in free
        if not names_text(header) and not (names_outcome(header) and roles.is_about_item(header))
    ]
    plain = [header for header in plain if header not in table.candidates("failed")] or plain
    varied = [header for header in plain if not roles.is_about_item(header)]
    # Judges may all agree on one criterion, whose column then looks like item text.
    headers = [
        header
        for header in plain
        if not varied or any(table.profile(header).shares_labels(table.profile(other)) for other in varied)
    ]
    if not headers or (len(headers) > 1 and "criterion" in roles.assigned):
        raise table.missing_column("label", "the labels")
    roles.used.update(headers)
    roles.assign_failed(headers[0])
    if len(headers) == 1:
        roles.assigned["label"] = headers[0]
        return roles.raw_votes(roles.assigned, "row")
    roles.remarks.append(Remark(f"Each of {listed(map(quoted, headers), most=8)} is read as a criterion."))
    # A row's cost and time cover all its criteria, so they belong to no single vote.
    for role in ("cost_usd", "latency_ms"):
        roles.assigned.pop(role, None)
    return RawVotes.joined(
        [roles.raw_votes({**roles.assigned, "label": header}, "cell", criterion=header) for header in headers]
    )


def _note_possible_truth(roles: Roles) -> None:
    table, label = roles.table, roles.assigned.get("label")
    if label is None or table.truths or table.options.truth:
        return
    for header in table.grid.columns:
        maybe = header_key(header) in MAYBE_TRUTHS and header not in roles.taken
        if (
            maybe
            and roles.is_about_item(header)
            and table.profile(header).shares_labels(table.profile(label))
        ):
            message = f"{quoted(header)} shares the judges' labels, and is read as item text"
            table.problems.notice(table.grid.start, message, "if it is the truth, name it with --truth")
