import pytest

from site_builder.core.problems import ContentError, Location
from site_builder.tables import Given, Item, Vote
from tests.tables.reading import LONG, VOTES, WIDE, Read

TRUTH = {"1": "pass", "2": "fail"}


@pytest.mark.parametrize(
    "files",
    [
        {"v.csv": LONG + "1,Gold,pass\n2,gold,fail\n3,gold,\n"},
        {"v.csv": "item,a,b,Ground Truth\n1,pass,pass,pass\n2,fail,pass,fail\n3,fail,fail,\n"},
        {"v.csv": LONG, "key.csv": "id,reference\n2,FAIL\n1,pass\n"},
        {"v.csv": WIDE, "truth.csv": "item,label\n1,pass\n2,fail\n"},
        {
            "a.csv": "id,label\n1,pass\n2,fail\n3,fail\n",
            "b.csv": "id,verdict\n3,fail\n2,pass\n1,pass\n",
            "t.csv": "id,gold\n1,pass\n2,fail\n",
        },
    ],
)
def test_the_truth_is_found_wherever_it_stands(read, files):
    found = read(files)
    assert (found.votes, found.truth, found.said) == (VOTES, TRUTH, "")


def test_a_named_judge_is_the_truth_by_its_first_run(read, refusal):
    found = read("item,judge,run,label\n1,a,,p\n1,b,2,p\n1,b,1,f\n", truth="B")
    assert (found.judges, found.truth) == (("a",), {"1": "f"})
    assert "did you mean 'a'?" in refusal(LONG, truth="aa")


def test_a_truth_in_other_labels_is_not_used_in_silence(read):
    found = read("item,a,b,gold\n1,pass,pass,1\n2,fail,pass,0\n")
    assert (found.truth, found.judges) == ({}, ("a", "b"))
    assert "warning: 'gold' does not share the judges' labels" in found.said


def test_a_truth_may_hold_a_label_that_no_judge_gives(read):
    assert read("item,a,b,gold\n1,p,p,f\n2,p,p,f\n3,p,p,p\n").truth["1"] == "f"


def test_a_numeric_reference_answer_is_no_truth(read):
    assert read("item,reference,a,b\nq1,4,5,4\nq2,8,1,2\nq3,9,3,3\nq4,2,5,5\n").truth == {}


def test_two_truths_that_differ_are_refused(refusal):
    assert "--truth" in refusal("item,a,gold,truth\n1,p,p,f\n2,f,f,f\n")
    said = refusal("item,judge,label,gold\n1,a,p,p\n1,b,f,f\n")
    assert "votes.csv:3" in said
    assert "votes.csv:2" in said


def test_a_truth_without_a_criterion_goes_to_the_one_with_its_labels(read, refusal):
    votes = "item,judge,criterion,label\n1,a,tone,4\n1,a,verdict,pass\n"
    assert read({"v.csv": votes, "t.csv": "item,gold\n1,pass\n"}).truth == {("1", "verdict"): "pass"}
    assert "names no criterion" in refusal(
        {"v.csv": votes.replace("4", "fail"), "t.csv": "item,gold\n1,pass\n"}
    )


def test_judges_narrow_the_table_before_the_scale_is_inferred(read):
    text = "item,judge,label\n1,m,2.5\n1,h,1\n1,x,2\n1,a,3\n1,b,1\n1,gold,2\n"
    found = read(text, judges=["B", "a"], humans=["h"], keep=["x", "absent"])
    assert (found.judges, found.truth, found.scale.level) == (("B", "a", "h", "x"), {"1": "2"}, "ordinal")


def test_an_unknown_judge_is_refused_unless_awaited(read, refusal):
    assert "'c', who is named in 'judges', has no vote" in refusal(LONG, judges=["a", "c"])
    assert read(LONG, judges=["a", "c"], awaited=["c"]).judges == ("a", "c")


def test_runs_and_orders_are_sorted(read):
    table = read("item,judge,label,run,order\n1,a,p,10,BA\n1,a,p,2.0,AB\n1,a,p,,AB\n").table
    assert (table.runs, table.orders, table.run.tolist()) == (("1", "2", "10"), ("AB", "BA"), [2, 1, 0])


def test_a_repeated_row_counts_once_with_one_warning(read):
    found = read(WIDE + "1,pass,PASS\n")
    assert found.votes == VOTES
    assert found.said.count("warning") == 1
    assert found.said.startswith("votes.csv:5: warning")


def test_two_different_votes_name_both_lines(refusal):
    said = refusal({"a.csv": LONG, "b.csv": "item,judge,label\n2,A,\n"})
    assert "b.csv:2" in said
    assert "a.csv:4" in said


def test_a_recorded_vote_may_not_be_in_a_table_too(write):
    recorded = Given([Vote(Location("runs/a.jsonl", 9), "1", "a", "pass", run=1)], recorded=True)
    with pytest.raises(ContentError, match=r"runs/a.jsonl:9: .*votes.csv:2"):
        Read(write("votes.csv", LONG), recorded)


def test_items_without_votes_make_a_table():
    found = Read(Given(items=[Item(Location("i"), "q", "P", slice="s", text={"a": "b"})]), labels=["p", "f"])
    assert (len(found.table), found.truth, found.table.slices[0], found.table.text_of(0)) == (
        0,
        {"q": "p"},
        "s",
        {"a": "b"},
    )


def test_a_table_of_items_adds_text_and_slices(read):
    found = read({"v.csv": WIDE, "i.csv": "id,slice,question,audience\n1,s,Why?,young\n2,t,How?,old\n"})
    assert (found.judges, found.table.slices.cells()) == (("a", "b"), ["s", "t", ""])
    assert found.table.text_of(1) == {"question": "How?", "audience": "old"}


def test_an_item_has_one_slice(refusal):
    assert "votes.csv:3: item '1' is in the slice 't'" in refusal(
        "item,judge,label,slice\n1,a,p,s\n1,b,p,t\n"
    )


def test_ids_that_do_not_meet_are_warned_of(read):
    assert "no item here is in another file" in read({"v.csv": LONG, "t.csv": "id,gold\n01,pass\n"}).said
    assert "'02' here and '2'" in read({"v.csv": LONG, "t.csv": "id,gold\n1,pass\n02,fail\n"}).said
    assert read({"v.csv": LONG, "w.csv": "item,judge,label\n4,a,pass\n"}).said == ""


def test_files_are_never_joined_by_position(refusal):
    assert "--item-column" in refusal({"a.csv": "a\np\nf\np\n", "b.csv": "b\np\nf\np\n"})


def test_faults_of_all_files_come_at_once(refusal):
    said = refusal({"a.csv": "", "b.csv": "item,a,a\n1,pass,fail\n"})
    assert "a.csv:1" in said
    assert "b.csv:1" in said


def test_the_account_for_a_page_names_no_person_and_no_file(read):
    table = read(
        {"secret.csv": "item,Zoe,Yan,Xia,Zoe notes\n1,p,p,f,hm\n2,f,f,f,\n"}, truth="Xia", judges=["Zoe"]
    ).table
    assert [name for name in ("secret", "Zoe", "Yan", "Xia") if name in " ".join(table.account())] == []


def test_a_part_of_the_table_keeps_its_places(read):
    table = read(LONG).table
    part = table.where(table.judge == 1)
    assert (len(part), str(part.location(1)), len(part.cost_usd)) == (3, "votes.csv:5", 3)
