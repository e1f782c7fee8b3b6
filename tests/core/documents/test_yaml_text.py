from contextlib import suppress
from decimal import Decimal

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from site_builder.core.documents import parse_yaml
from site_builder.core.problems import ContentError, Location

START = Location("a.yaml")


def test_words_and_names_are_not_taken_for_other_things():
    text = "country: NO\nid: 007\nat: 12:30\nday: 2026-06-18\nweight: 0.10\n1: yes\nflag: true\nnothing:"
    assert parse_yaml(text, START).value == {
        "country": "NO",
        "id": "007",
        "at": "12:30",
        "day": "2026-06-18",
        "weight": Decimal("0.1"),
        "1": "yes",
        "flag": True,
        "nothing": None,
    }


def test_each_value_knows_its_line():
    document = parse_yaml("a:\n  - x\n  - b: 1\n    c: 2\n", START.at(10))
    assert [document.at(*path).line for path in [("a",), ("a", 0), ("a", 1, "c"), ("a", 1, "z")]] == [
        10,
        11,
        13,
        12,
    ]
    assert document.part("a", 1).at("c").line == 13


def test_a_merge_gives_way_to_the_mappings_own_keys():
    assert parse_yaml("a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}", START).value["b"] == {"x": 1, "y": 3}


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))
DEEP_BY_ALIAS = f"a: &a {'[' * 60}{']' * 60}\nb: {'[' * 60}*a{']' * 60}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb: 2\na: 3", "a.yaml:3: the key 'a' is already given at a.yaml:1"),
        ("a:\n\tb: 1", "a.yaml:2: .*indent with spaces"),
        ("a: 1\nb: 'open\nc: 2\n", "a.yaml:2: this is not valid YAML"),
        ("a: 1\n---\nb: 2", "a.yaml:3: a second document"),
        ("a: 1\nb: \x07", "a.yaml:2: YAML allows no control character"),
        ("a: !!python/object:os.system x", "a.yaml:1: the tag"),
        ("a: {{ name }}", "a.yaml:1: a key must be text"),
        ("a: &a [*a]", "a.yaml:1: the alias"),
        ("a: " + "9" * 5000, "a.yaml:1: .*limit of 400 digits"),
        pytest.param(BOMB, "limit of 100,000 nodes", id="bomb"),
        pytest.param(f"a: &a [{'x' * 100_000}]\nb: [{'*a, ' * 201}]", "a.yaml:2: .*20 MB", id="long aliases"),
        pytest.param("[" * 5000, "limit of 100 levels", id="deep"),
        pytest.param(DEEP_BY_ALIAS, "a.yaml:2: .*limit of 100 levels", id="deep by alias"),
    ],
)
def test_bad_yaml_is_located(text, message):
    with pytest.raises(ContentError, match=message):
        parse_yaml(text, START)


words = st.text("abc xyz:#-'\"é\n", max_size=8)
values = st.recursive(
    words | st.integers() | st.booleans(),
    lambda inner: st.lists(inner) | st.dictionaries(words, inner),
    max_leaves=8,
)


@given(values)
def test_it_reads_what_pyyaml_writes(value):
    assert parse_yaml(yaml.safe_dump({"value": value}), START).value == {"value": value}


@given(st.text("ab:-[]{},&*!|>'\"#?%<. \n\t1", max_size=40))
def test_any_text_gives_a_document_or_a_located_error(text):
    with suppress(ContentError):
        assert parse_yaml(text, START).at().file == "a.yaml"
