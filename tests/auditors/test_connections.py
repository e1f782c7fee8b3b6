import pytest

from site_builder.auditors import load_auditors
from site_builder.core.problems import Problems

URL = "base_url: 'http://127.0.0.1:1/v1', model: m"


@pytest.fixture
def load(write):
    def load_entry(entry):
        problems = Problems()
        auditors = load_auditors(write("auditors.yaml", f"# One auditor\nj: {{{entry}}}"), problems)
        return [str(problem) for problem in problems] or auditors.connection("j")

    return load_entry


@pytest.mark.parametrize(
    ("vendor", "host", "key", "limit"),
    [
        ("openai", "api.openai.com", "OPENAI_API_KEY", "max_completion_tokens"),
        ("anthropic", "api.anthropic.com", "ANTHROPIC_API_KEY", "max_tokens"),
        ("gemini", "generativelanguage.googleapis.com", "GEMINI_API_KEY", "max_tokens"),
    ],
)
def test_a_preset_brings_its_address_key_and_name_for_the_limit(load, vendor, host, key, limit):
    chat = load(f"chat: '{vendor}:ft:model:1'")
    assert chat.base_url.startswith(f"https://{host}/")
    assert (chat.model, chat.key_env, chat.max_tokens_name) == ("ft:model:1", key, limit)
    assert load(f"chat: {{preset: {vendor}, model: 'ft:model:1'}}") == chat


def test_a_presets_key_goes_to_another_address_only_when_named(load):
    assert load(f"chat: {{preset: openai, {URL}}}").key_env is None
    assert load(f"chat: {{preset: openai, {URL}, key_env: OPENAI_API_KEY}}").key_env == "OPENAI_API_KEY"


def test_the_token_limit_is_the_same_setting_in_params(load):
    lifted = load(f"chat: {{{URL}, params: {{max_completion_tokens: 50, seed: 1}}}}")
    assert (lifted.token_limit, lifted.max_tokens_name) == (50, "max_completion_tokens")
    assert lifted.fingerprint() == load(f"chat: {{{URL}, max_tokens: 50, params: {{seed: 1}}}}").fingerprint()


def test_the_short_forms(load):
    assert load("command: [agent, --level, 1.10, true]").argv == ("agent", "--level", "1.10", "true")
    assert load("http: 'http://127.0.0.1:1/a'").url == "http://127.0.0.1:1/a"
    assert load(f"chat: {{{URL}, price: 0}}").price.output == 0


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ("chat: gpt-5.4", "is not VENDOR:MODEL"),
        ("chat: 'antropic:m'", "did you mean 'anthropic'?"),
        ("chat: {model: m}", "'base_url' is missing"),
        ("chat: {model: m, base_url: 'localhost:8080'}", "not a web address"),
        ("chat: {model: m, base_url: 'http://h:99999'}", "not a web address"),
        ("chat: {model: m, base_url: 'http://me:sk-pasted@h/v1'}", "holds a password"),
        (f"chat: {{{URL}, key_env: sk-pasted}}", "never the key"),
        (f"chat: {{{URL}, keyenv: A}}", "did you mean 'key_env'?"),
        (f"chat: {{{URL}, api_key: sk-pasted}}", "name that in key_env"),
        (f"chat: {{{URL}, temperature: 0}}", "under params"),
        ("chat: {preset: gemini, model: m, key_env: OPENAI_API_KEY}", "would be sent to gemini"),
        (f"chat: {{{URL}, params: {{n: 5}}}}", "'n' is set by Judgeboard"),
        (f"chat: {{{URL}, max_tokens: 5, params: {{max_tokens: 6}}}}", "given twice"),
        (f"chat: {{{URL}, price: {{input: 1}}}}", "'output' is missing"),
        (f"chat: {{{URL}, price: -1}}", "at least 0"),
        (f"chat: {{{URL}, concurrency: 0}}", "at least 1"),
        ("chat: 'openai:m', price: 1", "under chat"),
        ("command: [a], timeout: 5", "under command"),
        ("command: python agent.py", "as a list"),
        ("command: []", "empty"),
        ("command: [a], rubric: r", "both rubric and command"),
    ],
)
def test_a_bad_entry_is_explained_on_its_line(load, entry, said):
    [problem] = load(entry)
    assert "auditors.yaml:2: " in problem
    assert said in problem
    assert "sk-pasted" not in problem


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://api.openai.com/v1", "max_completion_tokens"),
        ("https://ours.openai.azure.com/openai/v1/", "max_completion_tokens"),
        ("https://ours.openai.azure.com/openai/deployments/m?api-version=2024-06-01", "max_tokens"),
        ("https://openrouter.ai/api/v1", "max_tokens"),
        ("https://api.openai.com.example.org/v1", "max_tokens"),
    ],
)
def test_a_vendors_address_sets_the_name_of_the_limit_and_takes_the_key_given(load, url, name):
    chat = load(f"chat: {{model: m, base_url: '{url}', key_env: OPENAI_API_KEY}}")
    assert (chat.max_tokens_name, chat.key_env) == (name, "OPENAI_API_KEY")


def test_azure_needs_an_address_and_sends_its_key_only_to_azure(load):
    assert "add base_url" in load("chat: 'azure:m'")[0]
    chat = load("chat: {preset: azure, model: m, base_url: 'https://ours.openai.azure.com/'}")
    assert (chat.base_url, chat.key_env) == (
        "https://ours.openai.azure.com/openai/v1",
        "AZURE_OPENAI_API_KEY",
    )
    assert load(f"chat: {{preset: azure, {URL}}}").key_env is None


def test_openrouter_has_a_key_and_ollama_has_none(load):
    assert load("chat: 'openrouter:a/m:free'").key_env == "OPENROUTER_API_KEY"
    chat = load("chat: 'ollama:m:8b'")
    assert (chat.model, chat.base_url, chat.key_env) == ("m:8b", "http://localhost:11434/v1", None)
    assert load("chat: {model: m, base_url: 'http://127.0.0.1:11434/v1'}").vendor == "ollama"
