"""Runs that are killed, interrupted or doubled: every vote is recorded once."""

import os
import random
import signal
import threading
import time
from collections import Counter

import pytest
from filelock import FileLock

from site_builder.live import recorder
from tests.live.fakes import VOTE, WITH_A_CHILD, completion, program, wait_until


@pytest.mark.parametrize("seed", range(20))
def test_after_a_kill_the_next_run_repeats_only_the_calls_in_flight(serve, study, start_run, seed):
    dice = random.Random(seed)
    moment, lag = dice.randint(1, 20), dice.random() / 100
    reached, killed = threading.Event(), threading.Event()

    def answer(_):
        if len(server.seen) >= moment:
            reached.set()
        if len(server.seen) > 20:
            killed.wait(60)
        return completion(delay=0.003)

    server = serve(answer)
    made = study({name: server.chat(model=name, concurrency=2, price=1) for name in "ab"}, items=12)
    process = start_run(made)
    assert reached.wait(60)
    time.sleep(lag)
    process.kill()
    process.join()
    killed.set()
    assert process.exitcode == -signal.SIGKILL
    safe = {(record["auditor"], f"item {record['subject'][1:]}") for record in made.records()}

    assert made.run().exit_code == 0
    assert Counter((r["auditor"], r["subject"], r["reply"]) for r in made.records()) == Counter(
        (name, f"i{n}", VOTE) for name in "ab" for n in range(12)
    )
    asked = Counter((seen.body["model"], seen.prompt) for seen in server.seen)
    assert all(asked[call] == 1 for call in safe)
    assert all(sum(times - 1 for call, times in asked.items() if call[0] == name) <= 2 for name in "ab")


def test_a_torn_last_line_is_reported_passed_over_and_left_alone(serve, study):
    server = serve()
    made = study({"j": server.chat()})
    made.run()
    path = made.folder / "runs/j.jsonl"
    torn = path.read_bytes()[:-30]
    path.write_bytes(torn)
    run = made.run()
    assert (run.exit_code, len(server.seen)) == (0, 4)
    assert "j.jsonl:3: notice: this record was cut short" in run.stderr
    assert path.read_bytes().startswith(torn + b"\n{")
    assert made.results()["judges"]["j"]["match"]["n"] == 3


def test_two_runs_at_once_do_not_both_ask(serve, study, start_run):
    server = serve(completion(delay=0.05))
    made = study({"j": server.chat(concurrency=2)}, items=12)
    runs = [start_run(made), start_run(made)]
    for process in runs:
        process.join(60)
    assert [process.exitcode for process in runs] == [0, 0]
    assert len(server.seen) == len(made.records()) == 12


def test_records_that_cannot_be_written_are_not_paid_for(serve, study):
    server = serve()
    made = study({"j": server.chat()})
    (made.folder / "runs").write_text("in the way", encoding="utf-8")
    run = made.run()
    assert (run.exit_code, server.seen) == (2, [])
    assert "runs:1: records cannot be written here" in run.stderr


def test_a_full_disk_ends_the_run_at_once(serve, study, monkeypatch):
    def no_room(_record):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(recorder, "format_record", no_room)
    server = serve()
    run = study({"j": server.chat(concurrency=1)}).run()
    assert (run.exit_code, len(server.seen)) == (2, 1)
    assert "No space left on device" in run.stderr


def test_an_auditors_name_cannot_steer_its_file(serve, study):
    server = serve()
    made = study({name: server.chat() for name in ("../../up", "NUL", "判定", "審査")}, items=1)
    assert made.run().exit_code == 0
    names = sorted(path.name for path in made.root.rglob("*.jsonl") if path.parent.name == "runs")
    assert names == ["_nul.jsonl", "auditor.jsonl", "up.jsonl"]
    assert len(made.results()["judges"]) == 4


def test_ctrl_c_keeps_the_calls_in_flight_and_starts_no_more(serve, study, start_run):
    release = threading.Event()
    server = serve(lambda _: release.wait(60) and completion())
    made = study({"j": server.chat(concurrency=2)}, items=9)
    process = start_run(made)
    wait_until(lambda: len(server.seen) == 2)
    os.kill(process.pid, signal.SIGINT)
    time.sleep(1)
    release.set()
    process.join(60)
    assert (process.exitcode, len(server.seen)) == (3, 2)
    assert [record["reply"] for record in made.records()] == [VOTE, VOTE]


def assert_the_child_has_ended(made):
    assert (made.root / "started").exists()
    with FileLock(made.root / "held", timeout=10):
        pass


@pytest.mark.skipif(os.name != "posix", reason="the command forks")
@pytest.mark.parametrize(("then", "status"), [("time.sleep(60)", 3), (f"print({VOTE!r})", 0)])
def test_a_command_is_ended_with_its_children(study, then, status):
    made = study({"j": program(WITH_A_CHILD.format(then=then), timeout=2 if status else 50)}, items=1)
    assert made.run().exit_code == status
    assert_the_child_has_ended(made)


def test_a_terminated_run_ends_its_commands(study, start_run):
    made = study({"j": program(WITH_A_CHILD.format(then="time.sleep(60)"))}, items=1)
    process = start_run(made)
    wait_until((made.root / "started").exists)
    process.terminate()
    process.join(30)
    assert process.exitcode == 3
    assert [record["error"] for record in made.records()] == ["the run was ended during the call"]
    assert_the_child_has_ended(made)
