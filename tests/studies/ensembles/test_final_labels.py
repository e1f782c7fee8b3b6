import csv

import pytest

from site_builder import build, report
from tests.studies.ensembles.test_consensus import rows

VOTES = """item,truth,a,b,c,d
q1,no,yes,yes,yes,no
q2,,yes,yes,yes,no
q3,,yes,yes,no,no
q4,,no,no,yes,yes
q5,,no,no,no,no
"""
HEADER = ["item", "criterion", "label", "failure_mode", "source", "support"]


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_each_item_has_its_label_source_and_support(result):
    labels = result(VOTES, rulings="item,label\nq3,no\n").final_labels
    assert [(row.item, row.label, row.source, row.support) for row in labels] == [
        ("q1", "no", "truth", 0.25),
        ("q2", "yes", "panel", 0.75),
        ("q3", "no", "ruling", 0.5),
        ("q4", None, "unresolved", None),
        ("q5", "no", "panel", 1),
    ]


def test_a_policy_of_one_judge_is_supported_by_its_vote_alone(result):
    labels = list(result(VOTES, "policy: {rule: single, judges: [d]}").final_labels)
    assert [(row.label, row.support) for row in labels[1:4]] == [("no", 1), ("no", 1), ("yes", 1)]


def test_every_criterion_is_listed_with_its_failure_modes():
    cast = [("facts", "fail", "invented"), ("tone", "pass", "")]
    votes = [
        {"item": item, "judge": judge, "criterion": criterion, "label": label, "failure_mode": mode}
        for item in ("q1", "q2")
        for judge in "abc"
        for criterion, label, mode in cast
    ]
    assert [list(row.values()) for row in report(votes).labels if row["item"] == "q1"] == [
        ["q1", "facts", "fail", "invented", "panel", 1],
        ["q1", "tone", "pass", None, "panel", 1],
    ]


def test_under_dawid_skene_the_support_says_how_often_the_label_is_right():
    truth = {row["item"]: row["truth"] for row in rows(items=2000, labelled=True)}
    labels = report(rows(items=2000), policy="dawid-skene").labels
    right = sum(row["label"] == truth[row["item"]] for row in labels) / 2000
    assert right > 0.93
    assert sum(row["support"] for row in labels) / 2000 == pytest.approx(right, abs=0.025)


def test_report_export_and_the_page_give_the_same_file(judgeboard, write, tmp_path):
    write("votes.csv", VOTES)
    for command in "report votes.csv -o a.csv", "add votes.csv", "export votes -o b.csv":
        assert judgeboard(*command.split()).exit_code == 0
    found = read(tmp_path / "a.csv")
    assert (found[0], found[2], len(found)) == (HEADER, ["q2", "", "yes", "", "panel", "0.75"], 6)
    folder = build(tmp_path).index.parent / "ensembles/votes"
    assert found == read(tmp_path / "b.csv") == read(folder / "final-labels.csv")


def test_the_file_replaces_only_its_own_kind(judgeboard, write, tmp_path):
    votes, other = write("votes.csv", VOTES), write("other.csv", "item,label\nq1,mine\n")
    targets = "labels.csv", "labels.csv", "votes.csv", "other.csv"
    refused = [judgeboard("report", votes, "-o", name).exit_code != 0 for name in targets]
    assert refused == [False, False, True, True]
    assert (votes.read_text("utf-8"), read(other)[1]) == (VOTES, ["q1", "mine"])


def test_a_formula_stays_text_and_a_negative_label_a_number(tmp_path):
    votes = [(item, judge, label) for item, label in (("=A1", "-1"), ("q2", "1")) for judge in "abc"]
    assert read(report(votes).save(tmp_path / "labels.csv"))[1][:3] == ["'=A1", "", "-1"]


def test_a_study_that_publishes_only_figures_keeps_its_labels_private(judgeboard, project, write):
    write("content/ensembles/votes/ensemble.yaml", "title: Votes\npublish: figures")
    assert list(build(project).index.parent.rglob("final-labels*")) == []
    assert "--private" in judgeboard("export", "votes", "-o", "labels.csv").output
    assert not (project / "labels.csv").exists()
    assert judgeboard("export", "votes", "--private", "-o", "labels.csv").exit_code == 0
    assert len(read(project / "labels.csv")) == 6
