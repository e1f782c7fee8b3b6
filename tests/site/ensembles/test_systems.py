import pytest

from site_builder.site.ensembles import pages
from tests.site.ensembles.rendering import Shown
from tests.studies.ensembles.studies import result
from tests.studies.ensembles.systems.tables import BY_SYSTEM, pass_rates


@pytest.fixture
def shown(write):
    def rendered(text, **settings):
        found = result(write("votes.csv", text), **settings)
        return Shown(found, next(page for page in pages(found) if page.path.endswith("/systems.html")))

    return rendered


def test_the_page_ranks_the_systems_and_draws_each_judge_beside_the_truth(shown):
    page = shown(pass_rates(), **BY_SYSTEM)
    assert [row[:2] for row in page.rows("systems")] == [["1", "tuned"], ["2", "base"], ["3", "wordy"]]
    assert [row[:3] for row in page.rows("systems-reversed")] == [
        ["swayed", "wordy", "tuned"],
        ["swayed", "wordy", "base"],
    ]
    fair, swayed = page.soup.select(".slope-charts svg")
    assert swayed["aria-label"].endswith("wordy, tuned, base")
    assert (len(fair.select(".stroke-bad")), len(swayed.select(".stroke-bad"))) == (0, 3)


def test_two_systems_lead_with_their_difference(shown):
    page = shown(pass_rates(systems=("base", "tuned")), **BY_SYSTEM)
    assert [x.get_text() for x in page.soup.select("dt, dd")[:2]] == ["tuned minus base", "30.0 points"]
    assert "tuned is ahead of base" in page.soup.select_one("h2 + p").get_text()
    assert not page.soup.select(".slope-charts")


def test_unchecked_scores_say_so_and_what_would_correct_them(shown):
    warning = shown(pass_rates(40), **BY_SYSTEM).soup.select_one(".callout.warn").get_text()
    assert "nothing checks them" in warning
    assert "truth_sampling" in warning


@pytest.mark.parametrize(
    "rows",
    [
        "1,x,a,pass\n",
        "1,x,a,3\n2,y,a,3\n3,z,a,3\n3,z,b,4\n",
        "1,x,a,pass\n2,y,a,\n",
        "1,<b>,a,pass\n2,y,b,fail\n",
    ],
)
def test_the_smallest_studies_have_a_page(shown, rows):
    page = shown("item,system,judge,label\n" + rows, **BY_SYSTEM)
    assert {row[1] for row in page.rows("systems")} == {row.split(",")[1] for row in rows.split()}


def test_a_study_without_systems_has_no_such_page():
    assert not any(page.path.endswith("systems.html") for page in pages(result("a b\npass pass\nfail pass")))


def test_people_follow_the_models_and_are_not_drawn_beside_them(shown):
    page = shown(pass_rates(), humans=["fair"], **BY_SYSTEM)
    assert [row[0].split()[0] for row in page.rows("systems-judges")] == ["swayed", "fair"]
    assert len(page.soup.select(".slope-charts svg")) == 1
