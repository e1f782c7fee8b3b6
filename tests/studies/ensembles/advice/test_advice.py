import pytest

from site_builder.studies.ensembles import Settings
from site_builder.studies.ensembles.advice import Withheld, advise, wording
from site_builder.studies.ensembles.advice.next_step import Step
from site_builder.studies.ensembles.review import Backlog


def table(header, *patterns):
    """A wide table from (count, cells) pairs."""
    rows = [cells for count, cells in patterns for _ in range(count)]
    return f"item,{header}\n" + "".join(f"q{place},{cells}\n" for place, cells in enumerate(rows))


def actions(found):
    return [step.action for step in found.advice.next_steps]


def remedies(found):
    return {each.term: each.remedy for each in found.advice.omitted}


CALIBRATED = table(
    "truth,a",
    (90, "pass,pass"),
    (10, "pass,fail"),
    (20, "fail,pass"),
    (80, "fail,fail"),
    (60, ",pass"),
    (40, ",fail"),
)
GOOD_PANEL = table("truth,a,b,c", (150, "x,x,x,x"), (150, "y,y,y,y"), (30, "x,x,y,x"), (30, "y,y,y,x"))


def test_the_baseline_names_both_savings_and_says_that_it_cannot_settle_them(result, shared):
    found = result(shared / "data/waggle/baseline-10.csv")
    trust, pick, saving, _ = found.advice.opening
    assert "9 of 10 items" in trust
    assert "gpt-5.4 alone, which does as well here as the whole panel, for 21% of the spend" in pick
    assert "10 items cannot settle the choice" in pick
    assert (
        "gemini-3.1-pro only when the other two disagree always gives the same verdicts, for 35% less"
        in saving
    )
    assert found.advice.next_steps[0] == Step("review", backlog=Backlog(suspects=1))
    assert found.document()["recommendation"]["status"] == "provisional"


def test_on_llmbar_one_good_judge_beats_a_panel_of_poor_ones(result, shared):
    found = result(shared / "data/llmbar/nominal.csv")
    advice = found.advice
    assert "cannot be trusted" in advice.opening[0]
    assert advice.opening[1].startswith("Use GPT-4/Vanilla alone")
    assert found.suspects.widespread


def test_on_pandalm_no_model_may_replace_a_person(result, shared):
    found = result(shared / "data/pandalm/labels.csv", "level: nominal\nhumans: [human1, human2, human3]")
    judges = found.document()["judges"]
    assert judges["gpt-3.5-turbo"]["alt_test"] == pytest.approx({"winning_rate": 0, "advantage": 0.758042})
    assert judges["PandaLM-7B"]["alt_test"] == pytest.approx({"winning_rate": 0, "advantage": 0.714715})
    assert judges["human1"]["alt_test"] is None
    assert "leaves 32% undecided" in found.advice.opening[0]
    assert "adopt_as_first_pass" in actions(found)


def test_a_pass_against_people_who_disagree_is_not_sold_as_one(result):
    votes = table("p,q,model", (15, "x,x,x"), (15, "y,y,y"), (15, "x,y,x"), (15, "y,x,x"))
    found = result(votes, "humans: [p, q]")
    passed = found.advice.opening[-2]
    assert "model passes" in passed
    assert "says little" in passed
    assert actions(found) == ["sharpen_rubric"]


def test_a_policy_once_adopted_is_kept_and_still_compared_with_the_whole_panel(result):
    before, after = result(GOOD_PANEL), result(GOOD_PANEL, "policy: {rule: single, judges: [a]}")
    assert before.advice.opening[1].startswith("Use a alone")
    assert after.advice.opening[1].startswith("Keep a alone")
    assert after.advice.opening[0].startswith("The policy in use")
    assert after.document()["policies"] == before.document()["policies"]


def test_without_prices_a_close_second_is_named(result):
    votes = table("truth,a,b", (200, "x,x,x"), (200, "y,y,y"), (6, "x,x,y"), (2, "x,y,x"))
    assert "since b alone (98.5%) comes close" in result(votes).advice.opening[2]


def test_a_cheaper_policy_that_is_not_yet_shown_is_named_beside_the_advice(result):
    votes = table(
        "truth,a,b,c", (100, "y,y,y,y"), (73, "x,x,x,x"), (9, "x,y,x,x"), (9, "x,x,y,x"), (9, "x,x,x,y")
    )
    _, advice, alternative, _ = result(votes).advice.opening
    assert "always gives the same verdicts" in advice
    assert "not yet shown to be within the margin, is a alone" in alternative


