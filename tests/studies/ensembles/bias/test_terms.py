import json

import numpy as np
import pytest
import statsmodels.api as sm

from site_builder.core.problems import ContentError
from site_builder.site.ensembles.bias import bias_table
from tests.benchmarks.false_bias import made_up_table, named_biases

SINGLE = "positive: pass\ncolumns: {system: system, length: words}\n"
HALVES = {"A": 0.5, "tie": 0, "B": -0.5}
OTHER_SIDE = {"A": "B", "tie": "tie", "B": "A"}


def table(kind, sway=0.0, items=400):
    made = made_up_table(np.random.default_rng(1), kind, items, 2, sway)
    return {name: np.array(column) for name, column in made.items()}


def csv(*tables):
    rows = (row for columns in tables for row in zip(*columns.values(), strict=True))
    return "\n".join(",".join(map(str, row)) for row in (tables[0], *rows))


def halves(labels):
    return np.array([HALVES[label] for label in labels])


def values(found, judge="judge1"):
    return [term["value"] for term in found.document()["judges"][judge]["bias"].values()]


def fit(outcome, *terms):
    return sm.OLS(outcome.astype(float), sm.add_constant(np.column_stack(terms).astype(float)))


@pytest.mark.parametrize("kind", ["passes", "ratings"])
def test_length_and_family_are_those_of_statsmodels(result, kind):
    made = table(kind, sway=0.5)
    score = (lambda x: x == "pass") if kind == "passes" else (lambda x: x.astype(int))
    found = result(csv(made), SINGLE if kind == "passes" else SINGLE.partition("\n")[2])
    model = fit(
        score(made["judge1"]), score(made["truth"]), np.log2(made["words"]), made["system"] == "judge1"
    )
    expected = model.fit(cov_type="cluster", cov_kwds={"groups": made["item"]})
    assert values(found) == pytest.approx([None, *expected.params[2:]])
    length = found.document()["judges"]["judge1"]["bias"]["length"]
    assert length["high"] - length["low"] == pytest.approx(np.ptp(expected.conf_int()[2]), rel=0.25)
    assert values(found, "judge2")[2] is None
    assert [(bias.judge.id, bias.term) for bias in found.biases.named()] == [("judge1", "length")]
    assert "judge1 favours longer answers" in found.summary.conclusion


def test_the_terms_of_pairs_are_those_of_statsmodels(result):
    made = table("pairs")
    made["judge1"][::2] = "B"
    own = (made["model_a"] == "judge1") * 1 - (made["model_b"] == "judge1")
    model = fit(
        halves(made["judge1"]), halves(made["truth"]), np.log2(made["length_a"] / made["length_b"]), own
    )
    found = result(csv(made))
    assert values(found) == pytest.approx(model.fit().params[[0, 2, 3]])
    position = found.document()["judges"]["judge1"]["bias"]["position"]
    assert [position["low"], position["high"]] == pytest.approx(
        model.fit(cov_type="HC2").conf_int()[0], abs=0.005
    )
    assert "judge1 favours the second answer" in found.summary.conclusion


@pytest.mark.parametrize("with_truth", [True, False])
def test_always_picking_the_first_is_a_half_in_both_orders(result, with_truth):
    made = table("pairs", items=40)
    made["judge1"][:] = "A"
    other = made | {f"{x}_{a}": made[f"{x}_{b}"] for x in ("model", "length") for a, b in ("ab", "ba")}
    other |= {name: np.array([OTHER_SIDE[label] for label in made[name]]) for name in ("truth", "judge2")}
    if not with_truth:
        del made["truth"], other["truth"]
    found = result(csv(made, other))
    assert (values(found)[0], values(found, "judge2")[0]) == (0.5, 0)
    assert found.document()["judges"]["judge1"]["biased_by"] == ["position"]


def test_without_a_reference_one_order_shows_nothing(result):
    made = table("pairs", sway=1)
    del made["truth"]
    found = result(csv(made))
    assert (values(found), bias_table(found)) == ([None] * 3, None)


def test_the_people_are_the_reference_and_are_not_fitted(result):
    made = table("passes", sway=0.5)
    with_truth = values(result(csv(made), SINGLE))
    made["ana"] = made.pop("truth")
    found = result(csv(made), SINGLE + "humans: [ana]\njudges: [judge1, judge2]")
    assert (values(found), values(found, "ana")) == (with_truth, [None] * 3)


