"""What the example shows, and that it is the same each time."""

import json
import os
import shutil
import subprocess
import sys
from collections import Counter

import pytest
from bs4 import BeautifulSoup

from site_builder import build
from tests.conftest import ASCII


def text_of(path):
    return " ".join(BeautifulSoup(path.read_text("utf-8"), "html.parser").main.get_text(" ").split())


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        ("drills/triage/index.html", ["10 of 10"]),
        ("drills/triage/key.html", [" 81 ", " 55 ", " 51 ", " 47 "]),
        ("ensembles/baseline/agreement.html", ["0.75 ", "0.63 ", "0.87 ", "0.79 ", "indicative"]),
        ("ensembles/answer-grading/index.html", ["The data's date 2026-12-25"]),
        ("suites/helader/index.html", ["11/11", "9/11", "not conformant", "demonstration"]),
        ("proposals/index.html", ["filter rejected", "council rejected"]),
    ],
)
def test_the_pages_show_the_published_figures(example_site, path, shown):
    text = text_of(example_site / path)
    assert [figure for figure in shown if figure not in text] == []


def test_the_sandbox_that_own_templates_bring_changes_no_page(example, example_site, tmp_path):
    shutil.copytree(example, tmp_path / "content")
    (tmp_path / "templates").mkdir()
    sandboxed = build(tmp_path).index.parent
    pages = [page.relative_to(example_site) for page in example_site.rglob("*.html")]
    assert len(pages) > 100
    assert [p for p in pages if (sandboxed / p).read_bytes() != (example_site / p).read_bytes()] == []


def test_the_results_hold_the_published_figures(example_site):
    results = json.loads((example_site / "results.json").read_bytes())
    assert results["drills"]["triage"]["self_test"] == {"passed": 10, "total": 10}
    assert results["ensembles"]["baseline"]["suspect_labels"] == ["item-09"]
    board = [row for row in results["leaderboard"] if row["study"] == "ensembles/baseline"]
    assert [(row["rank"], row["rank_low"], row["rank_high"]) for row in board] == [
        (1, 1, 3),
        (1, 1, 3),
        (3, 1, 3),
    ]


def test_the_three_sizes_score_what_their_checked_answers_do(example, example_site):
    lines = (example / "ensembles/model-answers/items.jsonl").read_text("utf-8").splitlines()
    right = Counter(item["system"] for item in map(json.loads, lines) if item["truth"] == "correct")
    assert right == {"smollm2-1.7b": 39, "smollm2-360m": 32, "smollm2-135m": 19}
    study = json.loads((example_site / "results.json").read_bytes())["ensembles"]["model-answers"]
    scores = {name: system["score"]["value"] for name, system in study["systems"].items()}
    assert scores == {name: count / 40 for name, count in right.items()}
    # The smallest judge passes every answer, so it has no order to draw.
    page = BeautifulSoup(
        (example_site / "ensembles/model-answers/systems.html").read_text("utf-8"), "html.parser"
    )
    assert "SmolLM2 1.7B" in page.figure.text and "SmolLM2 135M" not in page.figure.text


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_another_folder_locale_and_hash_seed_give_the_same_bytes(example_site, tmp_path):
    elsewhere = {**ASCII, "PYTHONHASHSEED": "7", "TZ": "Asia/Tokyo"}
    for command in (["init", "--example"], ["build", "--strict"]):
        python = [sys.executable, "-X", "warn_default_encoding", "-W", "error::EncodingWarning"]
        subprocess.run(
            [*python, "-m", "site_builder", *command], cwd=tmp_path, env=os.environ | elsewhere, check=True
        )
    first, second = files_in(example_site), files_in(tmp_path / "public")
    assert [path for path in first | second if first.get(path) != second.get(path)] == []


def test_no_file_names_an_endpoint_or_a_path_of_this_computer(example, example_site):
    private = [b"127.0.0.1", os.fsencode(example.parent), os.fsencode(example_site)]
    assert [
        path for path, data in files_in(example_site).items() if any(text in data for text in private)
    ] == []
