"""Doubts about columns that are not independent votes: copies of one column, or a summary of the others."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations, islice, product

import numpy as np

from site_builder.core.phrasing import counted
from site_builder.stats.arrays import Codes, Floats
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.doubts.doubt import Doubt, Wording
from site_builder.studies.ensembles.doubts.sample import Sample, busiest, some_of, verdicts_by_item
from site_builder.studies.ensembles.votes import NONE, Mask, Votes

# Makes one verdict for each item from a group's votes.
Pool = Callable[[Sample], Codes]

MIN_IDENTICAL_ITEMS = 30
MAX_CHANCE = 0.01

# Only the busiest judges are suspected, and groups are drawn from the judges closest to the suspect.
_MAX_SUSPECTS = 16
_MAX_CLOSEST = 7
_MAX_SIMULATED_GROUPS = 4
_VOTES_A_BATCH = 30_000
_MAX_BATCHES = 100
_NUMBER = re.compile(r"\d+")
# A judge with fewer votes is given the error rates of its whole group.
_MIN_OWN_VOTES = 20
# A mean counts as equal if it is so when rounded to one decimal, on items whose votes lie further apart.
_ROUNDING = 0.0501
_MIN_SPREAD_ITEMS = 20
# Two honest judges hardly ever agree on this many items that include so many disputed ones.
_MIN_COPIED_ITEMS = 50
_MIN_COPIED_DISSENTS = 10
_MADE_FROM_VOTES = "so it was probably made from those votes and cannot test them"


@dataclass(frozen=True)
class Derivation:
    """A finding that a column equals the `summary` (such as "majority") of the votes of the judges `sources`.

    `items` is the number of items compared, all of which matched.
    """

    summary: str
    sources: tuple[int, ...]
    items: int


def identical_judges(votes: Votes, wording: Wording) -> Doubt | None:
    usable = votes.label != NONE
    item, label = votes.item[usable], votes.label[usable]
    any_label = np.zeros(len(votes.items), dtype=label.dtype)
    any_label[item] = label
    if (label != any_label[item]).any():
        return None
    if (shared := int(np.count_nonzero(np.bincount(item) > 1))) < MIN_IDENTICAL_ITEMS:
        return None
    # Two judges who are each right 98% of the time agree on 100 items in 2% of studies, and on 30 in 30%.
    by_luck = len(votes.judges) == 2 and shared < 100
    lead, verb = ("either both are very good, or ", "is") if by_luck else ("", "is probably")
    return wording.doubt(
        "identical_judges",
        f"The judges agree on every one of {shared:,} items, so {lead}what was read as their votes {verb} "
        "the truth, or another fact about the item",
        f"name the column of the votes with {wording.column('label')}",
    )


def derived_truth(votes: Votes, wording: Wording) -> Doubt | None:
    """A doubt if the truth seems to be computed from votes that include the panel's own."""
    if not votes.has_truth or len(votes.judges) < 3:
        return None
    items = some_of(np.flatnonzero(votes.truth != NONE), votes)
    found = _derivation(wording.criterion, votes.true_verdict, items, Sample.of_items(votes, items), least=3)
    if found is None or not set(found.sources) & set(votes.panel):
        return None
    rest = [judge for judge in votes.panel if judge not in found.sources]
    if not rest:
        remedy = _other_truth(wording)
    elif wording.settings.judges:
        remedy = f"keep them off the panel with {wording.judge_list('judges', rest)}"
    else:
        people = wording.judge_list("humans", sorted({*votes.humans, *found.sources}))
        remedy = f"if they are people, keep them off the panel with {people}"
    return wording.doubt("derived_truth", f"The truth {_equals(found, wording)}, {_MADE_FROM_VOTES}", remedy)


