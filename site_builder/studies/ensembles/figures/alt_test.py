"""Whether a model may replace a person: the alternative annotator test (Calderon et al., 2025)."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from site_builder.auditors import Identity
from site_builder.core.values import Estimate
from site_builder.stats.alt_test import AltTest, HumanRatings, Ratings
from site_builder.studies.ensembles.figures.agreement import group_agreement
from site_builder.studies.ensembles.votes import NONE, Votes

LOW_ALPHA = 0.4


@dataclass(frozen=True)
class Candidate:
    """A model and its test. `test` is None if too few people share enough items with the model."""

    judge: Identity
    test: AltTest | None


@dataclass(frozen=True)
class AltTests:
    """Every model's test, highest advantage first. `agreement` and `alpha` are among the `people` alone."""

    people: tuple[Identity, ...]
    candidates: tuple[Candidate, ...]
    epsilon: float
    ordered: bool
    agreement: Estimate
    alpha: Estimate

    def of(self, judge: Identity) -> AltTest | None:
        """The test of one judge. None for a person, and for a model that could not be tested."""
        return next((each.test for each in self.candidates if each.judge.id == judge.id), None)

    @property
    def people_disagree(self) -> bool:
        """Whether the people agree so little that passing the test says little about a model."""
        return self.alpha.value is not None and self.alpha.value < LOW_ALPHA

    @property
    def passed(self) -> list[Identity]:
        return [each.judge for each in self.candidates if each.test and each.test.passed]


def run_alt_tests(votes: Votes, epsilon: float) -> AltTests | None:
    """Test each model against the people. None if no model can be tested.

    `epsilon` is the share of wins that a model may concede for being cheaper.
    """
    models = [judge for judge in range(len(votes.judges)) if judge not in votes.humans]
    if len(votes.humans) < 2 or not models:
        return None
    scale = votes.scale

    @cache
    def people(by_verdict: bool) -> HumanRatings:
        ratings = [_ratings(votes, person, by_verdict) for person in votes.humans]
        return HumanRatings(ratings, len(votes.items), nominal=not scale.ordered, clusters=votes.clusters)

    def candidate(model: int) -> Candidate:
        by_verdict = scale.ordered or votes.by_verdict([model, *votes.humans])
        test = people(by_verdict).test(_ratings(votes, model, by_verdict), epsilon)
        return Candidate(votes.judges[model], test)

    candidates = sorted(map(candidate, models), key=lambda each: -each.test.advantage if each.test else 1)
    if not any(each.test for each in candidates):
        return None
    own = group_agreement(votes, votes.humans)
    names = tuple(votes.judges[person] for person in votes.humans)
    return AltTests(names, tuple(candidates), epsilon, scale.ordered, own.agreement, own.alpha)


def _ratings(votes: Votes, judge: int, by_verdict: bool) -> Ratings:
    indexes, numbers = votes.slice_of(judge), votes.scale.numbers
    usable = votes.label[indexes] != NONE
    predicted = votes.codes(by_verdict=by_verdict)[indexes][usable]
    return Ratings(votes.item[indexes][usable], predicted if numbers is None else numbers[predicted])
