"""Reads a wide table with a column for each judge and criterion, such as `rater1_clarity`.

`--header-pattern` says how the headers are made. Without it, they must form a grid of judges by criteria.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np

from site_builder.core.phrasing import listed
from site_builder.core.problems import ContentError, quoted, suggest
from site_builder.tables.formats.structure import is_unnamed
from site_builder.tables.headers import (
    NAMES,
    header_key,
    header_keys,
    names_human_label,
    names_model,
    names_no_judge,
    names_outcome,
    names_rater,
    names_text,
    names_truth,
    role_named,
    words,
)
from site_builder.tables.layout.failures import is_ambiguous
from site_builder.tables.layout.roles import Roles
from site_builder.tables.layout.source_table import OtherSources, SourceTable
from site_builder.tables.layout.wide import check_size, judge_candidates, wide_item
from site_builder.tables.model import MEASURES, Remark
from site_builder.tables.pattern import Parts, best_splits, split_headers
from site_builder.tables.raw import ParsedSource, RawVotes
from site_builder.tables.spelling import fold, label_key, number_of

# Where a header's two parts may meet: at punctuation, in `anaClarity`, `R1clarity` and `clarity1`.
_JOINT = re.compile(r"[\s_.:/|,(\[–-]+|(?<=[a-z])(?=[A-Z])|(?<=\d)(?=[^\W\d_]{3})|(?<=[a-z]{4})(?=\d$)")
# Parts that tell a judge's attempts apart, and are no criteria.
_ATTEMPT = re.compile(
    r"(run|round|trial|rep|repeat|pass|try|seed|time|t|v)? ?\d+|pre|post|first|second|re(test)?"
)
# Last words of the headers of what a judge gives beside its votes.
_ASIDES = header_keys("confidence certainty probability seconds ms duration tokens date timestamp id name")
_OTHER = {"first": "second", "second": "first"}
_ROWS_COMPARED = 2_000
_MOST_COLUMNS = 2_000
_PARTS_COMPARED = 5


def read_criteria(table: SourceTable, others: OtherSources, grid: Mapping[str, Parts]) -> ParsedSource:
    """Read the votes in the columns of `grid`, which maps each header to its parts (judge, criterion...)."""
    roles = Roles(table, [header for header in wide_item(table) if header not in grid])
    if not roles.item_headers and others.exist:
        raise table.missing_column("item", "the items' ids")
    check_size(table, list(grid))
    roles.used.update(grid)
    roles.assign("criterion", "run", "order", *(["failed"] if "failed" in table.configured else []))
    cells = []
    for header, parts in grid.items():
        flag = _flag_of(table, parts["judge"])
        roles.used.update(flag.values())
        headers = {**roles.assigned, **flag, "label": header, **roles.companions(header)}
        cells.append(roles.cast(roles.raw_votes(headers, "cell", **parts)))
    votes = RawVotes.joined(cells)
    roles.assign("slice")
    roles.require_filled(roles.item, np.isin(table.grid.lines, votes.lines), "item")
    header, parts = next(iter(grid.items()))
    example = listed(f"the {role} {quoted(part)}" for role, part in parts.items())
    said = f"Each header names {listed(f'the {role}' for role in parts)}"
    roles.remarks.append(Remark(f"{said}.", f"{said}: {quoted(header)} is {example}."))
    return roles.finish(
        "a column for each judge and criterion" if "criterion" in parts else "a column a judge",
        [votes, *roles.truth_candidates()],
    )


def _flag_of(table: SourceTable, judge: str) -> dict[str, str]:
    """`{"failed": header}` for the column that flags a judge's failed votes, or {} if there is none."""
    names = [name for name in NAMES["failed"] if not (names_rater(judge) and is_ambiguous(name))]
    keys = {header_key(judge) + name for name in names}
    return next(({"failed": header} for header in table.grid.columns if header_key(header) in keys), {})


def header_grid(table: SourceTable) -> dict[str, Parts]:
    """Map each vote column's header to its parts (judge, criterion...). Empty if headers name only judges."""
    if pattern := table.options.header_pattern:
        return _by_pattern(table, pattern)
    if table.options.layout or table.named_judges or table.to_be_judged or "label" in table.configured:
        return {}
    if table.candidates("criterion", loose=False) or (table.options.truth and table.truths):
        return {}
    return _guess(table)


def check_pattern_fits(tables: Sequence[SourceTable]) -> None:
    """Refuse a header pattern that fits no table. Some tables may hold only the truth or item text."""
    if tables and (pattern := tables[0].options.header_pattern):
        headers = [header for table in tables for header in table.grid.columns if not is_unnamed(header)]
        if not any(
            split_headers(table.grid.columns if "{item}" in pattern else _free(table), pattern)
            for table in tables
        ):
            message = f"no column of labels has a header that fits {quoted(pattern)}"
            raise ContentError.at(tables[0].grid.start, message, suggest("", headers))


