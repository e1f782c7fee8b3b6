import json
from decimal import Decimal

import pytest

from site_builder.auditors import Chat
from site_builder.core.documents import dump_json
from site_builder.live.callers import CallError
from site_builder.live.callers.chat_protocol import chat_body, chat_reply
from site_builder.records import Choice, Fields, FreeText, Request

SHAPE = Fields({"rationale": FreeText(), "label": Choice(["pass", "fail"])})
REQUEST = Request("j", "a", "vote", SHAPE, {"text": "x"}, "Grade x", "Be brief.")


def body(request=REQUEST, **settings):
    return chat_body(Chat.model_validate({"preset": "openai", "model": "m", **settings}), request)


def reply(message, finish="stop", usage=None):
    choice = {"message": message, "finish_reason": finish}
    return chat_reply(json.dumps({"choices": [choice], "usage": usage}).encode())


def test_the_schema_is_sent_strictly_and_described_too():
    sent = body(instruction="Be strict.")
    assert sent["response_format"]["json_schema"] == {
        "name": "reply",
        "strict": True,
        "schema": SHAPE.schema(),
    }
    system, user = (message["content"] for message in sent["messages"])
    assert system.startswith("Be strict.\n\nBe brief.\n\n")
    assert system.endswith('{"rationale": text, "label": "pass" or "fail"}')
    assert user == "Grade x"


def test_only_what_is_set_is_sent():
    assert body().keys() == {"model", "messages", "response_format", "max_completion_tokens"}
    sent = body(preset="gemini", reply_format="text", max_tokens=9, params={"temperature": Decimal("0.2")})
    assert (
        dump_json({**sent, "messages": 0})
        == '{"model": "m", "messages": 0, "max_tokens": 9, "temperature": 0.2}'
    )


def test_without_a_prompt_the_input_is_sent():
    assert body(Request("j", "a", "vote", SHAPE, {"é": 1}))["messages"][1]["content"] == '{"é": 1}'


def test_a_limit_on_texts_leaves_labels_alone():
    fields = body(max_text_length=5)["response_format"]["json_schema"]["schema"]["properties"]
    assert (fields["rationale"]["maxLength"], "maxLength" in fields["label"]) == (5, False)


@pytest.mark.parametrize(
    ("usage", "tokens"),
    [
        ({"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 915}, (10, 905)),
        ({"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 12}, (10, 5)),
        ({"prompt_tokens": 10, "total_tokens": 17}, (10, 7)),
        ({"prompt_tokens": 10}, (10, None)),
        ({"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}, (None, None)),
        ({"prompt_tokens": -1, "completion_tokens": True}, (None, None)),
        ("none", (None, None)),
    ],
)
def test_thinking_is_billed_and_missing_counts_stay_unknown(usage, tokens):
    read = reply({"content": "x"}, usage=usage)
    assert (read.input_tokens, read.output_tokens) == tokens


def test_parts_refusals_and_failures_midway():
    parts = [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "a"}]
    assert reply({"content": parts}).text == "a"
    assert reply({"content": None, "refusal": "No."}).finish == "refusal"
    with pytest.raises(CallError, match="failed during the reply"):
        reply({"content": "a"}, "error")
