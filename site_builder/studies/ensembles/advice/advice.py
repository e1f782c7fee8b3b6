"""The advice on one criterion, as values and as sentences."""

from __future__ import annotations

from dataclasses import dataclass

from site_builder.studies.ensembles.advice.findings import Findings
from site_builder.studies.ensembles.advice.next_step import Step, next_steps
from site_builder.studies.ensembles.advice.omitted import OmittedSection, omitted_sections
from site_builder.studies.ensembles.advice.wording import opening
from site_builder.studies.ensembles.settings import Settings
from site_builder.studies.ensembles.votes import Votes


@dataclass(frozen=True)
class Advice:
    """`opening` holds the page's first sentences, which are worded from `findings` and `next_steps`."""

    findings: Findings
    next_steps: tuple[Step, ...]
    opening: tuple[str, ...]
    omitted: tuple[OmittedSection, ...]

    @property
    def conclusion(self) -> str:
        """The first two sentences, for the study's summary."""
        return " ".join(self.opening[:2])


def advise(findings: Findings, votes: Votes, settings: Settings) -> Advice:
    """Decide the next steps, and word the advice."""
    steps = next_steps(findings)
    sentences = opening(findings, steps, settings.kappa_bands)
    return Advice(findings, steps, sentences, tuple(omitted_sections(findings, votes, settings)))
