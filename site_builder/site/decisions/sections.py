"""The sections that follow from the figures, for an ensemble's page to include."""

from __future__ import annotations

from collections.abc import Sequence

from site_builder.core.phrasing import number, percent
from site_builder.site import cells
from site_builder.site.addresses import study_page
from site_builder.site.axis import Axis
from site_builder.site.decisions.policies import policies
from site_builder.site.page import Fragment
from site_builder.site.table import Cell, Column, Row, Table
from site_builder.studies.ensembles.advice import REVIEW_PAGE, Advice, wording
from site_builder.studies.ensembles.advice.corrections import BothWays, Corrections
from site_builder.studies.ensembles.advice.pass_rates import PassRates
from site_builder.studies.ensembles.advice.replacing import Candidate, Replacing
from site_builder.studies.ensembles.advice.tie_rules import RuleTrial
from site_builder.studies.summary import Summary


def sections(advice: Advice, summary: Summary) -> Fragment:
    found = advice.found
    choice = found.choice if found.panel_size > 1 else None
    rates = found.pass_rates if found.pass_rates and found.pass_rates.surest else None
    context = {
        "found": found,
        "policies": policies(choice, found.in_use, found.flips) if choice else None,
        "pass_rates": _pass_rates(rates) if rates else None,
        "pass_rate": wording.pass_rate(rates) if rates else None,
        "replacing": _replacing(found.replacing) if found.replacing else None,
        "replacement": wording.replacement(found.replacing) if found.replacing else None,
        "both_ways": _both_ways(found.corrections) if found.corrections else None,
        "review": study_page(summary.kind, summary.id, REVIEW_PAGE),
        "publish": summary.publish,
        "left_out": advice.left_out,
    }
    return Fragment("decisions/sections.html", context)


def tie_rules(advice: Advice) -> Fragment:
    trials = advice.found.tie_rules
    return Fragment("decisions/tie_rules.html", {"rules": _tie_rules(trials) if trials else None})


def _tie_rules(trials: Sequence[RuleTrial]) -> Table:
    first = trials[0]
    has_truth = any(trial.match.n for trial in trials)
    columns = [
        Column("Rule", wide=True),
        Column("Match on decided items", numeric=True) if has_truth else None,
        Column("Match on decided ties", numeric=True) if has_truth else None,
        Column("To a person", numeric=True),
        Column("Calls" if first.spend.usd is None else "Spend", numeric=True),
        None if first.latency_ms is None else Column("Latency", numeric=True),
        Column("Flips", numeric=True),
    ]
    rows = [
        [
            Cell(trial.rule, note=trial.judge.name if trial.judge else "", marks=("in use",) * trial.in_use),
            cells.rate(trial.match),
            cells.rate(trial.match_on_ties) if trial.match_on_ties.n else cells.absent("none decided"),
            cells.rate(trial.escalated),
            cells.count(trial.calls) if first.spend.usd is None else cells.spend(trial.spend),
            cells.milliseconds(trial.latency_ms),
            cells.count(trial.flips),
        ]
        for trial in trials
    ]
    return Table(
        "tie-rules",
        "Each rule for ties, replayed without people's rulings",
        [column for column in columns if column],
        [[cell for cell, column in zip(row, columns, strict=True) if column] for row in rows],
        note="Escalating takes the hard items out of the match, so read it beside the share sent on.",
        sortable=False,
    )


def _pass_rates(rates: PassRates) -> Table:
    by_class = rates.sampling == "by-class"
    return Table(
        "pass-rates",
        f"The share of “{rates.positive}”, raw and corrected",
        [
            Column("Judge"),
            Column("Raw, on items without a truth", numeric=True),
            Column("Sensitivity", numeric=True),
            Column("Specificity", numeric=True),
            Column("Corrected", numeric=True, term="corrected-pass-rate"),
            Column("", axis=Axis(shares=True)),
        ],
        [
            [
                cells.auditor(rate.judge),
                *map(cells.rate, (rate.raw, rate.sensitivity, rate.specificity, rate.corrected)),
                cells.plot(rate.corrected),
            ]
            for rate in rates.judges
        ],
        note=(
            "Rogan-Gladen, for the items without a truth; the labelled ones were picked class by class."
            if by_class
            else "PPI++, for all the items and others like them; the labelled ones were picked at random."
        )
        + " Failed votes are left out.",
    )


def _replacing(found: Replacing) -> Table:
    return Table(
        "alt-test",
        f"Each model against each person, with an allowance (epsilon) of {number(found.epsilon)}",
        [
            Column("Model"),
            Column("Outcome", term="alternative-annotator-test"),
            Column("Winning rate", numeric=True),
            Column("Advantage", numeric=True),
            Column("Comparisons", numeric=True),
        ],
        [_candidate(candidate) for candidate in found.candidates],
        note="The winning rate is the share of the people that a model beats, and passes from 50%. "
        "The advantage is how often it fits the other people at least as well as the person left out.",
    )


def _candidate(candidate: Candidate) -> list[Cell]:
    if (test := candidate.test) is None:
        outcome = cells.status("not tested", "neutral", "too few shared items")
        return [cells.auditor(candidate.judge), outcome, cells.absent(), cells.absent(), cells.absent()]
    return [
        cells.auditor(candidate.judge),
        cells.status("may replace", "good") if test.passed else cells.status("not shown", "bad"),
        Cell(f"{percent(test.winning_rate, 0, [0.5])} ({test.beaten}/{len(test.duels)})", test.winning_rate),
        Cell(percent(test.advantage, 1), test.advantage),
        cells.count(sum(duel.n for duel in test.duels)),
    ]


def _both_ways(corrections: Corrections) -> Table:
    titles = ("Match, original", "Match, corrected", "Kappa, original", "Kappa, corrected")
    return Table(
        "both-ways",
        "Against the original truth, and against the corrected one",
        [Column("Judge"), *(Column(title, numeric=True) for title in titles)],
        [_both(figures) for figures in sorted(corrections.figures, key=lambda each: each.judge is None)],
        note="Ranks, acceptance and the advice keep the original: "
        "mending only the labels that judges dispute flatters those judges.",
    )


def _both(figures: BothWays) -> Row:
    ways = (figures.original, figures.corrected)
    name = cells.auditor(figures.judge) if figures.judge else Cell("Panel")
    row = [name, *(cells.rate(way.match) for way in ways), *(cells.coefficient(way.kappa) for way in ways)]
    return Row(row, apart=figures.judge is None)
