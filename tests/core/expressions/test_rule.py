from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from site_builder.core.expressions import Undefined, parse_rule
from site_builder.core.problems import ContentError, Location

NAMES = {"x": 0.1, "n": 3, "gap": None, "name": "Ünï", "things": [{"type": "a"}, {}]}
COUNT = {"count": lambda values: sum(values)}


def rule(text):
    return parse_rule(text, Location("a.yaml", 4), NAMES, aggregates=COUNT, row_names=["score"])


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("x + 0.2 == 0.3", True),
        ("round(3.5 * n)", 11),
        ("1 / 4", Decimal("0.25")),
        ("1 < n <= 3", True),
        ("true == 1", False),
        ("'ün' in lower(name)", True),
        ("clamp(n, 0, 2) + min([4, 5]) + max(1, 2)", 8),
        ("[thing['type'] for thing in things if known(thing['type'])]", ["a"]),
        ("gap if known(gap) else\n  -1", -1),
        ("gap > 1 or n == 3", True),
        ("gap > 1 and n == 4", False),
        ("[gap, 1] == [1, 2]", False),
        ("[[1], 2] == [[1.0], 2]", True),
        ("[true] == [1]", False),
        ("name == 'U\u0308ni\u0308' and 'i\u0308' in name", True),
        ("'#' + \"it's #1\"", "#it's #1"),
        ("[[n for n in [n + 1]] + [n] for n in [n, 7]]", [[4, 3], [8, 7]]),
    ],
)
def test_values(text, value):
    assert rule(text).evaluate(NAMES) == value


def test_an_aggregate_sees_each_row_and_the_names_around_it():
    assert rule("count(score >= n)").evaluate(NAMES, [{"score": 2}, {"score": 3}, {"score": 4}]) == 2


@pytest.mark.parametrize(
    "text",
    [
        "gap >= 0",
        "not gap < 0",
        "gap != 1",
        "gap",
        "gap > 1 or n == 4",
        "n / 0 > 1",
        "[gap] != [1]",
        "[gap] == [gap]",
    ],
)
def test_an_unknown_is_neither_true_nor_false(text):
    with pytest.raises(Undefined):
        rule(text).holds(NAMES)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("nme == 1", "did you mean 'name'"),
        ("score > 1", "use it inside count"),
        ("count(count(score) > 1)", "inside another aggregate"),
        ("name.upper()", "may not use a dot"),
        ("9 ** 9 ** 9", "may not use a power"),
        ("open('a')", "there is no function 'open'"),
        ("clamp(n)", r"write clamp\(value, low, high\)"),
        ("(lambda: 1)()", "may not use"),
        ("f'{n}'", "may not use"),
        ("n = 1", "cannot be read"),
        ("1e999 > n", "may not use"),
        pytest.param("9" * 500, "may not use", id="huge"),
        ("n > 1  # enough\nand x > 1", "holds a comment"),
        pytest.param("n+" * 1001 + "n", "limit of 2,000 characters", id="long"),
        pytest.param("n+" * 500 + "n", "limit of 100 levels", id="deep"),
    ],
)
def test_a_bad_rule_is_refused_when_it_is_loaded(text, message):
    with pytest.raises(ContentError, match=f"a.yaml:4: .*{message}"):
        rule(text)


@pytest.mark.parametrize("text", ["name * 9 > 1", "n and true", "n", "true + 1 > 0", "round(x, 0.5) > 0"])
def test_a_misused_value_is_a_located_error(text):
    with pytest.raises(ContentError, match=r"a\.yaml:4: the rule .* cannot be evaluated"):
        rule(text).holds(NAMES)


def test_a_number_too_large_for_a_float_never_reaches_an_aggregate():
    with pytest.raises(ContentError, match="may not use '9e399'"):
        rule("count(9e399)")
    with pytest.raises(Undefined, match="no finite number"):
        rule("count(score * 1e300)").evaluate(NAMES, [{"score": 1e10}])


def test_nested_loops_end_quickly():
    text = "n"
    for _ in range(12):
        text = f"[{text} for i in [1, 2, 3, 4, 5, 6, 7, 8, 9]]"
    with pytest.raises(ContentError, match="limit of 1,000,000 steps"):
        rule(text).evaluate(NAMES)


@pytest.mark.parametrize(
    "text",
    [
        "[i in many for i in many]",
        "[many + many for i in many]",
        "[lower(text) for i in many]",
        "[" + "[[a, a] for a in " * 40 + "[1]" + "]" * 41,
    ],
    ids=["search", "join", "text", "doubling"],
)
def test_large_values_count_as_steps(text):
    names = {"many": list(range(20_000)), "text": "a" * 100_000}
    with pytest.raises(ContentError, match="limit of 1,000,000 steps"):
        parse_rule(text, Location("a.yaml"), names).evaluate(names)


def test_looking_up_an_entry_does_not_count_the_whole_table():
    names = {"table": {f"k{n}": n for n in range(2_000)}, "keys": [f"k{n}" for n in range(2_000)]}
    assert parse_rule("sum(table[k] for k in keys)", Location("a.yaml"), names).evaluate(names) == 1_999_000


def test_a_value_cannot_be_wrapped_without_end():
    wrap, value = rule("[n]"), 1
    with pytest.raises(ContentError, match="limit of 100 levels"):
        for _ in range(101):
            value = wrap.evaluate({"n": value})


def test_the_size_of_a_sample_is_no_limit():
    rows = [{"score": list(range(1_000))}] * 1_100
    assert rule("count(len(score) > n)").evaluate(NAMES, rows) == 1_100


def test_a_rule_is_shortened_by_each_clause_as_written():
    shorter = dict(rule("name == 'é' or (n > 4 and x > 0.05) or true").shortened())
    assert list(shorter) == ["name == 'é'", "n > 4 and x > 0.05", "true"]
    assert [one.holds(NAMES) for one in shorter.values()] == [True, True, False]


atoms = st.sampled_from([*NAMES, "0", "-2.5", "1e300", "'a'", "true", "null", "[]"])
forms = st.sampled_from(
    [
        "({} + {})",
        "({} / {})",
        "({} * {})",
        "({} in {})",
        "{}[{}]",
        "round({}, {})",
        "max({}, sqrt({}))",
        "[{} for i in {}]",
    ]
)


@given(st.recursive(atoms, lambda inner: st.builds(str.format, forms, inner, inner), max_leaves=6))
def test_any_rule_gives_plain_data_or_a_known_error(text):
    with suppress(ContentError, Undefined):
        assert isinstance(rule(text).evaluate(NAMES), bool | int | Decimal | str | list | dict | None)


def test_an_unknown_entry_may_be_what_is_looked_for():
    assert rule("'a' in [thing['type'] for thing in things]").holds(NAMES)
    with pytest.raises(Undefined):
        rule("'b' not in [thing['type'] for thing in things]").holds(NAMES)


def test_taking_a_length_does_not_count_the_whole_list():
    names = {"scores": [1] * 2_000}
    assert parse_rule("sum(s / len(scores) for s in scores)", Location("a.yaml"), names).evaluate(names) == 1
