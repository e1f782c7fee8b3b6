"""Reads the raters layout: one row for each rater, and one column for each item, as surveys export it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from site_builder.core.phrasing import counted, listed
from site_builder.core.problems import ContentError, quoted
from site_builder.tables import limits
from site_builder.tables.column import Column
from site_builder.tables.formats.structure import is_unnamed
from site_builder.tables.headers import (
    header_key,
    header_keys,
    names_no_judge,
    names_person,
    names_rater,
    role_named,
    words,
)
from site_builder.tables.layout.roles import OtherSources, Roles, SourceTable
from site_builder.tables.model import Remark
from site_builder.tables.pattern import Parts, split_headers
from site_builder.tables.profiles import Profile
from site_builder.tables.raw import ParsedSource, RawVotes
from site_builder.tables.spelling import label_key

# Header keys that may hold a rater's name, the likeliest first. The last are ids that a survey gives.
_WHO = header_keys(
    "participant participantid participantcode respondent name yourname fullname whatisyourname initials "
    "username emailaddress email prolificpid prolificid respondentid responseid id"
)
# Header keys that only a survey's export has: Qualtrics', Microsoft Forms' and SurveyMonkey's.
_SURVEY_MARKS = (
    {"responseid", "startdate"},
    {"responseid", "finished"},
    {"starttime", "completiontime"},
    {"collectorid"},
)
# What else those tools and Google Forms record of a response.
_SURVEY_FIELDS = header_keys(
    "timestamp status ipaddress progress finished recipientlastname recipientfirstname recipientemail "
    "externalreference externaldatareference locationlatitude locationlongitude distributionchannel "
    "userlanguage firstname lastname totalscore totalpoints quizfeedback gender sex"
)
# Columns beside a question: a quiz's marks, and Qualtrics' timers, display orders, scores and fraud checks.
_BESIDE_QUESTION = re.compile(
    r".* \[(score|feedback)\]|(points|feedback) - .*"
    r"|.*_(first click|last click|page submit|click count|do(_\w+)?)"
    r"|sc\d+|q_(recaptcha|relevantid|ballot|total)\w*|.*\bconsent\b.*",
    re.IGNORECASE,
)
_NUMBERED_ITEM = re.compile(
    r"(q|qid|question|item|sample|case|unit|subject|essay|text|sentence|image|video|clip|task|doc)\d+"
)
_MOMENT = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}([ t,]+\d\d?[:.]\d\d.*)?")
# With more labels than this, an item may well have one that no other item has.
_FEW_LABELS = 12


def read_raters(table: SourceTable, others: OtherSources) -> ParsedSource:
    table = _without_previews(table.with_repeats())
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
    if odd := [header for header in questions if header not in items and not table.profile(header).is_prose]:
        message = (
            f"not read as items, since the labels are unlike the rest: {listed(map(quoted, odd), most=6)}"
        )
        table.problems.notice(grid.start, message, "if they are items, declare --labels")
    ids = list(dict.fromkeys(parts["item"] for parts in items.values()))
    return ParsedSource(grid.start, votes, ids, remarks=_describe(roles, list(items)))


def holds_raters(table: SourceTable) -> bool:
    """Whether each row seems to be one rater's answers to many items."""
    if "item" in table.configured or "label" in table.configured:
        return False
    if any(header_key(header) != "id" for header in table.candidates("item")):
        return False
    table = table.with_repeats()
    grid, who = table.grid, _rater_column(table)
    beside = [h for role in ("criterion", "run", "order") for h in table.candidates(role, loose=False)[:1]]
    keys = set(map(header_key, grid.columns))
    is_survey = any(marks <= keys for marks in _SURVEY_MARKS)
    ids = [h for h in table.item_candidates() if h != who and not (is_survey and header_key(h) in _WHO)]
    ids = [h for h in ids if not (is_survey and header_key(h) in ("collectorid", "sessionid", "studyid"))]
    questions = _questions(table, [*filter(None, [who]), *beside, *ids])
    if len(questions) < 2 or any(map(names_rater, questions)):
        return False
    numbered = 2 * sum(bool(_NUMBERED_ITEM.match(header_key(h))) for h in questions) > len(questions)
    is_form = is_survey or ("timestamp" in keys and (numbered or _are_sentences(questions)))
    if who and table.distinct(who, *beside) < len(grid) * (0.6 if numbered or is_form else 1):
        # Raters with many rows each rated one item a row. A few rows too many are forms sent twice.
        return False
    if who and table.is_certain("judge", who) and not table.profile(who).has_verdicts:
        # Beside raters who have a row each, an id that never repeats only numbers the rows.
        only_rows = numbered and all(table.distinct(header) == len(grid) > 1 for header in ids)
        return only_rows or not (ids or table.candidates("label", loose=False))
    is_person = who is not None and names_person(who)
    return not ids and (is_form or numbered or (is_person and len(questions) > len(grid)))


