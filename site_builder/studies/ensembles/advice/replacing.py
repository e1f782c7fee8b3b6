"""May a model replace a person? The alternative annotator test."""

from dataclasses import dataclass
from functools import cache

from site_builder.auditors import Identity
from site_builder.core.values import Estimate
from site_builder.stats.alt_test import AltTest, People, Ratings
from site_builder.studies.ensembles.ballots import Ballots
from site_builder.studies.ensembles.comparing import group_agreement
from site_builder.studies.ensembles.scale import NONE

LOW_ALPHA = 0.4


@dataclass(frozen=True)
class Candidate:
    """`test` is None where too few people share enough items with the model."""

    judge: Identity
    test: AltTest | None


@dataclass(frozen=True)
class Replacing:
    """The models from the greatest advantage down, beside how well the `people` agree with each other."""

    people: tuple[Identity, ...]
    candidates: tuple[Candidate, ...]
    epsilon: float
    ordered: bool
    agreement: Estimate
    alpha: Estimate

    @property
    def people_disagree(self) -> bool:
        """People who agree this little are easy to replace, and a pass says little about being right."""
        return self.alpha.value is not None and self.alpha.value < LOW_ALPHA

    @property
    def passed(self) -> list[Identity]:
        return [each.judge for each in self.candidates if each.test and each.test.passed]


def replacing(ballots: Ballots, epsilon: float) -> Replacing | None:
    """None where no model can be tested."""
    models = [judge for judge in range(len(ballots.judges)) if judge not in ballots.humans]
    if len(ballots.humans) < 2 or not models:
        return None
    scale = ballots.scale

    @cache
    def people(by_verdict: bool) -> People:
        ratings = [_ratings(ballots, person, by_verdict) for person in ballots.humans]
        return People(ratings, len(ballots.items), nominal=not scale.ordered)

    def candidate(model: int) -> Candidate:
        by_verdict = scale.ordered or ballots.by_verdict([model, *ballots.humans])
        test = people(by_verdict).test(_ratings(ballots, model, by_verdict), epsilon)
        return Candidate(ballots.judges[model], test)

    candidates = sorted(map(candidate, models), key=lambda each: -each.test.advantage if each.test else 1)
    if not any(each.test for each in candidates):
        return None
    own = group_agreement(ballots, ballots.humans)
    names = tuple(ballots.judges[person] for person in ballots.humans)
    return Replacing(names, tuple(candidates), epsilon, scale.ordered, own.agreement, own.alpha)


def _ratings(ballots: Ballots, judge: int, by_verdict: bool) -> Ratings:
    votes, numbers = ballots.of(judge), ballots.scale.numbers
    usable = ballots.label[votes] != NONE
    given = ballots.codes(by_verdict=by_verdict)[votes][usable]
    return Ratings(ballots.item[votes][usable], given if numbers is None else numbers[given])
