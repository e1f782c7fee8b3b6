"""API keys reach only their own auditor, and true labels reach no auditor."""

import json

import pytest

from tests.live.fakes import VOTE, Answer, completion, judgeboard, program

KEYS = {name: f"secret-{name.lower()}" for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "OWN", "HF_TOKEN")}


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    for name, value in KEYS.items():
        monkeypatch.setenv(name, value)


def test_each_server_gets_its_own_key_or_none(serve, study, monkeypatch):
    keyed, keyless, preset, elsewhere, agent = serve(), serve(), serve(), serve(), serve(Answer(VOTE))
    for name in ("OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, "secret-of-the-sdk")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer secret-a\nX-Proxy-Key: secret-b")
    for name in ("OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy"):
        monkeypatch.setenv(name, elsewhere.url)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    auditors = {
        "keyed": keyed.chat(key_env="ANTHROPIC_API_KEY"),
        "keyless": keyless.chat(),
        "preset": preset.chat(preset="openai"),
        "agent": {"http": {"url": agent.url, "key_env": "OWN"}},
    }
    assert study(auditors, items=1).run().exit_code == 0

    def secrets(server):
        return {name: value for name, value in server.seen[0].headers.items() if "secret" in value}

    assert secrets(keyed) == {"authorization": "Bearer secret-anthropic_api_key"}
    assert secrets(agent) == {"authorization": "Bearer secret-own"}
    assert secrets(keyless) == secrets(preset) == {}
    assert "authorization" not in keyless.seen[0].headers
    assert elsewhere.seen == []
    assert (keyed.seen[0].path, agent.seen[0].path) == ("/v1/chat/completions", "/v1")


@pytest.mark.parametrize("way", ["chat", "http"])
def test_a_redirect_is_not_followed(serve, study, way):
    elsewhere = serve()
    server = serve(Answer(status=307, headers={"Location": elsewhere.url}))
    auditor = server.chat(key_env="OWN") if way == "chat" else {"http": {"url": server.url, "key_env": "OWN"}}
    run = study({"j": auditor}).run()
    assert (run.exit_code, elsewhere.seen) == (3, [])
    assert "redirects are not followed" in run.stderr


def test_an_echoed_key_reaches_no_record_page_or_terminal(serve, study):
    server = serve(
        lambda seen: completion(json.dumps({"rationale": seen.headers["authorization"], "label": "fail"})),
        lambda seen: completion("x" * 9_990 + seen.headers["authorization"][7:] + "x" * 1_000_000),
        lambda seen: Answer({"error": {"message": f"Wrong key: {seen.headers['authorization']}"}}, 401),
    )
    made = study({"j": server.chat(key_env="OPENAI_API_KEY", concurrency=1)})
    run = made.run()
    made.results()
    assert "Wrong key: Bearer [key]" in run.stderr
    assert "Bearer [key]" in made.written()
    for private in ("secret-", server.url, str(made.root), "Wrong key"):
        assert private not in made.written()
    assert "secret-" not in run.stderr + made.run("--dry-run").output


def test_a_command_gets_only_the_keys_that_it_is_passed(serve, study):
    source = (
        "import json, os\n"
        "names = sorted(name for name, value in os.environ.items() if value.startswith('secret-'))\n"
        "told = [names, os.getenv('HF_TOKEN'), 'PATH' in os.environ]\n"
        "print(json.dumps({'rationale': told, 'label': 'pass'}))"
    )
    auditors = {"a": program(source), "b": program(source, pass_env=["HF_TOKEN"])}
    made = study(auditors | {"c": serve().chat(key_env="OWN")}, items=1)
    assert made.run().exit_code == 0
    told = [json.loads(record["reply"])["rationale"] for record in made.records()[:2]]
    assert told == [[[], None, True], [["HF_TOKEN"], "[key]", True]]


@pytest.mark.parametrize(
    ("value", "said"), [("", "OWN is not set"), ("secret-\nown", "OWN holds a character")]
)
def test_a_missing_key_stops_only_its_own_auditor(serve, study, monkeypatch, value, said):
    monkeypatch.setenv("OWN", value)
    locked = serve()
    made = study({"locked": locked.chat(key_env="OWN"), "open": serve().chat()})
    assert said in made.run("--dry-run").output
    run = made.run()
    assert (run.exit_code, locked.seen, len(made.records())) == (3, [], 3)
    assert said in run.stderr


def test_the_truth_reaches_no_auditor(serve, study):
    model, agent = serve(), serve(Answer(VOTE))
    made = study({"model": model.chat(), "agent": {"http": agent.url}}, prompt="{{ item }}")
    lines = ['{"id": "a", "text": "same", "truth": "pass"}', '{"id": "b", "text": "same", "truth": "fail"}']
    (made.folder / "items.jsonl").write_text("\n".join(lines), encoding="utf-8")
    assert made.run().exit_code == 0
    assert {seen.prompt for seen in model.seen} == {f'{{"id": "{n}", "text": "same"}}' for n in "ab"}
    assert model.seen[0].body["messages"][0] == model.seen[1].body["messages"][0]
    assert [seen.body.keys() for seen in agent.seen] == [{"id", "text"}] * 2


def test_a_prompt_that_names_the_truth_is_refused(serve, study):
    server = serve()
    run = study({"j": server.chat()}, prompt="{{ text }} {{ truth }}").run()
    assert (run.exit_code, server.seen) == (2, [])


def test_build_check_and_a_dry_run_make_no_call(serve, study):
    server = serve()
    made = study({"model": server.chat(), "agent": {"http": server.url}, "cmd": program("open('ran', 'w')")})
    for arguments in (["build"], ["check"], ["run", "--dry-run", "--project"]):
        assert judgeboard(*arguments, made.root).exit_code == 0
    assert server.seen == []
    assert not (made.root / "ran").exists()
    assert not (made.folder / "runs").exists()
