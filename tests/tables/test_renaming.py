import pytest
import yaml
from click.testing import CliRunner

from site_builder import ContentError, build, report
from site_builder.cli import main

MIXED = "item,gold,a,b\n1,pass,True,yes\n2,fail,False,no\n3,pass,FALSE,yes\n4,fail,False,yes\n"
RENAMES = {"True": "pass", "false": "fail", "yes": "pass", "no": "fail"}


def test_labels_are_renamed_before_the_judges_and_the_truth_are_guessed(read):
    got = read(MIXED, map=RENAMES)
    assert (got.judges, got.scale.labels, got.said) == (("a", "b"), ("fail", "pass"), "")
    assert got.votes["3", "a"] == "fail"
    assert len(got.truth) == 4
    assert "'True' to 'pass' (1 cell)" in got.account


@pytest.mark.parametrize(
    "text",
    [
        "item,a,b\n1,-1.0,2\n2,3,3\n3,1,\n",
        "item,judge,label\n1,a,-1\n1,b,2\n2,a,3\n2,b,3\n3,a,1\n",
    ],
)
def test_a_label_mapped_to_nothing_is_a_failed_vote_and_a_blank_is_still_none(read, text):
    got = read(text, map=["-1="])
    assert got.votes == {("1", "a"): None, ("1", "b"): "2", ("2", "a"): "3", ("2", "b"): "3", ("3", "a"): "1"}
    assert got.scale.labels == ("1", "2", "3")


def test_a_truth_mapped_to_nothing_is_unknown(read):
    assert read("item,gold,a,b\n1,?,x,y\n2,x,x,y\n3,y,y,y\n", map={"?": None}).truth == {"2": "x", "3": "y"}


def test_each_label_is_renamed_once_and_ids_are_not(read):
    got = read("item,a,b\n1,1,2\n2,2,2\n", map={"1": "2", "2": "1"})
    assert got.votes == {("1", "a"): "2", ("1", "b"): "1", ("2", "a"): "1", ("2", "b"): "1"}


def test_a_file_for_each_judge_in_its_own_words(read):
    files = {"a.csv": "id,ana,gpt\n1,True,True\n2,False,True\n", "b.csv": "id,bot\n1,ok\n2,no\n"}
    got = read(files, map={"true": "ok", "false": "no"})
    assert got.votes["2", "bot"] == got.votes["2", "ana"] == "no"


def test_a_label_may_hold_an_equals_sign_or_a_decimal_comma(read):
    got = read("item;a;b\n1;>=3;0,5\n2;0,5;>=3\n", map=[">=3=high", "0,5 = low"])
    assert got.scale.labels == ("high", "low")


def test_an_entry_that_matches_nothing_gets_a_warning(read):
    assert "no vote has the label 'pas'" in read("item,a,b\n1,pass,fail\n2,fail,fail\n", map=["pas=x"]).said


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"map": ["pass"]}, "FROM=TO"),
        ({"map": ["=x"]}, "blank"),
        ({"map": ["a=b", "A=c"]}, "twice"),
        ({"map": ["NA=x"], "missing": ["na"]}, "both 'map' and 'missing'"),
    ],
)
def test_bad_entries_are_refused(options, says):
    with pytest.raises(ContentError, match=says):
        report([{"item": 1, "a": "x", "b": "y"}], **options)


def test_python_values_are_labels():
    rows = [{"item": n, "gold": "pass" if n % 2 else "fail", "a": bool(n % 2), "b": -1} for n in range(6)]
    rows[0]["b"] = "fail"
    judges = report(rows, map={True: "pass", False: "fail", -1: None}).results["ensembles"]["votes"]["judges"]
    assert (judges["a"]["match"]["value"], judges["b"]["failed"]) == (1, 5)


def test_add_stores_the_map_as_a_mapping_that_builds(tmp_path):
    (tmp_path / "votes.csv").write_text(MIXED)
    flags = [f"--map={old}={new}" for old, new in RENAMES.items()]
    done = CliRunner().invoke(main, ["add", str(tmp_path / "votes.csv"), "--project", str(tmp_path), *flags])
    assert done.exit_code == 0, done.output
    settings = tmp_path / "content/ensembles/votes/ensemble.yaml"
    assert yaml.safe_load(settings.read_text())["map"] == RENAMES
    settings.write_text("title: Typed\nmap:\n  True: pass\n  False: fail\n  yes: pass\n  no:\n")
    judges = build(tmp_path).results["ensembles"]["votes"]["judges"]
    assert (judges["a"]["match"]["value"], judges["b"]["failed"]) == (0.75, 1)
