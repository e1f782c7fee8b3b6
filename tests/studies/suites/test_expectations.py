from decimal import Decimal

import pytest

from site_builder.core.documents import load_json
from site_builder.studies.suites.expectations import Tolerance, met, read_expectation


@pytest.mark.parametrize(
    ("written", "within", "any_order"),
    [
        ("±3 points", 3, False),
        ("+/- 0.5", Decimal("0.5"), False),
        ("within 1 point", 1, False),
        ("2", 2, False),
        (Decimal("0.1"), Decimal("0.1"), False),
        ("Exact match", 0, False),
        ("exact match (order-insensitive)", 0, True),
        ("any order", 0, True),
    ],
)
def test_tolerances_as_people_write_them(written, within, any_order):
    assert Tolerance.read(written) == Tolerance(within, any_order)


@pytest.mark.parametrize(
    "written", ["±5%", "5 percent", "±1,5", "about right", "order-sensitive", -1, True, None, "1e3"]
)
def test_a_doubtful_tolerance_is_not_guessed(written):
    with pytest.raises(ValueError, match="tolerance"):
        Tolerance.read(written)


@pytest.mark.parametrize(
    ("expected", "tolerance", "right", "wrong"),
    [
        ('{"x_range": [50, 74]}', "±3", ["50", "74", "74.0"], ["75", "49.99", '"60"', "null", "[60]"]),
        ('{"x_range": [0, 1]}', "exact", ["1"], ["true"]),
        ('{"x": 40}', "±3", ["43", "37.0"], ["44", "43.000000000000000000000000000000001", '"40"']),
        ('{"x": 0.1}', "0.2", ["0.3"], ["0.31"]),
        ('{"x": 1}', "1", ["1.0"], ["true"]),
        ('{"x": true}', "1", ["true"], ["1", '"true"']),
        ('{"x": "high"}', "exact", ['"high"'], ['"High"', '"high "']),
        ('{"x": null}', "exact", ["null"], ["0", "false", '""']),
        ('{"x": ["a", "b"]}', "exact", ['["a", "b"]'], ['["b", "a"]']),
        ('{"x": ["a", 1]}', "any order", ['[1, "a"]', '["a", 1, "a"]'], ['[true, "a"]', '["a"]', '"a"']),
        ('{"x": [{"k": [1]}, {}]}', "any order", ['[{}, {"k": [1.0]}]'], ['[{}, {"k": [true]}]']),
        ('{"x": []}', "any order", ["[]"], ["null", "{}", '""']),
        ('{"x": {"a": 1}}', "±3", ['{"a": 1}'], ['{"a": 2}', '{"a": 1, "b": 1}']),
    ],
)
def test_what_meets_an_expectation(expected, tolerance, right, wrong):
    ((key, value),) = load_json(expected).items()
    wanted = read_expectation(key, value, {"x": Tolerance.read(tolerance)})
    assert [answer for answer in [*right, *wrong] if met(wanted, {"x": load_json(answer)})] == right
    assert not met(wanted, {})


@pytest.mark.parametrize("value", [[9, 1], [1], [1, 2, 3], ["1", "2"], "1-2", 5, None, [1, None], []])
def test_a_malformed_range_is_refused(value):
    with pytest.raises(ValueError, match="x_range"):
        read_expectation("x_range", value, {})


def test_a_field_may_itself_end_in_range():
    assert met(read_expectation("price_range", "cheap", {}), {"price_range": "cheap"})
    assert met(read_expectation("age_range", "18-25", {"age_range": Tolerance()}), {"age_range": "18-25"})
