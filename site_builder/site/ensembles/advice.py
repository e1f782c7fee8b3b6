"""The tables of corrected pass rates, the alt-test, corrected labels and tie rules."""

from __future__ import annotations

from typing import Any

from site_builder.core.phrasing import number, percent
from site_builder.site import cells
from site_builder.site.axis import Axis
from site_builder.site.table import Cell, Column, Row, Table
from site_builder.studies.ensembles import EnsembleResult
from site_builder.studies.ensembles.advice import wording
from site_builder.studies.ensembles.figures.alt_test import AltTests, Candidate
from site_builder.studies.ensembles.figures.corrections import CorrectedAccuracy
from site_builder.studies.ensembles.figures.pass_rates import PassRates


def people_and_rates(result: EnsembleResult) -> dict[str, Any]:
    """The corrected pass rates and the alt-test, as tables and sentences, unless advice is withheld."""
    rates, alt_tests = (None, None) if result.advice.withheld else (result.pass_rates, result.alt_tests)
    rates = rates if rates and rates.most_precise else None
    return {
        "pass_rates": _pass_rates(rates) if rates else None,
        "pass_rate": wording.pass_rate(rates) if rates else None,
        "alt_test": _alt_test_table(alt_tests) if alt_tests else None,
        "replacement": wording.replacement(alt_tests) if alt_tests else None,
    }


def tie_rules_table(result: EnsembleResult) -> Table | None:
    """The table that compares the tie rules. None if no item tied."""
    if not (rules := result.tie_rules):
        return None
    first = rules[0]
    has_truth = any(rule.match.n for rule in rules)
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
            Cell(rule.rule, note=rule.judge.name if rule.judge else "", marks=("in use",) * rule.in_use),
            cells.rate(rule.match),
            cells.rate(rule.match_on_ties) if rule.match_on_ties.n else cells.absent("none decided"),
            cells.rate(rule.escalated),
            cells.count(rule.calls) if first.spend.usd is None else cells.spend(rule.spend),
            cells.milliseconds(rule.latency_ms),
            cells.count(rule.flips),
        ]
        for rule in rules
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
            Column("95% interval", axis=Axis(shares=True)),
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


def _alt_test_table(found: AltTests) -> Table:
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
        [_candidate(candidate, found.people_disagree) for candidate in found.candidates],
        note="The winning rate is the share of the people that a model beats, and passes from 50%. "
        "The advantage is how often it fits the other people at least as well as the person left out.",
    )


def _candidate(candidate: Candidate, says_little: bool) -> list[Cell]:
    if (test := candidate.test) is None:
        outcome = cells.status("not tested", "neutral", "too few shared items")
        return [cells.auditor(candidate.judge), outcome, cells.absent(), cells.absent(), cells.absent()]
    little = cells.status("passes", "neutral", "which says little here")
    passed = little if says_little else cells.status("may replace", "good")
    return [
        cells.auditor(candidate.judge),
        passed if test.passed else cells.status("not shown", "bad"),
        Cell(
            f"{percent(test.winning_rate, 0, [0.5])} ({test.beaten}/{len(test.comparisons)})",
            test.winning_rate,
        ),
        Cell(percent(test.advantage, 1), test.advantage),
        cells.count(sum(comparison.n for comparison in test.comparisons)),
    ]


def corrections_table(result: EnsembleResult, places: int) -> Table | None:
    if (corrections := result.corrections) is None or not corrections.figures:
        return None
    titles = ("Match, original", "Match, corrected", "Kappa, original", "Kappa, corrected")
    return Table(
        "both-ways",
        "Against the original truth, and against the corrected one",
        [Column("Judge"), *(Column(title, numeric=True) for title in titles)],
        [
            _corrections_row(figures, places)
            for figures in sorted(corrections.figures, key=lambda each: each.judge is None)
        ],
        note="Ranks, acceptance and the advice keep the original: "
        "mending only the labels that judges dispute flatters those judges.",
    )


def _corrections_row(figures: CorrectedAccuracy, places: int) -> Row:
    ways = (figures.original, figures.corrected)
    name = cells.auditor(figures.judge) if figures.judge else Cell("Panel")
    row = [
        name,
        *(cells.rate(way.match) for way in ways),
        *(cells.coefficient(way.kappa, places) for way in ways),
    ]
    return Row(row, apart=figures.judge is None)
