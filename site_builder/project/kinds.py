"""The table of the kinds of study. A new kind is registered here and nowhere else."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, Protocol

from site_builder.records import Request
from site_builder.rubrics import Rubric
from site_builder.studies import drills, ensembles, scorings, suites
from site_builder.studies.summary import Context, StudyResult


class Study(Protocol):
    """A loaded study of any kind."""

    @property
    def budget_usd(self) -> Decimal | None: ...


@dataclass(frozen=True)
class Kind:
    """A kind of study: its title, and the functions that load it, evaluate it and list its requests.

    `evaluate` returns a list, since an ensemble has a result for each criterion.
    """

    title: str
    load: Callable[[Path, Context, Mapping[str, Rubric]], Study]
    evaluate: Callable[[Any], Sequence[StudyResult]]
    requests: Callable[[Any], Sequence[Request]]


# The key names the kind's folder in `content/`, its section of `results.json`, and its package in `site`.
# The site lists the kinds in this order.
KINDS = {
    "ensembles": Kind(
        "Ensemble baseline",
        lambda folder, context, _: ensembles.load(folder, context),
        ensembles.evaluate,
        ensembles.requests,
    ),
    "suites": Kind("Conformance suite", suites.load, lambda study: [suites.evaluate(study)], suites.requests),
    "drills": Kind(
        "Calibration drill",
        lambda folder, context, _: drills.load(folder, context),
        lambda study: [drills.evaluate(study)],
        drills.requests,
    ),
    "scorings": Kind(
        "Repeated scoring",
        lambda folder, context, _: scorings.load(folder, context),
        lambda study: [scorings.evaluate(study)],
        scorings.requests,
    ),
}


def kind_of(key: str) -> Kind:
    """The kind of the study with this key, such as `ensembles/baseline`."""
    return KINDS[key.partition("/")[0]]
