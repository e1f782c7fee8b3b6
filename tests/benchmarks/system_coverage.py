"""How often the corrected scores of systems, their rank ranges and Kendall's tau hold the true values.

Run: python -m tests.benchmarks.system_coverage. The rows for Chatbot Arena need ../shared/data/arena.
"""

import json
import sys
from pathlib import Path

import numpy as np

from site_builder.stats.bradley_terry import bradley_terry
from site_builder.stats.system_fit import kendall_tau
from site_builder.stats.system_means import system_means

GOAL = 0.9
ARENA = Path(__file__).resolve().parents[3] / "shared" / "data" / "arena"
MODELS = ("gpt-4-0125-preview", "claude-3-opus-20240229", "gpt-3.5-turbo")
# The true pass rates, and the judge's sensitivity and specificity on each system.
PASS_RATES = {
    "a fair judge": ([0.4, 0.55, 0.7], 0.9, 0.85),
    "a judge that favours the worst": ([0.4, 0.55, 0.7], [0.98, 0.85, 0.85], [0.3, 0.9, 0.9]),
    "a useless judge": ([0.4, 0.55, 0.7], 0.5, 0.5),
    "a judge that only passes too many": ([0.4, 0.55, 0.7], 1, 0.85),
    "rates near the ends": ([0.05, 0.9, 0.97], 0.95, 0.8),
    "equal systems": ([0.6] * 5, 0.9, 0.85),
}


def arena_studies(judges, trials):
    """Corrected and labels-only fits with all but 1,000 of the people's votes hidden, and the full fit."""

    def battles(name):
        rows = map(json.loads, (ARENA / f"{name}.json").read_text("utf-8").splitlines())
        return sorted(rows, key=lambda row: row["num"])

    def outcomes(name):
        return np.array([{"model_a": 1, "model_b": 0}.get(row["winner"], 0.5) for row in battles(name)])

    names, codes = np.unique(
        [[row["model_a"], row["model_b"]] for row in battles("human")], return_inverse=True
    )
    (first, second), people = codes.reshape(-1, 2).T, outcomes("human")
    predicted, rng = np.mean([outcomes(judge) for judge in judges], axis=0), np.random.default_rng(1)
    full, judged = (bradley_terry(first, second, each, len(names)) for each in (people, predicted))
    for _ in range(trials):
        sample = np.where(rng.permutation(len(people)) < 1000, people, np.nan)
        fits = [bradley_terry(first, second, sample, len(names), predicted=p) for p in (predicted, None)]
        yield *fits, full.values, judged, kendall_tau(judged, full).value


def pass_rate_studies(rates, sensitivity, specificity, trials, questions=300, labels=30):
    """Every system answers the same questions, half of whose answers follow the question's difficulty."""
    rng, rates = np.random.default_rng(2), np.array(rates)
    cluster, system = np.divmod(np.arange(questions * len(rates)), len(rates))
    for _ in range(trials):
        shape = (questions, len(rates))
        passed = np.where(rng.random(shape) < 0.5, rng.random((questions, 1)), rng.random(shape)) < rates
        said = rng.random(shape) < np.where(passed, sensitivity, 1 - np.array(specificity))
        sample = np.where(rng.random(shape).argsort(axis=0) < labels, passed, np.nan).ravel()
        fits = [
            system_means(system, sample, len(rates), shares=True, clusters=cluster, predicted=predicted)
            for predicted in (said.ravel().astype(float), None)
        ]
        yield *fits, rates, None, None


def summarise(studies):
    """Coverage of scores, of all ranks at once and of tau; width and squared error against the labels'."""
    held, ranked, taus, widths, errors = [], [], [], [], []
    for corrected, alone, truth, judged, tau in studies:
        held.append(
            [s.low is not None and s.low <= t <= s.high for s, t in zip(corrected.scores, truth, strict=True)]
        )
        ranked.append(not (corrected.ahead & (np.subtract.outer(truth, truth) <= 0)).any())
        widths.append([np.mean([s.high - s.low for s in fit.scores]) for fit in (corrected, alone)])
        errors.append([np.mean((fit.values - truth) ** 2) for fit in (corrected, alone)])
        if judged:
            found = kendall_tau(judged, corrected)
            taus.append(found.low <= tau <= found.high)
    ratios = [np.divide(*np.mean(each, axis=0)) for each in (widths, errors)]
    return np.mean(held), np.mean(ranked), np.mean(taus) if taus else None, *ratios


def main(trials=200):
    rows = {f"Made up, {name}": pass_rate_studies(*case, 5 * trials) for name, case in PASS_RATES.items()}
    if ARENA.is_dir():
        rows |= {
            "Arena, GPT-4": arena_studies(MODELS[:1], trials),
            "Arena, all three": arena_studies(MODELS, trials),
        }
    print("| Study | Scores | All ranks | Tau | Width | Squared error |\n|---|--:|--:|--:|--:|--:|")
    lowest = 1.0
    for name, studies in rows.items():
        held, ranked, tau, width, error = summarise(studies)
        lowest, of_tau = min(lowest, held, ranked), "" if tau is None else f"{tau:.1%}"
        print(f"| {name} | {held:.1%} | {ranked:.1%} | {of_tau} | {width:.2f} | {error:.2f} |")
    print(f"\nLowest coverage: {lowest:.1%} (goal: {GOAL:.0%}). Width and error are ratios to the labels'.")
    return 0 if lowest >= GOAL else 1


if __name__ == "__main__":
    sys.exit(main())
