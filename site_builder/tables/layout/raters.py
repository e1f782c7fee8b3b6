"""Reads the raters layout: one row for each rater, and one column for each item, as surveys export it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from site_builder.core.phrasing import counted, listed
from site_builder.core.problems import ContentError, quoted
from site_builder.tables import limits
from site_builder.tables.column import Column
from site_builder.tables.formats.structure import is_unnamed
from site_builder.tables.headers import (
    header_key,
    names_model,
    names_no_judge,
    names_person,
    names_rater,
    role_named,
    words,
)
from site_builder.tables.label_forms import agreement_scale
from site_builder.tables.layout.roles import Roles
from site_builder.tables.layout.source_table import OtherSources, SourceTable
from site_builder.tables.layout.surveys import (
    RESPONDENT_KEYS,
    holds_moments,
    is_about_response,
    is_survey,
    without_previews,
)
from site_builder.tables.model import Remark
from site_builder.tables.pattern import Parts, split_headers
from site_builder.tables.profiles import Profile
from site_builder.tables.raw import ParsedSource, RawVotes
from site_builder.tables.spelling import label_key

_NUMBERED_ITEM = re.compile(r"(q|qid|question|item|case|unit|subject|essay|sentence|image|video|clip|doc)\d+")
# With more labels than this, an item may well have one that no other item has.
_FEW_LABELS = 12


def read_raters(table: SourceTable, others: OtherSources) -> ParsedSource:
    table = without_previews(table.with_repeats())
    grid, who = table.grid, _rater_column(table)
    roles = Roles(table, [], {"judge": who} if who else {})
    roles.assign("criterion", "run", "order", *(["failed"] if "failed" in table.configured else []))
    questions = _questions(table, roles.taken)
    items = _item_columns(table, questions)
    if not items:
        hint = "give each item a column of labels, or choose another --layout"
        raise ContentError.at(grid.start, "no column holds the raters' labels for an item", hint)
    if len(items) * len(grid) > limits.MAX_CELLS // 10:
        raise limits.too_many_votes(grid.start)
    roles.used.update(items)
    votes = _votes(roles, items)
    if who:
        roles.require_filled(grid.columns[who], np.isin(grid.lines, votes.lines), "judge")
    elif others.exist:
        # Row numbers would make the first rater of each file one person.
        votes = votes.with_columns(judge=votes["judge"].map(lambda name: f"{grid.name} {name}"))
    _note_left_out(table, [header for header in questions if header not in items])
    ids = list(dict.fromkeys(parts["item"] for parts in items.values()))
    return ParsedSource(grid.start, votes, ids, remarks=_describe(roles, list(items)))


def holds_raters(table: SourceTable) -> bool:
    """Whether each row seems to be one rater's answers to many items."""
    if "label" in table.configured or any(header_key(header) != "id" for header in table.candidates("item")):
        return False
    table = table.with_repeats()
    size, who, survey = len(table.grid), _rater_column(table), is_survey(table)
    ids = [h for h in table.item_candidates() if h != who and not (survey and is_about_response(h))]
    beside = [h for role in ("criterion", "run", "order") for h in table.candidates(role, loose=False)[:1]]
    beside += table.dated
    questions = _questions(table, [*filter(None, [who]), *beside, *ids])
    if "item" in table.configured or len(questions) < 2 or any(map(names_rater, questions)):
        return False
    numbered = 2 * sum(bool(_NUMBERED_ITEM.match(header_key(h))) for h in questions) > len(questions)
    timed = holds_moments(table, next(iter(table.grid.columns)))
    likely = numbered or survey or (timed and _read_like_questions(questions))
    if who and table.distinct(who, *beside) < size * (0.6 if likely else 1):
        # Raters with many rows each rated one item a row. A few rows too many are forms sent twice.
        return False
    if who and table.is_certain("judge", who) and _holds_names(table, who):
        # Beside raters who have a row each, an id that never repeats only numbers the rows.
        if likely and all(table.distinct(header) == size > 1 for header in ids):
            return True
        return not (ids or table.candidates("label", loose=False))
    return not ids and (likely or (who is not None and names_person(who) and len(questions) > size))


