import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from site_builder.cli import main
from tests.rubrics.sample import ESSAY


@pytest.fixture
def run(write, tmp_path, monkeypatch):
    write("content/rubrics/essay.yaml", ESSAY)
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, given=None: CliRunner().invoke(main, ["audit", *arguments], input=given)


def test_it_reads_standard_input_or_a_file(run, write):
    write("one.json", '{"argument": 3}'.encode("utf-8-sig"))
    for done in (run("content/rubrics/essay.yaml", given='\ufeff{"argument": 3}'), run("essay", "one.json")):
        assert (done.exit_code, done.stderr) == (0, "")
        assert json.loads(done.stdout) == {"score": 60, "caps": [], "tier": "pass"}


def test_explain_keeps_standard_output_json(run):
    done = run("essay", "--explain", given='{"argument": 3, "copied": true}')
    output = json.loads(done.stdout)
    assert (output["score"], output["explanation"]["parts"]["argument"]["points"]) == (49, 60)
    assert "argument   60.00 of 80" in done.stderr
    assert "The cap copied_text applies at 49, and holds the score there." in done.stderr


@pytest.mark.parametrize(
    ("arguments", "given", "said"),
    [
        (
            ["essay"],
            '{\n"argument": 9,\n"cited": 1}',
            "<stdin>:2: 'argument' is 9; it must be at most 4\n<stdin>:3:",
        ),
        (["essay"], "[1]", "<stdin>:1: the input is not an object"),
        (["essay"], '{"argument": NaN}', "NaN is not JSON"),
        (["essay"], "", "there is no input"),
        (["essay", "absent.json"], None, "absent.json:1: the file cannot be read"),
        (["esay"], "{}", "there is no rubric 'esay'; did you mean 'essay'?"),
        (["content"], "{}", "content:1: the file cannot be read"),
    ],
)
def test_bad_input_exits_2(run, arguments, given, said):
    done = run(*arguments, given=given)
    assert (done.exit_code, done.stdout) == (2, "")
    assert said in done.stderr


def test_it_starts_without_the_heavy_libraries(write):
    command = [sys.executable, "-X", "importtime", "-m", "site_builder", "audit", write("essay.yaml", ESSAY)]
    done = subprocess.run(command, input=b'{"argument": 1}', capture_output=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert "pydantic" in imported
    assert not imported & {"numpy", "jinja2", "markdown", "scipy"}


@pytest.mark.parametrize(
    ("key", "meant"), [("Copied", "copied"), ("ownedUp", "owned_up"), ("owned", "owned_up")]
)
def test_a_key_that_looks_meant_for_an_absent_input_warns(run, key, meant):
    done = run("essay", given=json.dumps({"argument": 3, key: True, "author": "x"}))
    assert json.loads(done.stdout)["score"] == 60
    assert done.stderr == f"<stdin>:1: warning: the rubric does not read '{key}'; did you mean '{meant}'?\n"
    assert run("essay", given=json.dumps({"argument": 3, key: True, meant: True})).stderr == ""


def test_an_input_that_is_not_utf8_is_read_and_named(run, write):
    write("one.json", '{"argument": 3}'.encode("utf-16"))
    done = run("essay", "one.json")
    assert done.exit_code == 0 and "one.json:1: notice: this file is read as UTF-16" in done.stderr
