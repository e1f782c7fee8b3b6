import re

from site_builder.site.drills.debrief import debrief_cards
from tests.studies.drills.sample import bare, candidate, evaluate, sheet


def cards(root, definition=None, **attempts):
    evidence = evaluate(root, definition, **attempts).evidence
    return {card.trap: card for card in debrief_cards(evidence.debrief, evidence.solution)}


def values(text):
    """The numbers, bands and candidates in a sentence, in order."""
    return " ".join(re.findall(r"\b(?:\d+|[A-Z_]{5,}|card|memo|list|copy|half|whole)\b", text))


def test_each_card_states_the_values_that_change(tmp_path):
    found = cards(tmp_path)
    assert found["rounding"].decisions == ("list goes from 55 and STRONG_AGREE to 54 and AGREE.",)
    assert values(found["rounding"].note) == "card 81 80 memo 47 46"
    assert values(found["baseline"].premise) == "61 60"
    assert [*map(values, found["baseline"].decisions)] == ["list STRONG_AGREE AGREE"]
    assert [*map(values, found["convergence"].decisions)] == ["3 4 2 3", "3 copy memo"]
    assert values(found["unknown_default"].decisions[0]) == "card 81 DIVERGE 60 STRONG_AGREE"


def test_a_changed_rank_is_stated(tmp_path):
    card = cards(tmp_path, bare(candidate("half", 5, 4, 5), candidate("whole", 6, 2, 6)))["rounding"]
    assert [*map(values, card.decisions)] == ["half 47 1 46 2", "whole 46 2 46 1"]


def test_a_raters_baseline_gives_the_new_tally(tmp_path):
    card = cards(tmp_path, r=sheet(card="9,8,6,81,75,AGREE,1,no,UNKNOWN"))["baseline"]
    assert "rater" in card.premise
    assert values(card.note) == "0 STRONG_AGREE 1 AGREE 3 DIVERGE"


def test_a_trap_that_changes_nothing_still_has_a_card(tmp_path):
    found = cards(tmp_path, bare(candidate("a"), band_edges={"strong_agree": 99, "agree": 100}))
    assert list(found) == ["rounding", "baseline", "convergence", "unknown_default"]
    assert not any(card.decisions for card in found.values())
