"""Copying each item within its cluster adds no information, so no interval may narrow as if it did."""

import dataclasses
from collections.abc import Mapping

import numpy as np
import pytest

from site_builder.core.values import Estimate
from site_builder.studies import ensembles
from tests.studies.ensembles.studies import context_of, folder

QUESTIONS, COPIES = 90, 9
STUDIES = {
    "match": ((0.5, 0.5), "positive: pass\ntruth_sampling: random\nhumans: [c, d]"),
    "balanced": ((0.86, 0.14), "positive: pass\ntruth_sampling: by-class"),
    "closeness": ((0.3, 0.3, 0.2, 0.2), ""),
}


def table(shares, header):
    """Four judges with failed votes, repeats and confidences, and beside two labels one that gives scores."""
    rng, rows = np.random.default_rng(5), []
    names = ("pass", "fail") if len(shares) == 2 else "1234"
    for question in range(QUESTIONS):
        truth = rng.choice(len(shares), p=shares)
        about = f"q{question},s{question % 2},{names[truth] if question % 5 else ''}"
        for judge in "abcd":
            for run, order in ((1, "x"), (2, "x"), (1, "y")):
                label = truth if rng.random() < 0.65 else rng.integers(len(shares))
                name = names[label] if rng.random() > 0.04 else ""
                vote = f"{judge},{run},{order},{name},{rng.uniform(0.5, 1):.2f}"
                rows += [f"{question}-{copy},{about},{vote}" for copy in range(COPIES)]
        if len(shares) == 2:
            score = rng.beta(3 - truth, 2 + truth)
            rows += [f"{question}-{copy},{about},scorer,1,x,{score:.3f}," for copy in range(COPIES)]
    return "\n".join([f"item,{header},slice,truth,judge,run,order,label,confidence", *rows])


def intervals(value, path, seen):
    """Each interval by its path, in a result or in its document."""
    if isinstance(value, Estimate):
        value = value.document()
    if isinstance(value, Mapping) and {"value", "low", "high"} <= value.keys():
        if value["low"] is not None:
            yield path, (value["low"], value["high"])
        return
    if dataclasses.is_dataclass(value) and not isinstance(value, type) and id(value) not in seen:
        seen.add(id(value))
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping | list | tuple):
        for key, inner in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from intervals(inner, (*path, key), seen)


@pytest.mark.parametrize("measure", STUDIES)
def test_no_interval_ignores_clusters(result, measure):
    shares, settings = STUDIES[measure]
    plain, clustered = (result(table(shares, header), settings) for header in ("question", "cluster"))
    assert [each.document()["clusters"] for each in (plain, clustered)] == [None, QUESTIONS]
    assert clustered.document()["measure"] == measure
    before, after = (dict(intervals([each.document(), each], (), set())) for each in (plain, clustered))
    # An interval with no width is a figure that is the same on any sample.
    shared = [path for path in before if path in after and before[path][0] < before[path][1]]
    assert {"icc", "spearman"} <= (names := {path[-1] for path in shared}) or {
        "auc",
        "corrected_rate",
    } <= names
    assert len(shared) > 200
    # Nine copies make an interval a third as wide. Some are cut off at the end of their range.
    assert [path for path in shared if np.ptp(after[path]) < min(1.3 * np.ptp(before[path]), 1)] == []


def grouped(effect, *, header="question", truth=True, questions=40):
    rng, rows = np.random.default_rng(6), []
    for question in range(questions):
        skill = 0.8 + effect * rng.choice([-0.3, 0.2], p=[0.4, 0.6])
        for answer in range(400 // questions):
            right, wrong = rng.permutation(["pass", "fail"])
            votes = [right if rng.random() < skill else wrong for _ in "abc"]
            rows.append(
                ",".join([f"{question}-{answer}", f"Why {question}?", *votes, right if truth else ""])
            )
    return "\n".join([f"item,{header},a,b,c,gold", *rows])


@pytest.mark.parametrize("truth", [True, False])
def test_a_text_that_groups_the_results_draws_a_warning(result, context, truth):
    result(grouped(1, truth=truth))
    assert ["columns: {cluster:" in str(each) for each in context.problems if "'question'" in str(each)] == [
        True
    ]


@pytest.mark.parametrize(
    "options", [{"effect": 0}, {"effect": 0, "questions": 10}, {"effect": 1, "questions": 4}]
)
def test_a_text_that_only_repeats_or_has_few_values_draws_none(result, context, options):
    result(grouped(**options))
    assert not [each for each in context.problems if "cluster" in str(each)]


def test_one_cluster_gives_no_advice_as_shown_and_says_why(result, context):
    found = result(grouped(0, header="cluster", questions=1)).document()
    match = found["judges"]["a"]["match"]
    assert match["high"] - match["low"] > 0.9
    assert found["recommendation"] is None
    assert any("only 1 cluster" in str(each) for each in context.problems)


def test_naming_a_cluster_changes_no_live_request(write):
    items = "".join(f'{{"id": {n}, "answer": "a", "doc": {n // 2}, "cluster": {n // 3}}}\n' for n in range(6))
    settings = "title: T\njudges: [a]\nlabels: [pass, fail]\nprompt: '{{ answer }} of {{ cluster }}'\n"
    context = context_of(a={"chat": {"base_url": "http://127.0.0.1:9/v1", "model": "a"}})
    plain, named = (
        ensembles.requests(ensembles.load(folder(write, settings + more, None, items_jsonl=items), context))
        for more in ("", "columns: {cluster: doc}")
    )
    assert plain == named
    assert plain[4].prompt == "a of 1"