def _holds_names(table: SourceTable, header: str) -> bool:
    """Whether a column called `judge` or the like can hold names, and not one judge's verdicts or scores."""
    profile = table.profile(header)
    is_scores = any(not number.is_integer() for number, _ in profile.numbers)
    return "judge" in table.configured or not (profile.has_verdicts or is_scores)


def _read_like_questions(headers: Sequence[str]) -> bool:
    """Whether most headers are sentences, or share their first word, as `Essay A` and `Essay B` do."""
    if any(map(names_model, headers)):
        return False
    alike = Counter(words(header)[:1] for header in headers if " " in header)
    sentences = sum("?" in header or header.count(" ") > 2 for header in headers)
    return 2 * max(sentences, *alike.values(), 0) > len(headers)


def _rater_column(table: SourceTable) -> str | None:
    """The header of the raters' names; None if the rows are to be numbered."""
    columns = table.grid.columns
    if "judge" in table.configured:
        return table.configured["judge"][0]
    named = [header for key in RESPONDENT_KEYS for header in columns if header_key(header) == key]
    certain = [h for h in table.candidates("judge", loose=False) if not columns[h].is_blank()]
    first = next(iter(columns))
    others = Profile.pooled(table.profile(header) for header in list(columns)[1:50])
    is_name = table.distinct(first) == len(table.grid) and table.profile(first).share_among(others) < 0.5
    unmarked = [first] if is_unnamed(first) or (is_name and not holds_moments(table, first)) else []
    # An anonymous form leaves its column of names blank, or writes one word in it.
    usable = (
        header
        for header in (*named, *table.candidates("judge"), *unmarked)
        if columns[header].test(bool).all() and table.distinct(header) > (len(table.grid) > 1)
    )
    return next(iter(certain), None) or next(usable, None)


def _questions(table: SourceTable, taken: Sequence[str]) -> list[str]:
    """The columns that may be survey questions: non-empty, and not metadata on the rater or the response."""

    def is_named_otherwise(header: str) -> bool:
        # A question's own words say nothing of its column.
        is_title = len(words(header)) <= 3 and "?" not in header
        return is_title and (names_no_judge(header) or role_named(header) is not None)

    free = [h for h in table.grid.columns if h not in taken and not (is_unnamed(h) or is_about_response(h))]
    free = [header for header in free if table.profile(header) and not holds_moments(table, header)]
    plain = [header for header in free if not is_named_otherwise(header)]
    # Among items that are words, one may be `price`. But `Q1 confidence` and `notes` are no items.
    return _with_those_between(free, plain, lambda h: h.isalpha() and role_named(h) != "rationale")


def _with_those_between(
    headers: Sequence[str], chosen: Sequence[str], fits: Callable[[str], bool]
) -> list[str]:
    """The `chosen` headers, and those between the first and the last of them that pass `fits`."""
    inner = headers[headers.index(chosen[0]) : headers.index(chosen[-1]) + 1] if chosen else []
    kept = set(chosen)
    return [header for header in inner if header in kept or fits(header)]


def _item_columns(table: SourceTable, questions: Sequence[str]) -> dict[str, Parts]:
    """Map each column that holds ratings to the item, and any criterion, that its header names."""
    found = split_headers(questions, table.options.header_pattern or "{item}")
    by_criterion: dict[str, list[str]] = {}
    for header, parts in found.items():
        by_criterion.setdefault(parts.get("criterion", ""), []).append(header)
    kept = {header for headers in by_criterion.values() for header in _on_common_scale(table, headers)}
    return {header: parts for header, parts in found.items() if header in kept}


