import re

import pytest

from tests.studies.ensembles.studies import result

RIGHT, WRONG = "x x\ny y\n", "x y\ny x\n"


@pytest.mark.parametrize(
    ("votes", "trust", "tone"),
    [
        (RIGHT * 95 + WRONG * 5, "high", "good"),
        (RIGHT * 9 + WRONG, "likely", "warn"),
        (RIGHT * 70 + WRONG * 30, "partial", "warn"),
        (RIGHT * 3 + WRONG, "not_shown", "warn"),
        (RIGHT * 52 + WRONG * 48, "poor", "bad"),
        ("x x\n" * 200, "not_shown", "warn"),
    ],
)
def test_trust_follows_how_far_the_score_lies_above_the_baseline(votes, trust, tone):
    found = result("truth a\n" + votes.strip())
    assert (found.advice.findings.trust, found.verdict.trust.tone) == (trust, tone)
    assert found.summary.headline.tone == tone


def test_agreement_alone_earns_no_trust():
    verdict = result("a b c\n" + "x x x\ny y y\n" * 50 + "x x y").verdict
    assert (verdict.trust.status, verdict.trust.tone) == ("Unknown", "neutral")


def test_a_poor_panel_with_one_good_judge_is_not_trusted_and_that_judge_is_named():
    found = result("truth good b c\n" + "x x y y\ny y x x\nx x x x\ny y y y\n" * 50 + "x y x x")
    assert (found.verdict.trust.tone, found.verdict.use.tone) == ("bad", "good")
    assert found.verdict.use.text.startswith("Use good alone")


@pytest.mark.parametrize(
    "votes",
    [
        "a\nx\ny",
        "a b\nx y\ny y",
        "truth a b c\n" + "x x x y\ny y x y\nx x y x\ny y y y\n" * 40 + "x y x x",
        "truth a b\n1 1 2\n3 3 5\n5 4 4",
        "truth a b\n" + "x y y\ny x x\n" * 60 + "x x y",
    ],
)
def test_each_line_is_short_and_has_at_most_two_figures(votes):
    verdict = result(votes).verdict
    for line in (verdict.trust, verdict.use, verdict.next):
        assert len(line.text.split()) <= 26
        assert len(re.findall(r"\d[\d.,]*", re.sub("“.*?”", "", line.text))) <= 2


@pytest.mark.parametrize(
    ("before", "after", "status", "use"), [("a", "b", "Worse", "a"), ("b", "a", "Better", "a")]
)
def test_a_comparison_takes_the_first_line(before, after, status, use):
    votes = "truth a b\n" + "x x y\ny y y\ny y x\nx x x\n" * 30 + "x y x"
    verdict = result(votes, compare=[{"before": before, "after": after}]).verdict
    assert verdict.trust.status == status
    assert re.search(r"(?:Stay with|use) (\w)", verdict.use.text)[1] == use
