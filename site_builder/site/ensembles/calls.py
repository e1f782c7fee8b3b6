"""The tables of consistency across repeated calls, and of a live study's recorded calls."""

from __future__ import annotations

from dataclasses import replace

from site_builder.core.phrasing import counted
from site_builder.records import Usage
from site_builder.site import cells
from site_builder.site.axis import Axis
from site_builder.site.ensembles.columns import Field, Fields, numeric
from site_builder.site.ensembles.judges import MAX_ROWS, in_order
from site_builder.site.table import Cell, Column, Table
from site_builder.studies.ensembles import EnsembleResult
from site_builder.studies.ensembles.figures.judges import JudgeFigures


def consistency_table(result: EnsembleResult) -> Table | None:
    judges = [j for j in in_order(result) if j.consistency.runs.n or j.consistency.orders.n]
    if not judges:
        return None
    runs, orders = any(j.consistency.runs.n for j in judges), any(j.consistency.orders.n for j in judges)
    axis = Column("95% interval", axis=Axis(shares=True))
    fields: Fields[JudgeFigures] = Fields(
        Field(Column("Judge"), lambda j: cells.auditor(j.identity)),
        Field(numeric("Same in later runs", "consistency"), lambda j: cells.rate(j.consistency.runs), runs),
        Field(axis, lambda j: cells.plot(j.consistency.runs), runs),
        Field(
            numeric("Same in the other order", "consistency"),
            lambda j: cells.rate(j.consistency.orders),
            orders,
        ),
        Field(axis, lambda j: cells.plot(j.consistency.orders), orders),
        Field(Column("Favours", term="position-bias"), _favours, orders),
    )
    notes = ["Over the items on which both votes are usable."]
    if runs and result.about.repeats_rerun_system:
        notes.append(
            "Each later run also asked the tested system again, so it is no pure retest of the judge."
        )
    if runs and result.votes.scale.continuous:
        notes.append("Only the very same number counts as the same.")
    caption = "Does each judge repeat itself?"
    return Table("consistency", caption, fields.columns, fields.rows(judges), " ".join(notes), limit=MAX_ROWS)


def _favours(judge: JudgeFigures) -> Cell:
    if (position_bias := judge.consistency.position_bias) is None:
        return (
            Cell("neither position", note="no verdict flips")
            if judge.consistency.orders.n
            else cells.absent()
        )
    flips = f"{position_bias.share.hits:,} of {counted(position_bias.share.n, 'flip')}"
    if position_bias.significant:
        return cells.status(position_bias.towards, "warn", flips)
    return Cell("no clear side", note=f"{flips} to {position_bias.towards}")


def calls_table(result: EnsembleResult) -> Table | None:
    live = [(judge, judge.usage) for judge in result.judges if judge.usage]
    if not live:
        return None
    fields: Fields[tuple[JudgeFigures, Usage]] = Fields(
        Field(Column("Judge"), lambda e: cells.auditor(e[0].identity)),
        Field(numeric("Replies"), lambda e: cells.count(e[1].replies)),
        Field(numeric("Unusable", "failed-votes"), lambda e: _unusable(e[1])),
        Field(numeric("No reply"), lambda e: cells.count(e[1].failed)),
        Field(numeric("Not asked"), lambda e: cells.count(e[1].not_asked)),
        Field(numeric("Stale"), lambda e: cells.count(e[1].stale), any(usage.stale for _, usage in live)),
        Field(numeric("Tokens in"), lambda e: _tokens(e[1].input_tokens, e[1])),
        Field(numeric("Tokens out"), lambda e: _tokens(e[1].output_tokens, e[1])),
    )
    note = "An unusable reply is a failed vote. A call with no reply is no vote, and is made again."
    return Table("live-calls", "The recorded calls", fields.columns, fields.rows(live), note)


def _unusable(usage: Usage) -> Cell:
    reasons = "; ".join(f"{count:,}: {reason}" for reason, count in usage.reasons[:3])
    return replace(cells.count(usage.unusable), note=reasons)


def _tokens(count: int | None, usage: Usage) -> Cell:
    return cells.count(count) if count is None or usage.tokens_complete else Cell(f"at least {count:,}")
