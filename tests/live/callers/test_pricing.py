from decimal import Decimal

import pytest

from site_builder.auditors import Chat
from site_builder.live.callers import Reply, pricing_of
from site_builder.records import Fields, FreeText, Request

LOCAL = {"base_url": "http://127.0.0.1:1/v1", "model": "gpt-4o-2024-08-06"}
MILLION = Reply("", input_tokens=1_000_000, output_tokens=1_000_000)


def pricing(settings):
    return pricing_of(Chat.model_validate(settings))


@pytest.mark.parametrize(
    "settings",
    [
        "openai:gpt-4o-2024-08-06",
        LOCAL | {"preset": "openai"},
        LOCAL | {"base_url": "https://api.openai.com/v1"},
    ],
)
def test_a_vendors_model_has_its_list_price(settings):
    assert pricing(settings).cost(MILLION) == Decimal("12.50")
    assert pricing(settings).cost(Reply("", None, 1_000_000, 0, cached_tokens=1_000_000)) == Decimal("1.25")


@pytest.mark.parametrize("model", ["anthropic:claude-opus-4-7", "gemini:gemini-2.5-pro"])
def test_the_other_presets_are_priced(model):
    assert pricing(model).cost(MILLION) > 0


@pytest.mark.parametrize(
    "settings",
    [
        LOCAL,
        "openai:no-such-model",
        "openai:whisper-1",
        {"preset": "openai", "model": "gpt-4o", "params": {"service_tier": "priority"}},
    ],
)
def test_an_unknown_price_is_not_zero(settings):
    assert pricing(settings) is None


def test_a_given_price_wins_and_only_a_free_model_costs_nothing_without_usage():
    priced = pricing(LOCAL | {"preset": "openai", "price": {"input": 1, "output": 2}})
    assert (priced.cost(MILLION), priced.cost(Reply(""))) == (3, None)
    assert pricing(LOCAL | {"price": 0}).cost(Reply("")) == 0


def test_the_ceiling_holds_where_every_byte_is_a_token():
    priced = pricing(LOCAL | {"price": 1, "max_tokens": 50})
    request = Request("j", "a", "vote", Fields({"a": FreeText()}), {}, "語" * 9000)
    assert priced.estimate(request) < priced.cost(Reply("", None, 27_500, 50)) <= priced.ceiling(request)


def test_the_ceiling_holds_where_the_whole_prompt_is_written_to_the_cache():
    priced = pricing({"preset": "anthropic", "model": "claude-opus-4-7", "max_tokens": 1})
    request = Request("j", "a", "vote", Fields({"a": FreeText()}), {}, "x" * 50_000)
    plain, written = (Reply("", None, 50_000, 1, cache_write_tokens=n) for n in (0, 50_000))
    assert priced.cost(plain) < priced.cost(written) <= priced.ceiling(request)
