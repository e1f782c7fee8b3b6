import pytest

from site_builder.site.drills.verdict import verdict
from site_builder.studies.drills import evaluate
from tests.studies.drills.sample import bare, candidate, keyed, load, sheet


@pytest.mark.parametrize(
    ("drill", "attempts", "said"),
    [
        (keyed(), {}, ["No attempt yet", "Yes", "Hand out the worksheet"]),
        (keyed(), {"a": sheet()}, ["All passed", "Yes", "Nothing to go over"]),
        (
            keyed(),
            {"a": sheet(), "b": sheet(copy=None)},
            ["Some passed", "Yes", "Go over the convergence trap first"],
        ),
        (bare(candidate("first", blend=49)), {}, ["No attempt yet", "No", "Mend the key"]),
    ],
)
def test_the_verdict(tmp_path, drill, attempts, said):
    assert [line.status for line in verdict(evaluate(load(tmp_path, drill, **attempts)))] == said
