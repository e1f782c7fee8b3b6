import json
import subprocess
import sys

import pytest


def test_json_stands_alone_on_standard_output(project, judgeboard):
    done = judgeboard("build", "--json")
    assert json.loads(done.stdout)["ensembles"]["votes"]["items"] == 5
    assert done.stderr.startswith("ensembles/votes: ")
    assert "index.html" in done.stderr.splitlines()[-1]


@pytest.mark.parametrize(("rule", "status", "word"), [("items == 5", 0, "pass"), ("items > 5", 1, "FAIL")])
def test_check_names_each_outcome_and_writes_nothing(project, judgeboard, write, rule, status, word):
    write(
        "content/ensembles/votes/ensemble.yaml",
        f"title: T\npublish: none\nacceptance: [{{says: Size, that: {rule}}}]",
    )
    done = judgeboard("check")
    assert (done.exit_code, done.stdout) == (status, "")
    assert f"ensembles/votes\n  {word}  Size" in done.stderr
    assert [path.name for path in project.iterdir()] == ["content"]
    assert judgeboard("build").exit_code == 0


@pytest.mark.parametrize(
    "command", [["build"], ["check"], ["serve"], ["new", "drill", "x"], ["export", "-o", "x.md"]]
)
def test_outside_a_project_the_message_says_how_to_start_one(judgeboard, command):
    done = judgeboard(*command)
    assert done.exit_code == 2
    assert done.stderr.startswith("content/site.yaml:1: ")
    assert "judgeboard init" in done.stderr


def test_a_fault_of_ours_has_its_own_status(project, judgeboard, monkeypatch):
    monkeypatch.setattr("site_builder.commands.build.evaluate", lambda *_: 1 / 0)
    done = judgeboard("build")
    assert (done.exit_code, "a fault in Judgeboard" in done.stderr) == (70, True)


def test_users_text_cannot_steer_the_terminal(project, judgeboard, write):
    write(
        "content/ensembles/votes/ensemble.yaml", 'title: T\nacceptance: [{says: "a\\e[2Jb", that: items > 0}]'
    )
    assert "a\\x1b[2Jb" in judgeboard("check").stderr


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "site_builder", "--help"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert imported & {"numpy", "pydantic", "jinja2", "yaml", "markdown"} == set()