def _on_common_scale(table: SourceTable, headers: Sequence[str]) -> list[str]:
    """Keep the columns that use the same rating scale as most others, dropping raters' ages, comments, etc.

    Columns that use a declared label are chosen, if there are any. Otherwise the scale is estimated from all
    the columns together, since one column (a cell per rater) has too few values for pairwise comparison.
    """
    profiles = {header: table.profile(header) for header in headers}
    declared = set(map(label_key, table.options.labels))
    if on_scale := [h for h, each in profiles.items() if not declared.isdisjoint(each.counts)]:
        return on_scale
    numeric = {header: each.numbers for header, each in profiles.items() if each.numbers}
    if 2 * len(numeric) > len(profiles):
        low = np.median([numbers[0][0] for numbers in numeric.values()])
        high = np.median([numbers[-1][0] for numbers in numeric.values()])
        # Items differ, so the scale reaches well past a typical item's votes, and at least to a usual end.
        top = max(2 * high - low, next((end for end in (10, 100) if high <= end), 0))
        bottom = min(2 * low - high, -top if low < 0 else -3)
        return [h for h, numbers in numeric.items() if bottom <= numbers[(len(numbers) - 1) // 2][0] <= top]
    uses = Counter(label for each in profiles.values() for label in each.counts)
    common = Profile({label: count for label, count in uses.items() if count > 1})
    if not common or len(common.counts) > _FEW_LABELS:
        return [h for h, each in profiles.items() if each.share_among(common) >= 0.5 or not each.is_prose]

    def is_on_scale(profile: Profile) -> bool:
        is_agreement = agreement_scale({*profile.counts, *common.counts}) is not None
        return bool(profile.share_among(common)) or profile.has_verdicts or is_agreement or not profile.counts

    # The raters may be unanimous on a label that no other item has.
    found = [header for header, each in profiles.items() if is_on_scale(each)]
    return _with_those_between(headers, found, lambda h: len(profiles[h].counts) == 1 < profiles[h].size)


def _note_left_out(table: SourceTable, questions: Sequence[str]) -> None:
    """Report the questions not read as items, and warn if one of them looks like an item column."""
    start, odd = table.grid.start, [header for header in questions if not table.profile(header).is_prose]
    if odd:
        names = listed(map(quoted, odd), most=6)
        message = f"not read as items, since the labels are unlike the rest: {names}"
        table.problems.notice(start, message, "if they are items, declare --labels")
    for header in () if table.options.layout else odd:
        profile = table.profile(header)
        if profile.size == len(table.grid) and 2 < len(profile.counts) <= profile.size / 2:
            message = f"each row is read as one rater's votes on all items, though {quoted(header)} repeats"
            hint = "if that is the item, name it with --item-column; if not, confirm with --layout raters"
            table.problems.warn(start, message, hint)
            break


def _votes(roles: Roles, items: dict[str, Parts]) -> RawVotes:
    numbers = Column.of([f"rater {row + 1}" for row in range(len(roles.table.grid))])
    cells = []
    for header, parts in items.items():
        votes = roles.raw_votes({**roles.assigned, "label": header}, "cell", **parts)
        cells.append(roles.cast(votes if "judge" in roles.assigned else votes.with_columns(judge=numbers)))
    return RawVotes.joined(cells)


def _describe(roles: Roles, items: Sequence[str]) -> list[Remark]:
    grid, who = roles.table.grid, roles.assigned.get("judge")
    judge = "its row's number" if who is None else "the first column" if is_unnamed(who) else quoted(who)
    rest = [h for h in grid.columns if h not in roles.taken and not grid.columns[h].is_blank()]
    # A header may be an item's whole text, which is not for publishing.
    return [
        roles.reading(
            f"a row a rater: the judge is {judge}, and {counted(len(items), 'column')} hold the votes"
        ),
        Remark("", f"The items' columns are {listed(map(quoted, items), most=4)}."),
        Remark("", f"Columns left out: {listed(map(quoted, rest), most=12)}." if rest else ""),
        *roles.remarks,
    ]
