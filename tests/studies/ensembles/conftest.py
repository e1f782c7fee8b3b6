import pytest

from site_builder.studies import ensembles
from site_builder.studies.summary import Context
from tests.studies.ensembles.studies import ANY_DOUBT


@pytest.fixture
def context():
    return Context()


@pytest.fixture
def results(write, context):
    """results(votes, settings, rulings) evaluates a study made of these files, a result a criterion."""

    def evaluated(votes, settings="", rulings=None):
        write("study/votes.csv", votes if isinstance(votes, str) else votes.read_bytes())
        if rulings is not None:
            write("study/rulings.csv", rulings)
        settings += f"\naccept: {list(ANY_DOUBT)}"
        folder = write("study/ensemble.yaml", f"title: Study\n{settings}").parent
        return ensembles.evaluate(ensembles.load(folder, context))

    return evaluated


@pytest.fixture
def result(results):
    return lambda *files, **named: results(*files, **named)[0]
