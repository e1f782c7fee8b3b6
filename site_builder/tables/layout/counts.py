"""Reads the counts layout: one row for each item, and one column for each label, holding numbers of votes.

The table does not say who voted. To fit a `VoteTable`, each item's votes get placeholder judges (`vote 1`,
`vote 2`...), and the source is marked `counted` so that these are not treated as real judges.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from site_builder.core.phrasing import listed
from site_builder.core.problems import ContentError, Problem, quoted
from site_builder.tables import limits
from site_builder.tables.column import Column, combined, first_of_each
from site_builder.tables.formats.structure import is_unnamed
from site_builder.tables.headers import names_no_judge, names_outcome, names_rater, role_named, words
from site_builder.tables.layout.roles import Roles
from site_builder.tables.layout.source_table import OtherSources, SourceTable
from site_builder.tables.layout.wide import judge_candidates, judge_groups, wide_item
from site_builder.tables.model import Remark
from site_builder.tables.raw import ParsedSource, RawVotes
from site_builder.tables.spelling import PLACEHOLDERS, label_key

Counts = NDArray[np.int64]

_COUNT_WORDS = ("n", "num", "number", "count", "counts", "votes")
_VOTER_WORDS = ("raters", "annotators", "coders", "judges", "workers", "ratings", "annotations", "responses")
_SUM_WORDS = ("total", "sum")
# In fewer rows, judges' numbers can add up alike by chance.
_FEWEST_ROWS = 5
_ROWS_SEARCHED = 200
# The share of rows that may hold a slip of the pen or lack a vote, and how many parts are searched for none.
_MOST_FAULTY = 0.05
_PARTS_SEARCHED = 4


def read_counts(table: SourceTable, others: OtherSources) -> ParsedSource:
    _check_options(table)
    roles = Roles(table, _item(table))
    if not roles.item_headers and others.exist:
        raise table.missing_column("item", "the items' ids")
    roles.assign("criterion")
    headers = _label_columns(table, roles.taken)
    counts = np.column_stack([_checked_counts(table, header) for header in headers])
    roles.used.update(headers, _totals(table))
    roles.require_filled(roles.item, counts.sum(axis=1) > 0, "item")
    _check_rows(roles, counts)
    roles.assign("slice")
    votes = _numbered_votes(roles, _labels(headers), counts)
    said = f"Each of {listed(map(quoted, headers), most=8)} is read as a label's number of votes."
    roles.remarks.append(Remark(said))
    return replace(roles.finish("a column a label", [votes, *roles.truth_candidates()]), counted=True)


def holds_counts(table: SourceTable) -> bool:
    """Whether the table holds vote counts: columns that add up to a constant or a total in each row."""
    if len(table.grid) < _FEWEST_ROWS:
        return False
    headers = _adding_up(table, _whole_columns(table, table.item_candidates()))
    if not headers or any(names_rater(h) or table.profile(h).is_counter for h in headers):
        return False
    if _has_judges_beside(table, headers):
        return False
    counts = np.column_stack([_counts(table, header) for header in headers])
    # Flags and 0/1 votes never pass 1, and ranks are each one more than the last.
    if counts.max() < 2 or (np.diff(np.sort(counts)) == 1).all():
        return False
    # One label's votes are lost to the others, but judges' scores rise together, and their total with them.
    compete = counts.sum(axis=1).var() < 0.6 * counts.var(axis=0).sum()
    return bool(compete) or any(set(words(header)).isdisjoint(_SUM_WORDS) for header in _totals(table))


def _has_judges_beside(table: SourceTable, counts: Sequence[str]) -> bool:
    """Whether the table also has a column for each judge, which is then read instead of the `counts`."""
    free = judge_candidates(table, [*counts, *_totals(table), *table.item_candidates()])
    free = [h for h in free if not (role_named(h) or names_outcome(h) or table.profile(h).is_prose)]
    return any(len(group) > 1 for group in judge_groups(table, free))


def _check_options(table: SourceTable) -> None:
    options, start = table.options, table.grid.start
    if options.judges or options.humans or table.extra_judges or table.to_be_judged:
        hint = "name no judges, or give the votes with their judges' names"
        raise ContentError.at(start, "counts do not say who voted, so they have no judges to name", hint)


def _item(table: SourceTable) -> list[str]:
    """The headers of the item's id. Empty if the guessed column turns out to be one of the counts."""
    found = wide_item(table)
    if len(found) == 1 and found[0] not in table.item_candidates() and not is_unnamed(found[0]):
        is_count = found[0] in _adding_up(table, _whole_columns(table, ()))
        return [] if is_count else found
    return found


