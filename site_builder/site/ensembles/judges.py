"""The tables with a row per judge: match, spend, latency, and kappa with the truth and with people."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from site_builder.core.phrasing import counted, figure, listed
from site_builder.core.values import Estimate
from site_builder.site import cells
from site_builder.site.axis import Axis
from site_builder.site.ensembles.columns import Field, Fields, counted_items, numeric
from site_builder.site.ensembles.item_sets import items_link
from site_builder.site.table import Cell, Column, Row, Table
from site_builder.studies.ensembles import EnsembleResult
from site_builder.studies.ensembles.figures.accuracy import best_first
from site_builder.studies.ensembles.figures.judges import JudgeFigures
from site_builder.studies.ensembles.figures.pairs import MeanKappa
from site_builder.studies.ensembles.figures.standings import TOO_FEW, marks

MAX_ROWS = 60
_FEW = 12
_MAX_RECALLS = 3


def in_order(result: EnsembleResult) -> list[JudgeFigures]:
    """The judges in leaderboard order, or by estimated accuracy if there is no truth."""
    if not result.votes.has_truth:
        return [result.judges[code] for code in best_first(result.accuracies)]
    ranks = {standing.auditor.id: standing.rank for standing in result.summary.standings}
    return sorted(result.judges, key=lambda judge: ranks[judge.identity.id] or len(ranks) + 1)


def name_cell(result: EnsembleResult, judge: JudgeFigures) -> Cell:
    votes = result.votes
    role = ["extra judge"] if judge.code == votes.extra else []
    role += ["person"] if judge.code in votes.humans else []
    role += ["no better than guessing"] if result.accuracies[judge.code].flagged else []
    return cells.auditor(judge.identity, [*role, *marks(judge)])


def flagged_names(result: EnsembleResult) -> dict[str, list[str]]:
    """The names of the judges who do no better than guessing, those with the most votes first.

    They are grouped by the evidence: `truth` for true labels, `fit` for accuracy estimated from the votes.
    """
    judges = sorted(result.judges, key=lambda judge: -judge.votes)
    return {
        source: [j.identity.name for j in judges if result.accuracies[j.code].shown_by == source]
        for source in ("truth", "fit")
    }


def judges_table(result: EnsembleResult, most: int = MAX_ROWS) -> Table:
    """The table of judges, with rows for the panel and the baseline, which come first in a long table."""
    judges, votes, baseline = in_order(result), result.votes, result.panel.baseline
    measure, matched = result.panel.measure, votes.has_truth
    exact = measure.name == "match"
    recalled = list(result.panel.recall) if measure.name == "balanced" else []
    alone, kappa = len(judges) == 1, "weighted kappa" if votes.scale.ordered else "kappa"
    axis = Axis(shares=True, thresholds=(baseline.score.value or 0,) if baseline else ())
    priced, timed = any(j.spend.usd is not None for j in judges), any(j.latency for j in judges)
    fields: Fields[JudgeFigures] = Fields(
        Field(Column("Judge"), lambda j: name_cell(result, j)),
        Field(numeric("Rank", "rank-range"), lambda j: _rank(result, j), votes.has_truth and not alone),
        Field(
            numeric("Votes"),
            lambda j: counted_items(j.votes, items_link(result, judge=j.identity)),
            not matched,
        ),
        Field(
            numeric("Estimated accuracy", "estimated-accuracy"),
            lambda j: cells.rate(result.accuracies[j.code].estimated),
            not matched and any(each.estimated.value is not None for each in result.accuracies),
        ),
        Field(
            numeric(measure.title, "match-rate" if exact else "the-measure"),
            lambda j: cells.rate(j.score),
            matched,
        ),
        Field(Column("95% interval", axis=axis), lambda j: cells.plot(j.score), matched),
        *(
            Field(numeric(_recall_title(label)), partial(_recall, label), len(recalled) <= _MAX_RECALLS)
            for label in recalled
        ),
        Field(
            numeric("Match", "match-rate"),
            lambda j: cells.rate(j.match),
            matched and measure.name == "closeness" and not votes.scale.continuous,
        ),
        Field(numeric("Misses"), partial(_misses, result), matched and measure.name != "closeness"),
        Field(numeric("Failed", "failed-votes"), partial(_failed, result), any(j.failed for j in judges)),
        Field(numeric("Mean vote"), lambda j: cells.figure(j.mean), votes.scale.numbers is not None),
        Field(
            numeric(f"Mean {kappa} with others"),
            lambda j: _mean_kappa(result, j.mean_kappa),
            not matched and not alone,
        ),
        Field(numeric("Spend", "spend-and-latency"), _spend, priced),
        Field(numeric("Mean latency", "spend-and-latency"), _latency, timed),
    )
    own: list[Row] = [Row(fields.row(judge)) for judge in judges]
    beside = [
        Row([row.get(c.title, "") for c in fields.columns], apart=True)
        for row in _reference_rows(result, matched)
    ]
    lacking = [word for word, known in (("price", priced), ("latency", timed)) if not known]
    notes = [
        result.summary.ranking,
        "A failed vote counts as a miss." if matched and any(j.failed for j in judges) else "",
        "The estimate assumes that the judges share no bias. If they do, the best can look the worst."
        if "Estimated accuracy" in (column.title for column in fields.columns)
        else "",
        "The dashed line is the baseline." if matched and baseline else "",
        f"No call has a recorded {listed(lacking, 'or')}." if lacking else "",
    ]
    caption = "Each judge against the truth" if matched else "Each judge's votes"
    rows = [*own, *beside] if len(own) <= min(_FEW, most - len(beside)) else [*beside, *own]
    return Table("judges", caption, fields.columns, rows, " ".join(filter(None, notes)), limit=most)


def _reference_rows(result: EnsembleResult, matched: bool) -> list[dict[str, Cell]]:
    """The rows for the panel and the baseline, each as cells keyed by column title."""
    panel, rows = result.panel, []

    def scored(name: Cell, score: Estimate, match: Estimate | None) -> dict[str, Cell]:
        row = {"Judge": name, panel.measure.title: cells.rate(score), "95% interval": cells.plot(score)}
        if match is None:
            return row
        return {**row, "Match": cells.rate(match), "Misses": cells.count(match.n - (match.hits or 0))}

    name, exact = f"The {decider(result)}", panel.measure.name == "match"
    is_panel = len(result.judges) > 1 and not result.only_versions
    if is_panel and (matched or panel.spend.usd is not None):
        note = counted(len(result.advice.findings.in_use.members), "judge")
        note += f", with {counted(panel.decision.ruled, 'ruling')}" if panel.decision.ruled else ""
        row = scored(
            Cell(name, note=note), panel.decision.match if exact else panel.score, panel.decision.match
        )
        row["Misses"] = counted_items(int(row["Misses"].value or 0), items_link(result, show="miss"))
        row |= {_recall_title(label): cells.rate(recall) for label, recall in panel.recall.items()}
        rows.append({**row, "Spend": replace(cells.spend(panel.spend), note=counted(panel.calls, "call"))})
    if matched and exact and not result.only_versions and panel.verdicts.match != panel.decision.match:
        rows.append(scored(Cell(f"{name}, on verdicts alone"), panel.verdicts.match, panel.verdicts.match))
    if constant := panel.baseline:
        always = Cell(f"Always “{constant.label}”", note="baseline")
        rows.append(scored(always, constant.score, constant.score if exact else None))
    return rows


def decider(result: EnsembleResult) -> str:
    """What to call the decision maker: "panel", or "policy in use" if the policy leaves out some judges."""
    return (
        "panel" if len(result.advice.findings.in_use.members) == len(result.votes.panel) else "policy in use"
    )


def _recall_title(label: str) -> str:
    return f"Recall of “{label}”"


def _recall(label: str, judge: JudgeFigures) -> Cell:
    return cells.rate(judge.recall[label]) if label in judge.recall else cells.absent()


def _rank(result: EnsembleResult, judge: JudgeFigures) -> Cell:
    own = result.standing_by_id[judge.identity.id]
    if own.rank is None:
        return cells.absent("unranked", "too few items" if TOO_FEW in own.marks else "")
    low, high = own.rank_low, own.rank_high
    return Cell(str(own.rank), own.rank, "" if low == high else f"{low} to {high}")


def _misses(result: EnsembleResult, judge: JudgeFigures) -> Cell:
    if judge.match.value is None:
        return cells.absent()
    return counted_items(judge.misses, items_link(result, show="miss", judge=judge.identity))


def _failed(result: EnsembleResult, judge: JudgeFigures) -> Cell:
    return counted_items(judge.failed, items_link(result, show="failed", judge=judge.identity))


def _spend(judge: JudgeFigures) -> Cell:
    return replace(cells.spend(judge.spend), note=counted(judge.calls, "call"))


def _latency(judge: JudgeFigures) -> Cell:
    if (latency := judge.latency) is None:
        return cells.absent()
    percentiles = f"p50\u00a0{figure(latency.p50, 0, [0])}, p95\u00a0{figure(latency.p95, 0, [0])}"
    return replace(cells.milliseconds(latency.mean), note=percentiles)


def _mean_kappa(result: EnsembleResult, mean: MeanKappa | None) -> Cell:
    if mean is None:
        return cells.absent("undefined")
    return replace(cells.figure(mean.value, 2, result.about.bands.edges), note=counted(mean.pairs, "pair"))


def truth_table(result: EnsembleResult, places: int) -> Table | None:
    """The table of each judge's chance-corrected agreement with the truth. None without a truth."""
    if not result.votes.has_truth:
        return None
    judges, scale, edges = in_order(result), result.votes.scale, result.about.bands.edges

    def leading(judge: JudgeFigures) -> Estimate:
        return judge.weighted_kappa if scale.ordered else judge.kappa

    fields: Fields[JudgeFigures] = Fields(
        Field(Column("Judge"), lambda j: cells.auditor(j.identity)),
        Field(numeric("Items"), lambda j: cells.count(j.match_answered.n)),
        Field(
            numeric("Match when answered", "match-rate"),
            lambda j: cells.rate(j.match_answered),
            any(j.failed for j in judges) and not scale.continuous,
        ),
        Field(
            numeric("Kappa", "cohens-kappa"),
            lambda j: cells.coefficient(j.kappa, places, edges),
            not scale.continuous,
        ),
        Field(
            numeric("Weighted kappa", "weighted-kappa"),
            lambda j: cells.coefficient(j.weighted_kappa, places, edges),
            scale.ordered,
        ),
        Field(
            Column("95% interval", axis=Axis.fitting(map(leading, judges), edges)),
            lambda j: cells.plot(leading(j)),
        ),
        Field(numeric("Alpha", "krippendorffs-alpha"), lambda j: cells.coefficient(j.alpha, places)),
        Field(
            numeric("Spearman", "spearman-correlation"),
            lambda j: cells.coefficient(j.errors.spearman, 2),
            scale.graded,
        ),
        Field(
            numeric("Mean error", "mean-absolute-error"),
            lambda j: cells.coefficient(j.errors.mean_absolute_error, 2),
            scale.graded,
        ),
        Field(
            numeric("Mean gap to the truth"),
            lambda j: cells.coefficient(j.errors.offset, 2) if j.errors.offset else cells.absent(),
            scale.numbers is not None,
        ),
    )
    note = "Over the items with a true label that the judge answered."
    note += " A positive gap means that it scores higher than the truth." if scale.numbers is not None else ""
    caption = "Agreement with the truth, beyond chance"
    return Table("with-truth", caption, fields.columns, fields.rows(judges), note, limit=MAX_ROWS)


def people_table(result: EnsembleResult) -> Table | None:
    """The table of each judge's mean kappa with the human judges. None unless there are both kinds."""
    humans = result.votes.humans
    if len(humans) < 2 or len(humans) == len(result.judges):
        return None
    kappa = "weighted kappa" if result.votes.scale.ordered else "kappa"
    judges = sorted(result.judges, key=lambda judge: judge.code in humans)
    rows = [
        Row([name_cell(result, j), _mean_kappa(result, j.mean_kappa_with_humans)], apart=j.code in humans)
        for j in judges
    ]
    columns = [Column("Judge"), numeric(f"Mean {kappa} with the people", "baselines")]
    note = "A person is compared with the other people."
    return Table("with-people", "Agreement with the people", columns, rows, note, limit=MAX_ROWS)
