"""May a model replace a person? The alternative annotator test, on the study's verdicts."""

from dataclasses import dataclass

import numpy as np

from site_builder.auditors import Identity
from site_builder.ensembles.ballots import Ballots
from site_builder.ensembles.scale import NONE
from site_builder.stats.alt_test import AltTest, People, Ratings
from site_builder.stats.panel import panel_agreement
from site_builder.stats.scale import Scale
from site_builder.values import Estimate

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
    places = (
        np.arange(len(scale.verdicts))
        if scale.values is None or not scale.ordered
        else np.array(scale.values)
    )

    def ratings(judge: int) -> Ratings:
        items, verdicts = ballots.item[ballots.of(judge)], ballots.verdict[ballots.of(judge)]
        return Ratings(items[verdicts != NONE], places[verdicts[verdicts != NONE]])

    people = People(
        [ratings(person) for person in ballots.humans], len(ballots.items), nominal=not scale.ordered
    )
    candidates = [Candidate(ballots.judges[model], people.test(ratings(model), epsilon)) for model in models]
    if not any(each.test for each in candidates):
        return None
    candidates.sort(key=lambda each: -each.test.advantage if each.test else 1)
    votes = ballots.votes_of(ballots.humans)
    own = panel_agreement(
        ballots.item[votes], ballots.verdict[votes], Scale(len(places), scale.level, scale.values)
    )
    names = tuple(ballots.judges[person] for person in ballots.humans)
    return Replacing(names, tuple(candidates), epsilon, scale.ordered, own.agreement, own.alpha)
