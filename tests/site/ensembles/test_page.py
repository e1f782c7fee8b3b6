import random

import pytest

from site_builder.site.ensembles import auditor_section
from site_builder.site.ensembles.columns import shortened
from site_builder.site.links import attributes
from site_builder.site.page import Page
from site_builder.site.table_csv import table_csv
from site_builder.studies import ensembles
from site_builder.studies.summary import Context
from site_builder.tables import Given, Item
from tests.site.ensembles.rendering import Shown, words
from tests.studies.ensembles.studies import NOWHERE, result, vote
from tests.studies.ensembles.test_live import Live

SECTIONS = ["1. The judges", "2. Agreement", "3. Disagreement log", "4. Notes", "5. Ties", "6. Acceptance"]


@pytest.fixture(scope="module")
def baseline(example):
    return ensembles.evaluate(ensembles.load(example / "ensembles/baseline", Context()))[0]


def with_words(word, **settings):
    """Two judges who tie on an item, with `word` in each text."""
    votes = [vote("q1", name, label, rationale=f"{name} {word}") for name, label in (("a", "x"), ("b", "y"))]
    return result(Given(votes, [Item(NOWHERE, "q1", "x", text={"question": f"text {word}"})]), **settings)


def section_of(found, name):
    part = auditor_section(found, name)
    return Shown(found, Page("auditors/a.html", part.template, name, part.context))


def test_the_example_shows_its_figures_and_its_log(baseline):
    assert "0.75 " in Shown(baseline).text
    assert "0.7531" not in Shown(baseline).text
    shown = Shown.on_paper(baseline)
    for text in ("0.7531", "0.6250", "0.8718", "0.7458", "0.7897", "indicative", "mean cost and latency"):
        assert text in shown.text
    assert shown.rows("suspect-labels")[0][:2] == ["item-09", "correct"]
    assert [row[1].split()[0] for row in shown.rows("misses")] == ["item-07", "item-09", "item-09", "item-06"]
    assert "previous Friday" in shown.rows("misses")[0][-1]
    assert shown.rows("judges")[-1][0] == "Always “correct” baseline"


@pytest.mark.parametrize(
    ("votes", "settings", "says"),
    [
        ("a\nx\ny", {}, "Agreement takes two judges"),
        ("truth a\nx x\ny !", {}, "leave 1 item unresolved"),
        ("a b\nx x\nx x", {}, "there is no band"),
        ("a b\nx -\n- y", {}, "no item was answered by both"),
        ("a b\n! !\nx !", {}, "Too few usable votes leave 2 items"),
        ("a b\n" + "x x\n" * 98 + "x y\ny x", {}, "99% of the votes are “x”"),
        ("truth a b\nno no:F1 no:F2\nyes yes yes", {}, "no failure mode is given by the truth"),
        ("truth a b\n1 1 2\n3 3 5\n5 4 4", {}, "quadratic weights"),
        ("truth a b\n" + "\n".join(f"{n}.1 {n}.2 {n}.4" for n in range(9)), {}, "barely repeat"),
        ("a b\nx y\ny y", {"judges": ["b", "a"]}, "1 verdict hangs on it: b wins 1 tie"),
        ("a b e\nx y y\ny y -", {"tie_break": "extra-judge:e"}, "The extra judge settles 1"),
        ("a b c\nx y y\ny y y", {"policy": {"rule": "cascade", "then": "c"}}, "c is asked only where"),
        ("truth a b\n" + "x y y\n" * 10 + "y y y", {}, "So many, out of 11, more likely show a bias"),
        ("p q m\nx x y\ny y y", {"humans": ["p", "q"]}, "Agreement with the people"),
    ],
)
def test_any_panel_gets_six_sections_on_paper(votes, settings, says):
    found = result(votes, **settings)
    on_screen, on_paper = Shown(found), Shown.on_paper(found)
    assert [text for _, text in on_paper.bodies[0].sections][:6] == SECTIONS
    assert says in on_paper.text
    for shown in (on_screen, on_paper):
        assert not {"None", "nan"} & set(shown.text.replace("None yet", "").replace("None.", "").split())
        assert all(table_csv(table).count("\n") > 1 for table in shown.tables)
    for body in (*on_screen.bodies, *on_paper.bodies):
        ids = [value for name, value in attributes(body.html) if name == "id"]
        assert len(ids) == len(set(ids))
    assert "Votes" in section_of(found, found.judges[0].identity.id).text


