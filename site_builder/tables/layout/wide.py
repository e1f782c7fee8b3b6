"""Reads the wide layout: one row for each item, and one column for each judge.

The judges are the columns that share their labels. A table with no judge gives only the items' truth and
text.
"""

from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np

from site_builder.core.phrasing import listed
from site_builder.core.problems import ContentError, quoted
from site_builder.tables import limits
from site_builder.tables.column import Column
from site_builder.tables.formats.structure import is_unnamed
from site_builder.tables.headers import (
    LOOSE_NAMES,
    MAYBE_TRUTHS,
    NAMES,
    header_key,
    judge_stem,
    names_answer,
    names_no_judge,
    names_outcome,
    names_text,
    role_named,
)
from site_builder.tables.label_forms import comparable
from site_builder.tables.layout.roles import Roles
from site_builder.tables.layout.scores import with_scorers
from site_builder.tables.layout.source_table import OtherSources, SourceTable
from site_builder.tables.limits import past_limit
from site_builder.tables.model import Remark
from site_builder.tables.profiles import Profile, sharing_groups
from site_builder.tables.raw import ParsedSource, RawVotes
from site_builder.tables.sides import VOTE_HEADERS
from site_builder.tables.spelling import label_key


def read_wide(table: SourceTable, others: OtherSources) -> ParsedSource:
    roles, alone = Roles(table, wide_item(table)), not others.exist
    if not roles.item_headers and not alone:
        # Row numbers would join the files by position, and nothing would tell if one were sorted.
        raise table.missing_column("item", "the items' ids")
    roles.assign("criterion", "run", "order")
    _add_tested_system(roles)
    fixed = [header for role in ("slice", "rationale") for header in table.candidates(role, loose=False)]
    free = [header for header in judge_candidates(table, [*roles.taken, *fixed]) if not _is_mode(header)]
    winners = [h for h in free if table.paired and header_key(h) in VOTE_HEADERS]
    # Numbers beside a lone `winner` describe the comparison, however alike they are.
    if winners and not table.named_judges:
        free = [h for h in free if h in winners or table.profile(h).shares_labels(table.profile(winners[0]))]
    judges = table.configured.get("label") or with_scorers(table, free, alone=alone)
    judges = judges or judge_columns(table, free, others.labels(table.options.map))
    _check_header(table, roles.item_headers, judges)
    check_size(table, judges)
    roles.used.update(judges)
    votes = _sole_judge(roles, judges[0], alone=alone) if len(judges) == 1 else _votes(roles, judges)
    roles.assign("slice")
    truth_candidates = roles.truth_candidates(own_table=not judges)
    roles.require_filled(roles.item, np.isin(table.grid.lines, votes.lines), "item")
    _note_uncertain_columns(roles, judges)
    return roles.finish("a column a judge" if judges else "a row an item", [votes, *truth_candidates])


def wide_item(table: SourceTable) -> list[str]:
    """The item id's headers: a column named like an id, or else the first column if it is mostly unique.

    Empty if row numbers are to be used as ids.
    """
    grid, found = table.grid, table.item_candidates()
    if "item" in table.configured:
        return found
    found = [header for header in found if header not in table.named_judges]
    if table.to_be_judged:
        # The id column is not shown to the judges, so a column of text is never used as the id.
        return [header for header in found if _is_an_id(table, header)][:1]

    def mostly_differs(header: str) -> bool:
        return 2 * table.distinct(header, *table.systems, *table.dated) > len(grid)

    if table.candidates("item") and found:
        return [max(found, key=lambda header: (mostly_differs(header), -found.index(header)))]
    first = next((header for header in grid.columns if header not in (*table.systems, *table.dated)), None)
    if first is None:
        return []
    if found and (found[0] == first or mostly_differs(found[0])):
        return found[:1]
    if first in (*table.truths, *table.named_judges) or first in table.candidates("slice"):
        return []
    if first in table.candidates("judge", loose=False) and table.distinct(first) == len(grid) > 1:
        raise table.missing_column("item", "the items' ids")
    others = (table.profile(header) for header in grid.columns if header != first)
    votes_itself = not (is_unnamed(first) or names_no_judge(first)) and any(
        map(table.profile(first).shares_labels, others)
    )
    differs = table.distinct(first, *table.systems, *table.dated) >= 0.8 * len(grid)
    return [first] if differs and (not votes_itself or _counts_up(table, first)) else []


def _is_an_id(table: SourceTable, header: str) -> bool:
    wordy = any(label.count(" ") > 1 for label in table.profile(header).counts)
    return not (wordy or names_text(header)) and 2 * table.distinct(header, *table.dated) > len(table.grid)