def test_the_text_of_an_answer_gives_its_length_without_systems(result):
    made = table("passes", sway=0.5)
    made["item"] = np.arange(400)
    del made["system"]
    stated = result(csv(made), "positive: pass\ncolumns: {length: words}")
    made["response"] = np.array(["x" * int(length) for length in made.pop("words")])
    made["answer"] = np.array([f"expected {item}" for item in made["item"]])
    guessed = result(csv(made), "positive: pass")
    assert values(guessed) == values(stated) != [None] * 3
    assert bias_table(guessed) and guessed.biases.length_from == ("response",)
    # A study that asked for nothing gets no table unless there is something to say.
    assert bias_table(result(csv(made), "positive: pass\njudges: [judge2]")) is None


def test_a_few_known_lengths_leave_the_position_its_items(result):
    made = table("pairs")
    made["length_a"] = np.where(made["item"] < 50, made["length_a"], 0)
    terms = result(csv(made)).document()["judges"]["judge2"]["bias"]
    assert (terms["position"]["n"], terms["length"]["n"]) == (400, 50)


def test_lengths_may_have_thousands_separators_and_look_like_ratings(result):
    made = table("ratings")
    made["size"] = np.random.default_rng(0).integers(1, 6, 400)
    del made["words"]
    plain = result(csv(made), "columns: {system: system, length: size}")
    assert [judge.identity.id for judge in plain.judges] == ["judge1", "judge2"]
    made["size"] = np.array([f'"{size},000"' for size in made["size"]])
    assert values(result(csv(made), "columns: {system: system, length: size}")) == pytest.approx(
        values(plain)
    )


def test_a_faulty_or_absent_length_is_refused(result):
    made = table("passes")
    with pytest.raises(ContentError, match=r"no column 'word' .*'words'"):
        result(csv(made), SINGLE.replace("words", "word"))
    made["words"][3] = -4
    with pytest.raises(ContentError, match=r"votes.csv:5.* is no length"):
        result(csv(made), SINGLE)


def test_families_join_a_judge_to_systems_and_a_misspelt_one_is_reported(result, context):
    made = table("passes")
    made["judge2"][made["system"] == "s4"] = "pass"
    found = result(csv(made), SINGLE + "system_families: {S4: acme, judge2: Acme, s33: other}")
    assert [(bias.judge.id, bias.term) for bias in found.biases.named()] == [("judge2", "family")]
    assert [problem.message for problem in context.problems if "system" in problem.message] == [
        "there is no system 's33'"
    ]


def test_a_certain_but_small_bias_is_not_named(result):
    made = table("pairs", items=4000)
    made["judge2"] = np.where(made["item"] % 20, made["truth"], "A")
    found = result(csv(made), "judges: [judge2]")
    assert found.biases.by_judge[0]["position"].significant
    assert "favours" not in found.summary.conclusion
    json.dumps(found.document(), allow_nan=False)


def test_noisy_judges_are_seldom_called_biased():
    rng = np.random.default_rng(0)
    named = [named_biases(made_up_table(rng, kind, 200, 3)) for kind in ("passes", "ratings", "pairs") * 6]
    assert sum(map(bool, named)) <= 2


def test_the_verdicts_first_line_names_a_bias_and_no_noise(result):
    def trust(sway):
        return result(csv(table("passes", sway)), SINGLE).verdict.trust.text

    assert trust(0.5).endswith("judge1 favours longer answers.")
    assert "favours" not in trust(0)


def test_an_accurate_judge_that_is_biased_is_trusted_only_in_part(result):
    def trust(wrong):
        rows = [f"q{n},x,y,{'AB'[n % 2]},{'A' if n % 2 and wrong(n) else 'AB'[n % 2]}" for n in range(2000)]
        return result("\n".join(["item,model_a,model_b,truth,judge1", *rows])).verdict.trust

    assert trust(lambda n: n < 10).status == "Yes"
    biased = trust(lambda n: n < 240)
    assert biased.alone == "accurate, but biased"
    assert biased.text.endswith("judge1 favours the first answer.")


@pytest.mark.parametrize(("noise", "verb"), [(0, "favours"), (0.8, "may favour")])
def test_people_who_hardly_agree_cannot_prove_a_bias(result, noise, verb):
    made, rng = table("passes", sway=0.5), np.random.default_rng(0)
    truth = made.pop("truth")
    for person in ("p1", "p2", "p3"):
        made[person] = np.where(rng.random(len(truth)) < noise, rng.permutation(truth), truth)
    found = result(csv(made), SINGLE + "\nhumans: [p1, p2, p3]")
    assert f"judge1 {verb} longer answers" in found.verdict.trust.text
    assert f"judge1 {verb} longer answers" in found.summary.conclusion