def _are_sentences(headers: Sequence[str]) -> bool:
    return 2 * sum("?" in header or header.count(" ") > 2 for header in headers) > len(headers)


def _without_previews(table: SourceTable) -> SourceTable:
    """The table without the responses that Qualtrics marks as its author's previews and tests."""
    grid = table.grid
    if not (channel := grid.find("DistributionChannel")):
        return table
    trial = grid.columns[channel].test(("preview", "test").__contains__)
    if not trial.any() or trial.all():
        return table
    message = f"{counted(int(trial.sum()), 'response')} from a preview or test of the survey: left out"
    table.problems.notice(grid.location(trial.argmax()), message)
    return replace(table, grid=grid.take(~trial))


def _rater_column(table: SourceTable) -> str | None:
    """The header of the raters' names; None if the rows are to be numbered."""
    columns = table.grid.columns
    if "judge" in table.configured:
        return table.configured["judge"][0]
    named = [header for key in _WHO for header in columns if header_key(header) == key]
    certain = [h for h in table.candidates("judge", loose=False) if not columns[h].is_blank()]
    first = next(iter(columns))
    others = Profile.pooled(table.profile(header) for header in list(columns)[1:50])
    is_name = table.distinct(first) == len(table.grid) and table.profile(first).share_among(others) < 0.5
    unmarked = [first] if is_unnamed(first) or (is_name and not _is_moment(table.profile(first))) else []
    # An anonymous form leaves its column of names blank, or writes one word in it.
    usable = (
        header
        for header in (*named, *table.candidates("judge"), *unmarked)
        if columns[header].test(bool).all() and table.distinct(header) > (len(table.grid) > 1)
    )
    return next(iter(certain), None) or next(usable, None)


def _is_moment(profile: Profile) -> bool:
    return bool(profile.counts) and all(map(_MOMENT.fullmatch, profile.counts))


def _questions(table: SourceTable, taken: Sequence[str]) -> list[str]:
    """The columns with answers that are not known to be about the rater or the response."""

    def is_about_response(header: str) -> bool:
        key = header_key(header)
        if key in _SURVEY_FIELDS or key in _WHO or _BESIDE_QUESTION.fullmatch(header):
            return True
        # A question's own words say nothing of its column, nor does the number in `page 3`.
        is_title = len(words(header)) <= 3 and "?" not in header
        return is_title and (names_no_judge(header) or role_named(header) is not None)

    free = [
        h for h in table.grid.columns if h not in taken and not is_unnamed(h) and not is_about_response(h)
    ]
    return [header for header in free if table.profile(header) and not _is_moment(table.profile(header))]


def _item_columns(table: SourceTable, questions: Sequence[str]) -> dict[str, Parts]:
    """The questions that are items, each with what its header says: the item, and maybe the criterion."""
    found = split_headers(questions, table.options.header_pattern or "{item}")
    by_criterion: dict[str, list[str]] = {}
    for header, parts in found.items():
        by_criterion.setdefault(parts.get("criterion", ""), []).append(header)
    kept = {header for headers in by_criterion.values() for header in _on_common_scale(table, headers)}
    return {header: parts for header, parts in found.items() if header in kept}


def _on_common_scale(table: SourceTable, headers: Sequence[str]) -> list[str]:
    """The columns on the scale that most of them use, which leaves out the raters' ages and comments.

    A column has a cell for each of a few raters, so it is compared with all the others together.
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
    return [
        h for h, each in profiles.items() if each.share_among(common) or each.has_verdicts or not each.counts
    ]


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
