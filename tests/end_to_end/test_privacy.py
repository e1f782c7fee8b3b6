"""A marker in each private field reaches no published file."""

import json
import re
from urllib.parse import unquote

import pytest

from tests.end_to_end.planted import plant, plant_disguises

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


@pytest.fixture
def disguised(tmp_path, judgeboard):
    """Plants and asks a project of disguised names and texts, and gives a function that builds it."""
    plant_disguises(tmp_path)
    asked = judgeboard("run")
    assert asked.exit_code == 0, asked.output

    def built(folder, *options):
        done = judgeboard("build", "-o", folder, "--json", *options)
        assert done.exit_code == 0, done.output
        return json.loads(done.stdout)

    return built


def test_a_disguised_name_or_text_reaches_no_byte(disguised, judgeboard, tmp_path):
    disguised("out/site")
    for arguments in (["-o", "out/a.html"], ["-o", "out/a.md"], ["drill", "--worksheet", "-o", "out/b.html"]):
        assert judgeboard("export", *arguments).exit_code == 0
    files = {str(p.relative_to(tmp_path)): p for p in (tmp_path / "out").rglob("*") if p.is_file()}
    assert {"out/site/ensembles/left-off/review.html", "out/site/static/search-index.js"} <= files.keys()
    texts = {name: unquote(f"{name} {path.read_text('utf-8')}") for name, path in files.items()}
    planted = re.compile(r"zq(?:key|full|text|note|remark|family|é|e\u0301)|\bzq[a-h]\b|ｚｑ", re.IGNORECASE)
    assert {name: found[0] for name, text in texts.items() if (found := planted.search(text))} == {}
    assert "item-2" in texts["out/site/proposals/panel.html"]
    assert "item-2" in texts["out/site/proposals/floor.html"]


def test_numbered_ids_and_stand_ins_change_no_figure(disguised, tmp_path):
    public, private = disguised("public"), disguised("private", "--private")
    for study in ("sentences", "words", "live"):
        assert public["ensembles"][study]["panel"] == private["ensembles"][study]["panel"]
    assert public["ensembles"]["words"]["suspect_labels"] == ["item-2", "item-4", "item-6"]
    assert private["ensembles"]["words"]["suspect_labels"] == ["zqb", "zqd", "zqf"]
    shown, own = (built["scorings"]["sentences"]["candidates"] for built in (public, private))
    assert shown == dict(zip(["item-1", "item-2", "item-3"], own.values(), strict=True))
    assert public["proposals"] == private["proposals"]
    assert len(public["ensembles"]["spelled"]["judges"]) == 3
    assert len(public["suites"]["suite"]["auditors"]) == 2
    # The tie-breaker is asked about the items under their own ids.
    records = "".join(p.read_text("utf-8") for p in (tmp_path / "content/ensembles/live/runs").glob("third*"))
    assert records.count("Is zqtext number") == 2


def test_a_ruling_names_an_item_by_its_number_or_its_text(disguised, write):
    ruled = disguised("public")["ensembles"]["sentences"]["panel"]
    write("content/ensembles/sentences/rulings.csv", "item,label\nIs zqtext number 1 right?,yes\nitem-3,no\n")
    assert disguised("public")["ensembles"]["sentences"]["panel"] == ruled
    write("content/ensembles/sentences/rulings.csv", "item,label\n")
    assert disguised("public")["ensembles"]["sentences"]["panel"] != ruled
