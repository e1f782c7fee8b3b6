"""The main paths in Firefox, from a disk. Playwright cannot drive a stock Firefox, so Selenium does."""

import csv
import shutil
from collections import defaultdict

import pytest
from selenium import webdriver
from selenium.common import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

from site_builder import report
from tests.conftest import absent

STUDY = "ensembles/answer-grading"
SHOWN = """return [...document.querySelectorAll(arguments[0])]
    .filter((each) => each.checkVisibility()).map((each) => each.textContent.trim())"""


class Firefox(webdriver.Firefox):
    def first(self, selector):
        """The first visible element that matches, once there is one."""
        return self.until(
            lambda: next((e for e in self.find_elements(By.CSS_SELECTOR, selector) if e.is_displayed()), None)
        )

    def texts(self, selector):
        return self.execute_script(SHOWN, selector)

    def until(self, condition):
        ignored = (NoSuchElementException, StaleElementReferenceException)
        return WebDriverWait(self, 30, 0.05, ignored).until(lambda _: condition())

    def items(self):
        """The ids on all the explorer's pages."""
        found = []
        while True:
            self.first(".explorer[aria-busy=false] output")
            found += (page := self.texts(".item h3"))
            more = self.find_element(By.CSS_SELECTOR, ".explorer .pager [value='1']")
            if not (more.is_displayed() and more.is_enabled()):
                return sorted(found)
            more.click()
            self.until(lambda page=page: self.texts(".item h3") != page)


@pytest.fixture(scope="module")
def firefox():
    binary, driver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not (binary and driver):
        absent("needs firefox and geckodriver on PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = binary
    for argument in ("--headless", "--width=1280", "--height=900"):
        options.add_argument(argument)
    with Firefox(options, webdriver.FirefoxService(driver)) as opened:
        yield opened


@pytest.fixture(scope="module")
def where(example_site):
    """where(test) lists the study's items for which test(truth, votes by judge) holds."""
    items = defaultdict(dict)
    with (example_site / STUDY / "misses.csv").open(encoding="utf-8-sig", newline="") as file:
        truth = {row["Item"]: row["Truth"] for row in csv.DictReader(file)}
    with (example_site / STUDY / "votes.csv").open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            items[row["Item"]][row["Judge"]] = row["Vote"]
            truth.setdefault(row["Item"], row["Truth"])
    return lambda test: sorted(item for item, votes in items.items() if test(truth[item], votes))


def leads_to(firefox, link, expected):
    assert expected
    link.click()
    assert firefox.items() == expected
    firefox.refresh()
    assert firefox.first(".explorer[aria-busy=false] output").text.startswith(f"{len(expected)} of ")


def test_a_kappa_cell_leads_to_its_items(firefox, example_site, where):
    firefox.get((example_site / STUDY / "agreement.html").as_uri())
    a, b = firefox.texts(".matrix thead th")[1:3]
    expected = where(lambda _, votes: votes[a] and votes[b] and votes[a] != votes[b])
    leads_to(firefox, firefox.first(".matrix td a"), expected)


def test_a_confusion_cell_leads_to_its_items(firefox, example_site, where):
    firefox.get((example_site / STUDY / "judges.html").as_uri())
    judge, label = firefox.texts(".crosstabs caption")[0], firefox.texts(".crosstabs tbody th")[0]
    expected = where(lambda truth, votes: truth == votes[judge] == label)
    leads_to(firefox, firefox.first(".crosstabs td a"), expected)


def test_a_count_of_misses_leads_to_its_items(firefox, example_site, where):
    firefox.get((example_site / STUDY / "index.html").as_uri())
    judge = firefox.first(".first-judges tbody th a").text
    leads_to(firefox, firefox.first(".first-judges td a"), where(lambda truth, votes: votes[judge] != truth))


def test_a_report_in_one_file_has_the_explorer(firefox, write):
    votes = write("votes.csv", "item,truth,a,b\nq1,yes,yes,no\nq2,no,no,no\nq3,no,no,yes\nq4,yes,yes,yes")
    firefox.get(report(votes).save(votes.with_suffix(".html")).as_uri())
    leads_to(firefox, firefox.first(".matrix td a"), ["q1", "q3"])
    firefox.back()
    assert firefox.first(".verdict dt").text.lower() == "can it be trusted?"


def test_the_leaderboards_sort_and_filter_survive_a_reload(firefox, example_site):
    firefox.get((example_site / "leaderboard.html").as_uri() + "#suites-helader")
    ranked = firefox.texts(".board tbody th a")
    for _ in range(2):
        firefox.first(".board thead th button").click()
    turned = firefox.texts(".board tbody th a")
    assert turned != ranked
    firefox.refresh()
    assert firefox.texts(".board tbody th a") == turned
    Select(firefox.first("select[name=kind]")).select_by_visible_text("model")
    firefox.refresh()
    assert firefox.texts(".board tbody th a") == [name for name in turned if name.startswith("SmolLM2")]


def test_search_leads_to_a_method(firefox, example_site):
    firefox.get((example_site / "index.html").as_uri())
    firefox.first("[type=search]").send_keys("Cohen’s", Keys.ENTER)
    assert firefox.first("#search-results a").get_attribute("href").endswith("methods.html#cohens-kappa")
