import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from site_builder.core.problems import Problems
from site_builder.records import Record, format_record
from site_builder.records.storage import read_record_file

FIELDS = {"format": 1, "auditor": "j", "subject": "a", "step": "vote", "run": 1, "hash": "1:0", "time": "t"}
LINE = format_record(Record(**FIELDS, reply="sí\u2028\n"))
RECORDS = st.builds(
    lambda reply, cost: Record(**FIELDS, reply=reply, cost_usd=cost), st.text(), st.floats(0, 9)
)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("runs") / "j.jsonl"

    def read_bytes(data):
        path.write_bytes(data)
        problems = Problems()
        return [record for record, _ in read_record_file(path, problems)], list(problems)

    return read_bytes


@given(st.lists(RECORDS, min_size=1, max_size=4), st.data())
def test_a_file_cut_anywhere_keeps_every_whole_record_and_takes_more(read, records, data):
    whole = b"".join(map(format_record, records))
    cut = data.draw(st.integers(0, len(whole)))
    kept = records[: whole[: cut + 1].count(b"\n")]
    for more, added in ((b"", []), (b"\n" + format_record(records[0]), records[:1])):
        found, problems = read(whole[:cut] + more)
        assert found == kept + added
        assert [problem.severity for problem in problems] in ([], ["notice"])


def test_every_cut_of_a_line_is_a_notice(read):
    line = format_record(Record(**FIELDS, reply='{"a": "é\x01"}', cost_usd=1e-07))
    for cut in range(1, len(line) - 1):
        assert [problem.severity for problem in read(line[:cut])[1]] == ["notice"]


@given(st.binary(), st.integers(0, len(LINE)), st.integers(0, 9))
def test_damage_to_one_line_never_raises_or_costs_another(read, junk, at, length):
    found, problems = read(LINE + LINE[:at] + junk + LINE[at + length :] + b"\n" + LINE)
    assert found[0] == found[-1]
    assert len(found) > 2 or problems or not (LINE[:at] + junk + LINE[at + length :]).strip(b" \t\r\n\0")


@pytest.mark.parametrize(
    "data", [b"\xef\xbb\xbf" + LINE, LINE[:-1] + b"\r\n\r\n", LINE[:-1], LINE + b"\0" * 9]
)
def test_a_file_that_an_editor_or_a_power_cut_has_touched(read, data):
    assert read(data) == ([Record(**FIELDS, reply="sí\u2028\n")], [])


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (json.dumps(FIELDS | {"reply": ""})[:-1] + ",}", "not valid JSON"),
        ("<<<<<<< HEAD", "git conflict marker"),
        (json.dumps(FIELDS | {"format": 2, "novelty": 1}), "upgrade Judgeboard"),
        (json.dumps(FIELDS), "either a reply or an error"),
        (json.dumps(FIELDS | {"reply": "", "cost": 1}), "did you mean 'cost_usd'?"),
        (json.dumps(FIELDS | {"reply": "", "cost_usd": -1}), "at least 0"),
        (json.dumps(FIELDS | {"reply": "", "cost_usd": float("nan")}), "NaN"),
        (json.dumps(FIELDS | {"reply": ""}) * 2, "not valid JSON"),
    ],
)
def test_a_line_that_is_not_torn_but_wrong_is_an_error(read, line, said):
    found, [problem] = read(LINE + line.encode())
    assert (len(found), problem.severity, problem.location.line) == (1, "error", 2)
    assert said in str(problem)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_an_error_and_not_a_reason_to_pay_again(read, encoding):
    found, [problem] = read(format_record(Record(**FIELDS, reply="sí")).decode().encode(encoding))
    assert (found, problem.severity, "UTF-8" in problem.hint) == ([], "error", True)


def test_a_line_past_the_limit_on_content_is_an_error(read):
    found, [problem] = read(LINE + LINE[:-3] + b"x" * 20_000_000)
    assert (len(found), problem.severity, problem.location.line) == (1, "error", 2)
    assert "limit of 20 MB" in problem.message
