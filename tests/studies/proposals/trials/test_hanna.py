"""Both tie-break cards on HANNA's real scores, against a plain recomputation by numpy and scipy."""

import csv

import numpy as np
import pytest
from scipy import stats

from tests.studies.proposals.cards import example_trial, figures
from tests.studies.scorings.made_up import write_scoring

CRITERIA = ["RE", "CH", "EM", "SU", "EG"]
JUDGES = ["Beluga-13B", "ChatGPT", "OrcaPlatypus"]
FLOOR = 13


@pytest.fixture
def scores(shared, write):
    """Each judge's scores by story, run and criterion."""
    source = shared / "data/hanna/scoring.csv"
    write("content/scorings/s/scores.csv", source.read_bytes())
    write_scoring(write, criteria=CRITERIA, scale=[1, 5], high=JUDGES[0], low=JUDGES[1], floor=FLOOR)
    with source.open(encoding="utf-8", newline="") as file:
        given = {(r["judge"], r["item"], r["run"], r["criterion"]): r["label"] for r in csv.DictReader(file)}
    items = dict.fromkeys(key[1] for key in given)
    cells = [
        [[[given.get((j, i, r, c), "nan") for c in CRITERIA] for r in "123"] for i in items] for j in JUDGES
    ]
    return np.array(cells).astype(float)


def iqr(totals):
    return stats.iqr(totals, axis=1).round(9)


def values(finding):
    return [*figures(finding).values()]


def assert_paired_change(trial, before, after):
    change, expected = trial.changes.measures[0].change, stats.ttest_rel(after, before).confidence_interval()
    assert (change.value, change.low, change.high) == pytest.approx((np.mean(after - before), *expected))
    assert len(trial.changes.flips) == np.sum((before >= FLOOR) != (after >= FLOOR)) > 0


def test_the_third_judge(write, example, scores):
    high, low, third = scores
    totals = ((high + low) / 2).sum(axis=2)
    median, fired, its_total = np.median(totals, axis=1), iqr(totals) >= 1.5, third[:, 0].sum(axis=1)
    before = median - iqr(totals) / 2
    after = np.where(fired, (median + its_total) / 2, median) - iqr(totals) / 2
    repeats = np.sum(np.abs(its_total - median).round(9)[fired][:15] <= 0.5)
    ranks = [stats.rankdata(-composite.round(9), "min") for composite in (before, after)]

    trial = example_trial(write, example, "third-judge", JUDGES[2])
    assert values(trial.falsifiers[0]) == [repeats]
    assert (fired.sum(), trial.falsifier, trial.falsifiers[0].missing) == (14, "not_enough_data", 1)
    assert [values(effect)[0] for effect in trial.effects] == pytest.approx(
        [
            fired.mean(),
            np.mean(np.abs(after - before).round(9)[fired] >= 0.5),
            np.mean(((before >= FLOOR) != (after >= FLOOR))[fired]),
            np.sum((ranks[0] != ranks[1]) & (np.minimum(*ranks) <= 5)),
        ]
    )
    assert_paired_change(trial, before, after)


def test_the_spread(write, example, scores):
    high, low, third = scores
    disputed = np.abs(high - low).round(9) >= 2
    settled = np.clip(third, np.minimum(high, low), np.maximum(high, low))
    before, after = ((high + low) / 2).sum(axis=2), np.where(disputed, settled, (high + low) / 2).sum(axis=2)
    shuffles = stats.PermutationMethod(20_000, rng=np.random.default_rng(0))
    p = stats.mannwhitneyu(iqr(after)[20:40], iqr(before)[:20], alternative="less", method=shuffles).pvalue
    fired, one = disputed.any(axis=2).mean(), disputed.any(axis=1).sum(axis=1) == 1
    deviations = [totals.std(axis=1, ddof=1).mean() for totals in (after[20:40], before[:20])]

    trial = example_trial(write, example, "spread", JUDGES[2])
    assert values(trial.falsifiers[0]) == pytest.approx([p], abs=0.01)
    assert values(trial.falsifiers[1])[-1] == pytest.approx(fired)
    assert trial.falsifier == ("falsified" if p >= 0.1 or fired < 0.1 else "survived")
    assert values(trial.effects[0])[:2] == pytest.approx(deviations)
    assert values(trial.effects[1]) == pytest.approx(
        [iqr(after)[one].mean() / 2, iqr(before)[one].mean() / 2]
    )
    assert_paired_change(trial, *(np.median(totals, axis=1) - iqr(totals) / 2 for totals in (before, after)))
