import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from site_builder.core.documents import dump_json, load_json, parse_json
from site_builder.core.problems import ContentError, Location

START = Location("a.json")


def test_numbers_are_exact_and_values_know_their_lines():
    document = parse_json('{\n\t"a": [\n0.1, {},\n{"b,]":\n"\\ud83d\\ude00"}], "c": 3\n}', START)
    assert document.value == {"a": [Decimal("0.1"), {}, {"b,]": "😀"}], "c": 3}
    assert [document.at(*path).line for path in [("a",), ("a", 1), ("a", 2, "b,]"), ("c",)]] == [2, 3, 4, 5]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a": 1,\n"a": 2}', "a.json:2: the key 'a' is already given at a.json:1"),
        ('{"a": 1\n"b": 2}', "a.json:2: this is not valid JSON"),
        ("[1,\nNaN]", "a.json:2: NaN is not JSON"),
        ("[1e999999]", "limit of 400 digits"),
        ('["\\ud83d"]', "surrogate"),
        pytest.param("[" * 101 + "]" * 101, "limit of 100 levels", id="deep"),
        pytest.param("[\n" * 500_000, "a.json:101: .*100 levels", id="deeper"),
        pytest.param('["\\"]]", ' + "[" * 100 + "]" * 101, "100 levels", id="deep after brackets in text"),
    ],
)
def test_bad_json_is_located(text, message):
    with pytest.raises(ContentError, match=message):
        parse_json(text, START)


scalars = st.none() | st.booleans() | st.integers() | st.text(max_size=5)
values = st.recursive(
    scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=3), inner), max_leaves=8
)


@given(values, st.sampled_from([None, 1]))
def test_it_reads_what_the_standard_library_writes(value, indent):
    assert load_json(json.dumps(value, indent=indent)) == value


def test_decimals_are_written_as_numbers():
    assert dump_json([Decimal(3), Decimal("3.0"), Decimal("9.25"), "é"]) == '[3, 3.0, 9.25, "é"]'


def test_a_number_too_large_for_a_float_is_still_written():
    assert dump_json(load_json("9" * 350 + ".5")) == "9" * 350


@pytest.mark.parametrize(
    "text",
    [
        '{"a": [1, -0, 1.10, 1e3, true, null], "b": {"c": "\\ud83d\\ude00 \\u00e9"}}',
        '{"a": {"b": 1, "b": 2}}',
        "[NaN]",
        '["\\uD800"]',
        '["\ud800"]',
        "[1e999]",
        "[1,]",
        pytest.param("9" * 401, id="long"),
        pytest.param("[" * 100 + "]" * 100, id="deep"),
        pytest.param("[" * 101 + "]" * 101, id="too-deep"),
    ],
    ids=ascii,
)
def test_one_line_is_read_as_strictly_as_many(text):
    def outcome(text):
        try:
            return repr(parse_json(text, Location("a.json", 7)).value)
        except ContentError as error:
            return str(error)

    assert outcome(text) == outcome(text + "\n")


def test_brackets_in_text_and_side_by_side_are_no_nesting():
    value = ['"' + "[" * 200, *[[]] * 200]
    assert parse_json(json.dumps(value), START).value == value


def test_a_part_of_a_part_keeps_its_lines():
    part = parse_json('{"a": {\n"b": {\n"c": 1}},\n"c": 2}', START).part("a").part("b")
    assert (part.value, part.at().line, part.at("c").line, part.at("d").line) == ({"c": 1}, 2, 3, 2)