def test_a_choice_that_no_sensible_sample_would_settle_questions_the_margin(result):
    assert actions(result(GOOD_PANEL, "margin: 0.001"))[-1] == "widen_margin"


def test_the_margin_is_the_studys_own(result):
    assert result(GOOD_PANEL, "margin: 0.001").document()["recommendation"]["status"] == "provisional"


def test_judges_who_are_all_poor_are_sent_back_to_their_instructions(result):
    votes = table("truth,a,b,c", (40, "x,x,x,x"), (30, "x,y,y,y"), (15, "y,y,y,y"), (15, "y,x,x,x"))
    found = result(votes)
    assert "cannot be trusted" in found.advice.opening[0]
    assert actions(found) == ["fix_instructions"]
    assert found.document()["no_recommendation"] == "poor_judges"


def test_without_a_truth_agreement_is_not_called_accuracy(result):
    found = result(table("a,b,c", (20, "x,x,x"), (20, "y,y,y"), (1, "x,x,y")))
    assert "unknown how often they are right" in found.advice.opening[0]
    assert "true label" in remedies(found)["effective-votes"]
    assert {policy["match"]["value"] for policy in found.document()["policies"]} == {None}


@pytest.mark.parametrize(("sampling", "rate"), [("by-class", 0.571429), ("random", 0.511838)])
def test_the_pass_rate_is_corrected_as_the_truth_was_sampled(result, sampling, rate):
    found = result(CALIBRATED, f"positive: PASS\ntruth_sampling: {sampling}")
    assert found.document()["judges"]["a"]["corrected_rate"]["value"] == pytest.approx(rate)
    assert "where its raw votes say 60%" in found.advice.opening[1]


def test_with_undeclared_sampling_no_rate_is_given(result):
    found = result(CALIBRATED, "positive: pass")
    assert found.document()["judges"]["a"]["corrected_rate"]["value"] is None
    assert (
        remedies(found)["corrected-pass-rate"]
        == "Say in “truth_sampling” how the labelled items were picked."
    )


def test_a_failed_vote_is_an_error_in_the_effective_votes(result):
    rows = [f"q{i},{j},{'' if i < 10 else 'xy'[i % 2]},{'xy'[i % 2]}" for i in range(40) for j in "abc"]
    found = result("item,judge,label,truth\n" + "\n".join(rows))
    assert found.document()["panel"]["effective_votes"]["value"] == 1
    assert found.summary.needs[0].says == "10 items with too few votes to rule on"


def test_each_tie_rule_is_replayed(result):
    votes = table("truth,a,b,c", (6, "x,x,x,x"), (1, "x,x,y,x"), (2, "y,x,y,y"), (1, "z,x,y,z"))
    trials = result(votes, "tie_break: {rule: extra-judge, judge: c}").tie_rules
    assert [
        (t.rule, t.in_use, t.match.hits, t.match.n, t.escalated.hits, t.calls, t.flips) for t in trials
    ] == [
        ("escalate", False, 6, 6, 4, 20, 3),
        ("first-in-list", False, 7, 10, 0, 20, 3),
        ("extra-judge", True, 9, 9, 1, 24, 0),
    ]


def test_scores_that_barely_repeat_get_no_majorities_and_no_review(result):
    votes = "item,judge,label\n" + "".join(f"q{i},a,{i}.5\nq{i},b,{i}.25\n" for i in range(30))
    found = result(votes)
    assert {policy["rule"] for policy in found.document()["policies"]} == {"single"}
    assert (found.advice.findings.in_use.rule, found.review, found.summary.needs) == ("median", None, ())


@pytest.mark.parametrize(
    "rows",
    ["q,a,x", "q,a,x\nq,b,", "q,a,x\nr,b,y", "q,a,x\nq,truth,x", "q,a,x\nq,b,y\nq,c,z\nr,truth,x\nr,a,"],
)
def test_the_smallest_studies_open_with_whole_sentences(result, rows):
    opening = result(f"item,judge,label\n{rows}\n").advice.opening
    assert 2 <= len(opening) <= 4
    assert all(said.endswith(".") and "UNKNOWN" not in said and "None" not in said for said in opening)


