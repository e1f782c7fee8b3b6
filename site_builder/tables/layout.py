"""Long or wide? Headers suggest it, and the cells settle it."""

from site_builder.core.phrasing import listed
from site_builder.core.problems import ContentError, quoted
from site_builder.tables.headers import MAYBE_TRUTHS, NAMES, header_key, names_truth
from site_builder.tables.judge_columns import could_judge, panels
from site_builder.tables.long import long_item
from site_builder.tables.options import Layout
from site_builder.tables.parts import Parts
from site_builder.tables.spelling import fold


def layout_of(parts: Parts) -> Layout:
    if parts.options.layout:
        return parts.options.layout
    if "judge" in parts.told or "label" in parts.told:
        return "long" if "judge" in parts.told or parts.candidates("judge") else "wide"
    if not (candidates := parts.candidates("judge")):
        return "wide"
    judge = candidates[0]
    if _names_a_judge(parts, judge):
        return "long"
    if parts.headers_among(parts.options.judges):
        return "wide"
    return _by_cells(parts, judge)


def _names_a_judge(parts: Parts, judge: str) -> bool:
    """Whether the column holds a name that the options give as a judge's."""
    wanted = {*map(fold, parts.options.judges), *map(fold, parts.options.humans)}
    wanted -= set(map(fold, parts.grid.columns))
    return bool(wanted) and any(fold(name) in wanted for name in parts.grid.columns[judge].tally())


def _by_cells(parts: Parts, judge: str) -> Layout:
    certain, once = parts.is_certain("judge", judge), _has_each_item_once(parts, judge)
    if certain and not once and not parts.profile(judge).has_verdicts:
        return "long"
    if parts.to_be_judged and not (certain or parts.candidates("label", loose=False)):
        return "wide"
    label = next(iter(parts.candidates("label")), None)
    taken = [*parts.item_candidates(), *(header for part in NAMES for header in _certain_others(parts, part))]
    panel = next(iter(panels(parts, could_judge(parts, taken))), [])
    if judge in panel and (not (certain and label) or parts.profile(judge).has_verdicts):
        # `id, human, judge`: the column called judge holds that judge's labels.
        return "wide"
    if certain and label and parts.distinct(judge) == 1:
        panel = [header for header in panel if header != judge]
    if not once:
        panel = [header for header in panel if header == label or header_key(header) not in MAYBE_TRUTHS]
    if len(panel) < 2:
        return "long" if _fits_long(parts, judge, label, once=once) and (label or not panel) else "wide"
    if once and not (label and (certain or label in panel)):
        return "wide"
    if not certain and any(map(names_truth, parts.grid.columns[judge].tally())):
        return "long"
    message = (
        f"the table fits both layouts: a row a vote by the {quoted(judge)} that it names, "
        f"or a column a judge ({listed(map(quoted, panel), most=4)})"
    )
    raise ContentError.at(parts.grid.start, message, "choose with --layout long or --layout wide")


def _certain_others(parts: Parts, part: str) -> list[str]:
    return [] if part in ("item", "judge", "label") else parts.candidates(part, loose=False)


def _fits_long(parts: Parts, judge: str, label: str | None, *, once: bool) -> bool:
    if label is None:
        return not once or parts.is_certain("judge", judge)
    if parts.is_certain("label", label):
        return True
    # `id, model, answer, gpt`: the tested model's answers are no labels, and gpt is the one judge.
    usable = [header for header in parts.candidates("label") if not parts.profile(header).is_prose]
    rivals = could_judge(parts, [judge, *parts.candidates("label"), *parts.item_candidates()])
    rivals = [header for header in rivals if not parts.profile(header).is_prose]
    return bool(usable) and (parts.is_certain("judge", judge) or not (once and rivals))


def _has_each_item_once(parts: Parts, judge: str) -> bool:
    """Whether no item has rows under two names in the `judge` column, as the votes of two judges would."""
    items = long_item(parts, judge)
    if not items or parts.distinct(*items) in (len(parts.grid), parts.distinct(*items, judge)):
        return True
    # A wide table repeats its items too, once for each criterion, run or order.
    beside = [
        header for part in ("criterion", "run", "order") for header in parts.candidates(part, loose=False)[:1]
    ]
    return bool(beside) and parts.distinct(*items, *beside) == len(parts.grid)
