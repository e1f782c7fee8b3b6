import pytest

from site_builder.auditors import load_auditors
from site_builder.core.problems import Problems
from site_builder.rubrics import load_rubrics
from site_builder.studies import suites
from site_builder.studies.summary import Context


@pytest.fixture(scope="session")
def studies(example):
    """The example's suites, by id."""
    problems = Problems()
    context = Context(load_auditors(example / "auditors.yaml", problems), problems)
    rubrics = load_rubrics(example / "rubrics", problems)
    loaded = {path.name: suites.load(path, context, rubrics) for path in (example / "suites").glob("[!.]*")}
    problems.raise_errors(strict=True)
    return loaded