def _counts_up(table: SourceTable, header: str) -> bool:
    """Whether a column begins 0, 1, 2... or 1, 2, 3..."""
    cells = [table.grid.columns[header][row] for row in range(min(len(table.grid), 100))]
    return len(cells) > 3 and any(
        cells == [str(row + first) for row in range(len(cells))] for first in (0, 1)
    )


def _add_tested_system(roles: Roles) -> None:
    """Make the tested model's column part of the item id, if each id has one row for each model."""
    table = roles.table
    if not roles.item_headers or "item" in table.configured or table.options.layout != "wide":
        return
    key = [*roles.item_headers, *roles.assigned.values()]
    for header in table.candidates("judge"):
        completes = table.distinct(*key) < table.distinct(*key, header) == len(table.grid)
        if completes and not table.is_certain("judge", header):
            roles.item_headers = [*roles.item_headers, header]
            return


def _is_mode(header: str) -> bool:
    key = header_key(header)
    return any(key.startswith(name) or key.endswith(name) for name in NAMES["failure_mode"])


def _check_header(table: SourceTable, item: Sequence[str], judges: Sequence[str]) -> None:
    """Refuse a table with no header row, whose first votes would be taken for the judges' names."""
    if any(role_named(header) for header in table.grid.columns) or table.configured or table.named_judges:
        return
    labels = Profile.pooled(map(table.profile, judges)).counts
    as_label = {header: label_key(comparable(Column.of([header]))[0]) for header in table.grid.columns}
    as_data = [header for header, key in as_label.items() if key in table.profile(header).counts]
    if judges and (all(as_label[header] in labels for header in judges) or set(as_data) - {*judges, *item}):
        hint = "add a first row that names the columns, with 'item' over the ids"
        raise ContentError.at(table.grid.start, "the first row looks like votes, not like a header", hint)


def check_size(table: SourceTable, judges: Sequence[str]) -> None:
    if len(judges) * len(table.grid) > limits.MAX_VOTES:
        filled = sum(np.count_nonzero(table.voted(table.grid.columns[header])) for header in judges)
        if filled > limits.MAX_VOTES:
            raise limits.too_many_votes(table.grid.start)


def _votes(roles: Roles, judges: Sequence[str]) -> RawVotes:
    if judges and "failed" in roles.table.configured:
        roles.assign("failed")
    # That column is about the judges that it is named after, or else about the whole row.
    flag = roles.assigned.get("failed", "")
    owners = [header for header in judges if flag and header_key(flag).startswith(judge_stem(header))]
    cells = []
    for header in judges:
        headers = {**roles.assigned, "label": header, **roles.companions(header)}
        if owners and header not in owners and headers["failed"] == flag:
            del headers["failed"]
        cells.append(roles.cast(roles.raw_votes(headers, "cell", judge=header)))
    return RawVotes.joined(cells)


def _sole_judge(roles: Roles, header: str, *, alone: bool) -> RawVotes:
    """Read the votes of a table with one judge, assigning the cost and rationale columns to that judge.

    If there are several files and the column is just called `label`, the judge is named after the file.
    """
    table = roles.table
    roles.assign("failure_mode", "cost_usd", "latency_ms", "rationale")
    roles.assign_failed(header)
    generic = role_named(header) == "label" or table.names_label(header) or "label" in table.configured
    name = table.grid.name if generic and not alone and header not in table.named_judges else header
    if name != header:
        roles.remarks.append(Remark("", f"The labels in {quoted(header)} are taken to be by {quoted(name)}."))
    headers = {**roles.assigned, "label": header, **roles.companions(header)}
    return roles.cast(roles.raw_votes(headers, "cell", judge=name))


def _note_uncertain_columns(roles: Roles, judges: Sequence[str]) -> None:
    """Add a notice for each column that may have been wrongly taken, or not taken, for a judge."""
    table, start = roles.table, roles.table.grid.start
    if not judges or table.options.judges:
        return
    pool = Profile.pooled(map(table.profile, judges))
    for header in table.grid.columns:
        if header in judges and (doubt := _why_doubtful_judge(table, header, judges)):
            table.problems.notice(start, f"{quoted(header)} is read as a judge", doubt)
        elif header not in roles.taken and (why := _why_no_judge(table, header, pool)):
            message = f"{quoted(header)} {why}, and is not read as one"
            table.problems.notice(start, message, "if it is one, name the judges with --judges")


