"""The trial section of a card's page: each rule's outcome and power, and the effect on all items."""

from collections.abc import Iterator, Sequence
from typing import Any

from site_builder.core import phrasing
from site_builder.core.phrasing import counted, dollars, listed, percent
from site_builder.site import addresses, cells
from site_builder.site.changes import change, direction
from site_builder.site.table import Cell, Column, Table, Tone
from site_builder.studies.changes import Shift
from site_builder.studies.proposals.trials import TrialResult
from site_builder.studies.proposals.trials.changes import Changes
from site_builder.studies.proposals.trials.findings import Finding
from site_builder.studies.proposals.trials.power import Power

_Verdicts = dict[bool | None, tuple[str, Tone]]
_EFFECT: _Verdicts = {True: ("met", "good"), False: ("missed", "bad"), None: ("not enough data", "neutral")}
_FALSIFIER: _Verdicts = {True: ("falsified", "bad"), False: ("survived", "good"), None: _EFFECT[None]}
_TO_A_PERSON = "sent to a person"
_MAX_FLIPS = 100


def trial_context(trial: TrialResult) -> dict[str, Any]:
    kind, _, study_id = trial.study.partition("/")
    changes = trial.changes
    return {
        "result": trial,
        "study_page": addresses.study_page(kind, study_id),
        "effects": [_rule(finding, _EFFECT) for finding in trial.effects],
        "falsifiers": [
            _rule(finding, _FALSIFIER)
            | {"power": finding.power and _power(finding.power, position, trial.noun)}
            for position, finding in enumerate(trial.falsifiers, 1)
        ],
        "measures": changes and _measures(changes.measures, trial.noun),
        "flips": changes and _flips(changes, trial.noun),
        "accuracy": changes and " ".join(_accuracy(changes, trial.noun)),
        "cost": changes and _cost(changes),
    }


def _rule(finding: Finding, verdicts: _Verdicts) -> dict[str, Any]:
    figures = [(figure.text, phrasing.number(figure.value, 4, figure.edges)) for figure in finding.figures]
    return {"finding": finding, "verdict": verdicts[finding.holds], "figures": figures}


def _power(power: Power, position: int, noun: str) -> Table:
    if power.method == "binomial":
        supposed = "True share"
        note = (
            f"The share of such {noun}s of which {power.terms[0]} is true. Exact, for {power.size:,} of them."
        )
    else:
        supposed = "True chance of being lower"
        note = (
            f"The chance that one {noun}'s {power.terms[0]} is lower than another's {power.terms[1]}; "
            f"50% is no effect. Approximate, for {power.size:,} against {power.size:,} without ties."
        )
    if power.clustered:
        note += f" This takes the {noun}s as independent. They come in clusters, so the rule tells less."
    columns = [Column(supposed), *(Column(percent(truth), numeric=True) for truth, _ in power.points)]
    row = [
        Cell("Chance that it fires"),
        *(Cell(_chance(chance), round(chance, 6)) for _, chance in power.points),
    ]
    return Table(f"power-{position}", "How often this falsifier would fire", columns, [row], note)


def _chance(chance: float) -> str:
    return "<1%" if chance < 0.01 else ">99%" if chance > 0.99 else percent(chance)


def _measures(measures: Sequence[Shift], noun: str) -> Table:
    columns = [
        Column("Figure"),
        Column("Without", numeric=True),
        Column("With", numeric=True),
        Column("Change", numeric=True, term="paired-change"),
        Column("n", numeric=True),
    ]
    rows = [
        [Cell(m.name), _level(m.before, m), _level(m.after, m), change(m), cells.count(m.change.n)]
        for m in measures
    ]
    note = "Means and shares. Under each change stands its 95% interval."
    return Table("changes", f"The paired change over all {noun}s", columns, rows, note, sortable=False)


def _level(value: float, measure: Shift) -> Cell:
    if not measure.is_share:
        return cells.figure(value)
    return Cell(f"{percent(value)} ({round(value * measure.change.n):,}/{measure.change.n:,})", value)


def _flips(changes: Changes, noun: str) -> Table | None:
    if not changes.flips:
        return None
    columns = [Column(noun.capitalize()), Column("Without"), Column("With")]
    rows: list[list[Cell | str]] = [[flip.item, flip.before, flip.after] for flip in changes.flips]
    if changes.with_truth:
        columns += [Column("Truth"), Column("Direction", term="flip")]
        for row, flip in zip(rows, changes.flips, strict=True):
            row += [flip.truth or cells.absent(), direction(flip.direction, _TO_A_PERSON)]
    return Table("flips", "What flipped", columns, rows, limit=_MAX_FLIPS)


def _accuracy(changes: Changes, noun: str) -> Iterator[str]:
    flipped = changes.flipped
    if flipped.value is None:
        yield f"Nothing can flip: {flipped.reason}."
    else:
        share = f"{percent(flipped.value)}; 95% interval {phrasing.percent_interval(flipped)}"
        yield f"The decision flips on {len(changes.flips):,} of {counted(flipped.n, noun)} ({share})."
    if sent := changes.count("undecided"):
        yield f"Of those, {counted(sent, 'is', 'are')} now {_TO_A_PERSON}."
    toward, away, neither = (changes.count(way) for way in ("toward", "away", "neither"))
    if not changes.with_truth:
        yield "The study has no truth, so accuracy was not measured."
    elif len(changes.flips) > sent:
        ways = [f"{toward:,} toward the truth", f"{away:,} away from it"]
        ways += [f"{neither:,} neither way"] if neither else []
        flips = "the other flips" if sent else "the flips"
        yield f"Among the {counted(changes.with_truth, noun)} with a truth, {flips} go {listed(ways)}."


def _cost(changes: Changes) -> str:
    added = changes.calls_after - changes.calls_before
    calls = f"{'adds' if added > 0 else 'saves'} {counted(abs(added), 'call')}" if added else "adds no call"
    said = f"The change {calls}: {changes.calls_after:,} with it, {changes.calls_before:,} without."
    if changes.added_usd is None:
        return f"{said} Some have no price, so the added cost is {phrasing.UNKNOWN}."
    if changes.added_usd == 0:
        return f"{said} The added cost is {dollars(0)}."
    amount = f"{'adds' if changes.added_usd > 0 else 'saves'} {dollars(abs(changes.added_usd))}"
    spend = f"{phrasing.spent(changes.spend_after)} with it, {phrasing.spent(changes.spend_before)} without"
    return f"{said} It {amount}: {spend}."
