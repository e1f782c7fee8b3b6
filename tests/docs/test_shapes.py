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


def test_columns_that_are_no_votes(report):
    judges = report("id,rater1")["votes"]["judges"]
    assert {name: judge["match"]["n"] for name, judge in judges.items()} == {"rater1": 2, "rater2": 2}


def test_ids(report):
    found = report("HITTypeId")["votes"]
    assert (found["items"], list(found["judges"])) == (1, ["W1", "W2"])


def test_a_flag_of_failure(report):
    judges = report("item,judge,score")["votes"]["judges"]
    assert {name: judge["failed"] for name, judge in judges.items()} == {"gpt": 1, "claude": 0}


def test_dates(report):
    history = report("item,judge,label,day", "--date-column", "day")["votes"]["history"]
    assert [point["date"] for point in history] == ["2026-09-01", "2026-10-01"]


def test_nested_json(judgeboard, write):
    write("votes.jsonl", blocks("formats/tables.md", "json")[0])
    done = judgeboard("report", "votes.jsonl", "--json", "--label-column", "judgments.0.decision")
    assert json.loads(done.stdout)["ensembles"]["votes"]["pairs"][0]["agreement"]["value"] == 0
