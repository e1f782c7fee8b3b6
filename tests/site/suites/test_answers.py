import csv
import json

import pytest
from bs4 import BeautifulSoup

from tests.site.suites.test_pages import built, words
from tests.studies.suites.sample import RIGHT, Project

PADDING = "the same words over again " * 40
NAMES = [f"name-{number}" for number in range(80)]
A4 = round((210 - 2 * 14) / 25.4 * 96)


def one_case(write, expected, answer, **settings):
    suite = {"tests": [{"id": "long", "input": 1, "expected": expected}], **settings}
    project = Project(write, suite=json.dumps(suite))
    project.hand_in("bot", {"long": answer})
    return built(project)


def rows_of(text):
    return list(csv.DictReader(text.removeprefix("\ufeff").splitlines()))


@pytest.mark.parametrize(
    ("expected", "answer", "shown"),
    [
        (f"{PADDING}pay 400 {PADDING}", f"{PADDING}pay 900 {PADDING}", ["pay 400", "pay 900"]),
        (f"{PADDING}and the end", PADDING, ["again and the end", 'again "']),
        ({"a": PADDING, "b": [1.0, 2]}, {"b": [1, 7], "a": PADDING}, ['7 at ["b"][1]']),
        ({"a": PADDING, "b": 2}, {"a": PADDING}, ['nothing at ["b"]']),
    ],
)
def test_a_long_wrong_answer_shows_where_it_differs_and_is_whole_in_the_csv(write, expected, answer, shown):
    site = one_case(write, {"text": expected}, {"text": answer})
    for path in ("suites/s/cases/long.html", "auditors/bot.html"):
        row = BeautifulSoup(site[path], "html.parser").select(".suite tbody tr")[-1].text
        assert [part for part in shown if part not in row] == []
        assert len(row) < 800
    wanted, given = rows_of(site["suites/s/cases/long~answered.csv"])
    assert (json.loads(wanted["text"]), json.loads(given["text"])) == (expected, answer)
    (missed,) = rows_of(site["auditors/bot~not-passed-s.csv"])
    assert missed["Why"] == f"text is {json.dumps(answer)}, not {json.dumps(expected)}"


def test_a_long_list_in_any_order_shows_only_what_is_lacking(write):
    site = one_case(write, {"names": NAMES}, {"names": NAMES[:0:-1]}, tolerances={"names": "any order"})
    assert 'names is a list without ["name-0"], not a list with' in words(site["auditors/bot.html"])


@pytest.mark.parametrize("gap", range(20, 45, 6))
def test_an_excerpt_never_starts_inside_an_address(write, gap):
    start = f"{PADDING}someone@secret.example.org {'x' * gap} "
    site = one_case(write, {"text": f"{start}yes"}, {"text": f"{start}no"})
    assert [
        path
        for path, text in site.items()
        if "secret" in text and "methods" not in path and "search" not in path
    ] == []
    assert "example.org" not in site["auditors/bot.html"]


def test_a_case_with_many_fields_fits_the_paper(write, tmp_path, page):
    expected = {f"a_field_with_a_long_name_{number}": "unbroken" * 6 for number in range(15)}
    site = one_case(write, expected, expected | {"a_field_with_a_long_name_14": "otherwise"})
    page.emulate_media(media="print")
    page.set_viewport_size({"width": A4, "height": 1000})
    page.goto((tmp_path / "public/suites/s/cases/long.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= A4
    assert [title for title in page.locator("thead th").all_text_contents() if "_" in title] == list(expected)
    assert set(expected) <= rows_of(site["suites/s/cases/long~answered.csv"])[0].keys()


def test_many_entrants_are_listed_by_answer_and_keep_their_rows_in_the_csv(write):
    project = Project(write)
    for number in range(16):
        project.hand_in(f"bot-{number:02}", {**RIGHT, "best": {"score": 100 - (number == 3), "tier": "pass"}})
    for name in ("harsh", "hasty"):
        project.hand_in(name, {**RIGHT, "best": {"score": 100, "tier": "fail"}})
    site = built(project)
    page = BeautifulSoup(site["suites/s/cases/best.html"], "html.parser")
    assert [line.text for line in page.select(".suite li")] == [
        'tier: "fail" from harsh and hasty',
        "score: 99 from bot-03",
        "score: 100 from the other 15 entrants",
    ]
    scores = {row["Entrant"]: row["score"] for row in rows_of(site["suites/s/cases/best~answered.csv"])}
    assert (len(scores), scores["bot-03"], scores["bot-04"]) == (19, "99", "100")


def test_outputs_that_python_holds_equal_are_graded_apart(write):
    project = Project(write, suite=json.dumps({"tests": [{"id": "a", "input": 1, "expected": {"n": 1}}]}))
    project.hand_in("number", {"a": {"n": 1}})
    project.hand_in("truth", {"a": {"n": True}})
    assert [entrant.passed for entrant in project.evaluate().entrants] == [1, 0]
