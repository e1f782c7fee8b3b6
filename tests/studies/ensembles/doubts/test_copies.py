import numpy as np
import pytest

from tests.studies.ensembles.doubts.tables import doubts, entry, majority, options_in, panel


@pytest.mark.parametrize(("items", "codes"), [(29, []), (30, ["identical_judges"])])
def test_identical_judges_are_doubted_from_thirty_items(items, codes):
    truth, _ = panel(items=items)
    assert list(doubts(entry({"a": truth, "b": truth}))) == codes


def test_one_disagreement_clears_identical_judges():
    truth, _ = panel()
    assert not doubts(entry({"a": ["pass", *truth], "b": ["fail", *truth]}))


@pytest.mark.parametrize("labels", [("fail", "pass"), ("x", "y", "z")])
def test_a_column_that_is_the_majority_is_named_and_left_out(labels):
    _, judges = panel(labels=labels)
    columns = {"z9": majority(*judges.values()), **judges}
    assert options_in(doubts(entry(columns))["derived_judge"])[0] == ["--judges", "a,b,c"]
    assert not doubts(entry(columns, judges="a,b,c"))


def test_a_column_that_settles_two_raters_disputes_is_doubted():
    truth, judges = panel(judges=2, items=300)
    assert (
        "The judge z9 " in doubts(entry({**judges, "z9": majority(*judges.values(), truth)}))["derived_judge"]
    )


def test_a_mean_is_doubted():
    _, judges = panel(labels=range(1, 6), accuracy=0.6)
    columns = {**judges, "z9": np.round(np.mean(list(judges.values()), axis=0), 2).tolist()}
    assert "equals the mean" in doubts(entry(columns, judges=list(columns)))["derived_judge"]


def test_a_truth_made_from_part_of_the_panel_is_settled_by_naming_the_people():
    _, judges = panel(judges=6, items=400)
    columns = {"gold": majority(judges["b"], judges["d"], judges["e"]), **judges}
    assert options_in(doubts(entry(columns))["derived_truth"])[0] == ["--humans", "b,d,e"]
    assert not doubts(entry(columns, humans="b,d,e"))


def test_a_truth_made_from_a_sparse_crowd_is_doubted():
    _, votes = panel(items=400)
    rng, crowd = np.random.default_rng(0), {f"w{n}": [""] * 400 for n in range(100)}
    for item in range(400):
        for worker, column in zip(rng.choice(100, 3, replace=False), votes.values(), strict=True):
            crowd[f"w{worker}"][item] = column[item]
    assert list(doubts(entry({"gold": majority(*votes.values()), **crowd}))) == ["derived_truth"]


def test_a_flawless_majority_is_no_doubt_where_only_one_judge_errs():
    truth, judges = panel(accuracy=0.6)
    assert not doubts(entry({"gold": truth, "a": judges["a"], "b": truth, "c": truth}))


def test_one_flaw_outside_the_searched_items_clears_a_large_table():
    _, judges = panel(items=20_000)
    gold = majority(*judges.values())
    assert list(doubts(entry({"gold": gold, **judges}))) == ["derived_truth"]
    gold[-1] = "pass" if gold[-1] == "fail" else "fail"
    assert not doubts(entry({"gold": gold, **judges}))


def test_a_truth_made_from_counts_is_doubted():
    truth, judges = panel()
    rows = list(zip(*judges.values(), strict=True))
    counts = {label: [row.count(label) for row in rows] for label in ("pass", "fail")}
    assert list(doubts(entry({"gold": majority(*judges.values()), **counts}, layout="counts"))) == [
        "derived_truth"
    ]
    assert not doubts(entry({"gold": truth, **counts}, layout="counts"))


def ratings(items=100):
    rng = np.random.default_rng(0)
    true = rng.integers(1, 6, items)
    return {name: np.clip(true + rng.integers(-1, 2, items), 1, 5).tolist() for name in "abc"}


def test_a_column_that_adds_up_the_others_is_doubted():
    _, votes = panel(labels=(0, 1))
    found = doubts(entry(votes | {"d": [sum(row) for row in zip(*votes.values(), strict=True)]}))
    assert "d equals the sum of a, b and c" in found["derived_judge"]


@pytest.mark.parametrize(("column", "code"), [("d", "derived_judge"), ("gold", "derived_truth")])
def test_a_rounded_mean_is_doubted(column, code):
    votes = ratings()
    means = [round(sum(row) / 3) for row in zip(*votes.values(), strict=True)]
    assert "rounded mean of a, b and c" in doubts(entry(votes | {column: means}))[code]


def test_a_copied_column_is_doubted_where_agreement_is_the_only_evidence():
    truth, votes = panel()
    votes["d"] = votes["a"]
    assert "--judges a,b,c" in doubts(entry(votes))["derived_judge"]
    assert not doubts(entry(votes | {"gold": truth}))
