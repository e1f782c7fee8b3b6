import json

import pytest
from hypothesis import given as drawn
from hypothesis import settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from site_builder.studies import ensembles
from site_builder.studies.summary import Context
from site_builder.tables import Given, Item
from tests.studies.ensembles.studies import NOWHERE, context_of, given, judge, pair, result, study, vote


@pytest.fixture(scope="module")
def baseline(example):
    (found,) = ensembles.evaluate(ensembles.load(example / "ensembles/baseline", Context()))
    return found


def test_the_example_gives_the_published_figures(baseline):
    found = baseline.document()
    assert [round(each["kappa"]["value"], 4) for each in found["pairs"]] == [0.7531, 0.625, 0.8718]
    assert round(found["panel"]["fleiss"]["value"], 4) == 0.7458
    assert round(found["panel"]["fleiss_with_truth"]["value"], 4) == 0.7897
    assert [each["match"]["value"] for each in found["judges"].values()] == [0.9, 0.9, 0.8]
    assert [each["cost_usd"] for each in found["judges"].values()] == pytest.approx(
        [0.031446, 0.021648, 0.04809]
    )
    assert found["panel"]["cost_usd"] == pytest.approx(0.101184)
    assert found["suspect_labels"] == ["item-09"]


def test_the_example_is_indicative_and_ranks_nobody_apart(baseline):
    reading = baseline.panel.reading
    assert (reading.band.name, reading.indicative) == ("substantial", True)
    assert 50 < reading.more_items < 200
    assert [(s.rank, s.rank_low, s.rank_high) for s in baseline.summary.standings] == [(1, 1, 3)] * 2 + [
        (3, 1, 3)
    ]
    assert [check.passed for check in baseline.summary.checks] == [True] * 4


def test_the_example_has_the_votes_of_its_source(baseline, shared):
    recorded = result(shared / "data/waggle/baseline-10.csv", judges=[j.identity.id for j in baseline.judges])
    assert recorded.document()["pairs"] == baseline.document()["pairs"]
    assert recorded.votes.label.tolist() == baseline.votes.label.tolist()


def test_a_failed_vote_is_a_miss_but_no_disagreement():
    found = result("truth a b\nx x !\ny y y\nx x x\ny y -")
    b = judge(found, "b")
    assert (b.failed, b.match.hits, b.match.n, b.match_answered.value) == (1, 2, 3, 1)
    assert pair(found, "a", "b")["agreement"]["n"] == 2


def test_a_judge_without_failure_modes_is_compared_on_verdicts():
    found = result("truth a b c\nno:F1 no:F1 no:F2 no\nyes yes yes yes")
    assert [judge(found, name).match.value for name in "abc"] == [1, 0.5, 1]
    assert [pair(found, *names)["agreement"]["value"] for names in ("ab", "ac")] == [0.5, 1]
    assert (found.panel.agreement.fleiss.value, found.panel.ties) == (1, 0)
    assert [each.auditor.id for each in found.summary.standings if "verdicts only" in each.marks] == ["c"]


def test_a_judge_who_passes_everything_does_not_strip_the_panel_of_its_modes():
    assert result("a b c\nyes no:F1 no:F2\nyes yes yes").panel.ties == 1


def test_a_truth_without_failure_modes_is_met_on_verdicts():
    found = result("truth a b\nno no:F3 no:F4\nyes yes yes")
    assert (judge(found, "a").match.value, found.panel.fleiss_with_truth.value) == (1, 1)
    assert pair(found, "a", "b")["agreement"]["value"] == 0.5


def test_a_slash_in_a_label_is_no_failure_mode():
    assert pair(result("a b\nno/F1 no:F1\nyes:F2 yes:F2"), "a", "b")["agreement"]["value"] == 0.5


@pytest.mark.parametrize("weights", ["linear", "quadratic"])
def test_weights_span_the_whole_scale_and_ignore_failure_modes(weights):
    found = result("truth a b\n1:F1 1:F2 2:F1\n2 2 1\n5 5 5\n5 5 2\n1 1 1\n2 2 5", weights=weights)
    expected = cohen_kappa_score([1, 2, 5, 5, 1, 2], [2, 1, 5, 2, 1, 5], labels=range(1, 6), weights=weights)
    assert pair(found, "a", "b")["weighted_kappa"]["value"] == pytest.approx(expected)
    assert judge(found, "b").weighted_kappa.value == pytest.approx(expected)
    assert (judge(found, "a").alpha.value, judge(found, "a").match.hits) == (1, 5)


def test_numbers_that_barely_repeat_have_alpha_and_no_kappa():
    rows = "\n".join(f"{n / 7:.3f} {n / 7 + 0.011:.3f} {n / 7 + 0.5:.3f}" for n in range(12))
    found = result(f"truth near far\n{rows}")
    panel = found.document()["panel"]
    assert (panel["fleiss"]["value"], pair(found, "near", "far")["kappa"]["value"]) == (None, None)
    assert panel["band"] == "substantial"
    assert panel["alpha"]["value"] > 0.5
    assert [(each.auditor.id, each.rank) for each in found.summary.standings] == [("near", 1), ("far", 2)]
    assert judge(found, "far").errors.offset.value == pytest.approx(0.5)


def test_people_stand_beside_the_panel_unless_there_is_nobody_else():
    grid = "ann bob m\nx x y\ny y y\nx x x"
    beside = result(grid, humans=["ann", "bob"])
    assert [beside.votes.judges[code].id for code in beside.votes.panel] == ["m"]
    assert (beside.panel.people.fleiss.value, beside.panel.agreement.fleiss.value) == (1, None)
    assert len(beside.document()["pairs"]) == 3
    assert result("ann bob\nx x\ny y", humans=["ann", "bob"]).panel.agreement.fleiss.value == 1


