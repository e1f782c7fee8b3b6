import math
from dataclasses import replace

import pytest

from site_builder.studies import ensembles
from site_builder.studies.ensembles.systems.wording import sentences
from site_builder.studies.summary import Context
from tests.studies.ensembles.studies import context_of, study
from tests.studies.ensembles.systems.tables import BY_SYSTEM, pass_rates


@pytest.fixture
def ranked(write):
    def evaluated(text, context=None, **settings):
        (only,) = ensembles.evaluate(study(write("votes.csv", text), context, **settings))
        return only

    return evaluated


def values(document):
    return {name: own["score"]["value"] for name, own in document["systems"].items()}


def test_the_truth_ranks_the_systems_and_shows_which_judge_reverses_them(ranked):
    found = ranked(pass_rates(), **BY_SYSTEM)
    document = found.document()
    assert values(document) == {"tuned": 0.8, "base": 0.5, "wordy": 0.2}
    wordy = document["systems"]["wordy"]
    assert [wordy[key] for key in ("basis", "rank", "rank_low", "rank_high")] == ["truth", 3, 3, 3]
    assert wordy["by_judge"]["swayed"]["value"] == 1
    fair, swayed = (document["judges"][name] for name in ("fair", "swayed"))
    assert (fair["system_tau"]["value"], swayed["system_tau"]["value"]) == pytest.approx((1, -1 / 3))
    assert (fair["system_reversals"], swayed["system_reversals"]) == (
        [],
        [["tuned", "wordy"], ["base", "wordy"]],
    )
    assert "rank systems by swayed, which wrongly puts wordy above tuned" in found.summary.conclusion


@pytest.mark.parametrize(
    ("labelled", "sampling", "basis"),
    [
        (100, "random", "truth"),
        (98, None, "truth"),
        (40, "random", "corrected"),
        (40, "by-class", "judges"),
        (40, None, "judges"),
        (0, "random", "judges"),
    ],
)
def test_the_basis_follows_the_coverage_and_the_sampling(ranked, labelled, sampling, basis):
    found = ranked(pass_rates(labelled), truth_sampling=sampling, judges=["swayed"], **BY_SYSTEM)
    document, unchecked = found.document(), basis == "judges"
    assert {own["basis"] for own in document["systems"].values()} == {basis}
    assert values(document)["wordy"] == pytest.approx(1 if unchecked else 0.2, abs=0.01)
    assert (document["judges"]["swayed"]["system_tau"]["value"] is None) == unchecked
    assert ("unchecked" in found.summary.conclusion) == unchecked


def test_a_system_without_labels_is_not_ranked_among_corrected_ones(ranked):
    text = pass_rates(40) + "0,new,,pass,pass\n1,new,,pass,pass\n"
    new = ranked(text, truth_sampling="random", **BY_SYSTEM).document()["systems"]["new"]
    assert (new["score"]["value"], new["rank"], new["by_judge"]["fair"]["value"]) == (None, None, 1)


def test_without_a_truth_the_peoples_mean_rating_is_the_reference(ranked):
    text = "id,system,p1,p2,bot\n1,x,5,4,1\n2,x,4,,2\n3,y,1,2,5\n4,y,3,2,4\n"
    document = ranked(text, humans=["p1", "p2"], **BY_SYSTEM).document()
    assert (values(document), document["system_score"]) == ({"x": 4.25, "y": 2}, "rating")
    assert [document["system_difference"][key] for key in ("first", "second", "value")] == ["x", "y", 2.25]


def test_both_orders_cancel_a_judge_that_always_picks_the_first(ranked):
    rows = [f"{n},x,y,{'AAAB'[n % 4]},A\n{n},y,x,{'BBBA'[n % 4]},A\n" for n in range(40)]
    x = ranked("id,model_a,model_b,gold,first\n" + "".join(rows)).document()["systems"]["x"]
    assert x["score"]["value"] == pytest.approx(math.log(3) / 2)
    assert (x["by_judge"]["first"]["value"], x["rank_high"]) == (0, 1)


def test_positive_chooses_the_label_that_is_counted(ranked):
    assert values(ranked(pass_rates(), positive="fail", **BY_SYSTEM).document())["wordy"] == 0.8


def test_failed_votes_and_items_without_a_system_are_left_out(ranked):
    text = "item,system,judge,label\n1,x,a,pass\n2,x,a,\n3,,a,fail\n4,y,a,fail\n"
    found = ranked(text, **BY_SYSTEM)
    assert (values(found.document()), found.systems.left_out) == ({"x": 1, "y": 0}, 1)


def test_labels_that_give_no_score_say_what_is_missing(ranked):
    context = Context()
    found = ranked("id,system,a,b\n1,x,red,red\n2,y,blue,red\n3,y,blue,blue\n", context, **BY_SYSTEM)
    assert found.systems is None
    assert "--positive" in "".join(map(str, context.problems))


def test_a_system_that_is_an_anonymous_auditor_is_not_named(ranked):
    context = context_of(wordy={"kind": "model", "anonymous": True})
    found = ranked(pass_rates(), context, **BY_SYSTEM)
    assert len(found.systems.ranked) == 3
    assert "wordy" not in str(found.document()) + found.summary.conclusion


def test_a_study_without_systems_gains_no_key(ranked):
    assert "system" not in str(ranked("id,gold,a\n1,pass,pass\n2,fail,pass\n").document())


def test_the_best_judge_is_named_unless_another_is_recommended_alone(ranked):
    ranking = ranked(pass_rates(), **BY_SYSTEM).systems
    fair, swayed = sorted(ranking.judges, key=lambda own: own.judge.id)
    ranking = replace(ranking, judges=(fair, replace(swayed, reversals=())))
    assert sentences(ranking, [swayed.judge])[1].startswith("Alone, swayed has 1 of 3")
    member = replace(fair.judge, id="third")
    assert sentences(ranking, [swayed.judge, member])[1].startswith("Alone, fair has all 3")
