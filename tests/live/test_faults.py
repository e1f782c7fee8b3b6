"""Auditors that each fail in one way. No reply is lost, and no failure is counted as a verdict."""

import socket
import sys
import time
from email.utils import formatdate

import pytest

from tests.live.fakes import VOTE, Answer, completion, program

UNUSABLE = {
    "cut off": (completion(VOTE[:20], "length"), "cut off"),
    "cut off, though it parses": (completion(VOTE, "length"), "cut off"),
    "filtered": (completion(VOTE, "content_filter"), "content filter"),
    "empty": (completion(""), "empty"),
    "null": (completion(None), "empty"),
    "prose": (completion("I would say pass."), "not valid JSON"),
    "off the scale": (completion('{"rationale": "", "label": "great"}'), "off the scale"),
    "huge": (completion(VOTE + " " * 1_000_000), "limit of 1 MB"),
    "half a surrogate pair": (completion("\ud83d"), "not valid JSON"),
}


@pytest.mark.parametrize(("answer", "reason"), UNUSABLE.values(), ids=UNUSABLE)
def test_an_unusable_reply_is_a_failed_vote_that_is_paid_for_once(serve, study, answer, reason):
    server = serve(answer, completion())
    made = study({"j": server.chat(price=1, concurrency=1)})
    run = made.run()
    assert run.exit_code == 0
    assert "2 answered, 1 unusable" in run.stderr
    assert reason in run.stderr
    assert made.run().exit_code == 0
    assert len(server.seen) == 3
    sent = answer.body["choices"][0]["message"]["content"] or ""
    assert made.records()[0]["reply"] == sent[:10_000].replace("\ud83d", "?")
    judge = made.results()["judges"]["j"]
    assert (judge["failed"], judge["match"]["value"]) == (1, pytest.approx(2 / 3))
    assert judge["cost_usd"] == pytest.approx(3 * 120e-6)


def test_a_body_past_all_bounds_is_not_read_to_its_end(serve, study):
    made = study({"j": serve(Answer("x" * 9_000_000, short_by=10**10)).chat()}, items=1)
    assert made.run().exit_code == 0
    assert [(record["finish"], len(record["reply"])) for record in made.records()] == [("too_large", 10_000)]


def test_a_fenced_reply_is_a_vote(serve, study):
    made = study({"j": serve(completion(f"```json\n{VOTE}\n```")).chat()})
    assert made.run().exit_code == 0
    assert made.results()["judges"]["j"]["match"]["value"] == 1


def test_a_reply_without_usage_is_a_vote_of_unknown_cost(serve, study):
    made = study({"j": serve(completion(usage=None), completion()).chat(price=1)})
    assert made.run().exit_code == 0
    judge = made.results()["judges"]["j"]
    assert (judge["match"]["value"], judge["cost_complete"]) == (1, False)
    assert judge["cost_usd"] == pytest.approx(2 * 120e-6)


NO_REPLY = {
    "500": (Answer(VOTE, 500), "HTTP 500", 3),
    "429": (Answer(VOTE, 429), "HTTP 429", 3),
    "408": (Answer(VOTE, 408), "HTTP 408", 3),
    "409": (Answer(VOTE, 409), "HTTP 409", 3),
    "400": (Answer(VOTE, 400), "HTTP 400", 1),
    "connection cut": (Answer(VOTE, short_by=10), "the connection was lost", 3),
    "hang": (Answer(VOTE, delay=60), "no reply within 1 s", 1),
    "drip": (Answer(VOTE, drip=0.2), "no reply within 1 s", 1),
}


@pytest.mark.parametrize("way", ["chat", "http"])
@pytest.mark.parametrize(("answer", "error", "attempts"), NO_REPLY.values(), ids=NO_REPLY)
def test_a_transport_failure_is_no_vote_and_is_asked_again(serve, study, way, answer, error, attempts):
    server, good = serve(answer), completion() if way == "chat" else Answer(VOTE)
    limits = {"retries": 2, "timeout": 1 if "within" in error else 60}
    auditor = server.chat(**limits) if way == "chat" else {"http": {"url": server.url, **limits}}
    made = study({"j": auditor}, items=1)
    run = made.run()
    assert (run.exit_code, error in run.stderr) == (3, True)
    assert [(r["error"], r["attempts"], "reply" in r) for r in made.records()] == [(error, attempts, False)]
    assert made.results()["items"] == 0
    server.answers = [good]
    assert made.run().exit_code == 0
    assert [record.get("reply") for record in made.records()] == [None, VOTE]
    assert made.results()["judges"]["j"]["failed"] == 0


