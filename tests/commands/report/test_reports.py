import html
import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from site_builder.cli import main
from site_builder.commands.report import report
from site_builder.core.problems import ContentError
from tests.tables.reading import LONG, VOTES, WIDE

TRIPLES = [(*key, label) for key, label in VOTES.items()]
COLUMNS = {"item": [1, 2, 3], "a": ["pass", "fail", "fail"], "b": ["pass", "pass", "fail"]}


class Frame:
    """The least that a data frame has."""

    columns = tuple(COLUMNS)

    def __getitem__(self, header):
        return np.array(COLUMNS[header])


@pytest.fixture
def run(tmp_path, monkeypatch, write):
    monkeypatch.chdir(tmp_path)
    write("votes.csv", LONG)
    return lambda *arguments: CliRunner().invoke(main, ["report", *arguments], catch_exceptions=False)


def kappa(results):
    return results["ensembles"]["votes"]["pairs"][0]["kappa"]["value"]


@pytest.mark.parametrize(
    "source",
    [
        TRIPLES,
        [("item", "judge", "label"), *TRIPLES],
        [dict(zip(("id", "rater", "verdict"), row, strict=True)) for row in TRIPLES],
        COLUMNS,
        Frame(),
        pd.DataFrame(COLUMNS),
        pd.DataFrame(COLUMNS).set_index("item"),
        pd.DataFrame({"a": [1, 0, 0, None], "b": pd.array([1, 1, 0, pd.NA], dtype="Int64")}),
    ],
    ids=["triples", "header", "mappings", "columns", "duck", "pandas", "index", "missing"],
)
def test_rows_and_frames(source):
    made = report(source)
    assert (kappa(made.results), made.warnings) == (pytest.approx(0.4), ())


def test_options_take_python_values():
    made = report([(1, "a", 0.5), (1, "b", 1.0)], labels=[0.5, 1], judges="b, a", margin=0.1)
    assert list(made.results["ensembles"]["votes"]["judges"]) == ["b", "a"]


def test_bad_rows_and_options_are_content_errors():
    with pytest.raises(ContentError, match=r"<votes>:7: .* at <votes>:1"):
        report([*TRIPLES, ("1", "a", "fail")])
    with pytest.raises(ContentError, match="did you mean 'judges'"):
        report(TRIPLES, juges=["a"])
    with pytest.raises(ContentError, match="empty"):
        report([])


def test_a_notebook_gets_the_saved_page_in_a_frame(tmp_path):
    made = report(TRIPLES)
    page = made.save(tmp_path / "r.html").read_text("utf-8")
    assert f'srcdoc="{html.escape(page)}"' in made._repr_html_()


def test_json_alone_writes_no_file(run, tmp_path):
    result = run("votes.csv", "--json")
    assert kappa(json.loads(result.stdout)) == pytest.approx(0.4)
    assert "6 votes on 3 items by 2 judges: 'a' and 'b'" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["votes.csv"]


@pytest.mark.parametrize("name", ["votes.html", "r.md", "r.pdf"])
def test_a_report_replaces_a_report_and_nothing_else(run, tmp_path, name):
    arguments = ["votes.csv", *(["-o", name] if name != "votes.html" else [])]
    assert [run(*arguments).exit_code for _ in range(2)] == [0, 0]
    (tmp_path / name).write_text("mine", "utf-8")
    assert (run(*arguments).exit_code, (tmp_path / name).read_text("utf-8")) == (2, "mine")


def test_a_report_does_not_replace_its_input(run, write):
    write("votes.md", WIDE)
    assert "its own input" in run("votes.md", "-o", "votes.md").stderr


def test_flags_reach_the_reader_and_the_study(run, write):
    write("votes.csv", LONG.replace("item,judge,label", "x,y,z").replace(",b,", ',"b, c",') + "4,a,odd\n")
    columns = ["--item-column", "x", "--judge-column", "y", "--label-column", "z"]
    scale = ["--labels", "pass", "--labels", "fail", "--invalid", "failed"]
    result = run("votes.csv", *columns, *scale, "--judges", '"b, c",a', "--json")
    judges = json.loads(result.stdout)["ensembles"]["votes"]["judges"]
    assert [(name, judge["failed"]) for name, judge in judges.items()] == [("b, c", 0), ("a", 1)]


def test_a_bad_flag_is_bad_usage(run):
    result = run("votes.csv", "--margin", "lots")
    assert result.exit_code == 2
    assert result.stderr.startswith("in the options, 'margin'")