def long(header, *patterns):
    """A long table from (count, cells) pairs. `no:F1` has a failure mode, and a blank is not asked."""
    rows = [cells.split(",") for count, cells in patterns for _ in range(count)]
    return "item,judge,label,failure_mode\n" + "".join(
        f"q{place},{judge},{','.join(cell.partition(':')[::2])}\n"
        for place, cells in enumerate(rows)
        for judge, cell in zip(header.split(","), cells, strict=True)
        if cell
    )


def test_ties_among_failure_modes_do_not_condemn_a_panel_whose_verdicts_are_right(result):
    found = result(long("truth,a,b", (50, "yes,yes,yes"), (50, "no,no:F1,no:F2")))
    trust = found.advice.opening[0]
    assert "100 of 100 items" in trust
    assert "clearly better" in trust
    assert "split its votes too, it matches 50%" in trust


def test_the_match_on_verdicts_stands_beside_that_on_failure_modes(result):
    found = result(long("truth,a,b", (5, "yes,yes,yes"), (5, "no:F1,no:F1,no:F2")))
    assert found.advice.opening[0].endswith("on verdicts alone it matches 100%.")


def test_the_panel_does_not_take_the_credit_for_rulings(result):
    votes = table("truth,a,b", (1, "x,x,y"), (3, "y,y,y"))
    assert "with 1 ruling by people" in result(votes, rulings="item,label\nq0,x\n").advice.opening[0]


def test_a_judge_gains_nothing_by_giving_no_failure_modes(result):
    votes = long("truth,careful,terse", (100, "yes,yes,yes"), (96, "no:F1,no:F2,no"), (4, "no:F1,no:F1,yes"))
    found = result(votes)
    assert found.document()["recommendation"]["judges"] == ["careful"]
    assert {(row.rank_low, row.rank_high) for row in found.summary.standings} == {(1, 2)}


def test_without_a_truth_two_judges_who_differ_do_not_vouch_for_each_other(result):
    found = result(table("a,b", (50, "x,x"), (50, "x,y"), (50, "y,x"), (50, "y,y")))
    assert found.document()["recommendation"]["status"] == "whole_panel"


def test_a_cascade_in_use_is_not_sent_back_to_the_panel_that_it_equals(result):
    votes = table("truth,a,b,c", (70, "x,x,x,"), (70, "y,y,y,"), (30, "x,x,y,x"), (30, "y,x,y,y"))
    advice = result(votes, "policy: {rule: cascade, then: c}").advice.opening[1]
    assert advice.startswith("Keep the cascade of a and b (then c)")


def test_a_policy_no_better_than_one_answer_is_not_recommended_however_cheap(result):
    patterns = [(100, "x", "xxx"), (100, "y", "yxx")]
    rows = [(truth, votes) for count, truth, votes in patterns for _ in range(count)]
    votes = "item,truth,judge,label,cost_usd\n" + "".join(
        f"q{place},{truth},{judge},{label},{cost}\n"
        for place, (truth, votes) in enumerate(rows)
        for judge, label, cost in zip("abc", votes, (9, 1, 2), strict=True)
    )
    found = result(votes)
    assert found.document()["recommendation"]["judges"] == ["a"]


@pytest.mark.parametrize(
    "patterns",
    [
        [(50, ",pass,fail"), (50, ",fail,fail")],
        [(40, ",pass,"), (40, ",fail,"), (1, ",fail,pass"), (19, ",fail,fail")],
    ],
    ids=["overshoots", "saw few items"],
)
def test_the_pass_rate_is_not_taken_from_a_judge_whose_interval_is_narrow_by_accident(result, patterns):
    labelled = [(40, "pass,pass,pass"), (10, "pass,fail,pass"), (49, "fail,fail,fail"), (1, "fail,pass,fail")]
    found = result(table("truth,a,b", *labelled, *patterns), "positive: pass\ntruth_sampling: by-class")
    a, b = (rate.corrected for rate in found.pass_rates.judges)
    assert b.high - b.low < a.high - a.low
    assert found.pass_rates.most_precise.judge.id == "a"


def test_a_margin_of_nothing_promises_no_number_of_items(result):
    found = result(table("truth,a,b", (50, "x,x,x"), (50, "y,y,y"), (1, "x,x,y")), "margin: 0")
    assert found.document()["recommendation"]["more_items"] is None
    assert found.advice.next_steps[-1] == Step("widen_margin", items=None)


def test_a_judge_clearly_below_the_baseline_is_not_given_the_benefit_of_few_items(result):
    found = result(table("truth,a", (15, "x,y"), (15, "y,x")))
    assert "cannot be trusted" in found.advice.opening[0]
    assert actions(found) == ["fix_instructions"]