@pytest.mark.parametrize("body", ["<html>Sign in</html>", "", {"choices": []}, [1]])
def test_a_page_that_is_no_completion_is_not_held_against_the_model(serve, study, body):
    made = study({"j": serve(Answer(body)).chat()}, items=1)
    assert made.run().exit_code == 3
    assert [record["error"] for record in made.records()] == ["the response is no chat completion"]


@pytest.mark.parametrize("header", ["seconds", "date", "milliseconds"])
def test_retry_after_is_honoured_and_is_not_latency(serve, study, header):
    def refuse(_):
        waits = {
            "seconds": {"Retry-After": "1"},
            "date": {"Retry-After": formatdate(time.time() + 2, usegmt=True)},
            "milliseconds": {"retry-after-ms": "1000"},
        }
        return Answer(status=429, headers=waits[header])

    server = serve(refuse, completion())
    made = study({"j": server.chat()}, items=1)
    assert made.run().exit_code == 0
    ended = time.monotonic()
    [record], (first, second) = made.records(), server.seen
    assert second.time - first.time >= 0.95
    assert record["attempts"] == 2
    assert record["latency_ms"] / 1000 < ended - first.time - 0.9


def test_a_wait_of_hours_ends_the_run(serve, study):
    server = serve(Answer(status=429, headers={"Retry-After": "7200"}))
    run = study({"j": server.chat(concurrency=1)}).run()
    assert (run.exit_code, len(server.seen)) == (3, 1)
    assert "a wait of 7,200 s" in run.stderr


@pytest.mark.parametrize("status", [401, 403])
def test_a_refused_auditor_is_asked_no_more_and_stops_nobody_else(serve, study, status):
    refusing = serve(Answer({"error": {"message": "Bad key"}}, status))
    made = study({"refused": refusing.chat(concurrency=1), "sound": serve().chat()}, items=5)
    run = made.run()
    assert (run.exit_code, len(refusing.seen)) == (3, 1)
    assert f"5 missing: HTTP {status} ('Bad key')" in run.stderr
    assert "sound: 5 answered" in run.stderr


def test_a_server_that_is_down_is_given_up_after_one_call(serve, study):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        down = {"http": {"url": f"http://127.0.0.1:{deaf.getsockname()[1]}", "concurrency": 1}}
        made = study({"down": down, "sound": serve().chat()})
        assert made.run().exit_code == 3
    assert [r.get("error") for r in made.records()] == ["the server cannot be reached", None, None, None]


def test_impossible_items_do_not_hold_up_the_rest_for_ever(serve, study):
    server = serve(lambda seen: Answer(status=400) if int(seen.prompt[5:]) < 8 else completion())
    made = study({"j": server.chat(concurrency=1)}, items=10)
    assert "8 calls in a row failed" in made.run().stderr
    assert len(server.seen) == 8
    assert "2 answered" in made.run().stderr


COMMANDS = {
    "crash after a good answer": (f"print({VOTE!r}); raise SystemExit(4)", 3, "exited with status 4"),
    "traceback": ("1 / 0", 3, "ZeroDivisionError"),
    "silence": ("pass", 0, "the reply is empty"),
    "endless output": ("while True: print('x' * 9999)", 0, "limit of 1 MB"),
    "bytes": ("import os; os.write(1, bytes([255, 0]))", 0, "not valid JSON"),
}


@pytest.mark.parametrize(("source", "status", "said"), COMMANDS.values(), ids=COMMANDS)
def test_a_faulty_command_gives_no_verdict(study, source, status, said):
    made = study({"j": program(source)}, items=1)
    run = made.run()
    assert (run.exit_code, said in run.stderr, len(made.records())) == (status, True, 1)
    assert "0 answered" in run.stderr
    assert "Traceback" not in made.written()


def test_a_command_that_does_not_exist_is_tried_once(study):
    made = study({"j": {"command": {"argv": ["./no-such-agent"], "concurrency": 1}}})
    assert made.run().exit_code == 3
    assert [record["error"] for record in made.records()] == ["the command cannot be started"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a script that starts by itself")
def test_a_relative_program_is_found_in_the_project(study, write):
    write("agent", f"#!/bin/sh\necho '{VOTE}'").chmod(0o755)
    assert "3 answered" in study({"j": {"command": ["./agent"]}}).run().stderr
