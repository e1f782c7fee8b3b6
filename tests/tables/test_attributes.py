"""The cluster of an item and the confidence of a vote, from each kind of source."""

import math

import pytest

from site_builder.core.problems import ContentError, Location
from site_builder.tables import Given, Item, Vote
from tests.tables.reading import Read

WIDE = "item,{},a,b\n1,1,1,2\n2,1,2,2\n3,2,1,1\n4,,2,1\n"
LONG = "item,judge,label,{}\n1,a,yes,{}\n1,b,no,{}\n2,a,no,{}\n2,b,no,{}\n"


def clusters(found):
    return found.table.attributes["cluster"].cells()


def confidences(found):
    return [None if math.isnan(value) else value for value in found.table.confidence.tolist()]


@pytest.mark.parametrize(
    ("header", "columns"), [("cluster", {}), ("Cluster ID", {}), ("doc", {"cluster": "doc"})]
)
def test_a_cluster_column_is_no_judge_and_stays_item_text(read, header, columns):
    found = read(WIDE.format(header), columns=columns)
    assert (found.judges, clusters(found)) == (("a", "b"), ["1", "1", "2", ""])
    assert found.table.text_of(2) == {header: "2"}


def test_a_cluster_may_be_part_of_the_id(read):
    text = "q,system,a,b\nx,s,yes,no\nx,t,no,no\ny,s,yes,yes\n"
    assert clusters(read(text, columns={"item": ["q", "system"], "cluster": "q"})) == ["x", "x", "y"]


def test_rows_with_only_a_cluster_are_numbered(read):
    found = read("question_id,a,b\nx,yes,no\nx,no,no\ny,yes,yes\n", columns={"cluster": "question_id"})
    assert (found.table.items, clusters(found)) == (("1", "2", "3"), ["x", "x", "y"])


def test_clusters_come_from_a_joined_file(read):
    files = {"v.csv": "item,a,b\n1,1,2\n2,2,2\n3,1,1\n", "i.csv": "item,doc\n3,2\n2,1\n1,1\n"}
    found = read(files, columns={"cluster": "doc"})
    assert (found.judges, clusters(found)) == (("a", "b"), ["1", "1", "2"])


def test_a_column_that_varies_within_an_item_is_a_cluster_only_if_named(read, refusal):
    text = LONG.format("cluster", "eu", "us", "eu", "eu")
    assert clusters(read(text)) == ["", ""]
    assert "votes.csv:3" in refusal(text, columns={"cluster": "cluster"})


def test_clusters_come_from_the_fields_of_items():
    at = Location("items.jsonl", 1)
    items = [Item(at, name, text={"Cluster": "c", "doc": name}) for name in "xy"]
    given = Given([Vote(at, name, "a", "yes") for name in "xy"], items)
    assert clusters(Read(given)) == ["c", "c"]
    assert clusters(Read(given, columns={"cluster": "doc"})) == ["x", "y"]
    with pytest.raises(ContentError, match=r"no column 'docs'.*--cluster-column"):
        Read(given, columns={"cluster": "docs"})


@pytest.mark.parametrize(
    "cells", [("0.9", "1", "", ".05"), ("90", "100", "NA", "5"), ("90%", "100 %", "n/a", '"0,05"')]
)
def test_confidence_is_a_probability(read, cells):
    assert confidences(read(LONG.format("confidence", *cells))) == [0.9, 1, None, 0.05]


@pytest.mark.parametrize("cells", [("high", "low", "low", "low"), "5341", ("0.9", "0.8", "80", "0.7")])
def test_other_confidences_are_left_out_unless_named(read, refusal, cells):
    text = LONG.format("confidence", *cells)
    assert confidences(read(text)) == [None] * 4
    assert "from 0 to 1" in refusal(text, columns={"confidence": "confidence"})


def test_a_wide_table_has_a_confidence_for_each_judge(read):
    found = read("item,a,a_confidence,b,b_confidence\n1,yes,0.5,no,high\n2,no,0.7,yes,low\n")
    assert (found.judges, confidences(found)) == (("a", "b"), [0.5, 0.7, None, None])
