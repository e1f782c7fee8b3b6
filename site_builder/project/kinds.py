"""Which package loads, evaluates and asks for which kind of study."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from site_builder.records import Request
from site_builder.rubrics import Rubric
from site_builder.studies import drills, ensembles, scorings, suites
from site_builder.studies.summary import Context, StudyResult

Study = ensembles.Ensemble | suites.Study | drills.Drill | scorings.Scoring


def load_study(folder: Path, context: Context, rubrics: Mapping[str, Rubric]) -> Study:
    match folder.parent.name:
        case "ensembles":
            return ensembles.load(folder, context)
        case "suites":
            return suites.load(folder, context, rubrics)
        case "drills":
            return drills.load(folder, context)
        case _:
            return scorings.load(folder, context)


def evaluate_study(study: Study) -> Sequence[StudyResult]:
    """One result, but for an ensemble, which has one for each criterion."""
    match study:
        case ensembles.Ensemble():
            return ensembles.evaluate(study)
        case suites.Study():
            return [suites.evaluate(study)]
        case drills.Drill():
            return [drills.evaluate(study)]
        case scorings.Scoring():
            return [scorings.evaluate(study)]


def requests_of(study: Study) -> Sequence[Request]:
    match study:
        case ensembles.Ensemble():
            return ensembles.requests(study)
        case suites.Study():
            return suites.requests(study)
        case drills.Drill():
            return drills.requests(study)
        case scorings.Scoring():
            return scorings.requests(study)
