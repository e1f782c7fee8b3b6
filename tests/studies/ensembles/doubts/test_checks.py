"""What a doubt does to a report and to a project."""

import csv
import io
import re

import numpy as np
import pytest

from site_builder import ContentError, build, report
from tests.benchmarks import false_doubts
from tests.studies.ensembles.doubts.tables import doubts, entry, majority, panel, with_ids


def derived():
    _, judges = panel()
    return {"gold": majority(*judges.values()), **judges}


@pytest.fixture
def project(write, tmp_path):
    def built(columns, settings="", auditors=None, **options):
        text, columns = io.StringIO(), with_ids(columns)
        csv.writer(text).writerows([columns, *zip(*columns.values(), strict=True)])
        write("content/site.yaml", "title: Site\nsalt: a-long-enough-salt")
        write("content/ensembles/one/votes.csv", text.getvalue())
        write("content/ensembles/one/ensemble.yaml", f"title: One\n{settings}")
        if auditors:
            write("content/auditors.yaml", auditors)
        return build(tmp_path, **options)

    return built


def published(made):
    return "".join(
        path.read_text("utf-8", "ignore") for path in made.index.parent.rglob("*") if path.is_file()
    )


def test_a_doubt_takes_the_place_of_advice_and_ranks():
    made = report(with_ids(derived()))
    found = made.results["ensembles"]["votes"]
    assert found["recommendation"] is None
    assert {row["rank"] for row in made.results["leaderboard"]} == {None}
    assert found["doubts"][0]["message"] in made.conclusions["votes"]
    assert [(problem.severity, "derived_truth" in problem.message) for problem in made.warnings] == [
        ("warning", True)
    ]


def test_an_accepted_doubt_gives_the_advice_back():
    found = entry(derived(), accept="derived_truth")
    assert found["doubts"] == []
    assert found["recommendation"]
    assert doubts(entry(derived(), accept=["derived_judge"]))


def test_an_unknown_code_is_refused():
    with pytest.raises(ContentError, match="did you mean 'derived_truth'"):
        entry(derived(), accept="derived-truth")


def test_a_strict_build_publishes_the_doubt_and_its_key_can_be_pasted(project):
    made = project(derived(), "accept: wrong_layout", strict=True)
    message = doubts(made.results["ensembles"]["one"])["derived_truth"]
    assert message in (made.index.parent / "ensembles/one/index.html").read_text("utf-8")
    assert message.partition(";")[0] in made.index.read_text("utf-8")
    line = re.findall("“(accept: .*)”", message)[0]
    assert line == "accept: [wrong_layout, derived_truth]"
    assert not project(derived(), line).warnings


def test_a_study_can_require_that_no_doubt_stands(project):
    with pytest.raises(ContentError, match="doubts is 1"):
        project(derived(), "acceptance: [{says: Read rightly, that: doubts == 0}]", strict=True)


def test_a_pasted_map_keeps_the_entries_that_were_there(project):
    columns = panel(labels=range(1, 6))[1]
    columns["a"][:2] = [-1, "five"]
    message = doubts(project(columns, "map: {five: 5}").results["ensembles"]["one"])["off_scale_label"]
    mended = project(columns, re.findall("“(map: [^”]*)”", message)[0]).results["ensembles"]["one"]
    assert (mended["doubts"], mended["judges"]["a"]["failed"]) == ([], 1)


def test_a_doubt_names_no_anonymous_rater(project):
    _, judges = panel()
    columns = {"zelda": judges["a"], "b": judges["b"], "c": judges["c"], "z9": majority(*judges.values())}
    made = project(columns, auditors="zelda: {anonymous: true}")
    assert "judges: [NAME, NAME]" in doubts(made.results["ensembles"]["one"])["derived_judge"]
    assert "zelda" not in published(made) + str(made.warnings)


def test_a_doubt_quotes_no_long_text_under_publish_figures(project):
    columns = panel()[1]
    columns["a"][0] = "Error: no verdict for the patient called Quill"
    message = doubts(project(columns, "publish: figures").results["ensembles"]["one"])["off_scale_label"]
    assert "Quill" not in message


def test_honest_panels_rarely_raise_a_doubt():
    rng = np.random.default_rng(1)
    tables = [
        false_doubts.honest_table(rng, judges, 60, quality, scale)
        for judges in (3, 5)
        for quality in false_doubts.QUALITY
        for scale in false_doubts.SCALES
    ]
    assert sum(bool(false_doubts.doubts_of(table)) for table in tables) <= 1
