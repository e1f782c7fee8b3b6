import pytest

from site_builder.core.problems import ContentError
from tests.studies.scorings.made_up import by_id, result_of, rows, write_scoring

# "hollow" has the best total and a median of 0 on b. The judges of "split" are 2 apart on b, on average.
LINES = [
    *rows("hollow", [10, 10, 10]),
    *rows("hollow", [0, 0, 1], criterion="b"),
    *rows("split", [4, 4, 4]),
    *rows("split", [4, 5, 4], [2, 2, 3], criterion="b"),
    *rows("sound", [3, 3, 3]),
    *rows("sound", [3, 3, 3], criterion="b"),
    *rows("weak", [1, 1, 1]),
    *rows("weak", [1, 1, 1], criterion="b"),
]


def scoring(write, lines=LINES, **settings):
    return write_scoring(write, lines, criteria=["a", "b"], **settings)


def test_the_lists_have_an_entry_for_each_criterion(write):
    found = by_id(scoring(write))
    assert (found["hollow"].medians, found["split"].medians) == ([10, 0], [4, 3.5])
    assert found["split"].mean_spreads == [0, 2]
    assert found["hollow"].vetoed is None


@pytest.mark.parametrize(
    ("settings", "promoted"),
    [
        ({"kill_if": "min(medians) == 0"}, [False, True, True, False]),
        ({"kill_if": "max(mean_spreads) >= 2"}, [True, False, True, False]),
        ({"kill_if": "min(medians) == 0", "floor": None}, [False, True, True, True]),
        ({"kill_if": "1 / iqr > 100"}, [True, True, None, False]),
    ],
)
def test_the_rule_kills_whatever_the_composite(write, settings, promoted):
    assert [candidate.promoted for candidate in by_id(scoring(write, **settings)).values()] == promoted


def test_a_candidate_that_lacks_a_score_is_not_decided(write):
    found = by_id(scoring(write, LINES[1:], kill_if="min(medians) == 0"))["hollow"]
    assert (found.promoted, found.vetoed) == (None, None)


def test_a_killed_candidate_is_not_called_the_leader(write):
    conclusion = result_of(scoring(write, kill_if="min(medians) == 0")).summary.conclusion
    assert "split leads" in conclusion
    assert "kills 1 candidate" in conclusion


@pytest.mark.parametrize(
    ("rule", "message"),
    [("min(median_s) == 0", "'medians'"), ("medians < 1", "not a number"), ("1 > 0", "no figure")],
)
def test_a_faulty_rule_is_one_error(write, rule, message):
    with pytest.raises(ContentError, match=rf"scoring.yaml:\d+: .*{message}") as caught:
        by_id(scoring(write, kill_if=rule))
    assert len(caught.value.problems) == 1
