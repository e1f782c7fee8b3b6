"""The docs' commands are run as they stand, page by page, and their links lead somewhere."""

import contextlib
import re
import shlex

import pytest
from markdown.extensions.toc import slugify_unicode

from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def blocks(page, language):
    return [
        text for kind, text in BLOCK.findall((ROOT / "docs" / page).read_text("utf-8")) if kind == language
    ]


@pytest.fixture
def follow(judgeboard, monkeypatch):
    """Runs a page's `judgeboard` and `cd` lines, but those that hold one of the words in `but`."""

    def follow_page(page, but=()):
        lines = [
            shlex.split(line, comments=True) for block in blocks(page, "sh") for line in block.splitlines()
        ]
        commands = [
            words
            for words in lines
            if words and words[0] in ("judgeboard", "cd") and not set(but) & set(words)
        ]
        assert commands
        for program, *arguments in commands:
            if program == "cd":
                monkeypatch.chdir(*arguments)
            else:
                done = judgeboard(*arguments)
                assert done.exit_code == 0, f"{arguments}: {done.output}"

    return follow_page


def test_getting_started(follow, write, tmp_path):
    write("votes.csv", blocks("getting-started.md", "csv")[0])
    follow("getting-started.md")
    made = [
        "report.html",
        "board/public/ensembles/votes/index.html",
        "board/board.html",
        "example/public/index.html",
    ]
    assert [name for name in made if not (tmp_path / name).is_file()] == []


def test_publishing(follow, judgeboard, tmp_path):
    judgeboard("init", "--example")
    follow("publishing.md")
    assert {"board.html", "baseline.md", "sheet.html", "sheet.csv"} <= {
        path.name for path in tmp_path.iterdir()
    }


def test_the_python_api(project, capsys):
    with contextlib.chdir(project):
        exec(blocks("commands.md", "python")[0])
    assert "'auditor': 'a'" in capsys.readouterr().out
    assert (project / "rows.html").is_file()


def test_drills(follow, judgeboard, write, tmp_path):
    judgeboard("init")
    follow("formats/drills.md", but=["--auditor"])
    for path in (tmp_path / "content/drills/triage").rglob("*.csv"):
        path.unlink()
    write("content/drills/triage/drill.yaml", blocks("formats/drills.md", "yaml")[0])
    write("content/drills/triage/attempts/rater-1.csv", blocks("formats/drills.md", "csv")[0])
    follow("formats/drills.md", but=["new", "--worksheet"])
    assert "rater-1" in (tmp_path / "rater-1.html").read_text("utf-8")


def test_live_as_far_as_it_goes_without_a_vendor(follow, judgeboard, write, tmp_path):
    from openpyxl import Workbook

    judgeboard("init")
    workbook = Workbook()
    for row in (["id", "question", "answer"], ["q1", "What is 2 + 2?", "4"], ["q2", "What is 3 + 3?", "7"]):
        workbook.active.append(row)
    workbook.save(tmp_path / "sheet.xlsx")
    follow("live.md", but=["--limit", "--run"])
    assert "In all: 6 calls" in judgeboard("run", "--dry-run").stderr


def test_the_formats_examples_build_together(judgeboard, write):
    judgeboard("init")
    write("content/auditors.yaml", "marker: {rubric: essay}\nmy-model: {command: [never-started]}")
    write("content/rubrics/essay.yaml", blocks("formats/rubrics.md", "yaml")[0])
    write("content/suites/essays/suite.yaml", blocks("formats/suites.md", "yaml")[0])
    write("content/proposals/penalty.md", blocks("formats/proposals.md", "markdown")[0])
    write("content/ensembles/votes/ensemble.yaml", "title: Votes")
    write("content/ensembles/votes/votes.csv", blocks("formats/ensembles.md", "csv")[0])
    done = judgeboard("check")
    assert done.exit_code == 0, done.output
    assert "suites/essays\n  pass" in done.stderr
    assert judgeboard("build").exit_code == 0


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {slugify_unicode(heading, "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    text = BLOCK.sub("", page.read_text("utf-8"))
    broken = []
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', text):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []
