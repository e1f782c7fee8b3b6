import asyncio
import random
import shutil
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from site_builder.live.dispatcher import Budget
from tests.live.fakes import VOTE, Answer, completion, program

# A dollar a thousand tokens written, and at most ten cents a call.
PRICED = {"price": {"input": 0, "output": 1000}, "max_tokens": 100}


def billing(tokens, **how):
    return completion(usage={"prompt_tokens": 10, "completion_tokens": tokens}, **how)


def paid(made):
    return sum(Decimal(str(record.get("cost_usd", 0))) for record in made.records())


@given(st.integers(0, 50), st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9), st.integers(0, 3))))
def test_no_order_of_calls_passes_the_limit_or_waits_for_ever(limit, calls):
    budget, refused = Budget(Decimal(limit)), []

    async def call(ceiling, cost, turns):
        if not await budget.reserve(Decimal(ceiling)):
            return refused.append(ceiling)
        for _ in range(turns):
            await asyncio.sleep(0)
        return budget.settle(Decimal(ceiling), Decimal(min(cost, ceiling)))

    async def all_calls():
        await asyncio.wait_for(asyncio.gather(*(call(*each) for each in calls)), 30)

    asyncio.run(all_calls())
    assert budget.charged <= limit
    assert all(budget.charged + ceiling > limit for ceiling in refused)


@pytest.mark.parametrize("concurrency", [1, 3, 32])
def test_the_budget_is_used_up_and_never_passed(serve, study, concurrency):
    dice = random.Random(concurrency)
    server = serve(lambda _: billing(dice.randint(40, 100), delay=dice.random() / 100))
    made = study({name: server.chat(**PRICED, concurrency=concurrency) for name in "ab"}, items=40)
    run = made.run("--budget", "1.50")
    assert (run.exit_code, "the budget has no room" in run.stderr) == (3, True)
    assert Decimal("1.40") < paid(made) <= Decimal("1.50")
    assert len(made.records()) == len(server.seen)


def test_a_budget_that_is_just_enough_finishes(serve, study):
    made = study({"j": serve(billing(100)).chat(**PRICED)})
    assert made.run("--budget", "0.30").exit_code == 0


def test_a_server_that_ignores_the_token_limit_is_found_out_by_the_first_call(serve, study):
    made = study({"j": serve(billing(400, delay=0.02)).chat(**PRICED, concurrency=8)}, items=10)
    assert made.run("--budget", "1").exit_code == 3
    assert paid(made) == Decimal("0.8")


@pytest.mark.parametrize("answer", [completion(usage=None), completion(short_by=5)], ids=["no usage", "lost"])
def test_a_call_of_unknown_cost_counts_at_its_most_in_later_runs_too(serve, study, answer):
    server = serve(answer)
    made = study({"j": server.chat(**PRICED)}, items=10, budget_usd=0.35)
    assert [made.run().exit_code, made.run().exit_code, len(server.seen)] == [3, 3, 3]


def test_the_option_is_for_one_run_and_a_studys_budget_for_all(serve, study):
    made = study({"j": serve(billing(100)).chat(**PRICED)}, items=10, budget_usd=0.5)
    totals = []
    for budget in ("0.2", "0.2", "9"):
        assert made.run("--budget", budget).exit_code == 3
        totals.append(paid(made))
    assert totals == [Decimal("0.2"), Decimal("0.4"), Decimal("0.5")]


def test_one_budget_holds_over_studies_and_rounds(serve, study):
    yes, no = serve(billing(100)), serve(billing(100, content='{"label": "fail"}'))
    auditors = {"a": yes.chat(**PRICED), "b": no.chat(**PRICED), "x": yes.chat(**PRICED)}
    made = study(auditors, items=2, judges=["a", "b"], tie_break={"rule": "extra-judge", "judge": "x"})
    shutil.copytree(made.folder, made.folder.with_name("t"))
    assert made.run("--budget", "0.7").exit_code == 3
    assert len(yes.seen) + len(no.seen) == 7


def test_a_model_of_unknown_price_is_refused_before_any_call(serve, study):
    server = serve()
    made = study({"priced": server.chat(price=1), "unpriced": server.chat(model="gpt-4o")})
    run = made.run("--budget", "5")
    assert (run.exit_code, server.seen) == (2, [])
    assert "auditors.yaml:10: the price of 'unpriced' is unknown" in run.stderr


def test_free_auditors_go_on_when_the_money_is_gone(serve, study):
    agent = serve(Answer(VOTE))
    auditors = {
        "free": serve().chat(price=0),
        "program": program(f"print({VOTE!r})"),
        "dear": {"http": {"url": agent.url, "price_per_call": 0.5}},
    }
    run = study(auditors).run("--budget", "1")
    assert run.exit_code == 3
    assert all(f"{said} answered" in run.stderr for said in ("free: 3", "program: 3", "dear: 2"))
