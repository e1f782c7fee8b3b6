import pytest

from site_builder.core.problems import Problems
from site_builder.rubrics import load_rubrics
from site_builder.site.renderer import Renderer
from site_builder.site.rubrics import pages
from tests.rubrics.sample import rubric_of


@pytest.fixture(scope="module")
def rubrics(example):
    return load_rubrics(example / "rubrics", Problems())


def words(rubric):
    (page,) = pages(rubric)
    return Renderer({page.path}).body(page).html.striptags()


def test_the_page_credits_the_source_and_marks_our_reading(rubrics):
    text = words(rubrics["helader-ia-1.6"])
    assert "Source: GelatoMaps, under the licence CC-BY-4.0." in text
    assert "confidence our reading" in text
    assert "evidence_quality our reading" in text
    assert "evidence_provided[].type" in text


def test_an_extension_says_what_it_changes(rubrics):
    text = words(rubrics["helader-ia-1.3"])
    assert "This rubric extends HELADER-IA 1.6." in text
    assert "the boost certificate of artisanal, the cap third_bola_requires_production_proof and" in text


def test_the_least_rubric_has_no_empty_section(tmp_path):
    rubric = rubric_of(tmp_path, "{inputs: {x: number}, parts: {p: {weight: 10, rule: x}}}")
    (page,) = pages(rubric)
    assert (page.path, page.lead) == ("rubrics/rubric.html", "A score out of 10 comes from 1 part.")
    assert [name for name, _ in Renderer(()).body(page).sections] == ["parts", "outputs", "inputs"]
