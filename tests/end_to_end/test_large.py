"""Public data at its real size (LLMBar, HANNA, PandaLM, the drift table), and 200 made-up proposals."""

import random
import shutil
from itertools import pairwise

import pypdf
import pytest

from site_builder import build, report
from site_builder.commands.export import export
from site_builder.core.problems import Problems
from tests.benchmarks.proposal_sites import write_sites
from tests.conftest import ROOT
from tests.end_to_end import downloads
from tests.end_to_end.test_access import overflowing

STUDIES = {
    "llmbar": ("", "llmbar/labels.csv"),
    "hanna": (
        "level: interval\nhumans: [human1, human2, human3]\naccept: off_scale_label",
        "hanna/labels.csv",
    ),
    "pandalm": (
        "humans: [human1, human2, human3]\nmap: {1: A, 2: B, 0: tie}",
        "pandalm/labels.csv",
        "pandalm/pairs.csv",
    ),
    "drift": ("compare: [{before: gpt-4-0314, after: gpt-4-0613}]", "drift/primes.csv"),
}


def add_study(root, shared, name):
    settings, *tables = STUDIES[name]
    (folder := root / "content" / "ensembles" / name).mkdir(parents=True)
    (folder / "ensemble.yaml").write_text(f"title: {name}\n{settings}", "utf-8")
    for table in tables:
        shutil.copy(shared / "data" / table, folder)


@pytest.fixture(scope="module")
def large(shared, tmp_path_factory):
    write_sites(folder := tmp_path_factory.mktemp("large"), 200)
    for name in STUDIES:
        add_study(folder / "judgeboard", shared, name)
    return build(folder / "judgeboard")


def test_an_overview_is_at_most_three_screens_and_the_verdict_is_on_the_first(large, example_site, page):
    page.set_viewport_size({"width": 1280, "height": 900})
    paths = [
        path for site in (large.index.parent, example_site) for path in site.glob("ensembles/*/index.html")
    ]
    assert len(paths) > 10
    for path in paths:
        page.goto(path.as_uri())
        box = page.locator(".first-screen").bounding_box()
        assert box["y"] + box["height"] <= 900, path
        assert page.evaluate("document.documentElement.scrollHeight") <= 3 * 900, path


@pytest.mark.usefixtures("weasyprint")
def test_each_brief_is_at_most_two_pages(large, tmp_path):
    (path,) = export(large.index.parent.parent, None, tmp_path / "briefs.pdf", Problems(), brief=True)
    pdf = pypdf.PdfReader(path)
    starts = {
        each.title: pdf.get_destination_page_number(each)
        for each in pdf.outline
        if not isinstance(each, list)
    }
    assert set(STUDIES) <= set(starts)
    assert max(end - start for start, end in pairwise([*starts.values(), len(pdf.pages)])) <= 2


@pytest.mark.usefixtures("weasyprint")
def test_the_full_report_on_six_judges_is_at_most_ten_pages(shared, tmp_path):
    pages = pypdf.PdfReader(report(shared / "data/llmbar/nominal.csv").save(tmp_path / "full.pdf")).pages
    assert len(pages) <= 10
    assert "Use GPT-4/Vanilla alone" in " ".join(pages[0].extract_text().split())
    assert pages[-1].extract_text().startswith("Definitions")


def test_every_csv_has_the_rows_and_columns_of_its_table_in_the_same_unit(large, example_site, tmp_path):
    sites = [large.index.parent, example_site, build(ROOT / "tests/frozen_2", tmp_path).index.parent]
    assert [fault for site in sites for fault in downloads.faults(site)] == []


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


@pytest.mark.parametrize(
    ("path", "figure"), [("llmbar/judges.html", "Match"), ("pandalm/systems.html", "Strength")]
)
def test_on_a_phone_the_figure_is_clear_of_the_fading_edge(large, page, path, figure):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto((large.index.parent / "ensembles" / path).as_uri())
    box = page.locator("thead th", has_text=figure).first.bounding_box()
    assert box["x"] + box["width"] <= 390 - 24


def test_home_starts_with_a_failed_check_and_says_that_it_failed(large, page):
    page.goto(large.index.as_uri())
    assert page.inner_text(".start").startswith("Start here: Not met: No regression")


@pytest.mark.usefixtures("weasyprint")
def test_the_pdf_names_every_judge_and_the_headline_figures(large, shared, tmp_path):
    add_study(tmp_path, shared, "llmbar")
    (tmp_path / "content/site.yaml").write_text("title: LLMBar", "utf-8")
    (pdf,) = export(tmp_path, "llmbar", tmp_path / "llmbar.pdf", Problems())
    text = "".join("".join(page.extract_text().split()) for page in pypdf.PdfReader(pdf).pages)
    study = large.results["ensembles"]["llmbar"]
    assert len(study["judges"]) == 46
    figures = [f"{study['panel']['fleiss']['value']:.4f}", f"{study['panel']['match']['value']:.1%}"]
    assert [word for word in (*study["judges"], *figures) if word.replace(" ", "") not in text] == []


def test_a_report_gives_up_data_and_downloads_to_stay_under_two_megabytes(tmp_path):
    rng = random.Random(1)
    rows = [
        (f"item-{item:0800d}", f"judge-{judge}", rng.choice("abc"))
        for item in range(1_600)
        for judge in range(40)
    ]
    html = report(rows).save(tmp_path / "large.html").read_bytes()
    assert 1_500_000 < len(html) < 2_000_000
    assert b'data-chunk="votes-0"' in html and b'download="policy-table.csv"' in html