def counted_truth(votes: Votes, wording: Wording) -> Doubt | None:
    """`derived_truth` for a table of counts, whose votes are all taken as one judge's."""
    truth, items = votes.true_verdict, some_of(np.flatnonzero(votes.truth != NONE), votes)
    majority = Sample.of_judges(votes, votes.panel).majority()
    both = (majority != NONE) & (truth != NONE)
    if not both.any() or (majority != truth)[both].any():
        return None
    sample = Sample.of_items(votes, items)
    pooled, hard = replace(sample, judge=np.zeros_like(sample.judge)), np.zeros(len(items), dtype=bool)
    if not _is_rarely_flawless(pooled, truth[items], hard, MAX_CHANCE):
        return None
    finding = (
        f"The truth equals the majority of the counts on all {counted(int(both.sum()), 'item')} that have one"
    )
    return wording.doubt("derived_truth", f"{finding}, {_MADE_FROM_VOTES}", _other_truth(wording))


def _other_truth(wording: Wording) -> str:
    return f"delete that column, name an independent one with {wording.option('truth', 'NAME')}"


def derived_judge(votes: Votes, wording: Wording) -> Doubt | None:
    if len(votes.judges) < 3:
        return None
    items = some_of(np.arange(len(votes.items)), votes)
    sample, suspects = Sample.of_items(votes, items), {}
    for judge in busiest(votes, _MAX_SUSPECTS):
        others = sample.where(sample.judge != judge)
        # Without a truth, two raters and the label that settled their disputes are a common sheet.
        least = 3 if votes.has_truth else 2
        if found := _derivation(
            wording.criterion, verdicts_by_item(votes, judge), items, others, least=least
        ):
            suspects[judge] = found
    if not suspects:
        return None if votes.has_truth else _copied_judge(votes, wording)
    # A tie-breaker equals the outcome wherever it was asked, so the suspect with the most items is named.
    judge = max(suspects, key=lambda judge: suspects[judge].items)
    if judge in votes.panel and len(votes.panel) > 1:
        remedy = f"leave it out with {wording.judge_list('judges', [j for j in votes.panel if j != judge])}"
    else:
        remedy = "take its column out of the table and the options"
    finding = f"{wording.judges([judge])} {_equals(suspects[judge], wording)}"
    return wording.doubt("derived_judge", f"The judge {finding}, so it is probably their outcome", remedy)


def _copied_judge(votes: Votes, wording: Wording) -> Doubt | None:
    """A doubt if one judge seems to be a copy of another, which would inflate the panel's agreement.

    The two must agree on every item, even where the other judges disagree with both. The check is needed only
    without a truth.
    """
    panel = set(votes.panel)
    columns = {j: verdicts_by_item(votes, j) for j in sorted(busiest(votes, _MAX_SUSPECTS)) if j in panel}
    for first, copy in combinations(columns, 2):
        if (items := _items_equal(columns[first], columns[copy])) < _MIN_COPIED_ITEMS:
            continue
        if not (rest := [judge for judge in columns if judge not in (first, copy)]):
            return None
        theirs = columns[rest[0]] if len(rest) == 1 else Sample.of_judges(votes, rest).majority()
        shared = (columns[first] != NONE) & (columns[copy] != NONE) & (theirs != NONE)
        # One other judge may simply be a poor one, so only many items tell a copy from two good judges.
        needed = _MIN_COPIED_ITEMS if len(rest) == 1 else _MIN_COPIED_DISSENTS
        if np.count_nonzero(shared & (theirs != columns[copy])) >= needed:
            return wording.doubt(
                "derived_judge",
                f"The judge {wording.judges([copy])} equals {wording.judges([first])} on all {items:,} items "
                "that they share, so it is probably a copy",
                f"leave it out with {wording.judge_list('judges', [j for j in votes.panel if j != copy])}",
            )
    return None


def _equals(found: Derivation, wording: Wording) -> str:
    sources, items = wording.judges(found.sources), counted(found.items, "item")
    if len(found.sources) == 2 and found.summary == "majority":
        return f"gives the label of {sources} on all {items} where those two agree"
    return f"equals the {found.summary} of {sources} on all {items} that have one"


