"""A marker in each private field reaches no published file."""

import re
from urllib.parse import unquote

import pytest

from tests.end_to_end.planted import plant

ALWAYS = ("salt", "command", "endpoint", "error-")
PEOPLE = ("person",)
EVIDENCE = ("item-text", "rationale", "key-")
STUDIES = (
    "title-ensemble",
    "title-live",
    "title-suite",
    "title-drill",
    "title-scoring",
    "id-",
    "label-",
    "notes",
)


def marker(field):
    return f"zq{field.replace('-', '')}zq"


@pytest.fixture
def found_in(tmp_path, judgeboard):
    """Plants and asks a project, and gives the fields whose markers a build and its exports hold."""

    def fields_found(text=marker, options=(), **settings):
        fields = set()
        plant(tmp_path, lambda field: fields.add(field) or text(field), **settings)
        assert judgeboard("run").exit_code == 3
        for command in (
            ["build", "-o", "out/site"],
            ["export", "-o", "out/a.html"],
            ["export", "-o", "out/a.md"],
        ):
            done = judgeboard(*command, *options)
            assert done.exit_code == 0, done.output
        files = [path for path in (tmp_path / "out").rglob("*") if path.is_file()]
        everything = unquote(
            " ".join(f"{p.relative_to(tmp_path)} {p.read_text('utf-8')}" for p in files)
        ).lower()
        assert tmp_path.name.lower() not in everything
        found = set(re.findall(r"zq\w+?zq", everything))
        return {field for field in fields if marker(field) in found}, fields

    return fields_found


@pytest.mark.parametrize(
    ("settings", "hidden"),
    [
        ({"anonymous": True}, ALWAYS + PEOPLE),
        ({"publish": "figures"}, ALWAYS + EVIDENCE),
        ({"publish": "none"}, ALWAYS + EVIDENCE + STUDIES),
    ],
    ids=["anonymous", "figures", "none"],
)
def test_private_fields_reach_no_file(found_in, settings, hidden):
    found, _ = found_in(**settings)
    assert "title-site" in found
    assert sorted(field for field in found if field.startswith(hidden)) == []


def test_a_private_build_shows_what_the_others_hold_back(found_in):
    found, fields = found_in(options=["--private"], publish="none", anonymous=True)
    assert sorted(fields - found) == sorted(field for field in fields if field.startswith(ALWAYS))


def test_an_email_address_in_any_field_reaches_no_file(found_in):
    found, _ = found_in(text=lambda field: f"{marker(field)}@example.org")
    assert sorted(found) == []