@pytest.mark.parametrize("listing", [{"humans": ["Lead", "bob"]}, {"judges": ["lead", "bob", "m"]}])
def test_the_truth_is_no_judge_even_where_it_is_listed(listing):
    found = result("lead bob m\nx x y\ny y y\nx x x", truth="lead", **listing).document()
    assert set(found["judges"]) == {"bob", "m"}
    assert (len(found["pairs"]), found["judges"]["bob"]["match"]["value"]) == (1, 1)


def test_spend_covers_every_call_and_is_at_least_when_one_has_no_price():
    calls = [
        ("a", 1, 0.01, 100),
        ("a", 2, 0.02, 300),
        ("b", 1, 0.04, None),
        ("b", 2, None, None),
        ("c", 1, None, None),
    ]
    votes = [vote("q", name, "x", run=run, cost_usd=usd, latency_ms=ms) for name, run, usd, ms in calls]
    found = result(Given(votes)).document()
    spent = [
        (each["cost_usd"], each["cost_complete"]) for each in [*found["judges"].values(), found["panel"]]
    ]
    assert spent == [(0.03, True), (0.04, False), (None, False), (pytest.approx(0.07), False)]
    assert [each["latency_ms"] for each in found["judges"].values()] == [200, None, None]


def test_each_criterion_is_a_result_with_its_own_judges_and_items():
    votes = [
        vote("q1", "a", "x", criterion="tone"),
        vote("q1", "b", "x", criterion="tone"),
        vote("q2", "a", "y"),
    ]
    found = {each.summary.id: each.document() for each in ensembles.evaluate(study(Given(votes)))}
    assert {key: (each["criterion"], each["items"], list(each["judges"])) for key, each in found.items()} == {
        "votes/tone": ("tone", 1, ["a", "b"]),
        "votes": (None, 1, ["a"]),
    }


def test_an_item_with_only_a_truth_is_not_counted():
    assert result("truth a\nx x\ny -\ny !").document()["items"] == 2


def test_a_slice_has_the_figures_of_its_items_alone():
    easy, hard = ["x x x", "y y y", "x x y"], ["x y x", "y x y", "y y x", "x ! x"]
    whole = given("\n".join(["truth a b", *easy, *hard]))
    sliced = [Item(NOWHERE, f"q{n}", slice="easy" if n <= 3 else "hard") for n in range(1, 8)]
    part = result(Given(whole.votes, [*whole.items, *sliced])).slices.largest[1]
    alone = result("\n".join(["truth a b", *hard]))
    assert (part.name, part.agreement, part.match) == (
        "hard",
        alone.panel.agreement,
        alone.panel.decision.match,
    )
    assert (part.pairs, part.kappas) == (alone.pairs, tuple(each.kappa for each in alone.judges))
    assert part.matches == tuple(each.match for each in alone.judges)


def test_skew_is_noticed_only_where_one_label_dominates():
    assert result("a b\n" + "x x\n" * 98 + "x y\ny x").panel.skewed
    assert not result("a b\n" + "x x\ny y\n" * 4 + "x y\ny x").panel.skewed


def test_a_study_sets_its_own_bands():
    bands = [{"name": "hold"}, {"name": "ship", "from": 0.5}]
    assert result("a b\nx x\ny y\nx x\ny y\nx y", bands=bands).document()["panel"]["band"] == "ship"


def test_an_anonymous_judge_is_named_nowhere():
    found = result("truth ann b\nx y x\ny y y", context_of(ann={"anonymous": True}), judges=["ann", "b"])
    assert '"ann"' not in json.dumps(found.document())
    assert "ann" not in {each.auditor.name for each in found.summary.standings}


def figures(value, names):
    """A document with the judges under their `names`, and without what depends on an order."""
    pairs = {frozenset(names[name] for name in each.pop("judges")): each for each in value["pairs"]}
    judges = {names[name]: each for name, each in value["judges"].items()}
    return value["items"], sorted(value["suspect_labels"]), value["panel"], judges, pairs


@settings(max_examples=20)
@drawn(st.lists(st.text("xyz-!", min_size=3, max_size=3), max_size=10), st.randoms(use_true_random=False))
def test_row_order_judge_order_and_label_names_change_no_figure(rows, random):
    rows = ["xyz", *rows]
    labels = dict(zip("xyz", random.sample(["kiwi", "apple", "melon"], 3), strict=True))
    names = dict(zip("abc", random.sample("abc", 3), strict=True))
    truths = [(f"q{n}", random.choice("xyz")) for n in range(len(rows))]
    cells = [
        (f"q{n}", name, cell, random.randint(1, 99) / 1000)
        for n, row in enumerate(rows)
        for name, cell in zip("abc", row, strict=True)
        if cell != "-"
    ]

    def document(labels, names):
        votes = [vote(item, names[name], labels.get(cell), cost_usd=cost) for item, name, cell, cost in cells]
        items = [Item(NOWHERE, item, labels[truth]) for item, truth in truths]
        found = result(Given(votes, items)).document()
        for entry in found["judges"].values():
            entry["recall"] = {old: entry["recall"].get(new) for old, new in labels.items()}
        return figures(found, {new: old for old, new in names.items()})

    before = document({each: each for each in "xyz"}, {each: each for each in "abc"})
    random.shuffle(cells)
    random.shuffle(truths)
    assert document(labels, names) == before
