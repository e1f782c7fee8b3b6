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
    follow("report.md")
    assert all("claude" in (tmp_path / name).read_text("utf-8") for name in ("votes.html", "votes.md"))
    assert "- **Can it be trusted?** " in (tmp_path / "votes.md").read_text("utf-8")
    judgeboard("add", "votes.xlsx")
    built = json.loads(judgeboard("build", "--json").stdout)["ensembles"]["votes"]
    assert built == json.loads(judgeboard("report", "votes.xlsx", "--json").stdout)["ensembles"]["votes"]


def test_the_options_in_the_prose_of_the_tables_page(judgeboard, write):
    def report(*arguments):
        return judgeboard("report", *arguments, "--json").stderr

    for name in ("ana", "ben", "gold"):
        write(f"{name}.csv", "id,label\n1,pass\n2,fail")
    assert "by 2 judges" in (said := report("ana.csv", "ben.csv", "gold.csv")) and "known for 2" in said
    write("ratings.csv", "item,a,b\n1,low,mid\n2,high,high\n3,mid,low")
    assert "in that order" in report("ratings.csv", "--labels", "low,mid,high", "--level", "ordinal")


@pytest.mark.parametrize(("table", "failed", "match"), [(0, 1, None), (1, 0, 0.5)], ids=["long", "wide"])
def test_the_tables_of_the_tables_page(judgeboard, write, table, failed, match):
    write("votes.csv", blocks("formats/tables.md", "csv")[table])
    judges = json.loads(judgeboard("report", "votes.csv", "--json").stdout)["ensembles"]["votes"]["judges"]
    assert judges.keys() == {"gpt", "claude"}
    assert judges["gpt"]["match"]["value"] == 1
    assert (judges["claude"]["failed"], judges["claude"]["match_answered"]["value"]) == (failed, match)
