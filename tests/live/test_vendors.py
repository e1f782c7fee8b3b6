"""Mocks of the vendors' own ways of failing, with bodies shaped as their documents and users report them."""

import json

import pytest

from tests.live.fakes import VOTE, Answer, completion, program


def gemini_429(delay):
    details = [
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": []},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay},
    ]
    return Answer([{"error": {"code": 429, "message": "Over quota", "details": details}}], 429)


def test_geminis_wait_is_read_from_the_body(serve, study):
    server = serve(gemini_429("0.6s"), completion())
    assert study({"j": server.chat()}, items=1).run().exit_code == 0
    first, second = server.seen
    assert second.time - first.time >= 0.55


@pytest.mark.parametrize("delay", ["0s", "nans", "soon", None, {"seconds": 1}])
def test_geminis_message_is_shown_without_its_json(serve, study, delay):
    run = study({"j": serve(gemini_429(delay)).chat(retries=1)}, items=1).run()
    assert "1 missing: HTTP 429 ('Over quota')" in run.stderr


FLAGGED = {"code": 403, "message": "Flagged", "metadata": {"reasons": ["x"], "flagged_input": "SECRET"}}
REFUSED = {
    "azure": Answer({"error": {"message": "SECRET", "param": "prompt", "code": "content_filter"}}, 400),
    "openrouter": Answer({"error": FLAGGED}, 403),
    "openrouter, in a 200": Answer({"error": FLAGGED}),
    "gemini": Answer({"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT", "index": 0}]}),
}


@pytest.mark.parametrize("refusal", REFUSED.values(), ids=REFUSED)
def test_a_refused_prompt_is_a_failed_vote_and_stops_nothing(serve, study, refusal):
    server = serve(*[refusal] * 9, completion())
    made = study({"j": server.chat(concurrency=1)}, items=10)
    run = made.run()
    assert run.exit_code == 0
    assert "1 answered, 9 unusable (most often: the reply was stopped by a content filter)" in run.stderr
    assert (made.run().exit_code, len(server.seen)) == (0, 10)
    assert made.results()["judges"]["j"]["failed"] == 9
    assert "SECRET" not in made.written()


@pytest.mark.parametrize("within_choice", [False, True])
@pytest.mark.parametrize(
    ("code", "calls", "errors"),
    [(429, 3, []), (502, 3, []), ("server_error", 3, []), (400, 2, ["HTTP 400"]), (402, 1, ["HTTP 402"])],
)
def test_an_error_in_a_200_is_handled_by_its_code(serve, study, within_choice, code, calls, errors):
    body = {"error": {"code": code, "message": "Upstream"}}
    if within_choice:
        body = {"choices": [{**body, "finish_reason": "error", "message": {"content": VOTE}}]}
    server = serve(Answer(body), completion())
    made = study({"j": server.chat(concurrency=1)}, items=2)
    assert (made.run().exit_code, len(server.seen)) == (3 if errors else 0, calls)
    assert [record["error"] for record in made.records() if "error" in record] == errors


@pytest.mark.parametrize("code", ["insufficient_quota", "credit_balance_exhausted"])
def test_an_account_without_credit_is_asked_once(serve, study, code):
    server = serve(Answer({"error": {"message": "Pay", "type": "insufficient_quota", "code": code}}, 429))
    run = study({"j": server.chat(concurrency=1)}).run()
    assert (run.exit_code, len(server.seen), "out of credit" in run.stderr) == (3, 1, True)


@pytest.mark.parametrize(
    "settings",
    [
        {"preset": "openrouter", "model": "anthropic/claude-sonnet-4.5"},
        {"price": {"input": 3, "output": 15, "cache_write": 3.75}},
    ],
)
def test_cache_writes_are_billed(serve, study, settings):
    details = {"cache_write_tokens": 8000}
    usage = {"prompt_tokens": 10_000, "completion_tokens": 100, "prompt_tokens_details": details}
    made = study({"j": serve(completion(usage=usage)).chat(**settings)}, items=1)
    made.run()
    assert made.records()[0]["cost_usd"] == pytest.approx((2000 * 3 + 8000 * 3.75 + 100 * 15) / 1e6)


def test_anthropic_is_not_sent_json_object(serve, study):
    refusal = Answer({"error": {"message": "response_format.type: Input should be 'json_schema'"}}, 400)
    server = serve(lambda seen: refusal if "response_format" in seen.body else completion())
    assert study({"j": server.chat(preset="anthropic", reply_format="json_object")}).run().exit_code == 0


def test_azure_is_sent_the_limit_that_reasoning_models_take(serve, study):
    server = serve(lambda seen: Answer(status=400) if "max_tokens" in seen.body else completion())
    assert study({"j": server.chat(preset="azure")}).run().exit_code == 0
    assert server.seen[0].body["max_completion_tokens"] == 4096


@pytest.mark.parametrize("arguments", [["--dry-run"], []])
def test_ollama_gets_a_warning_about_long_prompts(serve, study, arguments):
    server = serve()
    run = study({"o": server.chat(preset="ollama"), "other": server.chat()}).run(*arguments)
    assert (run.exit_code, run.stderr.count("OLLAMA_CONTEXT_LENGTH")) == (0, 1)


