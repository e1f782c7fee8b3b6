"""Public data at its real size: LLMBar's 46 judges, HANNA's six criteria, and 200 made-up proposals."""

import shutil

import pypdf
import pytest

from site_builder import build
from site_builder.commands.export import export
from site_builder.core.problems import Problems
from tests.benchmarks.proposal_sites import write_sites
from tests.end_to_end.test_access import overflowing

HANNA = "title: HANNA\nlevel: interval\nhumans: [human1, human2, human3]"


def add_study(root, name, settings, votes):
    (folder := root / "content" / "ensembles" / name).mkdir(parents=True)
    (folder / "ensemble.yaml").write_text(settings, "utf-8")
    shutil.copyfile(votes, folder / "votes.csv")


@pytest.fixture(scope="module")
def large(shared, tmp_path_factory):
    write_sites(folder := tmp_path_factory.mktemp("large"), 200)
    root = folder / "judgeboard"
    add_study(root, "llmbar", "title: LLMBar", shared / "data/llmbar/labels.csv")
    add_study(root, "hanna", HANNA, shared / "data/hanna/labels.csv")
    return build(root)


def test_no_page_passes_two_megabytes(large):
    sizes = {path: path.stat().st_size for path in large.index.parent.rglob("*.html")}
    assert len(sizes) > 250
    assert {path: size for path, size in sizes.items() if size > 2_000_000} == {}


def test_the_widest_pages_fit_a_phone(large, page):
    site = large.index.parent
    paths = ["index.html", "leaderboard.html", "proposals/index.html", "ensembles/llmbar/index.html"]
    page.set_viewport_size({"width": 375, "height": 700})
    assert (
        list(
            overflowing(
                page, [*(site / path for path in paths), next(site.glob("ensembles/hanna*/index.html"))]
            )
        )
        == []
    )


@pytest.mark.usefixtures("weasyprint")
def test_the_pdf_names_every_judge_and_the_headline_figures(large, shared, tmp_path):
    add_study(tmp_path, "llmbar", "title: LLMBar", shared / "data/llmbar/labels.csv")
    (tmp_path / "content/site.yaml").write_text("title: LLMBar", "utf-8")
    (pdf,) = export(tmp_path, "llmbar", tmp_path / "llmbar.pdf", Problems())
    text = "".join("".join(page.extract_text().split()) for page in pypdf.PdfReader(pdf).pages)
    study = large.results["ensembles"]["llmbar"]
    assert len(study["judges"]) == 46
    figures = [f"{study['panel']['fleiss']['value']:.4f}", f"{study['panel']['match']['value']:.1%}"]
    assert [word for word in (*study["judges"], *figures) if word.replace(" ", "") not in text] == []
