"""The examples of the other shapes on the tables page."""

import json

import pytest

from tests.docs.pages import blocks


@pytest.fixture
def report(judgeboard, write):
    def ensembles(start, *options):
        [example] = [text for text in blocks("formats/tables.md", "csv") if text.startswith(start)]
        assert len(example.splitlines()) == 3
        write("votes.csv", example)
        return json.loads(judgeboard("report", "votes.csv", "--json", *options).stdout)["ensembles"]

    return ensembles


@pytest.mark.parametrize("options", [(), ("--header-pattern", "{judge}_{criterion}")])
def test_judges_by_criteria(report, options):
    found = report("item,rater1_clarity", *options)
    assert {name: list(entry["judges"]) for name, entry in found.items()} == {
        "votes/clarity": ["rater1", "rater2"],
        "votes/tone": ["rater1", "rater2"],
    }


@pytest.mark.parametrize("options", [(), ("--layout", "raters")])
def test_a_row_a_rater(report, options):
    found = report("Timestamp", *options)["votes"]
    assert (found["items"], list(found["judges"])) == (3, ["rater1", "rater2"])
    assert found["pairs"][0]["agreement"]["value"] == pytest.approx(2 / 3, abs=1e-6)


def test_counts(report):
    found = report("item,spam", "--layout", "counts")["votes"]
    assert (found["items"], found["judges"]) == (2, {})
    # 6 of 10 and 3 of 6 pairs agree, and the labels' mean shares are 0.4, 0.225 and 0.375.
    chance = 0.4**2 + 0.225**2 + 0.375**2
    assert found["panel"]["fleiss"]["value"] == pytest.approx((0.55 - chance) / (1 - chance), abs=1e-6)
