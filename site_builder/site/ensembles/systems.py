"""The Systems page: the systems ranked, and whether each judge alone would have ranked them alike."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from site_builder.core.phrasing import counted, figure
from site_builder.core.values import Estimate
from site_builder.site import cells
from site_builder.site.axis import Axis
from site_builder.site.ensembles.columns import Field, Fields, numeric
from site_builder.site.ensembles.slope_chart import MAX_SYSTEMS, slope_chart
from site_builder.site.page import Fragment
from site_builder.site.table import Cell, Column, CsvData, Table, Value
from site_builder.stats.system_fit import MIN_SYSTEMS_FOR_TAU
from site_builder.studies.ensembles import EnsembleResult
from site_builder.studies.ensembles.systems import wording
from site_builder.studies.ensembles.systems.ranking import (
    Difference,
    JudgeRanking,
    SystemRanking,
    SystemScore,
)

_MAX_CHARTS = 6
_MAX_JUDGE_COLUMNS = 8
_MAX_REVERSALS = 30


def systems_section(result: EnsembleResult) -> Fragment | None:
    """The section on systems, if the study ranks some."""
    if (ranking := result.systems) is None:
        return None
    withheld = result.advice.withheld
    judges = sorted(ranking.judges, key=lambda own: (own.in_reference, own.human, -_or_lowest(own.tau)))
    several = len(ranking.ranked) >= MIN_SYSTEMS_FOR_TAU
    # A sole judge that nothing checks would only be set beside itself.
    compared = len(ranking.ranked) > 1 and (ranking.basis != "judges" or len(judges) > 1)
    drawn = _drawn(ranking, judges) if several and compared else []
    context = {
        "ranking": ranking,
        "reference": wording.reference_name(ranking),
        "difference": _difference(ranking, ranking.difference) if len(ranking.ranked) == 2 else None,
        "difference_title": _difference_title(ranking),
        "systems": systems_table(ranking),
        "judges": _judges_table(ranking, judges)
        if compared and (ranking.tested_judges or not several)
        else None,
        "charts": [slope_chart(ranking, own, _baseline_name(ranking)) for own in drawn],
        "undrawn": len(judges) - len(drawn),
        "charted_systems": min(len(ranking.ranked), MAX_SYSTEMS),
        "reversals": _reversals_table(ranking, judges),
        "by_judge": _by_judge_table(ranking, judges) if compared else None,
    }
    said = (withheld and withheld.sentences) or result.advice.systems or wording.sentences(ranking)
    return Fragment("ensembles/system_ranking.html", context | {"lead": " ".join(said)})


def _or_lowest(estimate: Estimate) -> float:
    return -math.inf if estimate.value is None else estimate.value


def _drawn(ranking: SystemRanking, judges: Sequence[JudgeRanking]) -> Sequence[JudgeRanking]:
    """The judges who get a slope chart: all, or the best few and the worst few if there are many."""
    able = [own for own in judges if not own.in_reference and _has_order(own)]
    able = [own for own in able if not own.human] or able
    half = _MAX_CHARTS // 2
    return able if len(able) <= _MAX_CHARTS else [*able[:half], *able[-half:]]


def _has_order(own: JudgeRanking) -> bool:
    """Whether the judge tells any systems apart. If not, its chart would look like full agreement."""
    return len({rank.rank for rank in own.ranks if rank}) > 1


def _baseline_name(ranking: SystemRanking) -> str:
    if ranking.basis == "truth":
        return "People" if ranking.reference == "humans" else "Truth"
    return "Corrected" if ranking.basis == "corrected" else "Judges together"


def _score(ranking: SystemRanking, score: Estimate) -> Cell:
    return cells.rate(score) if ranking.kind == "pass_rate" else cells.coefficient(score, 2)


def _difference(ranking: SystemRanking, lead: Difference | None) -> Cell:
    """A cell for one system's lead, in percentage points, rating steps or the chance of winning."""
    if lead is None:
        return cells.absent()
    if lead.win_chance:
        return cells.rate(lead.win_chance)
    found = lead.estimate
    if ranking.kind == "rating" or found.value is None:
        return cells.coefficient(found, 2, [0])
    value, low, high = (
        x if x is None else figure(100 * x, 1, [0]) for x in (found.value, found.low, found.high)
    )
    return Cell(f"{value} points", found.value, f"{low} to {high}" if low else "", estimate=found)


def _difference_title(ranking: SystemRanking) -> str:
    if (lead := ranking.difference) is None:
        return ""
    return f"{lead.first} {'beats' if lead.win_chance else 'minus'} {lead.second}"


def _axis(ranking: SystemRanking) -> Axis:
    if ranking.kind == "pass_rate":
        return Axis(shares=True)
    scores = [system.score for system in ranking.ranked]
    ends = [end for score in scores for end in (score.low, score.value, score.high) if end is not None] or [0]
    step = 10.0 ** math.floor(math.log10(max(ends) - min(ends) or 1)) / 2
    low = math.floor(min(ends) / step) * step
    high = max(math.ceil(max(ends) / step) * step, low + step)
    return Axis(low, high, (0,) if ranking.kind == "strength" else ())


