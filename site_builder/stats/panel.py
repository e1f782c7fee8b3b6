"""Agreement within a panel, where any votes may be missing: Fleiss' kappa, AC1 and Krippendorff's alpha."""

from dataclasses import dataclass

from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes
from site_builder.stats.crosstabs import Crosstabs
from site_builder.stats.distributions import t_quantile
from site_builder.stats.intervals import MANY_LABELS, Ends, coefficient, large_sample
from site_builder.stats.panel_draws import alpha_ends, nominal_ends
from site_builder.stats.panel_figures import Jackknifed, alpha_figure, nominal_figures
from site_builder.stats.patterns import Patterns
from site_builder.stats.scale import Scale

_NO_OVERLAP = "no item has two usable votes"
_ONE_LABEL = "every vote gives the same label, so chance alone would agree every time"
_ONE_VALUE = "every vote that can be compared is the same, so chance alone would agree every time"
_NO_CHOICE = "the scale has only one label, so there is nothing to disagree on"
_NEGATIVE = "a ratio scale has no values below zero, but some votes are"
# Draws hold patterns × labels, and each of them × draws, in memory.
_MOST_PATTERNS_TO_DRAW = 1500
_MOST_VALUES_TO_DRAW = 1000


@dataclass(frozen=True)
class PanelAgreement:
    """Over the `n` items with two votes or more. `agreement` is their mean share of agreeing pairs."""

    n: int
    agreement: Estimate
    fleiss: Estimate
    ac1: Estimate
    alpha: Estimate


def panel_agreement(items: Codes, labels: Codes, scale: Scale, *, intervals: bool = True) -> PanelAgreement:
    """From the item and the label of each vote. A negative label is no vote."""
    scale.check(labels)
    patterns = Patterns.of_votes(items, labels, scale.size)
    return PanelAgreement(
        patterns.n, *_nominal(patterns, scale, intervals), _alpha(patterns, scale, intervals)
    )


def fleiss_kappa(items: Codes, labels: Codes, scale: Scale, *, intervals: bool = True) -> Estimate:
    scale.check(labels)
    return _nominal(Patterns.of_votes(items, labels, scale.size), scale, intervals)[1]


def krippendorff_alpha(items: Codes, labels: Codes, scale: Scale, *, intervals: bool = True) -> Estimate:
    scale.check(labels)
    return _alpha(Patterns.of_votes(items, labels, scale.size), scale, intervals)


def pair_alpha(first: Codes, second: Codes, scale: Scale, *, intervals: bool = True) -> Estimate:
    """Krippendorff's alpha of two raters, from their labels item by item."""
    scale.check(first)
    scale.check(second)
    return _alpha(Patterns.of_pair(Crosstabs.of_pair(first, second, scale.size)), scale, intervals)


def _nominal(patterns: Patterns, scale: Scale, intervals: bool) -> tuple[Estimate, Estimate, Estimate]:
    n = patterns.n
    if n == 0:
        nothing = Estimate.undefined(_NO_OVERLAP)
        return nothing, nothing, nothing
    figures = agreement, fleiss, ac1 = nominal_figures(patterns, scale.size)
    ends: tuple[Ends | None, ...]
    if not intervals:
        ends = None, None, None
    elif _drawn(patterns, MANY_LABELS):
        ends = nominal_ends(patterns, max(scale.size, 2))
    else:
        ends = tuple(_jackknife(figure, patterns, 1 / figure.expected) for figure in figures)
    return (
        coefficient(agreement.value, n, ends[0], floor=0),
        coefficient(fleiss.value, n, ends[1])
        if len(patterns.used) > 1
        else Estimate.undefined(_ONE_LABEL, n),
        coefficient(ac1.value, n, ends[2]) if scale.size > 1 else Estimate.undefined(_NO_CHOICE, n),
    )


def _alpha(patterns: Patterns, scale: Scale, intervals: bool) -> Estimate:
    n = patterns.n
    if n == 0:
        return Estimate.undefined(_NO_OVERLAP)
    patterns = patterns.pairable()
    if scale.level == "ratio" and scale.numbers[patterns.used].min() < 0:
        return Estimate.undefined(_NEGATIVE, n)
    alpha = alpha_figure(patterns, scale)
    if not alpha.expected:
        return Estimate.undefined(_ONE_VALUE, n)
    if not intervals:
        return coefficient(alpha.value, n, None)
    if _drawn(patterns, _MOST_VALUES_TO_DRAW if scale.ordered else MANY_LABELS):
        return coefficient(alpha.value, n, alpha_ends(patterns, scale))
    return coefficient(
        alpha.value, n, _jackknife(alpha, patterns, 1 if scale.ordered else 1 / alpha.expected)
    )


def _drawn(patterns: Patterns, most_labels: int) -> bool:
    return patterns.evidence.wants_draws(most_labels) and len(patterns.count) <= _MOST_PATTERNS_TO_DRAW


def _jackknife(figure: Jackknifed, patterns: Patterns, leverage: float) -> Ends:
    reach = t_quantile(0.975, max(patterns.n - 1, 1)) * figure.error(patterns.count)
    return large_sample(figure.value, reach, patterns.evidence, leverage)
