import shutil
import subprocess

import pytest

from site_builder import ContentError, build
from site_builder.commands.init import WORKFLOW, start_project, start_study
from tests.conftest import absent

KINDS = ["drill", "suite", "rubric", "ensemble", "scoring", "proposal"]


@pytest.mark.parametrize("kinds", [[], *([kind] for kind in KINDS), KINDS], ids="+".join)
def test_every_starter_builds_without_a_warning(tmp_path, kinds):
    root = tmp_path / 'Our "judges"'
    start_project(root, example=False, github=False)
    written = [path for kind in kinds for path in start_study(root, kind, "1.10")]
    assert all(b"{{ name }}" not in (root / path).read_bytes() for path in written)
    built = build(root, strict=True)
    assert [kind for kind in kinds if kind != "rubric" and "1.10" not in built.results[f"{kind}s"]] == []


def test_nothing_is_overwritten(project, write):
    ignored = write(".gitignore", "mine")
    with pytest.raises(ContentError, match="a project here already"):
        start_project(project, example=True, github=False)
    with pytest.raises(ContentError, match="has this name already"):
        start_study(project, "ensemble", "VOTES")
    assert start_project(project, example=False, github=True) == [WORKFLOW, ".gitattributes"]
    with pytest.raises(ContentError, match="exists already"):
        start_project(project, example=False, github=True)
    assert ignored.read_bytes() == b"mine"


@pytest.mark.parametrize("name", ["../out", "a/b", ".hidden", "", "x\ny"])
def test_a_name_is_no_path(project, name):
    with pytest.raises(ContentError, match="cannot name a file"):
        start_study(project, "proposal", name)


@pytest.mark.parametrize("own", [None, "* text=auto\n"])
def test_git_merges_two_peoples_records(tmp_path, write, own):
    program = shutil.which("git") or absent("needs git")

    def git(*words):
        who = ["-c", "user.name=t", "-c", "user.email=t@example.org"]
        subprocess.run([program, *who, *words], cwd=tmp_path, check=True, capture_output=True)

    def commit(text):
        path = write("content/ensembles/s/runs/j.jsonl", text)
        git("add", "-A")
        git("commit", "-m", "Run")
        return path

    if own:
        write(".gitattributes", own)
    start_project(tmp_path, example=False, github=False)
    assert start_project(tmp_path, example=False, github=True) == [WORKFLOW]
    build(tmp_path, strict=True)
    git("init")
    commit("0\n")
    git("branch", "other")
    commit("0\n1\n")
    git("checkout", "other")
    records = commit("0\n2\n")
    git("merge", "--no-edit", "-")
    assert sorted(records.read_text("utf-8").split()) == ["0", "1", "2"]
    assert not own or (tmp_path / ".gitattributes").read_text("utf-8") == own


def test_the_workflow_is_valid_and_asks_no_auditor(tmp_path):
    start_project(tmp_path, example=False, github=True)
    commands = [
        line.split("run: ")[1]
        for line in (tmp_path / WORKFLOW).read_text("utf-8").splitlines()
        if "run: j" in line
    ]
    assert commands == ['judgeboard check --markdown >> "$GITHUB_STEP_SUMMARY"', "judgeboard build"]
    actionlint = shutil.which("actionlint") or absent("needs actionlint on PATH")
    linted = subprocess.run([actionlint, tmp_path / WORKFLOW], capture_output=True, encoding="utf-8")
    assert linted.returncode == 0, linted.stdout
