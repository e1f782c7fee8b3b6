import json

import pytest
from click.testing import CliRunner

from site_builder.cli import main
from site_builder.commands.build import build
from site_builder.commands.report import report
from site_builder.core.problems import Problems
from site_builder.project import load_project
from site_builder.studies.ensembles import requests
from tests.tables.reading import LONG

SHEET = (
    "Question,Model answer,{{ odd }},gold,category,notes,model\n"
    "What is 2+2?,It is 4,x,pass,pass,=SECRET,TESTED\n"
    "Who wrote Emma?,Dickens,y,fail,pass,,TESTED\n"
)
LIVE = ("sheet.csv", "--labels", "pass,fail", "--judge", "openai:m-1", "--judge", "gemini:m-1")


@pytest.fixture
def add(tmp_path, monkeypatch, write):
    monkeypatch.chdir(tmp_path)
    write("votes.csv", LONG)
    write("sheet.csv", SHEET)
    return lambda *arguments: CliRunner().invoke(main, ["add", *arguments], catch_exceptions=False)


def files(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_an_added_study_has_the_figures_of_the_report(add, write, tmp_path):
    write("items.jsonl", '{"id": 1, "Key": "pass"}\n{"id": 2, "Key": "NO"}\n')
    assert add("votes.csv", "items.jsonl", "--truth", "key", "--labels", "pass,fail,NO,1.10").exit_code == 0
    reported = report(["votes.csv", "items.jsonl"], truth="key", labels="pass,fail,NO,1.10")
    built = build(tmp_path)
    assert (built.results["ensembles"], built.warnings) == (reported.results["ensembles"], ())
    assert reported.results["ensembles"]["votes"]["judges"]["a"]["match"]["value"] == 0.5


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["votes.csv", "--name", "VOTES"], "has this name already"),
        (["votes.csv", "--name", "../x"], "cannot name a folder"),
        (["votes.csv", "--name", "x", "--labels", "p,f"], "votes.csv:2"),
        (["sheet.csv", "--judge", "openai:m"], "--labels"),
        ([*LIVE, "--judge", "opnai:m"], "did you mean 'openai:m'?"),
        ([*LIVE, "--judge", "azure:m"], "base_url: https://RESOURCE"),
        (["votes.csv", "--name", "x", *LIVE[1:]], "no text for a judge"),
    ],
)
def test_a_refusal_changes_nothing(add, tmp_path, arguments, says):
    add("votes.csv")
    before = files(tmp_path)
    result = add(*arguments)
    assert (result.exit_code, files(tmp_path)) == (2, before)
    assert says in result.stderr


def test_a_hosts_models_get_their_makers_family_and_records_that_merge(add, write, tmp_path):
    write("content/site.yaml", "title: Ours")
    assert add(*LIVE[:3], "--judge", "openrouter:maker/m:free", "--judge", "ollama:m:8b").exit_code == 0
    listed = load_project(tmp_path, Problems()).auditors.listed
    assert {name: entry.family or None for name, entry in listed.items()} == {
        "maker/m:free": "maker",
        "m:8b": None,
    }
    assert "merge=union" in (tmp_path / ".gitattributes").read_text("utf-8")
    build(tmp_path, strict=True)


def test_items_become_a_live_study_whose_prompts_give_nothing_away(add, tmp_path):
    assert "OPENAI_API_KEY and GEMINI_API_KEY" in add(*LIVE).stderr
    asked = requests(load_project(tmp_path, problems := Problems()).studies["ensembles/sheet"])
    assert ([request.auditor for request in asked], list(problems)) == (["m-1", "gemini-m-1"] * 2, [])
    assert asked[0].prompt == (
        "Judge the item below, and label it pass or fail.\n\n"
        "Question:\nWhat is 2+2?\n\nModel answer:\nIt is 4\n\n{{ odd }}:\nx"
    )
    folder = tmp_path / "content/ensembles/sheet"
    assert json.loads((folder / "items.jsonl").read_text("utf-8").splitlines()[1])["truth"] == "fail"
    assert "1,category,pass,'=SECRET" in (folder / "votes.csv").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("auditors.yaml", "# Mine\r\nm-1:  {kind: human}   # José", "cp1252"),
        ("auditors.yaml", "\ufeff  m-1:\n    kind: human\n", "utf-16-le"),
        ("auditors.yml", "\ufeff# Mine\n---\nm-1:\n  kind: human\n", "utf-8"),
        ("auditors.json", '{"m-1": {"kind": "human"}\n}\n', "utf-8"),
    ],
)
def test_the_users_auditors_keep_their_text(add, write, tmp_path, name, text, encoding):
    write("content/site.yaml", "title: T\n")
    path = write(f"content/{name}", text.encode(encoding))
    assert add(*LIVE).exit_code == 0
    assert path.read_bytes().startswith(text.removesuffix("\n}\n").encode(encoding))
    assert list(load_project(tmp_path, Problems()).auditors.listed) == ["m-1", "openai-m-1", "gemini-m-1"]
    once = path.read_bytes()
    assert add(*LIVE, "--name", "again").exit_code == 0
    assert path.read_bytes() == once
