"""The sections of advice that are left out for lack of data, and what the user can do to get each."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from site_builder.core.phrasing import listed
from site_builder.stats.alt_test import MIN_ITEMS
from site_builder.studies.ensembles.advice.findings import Findings
from site_builder.studies.ensembles.settings import Settings
from site_builder.studies.ensembles.votes import NONE, Votes


@dataclass(frozen=True)
class OmittedSection:
    """A section left out for lack of data: its title, its anchor on the methods page, and the remedy."""

    section: str
    term: str
    remedy: str


def omitted_sections(findings: Findings, votes: Votes, settings: Settings) -> Iterator[OmittedSection]:
    if findings.choice is None or findings.panel_size < 2:
        yield OmittedSection(
            "Cheaper policies", "policies", "Add a second judge." if findings.items else "Record some votes."
        )
    if findings.effective_votes.value is None:
        yield OmittedSection("Effective votes", "effective-votes", _for_effective_votes(findings, votes))
    if findings.pass_rates is None or findings.pass_rates.most_precise is None:
        yield OmittedSection(
            "Corrected pass rate", "corrected-pass-rate", _for_pass_rates(findings, votes, settings)
        )
    if findings.alt_tests is None:
        yield OmittedSection(
            "May a model replace a person?", "alternative-annotator-test", _for_alt_tests(votes)
        )


def _for_effective_votes(findings: Findings, votes: Votes) -> str:
    if findings.panel_size < 2:
        return "Add a second judge."
    if not votes.has_truth:
        return "Give some items a true label, so that the judges' errors can be compared."
    step = "Round the scores to a scale" if votes.scale.continuous else "Label more items"
    return f"{step}: {findings.effective_votes.reason}."


def _for_pass_rates(findings: Findings, votes: Votes, settings: Settings) -> str:
    steps = []
    if not votes.has_truth:
        steps.append("label a sample with “judgeboard label”")
    elif not (votes.truth == NONE).any():
        steps.append("add judged items that have no true label")
    if settings.positive is None or votes.scale.find_verdict(settings.positive) is None:
        steps.append("name the passing label in “positive”")
    # A sample that `label` draws is known to be random.
    if settings.truth_sampling is None and votes.has_truth and findings.pass_rates is None:
        steps.append("say in “truth_sampling” how the labelled items were picked")
    if findings.pass_rates and not steps:
        return f"Label more items: {findings.pass_rates.judges[0].corrected.reason}."
    sentence = listed(steps)
    return f"{sentence[0].upper()}{sentence[1:]}."


def _for_alt_tests(votes: Votes) -> str:
    if len(votes.humans) < 2:
        return f"Name in “humans” two or more people who each judged {MIN_ITEMS} of the items."
    if len(votes.humans) == len(votes.judges):
        return "Add a model's votes on the items that the people judged."
    return f"Have two people each judge {MIN_ITEMS} items that a model and another person also judged."
