from dataclasses import replace
from decimal import Decimal

import pytest

from site_builder.auditors import Chat, Command, Http
from site_builder.records import Choice, Fields, FreeText, Request, Score

SHAPE = Fields({"rationale": FreeText(), "label": Choice(["pass", "fail"])})
REQUEST = Request("judge", "a", "vote", SHAPE, {"text": "Sí", "n": Decimal("1.5")}, "Grade Sí")


def chat(**settings):
    return Chat.model_validate({"base_url": "http://127.0.0.1:1/v1", "model": "m", **settings})


def test_the_hashes_of_version_1_never_change():
    connections = [chat(params={"temperature": 0}), Command(argv=["agent"]), Http(url="http://127.0.0.1:1")]
    assert [REQUEST.hash(connection) for connection in connections] == [
        "1:7f60172a0dc74e4a70da3270eb344118",
        "1:ca93f2291b5d8782941a2ad1492e3807",
        "1:32c994e37e35878176127f1d0e4ab8c8",
    ]


@pytest.mark.parametrize(
    "change",
    [
        {"subject": "b"},
        {"step": "tie_break"},
        {"run": 2},
        {"version": "2"},
        {"prompt": "Grade it"},
        {"input": {"text": "Sí", "n": Decimal("1.6")}},
        {"input": {"text": "Sí", "n": "1.5"}},
        {"shape": Fields({"label": Choice(["pass", "fail", "unsure"])})},
        {"shape": Fields({"label": Score(0, 3)})},
    ],
)
def test_what_shapes_the_answer_changes_the_hash(change):
    assert replace(REQUEST, **change).hash(chat()) != REQUEST.hash(chat())


@pytest.mark.parametrize(
    "settings",
    [
        {"model": "n"},
        {"instruction": "Be strict"},
        {"params": {"seed": 1}},
        {"max_tokens": 9},
        {"max_text_length": 9},
    ],
)
def test_the_models_settings_change_the_hash(settings):
    assert REQUEST.hash(chat(**settings)) != REQUEST.hash(chat())


def test_wrapper_text_addresses_keys_prices_and_spelling_do_not():
    reworded = replace(
        REQUEST,
        auditor="renamed",
        guidance="New words",
        shape=Fields({"reason": FreeText(), "label": Choice(["pass", "fail"])}),
        input={"n": Decimal("1.50"), "text": "Sí"},
    )
    moved = {
        "base_url": "http://127.0.0.1:2",
        "key_env": "K",
        "price": 3,
        "timeout": 1,
        "reply_format": "text",
    }
    before = REQUEST.hash(chat(params={"temperature": 1}))
    assert reworded.hash(chat(params={"temperature": Decimal("1.0")}, **moved)) == before


def test_a_program_is_known_by_its_command_and_version_and_sees_no_prompt():
    agent = Command(argv=["agent"])
    assert replace(REQUEST, prompt="Other").hash(agent) == REQUEST.hash(agent)
    others = [agent, Command(argv=["agent", "-x"]), Command(argv=["agent"], version="2")]
    assert len({REQUEST.hash(connection) for connection in others}) == 3
    assert REQUEST.hash(Http(url="http://a")) == REQUEST.hash(Http(url="http://b"))
