"""The systems' scores and ranks on the best basis that the study has, beside each judge's own."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from site_builder.auditors import Identity
from site_builder.core.values import Estimate
from site_builder.stats.arrays import Floats
from site_builder.stats.bradley_terry import bradley_terry, win_chances
from site_builder.stats.rank_ranges import RankRange
from site_builder.stats.system_fit import SystemFit, kendall_tau
from site_builder.stats.system_means import system_means
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.settings import Settings
from site_builder.studies.ensembles.systems.lineup import Lineup
from site_builder.studies.ensembles.systems.scores import ItemScores, Kind, item_scores

Basis = Literal["truth", "corrected", "judges"]

# The reference covers the items if it has this share of them, so a few blank cells do not disqualify it.
_COVERED = 0.95
_MAX_JUDGES = 100
_NO_REFERENCE = Estimate.undefined("no reference covers the items or a random sample of them")
_IN_CROWD = Estimate.undefined(f"only the {_MAX_JUDGES} judges with the most votes rank the systems")


@dataclass(frozen=True)
class SystemScore:
    """One system's score and rank. `labelled` counts its items that have a reference label.

    `win_chance` is set only if the score is a Bradley-Terry strength.
    """

    code: int
    name: str
    score: Estimate
    rank: RankRange | None
    labelled: int
    win_chance: Estimate | None


@dataclass(frozen=True)
class Difference:
    """The score of `first` minus that of `second`. If pairwise, `win_chance` is the chance `first` wins."""

    first: str
    second: str
    estimate: Estimate
    win_chance: Estimate | None

    def document(self) -> dict[str, Any]:
        return {"first": self.first, "second": self.second, **self.estimate.document()}


@dataclass(frozen=True)
class Reversal:
    """Two systems that a judge ranks significantly in the opposite order to the reference.

    Each field is the score difference in favour of the system that its source ranks higher.
    """

    by_reference: Difference
    by_judge: Difference


@dataclass(frozen=True)
class JudgeRanking:
    """The ranking of the systems from one judge's votes. `scores` and `ranks` are indexed by system code.

    Attributes:
        human: The judge is one of the study's `humans`.
        in_reference: The judge is one of the humans whose votes make up the reference.
        kept_pairs: Of the pairs that differ significantly in the reference, how many the judge orders alike.
        reversed_pairs: How many of those pairs the judge reverses. It ties or has no score for the rest.
        reversals: Reversed pairs that also differ significantly for the judge, widest reference gap first.
        difference: `SystemRanking.difference` computed from this judge's votes, in a study of two systems.
    """

    judge: Identity
    human: bool
    in_reference: bool
    scores: tuple[Estimate, ...]
    ranks: tuple[RankRange | None, ...]
    tau: Estimate
    kept_pairs: int
    reversed_pairs: int
    reversals: tuple[Reversal, ...]
    difference: Difference | None


@dataclass(frozen=True)
class SystemRanking:
    """The systems sorted by score, highest first. Systems without a score come last.

    Attributes:
        positive: The label whose share is a pass rate.
        reference: The source of the reference labels, even if it covers too few items to be the `basis`.
        labelled: The number of `items` that have a reference.
        left_out: The number of further items, which name no system.
        separated_pairs: The number of pairs of systems whose scores differ significantly.
        difference: The highest system's lead over the next.
        padded: Whether ties were added to keep the Bradley-Terry strengths finite.
    """

    kind: Kind
    basis: Basis
    positive: str | None
    reference: Literal["truth", "humans"] | None
    items: int
    labelled: int
    left_out: int
    systems: tuple[SystemScore, ...]
    judges: tuple[JudgeRanking, ...]
    separated_pairs: int
    difference: Difference | None
    padded: bool

    @cached_property
    def ranked(self) -> tuple[SystemScore, ...]:
        return tuple(system for system in self.systems if system.rank)

    @property
    def contenders(self) -> tuple[SystemScore, ...]:
        """The systems that could be first: no other system scores significantly higher."""
        return tuple(system for system in self.systems if system.rank and system.rank.low == 1)

    @property
    def tested_judges(self) -> tuple[JudgeRanking, ...]:
        """The judges whose rankings can be checked against an independent reference.

        Human judges are included only if there is no other kind.
        """
        if self.basis == "judges":
            return ()
        able = [own for own in self.judges if not own.in_reference and sum(map(bool, own.ranks)) > 1]
        return tuple([own for own in able if not own.human] or able)

    def document(self) -> dict[str, Any]:
        """The ranking's keys in the ensemble's entry of `results.json`."""

        def entry(system: SystemScore) -> dict[str, Any]:
            rank = system.rank
            return {
                "basis": self.basis,
                "score": system.score.document(),
                **({"win_chance": system.win_chance.document()} if system.win_chance else {}),
                "labelled": system.labelled,
                "rank": rank.rank if rank else None,
                "rank_low": rank.low if rank else None,
                "rank_high": rank.high if rank else None,
                "by_judge": {own.judge.id: own.scores[system.code].document() for own in self.judges},
            }

        of_two = self.difference if len(self.ranked) == 2 else None
        return {
            "systems": {system.name: entry(system) for system in self.systems},
            "system_score": self.kind,
            "system_difference": of_two.document() if of_two else None,
        }

    def judge_document(self, judge: Identity) -> dict[str, Any]:
        """The ranking's keys in a judge's entry."""
        own = next((own for own in self.judges if own.judge == judge), None)
        leads = [reversal.by_reference for reversal in own.reversals] if own else []
        return {
            "system_tau": (own.tau if own else _IN_CROWD).document(),
            "system_reversals": [[lead.first, lead.second] for lead in leads],
        }


def rank_systems(
    criterion: Criterion, settings: Settings, unusable: Collection[int] = ()
) -> SystemRanking | None:
    """Score and rank the criterion's systems. None if it has none, or if its labels give no score.

    `unusable` are the codes of judges whose labels are not on the truth's scale, and so give no scores.
    """
    lineup, votes = criterion.systems, criterion.votes
    if lineup is None or (scores := item_scores(criterion, settings.positive)) is None:
        return None
    fitter, reference = _Fitter(scores, lineup), scores.reference
    named, known = lineup.first >= 0, ~np.isnan(reference) & (lineup.first >= 0)
    basis = _basis(int(known.sum()), int(named.sum()), settings.truth_sampling == "random")
    in_reference = votes.humans if scores.reference_is == "humans" else ()
    if basis == "truth":
        fit = fitter.fit(reference)
    else:
        left_out = {*unusable, *(in_reference if basis == "corrected" else ())}
        predicted = scores.of_judges([judge for judge in criterion.deciders if judge not in left_out])
        fit = fitter.fit(reference, predicted) if basis == "corrected" else fitter.fit(predicted)

    sides = [lineup.first] if lineup.second is None else [lineup.first, lineup.second]
    labelled = np.bincount(np.concatenate([side[known] for side in sides]), minlength=len(lineup.names))
    systems = [
        SystemScore(code, name, score, rank, int(labelled[code]), fitter.win_chance(score))
        for code, (name, score, rank) in enumerate(zip(lineup.names, fit.scores, fit.ranks, strict=True))
    ]
    systems.sort(key=lambda system: system.rank.rank if system.rank else len(lineup.names) + 1)
    top = [system.code for system in systems if system.rank]

    def of_judge(judge: int) -> JudgeRanking:
        own = fitter.fit(scores.of_judges([] if judge in unusable else [judge]))
        flipped = fit.ahead & (own.leads < 0) & (basis != "judges")
        pairs = np.argwhere(flipped & own.ahead.T).tolist() if flipped.any() else []
        pairs.sort(key=lambda pair: -fit.leads[pair[0], pair[1]])
        return JudgeRanking(
            votes.judges[judge],
            judge in votes.humans,
            judge in in_reference,
            own.scores,
            own.ranks,
            _NO_REFERENCE if basis == "judges" else kendall_tau(own, fit),
            int((fit.ahead & (own.leads > 0)).sum()),
            int(flipped.sum()),
            tuple(Reversal(fitter.difference(fit, a, b), fitter.difference(own, b, a)) for a, b in pairs),
            fitter.difference(own, *top) if len(top) == 2 and all(own.ranks[code] for code in top) else None,
        )

    return SystemRanking(
        kind=scores.kind,
        basis=basis,
        positive=scores.positive,
        reference=scores.reference_is,
        items=int(named.sum()),
        labelled=int(known.sum()),
        left_out=int((~named).sum()),
        systems=tuple(systems),
        judges=tuple(map(of_judge, _busiest(criterion))),
        separated_pairs=int(fit.ahead.sum()),
        difference=fitter.difference(fit, top[0], top[1]) if len(top) > 1 else None,
        padded=fit.padded,
    )


def _basis(labelled: int, items: int, at_random: bool) -> Basis:
    if at_random and 0 < labelled < items:
        return "corrected"
    return "truth" if labelled >= _COVERED * items else "judges"


def _busiest(criterion: Criterion) -> Sequence[int]:
    """The codes of the `_MAX_JUDGES` judges with the most votes (or of all, if fewer), in code order."""
    counts = np.bincount(criterion.votes.judge, minlength=len(criterion.names))
    return sorted(np.argsort(-counts, kind="stable")[:_MAX_JUDGES].tolist())


@dataclass(frozen=True, eq=False)
class _Fitter:
    """Turns item scores into system scores: by Bradley-Terry for pairwise items, or else by the mean."""

    scores: ItemScores
    lineup: Lineup

    def fit(self, outcome: Floats, predicted: Floats | None = None) -> SystemFit:
        lineup, named = self.lineup, self.lineup.first >= 0
        first, count = lineup.first[named], len(lineup.names)
        clusters = self.scores.criterion.votes.clusters_of(named)
        outcome, predicted = outcome[named], None if predicted is None else predicted[named]
        if lineup.second is None:
            shares = self.scores.kind == "pass_rate"
            return system_means(first, outcome, count, shares=shares, clusters=clusters, predicted=predicted)
        second = lineup.second[named]
        return bradley_terry(first, second, outcome + 0.5, count, clusters=clusters, predicted=predicted)

    def difference(self, fit: SystemFit, first: int, second: int) -> Difference:
        lead, names = fit.difference(first, second), self.lineup.names
        if self.scores.kind == "pass_rate" and lead.low is not None and lead.high is not None:
            lead = Estimate(lead.value, max(lead.low, -1), min(lead.high, 1), lead.n)
        return Difference(names[first], names[second], lead, self.win_chance(lead))

    def win_chance(self, lead: Estimate) -> Estimate | None:
        return win_chances(lead) if self.lineup.paired else None
