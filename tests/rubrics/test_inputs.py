from decimal import Decimal

import pytest

from site_builder.rubrics import Subject, Unscorable
from tests.rubrics.sample import refusals, rubric_of

PART = "parts: {p: {weight: 1, rule: 1}}"
EVIDENCE = """
inputs:
  items:
    type: list
    of:
      type: object
      shorthand: kind
      fields: {kind: text, year: {type: integer, optional: true}, checked: {type: boolean, default: false}}
"""


def read(tmp_path, spec, given):
    return Subject(rubric_of(tmp_path, f"inputs: {{x: {spec}}}\n{PART}"), given).inputs["x"]


@pytest.mark.parametrize("given", [{}, {"x": None}])
def test_null_is_absent(tmp_path, given):
    assert read(tmp_path, "{type: number, default: 2}", given) == 2
    assert read(tmp_path, "{type: boolean, default: false}", given) is False
    assert read(tmp_path, "{type: number, optional: true}", given) is None
    with pytest.raises(Unscorable, match="'x' is missing"):
        read(tmp_path, "number", given)


@pytest.mark.parametrize(
    ("spec", "value", "hint"),
    [
        ("number", True, "give a number"),
        ("number", "4.5", "give a number"),
        ("boolean", 1, "give true or false"),
        ("integer", Decimal("1.5"), "give a whole number"),
        ("text", 7, "give text"),
        ("list", "abc", "give a list"),
        ("{type: number, max: 5}", Decimal("5.01"), "it must be at most 5"),
        ("{type: number, min: 0}", -1, "it must be at least 0"),
        ("{type: text, choices: [major, minor]}", "mayor", "did you mean 'major'?"),
    ],
)
def test_a_value_that_does_not_fit_is_refused(tmp_path, spec, value, hint):
    with pytest.raises(Unscorable) as raised:
        read(tmp_path, spec, {"x": value})
    assert [(path, said) for path, _, said in raised.value.complaints] == [(("x",), hint)]


def test_ends_are_included_and_zero_is_not_absent(tmp_path):
    spec = "{type: integer, min: 0, max: 5, default: 3}"
    assert [read(tmp_path, spec, {"x": x}) for x in (0, 5, Decimal("4.0"))] == [0, 5, 4]


def test_a_field_can_have_a_key_that_is_no_name(tmp_path):
    assert read(tmp_path, "{type: number, key: review-count}", {"review-count": 3, "x": 9}) == 3


def test_objects_carry_fields_and_a_bare_value_is_told_apart(tmp_path):
    subject = Subject(
        rubric_of(tmp_path, EVIDENCE + PART), {"items": [{"kind": "a", "year": 2020}, None, "b"]}
    )
    assert subject.inputs["items"] == [
        {"kind": "a", "year": 2020, "checked": False, "bare": False},
        {"kind": "b", "year": None, "checked": False, "bare": True},
    ]


def test_every_misfit_is_told_with_its_place(tmp_path):
    with pytest.raises(Unscorable) as raised:
        Subject(rubric_of(tmp_path, EVIDENCE + PART), {"items": [None, {"year": "x"}, [1]]})
    assert [message for _, message, _ in raised.value.complaints] == [
        "'kind' of entry 2 of 'items' is missing",
        "'year' of entry 2 of 'items' is the text 'x'",
        "entry 3 of 'items' is a list",
    ]


@pytest.mark.parametrize(
    ("spec", "said"),
    [
        ("{type: text, min: 1}", "'min' does not suit the type text"),
        ("{type: number, min: 2, max: 1}", "'min' is above 'max'"),
        ("{type: number, max: 1, default: 2}", "'default' is 2; it must be at most 1"),
        ("{type: number, default: 2, optional: true}", "never unknown"),
        ("{type: object, fields: {kind: text}, shorthand: kinds}", "did you mean 'kind'?"),
        ("{type: object, fields: {bare: text}, shorthand: bare}", "rename yours"),
        ("{type: list, of: {type: text, choises: [a]}}", "did you mean 'choices'?"),
        ("string", "write 'text', 'number'"),
    ],
)
def test_a_declaration_that_makes_no_sense_is_refused(tmp_path, spec, said):
    (problem,) = refusals(lambda: read(tmp_path, spec, {}))
    assert problem.startswith("rubric.yaml:1: ")
    assert said in problem
