"""The section on judges who give numbers: a table, and the geometry of its two kinds of plot."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass

from site_builder.core.phrasing import counted, figure, number, percent
from site_builder.site import cells
from site_builder.site.ensembles.columns import Field, Fields, numeric
from site_builder.site.ensembles.judges import MAX_ROWS, in_order
from site_builder.site.table import Cell, Column, Table
from site_builder.studies.ensembles import EnsembleResult
from site_builder.studies.ensembles.figures.judges import JudgeFigures
from site_builder.studies.ensembles.figures.scores import ScoreFigures

_MAX_PLOTTED_JUDGES = 6
_MAX_NAME = 28
# The square within the axes, in pixels. The template's frame is drawn to the same figures.
_LEFT, _TOP, _SIDE = 52, 26, 170


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    radius: float
    title: str


@dataclass(frozen=True)
class SquarePlot:
    """A plot of one share against another. `line`, `whiskers` and the dashed `guide` are SVG paths."""

    title: str
    description: str
    x_title: str
    y_title: str
    guide: str
    line: str
    points: list[Point]
    whiskers: str = ""


@dataclass(frozen=True)
class ScoresSection:
    """The table and plots of judges who give numbers. `more` counts the judges who have no plot."""

    table: Table
    trade_offs: list[SquarePlot]
    reliability: list[SquarePlot]
    more: int


def scores_section(result: EnsembleResult) -> ScoresSection | None:
    """The section, or None unless some judge gives scores or states its confidence."""
    judges = [j for j in in_order(result) if result.scores[j.code].cut or result.scores[j.code].calibration]
    if not judges:
        return None
    plotted = [(judge.identity.name, result.scores[judge.code]) for judge in judges[:_MAX_PLOTTED_JUDGES]]
    labels = result.votes.scale.verdicts
    return ScoresSection(
        _table(result, judges),
        [plot for name, own in plotted if (plot := _trade_off(name, own, labels))],
        [plot for name, own in plotted if (plot := _reliability(name, own, labels))],
        len(judges) - len(plotted),
    )


def _table(result: EnsembleResult, judges: list[JudgeFigures]) -> Table:
    scores = [result.scores[judge.code] for judge in judges]
    cuts = [own.cut for own in scores if own.cut]

    def area(judge: JudgeFigures) -> Cell:
        own = result.scores[judge.code]
        return cells.coefficient(own.auc, 3, [0.5]) if own.cut else cells.absent("no scores")

    def threshold(judge: JudgeFigures) -> Cell:
        if (cut := result.scores[judge.code].cut) is None:
            return cells.absent("no scores")
        return Cell(number(cut.threshold, 12), cut.threshold, "given" if cut.given else "fitted")

    def error(judge: JudgeFigures) -> Cell:
        found = result.scores[judge.code].calibration
        return cells.coefficient(found.error, 3) if found else cells.absent("no probabilities")

    def items(judge: JudgeFigures) -> Cell:
        own = result.scores[judge.code]
        return cells.count(own.calibration.error.n if own.calibration and not own.cut else own.auc.n)

    fields: Fields[JudgeFigures] = Fields(
        Field(Column("Judge"), lambda j: cells.auditor(j.identity, _marks(result.scores[j.code]))),
        Field(numeric("Items"), items),
        Field(numeric("AUC", "auc"), area, bool(cuts)),
        Field(numeric("Threshold", "threshold"), threshold, bool(cuts)),
        Field(numeric("Calibration error", "calibration-error"), error, any(s.calibration for s in scores)),
    )
    notes = []
    if cuts:
        positive = result.votes.scale.verdicts[cuts[0].positive]
        notes.append(f"A score at or above the threshold is a vote for “{positive}”.")
    if not all(cut.given for cut in cuts):
        notes.append("Elsewhere on this page, each labelled item is cut at a threshold fitted without it.")
    caption = "Scores against the true labels" if cuts else "Confidence against the true labels"
    return Table("scores", caption, fields.columns, fields.rows(judges), " ".join(notes), limit=MAX_ROWS)


def _marks(own: ScoreFigures) -> list[str]:
    return ["scores run the wrong way"] * own.is_reversed


def _trade_off(name: str, own: ScoreFigures, labels: tuple[str, ...]) -> SquarePlot | None:
    if own.cut is None or own.at_threshold is None:
        return None
    negative, positive = labels[own.cut.negative], labels[own.cut.positive]
    x, y = own.at_threshold
    said = (
        f"At {number(own.cut.threshold, 12)}, {name} finds {percent(y)} of “{positive}” "
        f"and {percent(x)} of “{negative}”."
    )
    return SquarePlot(
        _clipped(name),
        said,
        f"Recall of “{_clipped(negative, 16)}”",
        f"Recall of “{_clipped(positive, 16)}”",
        _path([(0, 1), (1, 0)]),
        _path(own.curve),
        [Point(*_position(x, y), 4, said)],
    )


def _reliability(name: str, own: ScoreFigures, labels: tuple[str, ...]) -> SquarePlot | None:
    if own.calibration is None:
        return None
    bins, error = own.calibration.bins, own.calibration.error
    positive = None if own.of_confidence or own.cut is None else labels[own.cut.positive]
    shares = [(each.stated, each.observed.value or 0) for each in bins]
    points = [
        Point(
            *_position(x, y),
            round(2 + 4 * math.sqrt(each.observed.n / error.n), 1),
            f"Stated {percent(x)}, observed {percent(y)} of {counted(each.observed.n, 'item')}",
        )
        for each, (x, y) in zip(bins, shares, strict=True)
    ]
    return SquarePlot(
        _clipped(name),
        f"The reliability of {name}, whose calibration error is {figure(error.value, 3)}.",
        "Stated confidence" if positive is None else "Stated probability",
        "Share right" if positive is None else f"Share truly “{_clipped(positive, 14)}”",
        _path([(0, 0), (1, 1)]),
        _path(shares),
        points,
        "".join(_path([(b.stated, b.observed.low or 0), (b.stated, b.observed.high or 0)]) for b in bins),
    )


def _position(x: float, y: float) -> tuple[float, float]:
    return round(_LEFT + _SIDE * x, 1), round(_TOP + _SIDE * (1 - y), 1)


def _path(points: Iterable[tuple[float, float]]) -> str:
    return "M" + "L".join("{} {}".format(*_position(x, y)) for x, y in points)


def _clipped(text: str, most: int = _MAX_NAME) -> str:
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-(most - most // 2 - 1) :]}"
