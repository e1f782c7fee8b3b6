"""True labels that the judges dispute together, and that a person should look at again."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from site_builder.stats.arrays import Codes, run_starts, tally
from site_builder.studies.ensembles.ballots import Ballots
from site_builder.studies.ensembles.scale import NONE, Mask


@dataclass(frozen=True, eq=False)
class Suspects:
    """An entry a suspect item, the clearest first. `label` is the rival, as a verdict if `by_verdict`.

    `against` judges give the rival, and `backing` the truth. Those against come from `families` known
    families, and `unknown_family` marks where one of them has none listed.
    """

    by_verdict: bool
    item: Codes
    label: Codes
    against: Codes
    backing: Codes
    families: Codes
    unknown_family: Mask
    changes_verdict: Mask
    labelled: int

    def __len__(self) -> int:
        return len(self.item)

    @property
    def widespread(self) -> bool:
        """Whether so many of the `labelled` items are suspect that the judges are the likelier cause."""
        return len(self) >= max(10, self.labelled / 5)


def find_suspects(ballots: Ballots) -> Suspects:
    """The items on which two judges or more share another label, and outnumber those who give the truth."""
    by_verdict = not ballots.truth_has_modes or ballots.by_verdict(range(len(ballots.judges)))
    given, truth = ballots.codes(by_verdict=by_verdict), ballots.true_codes(by_verdict=by_verdict)
    expected = truth[ballots.item]
    scored = (given != NONE) & (expected != NONE)
    backing = np.bincount(ballots.item[scored & (given == expected)], minlength=len(truth))
    wrong = np.flatnonzero(scored & (given != expected))
    item, label, against = _strongest(
        ballots.item[wrong], given[wrong], len(truth), len(ballots.scale.joints)
    )
    suspect = np.flatnonzero((against >= 2) & (against > backing[item]))
    item, label, against = item[suspect], label[suspect], against[suspect]
    changes = (label if by_verdict else ballots.scale.verdict_of[label]) != ballots.true_verdict[item]
    rival = np.full(len(truth), NONE)
    rival[item] = label
    families, unknown = _families(ballots, wrong[given[wrong] == rival[ballots.item[wrong]]])
    order = np.lexsort((item, -families[item], backing[item] - against, ~changes))
    item = item[order]
    return Suspects(
        by_verdict,
        item,
        label[order],
        against[order],
        backing[item],
        families[item],
        unknown[item],
        changes[order],
        labelled=int((truth != NONE).sum()),
    )


def _strongest(items: Codes, labels: Codes, count: int, size: int) -> tuple[Codes, Codes, Codes]:
    """Each item that has a vote, with its commonest label and that label's votes."""
    keys, votes = tally(items.astype(np.int64) * size + labels, count * size)
    item, label = np.divmod(keys, max(size, 1))
    order = np.lexsort((-votes, item))
    first = order[run_starts(item[order])]
    return item[first], label[first], votes[first]


def _families(ballots: Ballots, votes: Codes) -> tuple[Codes, Mask]:
    """For each item, the number of known families among `votes`, and whether one of them has no family."""
    names = sorted({judge.family for judge in ballots.judges if judge.family})
    codes = np.array([names.index(judge.family) + 1 if judge.family else 0 for judge in ballots.judges])
    span, count = len(names) + 1, len(ballots.items)
    item, family = np.divmod(
        np.unique(ballots.item[votes].astype(np.int64) * span + codes[ballots.judge[votes]]), span
    )
    return np.bincount(item[family > 0], minlength=count), np.bincount(item[family == 0], minlength=count) > 0
