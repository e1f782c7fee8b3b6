import pytest

from site_builder.auditors import Auditor, Auditors
from site_builder.core.problems import Problems
from site_builder.studies.privacy import (
    names_hidden_auditor,
    numbered_ids,
    public_value,
    without_hidden_names,
)
from site_builder.studies.summary import Context
from site_builder.tables import TableOptions, grid_of_data, read_votes

HIDDEN = Auditor(anonymous=True)
AUDITORS = Auditors({"ana": HIDDEN, "rater-1": HIDDEN, "b": HIDDEN, "評者甲": HIDDEN, "open": Auditor()})


@pytest.mark.parametrize(
    "header",
    [
        "Ana",
        "ana_notes",
        "Notes (ANA)",
        "AnaConfidence",
        "ananotes",
        "ana2",
        "Rater 1 time",
        "b_notes",
        "評者甲のメモ",
    ],
)
def test_a_header_that_names_an_anonymous_auditor(header):
    assert names_hidden_auditor(header, AUDITORS)


@pytest.mark.parametrize("header", ["analysis", "banana", "rater-12", "response_b", "open_notes", "question"])
def test_a_header_that_does_not(header):
    assert not names_hidden_auditor(header, AUDITORS)


def test_a_cell_is_replaced_only_if_it_is_a_whole_name():
    assert public_value("ANA", AUDITORS) == AUDITORS.identity("ana").id
    assert [public_value(cell, AUDITORS) for cell in ("B", "banana", "open")] == ["B", "banana", "open"]


@pytest.mark.parametrize(
    ("ids", "headers"),
    [
        (["q1", "Name the longest river"], ["item"]),
        (["2+2?", "3+3?"], []),
        (["日本で一番長い川", "川"], ["id"]),
        (["cat", "dog"], ["term"]),
        (["7 * 8", "6 * 9"], ["question"]),
        (["cat / m1", "dog / m1"], ["prompt", "model"]),
    ],
)
def test_ids_that_are_text_are_numbered(ids, headers):
    assert numbered_ids(ids, headers) == dict(zip(ids, ["item-1", "item-2"], strict=True))


@pytest.mark.parametrize(
    ("ids", "headers"),
    [
        (["refund-policy", "Case 12 b"], ["item"]),
        (["alpha", "beta"], ["Conversation ID"]),
        (["Q1", "Q2"], ["question"]),
        (["q1 / large", "q1 / small"], ["id", "model"]),
        (["1", "2"], []),
    ],
)
def test_other_ids_are_kept(ids, headers):
    assert numbered_ids(ids, headers) == {}


def test_no_numbered_id_is_another_items_own():
    numbered = numbered_ids(["Is it right?", "item-1"], [])
    assert numbered.keys().isdisjoint(numbered.values())


def test_a_name_inside_item_text_or_a_rationale_is_blanked():
    columns = {
        "item": ["q1", "q1"],
        "judge": ["ana", "open"],
        "label": ["x", "y"],
        "rationale": ["Plainly so.", "Unlike Ana, I say no."],
        "question": ["Flagged by ana: a banana?"] * 2,
    }
    table = read_votes([grid_of_data(columns, "votes", Problems())], TableOptions(), Problems())
    shown = without_hidden_names(table, Context(auditors=AUDITORS))
    assert (shown.rationale[0], shown.rationale[1]) == ("Plainly so.", "Unlike [name], I say no.")
    assert shown.text_of(0) == {"question": "Flagged by [name]: a banana?"}
