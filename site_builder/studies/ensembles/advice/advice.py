"""The findings, and what is said of them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from site_builder.core.values import Estimate
from site_builder.studies.ensembles.advice.findings import Findings, find
from site_builder.studies.ensembles.advice.left_out import LeftOut, left_out
from site_builder.studies.ensembles.advice.opening import opening
from site_builder.studies.ensembles.advice.rulings import Rulings
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.deciding import Decision
from site_builder.studies.ensembles.settings import Settings
from site_builder.studies.ensembles.suspects import Suspects
from site_builder.studies.summary import Need, Publish

REVIEW_PAGE = "review.html"


@dataclass(frozen=True)
class Advice:
    found: Findings
    opening: tuple[str, ...]
    left_out: tuple[LeftOut, ...]

    @property
    def conclusion(self) -> str:
        return " ".join(self.opening[:2])

    @property
    def needs(self) -> tuple[Need, ...]:
        page = REVIEW_PAGE if self.found.review else "index.html#rulings"
        return tuple(Need(task, page) for task in self.found.waiting.tasks)

    def merge(self, document: dict[str, Any]) -> dict[str, Any]:
        """An ensemble's entry in `results.json`, with the decisions in it."""
        choice = self.found.choice
        return {
            **document,
            "judges": {name: {**entry, **self._of_judge(name)} for name, entry in document["judges"].items()},
            "panel": {**document["panel"], "effective_votes": self.found.effective.votes.document()},
            "policies": [each.replayed.document() for each in choice.tested] if choice else [],
            "recommendation": choice.document() if choice else None,
        }

    def _of_judge(self, name: str) -> dict[str, Any]:
        rates, replacing = self.found.pass_rates, self.found.replacing
        rate = Estimate.undefined("the study does not give both 'positive' and 'truth_sampling'")
        if rates:
            rate = next(each.corrected for each in rates.judges if each.judge.id == name)
        test = (
            next((each.test for each in replacing.candidates if each.judge.id == name), None)
            if replacing
            else None
        )
        alt_test = {"winning_rate": test.winning_rate, "advantage": test.advantage} if test else None
        return {"corrected_rate": rate.document(), "alt_test": alt_test}


def advise(
    criterion: Criterion,
    decision: Decision,
    settings: Settings,
    rulings: Rulings,
    *,
    publish: Publish,
    fleiss: Estimate,
    alpha: Estimate,
    verdict_match: Estimate,
    suspects: Suspects,
) -> Advice:
    """`decision` is the study's own, before rulings."""
    found = find(criterion, decision, verdict_match, settings, rulings, publish, suspects)
    said = opening(found, fleiss, alpha, settings.kappa_bands)
    return Advice(found, said, tuple(left_out(found, criterion.ballots, settings)))
