"""The tables on a scoring's overview and tabs."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from site_builder.core.phrasing import counted, listed, number, percent
from site_builder.site import cells
from site_builder.site.table import Cell, Column, Table
from site_builder.studies.scorings import Candidate, JudgeStats, ScoringResult

_BAR_WIDTH = 240


def decision(candidate: Candidate) -> Cell:
    if candidate.promoted is None:
        return cells.absent()
    if candidate.promoted:
        return cells.status("promoted", "good")
    return cells.status("killed by veto" if candidate.vetoed else "killed", "neutral")


def ranking(result: ScoringResult, paths: Mapping[str, str]) -> Table:
    columns = [
        Column("Rank", numeric=True),
        Column("Candidate"),
        Column("Composite", numeric=True, term="composite"),
        *([Column("Decision", term="floor")] if result.decides else []),
        Column("Run totals", numeric=True, term="run-total"),
        Column("Median", numeric=True),
        Column("IQR", numeric=True, term="iqr"),
        *([Column("Tie-break", term=f"{result.tie_break.stats.role}-tie-break")] if result.tie_break else []),
        *([Column("Truth")] if result.match else []),
    ]
    flipped = {new.id for _, new in result.tie_break.flips} if result.tie_break else set()
    rows = [list(_ranking_row(each, result, paths, flipped=each.id in flipped)) for each in result.ranking]
    note = (
        f"The composite is the median of the run totals, less {number(result.iqr_penalty)} times their IQR."
    )
    note += " A flipped candidate would be decided otherwise without the tie-break." * bool(flipped)
    return Table("candidates", "Candidates by composite", columns, rows, note, heading=1)


def _ranking_row(
    candidate: Candidate, result: ScoringResult, paths: Mapping[str, str], *, flipped: bool
) -> Iterator[Cell]:
    rule, marks = result.tie_break, ("provisional",) * candidate.provisional + ("flipped",) * flipped
    yield cells.count(candidate.rank) if candidate.rank else cells.absent("unranked")
    yield Cell(candidate.id, path=paths.get(candidate.id), marks=marks)
    yield _composite(candidate, result.floor)
    if result.decides:
        yield decision(candidate)
    totals = [run.total for run in candidate.runs]
    yield cells.absent() if set(totals) == {None} else Cell(" · ".join(number(total, 2) for total in totals))
    yield cells.figure(candidate.median)
    yield cells.figure(
        candidate.iqr, 2, [rule.threshold] if rule and rule.stats.role == "third-judge" else []
    )
    if rule:
        yield _tie_break(candidate)
    if result.match:
        yield cells.absent() if candidate.truth is None else Cell("promoted" if candidate.truth else "killed")


def _composite(candidate: Candidate, floor: Decimal | None) -> Cell:
    return cells.figure(candidate.composite, 3, [] if floor is None else [floor])


def _tie_break(candidate: Candidate) -> Cell:
    if not candidate.tiebreaks:
        return cells.absent("not fired" if candidate.composite is not None else "UNKNOWN")
    if lacking := [call for call in candidate.tiebreaks if not call.answered]:
        return cells.status(
            "failed" if all(c.status == "failed" for c in lacking) else "not recorded", "warn"
        )
    if candidate.third_judge:
        return Cell(f"total {number(candidate.tiebreak_total, 2)}")
    used = [str(run.number) for run in candidate.runs if run.tiebreak_used]
    return Cell(f"{'run' if len(used) == 1 else 'runs'} {listed(used)}")


def histogram(result: ScoringResult) -> Table:
    known = sum(part.count for part in result.histogram)
    rows = [
        [
            Cell(f"{number(part.low)} to under {number(part.high)}", marks=("fires",) * part.fires),
            cells.count(part.count),
            Cell(percent(part.count / known), part.count / known),
        ]
        for part in result.histogram
    ]
    columns = [Column("IQR"), Column("Candidates", numeric=True), Column("Share", numeric=True)]
    return Table("iqr-histogram", f"The IQRs of {counted(known, 'candidate')}", columns, rows)


def bars(result: ScoringResult) -> list[float]:
    """The length in pixels of each bar of the histogram."""
    most = max((part.count for part in result.histogram), default=1)
    return [round(_BAR_WIDTH * part.count / most, 1) for part in result.histogram]


def flips(result: ScoringResult, paths: Mapping[str, str]) -> Table:
    columns = [
        Column("Candidate"),
        Column("Composite without", numeric=True),
        Column("Decision without"),
        Column("Composite with", numeric=True),
        Column("Decision with"),
    ]
    rows = [
        [
            Cell(new.id, path=paths.get(new.id)),
            *(_composite(old, result.floor), decision(old)),
            *(_composite(new, result.floor), decision(new)),
        ]
        for old, new in (result.tie_break.flips if result.tie_break else ())
    ]
    return Table(
        "flips", "Promotions that the tie-break flipped", columns, rows, empty="It flipped no promotion."
    )


def judges(judges: Sequence[JudgeStats]) -> Table:
    titles = ("Answered", "Failed", "Not recorded", "Mean score", "Spend")
    columns = [Column("Judge"), Column("Part"), *(Column(title, numeric=True) for title in titles)]
    rows = [
        [
            cells.auditor(stats.judge),
            Cell(stats.part),
            *map(cells.count, (stats.answered, stats.failed, stats.missing)),
            cells.absent() if stats.mean_score is None else _mean_score(stats),
            cells.spend(stats.spend) if stats.answered + stats.failed else cells.absent("no calls"),
        ]
        for stats in judges
    ]
    return Table("calls", "Calls by judge", columns, rows, sortable=False)


def _mean_score(stats: JudgeStats) -> Cell:
    mean = cells.figure(stats.mean_score)
    return Cell(mean.text, mean.value, f"over {counted(stats.scores, 'score')}")


def usage(judges: Sequence[JudgeStats]) -> Table | None:
    titles = ("Tokens in", "Tokens out", "Mean latency", "p50", "p95")
    columns = [Column("Part"), *(Column(title, numeric=True) for title in titles), Column("Unusable replies")]
    rows = [
        [
            Cell(stats.part),
            *(
                _tokens(count, stats.usage.tokens_complete)
                for count in (stats.usage.input_tokens, stats.usage.output_tokens)
            ),
            *map(
                cells.milliseconds,
                (stats.usage.latency_ms, stats.usage.latency_p50_ms, stats.usage.latency_p95_ms),
            ),
            Cell("; ".join(f"{count:,}: {reason}" for reason, count in stats.usage.reasons) or "none"),
        ]
        for stats in judges
        if stats.usage and stats.usage.replies
    ]
    return (
        Table("usage", "Tokens and latency of the live calls", columns, rows, sortable=False)
        if rows
        else None
    )


def _tokens(count: int | None, complete: bool) -> Cell:
    return cells.count(count) if complete or count is None else Cell(f"at least {count:,}")
