"""The advice on one criterion, as values and as sentences."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from site_builder.studies.ensembles.advice.choice import Choice
from site_builder.studies.ensembles.advice.findings import Findings
from site_builder.studies.ensembles.advice.next_step import Step, next_steps
from site_builder.studies.ensembles.advice.omitted import OmittedSection, omitted_sections
from site_builder.studies.ensembles.advice.verdict import NO_ADVICE, Verdict, verdict_of
from site_builder.studies.ensembles.advice.wording import opening
from site_builder.studies.ensembles.bias import wording as of_biases
from site_builder.studies.ensembles.bias.terms import Biases
from site_builder.studies.ensembles.settings import Settings
from site_builder.studies.ensembles.systems import wording as of_systems
from site_builder.studies.ensembles.systems.ranking import SystemRanking
from site_builder.studies.ensembles.votes import Votes


@dataclass(frozen=True)
class Withheld:
    """A reason to give no advice, such as a doubt about the data, and the text that is shown instead."""

    reason: str
    sentences: tuple[str, ...]
    verdict: Verdict = NO_ADVICE


@dataclass(frozen=True)
class Advice:
    """The advice on one criterion: `findings` and `next_steps` as values, and the text made from them.

    `opening` is that text as sentences, and `verdict` as three lines. `systems` are the sentences that say
    which system wins, and whether a single judge's votes would give the same ranking.
    """

    findings: Findings
    next_steps: tuple[Step, ...]
    opening: tuple[str, ...]
    verdict: Verdict
    omitted: tuple[OmittedSection, ...]
    withheld: Withheld | None = None
    systems: tuple[str, ...] = ()

    @property
    def conclusion(self) -> str:
        """The opening sentences as one paragraph, for both the terminal and the page."""
        return " ".join(self.opening)

    @property
    def choice(self) -> Choice | None:
        """The choice of policy, unless advice is withheld."""
        return None if self.withheld else self.findings.choice

    def document(self) -> dict[str, Any]:
        """The advice's keys in `results.json`."""
        compared, choice = self.findings.choice, self.choice
        return {
            "policies": [each.replayed.document() for each in compared.tested] if compared else [],
            "recommendation": choice.document() if choice else None,
            "no_recommendation": self.withheld.reason
            if self.withheld
            else choice.no_pick
            if choice
            else "no_votes",
        }


def advise(
    findings: Findings,
    votes: Votes,
    settings: Settings,
    withheld: Withheld | None = None,
    ranking: SystemRanking | None = None,
    biases: Biases | None = None,
) -> Advice:
    """Decide the next steps and write the advice. If `withheld` is given, its text replaces the advice."""
    if withheld:
        return Advice(findings, (), withheld.sentences, withheld.verdict, (), withheld)
    steps = next_steps(findings)
    *found, step = opening(findings, steps, settings.kappa_bands)
    pick = findings.choice.pick if findings.choice else None
    systems = of_systems.sentences(ranking, pick.policy.members if pick else ()) if ranking else ()
    named = biases.named((pick.policy if pick else findings.in_use).members) if biases else []
    bias = [of_biases.sentence(named, biases)] if biases and named else []
    omitted = tuple(omitted_sections(findings, votes, settings))
    verdict = verdict_of(findings, steps, settings.kappa_bands, named)
    return Advice(findings, steps, (*found, *systems, *bias, step), verdict, omitted, systems=systems)
