from tests.studies.scorings.made_up import SPREAD, THIRD, result_of, rows, write_scoring

LINES = [
    *rows("falls", [3, 6, 6], third=[0]),
    *rows("steady", [7, 7, 7], third=[0]),
    *rows("gap", [1, 1, None]),
    *rows("waits", [0, 0, 9]),
]


def test_the_conclusion_says_what_the_tie_break_did(write):
    result = result_of(write_scoring(write, LINES, tie_break=THIRD))
    assert result.summary.conclusion == (
        "1 of 3 ranked candidates reaches the floor of 5, and steady leads with a composite of 7. "
        "The tie-break fired on 2 of 3 candidates and flipped 1 promotion. "
        "1 composite is provisional. 1 candidate lacks a score and cannot be ranked."
    )
    assert [(old.composite, new.composite) for old, new in result.tie_break.flips] == [(5.25, 2.25)]
    assert [candidate.id for candidate in result.ranking] == ["steady", "falls", "waits", "gap"]


def test_an_unknown_candidate_has_no_figure_in_the_document(write):
    entry = result_of(write_scoring(write, LINES)).document()["candidates"]["gap"]
    assert [entry[name] for name in ("median", "iqr", "composite", "rank", "promoted")] == [None] * 5


def test_only_the_tie_breaks_that_fire_are_paid_for(write):
    lines = [f"{line},0.5" for line in rows("x", [9, 5, 5], [1, 5, 6], [3, 3, 3])]
    result = result_of(write_scoring(write, lines, extra_columns=",cost_usd", tie_break=SPREAD))
    assert (result.tie_break.stats.spend.usd, result.spend.usd, result.spend.complete) == (0.5, 3.5, True)
    assert (result.tie_break.fired.hits, result.tie_break.fired.n, result.inverted.hits) == (1, 3, 1)


def test_figures_only_holds_no_text_and_an_anonymous_judge_no_name(write):
    write("content/auditors.yaml", "THIRD: {kind: human, anonymous: true}")
    write("content/scorings/s/items.jsonl", '{"id": "falls", "idea": "SECRET"}')
    lines = [f"{line},SECRET" for line in LINES]
    shown = result_of(write_scoring(write, lines, extra_columns=",rationale", tie_break=THIRD))
    hidden = result_of(
        write_scoring(write, lines, extra_columns=",rationale", tie_break=THIRD, publish="figures")
    )
    assert "SECRET" in repr(shown) and "SECRET" not in repr(hidden)
    assert hidden.tie_break.stats.judge.id.startswith("person-")
