"""Columns that are no judges: outcomes, truths, ids, flags of failure and repeats. And paths into JSON."""

import json

import pytest

from tests.tables.layout.sheets import IDS, by_columns, sheet, truth_of, votes_on
from tests.tables.reading import VOTES

LABELS = ["pass", "fail"]
TRUTH = truth_of(LABELS, 0)
PAIR = {"item": IDS, "a": votes_on(TRUTH, LABELS, 1), "b": votes_on(TRUTH, LABELS, 2)}


def long(*header, more=lambda row: ()):
    return sheet(header, *((*key, label, *more(row)) for row, (key, label) in enumerate(VOTES.items())))


@pytest.mark.parametrize(
    "header",
    ["final_label", "Final", "label (adjudicated)", "resolved code", "label_maj", "reconciledRating"],
)
def test_an_outcome_is_no_judge_unless_named(read, header):
    text = by_columns({**PAIR, header: TRUTH})
    assert (read(text).judges, read(text).truth) == (("a", "b"), {})
    assert header in read(text).said
    assert header in read(text, judges=["a", header]).judges
    assert len(read(text, truth=header).truth) == 40


def test_final_may_be_a_judges_own_word(read):
    assert len(read(by_columns({**PAIR, "gpt_final": TRUTH})).judges) == 3
    assert read(long("item", "judge", "final_label")).votes == VOTES


@pytest.mark.parametrize("header", ["label_gold", "human_label", "Expert label", "human score"])
def test_more_names_of_the_truth(read, header):
    text = by_columns({**PAIR, header: TRUTH})
    assert (read(text).judges, len(read(text).truth)) == (("a", "b"), 40)
    assert not read(text, humans=[header]).truth


@pytest.mark.parametrize("other", ["expert_label", "human_label_2", "gold"])
def test_a_human_label_that_is_not_alone_is_a_judge(read, other):
    assert "human_label" in read(by_columns({**PAIR, "human_label": TRUTH, other: TRUTH})).judges


def test_a_human_label_may_hold_a_long_tables_votes(read):
    assert read(long("item", "annotator", "human_label")).votes == VOTES


@pytest.mark.parametrize("judge", ["participant", "Respondent ID", "WorkerId", "coder"])
def test_who_is_a_judge(read, judge):
    assert read(long("essay", judge, "grade")).votes == VOTES


def test_participants_may_be_the_ones_rated(read):
    assert read(long("participant_id", "rater", "score")).votes == VOTES
    assert read(by_columns({"participant_id": IDS, "a": TRUTH, "b": TRUTH})).table.items == tuple(IDS)


def test_an_id_with_one_value_is_no_item(read):
    assert read(long("HITId", "WorkerId", "Answer.ok", "HITTypeId", more=lambda row: ["T"])).votes == VOTES
    prodigy = long(
        "_task_hash", "_annotator_id", "answer", "label", "_view_id", more=lambda row: ["OK", "text"]
    )
    assert read(prodigy).votes == VOTES
    assert read(
        by_columns({"batch_id": [7] * 40, "doc_id": IDS, "a": TRUTH, "b": TRUTH})
    ).table.items == tuple(IDS)
    assert read("item,judge,label\n1,a,pass\n1,b,fail\n").table.items == ("1",)


@pytest.mark.parametrize(
    ("header", "on", "off"),
    [
        ("judge_failed", "TRUE", "FALSE"),
        ("error", "Timeout", ""),
        ("parse_error", 1, 0.0),
        ("Exception", "429", "None"),
    ],
)
def test_a_flag_fails_the_vote_whatever_its_label(read, header, on, off):
    found = read(long("item", "judge", "label", header, more=lambda row: [on if row == 2 else off]))
    assert found.votes == {**VOTES, ("2", "a"): None}
    assert "1 vote flagged as failed" in found.account


def test_any_column_can_be_named_as_the_flag(read):
    text = long("item", "judge", "label", "broke", more=lambda row: ["x" * (row == 0)])
    assert read(text, columns={"failed": "broke"}).votes == {**VOTES, ("1", "a"): None}