def test_an_escalated_tie_is_flagged_with_every_rationale():
    (row,) = Shown.on_paper(with_words("says so")).rows("tied-items")
    assert (row[1], row[2], row[-1]) == (
        "unresolved a tie",
        "hidden until ruled",
        "a: a says so · b: b says so",
    )


@pytest.mark.parametrize(("publish", "expected"), [("evidence", True), ("figures", False)])
def test_words_are_published_only_as_evidence(publish, expected):
    found = with_words("MARKER", publish=publish)
    for shown in (Shown(found), section_of(found, "b")):
        assert ("MARKER" in shown.html) == expected
        assert any("MARKER" in table_csv(table) for table in shown.tables) == expected


def test_markup_in_the_data_stays_text():
    tag = "<script>{{ 7*7 }}</script>"
    votes = [vote(tag, tag + name, tag + name, rationale=tag) for name in "ab"]
    shown = Shown(result(Given(votes, [Item(NOWHERE, tag, tag + "a", text={tag: tag})])))
    assert not shown.soup.select("script")
    assert tag in shown.text


def test_a_long_log_shows_the_most_telling_rows_and_downloads_all():
    shown = Shown.on_paper(result("truth a b c\n" + "x y y y\n" * 30 + "x y x x\nx ! x x"))
    of_a = [row for row in shown.rows("misses") if row[0] == "a"]
    assert (len(of_a), of_a[0][1]) == (4, "q31")
    assert len(shown.csv("misses")) == 1 + 32 + 30 + 30


def test_a_confusion_table_gives_recall_with_failed_votes_counted():
    shown = Shown(result("truth a\nx x\nx y\nx !\ny y"))
    assert [words(row.select("td")[-1]) for row in shown.soup.select(".crosstabs tbody tr")] == [
        "33% (1/3)",
        "100% (1/1)",
    ]
    assert "a,x,,1" in shown.csv("confusion")


def test_an_auditor_sees_whom_it_agrees_with_and_its_misses(baseline):
    shown = section_of(baseline, "gpt-5.4")
    assert [row[0] for row in shown.rows("ensemble-baseline-partners")] == [
        "gemini-3.1-pro",
        "claude-opus-4-7",
    ]
    assert [row[0] for row in shown.rows("ensemble-baseline-misses")] == ["item-09 suspect label"]
    assert auditor_section(baseline, "nobody") is None


def test_a_live_study_shows_its_calls_before_and_after_any_vote(write):
    live = Live(write)
    assert Shown(live.result()).rows("live-calls")[0][:5] == ["a", "0", "0", "0", "2"]
    live.answer(a_q1="pass", a_q2="maybe")
    shown = Shown(live.result())
    assert shown.rows("live-calls")[0] == [
        "a",
        "2",
        "1 1: label is off the scale",
        "0",
        "0",
        "at least 14",
        "UNKNOWN",
    ]
    assert "2 calls are still to be made" in shown.text


def test_a_cut_leaves_no_half_of_an_address():
    assert shortened("write to someone@example.org today", 20) == "write to…"


def test_many_judges_with_many_long_labels_stay_under_the_page_limit():
    draw, labels = random.Random(1), [f"{n} " + "a long label " * 5 for n in range(9)]
    votes = [
        vote(f"q{i}", f"judge-{j:02}-" + "x" * 30, draw.choice(labels)) for i in range(20) for j in range(66)
    ]
    found = result(Given(votes, [Item(NOWHERE, f"q{i}", draw.choice(labels)) for i in range(20)]))
    shown = Shown(found)
    assert max(len(body.html.encode()) for body in shown.bodies) < 1_600_000
    assert "50 of the 66 judges, those with most votes" in shown.text


def test_judges_who_agree_on_the_wrong_label_are_not_simply_called_ready():
    agreed = "truth a b\n" + "x x x\ny y y\n" * 10
    assert "is not shown to beat the baseline" not in Shown(result(agreed)).text
    assert "is not shown to beat the baseline" in Shown(result(agreed + "x y y\ny x x\n" * 10)).text