def _totals(table: SourceTable) -> list[str]:
    """The columns named like a row's number of votes: `count`, `total`, `n_raters`."""
    known = {*_COUNT_WORDS, *_VOTER_WORDS, *_SUM_WORDS, "of", "vote", "rater", "annotator"}
    return [
        header
        for header in table.grid.columns
        if (said := words(header)) and known.issuperset(said) and not names_rater(header)
    ]


def _count(cell: str) -> int:
    """A cell's number of votes, or -1 if it holds anything else. A blank or a dash is 0."""
    key = label_key(cell)
    if not key or key in PLACEHOLDERS:
        return 0
    return int(key) if key.isascii() and key.isdigit() and len(key) < 10 and "%" not in cell else -1


def _counts(table: SourceTable, header: str) -> Counts:
    column = table.numbers.plain(table.grid.columns[header], guess=True)
    return column.spread(np.array([_count(value) for value in column.values], dtype=np.int64))


def _checked_counts(table: SourceTable, header: str) -> Counts:
    counts, grid = _counts(table, header), table.grid
    if len(bad := np.flatnonzero(counts < 0)):
        hint = (
            "write a whole number of votes, not a share; if the column is no label, list those with --labels"
        )
        found = (
            Problem(grid.location(row), f"{quoted(header)} is {quoted(grid.columns[header][row])}", hint)
            for row in bad
        )
        raise ContentError(*limits.truncated(found, len(bad)))
    return counts


def _free_columns(table: SourceTable, taken: Sequence[str]) -> list[str]:
    others = {*taken, *table.truths, *_totals(table)}
    others.update(header for headers in table.configured.values() for header in headers)
    return [header for header in table.grid.columns if header not in others and not is_unnamed(header)]


def _whole_columns(table: SourceTable, taken: Sequence[str]) -> list[str]:
    """The columns with no role whose first rows nearly all hold whole numbers."""
    rows = slice(_ROWS_SEARCHED)

    def is_whole(column: Column) -> bool:
        codes, cells = np.unique(column.codes[rows], return_counts=True)
        faulty = [_count(column.values[code]) < 0 for code in codes]
        return bool(cells[faulty].sum() <= _MOST_FAULTY * cells.sum())

    free = _free_columns(table, taken)
    return [header for header in free if is_whole(table.grid.columns[header])]


def _adding_up(table: SourceTable, whole: Sequence[str]) -> list[str]:
    """The longest series of adjacent `whole` columns that add up to a total column or to a constant."""
    if not 2 <= len(whole) <= limits.MAX_LABELS:
        return []
    rows = np.arange(min(len(table.grid), _ROWS_SEARCHED))
    parts = np.array_split(rows, _PARTS_SEARCHED) if len(rows) >= _PARTS_SEARCHED * _FEWEST_ROWS else []
    return next(filter(None, (_run_in(table, whole, each) for each in (rows, *parts))), [])


def _run_in(table: SourceTable, whole: Sequence[str], rows: Counts) -> list[str]:
    """Like `_adding_up`, but searches only `rows`. The columns must also add up in nearly all other rows."""
    head = replace(table, grid=table.grid.take(rows))
    sums = np.cumsum([np.zeros(len(head.grid), dtype=np.int64), *(_counts(head, h) for h in whole)], axis=0)
    for total in (*_totals(table), None):
        # A run adds up if the running sums at its two ends differ by the total, or by a constant.
        ends = sums - _counts(head, total) if total else sums - sums[:, :1]
        starts: dict[bytes, int] = {}
        for index, row in enumerate(sums if total else ends):
            starts.setdefault(row.tobytes(), index)
        runs = [list(whole[starts.get(row.tobytes(), end) : end]) for end, row in enumerate(ends)]
        run = max(runs, key=len)
        if not total:
            # A constant such as a year adds up with anything.
            run = [h for h in run if table.distinct(h) > 1 or not _counts(head, h).any()]
        if len(run) > 1 and _adds_up(table, run, total):
            return run
    return []


def _adds_up(table: SourceTable, headers: Sequence[str], total: str | None) -> bool:
    counts = np.array([_counts(table, header) for header in headers])
    sums = counts.sum(axis=0)
    faulty = np.mean(sums != (_counts(table, total) if total else np.median(sums)))
    # Judges who nearly always give one score also nearly always add up alike.
    varied = np.mean((counts != np.median(counts, axis=1, keepdims=True)).any(axis=0)) > 4 * faulty
    return bool(sums.any() and (not faulty or (faulty <= _MOST_FAULTY and varied)))


