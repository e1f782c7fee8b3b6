"""A drill's arithmetic: three scores give a blend (their weighted sum), and the blend gives a band.

Everything is in Decimal, because a floating-point error at a half could change a band.
"""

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
    """The three scores of a candidate, abbreviated A, P and E. Also used for their weights."""

    actual: Decimal
    potential: Decimal
    novelty: Decimal

    def counted(self, *, verified: bool) -> Scores:
        """Return the scores used in the blend: if unverified, novelty is capped at `actual` + 3."""
        return self if verified else self._replace(novelty=min(self.novelty, self.actual + NOVELTY_MARGIN))


@dataclass(frozen=True)
class Rules:
    """A drill's scoring settings.

    A gap is the distance between a blend and the baseline. `edges` are the largest gaps that still count as
    STRONG_AGREE and as AGREE. To pass, a rater's blends must be within `pass_within` of the key's.
    """

    weights: Scores
    edges: tuple[Decimal, Decimal]
    baseline: Decimal
    baseline_name: str
    pass_within: Decimal

    def raw(self, scores: Scores) -> Decimal:
        """The weighted sum before rounding. The high precision avoids rounding it twice."""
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
        """The weighted sum written out, such as "4.5 × 6 + 3.5 × 5 + 2 × 5 = 54.5"."""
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
    """Format a number with up to 12 decimals, so that a reader can check a calculation by hand."""
    return number(value, 12)