def test_the_share_left_undecided_is_of_the_items_that_the_match_is_of(result):
    votes = table("truth,a,b", (3, "x,x,x"), (3, "y,y,y"), (2, "x,x,y"), (92, ",x,x"))
    assert "it leaves 25% undecided, and is right on 100% of the rest" in result(votes).advice.opening[0]


def test_scores_that_agree_with_each_other_but_not_with_the_truth_are_not_praised(result):
    rows = (f"q{i},truth,{i}.5\nq{i},a,{30 - i}.25\nq{i},b,{30 - i}.75\n" for i in range(30))
    found = result("item,judge,label\n" + "".join(rows))
    assert "cannot be trusted" in found.advice.opening[0]
    assert actions(found) == ["fix_instructions"]


@pytest.mark.parametrize("judges", ["gpt-4-0613, gpt-4-0314", "gpt-4-0314, gpt-4-0613"])
def test_on_primes_the_order_of_the_names_does_not_pick_the_judge_that_guesses(result, shared, judges):
    found = result(shared / "data/drift/primes.csv", f"judges: [{judges}]")
    assert found.document()["recommendation"]["judges"] == ["gpt-4-0314"]


def test_skewed_labels_are_measured_by_their_recalls(result):
    votes = table("truth,a,lazy", (470, "pass,pass,pass"), (10, "pass,fail,pass"), (20, "fail,fail,pass"))
    found = result(votes).document()
    lazy = found["judges"]["lazy"]
    assert (found["measure"], found["recommendation"]["judges"]) == ("balanced", ["a"])
    assert (lazy["match"]["value"], lazy["score"]["value"], lazy["recall"]["fail"]["value"]) == (0.96, 0.5, 0)
    assert found["policies"][1]["score"] == lazy["score"]


def test_raters_within_a_point_of_each_other_agree_strongly(result):
    found = result(table("a,b,c", *((6, f"{n},{n + 1},{n}") for n in range(1, 10))))
    assert found.panel.agreement.fleiss.value < 0.4
    assert found.document()["panel"]["band"] == "strong"
    assert "agreement is strong" in found.advice.opening[0]


def test_without_a_truth_failed_votes_are_named_and_a_panel_that_they_starve_is_not_kept(result):
    rows = (
        f"q{i},{judge},{'' if judge != 'a' and i >= 200 else 'xy'[i % 2]}\n"
        for i in range(400)
        for judge in "abc"
    )
    found = result("item,judge,label\n" + "".join(rows))
    assert [(judge.id, share) for judge, share in found.advice.findings.failing] == [("b", 0.5), ("c", 0.5)]
    assert "50% undecided" in found.advice.opening[0]
    assert found.document()["recommendation"]["judges"] == ["a"]
    assert {each.finding for each in found.advice.choice.tested[1:-1]} == {"short"}


def test_a_lead_that_is_not_shown_is_not_quoted(result):
    votes = table("truth,a,b,c", (40, "x,x,x,x"), (40, "y,y,y,y"), (3, "x,x,y,y"), (5, "y,x,x,x"))
    found = result(votes)
    assert found.advice.choice.pick.score.value > found.panel.score.value
    assert wording.share(found.advice.choice.pick.score) not in found.advice.opening[1]


def test_the_panels_figure_without_rulings_is_named_as_such(result):
    votes = table("truth,a,b", (60, "x,x,y"), (100, "y,y,y"), (100, "x,x,x"))
    trust, pick, *_ = result(votes, rulings="item,label\nq0,x\n").advice.opening
    assert "77.3%" in trust
    assert "76.9% before rulings" in pick


def test_the_summary_holds_the_whole_verdict(result):
    found = result(GOOD_PANEL)
    assert found.summary.conclusion.endswith(found.advice.opening[-1])


def test_a_forecast_of_over_ten_times_the_items_has_no_number():
    assert (wording.forecast(100, 10), wording.forecast(101, 10)) == (
        "about 100 more items",
        "far more items",
    )


def test_withheld_advice_has_a_reason_and_no_recommendation(result):
    found = result(GOOD_PANEL)
    advice = advise(
        found.advice.findings, found.votes, Settings(title="-"), Withheld("doubt", ("Check it.",))
    )
    assert (advice.conclusion, advice.next_steps, advice.choice) == ("Check it.", (), None)
    assert (advice.document()["recommendation"], advice.document()["no_recommendation"]) == (None, "doubt")
