import builtins
import io

import markdown
import pypdf
import pytest
from bs4 import BeautifulSoup

from site_builder.commands.export import export
from site_builder.core.problems import ContentError, Problems

JUDGES = ["claude-opus-4-7", "gpt-5.4", "gemini-3.1-pro"]
FIGURES = ["0.7531", "0.6250", "0.8718", "0.7458", "0.7897"]


@pytest.fixture
def exported(example, tmp_path):
    return lambda name, file, **options: export(example.parent, name, tmp_path / file, Problems(), **options)[
        0
    ]


def test_the_whole_board_is_one_file_whose_links_stay_inside_it(page, exported):
    path = exported(None, "board.html")
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(path.as_uri())
    assert [url for url in requested if not url.startswith("data:")] == [path.as_uri()]
    links = page.evaluate("[...document.links].map(a => a.getAttribute('href'))")
    ids = page.evaluate("[...document.querySelectorAll('[id]')].map(e => e.id)")
    assert len(ids) == len(set(ids))
    assert {link for link in links if not link.startswith(("data:", "https://"))} <= {f"#{id}" for id in ids}
    assert page.evaluate("getComputedStyle(document.querySelector('td')).borderTopStyle") == "solid"
    page.get_by_role("link", name="Across studies").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV of Each auditor in each study").click()
    assert download.value.path().read_text("utf-8-sig").startswith("Auditor,")


def test_markdown_has_the_six_sections_and_real_tables(exported):
    html = markdown.markdown(exported("baseline", "b.md").read_text("utf-8"), extensions=["tables"])
    soup = BeautifulSoup(html, "html.parser")
    numbered = [heading.text[0] for heading in soup.find_all("h2") if heading.text[0].isdigit()]
    assert numbered == list("123456")
    in_tables = " ".join(cell.text for cell in soup.find_all("td"))
    assert [text for text in JUDGES + FIGURES if text not in in_tables] == []


@pytest.mark.usefixtures("weasyprint")
def test_a_pdf_opens_with_the_brief_and_has_every_figure(exported):
    data = exported("ensembles/baseline", "b.pdf").read_bytes()
    brief, *pages = (page.extract_text() for page in pypdf.PdfReader(io.BytesIO(data)).pages)
    assert "computed from content" in brief
    assert "The best guess is gpt-5.4 alone" in brief
    assert [text for text in JUDGES + FIGURES if text not in "".join(pages).replace("\n", "")] == []
    assert data == exported("ensembles/baseline", "again.pdf").read_bytes()


@pytest.mark.parametrize(("fault", "advice"), [(ImportError, r"\[pdf\]"), (OSError, "libpango")])
def test_without_weasyprint_or_its_libraries_the_message_says_what_to_install(
    exported, monkeypatch, fault, advice
):
    def importing(name, *rest, real=builtins.__import__):
        if name == "weasyprint":
            raise fault
        return real(name, *rest)

    monkeypatch.setattr(builtins, "__import__", importing)
    with pytest.raises(ContentError, match=advice):
        exported(None, "board.pdf")


def test_a_worksheet_comes_with_a_blank_sheet_that_replaces_no_filled_one(exported, tmp_path):
    html = exported("triage", "sheet.html", worksheet=True).read_text("utf-8")
    assert "TRIAGE-CARD-01" in html
    assert "80.5" not in html
    assert (tmp_path / "sheet.csv").read_text("utf-8-sig").startswith("candidate,")
    (tmp_path / "sheet.csv").write_bytes(b"filled in")
    with pytest.raises(ContentError, match="not the blank sheet"):
        exported("triage", "sheet.html", worksheet=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["vote", "-o", "a.html"], "did you mean 'votes'"),
        (["votes", "-o", "a.docx"], ".html, .md or .pdf"),
        (["votes", "-o", "a.html", "--worksheet"], "for a drill"),
        (["votes", "-o", "content/pages/a.md"], "inside the project's content/"),
        (["votes", "-o", "public/a.html", "--private"], "does not write to public/"),
    ],
)
def test_bad_usage(project, judgeboard, arguments, message):
    done = judgeboard("export", *arguments)
    assert (done.exit_code, message in done.stderr) == (2, True)


def test_an_unpublished_study_is_exported_only_in_private(project, judgeboard, write):
    write("content/ensembles/votes/ensemble.yaml", "title: Secret title\npublish: none")
    assert "add --private" in judgeboard("export", "votes", "-o", "a.md").stderr
    assert judgeboard("export", "votes", "-o", "a.md", "--private").exit_code == 0
    assert (project / "a.md").read_text("utf-8").startswith("# Secret title")


def test_a_worksheet_in_markdown_keeps_its_candidates(exported):
    assert "TRIAGE-CARD-01" in exported("triage", "sheet.md", worksheet=True).read_text("utf-8")


@pytest.mark.parametrize(
    ("study", "shown"),
    [
        ("helader", ["Close the holes", "A careless reading"]),
        ("triage", ["Go over the feedback", "A clean attempt"]),
        ("idea-filter", ["Read the close calls", "reading-glasses"]),
    ],
)
def test_the_brief_of_each_kind_has_the_overviews_next_step_and_its_main_table(exported, study, shown):
    text = exported(study, "brief.md", brief=True).read_text("utf-8")
    assert [words for words in shown if words not in text] == []
