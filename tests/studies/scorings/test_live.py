import pytest

from site_builder.core.problems import ContentError
from site_builder.studies import scorings
from tests.studies.scorings.made_up import SPREAD, THIRD, live_auditors, load, record, rows, write_scoring

PROMPTS = {"high": "For {{ idea }}", "low": "Against {{ idea }}", "tie_break": "Judge {{ idea }}"}


@pytest.fixture
def live(write):
    def make(lines=None, **settings):
        live_auditors(write, "high", "low", "third")
        items = '{"id": "calm", "idea": "C", "Truth": "killed"}\n{"id": "wild", "idea": "W"}'
        write("content/scorings/s/items.jsonl", items)
        return write_scoring(write, lines, **{"prompts": PROMPTS, "criteria": ["a", "b"], **settings})

    return make


def answer(request):
    """The judges differ only on criterion b of the wild candidate, in its last two runs."""
    wild = request.subject == "wild" and request.run > 1 and request.step == "high"
    return {
        name: {"justification": f"{request.step} on {name}", "score": 10 if wild and name == "b" else 2}
        for name in request.shape.fields
    }


def run_once(folder, answer=answer):
    study = load(folder)
    due = [asked.request for asked in study.live_calls if not asked.outcome.replied]
    record(folder, due, answer, study.context.auditors)
    return due


def test_a_third_judge_is_asked_once_and_only_where_it_fires(live):
    folder = live(tie_break=THIRD)
    assert len(run_once(folder)) == 12
    assert load(folder).candidates[1].provisional
    (third,) = run_once(folder)
    assert (third.subject, third.prompt, list(third.shape.fields)) == ("wild", "Judge W", ["a", "b"])
    assert run_once(folder) == []
    wild = load(folder).candidates[1]
    assert (wild.composite, wild.provisional, wild.third_judge.spend.usd) == (5, False, 0.01)


def test_a_spread_call_holds_only_the_disputed_criteria_with_both_justifications(live):
    folder = live(tie_break=SPREAD)
    run_once(folder)
    calls = run_once(folder)
    assert [(call.subject, call.run, list(call.shape.fields)) for call in calls] == [
        ("wild", 2, ["b"]),
        ("wild", 3, ["b"]),
    ]
    for seen in (calls[0].prompt, str(calls[0].input)):
        assert "high on b" in seen and "low on b" in seen and "on a" not in seen


def test_a_prompt_may_place_the_dispute_itself(live):
    folder = live(tie_break=SPREAD, prompts={**PROMPTS, "tie_break": "{{ disputed[0].low.justification }}"})
    run_once(folder)
    assert run_once(folder)[0].prompt == "low on b"


def test_no_judge_sees_the_truth(live):
    assert "killed" not in repr(scorings.requests(load(live())))
    with pytest.raises(ContentError, match="no judge may see"):
        load(live(prompts={**PROMPTS, "low": "{{ truth }}"}))


def test_an_unusable_reply_is_failed_and_paid_for(live):
    folder = live()
    run_once(folder, lambda request: "no idea" if request.subject == "calm" else answer(request))
    result = scorings.evaluate(load(folder))
    assert result.candidates[0].composite is None
    assert (result.judges[0].failed, result.spend.usd) == (3, pytest.approx(0.12))


def test_a_reworded_prompt_makes_its_calls_stale(live):
    run_once(live())
    result = scorings.evaluate(load(live(prompts={**PROMPTS, "low": "Doubt {{ idea }}"})))
    assert result.summary.needs[0].says.startswith("6 calls are stale")


def test_a_chat_model_needs_a_prompt(live):
    with pytest.raises(ContentError, match="give it a prompt"):
        load(live(prompts={"high": "x"}))


def test_what_a_table_holds_is_not_asked_and_may_not_be_recorded_too(live):
    table = rows("calm", [1, 1, 1])
    folder = live(table, criteria=["a"])
    assert {request.subject for request in scorings.requests(load(folder))} == {"wild"}
    (folder / "scores.csv").unlink()
    run_once(folder)
    with pytest.raises(ContentError, match=r"scores.csv:2: this score is also recorded at .*calls.jsonl:1"):
        load(live(table, criteria=["a"]))