def _free(table: SourceTable) -> list[str]:
    """The columns that have no role, and hold what may be labels."""
    taken = {*table.item_candidates(), *table.truths, *table.failure_flags}
    taken.update(header for headers in table.configured.values() for header in headers)
    free = [h for h in table.grid.columns if h not in taken and not is_unnamed(h) and not role_named(h)]
    return [header for header in free if table.profile(header) and not table.profile(header).is_prose]


def _by_pattern(table: SourceTable, pattern: str) -> dict[str, Parts]:
    found = _votes_only(table, split_headers(_free(table), pattern))
    # `word_count` fits `{judge}_{criterion}` too, but no other judge has that criterion.
    asked = Counter(fold(parts.get("criterion", "")) for parts in found.values())
    judges = {fold(p["judge"]) for p in found.values() if asked[fold(p.get("criterion", ""))] > 1}
    return {header: parts for header, parts in found.items() if not judges or fold(parts["judge"]) in judges}


def _votes_only(table: SourceTable, found: Mapping[str, Parts]) -> dict[str, Parts]:
    """Keep the vote columns of `found`, dropping judges' notes and costs, and columns derived from votes."""
    named = set(map(fold, [*table.options.judges, *table.options.humans, table.options.truth or ""]))
    flags = {h for judge in {p["judge"] for p in found.values()} for h in _flag_of(table, judge).values()}

    def is_votes(header: str, judge: str) -> bool:
        # A person's `cost` is a criterion, and a model's is a measure of its call.
        beside = {"rationale", "failure_mode", *(() if names_rater(judge) else MEASURES)}
        if header in flags or any(role_named("".join(words(header)[-n:])) in beside for n in (1, 2)):
            return False
        return fold(judge) in named or not (
            names_outcome(judge) or (names_no_judge(judge) and not names_rater(judge))
        )

    return {header: parts for header, parts in found.items() if is_votes(header, parts["judge"])}


def _halves(header: str) -> Iterator[Parts]:
    for joint in _JOINT.finditer(header[:100]):
        first, second = header[: joint.start()], header[joint.end() :]
        second = second.rstrip(")]") if joint[0].endswith(("(", "[")) else second
        if first and second:
            yield {"first": first, "second": second}


def _guess(table: SourceTable) -> dict[str, Parts]:
    """Split the headers into judge and criterion without a pattern. Empty if the split is not clear."""
    if not 4 <= len(table.grid.columns) <= _MOST_COLUMNS:
        return {}
    likely = set(judge_candidates(table, table.item_candidates()))
    free = [header for header in _free(table) if not names_text(header)]
    halves = best_splits({header: list(_halves(header)) for header in free})
    if not any(role_named(part) == "label" for parts in halves.values() for part in parts.values()):
        # Raters code for `price` and `time` too, which elsewhere are measurements.
        rated = [h for h, parts in halves.items() if any(map(names_rater, parts.values()))]
        likely.update(
            h for h in rated if words(h)[-1] not in _ASIDES and role_named(words(h)[-1]) != "rationale"
        )
    voting = {header: parts for header, parts in halves.items() if header in likely}
    core = _crossed(voting) or _with_a_gap(table, voting)
    if not core:
        return {}
    judge = _judge_side(table, core)
    if judge is None and all(len(words(h)) < 3 and sum(map(str.isdigit, h)) == 1 for h in core):
        # `human_1` and `llm_2` are plainly numbered judges.
        return {}
    if judge is None:
        message = f"{listed(map(quoted, core), most=4)} are read as judges of one question"
        hint = "if they are judges by criteria, say how, as in --header-pattern '{judge}_{criterion}'"
        table.problems.notice(table.grid.start, message, hint)
        return {}
    criterion = _OTHER[judge]
    judges, criteria = ({fold(parts[side]) for parts in core.values()} for side in (judge, criterion))

    def belongs(header: str, parts: Parts) -> bool:
        on_scale = any(table.profile(header).shares_labels(table.profile(other)) for other in core)
        return fold(parts[criterion]) in criteria or (fold(parts[judge]) in judges and on_scale)

    found = {h: {"judge": p[judge], "criterion": p[criterion]} for h, p in halves.items() if belongs(h, p)}
    if _has_other_judges(table, [h for h in free if h in likely and h not in found], list(core)):
        return {}
    return _votes_only(table, found)


