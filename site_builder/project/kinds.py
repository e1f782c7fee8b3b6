"""Which package loads, evaluates and asks for which kind of study."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from site_builder import conformance, drills, ensembles, scoring
from site_builder.records import Request
from site_builder.rubrics import Rubric
from site_builder.studies import Context, StudyResult

Study = ensembles.Ensemble | conformance.Study | drills.Drill | scoring.Scoring


def load_study(folder: Path, context: Context, rubrics: Mapping[str, Rubric]) -> Study:
    match folder.parent.name:
        case "ensembles":
            return ensembles.load(folder, context)
        case "suites":
            return conformance.load(folder, context, rubrics)
        case "drills":
            return drills.load(folder, context)
        case _:
            return scoring.load(folder, context)


def evaluate_study(study: Study) -> Sequence[StudyResult]:
    """One result, but for an ensemble, which has one for each criterion."""
    match study:
        case ensembles.Ensemble():
            return ensembles.evaluate(study)
        case conformance.Study():
            return [conformance.evaluate(study)]
        case drills.Drill():
            return [drills.evaluate(study)]
        case scoring.Scoring():
            return [scoring.evaluate(study)]


def requests_of(study: Study) -> Sequence[Request]:
    match study:
        case ensembles.Ensemble():
            return ensembles.requests(study)
        case conformance.Study():
            return conformance.requests(study)
        case drills.Drill():
            return drills.requests(study)
        case scoring.Scoring():
            return scoring.requests(study)
