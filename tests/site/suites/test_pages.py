import json
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner
from markdown import markdown as as_html
from markupsafe import Markup

from site_builder.cli import main
from site_builder.commands.build import build
from site_builder.site.suites.wording import shortened
from tests.studies.suites.sample import RIGHT, SUITE, Project

HOSTILE = "<script>x</script>{{7*7}}../\x01"
CLAIM = "Tested against Essay v1.0 conformance suite"


def built(project):
    """Each file of the site, by its path."""
    public = project.content.parent / "public"
    build(project.content.parent)
    files = [path for path in public.rglob("*") if path.is_file()]
    return {path.relative_to(public).as_posix(): path.read_text("utf-8") for path in files}


def words(html):
    return Markup(html).striptags()


@pytest.fixture
def project(write):
    return Project(write, "reference: marker")


def test_a_partial_claim_and_its_badge_come_with_text_to_copy(project, write):
    write("content/site.yaml", "title: Board\nbase_url: https://example.org/board/")
    project.hand_in("most", {**RIGHT, "weak": {"score": "20"}})
    page = BeautifulSoup(built(project)["auditors/most.html"], "html.parser")
    claim, markdown, html = (block.text for block in page.select("[data-copy]"))
    assert claim == (
        "Partial conformance (self-reported, unpinned): passes 3 of 4 cases of the Essay v1.0 suite. "
        "Not passed: weak."
    )
    for code in (as_html(markdown), html):
        link = BeautifulSoup(code, "html.parser").a
        assert link["href"] == "https://example.org/board/suites/s/index.html"
        assert link.img["src"] == "https://example.org/board/suites/s/badges/most.svg"


def test_a_suite_with_every_kind_of_entry(project):
    project.hand_in("most", {**RIGHT, "weak": {"score": "20"}})
    project.hand_in("mixed", {"best": {}}, more=[{"id": "weak", "error": "boom"}])
    project.hand_in("old", header={"suite_version": "0.9"})
    site = built(project)
    front = words(site["suites/s/index.html"])
    assert f"The Marker may say: “{CLAIM}”" in front
    assert "Failed: best. Errored: weak. Unanswered: copied and owned-up." in front
    assert "Not ranked: it answers version '0.9' of the suite." in front
    assert "The source boost always counts in the research part." in words(site["suites/s/faults.html"])
    assert 'score is "20", not 0 to 49; tier is left out, not "fail"' in words(site["auditors/most.html"])
    claiming = {
        path for path, text in site.items() if CLAIM in text and path.startswith(("auditors", "suites/s/r"))
    }
    assert claiming == {"auditors/marker.html", "suites/s/reports/marker.json"}
    assert not any("certified" in text.lower() for text in site.values())
    case = words(site["suites/s/cases/copied.html"])
    assert "The parts add up to 80. The cap copied_text applies at 49, and holds the score there." in case

    titles = {
        name: ElementTree.fromstring(site[f"suites/s/badges/{name}.svg"])[0].text
        for name in ("marker", "most", "old")
    }
    assert titles == {
        "marker": "Essay v1.0: 4/4 full.",
        "most": "Essay v1.0: 3/4 partial, self-reported, unpinned. Failed: weak.",
        "old": "Essay v1.0: stale, self-reported.",
    }
    report = json.loads(site["suites/s/reports/most.json"])
    assert (report["type"], report["source"], report["failed"]) == (
        "conformance_report",
        "self_reported",
        ["weak"],
    )


def test_the_page_gives_the_line_that_pins_an_entry(project):
    page = built(project)["suites/s/entering.html"]
    header = json.loads(Markup(page.partition("<pre><code>")[2].partition("\n")[0]).unescape())
    project.hand_in("bot", header=header)
    assert project.entrant("bot").marks == ("self-reported",)


def test_users_text_stays_text(project):
    text = json.dumps(HOSTILE)
    suite = SUITE.replace("id: best", f"id: {text}\n    note: {text}").replace("Full marks are due.", text)
    suite = suite.replace("tier: fail", f"{text}: {text}").replace("{argument: 1}", f"{{argument: {text}}}")
    settings = "".join(f"{key}: {text}\n" for key in ("title", "standard", "description"))
    project.write("suites/s/suite.yaml", f"{suite}{settings}reference: marker\ncredit: {{by: {text}}}")
    project.edit("rubrics/essay.yaml", "copied_text: {", f"{text}: {{says: {text}, reading: {text}, ")
    project.edit("rubrics/essay.yaml", "research:", f"{text}:")
    project.hand_in("bot", {"weak": {HOSTILE: HOSTILE * 2}}, header={"name": HOSTILE, "family": HOSTILE})
    site = built(project)
    for path, content in site.items():
        assert "<script>x" not in content or path.endswith((".csv", ".json", ".jsonl", ".js")), path
    assert "{{7*7}}" in "".join(ElementTree.fromstring(site["suites/s/badges/bot.svg"]).itertext())


def test_figures_publish_no_case_page_and_no_input(write):
    suite = SUITE.replace("{argument: 1}", "{argument: 1, essay: SECRET}").replace("Full marks", "SECRET")
    project = Project(write, "reference: marker\npublish: figures", suite)
    project.hand_in("bot", {"best": {"tier": "SECRET"}})
    site = built(project)
    assert not [path for path, text in site.items() if "SECRET" in text or "/cases/" in path]
    assert "wrong score and tier" in words(site["auditors/bot.html"])


def test_huge_answers_make_no_huge_page(project):
    project.edit("suites/s/suite.yaml", "{argument: 1}", f"{{argument: 1, essay: {'word ' * 600_000}}}")
    project.hand_in("bot", {"weak": {"tier": "long " * 600_000}})
    assert max(len(text) for path, text in built(project).items() if path.endswith(".html")) < 200_000


def test_shortening_leaves_no_half_address():
    assert shortened("write to someone@example.org today", 22) == "write to …"


def test_check_names_a_malformed_entry_and_writes_nothing(project):
    project.hand_in("bot", more=[{"id": "best", "output": {}}])
    done = CliRunner().invoke(main, ["check", str(project.content.parent)])
    assert (done.exit_code, "bot.jsonl:5: the case 'best' is already answered" in done.stderr) == (2, True)
    assert [path.name for path in project.content.parent.iterdir()] == ["content"]
