import json
import threading
from collections import Counter

from tests.live.fakes import completion, judgeboard

PASS, FAIL = (completion(json.dumps({"rationale": "So.", "label": label})) for label in ("pass", "fail"))


def drifted(seen):
    return FAIL if int(seen.prompt.split()[1]) % 2 else PASS


def backdate(made, day):
    for path in made.folder.glob("runs/*.jsonl"):
        lines = (json.loads(line) | {"time": f"{day}T12:00:00Z"} for line in path.read_bytes().splitlines())
        path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")


def values(results, judge="j"):
    return [entry["judges"][judge]["value"] for entry in results["history"]]


def test_a_new_round_shows_the_drop_and_a_kill_loses_nothing(serve, study, start_run):
    server = serve(PASS)
    made = study({"j": server.chat(concurrency=1)}, items=30)
    made.run()
    backdate(made, "2026-01-15")
    first = (made.folder / "runs/j.jsonl").read_bytes()
    assert b'"round"' not in first
    assert judgeboard("check", made.root).exit_code == 0

    reached, killed = threading.Event(), threading.Event()

    def hang(seen):
        reached.set()
        killed.wait(60)
        return drifted(seen)

    server.answers = [*[drifted] * 12, hang, drifted]
    process = start_run(made, "--again")
    assert reached.wait(60)
    process.kill()
    process.join()
    killed.set()
    assert [entry["judges"]["j"]["n"] for entry in made.results()["history"]] == [30, 12]

    assert made.run("--again", "--limit", 20).exit_code == 0
    assert made.run().exit_code == 0
    assert "today's round" in made.run("--again").output
    assert Counter(Counter(seen.prompt for seen in server.seen).values()) == {2: 29, 3: 1}
    assert (made.folder / "runs/j.jsonl").read_bytes().startswith(first)
    results = made.results()
    assert (results["history"][0]["date"], values(results)) == ("2026-01-15", [1, 0.5])
    assert (results["judges"]["j"]["match"]["value"], results["comparisons"][0]["lost"]) == (0.5, 15)
    assert (made.root / "public/ensembles/s/history.html").exists()
    assert "stale" not in (made.root / "public/ensembles/s/index.html").read_text(encoding="utf-8").lower()
    assert judgeboard("check", made.root).exit_code == 1


def test_a_round_on_the_day_of_the_first_is_asked_and_a_new_prompt_starts_afresh(serve, study):
    server = serve(PASS, PASS, PASS, FAIL)
    made = study({"j": server.chat()})
    made.run()
    assert "3 calls" in made.run("--again", "--dry-run").output
    made.run("--again")
    assert values(made.results()) == [1, 0]
    study({"j": server.chat()}, prompt="Now {{ text }}").run()
    assert (len(server.seen), values(made.results())) == (9, [0])


def test_a_tie_is_put_to_the_extra_judge_in_each_round(serve, study):
    extra = serve(PASS, FAIL)
    auditors = {"a": serve(PASS).chat(), "b": serve(FAIL).chat(), "x": extra.chat()}
    made = study(auditors, items=1, judges=["a", "b"], tie_break="extra-judge:x")
    made.run()
    made.run("--again")
    results = made.results()
    assert (values(results, "x"), results["panel"]["match"]["value"]) == ([1, 0], 0)


def test_a_round_with_no_reply_leaves_the_figures(serve, study):
    server = serve(PASS, PASS, PASS, completion(status=401))
    made = study({"j": server.chat()})
    made.run()
    assert made.run("--again").exit_code == 3
    assert made.results()["judges"]["j"]["match"]["n"] == 3


def test_undated_votes_of_a_live_judge_are_refused_before_any_call(serve, study):
    server = serve(PASS)
    made = study({"j": server.chat()})
    (made.folder / "votes.csv").write_text("item,judge,label\ni0,j,pass\n", encoding="utf-8")
    assert "has no date" in made.run("--again").stderr
    assert not server.seen


def test_dated_votes_in_a_table_are_earlier_rounds(serve, study):
    made = study({"j": serve(FAIL).chat()}, items=1, columns={"date": "day"})
    (made.folder / "votes.csv").write_text("item,judge,label,day\ni0,j,pass,2020-01-01\n", encoding="utf-8")
    made.run("--again")
    assert values(made.results()) == [1, 0]