def _label_columns(table: SourceTable, taken: Sequence[str]) -> list[str]:
    """The count columns: those named after declared labels, else those that add up, else numeric ones."""
    free = _free_columns(table, taken)
    declared = set(map(label_key, table.options.labels))
    found = [h for h in free if declared & {label_key(h), label_key(_without_count_word(h))}]
    if not found:
        numeric = [h for h in free if table.profile(h).numbers or table.grid.columns[h].is_blank()]
        # `spam_count` is a label's column among others like it, and a lone `word_count` is not.
        marked = [h for h in numeric if _without_count_word(h) != h]
        names = {h: _without_count_word(h) for h in marked} if len(marked) > 1 else {h: h for h in numeric}
        found = _adding_up(table, _whole_columns(table, taken)) or [
            header for header, name in names.items() if _may_be_label(name)
        ]
    if len(found) < 2:
        hint = "give each label a column with its number of votes, or choose another --layout"
        raise ContentError.at(table.grid.start, "fewer than two columns hold counts", hint)
    return found


def _may_be_label(name: str) -> bool:
    """Whether a header could name a label rather than a role or a measurement. `no` and `agree` qualify."""
    is_answer = not {"no", "agree", "disagree", "match", "error", "failed"}.isdisjoint(words(name))
    return is_answer or not (role_named(name) or names_no_judge(name))


def _without_count_word(header: str) -> str:
    """The header without a word for "count": `n_spam` and `spam votes` both give `spam`."""
    said, label = words(header), header
    if len(said) > 1 and said[0] in _COUNT_WORDS:
        label = header.lstrip("#_ ")[len(said[0]) :]
    elif len(said) > 1 and said[-1] in _COUNT_WORDS:
        label = header.rstrip(")] ")[: -len(said[-1])]
    return header if label == header else label.strip("_.:()[] ")


def _labels(headers: Sequence[str]) -> list[str]:
    """The labels that the headers name, without a word such as `count` if all of them have one."""
    bare = [_without_count_word(header) for header in headers]
    distinct = len(set(map(label_key, bare))) == len(bare)
    return bare if distinct and set(bare).isdisjoint(headers) else list(headers)


def _check_rows(roles: Roles, counts: Counts) -> None:
    """Refuse too many votes and an item with two rows. Warn of totals that are not the rows' sums."""
    table, grid, sums = roles.table, roles.table.grid, counts.sum(axis=1)
    if sums.sum() > limits.MAX_VOTES:
        raise limits.too_many_votes(grid.start)
    if sums.max() > limits.MAX_JUDGES:
        here, most = grid.location(sums.argmax()), f"{limits.MAX_JUDGES:,} votes on one item"
        raise limits.past_limit(here, "this row", most, "list the columns of counts with --labels")
    rows = np.flatnonzero(sums)
    keys = combined(roles.item, *(grid.columns[header] for header in roles.assigned.values()))[rows]
    if len(again := np.delete(rows, first_of_each(keys))):
        message = f"item {quoted(roles.item[again[0]])} has a row of counts already"
        raise ContentError.at(grid.location(again[0]), message, "add them up, or name a second --item-column")
    for header in _totals(table)[:1]:
        if len(off := np.flatnonzero(_counts(table, header) != sums)):
            stated = quoted(grid.columns[header][off[0]])
            message = f"the counts add up to {sums[off[0]]}, and {quoted(header)} is {stated}"
            table.problems.warn(grid.location(off[0]), message, "mend it, or list the labels with --labels")
    if not table.options.layout and (sums == 100).all():
        hint = "percentages overstate the votes; if these are counts, say so with --layout counts"
        table.problems.warn(grid.start, "every row adds up to 100, which is read as 100 votes", hint)


def _numbered_votes(roles: Roles, labels: Sequence[str], counts: Counts) -> RawVotes:
    """Expand the counts into single raw votes, with placeholder judges `vote 1`, `vote 2`... per item."""
    sums = counts.sum(axis=1)
    rows = np.repeat(np.arange(len(sums)), sums)
    label = np.repeat(np.tile(np.arange(len(labels), dtype=np.int32), len(sums)), counts.ravel())
    number = (np.arange(len(rows)) - (np.cumsum(sums) - sums)[rows]).astype(np.int32)
    names = [f"vote {index + 1}" for index in range(sums.max())]
    votes = roles.raw_votes(roles.assigned, "cell").take(rows)
    return votes.with_columns(judge=Column(names or [""], number), label=Column(labels, label))
