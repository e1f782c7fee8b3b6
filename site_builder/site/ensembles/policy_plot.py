"""The geometry of the plot of each policy's match against its cost. The template only draws it."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from site_builder.core.phrasing import percent
from site_builder.site.ensembles.plot_labels import Label, Mark, line_around, place_labels
from site_builder.studies.ensembles.advice.choice import Choice
from site_builder.studies.ensembles.advice.policies import Policy
from site_builder.studies.ensembles.advice.replay import ReplayedPolicy

_MAX_NAME = 34
_MIN_DISTANCE = 15
_SHAPES = {
    "median": "m-{r} -{r}h{d}l-{r} {d}z",
    "dawid-skene": "m-{r} 0l{d} -{r}v{d}z",
    "single": "m-{r} 0a{r} {r} 0 1 0 {d} 0a{r} {r} 0 1 0 -{d} 0z",
    "majority": "m-{r} -{r}h{d}v{d}h-{d}z",
    "cascade": "m0 -{r}l{r} {d}h-{d}z",
    "panel": "m0 -{r}l{r} {r}l-{r} {r}l-{r} -{r}z",
}


@dataclass(frozen=True)
class Frame:
    """The drawing's size, and the edges of the area within the axes."""

    width: int = 760
    height: int = 400
    left: int = 52
    right: int = 750
    top: int = 44
    bottom: int = 352


WIDE, NARROW = Frame(), Frame(width=540, height=380, right=532, top=58, bottom=332)


@dataclass(frozen=True)
class Dot:
    """A labelled point. `whisker` is the SVG path of its interval, for the panel and recommended policy."""

    path: str
    title: str
    recommended: bool
    whisker: str = ""


@dataclass(frozen=True)
class Plot:
    """The plot, ready for its template.

    `grid`, `floor`, `frontier` and `crowd` are SVG paths: the grid lines, the best reference's score minus
    the margin, the best score at each cost, and the unlabelled points.
    """

    frame: Frame
    x_title: str
    y_title: str
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    grid: str
    floor: str
    frontier: str
    crowd: str
    dots: list[Dot]
    labels: list[Label]
    legend: list[tuple[str, float, str]]


def policy_plot(choice: Choice, named: Sequence[ReplayedPolicy], frame: Frame = WIDE) -> Plot | None:
    """Lay out the plot, or return None if there is no policy to compare with the panel.

    `named` lists the policies to label, most important first.
    """
    others = [
        each.replayed for each in choice.tested if each.finding != "thin" or each.replayed is choice.pick
    ]
    others = [each for each in others if each.score.n and each.policy != choice.panel.replayed.policy]
    if not others:
        return None
    points = [choice.panel.replayed, *others]
    drawn = {each.policy for each in points}
    named = [each for each in named if each.policy in drawn]
    stressed = [
        each for each in (choice.panel.replayed, choice.pick) if each and each.score.value is not None
    ]
    references = [each for each in points if each is choice.panel.replayed or each.policy.rule == "single"]
    floor = max(each.score.value or 0 for each in references) - choice.margin
    scores = [each.score.value or 0 for each in points]
    ends = [end or 0 for each in stressed for end in (each.score.low, each.score.high)]
    x = _SpendAxis(frame, [choice.share(each) for each in points])
    y = _ScoreAxis(frame, [*scores, *ends, max(floor, 0)])

    def at(each: ReplayedPolicy) -> tuple[float, float]:
        return x.position(choice.share(each)), y.position(each.score.value or 0)

    def whisker(each: ReplayedPolicy) -> tuple[float, float]:
        return y.position(each.score.high or 0), y.position(each.score.low or 0)

    def mark(each: ReplayedPolicy) -> Mark:
        if each not in stressed:
            return Mark(*at(each), _caption(choice, each))
        brief = "Provisional pick" if choice.status == "provisional" else "Recommended"
        return Mark(
            *at(each),
            _caption(choice, each),
            True,
            "" if each is choice.panel.replayed else brief,
            whisker(each),
        )

    def dot(each: ReplayedPolicy) -> Dot:
        shape = "panel" if each is choice.panel.replayed else each.policy.rule
        path = _shape(shape, *at(each), 7 if each is choice.panel.replayed else 4.5)
        span = "M{} {}V{}".format(at(each)[0], *whisker(each)) if each in stressed else ""
        title = f"{_caption(choice, each)}: {percent(each.score.value, 1)} for {percent(choice.share(each))}"
        return Dot(path, title, each is choice.pick, span)

    named = _spaced_apart(named, at, kept=[*stressed, *named[:3]])
    labelled = {each.policy for each in named}
    unnamed = [each for each in others if each.policy not in labelled]
    area = (frame.left + 2, frame.top - 6, frame.width, frame.bottom - 2)
    labels = place_labels([mark(each) for each in named], [at(each) for each in unnamed], area)
    return Plot(
        frame=frame,
        x_title=f"{'Spend' if choice.in_dollars else 'Calls'}, as a share of the whole panel's{x.remark}",
        y_title=_y_title(choice),
        x_ticks=x.ticks,
        y_ticks=y.ticks,
        grid="".join(line_around(labels, level, frame.left, frame.right) for level, _ in y.ticks),
        floor=line_around(labels, y.position(floor), frame.left, frame.right) if floor >= 0 else "",
        frontier=_frontier([at(each) for each in points], labels),
        crowd="".join(dict.fromkeys(_shape(each.policy.rule, *at(each), 3) for each in unnamed)),
        dots=[dot(each) for each in reversed(named)],
        labels=labels,
        legend=_legend(frame, others),
    )


