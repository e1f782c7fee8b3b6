"""Markup, template syntax, formulas and `../`, planted in every field, stay text in every output."""

import csv
import io
import json
import re
from xml.etree import ElementTree

import markdown
import pypdf
import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner

from site_builder.cli import main
from tests.end_to_end.planted import plant

PAYLOAD = """=1+1"'><evil onx="1"></script>{{6*7007}}{%x%}|../../out"""
FILE_NAME = "=1+1 '&{{6x7}} ..#%41 {}"
NEVER_PUBLISHED = ("salt", "command", "endpoint", "error-")


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    """The project's folder, built and exported, and the fields that were planted."""
    root, fields = tmp_path_factory.mktemp("outer") / "project", set()

    def text(field):
        fields.add(field)
        return f"{PAYLOAD} {field}"

    plant(root, text, name=lambda stem: FILE_NAME.replace("{}", stem))
    commands = [(["run", "--project", root], 3), (["build", root], 0)]
    commands += [(["export", "--project", root, "-o", root / f"board.{end}"], 0) for end in ("html", "md")]
    for arguments, status in commands:
        done = CliRunner().invoke(main, list(map(str, arguments)))
        assert done.exit_code == status, done.output
    return root, {field for field in fields if not field.startswith(NEVER_PUBLISHED)}


def inert_text(html):
    soup = BeautifulSoup(html, "html.parser")
    assert soup.select("evil, [onx]") == []
    assert "42042" not in html
    return soup.get_text()


def test_every_field_is_shown_as_it_was_written(planted):
    root, fields = planted
    shown = "\n".join(
        inert_text(path.read_text("utf-8")) for path in (root / "public").rglob("*.html")
    ).lower()
    shown = shown.replace('\\"', '"')  # A case's input is shown as JSON.
    assert sorted(field for field in fields if f"{PAYLOAD} {field}" not in shown) == []


def test_no_name_becomes_a_path(planted):
    root, _ = planted
    assert [path.name for path in root.parent.iterdir()] == ["project"]
    assert [p for p in (root / "public").rglob("*") if not re.fullmatch(r"[a-z0-9._~-]+", p.name)] == []


def test_no_cell_of_a_csv_is_a_formula(planted):
    root, _ = planted
    texts = [path.read_text("utf-8-sig") for path in (root / "public").rglob("*.csv")]
    cells = [cell for text in texts for row in csv.reader(io.StringIO(text)) for cell in row]
    assert any(cell.startswith(f"'{PAYLOAD}") for cell in cells)
    assert [
        cell for cell in cells if re.match(r"\s*[=+@-]", cell) and not re.fullmatch(r"-[\d.]+", cell)
    ] == []


def test_badges_and_json_hold_it_as_data(planted):
    root, _ = planted
    badges = [ElementTree.parse(path).getroot() for path in (root / "public").rglob("badges/*.svg")]
    assert badges
    assert {element.tag.rpartition("}")[2] for badge in badges for element in badge.iter()}.isdisjoint(
        {"evil"}
    )
    results = json.loads((root / "public/results.json").read_bytes())
    assert f"{PAYLOAD} judge-a" in {row["auditor"] for row in results["leaderboard"]}


def test_the_html_and_markdown_reports_hold_it_as_text(planted):
    root, _ = planted
    converted = markdown.markdown(
        (root / "board.md").read_text("utf-8"), extensions=["tables", "fenced_code"]
    )
    for html in ((root / "board.html").read_text("utf-8"), converted):
        text = inert_text(html)
        assert [
            field
            for field in ("title-site", "judge-b", "rationale", "card")
            if f"{PAYLOAD} {field}" not in text
        ] == []


@pytest.mark.usefixtures("weasyprint")
def test_the_pdf_holds_it_as_text(planted):
    root, _ = planted
    done = CliRunner().invoke(main, ["export", "--project", str(root), "-o", str(root / "board.pdf")])
    assert done.exit_code == 0, done.output
    assert PAYLOAD.replace(" ", "") in "".join(
        pypdf.PdfReader(root / "board.pdf").pages[0].extract_text().split()
    )


def test_scripts_treat_it_as_text_too(planted, page):
    root, _ = planted
    for path in (root / "public").rglob("*.html"):
        page.goto(path.as_uri() + "?q=evil&kind=%3Cevil%3E")
        assert page.locator("evil").count() == 0, path
    page.goto((root / "public/search.html").as_uri() + "?q=evil")
    assert f"{PAYLOAD} title-drill" in page.locator("#search-results").inner_text()