def _derivation(
    criterion: Criterion, column: Codes, items: Codes, others: Sample, *, least: int
) -> Derivation | None:
    """Find how `column` (a verdict per item) was computed from other judges' votes. None if it was not.

    `others` holds those judges' votes on the sampled `items`, and `least` is the fewest judges to combine.
    A match on the sample is then confirmed on every item.
    """
    votes, own = criterion.votes, column[items]
    others = others.where(own[others.item] != NONE)
    judges = np.unique(others.judge).tolist()
    if len(judges) < least:
        return None
    likely = _likely_groups(criterion, judges, least)
    if (numbers := votes.scale.numbers) is not None:
        for group, summary in product(likely, ("mean", "sum")):
            if _items_at(summary, others.where(np.isin(others.judge, group)), own, numbers) and (
                count := _items_at(summary, Sample.of_judges(votes, group), column, numbers)
            ):
                return Derivation(summary, group, count)
    if votes.scale.continuous:
        return None
    flawless = islice(_flawless_groups(others, own, judges, likely), _MAX_SIMULATED_GROUPS)
    suspects: list[tuple[tuple[int, ...], str, Pool]] = [(g, "majority", Sample.majority) for g in flawless]
    if numbers is not None and votes.scale.ordered:
        rounded = partial(Sample.rounded_mean, numbers=numbers)
        for group in likely:
            if len(group) > 2 and _items_equal(rounded(others.where(np.isin(others.judge, group))), own):
                suspects.append((group, "rounded mean", rounded))
    for group, summary, pool in suspects:
        # A group that was picked from many must be that much less likely (Bonferroni).
        tried = 1 if group in likely else math.comb(len(judges), len(group))
        inside, hard = np.isin(others.judge, group), np.zeros(others.items, dtype=bool)
        hard[others.item[~inside & (others.verdict != own[others.item])]] = True
        if _is_rarely_flawless(others.where(inside), own, hard, MAX_CHANCE / tried, pool) and (
            count := _items_equal(pool(Sample.of_judges(votes, group)), column)
        ):
            return Derivation(summary, group, count)
    return None


def _items_equal(one: Codes, other: Codes) -> int:
    """The number of items on which both columns have a verdict, or 0 if they disagree on any such item."""
    both = (one != NONE) & (other != NONE)
    return int(both.sum()) if (one == other)[both].all() else 0


def _likely_groups(criterion: Criterion, judges: list[int], least: int) -> list[tuple[int, ...]]:
    """The groups of at least `least` judges that a column is most likely to summarise.

    These are all of `judges`, the humans among them, and each set whose names differ only in a number.
    """
    numbered = defaultdict(list)
    for judge in judges:
        numbered[_NUMBER.sub("", criterion.names[judge])].append(judge)
    people = sorted({*judges} & {*criterion.votes.humans})
    groups = dict.fromkeys(map(tuple, [judges, people, *numbered.values()]))
    return [group for group in groups if len(group) >= least]


def _items_at(summary: str, sample: Sample, own: Codes, numbers: Floats) -> int:
    """Count the items with several votes, provided that `own` equals their "mean" or "sum" on every one.

    Returns 0 if any such item does not match, or if too few items have votes that vary.
    """
    counts, values = sample.counts(), numbers[sample.verdict]
    mean = np.bincount(sample.item, values, sample.items) / np.maximum(counts, 1)
    both = (counts > 1) & (own != NONE)
    if (abs((mean * counts if summary == "sum" else mean) - numbers[own])[both] > _ROUNDING).any():
        return 0
    spread = np.unique(sample.item[both[sample.item] & (abs(values - mean[sample.item]) > 4 * _ROUNDING)])
    return int(both.sum()) if len(spread) >= _MIN_SPREAD_ITEMS else 0


