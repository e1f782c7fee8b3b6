import json
import shutil
import sysconfig
from dataclasses import replace
from importlib.util import find_spec

import pytest
import yaml

from site_builder.core.documents import dump_json, load_json
from site_builder.core.problems import Problems
from site_builder.live import ask, callers
from site_builder.project import load_project
from site_builder.rubrics import Subject, audit, load_rubrics
from tests.live.fakes import VOTE, Answer, completion, judgeboard, program

FAIL = '{"rationale": "no", "label": "fail"}'


def test_build_run_asks_once_and_builds_from_the_records(serve, study):
    server = serve()
    made = study({"j": server.chat(price={"input": 2, "output": 10})})
    for _ in range(2):
        built = judgeboard("build", made.root, "--run", "--json")
        assert (built.exit_code, len(server.seen)) == (0, 3)
        assert json.loads(built.stdout)["ensembles"]["s"]["judges"]["j"]["cost_usd"] == pytest.approx(0.0012)
    assert "Nothing to ask" in built.stderr


def test_build_run_builds_what_there_is_and_exits_3(serve, study):
    made = study({"j": serve(completion(), Answer(status=401)).chat(concurrency=1)})
    assert judgeboard("build", made.root, "--run").exit_code == 3
    assert (made.root / "public/index.html").exists()


def test_an_extra_judge_is_asked_only_about_ties(serve, study):
    extra, contrary = serve(), serve(lambda seen: completion(FAIL if seen.prompt == "item 1" else VOTE))
    auditors = {"a": serve().chat(), "b": contrary.chat(), "x": extra.chat()}
    made = study(auditors, judges=["a", "b"], tie_break={"rule": "extra-judge", "judge": "x"})
    assert made.run().exit_code == 0
    assert [seen.prompt for seen in extra.seen] == ["item 1"]
    panel = made.results()["panel"]
    assert (panel["ties"], panel["unresolved"], panel["match"]["value"]) == (1, 0, 1)


def test_a_call_that_two_studies_want_has_one_turn_in_a_run(serve, study):
    server = serve(Answer(status=400), completion())
    project = load_project(study({"j": server.chat()}).root, Problems())
    [first] = project.askables()
    report = ask([first, replace(first, key="proposals/trial")], project.auditors, project.root)
    assert (len(server.seen), [entry.usage.missing for entry in report.usages]) == (3, [1])


def test_a_change_makes_records_stale_and_undoing_it_costs_nothing(serve, study):
    server = serve()
    study({"j": server.chat()}).run()
    changed = study({"j": server.chat()}, prompt="Grade: {{ text }}")
    assert "3 in place of stale replies" in changed.run("--dry-run").output
    assert changed.results()["items"] == 0
    changed.run()
    undone = study({"j": serve(Answer(status=500)).chat(price=3, timeout=9, concurrency=9)})
    assert undone.run().exit_code == 0
    assert len(server.seen) == len(undone.records()) == 6


def test_a_pilot_takes_the_first_items_and_is_not_paid_for_again(serve, study):
    server = serve()
    made = study({"a": server.chat(), "b": server.chat()}, items=5, runs=2)
    assert [made.run("--limit", 2).exit_code for _ in range(2)] == [0, 0]
    assert sorted(seen.prompt for seen in server.seen) == ["item 0"] * 4 + ["item 1"] * 4
    made.run()
    assert len(server.seen) == 20


def test_calls_are_concurrent_and_bounded_for_each_auditor(serve, study):
    narrow, wide = serve(completion(delay=0.03)), serve(completion(delay=0.5))
    study({"narrow": narrow.chat(concurrency=2), "wide": wide.chat(concurrency=6)}, items=11).run()
    assert (narrow.most_at_once, wide.most_at_once) == (2, 6)


def test_a_dry_run_lists_targets_calls_and_cost(serve, study):
    server = serve()
    auditors = {
        "model": server.chat(price={"input": 0, "output": 1000}, max_tokens=500),
        "agent": {"http": f"{server.url}?key=hidden"},
        "cmd": {"command": ["python", "my agent.py"]},
    }
    said = study(auditors).run("--dry-run").output
    assert f"model: 3 calls, about $0.6000 and at most $1.50\n  fake at {server.url}\n" in said
    assert f"agent: 3 calls, cost UNKNOWN\n  POST {server.url}\n" in said
    assert "python 'my agent.py'" in said
    assert "In all: 9 calls; those with a known price about $0.6000" in said


def test_only_the_named_studies_are_run(serve, study):
    server = serve()
    made = study({"j": server.chat()})
    shutil.copytree(made.folder, made.folder.with_name("other"))
    mistyped = made.run("othr")
    assert (mistyped.exit_code, "did you mean 'other'?" in mistyped.stderr) == (2, True)
    assert [made.run(name).exit_code for name in ("s", "ensembles/s", "content/ensembles/s/")] == [0, 0, 0]
    assert len(server.seen) == 3


@pytest.mark.parametrize(
    "option", ["--budget=nan", "--budget=-1", "--budget=1,5", "--budget=inf", "--limit=0"]
)
def test_a_bad_option_is_refused(serve, study, option):
    assert study({"j": serve().chat()}).run(option).exit_code == 2


def test_without_the_extra_the_message_says_how_to_install_it(serve, study, monkeypatch):
    monkeypatch.setattr(callers, "find_spec", lambda name: None if name == "openai" else find_spec(name))
    run = study({"j": serve().chat()}).run()
    assert (run.exit_code, 'pip install ".[live]"' in run.stderr) == (2, True)
    assert study({"j": program(f"print({VOTE!r})")}).run().exit_code == 0


@pytest.mark.parametrize("way", ["command", "http"])
def test_the_rubric_as_a_live_auditor_passes_its_suite(serve, example, tmp_path, way):
    content = tmp_path / "content"
    shutil.copytree(example / "rubrics", content / "rubrics")
    rubric = load_rubrics(content / "rubrics", Problems())["helader-ia-1.6"]

    def answer(seen):
        return Answer(dump_json(audit(rubric, Subject(rubric, load_json(json.dumps(seen.body)))).output))

    server = serve(answer)
    command = [shutil.which("judgeboard", path=sysconfig.get_path("scripts")), "audit", "helader-ia-1.6"]
    entry = {"command": command} if way == "command" else {"http": server.url}
    (content / "site.yaml").write_text("title: Test", encoding="utf-8")
    (content / "auditors.yaml").write_text(json.dumps({"agent": entry}), encoding="utf-8")
    suite = yaml.safe_load((example / "suites/helader/suite.yaml").read_text(encoding="utf-8"))
    suite = {key: value for key, value in suite.items() if key != "reference"} | {"auditors": ["agent"]}
    (content / "suites/s").mkdir(parents=True)
    (content / "suites/s/suite.yaml").write_text(yaml.safe_dump(suite), encoding="utf-8")
    built = judgeboard("build", tmp_path, "--run", "--json")
    assert built.exit_code == 0, built.stderr
    score = json.loads(built.stdout)["suites"]["s"]["auditors"]["agent"]
    assert (score["passed"], score["total"], score["level"]) == (11, 11, "full")


def test_the_examples_records_still_answer_its_requests(example):
    """A change to what a request's hash covers would throw away users' paid calls as it would these."""
    planned = judgeboard("run", "--dry-run", "--project", example.parent, "answer-grading", "suites/helader")
    assert "Nothing to ask" in planned.stderr
