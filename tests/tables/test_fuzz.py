"""Whatever the input: a table that holds together, or errors with a place."""

import copy
import csv
import io
import json
import tempfile
from pathlib import Path

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from site_builder.core.problems import ContentError
from site_builder.tables.raw import VOTE_ROLES
from tests.tables.reading import LONG, WIDE, Read

OTHER_HEADERS = (
    "id model answer score gold reference truth cost a b c a_cost notes annotation_id annotator lead_time"
)
HEADERS = ["", *VOTE_ROLES, "slice", "latency", *OTHER_HEADERS.split()]
CELLS = [
    "",
    "1",
    "2",
    "01",
    "1.5",
    "1,5",
    "1,234",
    "-1",
    "1e99",
    "50%",
    "p",
    "P",
    "f",
    "a",
    "b",
    "gold",
    "NA",
    "#N/A",
    "Total",
    "x y z",
]
OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "judges": st.just(["a"]),
        "truth": st.sampled_from(["b", "gold"]),
        "labels": st.sampled_from([["p", "f"], ["1", "2", "1.5"]]),
        "level": st.sampled_from(["nominal", "ordinal", "interval", "ratio"]),
        "layout": st.sampled_from(["long", "wide"]),
        "invalid": st.just("failed"),
        "missing": st.just(["NA"]),
        "awaited": st.just(["z"]),
        "columns": st.sampled_from([{"label": "a"}, {"item": ["id", "model"]}, {"judge": "b"}]),
    },
)
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from([*CELLS, "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(HEADERS), inner, max_size=3),
    max_leaves=6,
)
EXPORTS = [
    {
        "results": {
            "results": [
                {
                    "vars": {"id": "q"},
                    "repeatIndex": 0,
                    "provider": {"id": "m"},
                    "testCase": {"options": {"provider": "g"}},
                    "gradingResult": {
                        "componentResults": [
                            {
                                "assertion": {"type": "llm-rubric", "value": "v", "provider": {"label": "a"}},
                                "pass": True,
                            },
                            {"componentResults": [{"assertion": {"type": "contains"}, "pass": False}]},
                        ]
                    },
                }
            ]
        }
    },
    {
        "eval": {"task_id": "t", "scorers": [{"name": "s", "options": {"model": ["m", "n"]}}]},
        "samples": [
            {
                "id": 1,
                "epoch": 1,
                "input": [{"content": [{"text": "x"}]}],
                "metadata": {"gold": "C"},
                "scores": {
                    "s": {"value": "C", "metadata": {"panel": {"votes": ["C", "I"]}}},
                    "t": {"value": {"x": 1}},
                },
                "events": [
                    {"event": "span_begin", "type": "scorer", "name": "s", "id": "i"},
                    {"event": "model", "span_id": "i", "model": "m", "working_time": 1},
                ],
            }
        ],
    },
    [
        {
            "id": 1,
            "data": {"item_id": "q"},
            "predictions": [1],
            "annotations": [
                {
                    "completed_by": {"id": 1},
                    "ground_truth": True,
                    "result": [
                        {"from_name": "c", "type": "choices", "value": {"choices": ["p"]}},
                        {"type": "textarea", "value": {"text": ["x"]}},
                    ],
                }
            ],
        }
    ],
]


def outcome(files, **options):
    with tempfile.TemporaryDirectory() as folder:
        for name, data in files.items():
            Path(folder, name).write_bytes(data)
        try:
            found = Read(*(Path(folder, name) for name in files), **options)
        except ContentError as error:
            assert all(problem.location for problem in error.problems)
            return None
    table = found.table
    assert len(found.votes) == len(table)
    for codes in (table.item, table.judge, table.criterion, table.run, table.order, table.mode):
        assert (codes >= 0).all()
    assert not np.isinf(table.cost_usd).any()
    assert all(found.truth.values())
    assert all(name for key in found.votes for name in key[:2])
    found.account.encode()
    return found


def as_csv(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


@st.composite
def tables(draw):
    header = draw(st.sampled_from([[], ["item"], ["item", "judge", "label"]]))
    header = header + draw(
        st.lists(
            st.sampled_from([h for h in HEADERS if h not in header]), min_size=1, max_size=4, unique=True
        )
    )
    pools = [st.sampled_from(draw(st.lists(st.sampled_from(CELLS), min_size=1, max_size=4))) for _ in header]
    return as_csv([header, *draw(st.lists(st.tuples(*pools), max_size=6))]).encode()


@given(st.lists(tables(), min_size=1, max_size=2), OPTIONS)
def test_any_tables(contents, options):
    outcome({f"{n}.csv": data for n, data in enumerate(contents)}, **options)


@given(st.sampled_from([LONG, WIDE, *map(json.dumps, EXPORTS)]), st.data())
def test_any_damage(text, data):
    content = bytearray(text.encode())
    for _ in range(data.draw(st.integers(1, 4))):
        place = data.draw(st.integers(0, len(content)))
        patch = data.draw(
            st.binary(max_size=3) | st.sampled_from([b'"', b",", b"\n", b"\r", b"{", b"[", b";"])
        )
        content[place : place + data.draw(st.integers(0, 9))] = patch
    outcome({"v.txt": bytes(content)})


@given(st.lists(JSON, max_size=4))
def test_any_json(rows):
    outcome({"v.json": json.dumps(rows).encode()})
    outcome({"v.jsonl": "\n".join(map(json.dumps, rows)).encode()})


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@given(st.sampled_from(EXPORTS), st.data())
def test_an_export_with_any_part_replaced(export, data):
    export = copy.deepcopy(export)
    for _ in range(2):
        holder, key = data.draw(st.sampled_from(list(places(export))))
        holder[key] = data.draw(JSON)
    outcome({"v.json": json.dumps(export).encode()})


@given(
    st.dictionaries(
        st.tuples(st.sampled_from(["1", "01", "q,;", 'a "b"', "é\nè"]), st.sampled_from(["José", "b|c"])),
        st.sampled_from(["sí", "no, never", None]),
        min_size=1,
    ),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_votes_come_back_as_they_were_saved(votes, separator, encoding, quoting):
    rows = [["item", "judge", "label"], *([*key, label] for key, label in votes.items())]
    assert (
        outcome({"v.csv": as_csv(rows, delimiter=separator, quoting=quoting).encode(encoding)}).votes == votes
    )