def test_a_judges_own_flag_in_a_wide_table(read):
    text = "item,a_score,a_parse_error,b,b_failed\n1,0,true,1,0\n2,,true,0,0\n3,1,false,0,1\n4,0,false,,0\n"
    failed = dict.fromkeys([("1", "a_score"), ("2", "a_score"), ("3", "b")])
    assert read(text).votes == {
        ("1", "b"): "1",
        ("2", "b"): "0",
        ("3", "a_score"): "1",
        ("4", "a_score"): "0",
        **failed,
    }


def test_an_error_that_the_judge_found_is_no_failure_of_the_judge(read):
    said = list(VOTES.values())
    text = long("item", "judge", "label", "error", more=lambda row: ["wrong year" * (said[row] == "fail")])
    assert read(text).votes == VOTES
    assert "--failed-column" in read(text).said
    assert list(read(text, columns={"failed": "error"}).votes.values()).count(None) == 3


def test_judges_may_be_asked_whether_there_is_an_error(read):
    assert read("item,a_error,b_error\n1,yes,yes\n2,no,yes\n3,no,no\n").judges == ("a_error", "b_error")


def test_repeated_headers_matter_only_in_use(read, refusal):
    text = "item,a,notes,b,notes\n1,pass,,pass,ok\n2,fail,hm,pass,\n3,fail,,fail,\n"
    assert read(text).votes == VOTES
    assert "columns 3 and 5" in read(text).said
    assert "columns 2 and 4" in refusal("item,a,b,A\n1,,pass,pass\n2,,fail,pass\n")
    assert "columns 3 and 4" in refusal(long("item", "judge", "label", "Label", more=lambda row: ["pass"]))


def lines(more):
    return {
        "v.jsonl": "\n".join(json.dumps({"item": i, "judge": j, **more(v)}) for (i, j), v in VOTES.items())
    }


def test_keys_that_differ_by_case_matter_only_in_use(read):
    assert read(lines(lambda label: {"label": label, "meta": {"url": "x", "URL": "y"}})).votes == VOTES


@pytest.mark.parametrize("path", ["out.calls.1.decision", "out.calls[1].decision", "out.calls.-1.Decision"])
def test_a_path_enters_a_list(read, path):
    files = lines(lambda label: {"out": {"calls": [{"decision": "x"}, {"decision": label}]}})
    assert read(files, columns={"label": path}).votes == VOTES


def test_a_path_that_ends_early_is_a_failed_vote_and_one_that_never_fits_is_refused(read, refusal):
    files = lines(lambda label: {"calls": [[label]] if label == "pass" else [None]})
    assert set(read(files, columns={"label": "calls.0.0"}).votes.values()) == {"pass", None}
    assert "no column 'calls.3'" in refusal(files, columns={"label": "calls.3"})


def test_a_column_called_failed_may_hold_the_labels(read):
    assert read(long("item", "judge", "failed")).votes == VOTES


def test_an_error_beside_many_labels_gets_a_warning(read):
    text = long("item", "judge", "label", "error", more=lambda row: ["typo" * (row % 2)])
    assert "--rationale-column" in read(text).said
    assert read(text, columns={"rationale": "error"}).votes == VOTES


def test_a_prefixed_flag_fails_its_row_in_a_long_table(read):
    found = read("item,judge,label,gpt_parse_error\nq1,a,0,1\nq1,b,3,0\nq2,a,0,0\nq2,b,1,0\n")
    assert found.votes == {("q1", "a"): None, ("q1", "b"): "3", ("q2", "a"): "0", ("q2", "b"): "1"}


def test_marks_against_the_truth_are_no_judges(read):
    rows = "q1,1,1,0,1,0\nq2,0,0,0,1,1\nq3,0,1,0,0,1\n"
    assert read("item,gold,a,b,a_correct,b_is_correct\n" + rows).judges == ("a", "b")
