import json

import pytest

from site_builder.site.scorings.verdict import verdict
from tests.studies.scorings.made_up import THIRD, result_of, rows, write_scoring


@pytest.mark.parametrize(
    ("lines", "step"),
    [
        (rows("a", [1, 1, None]) + rows("b", [0, 0, 9]), "Fill the gaps"),
        (rows("b", [0, 0, 9]), "Record the tie-breaks"),
        (rows("c", [3, 6, 6], third=[0]), "Read the close calls"),
        (rows("d", [6, 6, 6]), "Check the leaders"),
    ],
)
def test_the_next_step_is_the_most_urgent(write, lines, step):
    _, accuracy, following = verdict(result_of(write_scoring(write, lines, tie_break=THIRD)))
    assert (accuracy.status, following.status) == ("Not measured", step)


@pytest.mark.parametrize(
    ("promoted", "deserving", "tone"), [(10, 10, "good"), (20, 18, "warn"), (0, 18, "bad")]
)
def test_accuracy_is_held_against_deciding_every_candidate_alike(write, promoted, deserving, tone):
    lines = [line for n in range(20) for line in rows(f"c{n}", [9 if n < promoted else 1] * 3)]
    truths = [{"id": f"c{n}", "truth": "promoted" if n < deserving else "killed"} for n in range(20)]
    write("content/scorings/s/items.jsonl", "\n".join(map(json.dumps, truths)))
    assert verdict(result_of(write_scoring(write, lines)))[1].tone == tone
