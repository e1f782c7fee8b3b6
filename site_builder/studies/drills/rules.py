"""The arithmetic of a drill: from three scores to a blend, and from a blend to a band. All in Decimal."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal, localcontext
from typing import Literal, NamedTuple, get_args

from site_builder.core.phrasing import number
from site_builder.core.values import round_half_up

BandName = Literal["STRONG_AGREE", "AGREE", "DIVERGE"]
ScoreName = Literal["actual", "potential", "novelty"]
BANDS: tuple[BandName, ...] = get_args(BandName)
SCORES: tuple[ScoreName, ...] = get_args(ScoreName)
LETTERS: dict[ScoreName, str] = {"actual": "A", "potential": "P", "novelty": "E"}

TOP_SCORE = 10
NOVELTY_MARGIN = 3


class Scores(NamedTuple):
    actual: Decimal
    potential: Decimal
    novelty: Decimal

    def counted(self, *, verified: bool) -> Scores:
        """The scores that enter the blend. An unverified candidate's novelty is capped."""
        return self if verified else self._replace(novelty=min(self.novelty, self.actual + NOVELTY_MARGIN))


@dataclass(frozen=True)
class Rules:
    """`edges` are the largest gaps that are still STRONG_AGREE and AGREE."""

    weights: Scores
    edges: tuple[Decimal, Decimal]
    baseline: Decimal
    baseline_name: str
    pass_within: Decimal

    def raw(self, scores: Scores) -> Decimal:
        with localcontext(prec=2000):
            return sum((w * score for w, score in zip(self.weights, scores, strict=True)), Decimal(0))

    def blend(self, scores: Scores) -> Decimal:
        return round_half_up(self.raw(scores))

    def gap(self, blend: Decimal) -> Decimal:
        return abs(blend - self.baseline)

    def band_of_gap(self, gap: Decimal) -> BandName:
        return BANDS[sum(gap > edge for edge in self.edges)]

    def band(self, blend: Decimal) -> BandName:
        return self.band_of_gap(self.gap(blend))

    def sum_in_words(self, scores: Scores) -> str:
        """Such as "4.5 × 6 + 3.5 × 5 + 2 × 5 = 54.5"."""
        terms = (f"{exact(w)} × {exact(score)}" for w, score in zip(self.weights, scores, strict=True))
        return f"{' + '.join(terms)} = {exact(self.raw(scores))}"

    def blend_in_words(self, scores: Scores) -> str:
        whole = self.raw(scores) == self.blend(scores)
        rounded = "" if whole else f", which rounds half up to {exact(self.blend(scores))}"
        return self.sum_in_words(scores) + rounded

    def band_in_words(self, blend: Decimal) -> str:
        band = self.band(blend)
        return (
            f"{exact(blend)} is {exact(self.gap(blend))} from the baseline of {exact(self.baseline)}, "
            f"and a gap {self.range_in_words(band)} is {band}"
        )

    def range_in_words(self, band: BandName) -> str:
        lower, upper = map(exact, self.edges)
        return (f"up to {lower}", f"above {lower} and up to {upper}", f"above {upper}")[BANDS.index(band)]


def exact(value: Decimal | None) -> str:
    """A figure with all its decimals, so that a working can be followed by hand."""
    return number(value, 12)
