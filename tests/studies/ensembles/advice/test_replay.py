import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from site_builder.core.values import Spend
from site_builder.studies.ensembles.advice.bit_votes import NOT_ASKED
from site_builder.studies.ensembles.advice.replay import flips
from site_builder.studies.ensembles.votes import NONE, Scale
from site_builder.studies.ensembles.voting import decide, mean_latency
from tests.studies.ensembles.advice.grids import choice_of, numbers, repeated, scorer_of, votes_of

MODES = Scale(("right", "wrong"), ((0, None), (1, None), (1, "F1"), (1, "F2")))


def messy_votes(seed, judges, extra):
    """Gaps, failures, unknown prices, and judges or a truth that give no failure modes."""
    rng = np.random.default_rng(seed)
    shape = (judges + extra + 1, 30)
    grid = rng.choice([NOT_ASKED, NONE, 0, 2, 3], shape, p=[0.15, 0.1, 0.3, 0.25, 0.2])
    grid = np.where((rng.random((shape[0], 1)) < 0.25) & (grid > 1), 1, grid)
    cost, latency = np.where(
        rng.random((2, *grid[1:].shape)) < 0.03, np.nan, rng.random((2, *grid[1:].shape))
    )
    return votes_of(grid[1:], grid[0].clip(NONE), cost=cost, latency=latency, scale=MODES, extra=extra)


def assert_as_decided_one_by_one(votes, rule):
    scorer = scorer_of(votes, rule)
    panel = scorer.panel
    for tested in choice_of(votes, rule).tested:
        found, policy = tested.replayed, tested.replayed.policy
        judges = sorted(map(votes.judges.index, policy.members))
        then = policy.then and votes.judges.index(policy.then)
        decision = decide(
            votes, judges, rule, then=then, on_verdicts=panel.by_verdict, pooling=policy.pooling
        )
        assert found.match == decision.match
        assert (found.items, found.unresolved) == (decision.asked.sum(), decision.unresolved.sum())
        assert (found.calls, found.spend.complete) == (decision.calls.sum(), decision.spend.complete)
        assert found.spend.usd == pytest.approx(decision.spend.usd)
        assert found.latency_ms == pytest.approx(mean_latency(decision))
        flipped = flips(scorer, policy, rule)
        assert found.flips == len(flipped.items)
        if scorer.has_truth:
            assert found.score == scorer.measure.estimate(scorer.measure.of_decision(decision))
            effects = [flip.effect for flip in flipped.items]
            assert (found.lost, found.gained) == (effects.count("lost"), effects.count("gained"))


@given(
    st.integers(0, 10**6), st.integers(1, 5), st.sampled_from(["escalate", "first-in-list", "extra-judge"])
)
def test_every_policy_replays_as_the_panels_own_rule_decides(seed, judges, rule):
    assert_as_decided_one_by_one(messy_votes(seed, judges, rule == "extra-judge"), rule)


@given(st.integers(0, 10**6), st.integers(1, 5))
def test_also_on_an_ordered_scale(seed, judges):
    grid = np.random.default_rng(seed).integers(NOT_ASKED, 5, (judges + 1, 30))
    votes = votes_of(grid[1:], grid[0].clip(NONE), scale=numbers(1, 2, 3, 7, 10))
    assert_as_decided_one_by_one(votes, "escalate")


@pytest.mark.parametrize("rule", ["first-in-list", "extra-judge"])
def test_also_with_a_shortlist_of_eight(rule):
    assert_as_decided_one_by_one(messy_votes(1, 10, rule == "extra-judge"), rule)


@pytest.mark.parametrize(("judges", "policies"), [(1, 1), (2, 2), (3, 8), (4, 22), (8, 396), (12, 396)])
def test_how_many_policies_there_are(judges, policies):
    assert len(choice_of(votes_of(np.zeros((judges, 3)), truth=0)).tested) == policies


def test_a_cascade_pays_and_waits_for_its_third_judge_only_on_a_dispute_or_a_failure():
    grid = repeated((2, [0, 0, 1]), (1, [0, 1, 0]), (1, [NONE, 0, 0]))
    choice = choice_of(votes_of(grid, truth=0, cost=[[1], [2], [10]], latency=[[10], [30], [100]]))
    (found,) = [each.replayed for each in choice.tested if each.replayed.policy.document()["then"] == "j2"]
    assert (found.match.value, found.calls, found.spend) == (1, 10, Spend(32, True))
    assert (found.latency_ms, choice.share(found)) == (80, pytest.approx(32 / 52))