def _why_doubtful_judge(table: SourceTable, header: str, judges: Sequence[str]) -> str:
    doubtful = header_key(header) in (*MAYBE_TRUTHS, *LOOSE_NAMES["slice"])
    if doubtful and len(judges) > 1 and not (table.truths or table.options.truth):
        return "if it is the truth, name it with --truth; if no judge, leave it out with --judges"
    profile = table.profile(header)
    if profile.numbers and profile.size >= 8 and len(judges) > 2:
        others = Profile.pooled(table.profile(other) for other in judges[:12] if other != header)
        if profile.within(others) < 0.75:
            return "its numbers go beyond the others', so if it is none, name the judges with --judges"
    return ""


def _why_no_judge(table: SourceTable, header: str, pool: Profile) -> str:
    """Why a column is not read as a judge, or "" if the reason is too obvious for a notice."""
    profile = table.profile(header)
    if names_outcome(header) and not names_no_judge(header) and profile.shares_labels(pool):
        return "is named like the votes' outcome, unlike a judge"
    marks = table.truths and header_key(header).endswith("correct") and header in _marks(table.grid.columns)
    if names_no_judge(header) or names_answer(header) or marks:
        return "is named unlike a judge" if profile.share_among(pool) > 0.9 else ""
    if profile.is_counter and not is_unnamed(header):
        return "seems to number the rows" if profile.within(pool, slack=1) == 1 else ""
    plain = is_unnamed(header) or names_text(header) or profile.is_prose
    return "" if plain or len(profile.counts) < 2 else "has other labels than a judge"


def judge_candidates(table: SourceTable, taken: Sequence[str]) -> list[str]:
    """The non-empty columns that have no role, and are not named like a measurement or a note."""
    others = {*taken, *table.systems, *table.dated, *table.lengths, *table.truths, *table.failure_flags}
    free = [header for header in table.grid.columns if header not in others and not is_unnamed(header)]
    _check_variety(table, free)
    named = [header for header in free if header in table.named_judges or not names_no_judge(header)]
    return [header for header in named if table.profile(header)]


def _check_variety(table: SourceTable, free: Sequence[str]) -> None:
    """Refuse a table with too many columns of unlike labels, since comparing every pair would be slow."""
    most = limits.MAX_UNLIKE_COLUMNS
    if len(free) > most and not table.options.judges:
        profiles = filter(None, map(table.profile, free))
        if sum(not left.shares_labels(right) for left, right in pairwise(profiles)) >= most:
            hint = "choose the judges with --judges; items belong in rows"
            raise past_limit(table.grid.start, "the table", f"{most:,} columns with unlike labels", hint)


def judge_groups(table: SourceTable, free: Sequence[str]) -> list[list[str]]:
    """The groups of `free` columns that share labels with each other or a truth, the likeliest first."""
    groups = sharing_groups({header: table.profile(header) for header in [*free, *table.truths]})
    found = [[header for header in group if header in free] for group in groups if len(group) > 1]
    found = [_without_non_judges(table, group) for group in found]
    return sorted(
        (group for group in found if _judge_count(table, group)),
        key=lambda group: -_judge_count(table, group),
    )


def judge_columns(table: SourceTable, free: Sequence[str], other_labels: Profile) -> list[str]:
    """The judges among the `free` columns. `other_labels` are those of the sources already read."""
    if named := [header for header in table.headers_among(table.options.judges) if header in free]:
        return _with_similar_columns(table, free, named)
    written = Column.of(table.options.labels)
    declared = Profile.pooled(map(Profile.of, (written, comparable(written))))
    on_scale = [header for header in free if _is_on_scale(table.profile(header), declared)]
    if table.to_be_judged:
        return [
            header
            for header in free
            if header in table.named_judges or (header in on_scale and not names_answer(header))
        ]
    if on_scale:
        return _with_similar_columns(table, free, on_scale)
    if found := judge_groups(table, free):
        _check_competing_groups(table, found)
        return _with_similar_columns(table, free, found[0])
    plain = [
        header for header in free if not (_is_about_item(table, header) or table.profile(header).is_counter)
    ]
    if other_labels:
        plain = [
            header
            for header in plain
            if table.names_label(header) or table.profile(header).shares_labels(other_labels)
        ]
    elif not plain and (wordy := _sharing_phrases(table, free)):
        return wordy
    return _judges_without_shared_labels(
        table, plain or [header for header in free if header in table.named_judges]
    )


def _judge_count(table: SourceTable, group: Sequence[str]) -> int:
    """How many of a group's columns look like judges."""
    return sum(not _is_about_item(table, header) for header in group)


