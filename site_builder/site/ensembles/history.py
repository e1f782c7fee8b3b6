"""The History page: each judge's figure plotted by date, and what changed since the first date."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from site_builder.core.phrasing import listed, percent, percent_interval
from site_builder.site import cells
from site_builder.site.ensembles.columns import numeric, shortened
from site_builder.site.ensembles.comparison import comparison_section
from site_builder.site.ensembles.item_sets import items_link
from site_builder.site.ensembles.policy_plot import Frame
from site_builder.site.page import Fragment
from site_builder.site.table import Cell, Column, Table
from site_builder.studies.ensembles import EnsembleResult
from site_builder.studies.ensembles.comparison import wording
from site_builder.studies.ensembles.history import History, Series, day_of

_MAX_JUDGES = 12
_WIDE = Frame(width=760, height=280, left=48, right=715, top=36, bottom=250)
_SMALL = Frame(width=370, height=220, left=48, right=330, top=36, bottom=190)
_DATE_WIDTH = 84


@dataclass(frozen=True)
class _Plot:
    """One judge's plot. `grid`, `band` and `line` are SVG paths, and a dot is (x, y, title)."""

    frame: Frame
    title: str
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    grid: str
    band: str
    line: str
    dots: list[tuple[float, float, str]]


def history_section(result: EnsembleResult, flips: int) -> Fragment | None:
    """The history section, or None with fewer than two dates. It shows about `flips` changed items."""
    history, summary = result.history, result.summary
    if len(history.dates) < 2:
        return None
    series = sorted(history.series, key=lambda s: (not s.comparison, s.comparison and s.comparison.urgency))
    shown = series[:_MAX_JUDGES]
    compared = [(each.judge, each.comparison) for each in shown if each.comparison]
    opens_page = len(history.comparisons) == 1 and not result.doubts
    flips = math.ceil(flips / max(len(compared), 1))
    context = {
        "title": history.title,
        "plots": list(_plots(history, shown)),
        "not_shown": len(series) - len(shown),
        "by_date": _table(history, series),
        "comparisons": [
            (
                f"since-{number}",
                f"{judge.name}, from its first date to its latest",
                comparison_section(
                    each,
                    f"dated-{number}",
                    lead=not opens_page,
                    flips=flips,
                    link=items_link(result, show=f"changed-{result.comparisons.index(each) + 1}"),
                ),
            )
            for number, (judge, each) in enumerate(compared, 1)
        ],
    }
    lead = " ".join(wording.opening(history.comparisons)) or "No judge has votes on two dates."
    return Fragment(
        "ensembles/timeline.html", context | {"lead": summary.conclusion if result.doubts else lead}
    )


def summary_of(result: EnsembleResult) -> str | None:
    """A sentence for the overview that says which date the figures are from. None without several dates."""
    history = result.history
    if len(dates := history.dates) < 2:
        return None
    behind = [f"{s.judge.name} ({max(s.points)})" for s in history.series if dates[-1] not in s.points]
    said = f"The figures are of {dates[-1]}, the latest of {len(dates):,} dates"
    said += f". Last judged earlier: {listed(behind, most=4)}." if behind else "."
    return said


def _table(history: History, series: Sequence[Series]) -> Table:
    rows: list[list[Cell | str]] = [
        [when, cells.auditor(each.judge), cells.rate(each.points[when])]
        for when in reversed(history.dates)
        for each in series
        if when in each.points
    ]
    columns = [Column("Date"), Column("Judge"), numeric(history.title, "history")]
    return Table("history", "By date, latest first", columns, rows, limit=60)


def _plots(history: History, series: Sequence[Series]) -> Iterator[_Plot]:
    """A plot for each judge, all on the same axes. Time is to scale."""
    frame = _WIDE if len(series) == 1 else _SMALL
    days: list[float] = []
    for when in history.dates:
        day = day_of(when).toordinal()
        days.append(max(day, days[-1] + 0.25) if days else day)  # Two rounds on one day stand apart.
    width = (frame.right - frame.left) / (days[-1] - days[0])
    x = {
        when: round(frame.left + (day - days[0]) * width, 1)
        for when, day in zip(history.dates, days, strict=True)
    }
    lowest = min((p.low for each in series for p in each.points.values() if p.low is not None), default=0)
    step = 10 if lowest >= 0.5 else 25
    floor = min(math.floor(100 * lowest / step) * step, 80)

    def y(share: float) -> float:
        return round(frame.bottom - (100 * share - floor) / (100 - floor) * (frame.bottom - frame.top), 1)

    y_ticks = [(y(tick / 100), f"{tick}%") for tick in range(floor, 101, step)]
    for each in series:
        known = [(when, p, p.value) for when, p in each.points.items() if p.value is not None]
        upper = [f"{x[when]} {y(value if p.high is None else p.high)}" for when, p, value in known]
        lower = [f"{x[when]} {y(value if p.low is None else p.low)}" for when, p, value in known]
        if known:
            yield _Plot(
                frame,
                shortened(each.judge.name, 44),
                _date_ticks(x),
                y_ticks,
                "".join(f"M{frame.left} {at}H{frame.right}" for at, _ in y_ticks),
                f"M{'L'.join([*upper, *reversed(lower)])}z",
                "M" + "L".join(f"{x[when]} {y(value)}" for when, _, value in known),
                [(x[when], y(v), f"{when}: {percent(v)} ({percent_interval(p)})") for when, p, v in known],
            )


def _date_ticks(x: dict[str, float]) -> list[tuple[float, str]]:
    """The date axis's ticks as (x, label): the first date, the latest, and any others that do not overlap."""
    first, *between, latest = x
    ticks: dict[float, str] = {}
    for when in (first, latest, *between):
        if all(abs(x[when] - at) >= _DATE_WIDTH for at in ticks):
            ticks[x[when]] = day_of(when).isoformat()
    return sorted(ticks.items())
