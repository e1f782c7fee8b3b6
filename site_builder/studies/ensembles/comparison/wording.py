"""A comparison in sentences. The first is its verdict."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from site_builder.core.phrasing import counted, figure, listed, percent
from site_builder.core.values import Estimate
from site_builder.studies.ensembles.advice.wording import points
from site_builder.studies.ensembles.comparison.comparison import Comparison, Verdict
from site_builder.studies.ensembles.comparison.moves import Move
from site_builder.studies.summary import Check, Figure, Headline, Tone

_COUNTED: dict[Verdict | None, str] = {
    "worse": "worse",
    "unsettled": "unsettled",
    "same": "the same",
    "better": "better",
    None: "with no verdict",
}
_STATUS: dict[Verdict | None, tuple[str, Tone]] = {
    "worse": ("got worse", "bad"),
    "unsettled": ("change unsettled", "warn"),
    "same": ("as good as before", "good"),
    "better": ("got better", "good"),
    None: ("no true labels", "neutral"),
}
# A version "nearly always" gives a label that it gives on this share of items, up by this much.
_NEARLY_ALWAYS, _MUCH_MORE = 0.9, 0.2


def headline(comparisons: Sequence[Comparison]) -> Headline:
    """The most urgent comparison, for the home page."""
    first = min(comparisons, key=lambda comparison: comparison.urgency)
    status = _STATUS[first.verdict] if first.shared else ("nothing compared", "bad")
    name, score = f"{first.measure.title} of {first.after.name}", first.score_after
    return Headline(*status, verdict(first), Figure(name, score) if score else None)


def opening(comparisons: Sequence[Comparison]) -> tuple[str, ...]:
    """The sentences that open a study: those of its most urgent comparison, and a count of the verdicts."""
    if len(comparisons) < 2:
        return sentences(comparisons[0]) if comparisons else ()
    counts = Counter(comparison.verdict for comparison in comparisons)
    tally = listed(f"{counts[verdict]:,} {word}" for verdict, word in _COUNTED.items() if counts[verdict])
    first = min(comparisons, key=lambda comparison: comparison.urgency)
    if len(counts) == 1:
        return verdict(
            first
        ), f"Each of the {len(comparisons):,} comparisons comes out {_COUNTED[first.verdict]}."
    return verdict(first), f"The {len(comparisons):,} comparisons come out as {tally}."


def sentences(comparison: Comparison) -> tuple[str, ...]:
    """The verdict, and then what a reader must know before acting on it."""
    return (verdict(comparison), *_cautions(comparison))


def verdict(comparison: Comparison) -> str:
    """One sentence that gives the verdict and its figures."""
    old, new, score = comparison.before.name, comparison.after.name, comparison.score
    if not comparison.shared:
        return f"{new} cannot be compared with {old}, because they share no item."
    if score is None:
        differs = f"{len(comparison.flips):,} of {counted(comparison.shared, 'item')}"
        why = "no item that they share has a true label" if comparison.verdict else "there are no true labels"
        return f"{new} differs from {old} on {differs}, and nothing shows which is better, because {why}."
    margin = points(comparison.margin)
    says = {
        "better": f"{new} is better than {old}",
        "worse": f"{new} is worse than {old}",
        "same": f"{new} is as good as {old}, to within {margin}",
    }.get(comparison.verdict or "", f"It is not settled whether {new} is better or worse than {old}")
    was, now = percent(score.before, 1), percent(score.after, 1)
    went = f"stays at {now}" if was == now else f"went from {was} to {now}"
    items = counted(score.change.n, "labelled item" if score.change.n < comparison.shared else "item")
    return f"{says}: {score.name.lower()} {went} on {items} ({_change(score.change, comparison.margin)})."


def check(comparison: Comparison, *, in_doubt: bool) -> Check:
    """The comparison as a condition of `judgeboard check`.

    It is unsettled if the votes are in doubt, or if the later version skipped many items.
    """
    detail = verdict(comparison).removesuffix(".") + "; the votes may have been misread" * in_doubt
    if comparison.shared and comparison.is_partial:
        detail += f"; {comparison.after.name} has no vote on {counted(comparison.only_before, 'item')}"
    return Check(
        f"No regression from {comparison.before.name} to {comparison.after.name}",
        not comparison.fails(),
        detail,
        unsettled=in_doubt or comparison.is_partial or comparison.verdict == "unsettled",
    )


def _cautions(comparison: Comparison) -> Iterator[str]:
    new, failed = comparison.after.name, comparison.failed
    if not comparison.shared:
        return
    if comparison.is_partial:
        whole = comparison.shared + comparison.only_before
        yield f"{new} has no vote on {comparison.only_before:,} of the {whole:,} items, which are left out."
    shares = [move.shift for move in comparison.shares.moved]
    dominant = [share for share in shares if share.after >= max(_NEARLY_ALWAYS, share.before + _MUCH_MORE)]
    for share in dominant:
        was, now = percent(share.before), percent(share.after)
        yield f"It now says “{share.name}” on {now} of the items, up from {was}."
    if failed and (failed.change.low or 0) > 0:
        wrong = ", and a failed vote counts as wrong" if comparison.score else ""
        yield f"Failed votes rose from {percent(failed.before)} to {percent(failed.after)}{wrong}."
    for moves, where in (
        (comparison.true_labels, "items whose true label is “{}”"),
        (comparison.slices, "the slice “{}”"),
    ):
        if moves.moved and (worst := moves.moved[0].shift).after < worst.before:
            place = where.format(worst.name) if worst.name else "the items in no slice"
            fell = "The largest fall is" if comparison.verdict == "worse" else "It did get worse"
            yield f"{fell} on {place}, {_from_to(moves.moved[0])}."
    if comparison.score is None and comparison.shares.moved and not dominant:
        most = max(reversed(comparison.shares.moved), key=lambda move: abs(move.shift.change.value or 0))
        yield f"The share of “{most.shift.name}” went {_from_to(most)}."
    if comparison.score is None:
        yield "To find out, give items a true label."
    elif comparison.more_items:
        clustered = " in new clusters" if comparison.measure.votes.cluster_count else ""
        yield f"About {counted(comparison.more_items, 'more labelled item')}{clustered} should settle it."


def _from_to(move: Move) -> str:
    return f"from {percent(move.shift.before)} to {percent(move.shift.after)}"


def _change(change: Estimate, margin: float) -> str:
    def signed(value: float | None) -> str:
        shown = figure(100 * (value or 0), 1, [0, 100 * margin, -100 * margin])
        return f"+{shown}" if (value or 0) > 0 else shown

    size = f"{signed(change.value)} points" if change.value else "0 points"
    return f"{size}, 95% interval {signed(change.low)} to {signed(change.high)}"