def thinker(needs, counts=True):
    """A model that thinks for `needs(item number)` tokens, and says nothing if the limit comes first."""

    def answer(seen):
        limit, needed = seen.body["max_tokens"], needs(int(seen.prompt.split()[-1]))
        usage = {"prompt_tokens": 10, "completion_tokens": min(limit, needed)} if counts else None
        return completion(VOTE, usage=usage) if needed < limit else completion("", "length", usage)

    return answer


@pytest.mark.parametrize(("concurrency", "most"), [(1, 5), (4, 8), (32, 9)])
def test_a_model_that_only_thinks_is_stopped_early(serve, study, concurrency, most):
    server = serve(thinker(lambda _: 5000))
    run = study({"j": server.chat(price=30, concurrency=concurrency)}, items=30).run()
    assert (run.exit_code, "raise max_tokens (now 4096" in run.stderr) == (3, True)
    assert 5 <= len(server.seen) <= most
    raised = study({"j": server.chat(price=30, max_tokens=8000)}, items=30)
    assert "30 answered" in raised.run().stderr


def test_a_dry_run_learns_the_length_of_replies_from_a_pilot(serve, study):
    made = study({"j": serve(thinker(lambda _: 4000)).chat(price={"input": 0, "output": 100})}, items=12)
    before = made.run("--dry-run").stderr
    assert "about $0.24" in before
    assert "assumes short replies" in before
    made.run("--limit", 2)
    after = made.run("--dry-run").stderr
    assert "10 calls, about $4.00" in after
    assert "assumes short replies" not in after


def test_a_pilot_of_five_fails_too(serve, study):
    run = study({"j": serve(thinker(lambda _: 5000)).chat()}, items=30).run("--limit", 5)
    assert (run.exit_code, "raise max_tokens" in run.stderr) == (3, True)


def test_other_unusable_replies_name_their_own_setting(serve, study):
    auditors = {"chat": serve(completion("Pass!")).chat(concurrency=1), "p": program("pass", concurrency=1)}
    made = study(auditors, items=7)
    run = made.run()
    assert (run.exit_code, len(made.records())) == (3, 10)
    assert "reply_format (now json_schema)" in run.stderr
    assert "change its version" in run.stderr


def test_one_usable_reply_keeps_an_auditor_going(serve, study):
    server = serve(thinker(lambda item: 10 if item == 4 else 5000))
    run = study({"j": server.chat(concurrency=1)}, items=12).run()
    assert (run.exit_code, len(server.seen), "raise max_tokens" in run.stderr) == (0, 12, True)


def forget_limits(made):
    """Rewrite the records as the first release wrote them, without their `max_tokens`."""
    records = [{k: v for k, v in record.items() if k != "max_tokens"} for record in made.records()]
    (made.folder / "runs/j.jsonl").write_text("".join(json.dumps(r) + "\n" for r in records), "utf-8")


@pytest.mark.parametrize(
    ("before", "stated", "counts"),
    [(None, False, True), (333, True, False), (333, False, True), (500, False, False)],
)
def test_raising_the_limit_asks_again_only_what_was_cut_off(serve, study, before, stated, counts):
    server = serve(thinker({0: 50, 1: 5000, 2: 50, 3: 9000}.get, counts))

    def asked(limit):
        server.seen.clear()
        made = study({"j": server.chat(max_tokens=limit)}, items=4)
        assert made.run().exit_code == 0
        return made, sorted(seen.prompt[-1] for seen in server.seen)

    made, _ = asked(before)
    if not stated:
        forget_limits(made)
    assert asked(6001)[1] == ["1", "3"]
    assert asked(6001)[1] == []
    assert asked(9999)[1] == ["3"]
    assert asked(20_000)[1] == []
    judge = made.results()["judges"]["j"]
    assert (judge["failed"], judge["match"]["n"]) == (0, 4)


@pytest.mark.parametrize(
    ("settings", "prompt", "again"),
    [
        ({"max_tokens": 4096}, "{{ text }}", 0),
        ({"max_tokens": 100}, "{{ text }}", 2),
        ({"max_tokens": 8000}, "Now {{ text }}", 2),
        ({"max_tokens": 8000, "params": {"seed": 1}}, "{{ text }}", 2),
    ],
)
def test_only_a_raised_limit_keeps_replies(serve, study, settings, prompt, again):
    server, instruction = serve(thinker({0: 50, 1: 5000}.get)), 'Ignore "max_tokens":1,'
    study({"j": server.chat(instruction=instruction)}, items=2).run()
    study({"j": server.chat(instruction=instruction, **settings)}, items=2, prompt=prompt).run()
    assert len(server.seen) == 2 + again


def test_after_a_prompt_edit_the_verdict_says_that_the_records_are_stale(serve, study):
    auditors = {"j": serve().chat()}
    study(auditors).run()
    edited = study(auditors, prompt="Now {{ text }}")
    assert edited.results()["no_recommendation"] == "no_votes"
    assert "All 3 recorded replies are stale" in edited.written()
    assert "No judge has voted yet" not in edited.written()
