"""The geometry of a slope chart: the systems in ranked order on the left, and a judge's on the right."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from site_builder.core.phrasing import figure
from site_builder.site.ensembles.columns import shortened
from site_builder.studies.ensembles.systems.ranking import JudgeRanking, SystemRanking

MAX_SYSTEMS = 30

_TOP, _ROW = 56, 18
_MAX_NAME, _MAX_TITLE = 22, 36


@dataclass(frozen=True)
class Slope:
    """One system's line, from y = `left` to y = `right`. `wrong` means the judge clearly misorders it."""

    name: str
    title: str
    left: int
    right: int
    wrong: bool


@dataclass(frozen=True)
class SlopeChart:
    title: str
    tau: str
    baseline: str
    description: str
    slopes: tuple[Slope, ...]
    height: int

    width: ClassVar[int] = 344
    left: ClassVar[int] = 140
    right: ClassVar[int] = 204


def slope_chart(ranking: SystemRanking, own: JudgeRanking, baseline: str) -> SlopeChart:
    """A chart of the top systems' order beside one judge's order. `baseline` titles the left side."""
    shown = [
        (system, system.rank.rank, rank.rank)
        for system in ranking.ranked[:MAX_SYSTEMS]
        if system.rank and (rank := own.ranks[system.code])
    ]
    by_judge = [system for system, _, _ in sorted(shown, key=lambda entry: entry[2])]
    wrong = {name for each in own.reversals for name in (each.by_judge.first, each.by_judge.second)}
    slopes = tuple(
        Slope(
            shortened(system.name, _MAX_NAME),
            f"{system.name}: rank {rank}, and {judged} by this judge",
            _TOP + _ROW * row,
            _TOP + _ROW * by_judge.index(system),
            system.name in wrong,
        )
        for row, (system, rank, judged) in enumerate(shown)
    )
    order = ", ".join(system.name for system in by_judge)
    return SlopeChart(
        shortened(own.judge.name, _MAX_TITLE),
        "" if own.tau.value is None else f"tau {figure(own.tau.value)}",
        baseline,
        f"The order of the systems by {own.judge.name}: {order}",
        slopes,
        _TOP + _ROW * len(slopes),
    )
