"""The verdict of a study that compares versions, in which the change takes the first line."""

from __future__ import annotations

from site_builder.core.phrasing import counted, percent
from site_builder.studies.ensembles.advice.verdict import Line, Verdict
from site_builder.studies.ensembles.comparison.comparison import Comparison

_QUESTION = "Did it get better?"


def verdict_on(comparison: Comparison, of_panel: Verdict | None) -> Verdict:
    """Build a three-line verdict whose first line reports `comparison`. `of_panel` is the panel's, if any."""
    step = _step(comparison)
    if of_panel is None:
        nothing = Line("Nothing", "good", "Compare again after the next change.")
        return Verdict(_change(comparison), _use(comparison), step or nothing, _QUESTION)
    return Verdict(_change(comparison), of_panel.use, step or of_panel.next, _QUESTION)


def _change(comparison: Comparison) -> Line:
    old, new, score = comparison.before.name, comparison.after.name, comparison.score
    if not comparison.shared:
        return Line("Not compared", "bad", f"{new} and {old} share no item.")
    if score is None:
        differs = f"{new} differs from {old} on {percent(comparison.flips.share.value)} of the items"
        return Line("Unknown", "neutral", f"{differs}, and no true label shows which is right.")
    went = f"went from {percent(score.before)} to {percent(score.after)}"
    text = f"From {old} to {new}, {score.name.lower()} {went}."
    text += " Many items are left out, since only one of them was asked." * comparison.is_partial
    match comparison.verdict:
        case "worse":
            return Line("Worse", "bad", text)
        case "better":
            return Line("Better", "warn" if comparison.is_partial else "good", text)
        case "same":
            return Line("As good", "warn" if comparison.is_partial else "good", text)
        case _:
            return Line("Unsettled", "warn", f"{text} That may be chance.")


def _use(comparison: Comparison) -> Line:
    old, new = comparison.before.name, comparison.after.name
    if comparison.verdict == "worse":
        return Line("The earlier one", "warn", f"Stay with {old}, or go back to it.")
    if comparison.is_partial or comparison.verdict not in ("better", "same"):
        return Line("Not settled", "warn", f"Nothing yet shows that {new} is as good as {old}.")
    if comparison.verdict == "better":
        return Line("The later one", "good", f"Of the two, use {new}.")
    return Line("Either", "good", f"Choose between {old} and {new} by their cost and speed.")


def _step(comparison: Comparison) -> Line | None:
    if comparison.verdict == "worse":
        text = f"Read the {counted(comparison.lost, 'item')} that {comparison.after.name} lost."
    elif comparison.is_partial or not comparison.shared:
        text = "Ask both versions about the same items."
    elif comparison.score is None:
        text = "Give some of the items, picked at random, a true label."
    elif comparison.verdict == "unsettled":
        more = (
            f"about {counted(comparison.more_items, 'more item')}" if comparison.more_items else "more items"
        )
        text = f"Label {more}, which should settle it."
    else:
        return None
    return Line("To do", "warn", text)
