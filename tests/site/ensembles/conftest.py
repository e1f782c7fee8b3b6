import pytest

from site_builder.commands.build import build


@pytest.fixture
def built(write, tmp_path):
    """built(votes, settings) builds a project of one ensemble, and returns the folder of its pages."""

    def build_study(votes=None, settings="", rulings=None, **options):
        write("content/site.yaml", "title: Board")
        if votes is not None:
            write("content/ensembles/study/votes.csv", votes.encode())
            write("content/ensembles/study/ensemble.yaml", f"title: Study\n{settings}")
        if rulings is not None:
            write("content/ensembles/study/rulings.csv", rulings.encode())
        return build(tmp_path, **options).index.parent / "ensembles" / "study"

    return build_study
