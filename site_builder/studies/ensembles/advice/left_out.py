"""The sections that the data cannot support, each with what would unlock it."""

from collections.abc import Iterator
from dataclasses import dataclass

from site_builder.core.phrasing import listed
from site_builder.stats.alt_test import LEAST_ITEMS
from site_builder.studies.ensembles.advice.findings import Findings
from site_builder.studies.ensembles.ballots import Ballots
from site_builder.studies.ensembles.scale import NONE
from site_builder.studies.ensembles.settings import Settings


@dataclass(frozen=True)
class LeftOut:
    """`term` is the section's heading in the methods."""

    section: str
    term: str
    unlock: str


def left_out(found: Findings, ballots: Ballots, settings: Settings) -> Iterator[LeftOut]:
    if found.choice is None or found.panel_size < 2:
        yield LeftOut("Cheaper policies", "policies", _for_policies(found, ballots))
    if found.effective.votes.value is None:
        yield LeftOut("Effective votes", "effective-votes", _for_effective_votes(found, ballots))
    if found.pass_rates is None or found.pass_rates.surest is None:
        yield LeftOut("Corrected pass rate", "corrected-pass-rate", _for_pass_rates(found, ballots, settings))
    if found.replacing is None:
        yield LeftOut("May a model replace a person?", "alternative-annotator-test", _for_replacing(ballots))


def _for_policies(found: Findings, ballots: Ballots) -> str:
    if ballots.scale.continuous:
        return "These scores barely repeat, so they form no majorities; round them to the steps of a scale."
    return "Add a second judge." if found.items else "Record some votes."


def _for_effective_votes(found: Findings, ballots: Ballots) -> str:
    if found.panel_size < 2:
        return "Add a second judge."
    if not ballots.has_truth:
        return "Give some items a true label, so that the judges' errors can be compared."
    step = "Round the scores to a scale" if ballots.scale.continuous else "Label more items"
    return f"{step}: {found.effective.votes.reason}."


def _for_pass_rates(found: Findings, ballots: Ballots, settings: Settings) -> str:
    steps = []
    if not ballots.has_truth:
        steps.append("give some of the items a true label")
    elif not (ballots.truth == NONE).any():
        steps.append("add judged items that have no true label")
    if settings.positive is None or ballots.scale.find_verdict(settings.positive) is None:
        steps.append("name the passing label in “positive”")
    if settings.truth_sampling is None:
        steps.append("say in “truth_sampling” how the labelled items were picked")
    if found.pass_rates and not steps:
        return f"Label more items: {found.pass_rates.judges[0].corrected.reason}."
    sentence = listed(steps)
    return f"{sentence[0].upper()}{sentence[1:]}."


def _for_replacing(ballots: Ballots) -> str:
    if len(ballots.humans) < 2:
        return f"Name in “humans” two or more people who each judged {LEAST_ITEMS} of the items."
    if len(ballots.humans) == len(ballots.judges):
        return "Add a model's votes on the items that the people judged."
    return f"Have two people each judge {LEAST_ITEMS} items that a model and another person also judged."
