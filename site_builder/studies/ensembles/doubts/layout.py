"""The doubt about a table whose judges hardly agree as it was read, and agree well when read another way."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from site_builder.core.phrasing import figure
from site_builder.core.problems import ContentError
from site_builder.core.values import Estimate
from site_builder.stats import scale as stats
from site_builder.stats.panel_agreement import krippendorff_alpha
from site_builder.studies.ensembles.doubts.doubt import Doubt, Wording
from site_builder.studies.ensembles.doubts.sample import Sample, some_of
from site_builder.studies.ensembles.votes import Votes
from site_builder.tables import FAILED, VoteTable

# Reads the study's tables again, with one option of layout as its key and value.
Reread = Callable[[str, str], VoteTable]

# Krippendorff's alpha up to which agreement counts as chance, and from which it counts as good.
_CHANCE = 0.15
_GOOD = 0.5
# Two raters by two criteria, read as four judges, keep a third of their agreement.
_CHANCE_IN_A_GRID = 0.35
_MIN_GAIN = 0.3
_MIN_VOTES = 30
_MIN_ROWS_OF_SHARES = 20
_ROUNDING_OF_SHARES = 0.021
_SEPARATOR = re.compile(r"[\W_]+")


@dataclass(frozen=True)
class _Reading:
    """Another way to read the table, and the option that asks for it."""

    says: str
    key: str
    value: str


_WIDE = _Reading("each row is an item and each column a judge", "layout", "wide")


def wrong_layout(votes: Votes, table: VoteTable, reread: Reread, wording: Wording) -> Doubt | None:
    if remark := next((remark for remark in table.remarks if remark.remedy), None):
        return wording.doubt("wrong_layout", remark.text.removesuffix("."), remark.remedy)
    if len(votes.judges) < 2 or len(votes.item) < _MIN_VOTES:
        return None
    sample = Sample.of_items(votes, some_of(np.arange(len(votes.items)), votes))
    scale = votes.scale.categories(by_verdict=True)
    alpha = krippendorff_alpha(sample.item, sample.verdict, scale, intervals=False).value
    if alpha is None or alpha > _CHANCE_IN_A_GRID:
        return None

    def doubt(says: str, better: float, option: str) -> Doubt:
        finding = f"The judges hardly agree (alpha {figure(alpha)}), but they do ({figure(better)}) if {says}"
        return wording.doubt("wrong_layout", finding, f"read the table so with {option}")

    # Exchanging items and judges costs little, and shows whether reading the files again is worthwhile.
    transposed = None
    if alpha <= _CHANCE and not table.counted:
        transposed = _if_good([krippendorff_alpha(sample.judge, sample.verdict, scale)], alpha)
    if not table.counted and not _has_several_votes_a_row(table):
        if transposed is None:
            return None
        columns = f"{wording.column('item')} and {wording.column('judge')}"
        return doubt("the items are taken as judges, and the judges as items", transposed, columns)
    readings = (
        [_WIDE]
        if table.counted
        else _readings(votes, wording, at_chance=alpha <= _CHANCE, transposed=transposed is not None)
    )
    scored = [
        (better, reading)
        for reading in readings
        if (better := _if_good(_alphas(reread, reading), alpha)) is not None
    ]
    if not scored:
        return None if table.counted else _shares(sample, votes, wording)
    better, reading = max(scored, key=lambda each: each[0])
    option = wording.option(reading.key, reading.value)
    named = wording.settings.judges or wording.settings.humans
    return doubt(reading.says, better, f"{option} and no list of judges" if named else option)


def _shares(sample: Sample, votes: Votes, wording: Wording) -> Doubt | None:
    """A doubt if each row's numbers add up to 1, which suggests that the columns are labels, not judges."""
    if not votes.scale.values or wording.settings.layout or wording.settings.judges:
        return None
    numbers = np.array(votes.scale.values)[sample.verdict]
    totals = np.bincount(sample.item, numbers, sample.items)[sample.counts() > 1]
    if len(totals) < _MIN_ROWS_OF_SHARES or (abs(totals - 1) > _ROUNDING_OF_SHARES).any():
        return None
    return wording.doubt(
        "wrong_layout",
        "The judges' numbers add up to 1 on every item, so the columns are probably labels and not judges",
        f"give each label's number of votes, with {wording.option('layout', 'counts')}",
    )


def _has_several_votes_a_row(table: VoteTable) -> bool:
    """Whether most votes share their row with another, as in a wide table."""
    own = table.file.codes == table.file.codes[0]
    return bool(1.5 * np.count_nonzero(np.bincount(table.line[own])) < np.count_nonzero(own))


def _readings(votes: Votes, wording: Wording, *, at_chance: bool, transposed: bool) -> Iterator[_Reading]:
    """Yield the other table layouts that are plausible, given the votes and the judges' names."""
    if transposed:
        yield _Reading("each row is a rater and each column an item", "layout", "raters")
        yield _WIDE
    values = votes.scale.values
    if at_chance and values and all(value >= 0 and value.is_integer() for value in values):
        yield _Reading("each column is a label and its cells count votes", "layout", "counts")
    for pattern in _patterns(wording.criterion.names):
        yield _Reading("each column is one judge on one criterion", "header_pattern", pattern)


def _patterns(names: Sequence[str]) -> Iterator[str]:
    """Header patterns that split the judges' names into a grid of at least two by two."""
    if len(names) < 4:
        return
    end = ")" if all(name.endswith(")") for name in names) else ""
    for separator in dict.fromkeys(_SEPARATOR.findall(names[0].removesuffix(end))):
        for split in (str.partition, str.rpartition):
            parts = [split(name, separator) for name in names]
            sizes = len({part[0] for part in parts}), len({part[2] for part in parts})
            if all(part[1] for part in parts) and min(sizes) > 1 and sizes[0] * sizes[1] <= 1.25 * len(names):
                yield f"{{judge}}{separator}{{criterion}}{end}"
                yield f"{{criterion}}{separator}{{judge}}{end}"
                break


def _alphas(reread: Reread, reading: _Reading) -> list[Estimate]:
    """Alpha on each criterion, after parsing the table again with `reading`. Empty if that fails."""
    try:
        table = reread(reading.key, reading.value)
    except (ContentError, ValueError):
        return []
    alphas = []
    for code, scale in enumerate(table.scales):
        own = (table.criterion == code) & (table.label != FAILED) & (table.run == 0) & (table.order == 0)
        categories = stats.Scale(len(scale.labels), scale.level, scale.values)
        alphas.append(krippendorff_alpha(table.item[own], table.label[own], categories))
    return alphas


def _if_good(alphas: Sequence[Estimate], present: float) -> float | None:
    """The mean of `alphas`, if it is good and lies above the `present` alpha by more than chance."""
    known = [alpha for alpha in alphas if alpha.value is not None and alpha.low is not None]
    if not known:
        return None
    value, low = fmean(alpha.value or 0 for alpha in known), fmean(alpha.low or 0 for alpha in known)
    return value if value >= max(_GOOD, present + _MIN_GAIN) and low > max(present, _CHANCE) else None
