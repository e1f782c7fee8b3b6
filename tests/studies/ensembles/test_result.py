"""Seeded, untidy tables, with every figure held against a naive computation."""

import random
from collections import defaultdict
from itertools import combinations
from types import SimpleNamespace

import pytest

from site_builder.tables import Given, Item
from tests.studies.ensembles import naive
from tests.studies.ensembles.studies import NOWHERE, result, vote


def untidy(seed):
    """Gaps, failures, missing prices, repeats, people, an extra judge, and a truth for some items."""
    rng = random.Random(seed)
    modes, ordered = seed % 3 == 1, seed % 3 == 2
    labels = [(str(n), "") for n in (1, 2, 5)] if ordered else [("yes", ""), ("no", ""), ("odd", "")]
    labels = [("yes", ""), ("no", "F1"), ("no", "F2")] if modes else labels
    panel = rng.sample("abcd", rng.randint(1, 4))
    humans = ["p", "q", "r"][: rng.choice([0, 0, 2, 3])]
    rule = rng.choice(["escalate", "first-in-list", "extra-judge"])
    extra = ["x"] if rule == "extra-judge" else []
    true = {f"q{n}": labels[n % 3] for n in range(rng.choice([6, 20, 60]))}
    calls = defaultdict(dict)
    for name in [*panel, *humans, *extra]:
        skill, priced = rng.random(), rng.choice([1, 1, 0.8, 0])
        slots = [
            (order, run) for order in ("AB", "BA")[: rng.randint(1, 2)] for run in (2, 10)[: 1 + seed % 2]
        ]
        for place, item in enumerate(true):
            for slot in slots if place < 3 or rng.random() < 0.9 else []:
                label = true[item] if place < 3 or rng.random() < skill else rng.choice(labels)
                cost = rng.randint(0, 9) / 100 if rng.random() < priced else None
                calls[name].setdefault(item, {})[slot] = (
                    label if place < 3 or rng.random() < 0.85 else None,
                    cost,
                )
    truth = {
        item: label for place, (item, label) in enumerate(true.items()) if place < 3 or rng.random() < 0.7
    }
    truth = naive.verdicts(truth) if rng.random() < 0.3 else truth
    rows = [
        vote(
            item,
            name,
            label and label[0],
            failure_mode=label[1] if label else "",
            order=o,
            run=str(r),
            cost_usd=cost,
        )
        for name, items in calls.items()
        for item, slots in items.items()
        for (o, r), (label, cost) in slots.items()
    ]
    rng.shuffle(rows)
    settings = {
        "judges": panel,
        "humans": humans,
        "tie_break": {"rule": rule, "judge": "x" if extra else None},
        "positive": labels[0][0],
        "truth_sampling": rng.choice(["by-class", "random"]),
    }
    found = result(Given(rows, [Item(NOWHERE, item, *label) for item, label in truth.items()]), **settings)
    first = {name: {i: slots[min(slots)] for i, slots in items.items()} for name, items in calls.items()}
    return SimpleNamespace(
        **settings,
        found=found,
        document=found.document(),
        calls=calls,
        truth=truth,
        rule=rule,
        ordered=ordered,
        votes=defaultdict(
            dict, {name: {i: call[0] for i, call in own.items()} for name, own in first.items()}
        ),
        costs={name: {i: call[1] for i, call in own.items()} for name, own in first.items()},
    )


@pytest.fixture(scope="module", params=range(36))
def study(request):
    return untidy(request.param)


def assert_figures(entry, **expected):
    found = {
        name: entry[name]["value"] if isinstance(entry[name], dict) else entry[name] for name in expected
    }
    assert found == pytest.approx(expected)


def assert_spend(entry, costs):
    assert [entry["cost_usd"], entry["cost_complete"]] == pytest.approx(naive.spend(costs))


def squared(a, b):
    return (int(a[0]) - int(b[0])) ** 2


def steadiness(calls, other):
    pairs = [
        (slots[min(slots)][0], slots[other(*min(slots))][0])
        for slots in calls.values()
        if other(*min(slots)) in slots
    ]
    return naive.share(a == b for a, b in pairs if a and b)