def _flawless_groups(
    others: Sample, own: Codes, judges: list[int], likely: list[tuple[int, ...]]
) -> Iterator[tuple[int, ...]]:
    """Yield groups of judges whose majority never contradicts the verdicts in `own`.

    The `likely` groups are tried first, then groups of the judges who agree most with `own`.
    """

    def is_flawless(group: tuple[int, ...]) -> bool:
        majority = others.where(np.isin(others.judge, group)).majority()
        return bool(((majority == NONE) | (majority == own)).all())

    yield from filter(is_flawless, likely)
    if len(judges) < 4:
        return
    differs = others.verdict != own[others.item]
    shares = np.bincount(others.judge, np.where(differs, -1, 1))
    closest = sorted(sorted(judges, key=lambda judge: -shares[judge])[:_MAX_CLOSEST])
    # Each judge's differing verdict on each item. Two equal ones outvote the third judge of any trio.
    dissent = np.full((len(closest), others.items), NONE)
    rows = differs & np.isin(others.judge, closest)
    dissent[np.searchsorted(closest, others.judge[rows]), others.item[rows]] = others.verdict[rows]
    outvote = ((dissent[:, None] == dissent) & (dissent != NONE)).any(axis=2).tolist()
    dissents = (dissent != NONE).sum(axis=1).tolist()
    trios = [
        trio
        for trio in combinations(range(len(closest)), 3)
        if not any(outvote[a][b] for a, b in combinations(trio, 2))
    ]
    # The trios that dissent most come first, since they are the least likely to be flawless by luck.
    trios.sort(key=lambda trio: -sum(dissents[a] * dissents[b] for a, b in combinations(trio, 2)))
    groups = [tuple(closest[index] for index in trio) for trio in trios[:2]]
    yield from (group for group in groups if group not in likely)
    by_closeness = sorted(judges, key=lambda judge: -shares[judge])
    larger = (tuple(sorted(by_closeness[:size])) for size in range(4, min(len(judges), _MAX_CLOSEST + 1)))
    yield from (group for group in larger if group not in likely and is_flawless(group))


def _is_rarely_flawless(
    group: Sample, own: Codes, hard: Mask, level: float, pool: Pool = Sample.majority
) -> bool:
    """Whether independent judges' pooled vote would match `own` on every item with probability below `level`.

    Estimated by simulation. Each vote is resampled from that judge's votes on items with the same `own`
    verdict and the same `hard` flag (set where a judge outside the group disagrees with `own`). This keeps
    each judge's error pattern but makes the judges independent. Mismatches are taken as Poisson, so the
    probability of none is exp(-mean). Sampling stops once that is clearly above or below `level`.
    """
    few = np.bincount(group.judge)[group.judge] < _MIN_OWN_VOTES
    keys = np.where(few, 0, group.judge.astype(np.int64) + 1) * (int(own.max()) + 1) + own[group.item]
    keys = 2 * keys + hard[group.item]
    order = np.lexsort((group.verdict, keys))
    keys, item, verdict = keys[order], group.item[order], group.verdict[order]
    start, stop = np.searchsorted(keys, keys), np.searchsorted(keys, keys, side="right")
    rounds = min(50, max(1, _VOTES_A_BATCH // len(keys)))
    items = (item + group.items * np.arange(rounds)[:, None]).ravel()
    voted = group.counts() > 1
    # An item with no majority is no flaw, unless the real votes have no such item: that takes luck too.
    has_ties = (pool(group) == NONE)[voted].any()
    rng, flaws, needed = np.random.default_rng(0), 0, 0.0
    for _ in range(_MAX_BATCHES):
        drawn = verdict[rng.integers(start, stop, (rounds, len(keys)))].ravel()
        majority = pool(Sample(group.items * rounds, items, items, drawn)).reshape(rounds, -1)
        flaws += int(np.count_nonzero((majority != own) & voted & ~(has_ties & (majority == NONE))))
        needed -= rounds * math.log(level)
        if abs(flaws - needed) > 3 * math.sqrt(needed):
            break
    return flaws > needed
