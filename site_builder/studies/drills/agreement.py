"""How well a drill's raters agree with each other, whatever the key says."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from statistics import median

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.panel import panel_agreement
from site_builder.stats.scale import Scale
from site_builder.studies.drills.grading import Grade, Line, real_grades
from site_builder.studies.drills.rules import SCORES, ScoreName


@dataclass(frozen=True)
class Spread:
    """The raters' blends for one candidate."""

    candidate: str
    key: Decimal
    lowest: Decimal
    middle: Decimal
    highest: Decimal
    raters: int


@dataclass(frozen=True)
class Agreement:
    """Krippendorff's alpha at the interval level, over the blends that the raters' scores give."""

    raters: int
    blend: Estimate
    by_score: dict[ScoreName, Estimate]
    spreads: tuple[Spread, ...]


def agreement(grades: Sequence[Grade]) -> Agreement | None:
    """None with fewer than two raters."""
    sheets = [one.lines for one in real_grades(grades) if one.judgment]
    if len(sheets) < 2:
        return None
    candidates = list(zip(*sheets, strict=True))
    return Agreement(
        len(sheets),
        _alpha(candidates, lambda line: line.own_blend),
        {name: _alpha(candidates, partial(Line.score, name=name)) for name in SCORES},
        tuple(spread for lines in candidates if (spread := _spread(lines))),
    )


def _alpha(candidates: Sequence[Sequence[Line]], figure: Callable[[Line], Decimal | None]) -> Estimate:
    votes = [
        (item, float(value))
        for item, lines in enumerate(candidates)
        for value in map(figure, lines)
        if value is not None
    ]
    values, labels = np.unique([value for _, value in votes], return_inverse=True)
    items = np.array([item for item, _ in votes])
    return panel_agreement(items, labels, Scale(len(values), "interval", values)).alpha


def _spread(lines: Sequence[Line]) -> Spread | None:
    if not (blends := [line.own_blend for line in lines if line.own_blend is not None]):
        return None
    key = lines[0].key
    return Spread(key.id, key.blend, min(blends), median(blends), max(blends), len(blends))