def test_each_judge(study):
    assert set(study.document["judges"]) == set(study.calls)
    for name, entry in study.document["judges"].items():
        votes, calls = study.votes[name], study.calls[name]
        pairs = naive.answered(votes, study.truth)
        assert_spend(entry, [cost for slots in calls.values() for _, cost in slots.values()])
        assert_figures(
            entry,
            match=naive.share(naive.hits(votes, study.truth).values()),
            match_answered=naive.share(a == b for a, b in pairs),
            kappa=naive.kappa(pairs),
            weighted_kappa=naive.kappa(pairs, squared) if study.ordered else None,
            failed=sum(label is None for label in votes.values()),
            self_consistency=steadiness(calls, lambda order, run: (order, 10)),
            order_consistency=steadiness(calls, lambda order, run: ("BA", run)),
            corrected_rate=naive.corrected_rate(votes, study.truth, study.positive, study.truth_sampling),
            **({} if study.ordered else {"alpha": naive.nominal_alpha(pairs)}),
        )
        if name not in study.humans and not study.ordered:
            expected = naive.advantage(votes, [study.votes[person] for person in study.humans])
            assert (entry["alt_test"] or {}).get("advantage") == pytest.approx(expected)


def test_each_pair(study):
    assert len(study.document["pairs"]) == len([*combinations(study.calls, 2)])
    for entry in study.document["pairs"]:
        pairs = naive.answered(*(study.votes[name] for name in entry["judges"]))
        assert_figures(
            entry,
            agreement=naive.share(a == b for a, b in pairs),
            kappa=naive.kappa(pairs),
            weighted_kappa=naive.kappa(pairs, squared) if study.ordered else None,
        )


def test_the_panel(study):
    panel, truth, extra = [study.votes[name] for name in study.judges], study.truth, study.votes["x"]
    decided = naive.decisions(panel, study.rule, extra)
    on_verdicts = naive.decisions([*map(naive.verdicts, panel)], study.rule, naive.verdicts(extra))
    beside_truth = panel if naive.has_modes(truth) else [*map(naive.verdicts, panel)]
    assert_figures(
        study.document["panel"],
        fleiss=naive.fleiss(naive.units(panel)),
        fleiss_with_truth=naive.fleiss(naive.units([*beside_truth, {i: truth.get(i) for i in decided}])),
        match=naive.match(decided, truth),
        verdict_match=naive.match(on_verdicts, naive.verdicts(truth)),
        ties=sum(tied for _, tied in decided.values()),
        unresolved=sum(label is None for label, _ in decided.values()),
        effective_votes=naive.effective_votes(panel, truth),
        **({} if study.ordered else {"alpha": naive.nominal_alpha(naive.units(panel))}),
    )
    assert study.document["items"] == len({item for items in study.calls.values() for item in items})
    assert set(study.document["suspect_labels"]) == naive.suspects([*study.votes.values()], truth)


def test_each_policy(study):
    pooled = ("median", "dawid-skene")
    by_plurality = [entry for entry in study.document["policies"] if entry["rule"] not in pooled]
    assert len(by_plurality) == [1, 2, 7, 21][len(study.judges) - 1]
    for entry in by_plurality:
        first, then = entry["judges"], entry["then"]
        members = [study.votes[name] for name in study.judges if name in [*first, then]]
        decided = naive.decisions(members, study.rule, study.votes["x"])
        costs = [cost for name in first for cost in study.costs[name].values()]
        for item, cost in study.costs.get(then, {}).items():
            one, other = (study.votes[name].get(item) for name in first)
            costs += [] if one and one == other else [cost]
        costs += [cost for item, cost in study.costs.get("x", {}).items() if decided.get(item, (0, 0))[1]]
        assert_figures(entry, match=naive.match(decided, study.truth))
        assert_spend(entry, costs)


def test_rank_ranges(study):
    ranked = {row.auditor.id: row for row in study.found.summary.standings if row.rank}
    assert set(ranked) >= set(study.calls) - {"x"}
    if {row.measure for row in ranked.values()} != {"match"}:
        assert all(1 <= row.rank_low <= row.rank <= row.rank_high <= len(ranked) for row in ranked.values())
        return
    expected = naive.rank_ranges({name: naive.hits(study.votes[name], study.truth) for name in ranked})
    for name, (low, high) in expected.items():
        rank = ranked[name]
        assert (rank.rank_low, rank.rank_high) == (min(low, rank.rank), max(high, rank.rank))
