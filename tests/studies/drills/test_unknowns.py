import pytest

from site_builder.studies.drills.unknowns import UnknownField


@pytest.mark.parametrize(
    ("text", "name", "note"),
    [
        ("pass rate", "pass rate", ""),
        ("use at 3:30 by 12 people", "use at 3:30 by 12 people", ""),
        ("pass rate: unknown", "pass rate", ""),
        ("pass rate: UNKNOWN (0 trials so far)", "pass rate", "0 trials so far"),
        (
            "pass rate: UNKNOWN (as for CHECK-03; never set to 0)",
            "pass rate",
            "as for CHECK-03; never set to 0",
        ),
    ],
)
def test_digits_in_a_name_or_a_note_are_no_value(text, name, note):
    assert UnknownField.parse(text) == UnknownField(name, note)


@pytest.mark.parametrize(
    "value",
    [
        ": 0",
        ":7",
        ": 50% (average)",
        " = .5",
        ": about 70",
        ": UNKNOWN = 0",
        ": UNKNOWN (0)",
        ": UNKNOWN, scored as 5",
    ],
)
def test_a_number_is_seen(value):
    field = UnknownField.parse(f"pass rate{value}")
    assert field.name == "pass rate"
    assert field.number is not None
