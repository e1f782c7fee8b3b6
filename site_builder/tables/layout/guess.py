"""Guesses a table's layout from its headers, and where those leave it open, from its cells."""

from site_builder.core.phrasing import listed
from site_builder.core.problems import ContentError, quoted
from site_builder.tables.headers import MAYBE_TRUTHS, NAMES, header_key, names_truth
from site_builder.tables.layout.counts import holds_counts
from site_builder.tables.layout.long import long_item
from site_builder.tables.layout.raters import holds_raters
from site_builder.tables.layout.source_table import SourceTable
from site_builder.tables.layout.wide import judge_candidates, judge_groups
from site_builder.tables.options import Layout
from site_builder.tables.pattern import pattern_roles
from site_builder.tables.spelling import fold


def guess_layout(table: SourceTable) -> Layout:
    """The layout that the options give, or else the likelier one. A table that fits both is refused."""
    if table.options.layout:
        return table.options.layout
    if pattern := table.options.header_pattern:
        return "raters" if "item" in pattern_roles(pattern) else "wide"
    # A column that is named as a judge or as the truth, or a table of items to judge, rules these out.
    if not (table.named_judges or table.to_be_judged):
        if not (table.options.truth and table.truths) and holds_raters(table):
            return "raters"
        if _may_hold_counts(table) and holds_counts(table):
            return "counts"
    return _long_or_wide(table)


def _may_hold_counts(table: SourceTable) -> bool:
    """Whether the table could be one of counts: neither the options nor the headers name any judges."""
    options = table.options
    named = options.judges or options.humans or table.extra_judges or "label" in table.configured
    return not (named or table.candidates("judge", loose=False))


def _long_or_wide(table: SourceTable) -> Layout:
    if "judge" in table.configured or "label" in table.configured:
        return "long" if "judge" in table.configured or table.candidates("judge") else "wide"
    if not (candidates := table.candidates("judge")):
        return "wide"
    judge = candidates[0]
    if _names_a_judge(table, judge):
        return "long"
    if table.headers_among(table.options.judges):
        return "wide"
    return _guess_from_cells(table, judge)


def _names_a_judge(table: SourceTable, judge: str) -> bool:
    """Whether the column `judge` contains a name that the options list as a judge or a human."""
    wanted = {*map(fold, table.options.judges), *map(fold, table.options.humans)}
    wanted -= set(map(fold, table.grid.columns))
    return bool(wanted) and any(fold(name) in wanted for name in table.grid.columns[judge].tally())


def _guess_from_cells(table: SourceTable, judge: str) -> Layout:
    """Guess the layout from the cells, given a column `judge` whose header suggests judges' names."""
    certain, once = table.is_certain("judge", judge), _has_each_item_once(table, judge)
    if certain and not once and not table.profile(judge).has_verdicts:
        return "long"
    if table.to_be_judged and not (certain or table.candidates("label", loose=False)):
        return "wide"
    if once and table.profile(judge).has_verdicts and not table.candidates("label", loose=False):
        # `id, answer, grader`: the grader's column holds its verdicts on the answers.
        return "wide"
    label = next(iter(table.candidates("label")), None)
    taken = [
        *table.item_candidates(),
        *(header for role in NAMES for header in _metadata_columns(table, role)),
    ]
    group = next(iter(judge_groups(table, judge_candidates(table, taken))), [])
    if judge in group and (not (certain and label) or table.profile(judge).has_verdicts):
        # `id, human, judge`: the column called judge holds that judge's labels.
        return "wide"
    if certain and label and table.distinct(judge) == 1:
        group = [header for header in group if header != judge]
    if not once:
        group = [header for header in group if header == label or header_key(header) not in MAYBE_TRUTHS]
    if len(group) < 2:
        return "long" if _fits_long(table, judge, label, once=once) and (label or not group) else "wide"
    if once and not (label and (certain or label in group)):
        return "wide"
    if not certain and any(map(names_truth, table.grid.columns[judge].tally())):
        return "long"
    message = (
        f"the table fits both layouts: a row a vote by the {quoted(judge)} that it names, "
        f"or a column a judge ({listed(map(quoted, group), most=4)})"
    )
    raise ContentError.at(table.grid.start, message, "choose with --layout long or --layout wide")


def _metadata_columns(table: SourceTable, role: str) -> list[str]:
    """The columns that certainly have `role`, unless that is the item, the judge or the label."""
    return [] if role in ("item", "judge", "label") else table.candidates(role, loose=False)


def _fits_long(table: SourceTable, judge: str, label: str | None, *, once: bool) -> bool:
    """Whether the table can be read as long. `once` is the result of `_has_each_item_once`."""
    if label is None:
        return not once or table.is_certain("judge", judge)
    if table.is_certain("label", label):
        return True
    # `id, model, answer, gpt`: the tested model's answers are no labels, and gpt is the one judge.
    usable = [header for header in table.candidates("label") if not table.profile(header).is_prose]
    rivals = judge_candidates(table, [judge, *table.candidates("label"), *table.item_candidates()])
    rivals = [header for header in rivals if not table.profile(header).is_prose]
    return bool(usable) and (table.is_certain("judge", judge) or not (once and rivals))


def _has_each_item_once(table: SourceTable, judge: str) -> bool:
    """Whether no item has rows with different values in the column `judge`, as in a wide table."""
    items = long_item(table, judge)
    items = items and [*items, *table.systems]
    if not items or table.distinct(*items) in (len(table.grid), table.distinct(*items, judge)):
        return True
    # A wide table repeats its items too, once for each criterion, run or order.
    beside = [
        header for role in ("criterion", "run", "order") for header in table.candidates(role, loose=False)[:1]
    ]
    beside += table.dated
    return bool(beside) and table.distinct(*items, *beside) == len(table.grid)
