import json
from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from site_builder.records import Boolean, Choice, Fields, FreeText, ListOf, Nullable, Quantity, Score
from site_builder.records.replies import read_reply

VOTE = Fields({"rationale": FreeText(), "label": Choice(["pass", "fail"])})
GOOD = '{"rationale": "a ``` b", "label": "pass"}'
EVERY = Fields(
    {
        "a": Fields({"why": FreeText(), "score": Score(0, 3)}),
        "b": ListOf(Choice(["x"], optional=True)),
        "c": Nullable(Quantity()),
        "d": Boolean(),
        "e": Score(0, 100),
    }
)


@pytest.mark.parametrize(
    "raw",
    [
        GOOD,
        f"\ufeff {GOOD}\r\n",
        f"```json\n{GOOD}\n```",
        f"```JSON\r\n{GOOD}\r\n```\r\n",
        f"```{GOOD}```",
        f"Here it is:\n```\n{GOOD}\n```\nI hope that helps.",
        f'<think>{{"label": "fail"}}</think>\n{GOOD}',
        GOOD.replace('"pass"', '" PASS ", "confidence": 1'),
        GOOD.replace("}", ', "x": ' + "[" * 99 + "]" * 99 + ', "y": ["\\ud83d\\ude00"]}'),
    ],
)
def test_a_clear_reply_is_read_in_any_dress(raw):
    assert read_reply(raw, "stop", VOTE) == {"rationale": "a ``` b", "label": "pass"}


@pytest.mark.parametrize(
    ("raw", "reason"),
    [
        (f"```\n{GOOD}\n```\nor\n```\n{GOOD}\n```", "not valid JSON"),
        (GOOD + GOOD, "not valid JSON"),
        ('{"label": "pass", "label": "fail"}', "not valid JSON"),
        (f"<think>{GOOD}", "empty"),
        ('"pass"', "not a JSON object"),
        ('{"error": "pass"}', "none of the fields"),
        ('{"rationale": "pass"}', "label is missing"),
        ('{"label": ["pass"]}', "off the scale"),
        ('{"label": "passable"}', "off the scale"),
        ("[" * 100_000, "not valid JSON"),
        ('{"label": "pass", "x": ' + "[" * 100 + "]" * 100 + "}", "not valid JSON"),
        ('{"label": "pass", "rationale": "\\ud800"}', "not valid JSON"),
        ('{"label": "pass", "x": NaN}', "not valid JSON"),
        ('{"label": "pass", "x": 1e999}', "not valid JSON"),
    ],
    ids=lambda value: value[:30],
)
def test_a_doubtful_reply_is_unusable(raw, reason):
    with pytest.raises(ValueError, match=reason):
        read_reply(raw, None, VOTE)


def test_the_finish_reason_comes_first():
    with pytest.raises(ValueError, match="did not finish"):
        read_reply(GOOD, "tool_calls", VOTE)


@pytest.mark.parametrize(
    ("shape", "value", "read"),
    [
        (Choice(["1", "2"]), Decimal("2.0"), "2"),
        (Choice(["1.1", "1.10"]), "1.10", "1.10"),
        (Choice(["True", "False"]), False, "False"),
        (Choice(["a"], optional=True), None, None),
        (Choice(["a"], optional=True), "None", None),
        (Choice(["none"], optional=True), "None", "none"),
        (Score(0, 3), "3", 3),
        (Score(0, 1, whole=False), Decimal("0.1"), Decimal("0.1")),
        (FreeText(), None, ""),
        (Fields({"a": Boolean()}, checked=False), {"b": 1}, {"b": 1}),
    ],
)
def test_values_are_read_as_declared(shape, value, read):
    assert shape.read(value, "x") == read


@pytest.mark.parametrize(
    ("shape", "value"),
    [
        (Choice(["0", "1"]), True),
        (Choice(["Yes", "YES"]), "yes"),
        (Choice(["a"], optional=True), "b"),
        (Score(0, 3), 4),
        (Score(0, 3), Decimal("1.5")),
        (Score(0, 3), True),
        (Quantity(), "NaN"),
        (Boolean(), 1),
        (ListOf(Boolean()), True),
    ],
)
def test_nothing_is_clamped_rounded_or_guessed(shape, value):
    with pytest.raises(ValueError, match=r"^x is"):
        shape.read(value, "x")


def test_the_schema_is_strict():
    schema = EVERY.schema()
    for part in (schema, schema["properties"]["a"]):
        assert (part["required"], part["additionalProperties"]) == (list(part["properties"]), False)
    assert schema["properties"]["a"]["properties"]["score"]["enum"] == [0, 1, 2, 3]
    assert "imum" not in json.dumps(schema)
    assert '"e": a whole number from 0 to 100' in EVERY.describe()


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from([*"abcde", "score"]), inner),
)


@given(VALUES.map(json.dumps) | st.text())
def test_any_reply_is_read_or_refused(raw):
    with suppress(ValueError):
        assert read_reply(raw, None, EVERY).keys() == EVERY.fields.keys()


@pytest.mark.parametrize(
    "raw",
    [
        'Hm, {"label": "fail"}?\n</think>\n\n{"label": "pass"}',
        '</think>\n```json\n{"label": "pass"}\n```',
        'A draft:\n```json\n{"label": "fail"}\n```\nNo.</think>{"label": "pass"}',
        '{"why": "it ends in </think>", "label": "pass"}',
        '```json\n{"why": "it ends in </think>", "label": "pass"}\n```',
    ],
)
def test_a_closing_think_tag_ends_the_thinking_unless_it_is_quoted(raw):
    assert read_reply(raw, "stop", Fields({"label": Choice(["pass", "fail"])})) == {"label": "pass"}
