import json

import openpyxl
import pytest

from tests.docs.pages import blocks


def save_workbook(path, text):
    book = openpyxl.Workbook()
    for line in text.splitlines():
        book.active.append(line.split(","))
    book.save(path)


def test_the_commands_of_the_report_page(follow, judgeboard, tmp_path):
    save_workbook(tmp_path / "votes.xlsx", blocks("formats/tables.md", "csv")[1])
    save_workbook(tmp_path / "sheet.xlsx", "id,question,answer\nq1,What is two and two?,Five")
    follow("report.md", but=["--run"])
    assert all("claude" in (tmp_path / name).read_text("utf-8") for name in ("votes.html", "votes.md"))
    assert "{{ question }}" in (tmp_path / "content/ensembles/sheet/ensemble.yaml").read_text("utf-8")
    built = json.loads(judgeboard("build", "--json").stdout)["ensembles"]["votes"]
    assert built == json.loads(judgeboard("report", "votes.xlsx", "--json").stdout)["ensembles"]["votes"]


def test_the_python_of_the_report_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [code] = blocks("report.md", "python")
    exec(code, names := {})
    [(expression, said)] = [line.split("#") for line in code.splitlines() if "#" in line]
    assert eval(expression, names) == float(said)
    assert (tmp_path / "votes.html").is_file()


def test_the_commands_of_the_tables_page(follow, write, tmp_path):
    write("chats.csv", "conversation,turn,who,label\nc,1,eve,ok\nc,1,max,ok\nc,2,eve,ok\nc,2,max,bad")
    for name in ("ana", "ben", "gold"):
        write(f"{name}.csv", "id,label\n1,pass\n2,fail")
    write("ratings.csv", "item,a,b\n1,low,mid\n2,high,high\n3,mid,low")
    follow("formats/tables.md")
    for name, said in {
        "chats": "by 2 judges",
        "ana": "truth is known for 2",
        "ratings": "in that order",
    }.items():
        assert said in (tmp_path / f"{name}.html").read_text("utf-8")


@pytest.mark.parametrize(("table", "failed", "match"), [(0, 1, None), (1, 0, 0)], ids=["long", "wide"])
def test_the_tables_of_the_tables_page(judgeboard, write, table, failed, match):
    write("votes.csv", blocks("formats/tables.md", "csv")[table])
    judges = json.loads(judgeboard("report", "votes.csv", "--json").stdout)["ensembles"]["votes"]["judges"]
    assert judges.keys() == {"gpt", "claude"}
    assert judges["gpt"]["match"]["value"] == 1
    assert (judges["claude"]["failed"], judges["claude"]["match_answered"]["value"]) == (failed, match)