def _is_about_item(table: SourceTable, header: str) -> bool:
    """Whether a column is named like the item's text or slice, or reads like text."""
    if header in table.named_judges:
        return False
    profile = table.profile(header)
    if header_key(header) in LOOSE_NAMES["slice"]:
        return True
    if profile.is_prose:
        return names_text(header) or any(" " in key for key in profile.counts)
    return names_text(header) and not (header_key(header).startswith("model") and len(profile.counts) > 1)


def _is_on_scale(profile: Profile, declared: Profile) -> bool:
    return profile.share_among(declared) >= 0.5 or bool(
        profile.placeholders & declared.placeholders and not profile.counts
    )


def _with_similar_columns(table: SourceTable, free: Sequence[str], judges: Sequence[str]) -> list[str]:
    """`judges`, plus the other `free` columns that use the same labels.

    A numeric column whose name suggests item text is kept only if 90% of its cells are in the judges' range.
    """
    core = [header for header in judges if not _is_about_item(table, header)] or judges
    pool = Profile.pooled(map(table.profile, core))

    def is_similar(header: str) -> bool:
        profile = table.profile(header)
        if profile.numbers and _is_about_item(table, header):
            return profile.within(pool) >= 0.9
        return header in judges or profile.shares_labels(pool)

    found = [
        header for header in free if header in core or header in table.named_judges or is_similar(header)
    ]
    return _without_non_judges(table, found)


def _without_non_judges(table: SourceTable, group: list[str]) -> list[str]:
    """The group without the columns that only look like judges, provided that two judges remain.

    Such columns hold right/wrong marks against the truth, the agreed final label, the judged answer, or a 0/1
    flag beside ratings such as 1 to 5.
    """
    marks = _marks(group) - set(table.named_judges) if table.truths else set()
    group = [header for header in group if header not in marks]
    voters = [header for header in group if header in table.named_judges or not names_outcome(header)]
    group = voters if _judge_count(table, voters) >= 2 else group
    doubted = {
        header
        for header in group
        if names_answer(header) or table.profile(header).counts.keys() == {"0", "1"}
    } - set(table.named_judges)
    sure = [header for header in group if header not in doubted]
    if _judge_count(table, [header for header in group if not names_answer(header)]) >= 2:
        group = [header for header in group if header in sure or not names_answer(header)]
    if not doubted or _judge_count(table, sure) < 2:
        return group
    numbers = Profile.pooled(map(table.profile, sure)).numbers
    from_one = (
        bool(numbers) and numbers[0][0] >= 1 and numbers[-1][0] >= 4 and "0" not in table.options.labels
    )
    return sure if from_one else group


def _marks(headers: Collection[str]) -> set[str]:
    """The headers that mark another column right or wrong, as `gpt_correct` does beside `gpt`."""
    keys = {judge_stem(header) + ending for header in headers for ending in ("correct", "iscorrect")}
    return {header for header in headers if header_key(header) in keys}


def _sharing_phrases(table: SourceTable, free: Sequence[str]) -> list[str]:
    """Columns that share multi-word labels. In a short table, these would otherwise be mistaken for prose."""
    unnamed = [header for header in free if not names_text(header) and table.profile(header).is_prose]
    groups = sharing_groups({header: table.profile(header) for header in [*unnamed, *table.truths]})
    return next(([header for header in group if header in free] for group in groups if len(group) > 1), [])


def _check_competing_groups(table: SourceTable, found: list[list[str]]) -> None:
    """Refuse two equally likely groups of judges' columns, and warn of a less likely second group."""
    if len(found) < 2:
        return
    first, second = (listed(map(quoted, group), most=4) for group in found[:2])
    hint = "name the judges' columns with --judges"
    if _judge_count(table, found[0]) == _judge_count(table, found[1]):
        message = f"{first} have one set of labels and {second} another, so either could be the judges"
        raise ContentError.at(table.grid.start, message, hint)
    if _judge_count(table, found[1]) > 1:
        table.problems.warn(
            table.grid.start, f"{second} share labels of their own, and are not read as judges", hint
        )


def _judges_without_shared_labels(table: SourceTable, plain: list[str]) -> list[str]:
    """The judges when no two columns share a label: a single judge, or a few who never agree."""
    plain = [header for header in plain if not table.profile(header).is_prose or table.names_label(header)]
    if len(labelled := [header for header in plain if table.names_label(header)]) == 1:
        return labelled
    if len(plain) > 1 and len(Profile.pooled(map(table.profile, plain)).counts) > len(plain):
        message = f"{listed(map(quoted, plain), most=6)} share no labels, so which are judges is unclear"
        hint = (
            "name them with --judges, or for a table with a row a vote use --judge-column and --label-column"
        )
        raise ContentError.at(table.grid.start, message, hint)
    return plain