def _frontier(points: Sequence[tuple[float, float]], labels: Sequence[Label]) -> str:
    """The SVG path of the Pareto frontier, as a step line. A lower y is a higher score."""
    (x, y), *rest = sorted(points)
    path = ""
    for step, level in rest:
        if level < y:
            path += f"{line_around(labels, y, x, step)}M{step} {y}V{level}"
            x, y = step, level
    return path + line_around(labels, y, x, max(points)[0])


def _y_title(choice: Choice) -> str:
    if choice.measure == "closeness":
        return f"Closeness to the {'truth' if choice.has_truth else 'whole panel'}"
    if not choice.has_truth:
        return "Items decided as the whole panel does"
    return "Match with the truth" if choice.measure == "match" else "Balanced accuracy"


def _spaced_apart(
    wanted: Sequence[ReplayedPolicy],
    at: Callable[[ReplayedPolicy], tuple[float, float]],
    kept: Sequence[ReplayedPolicy],
) -> list[ReplayedPolicy]:
    """Choose the policies to label: `wanted`, minus any plotted too close to one that is already chosen.

    Policies in `kept` are never dropped.
    """
    named: list[ReplayedPolicy] = []
    for each in wanted:
        if each in kept or all(math.dist(at(each), at(other)) >= _MIN_DISTANCE for other in named):
            named.append(each)
    return named


class _SpendAxis:
    """The x axis: linear from zero, or logarithmic if the cheapest policy costs very little."""

    def __init__(self, frame: Frame, shares: Sequence[float]) -> None:
        self._left, self._width, self._most = frame.left + 14, frame.right - frame.left - 40, max(shares)
        self._least = min(shares) / 1.3 if 0 < min(shares) < 0.08 else None
        self.remark = "" if self._least is None else " (log scale)"

    def position(self, share: float) -> float:
        if self._least is None:
            return round(self._left + self._width * share / self._most, 1)
        along = math.log(share / self._least) / math.log(self._most / self._least)
        return round(self._left + self._width * along, 1)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        shares = [step / 5 for step in range(6)]
        if self._least is not None:
            leads = (1, 2, 5) if self._least > 0.001 else (1,)
            shares = [lead / 10**power for power in range(9) for lead in leads]
        within = [share for share in shares if (self._least or 0) <= share <= self._most]
        return [(self.position(share), percent(share)) for share in sorted(within)]


class _ScoreAxis:
    """The y axis: from a round percentage below the lowest score to one above the highest."""

    def __init__(self, frame: Frame, scores: Sequence[float]) -> None:
        low, high = 100 * min(scores), 100 * max(scores)
        step = next(step for step in (1, 2, 5, 10, 20) if (high - low) / step <= 6)
        self._low = max(math.ceil(low / step - 1.15) * step, 0)
        self._high = max(min(math.ceil(high / step) * step, 100), self._low + step)
        self._frame, self._step = frame, step

    def position(self, score: float) -> float:
        along = (100 * score - self._low) / (self._high - self._low)
        return round(self._frame.bottom - along * (self._frame.bottom - self._frame.top), 1)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        return [(self.position(p / 100), f"{p}%") for p in range(self._low, self._high + 1, self._step)]


def _legend(frame: Frame, policies: Sequence[ReplayedPolicy]) -> list[tuple[str, float, str]]:
    """The legend's entries as (marker's SVG path, text's x, text), one for each kind of policy drawn."""
    words = {"single": "one judge", "cascade": "cascade", "majority": "majority", "median": "median"}
    words["dawid-skene"] = "weighted"
    rules = [rule for rule in words if any(each.policy.rule == rule for each in policies)]
    starts = [frame.right - 88 * (len(rules) - index) for index in range(len(rules))]
    return [
        (_shape(rule, x, frame.top - 26, 4), x + 10, words[rule])
        for rule, x in zip(rules, starts, strict=True)
    ]


def _shape(kind: str, x: float, y: float, radius: float) -> str:
    return f"M{x} {y}" + _SHAPES[kind].format(r=radius, d=2 * radius)


def _caption(choice: Choice, each: ReplayedPolicy) -> str:
    return "Whole panel" if each is choice.panel.replayed else _short_name(each.policy)


def _short_name(policy: Policy) -> str:
    if len(policy.members) > 3:
        return f"{policy.rule.title()} of {len(policy.members)}"
    most = _MAX_NAME if policy.rule == "single" else _MAX_NAME * 2 // 3
    names = [_clipped(judge.name, most) for judge in policy.members]
    return f"{names[0]} + {names[1]}, then {names[2]}" if policy.then else " + ".join(names)


def _clipped(name: str, most: int) -> str:
    """A long name with its middle cut out, since model names tend to differ at both ends."""
    return name if len(name) <= most else f"{name[: most // 2]}…{name[-(most - most // 2 - 1) :]}"