def _has_other_judges(table: SourceTable, rest: Sequence[str], core: Sequence[str]) -> bool:
    """Whether a truth column, or a judge column in `rest`, shares labels with a `core` column.

    If so, the table probably asks a single question and has no criteria.
    """
    rivals = [h for h in (*rest, *table.truths) if h in table.truths or names_rater(h) or names_model(h)]
    return any(table.profile(h).shares_labels(table.profile(other)) for h in rivals for other in core)


def _crossed(halves: Mapping[str, Parts]) -> dict[str, Parts]:
    """Keep the headers that form a grid: each of their two parts also occurs in another kept header."""
    while True:
        seen = Counter((side, fold(part)) for parts in halves.values() for side, part in parts.items())
        kept = {
            h: p for h, p in halves.items() if all(seen[side, fold(part)] > 1 for side, part in p.items())
        }
        if len(kept) == len(halves):
            return kept
        halves = kept


def _with_a_gap(table: SourceTable, halves: Mapping[str, Parts]) -> dict[str, Parts]:
    """The columns of an incomplete grid of raters by criteria, or {} if there is none.

    The columns must share one scale, and some rater and some criterion must each occur twice.
    """
    rated = {h: parts for h, parts in halves.items() if sum(map(names_rater, parts.values())) == 1}
    repeats = all(
        len({fold(parts[side]) for parts in rated.values()}) in range(2, len(rated)) for side in _OTHER
    )
    profiles = [table.profile(header) for header in rated]
    return rated if repeats and all(map(profiles[0].shares_labels, profiles)) else {}


def _sides_beside_criteria(grid: Mapping[str, Parts]) -> list[str]:
    """The parts of two-part headers that could be the judge's name. The other part must be a criterion."""
    return [side for side in _OTHER if not any(_is_no_criterion(p[_OTHER[side]]) for p in grid.values())]


def _judge_side(table: SourceTable, grid: Mapping[str, Parts]) -> str | None:
    """Which half of each header ("first" or "second") names the judge.

    None if the columns may all answer the same question.
    """
    names = {side: {parts[side] for parts in grid.values()} for side in ("first", "second")}
    # A rater's own scores often agree across criteria better than two raters do, so names come first.
    possible = _sides_beside_criteria(grid)
    for side in possible:
        if sum(map(names_rater, names[side])) > 1:
            return side
    alike = _agreement_by_shared_half(table, grid)
    # Agreement on few rows is noisy.
    margin = max(0.15, 1.4 / np.sqrt(len(table.grid)))
    for side in possible:
        is_named = any(map(names_model, names[side])) or any(map(names_rater, names[side]))
        rival = alike[""] if is_named else max(alike[""], alike[side])
        if alike[_OTHER[side]] > rival + margin:
            return side
    return None


def _is_no_criterion(part: str) -> bool:
    is_judge = names_rater(part) or names_model(part) or names_truth(part) or names_human_label(part)
    return is_judge or _ATTEMPT.fullmatch(" ".join(words(part))) is not None


def _agreement_by_shared_half(table: SourceTable, grid: Mapping[str, Parts]) -> dict[str, float]:
    """Mean agreement of column pairs, keyed by the header half they share: "first", "second" or "" (none)."""
    compared = {
        side: list(dict.fromkeys(fold(parts[side]) for parts in grid.values()))[:_PARTS_COMPARED]
        for side in ("first", "second")
    }
    headers = [h for h, parts in grid.items() if all(fold(parts[side]) in compared[side] for side in parts)]
    rows = np.arange(min(len(table.grid), _ROWS_COMPARED))
    cells = {
        h: table.numbers.plain(table.grid.columns[h], guess=True).take(rows).map(label_key).cells()
        for h in headers
    }
    found: dict[str, list[float]] = {"first": [], "second": [], "": []}
    for one, another in combinations(headers, 2):
        shared = next((side for side in compared if fold(grid[one][side]) == fold(grid[another][side])), "")
        found[shared].append(_agreement(cells[one], cells[another]))
    return {side: float(np.mean(values)) if values else 0.0 for side, values in found.items()}


def _agreement(first: Sequence[str], second: Sequence[str]) -> float:
    """Two columns' agreement beyond chance: the correlation of numbers, or else Cohen's kappa."""
    pairs = [pair for pair in zip(first, second, strict=True) if all(pair)]
    numbers = np.array([both for pair in pairs if None not in (both := tuple(map(number_of, pair)))])
    if 2 * len(numbers) > len(pairs):
        return float(np.corrcoef(numbers.T)[0, 1]) if numbers.std(axis=0).all() else 0.0
    ones, others = (Counter(pair[index] for pair in pairs) for index in (0, 1))
    chance = sum(count * others[label] for label, count in ones.items())
    observed = len(pairs) * sum(one == another for one, another in pairs)
    return (observed - chance) / (len(pairs) ** 2 - chance or 1)