def systems_table(ranking: SystemRanking) -> Table:
    def rank(system: SystemScore) -> Cell:
        if (own := system.rank) is None:
            return cells.absent("unranked")
        return Cell(str(own.rank), own.rank, f"{own.low} to {own.high}" if own.low < own.high else "")

    def win_chance(system: SystemScore) -> Cell:
        return (
            cells.rate(system.win_chance) if system.rank and system.win_chance else cells.absent("undefined")
        )

    paired, name = ranking.kind == "strength", wording.score_name(ranking)
    fields: Fields[SystemScore] = Fields(
        Field(numeric("Rank", "ranks-of-systems"), rank),
        Field(Column("System"), lambda system: system.name),
        Field(
            numeric(name[0].upper() + name[1:], "bradley-terry-strength" if paired else "a-systems-score"),
            lambda system: _score(ranking, system.score),
        ),
        Field(Column("95% interval", axis=_axis(ranking)), lambda system: cells.plot(system.score)),
        Field(numeric("Beats an average system", "bradley-terry-strength"), win_chance, paired),
        Field(numeric("Comparisons" if paired else "Items"), lambda system: cells.count(system.score.n)),
        Field(numeric("Labelled"), lambda system: cells.count(system.labelled), ranking.basis == "corrected"),
    )
    note = "A score has its 95% interval, and a rank the range that the data cannot rule out."
    if ranking.padded:
        note += " Some systems never lose or never win, so about one tie each was added to keep them finite."
    return Table(
        "systems", "Systems, highest first", fields.columns, fields.rows(ranking.systems), note, heading=1
    )


def _judge(own: JudgeRanking) -> Cell:
    return cells.auditor(own.judge, ["in the reference"] if own.in_reference else ["person"] * own.human)


def _judges_table(ranking: SystemRanking, judges: Sequence[JudgeRanking]) -> Table:
    def first(own: JudgeRanking) -> Cell:
        top = [s.name for s in ranking.systems if (rank := own.ranks[s.code]) and rank.rank == 1]
        return (
            Cell(top[0], note=f"level with {len(top) - 1:,} more" * (len(top) > 1)) if top else cells.absent()
        )

    def order(own: JudgeRanking) -> Cell:
        if not any(own.ranks):
            return cells.absent()
        if not own.reversed_pairs:
            level = ranking.separated_pairs - own.kept_pairs
            return (
                cells.status("none", "warn", f"{level:,} not told apart")
                if level
                else cells.status("none", "good")
            )
        clear = len(own.reversals)
        note = f"{clear:,} clearly" if clear else "not clearly"
        return replace(
            cells.status(f"{own.reversed_pairs:,}", "bad" if clear else "warn", note),
            value=own.reversed_pairs,
        )

    two, checked = len(ranking.ranked) == 2, ranking.basis != "judges" and ranking.separated_pairs > 0
    axis = Axis.fitting(own.tau for own in judges)
    fields: Fields[JudgeRanking] = Fields(
        Field(Column("Judge"), _judge),
        Field(numeric(_difference_title(ranking)), lambda own: _difference(ranking, own.difference), two),
        Field(numeric("Kendall's tau", "kendalls-tau"), lambda own: cells.coefficient(own.tau, 2), not two),
        Field(Column("95% interval", axis=axis), lambda own: cells.plot(own.tau), not two),
        Field(Column("Puts first"), first),
        Field(Column("Pairs reversed", term="reversed-pairs"), order, checked),
    )
    pairs = counted(ranking.separated_pairs, "pair")
    note = f"The ranking above settles the order of {pairs}, and only those can be reversed." * (
        checked and not two
    )
    return Table("systems-judges", "Each judge's own ranking", fields.columns, fields.rows(judges), note)


def _reversals_table(ranking: SystemRanking, judges: Sequence[JudgeRanking]) -> Table | None:
    rows: list[list[Cell | str]] = [
        [
            _judge(own),
            reversal.by_judge.first,
            reversal.by_judge.second,
            _difference(ranking, reversal.by_judge),
            _difference(ranking, reversal.by_reference),
        ]
        for own in judges
        for reversal in own.reversals
    ]
    lead = "wins" if ranking.kind == "strength" else "leads by"
    columns = [
        Column("Judge"),
        Column("Puts"),
        Column("Above"),
        numeric(f"By the judge, the first {lead}"),
        numeric(f"In fact, the second {lead}"),
    ]
    caption = "Pairs that a judge puts clearly in the wrong order"
    return Table("systems-reversed", caption, columns, rows, limit=_MAX_REVERSALS) if rows else None


def _by_judge_table(ranking: SystemRanking, judges: Sequence[JudgeRanking]) -> Table:
    def brief(score: Estimate) -> Cell:
        return cells.absent("undefined") if score.value is None else _score(ranking, score)

    def download() -> Iterator[list[Value]]:
        for system in ranking.systems:
            for own in judges:
                score, rank = own.scores[system.code], own.ranks[system.code]
                figures = [score.value, score.low, score.high, score.n, rank.rank if rank else None]
                yield [system.name, own.judge.name, *figures]

    shown, header = judges[:_MAX_JUDGE_COLUMNS], ["System", "Judge", "Score", "Low", "High", "n", "Rank"]
    columns = [
        Column("System"),
        numeric(_baseline_name(ranking)),
        *(numeric(own.judge.name) for own in shown),
    ]
    rows: list[list[Cell | str]] = [
        [system.name, brief(system.score), *(brief(own.scores[system.code]) for own in shown)]
        for system in ranking.systems
    ]
    note = "A judge's interval allows for the sample of items, and not for the judge's errors."
    whole = None
    if len(shown) < len(judges):
        note += f" The CSV has all {len(judges):,} judges."
        whole = CsvData(len(ranking.systems) * len(judges), header, download)
    caption = f"Each system's {wording.score_name(ranking)}, by judge"
    return Table("systems-by-judge", caption, columns, rows, note, csv_data=whole)
