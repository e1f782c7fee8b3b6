import json

import pytest

from site_builder.tables.formats import json as json_format
from tests.tables.reading import VOTES, WIDE

ROWS = [{"item": int(item), "judge": judge, "label": label} for (item, judge), label in VOTES.items()]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS)


@pytest.mark.parametrize("block", [3, 1 << 20])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("v.json", json.dumps(ROWS)),
        ("v.json", json.dumps(ROWS, indent=2)),
        ("v.json", json.dumps({"version": 12345, "tags": ["x"], "votes": ROWS}, indent=1)),
        ("v.json", json.dumps([line.split(",") for line in WIDE.split()])),
        ("v.json", LINES),
        ("v.jsonl", "\n" + LINES.replace("\n", "\r\n\n")),
        ("v.jsonl", json.dumps(ROWS)),
        ("v.txt", LINES),
    ],
)
def test_every_form_of_json_gives_the_same_votes(read, monkeypatch, block, name, text):
    monkeypatch.setattr(json_format, "_BLOCK", block)
    assert read({name: text}).votes == VOTES


def test_a_row_of_an_array_has_its_line(read):
    assert read({"v.json": json.dumps(ROWS, indent=1)}).table.line.tolist()[:2] == [2, 7]


def test_null_and_nan_are_blank_and_keys_may_come_late(read):
    text = (
        '{"item": 1.10, "judge": "a", "label": null}\n{"item": 1.1, "judge": "a", "label": NaN, "cost": 2}\n'
    )
    found = read({"v.jsonl": text})
    assert found.votes == {("1.10", "a"): None, ("1.1", "a"): None}
    assert str(found.table.cost_usd.tolist()) == "[nan, 2.0]"


def test_objects_within_a_row_become_columns(read):
    rows = [
        {"id": n, "a": {"label": x, "reason": "so"}, "b": {"label": x, "reason": "thus"}}
        for n, x in enumerate("pf")
    ]
    found = read({"v.json": json.dumps(rows)})
    assert found.judges == ("a.label", "b.label")
    assert found.table.rationale[3] == "thus"


@pytest.mark.parametrize(
    ("name", "text", "says"),
    [
        ("v.jsonl", LINES + "{\n" + LINES[:20], ["v.jsonl:7: this is not valid JSON", "v.jsonl:8"]),
        ("v.jsonl", LINES + "3\n", ["v.jsonl:7: this is not a row"]),
        (
            "v.jsonl",
            '{"item": 1, "label": "p", "label": "f"}\n' + LINES,
            ["v.jsonl:1: the key 'label' is given twice"],
        ),
        ("v.json", json.dumps(ROWS, indent=1)[:-2], ["v.json:31", "ends too early"]),
        ("v.json", '[\n{"item": 1},\n{"item" 2}]', ["v.json:3: this is not valid JSON"]),
        ("v.json", json.dumps({"a": ROWS, "b": ROWS}), ["both 'a' and 'b' are lists of rows"]),
        ("v.json", '{"item": {"0": 1}}', ['orient="records"']),
        ("v.json", "[]", ["v.json:1: the file is empty"]),
        ("v.json", "[" * 100_000, ["limit of 100 levels"]),
        ("v.jsonl", LINES + '{"a":' + "[" * 101 + "]" * 101 + "}", ["v.jsonl:7", "limit of 100 levels"]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_json_is_placed(refusal, name, text, says):
    said = refusal({name: text})
    assert [part for part in says if part not in said] == []
