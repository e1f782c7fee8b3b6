import json
import re

import pytest
from bs4 import BeautifulSoup

from site_builder import build
from site_builder.studies.proposals.front_matter import AXES
from tests.studies.proposals.cards import CHANGES, moves, write_card
from tests.studies.scorings.made_up import rows, write_scoring

FALSIFIER = {"says": "It repeats", "among": {"first": 15}, "that": "count(flipped) > 12"}
TRIAL = {"study": "scorings/s", "change": CHANGES["third-judge"], "falsified_if": [FALSIFIER]}


def page_of(root, name="card"):
    return (build(root, strict=True).index.parent / f"proposals/{name}.html").read_text(encoding="utf-8")


def test_the_sections_come_in_order_and_the_history_newest_first(write):
    history = moves("meta_genesis", "meta_filter_score rejected")
    given = {"target_files": ["a.py"], "evidence": [{"E": "Seen."}], "self_score": dict.fromkeys(AXES, 1)}
    page = page_of(write_card(write, history=history, **given))
    assert re.findall(r'<h2 id="([^"]+)"', page) == [
        *("change", "target-files", "expected-effect", "falsifier"),
        *("evidence", "self-score", "disposition", "history"),
    ]
    assert page.index("meta_filter_score") < page.index("meta_genesis")
    assert '<a href="index.html">← all proposals</a>' in page


def test_a_trial_shows_its_numbers_its_power_and_what_was_not_measured(write):
    write_scoring(write, rows("falls", [3, 6, 6], third=[0]))
    page = page_of(write_card(write, trial=TRIAL))
    for said in ("14 candidates are missing", "= <strong>1</strong>", ">40%<", "accuracy was not measured"):
        assert said in page
    assert "the added cost is UNKNOWN" in page
    assert '<th scope="col">Figure</th>' in page


def test_an_unpublished_study_reaches_no_file(write, tmp_path):
    write_scoring(write, rows("hidden-item", [3, 6, 6], third=[0]), publish="none", title="Hidden title")
    assert "not published" in page_of(write_card(write, trial=TRIAL))
    for path in (path for path in (tmp_path / "public").rglob("*") if path.is_file()):
        assert not re.search(rb"hidden-item|Hidden title|scorings/s\b", path.read_bytes()), path


def test_users_text_stays_text(write):
    mark = "<u>{{ 1 }}</u>"
    history = [{**moves("meta_genesis")[0], "by": mark, "reason": mark}]
    front = dict.fromkeys(["title", "kind", "effort", "reversibility", "source", "target_files"], mark)
    write_card(write, "twin", **front)
    root = write_card(write, history=history, evidence=[{"E": mark}], **front)
    pages = [page_of(root, name) for name in ("card", "index", "lists/files")]
    assert all("&lt;u&gt;{{ 1 }}" in page and "<u>" not in page.lower() for page in pages)


def test_the_index_filters_by_status_and_kind(write, page):
    write_card(write, "open", kind="harness")
    root = write_card(write, "shut", history=moves("meta_genesis", "meta_filter_score rejected"))
    page.goto((build(root).index.parent / "proposals/index.html").as_uri())
    page.select_option("select[name=status]", "filter rejected")
    assert page.locator(".card:visible h2").all_inner_texts() == ["shut"]
    page.select_option("select[name=kind]", "HARNESS")
    assert page.locator(".card:visible").count() == 0


@pytest.mark.parametrize(
    ("name", "status"), [("spread", "filter rejected"), ("third-judge", "council rejected")]
)
def test_the_examples_two_retold_cards_keep_their_dispositions(example_site, name, status):
    results = json.loads((example_site / "results.json").read_text(encoding="utf-8"))
    assert results["proposals"][name]["status"] == status


PASSED = ("meta_genesis", "meta_filter_score passed", "meta_argument", "meta_council_verdict passed")


@pytest.mark.parametrize(
    ("history", "states", "current", "waits"),
    [
        (("meta_genesis", "meta_filter_score rejected"), "done rejected", "Filter", False),
        (("meta_genesis", "meta_filter_score deferred"), "done deferred", "Filter", False),
        (PASSED, "done passed done passed next", "Review", True),
        (
            (*PASSED, "review passed", "shipped", "reverted"),
            "done passed done passed passed reverted",
            "Shipped",
            False,
        ),
    ],
)
def test_a_card_opens_with_its_place_in_the_pipeline(write, tmp_path, history, states, current, waits):
    page = BeautifulSoup(page_of(write_card(write, history=moves(*history))), "html.parser")
    assert [state.text for state in page.select(".pipeline .status")] == states.split()
    assert page.select_one(".pipeline [aria-current]").text.startswith(current)
    assert page.select_one(".pipeline").find_previous("h2") is None
    assert ("to accept or reject" in (tmp_path / "public/index.html").read_text(encoding="utf-8")) == waits


def test_the_list_starts_with_an_open_card_and_with_none_if_all_are_closed(write):
    waiting = page_of(write_card(write, history=moves("meta_genesis")), "index")
    assert re.search(r"Start here:.* waits for the filter\.", waiting)
    closed = write_card(write, history=moves("meta_genesis", "meta_filter_score rejected"))
    assert "Start here" not in page_of(closed, "index")
