import io
import json
from unittest import mock

import pytest

from site_builder.tables import limits
from site_builder.tables.formats import delimited
from site_builder.tables.validate import join
from tests.tables.archives import SHEET, STRINGS, pack, workbook_members
from tests.tables.reading import LONG, WIDE


def long(rows):
    return "item,judge,label\n" + "".join(f"{item},{judge},{label}\n" for item, judge, label in rows)


def test_judges(read, refusal):
    assert len(read(long((1, f"j{n}", "p") for n in range(20_000))).judges) == 20_000
    too_many = long((1, f"j{n}", "p") for n in range(20_001))
    assert "limit of 20,000 judges" in refusal(too_many)
    assert read(too_many, judges=["j7"]).judges == ("j7",)


def test_labels_of_a_nominal_scale(read, refusal):
    assert len(read(long((n, "a", f"l{n}") for n in range(1000))).scale.labels) == 1000
    assert "limit of 1,000" in refusal(long((n, "a", f"l{n}") for n in range(1001)))
    assert read(long((n, "a", n / 7) for n in range(1001))).scale.level == "interval"


@pytest.mark.parametrize(
    "text", [LONG, WIDE, long((n, "a", "p") for n in range(99))], ids=["long", "wide", "counted"]
)
def test_votes(refusal, monkeypatch, text):
    monkeypatch.setattr(limits, "MAX_VOTES", 5)
    assert "million votes" in refusal(text)


def test_line_ends_in_cells_count_as_no_votes(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_VOTES", 5)
    assert len(read('item,judge,label,rationale\n1,a,p,"' + "x\n" * 999 + '"\n').votes) == 1


def test_a_plain_table_is_refused_from_its_line_ends(refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_VOTES", 1000)
    monkeypatch.setattr(delimited, "_Reader", mock.Mock(side_effect=AssertionError))
    assert "million votes" in refusal(long((n, "a", "p") for n in range(1200)))


@pytest.mark.parametrize("end", ["\n", "\n\n", "\r\n\r\n", "\r\r\n"])
def test_rows_are_held_to_the_limit_exactly(read, refusal, monkeypatch, end):
    monkeypatch.setattr(limits, "MAX_VOTES", 1000)
    text = long((n, "a", "p") for n in range(1000)).replace("\n", end)
    assert len(read(text).table) == 1000
    assert "million votes" in refusal(text + "one more,a,p")


def test_blank_and_missing_cells_of_a_wide_table_are_no_votes(read, refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_VOTES", 200)
    text = "item,a,b,c,d\n" + "".join(f"q{n},{('p,p,NA,', 'NA,,p,p')[n % 2]}\n" for n in range(100))
    assert "pass it to --missing" in refusal(text)
    assert len(read(text, missing=["NA"]).table) == 200


def test_files_are_counted_together(refusal, monkeypatch):
    files = {f"{judge}.csv": long((n, judge, "p") for n in range(10)) for judge in "abc"}
    monkeypatch.setattr(limits, "MAX_JUDGES", 2)
    assert "limit of 2 judges" in refusal(files)
    monkeypatch.setattr(limits, "MAX_VOTES", 29)
    assert "million votes" in refusal(files)


def test_bytes(refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    assert "the table passes the limit" in refusal(LONG * 20)
    packed = pack(io.BytesIO(), {"xl/workbook.xml": " " * 2000})
    assert "unpacked, the archive passes the limit" in refusal({"v.xlsx": packed.getvalue()})


def test_bytes_are_summed_over_files_with_archives_unpacked(refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    log = pack(io.BytesIO(), {"header.json": " " * 600}).getvalue()
    assert "b.eval:1: with the files before this one, the" in refusal({"a.csv": LONG * 8, "b.eval": log})


@pytest.mark.parametrize(
    ("limit", "member", "said"),
    [
        ("MAX_PART_BYTES", "xl/styles.xml", "the workbook's part 'xl/styles.xml' passes"),
        ("MAX_LINE_CHARACTERS", SHEET, "a cell passes"),
        ("MAX_LINE_CHARACTERS", STRINGS, "a cell passes"),
    ],
)
def test_a_workbooks_parts(refusal, monkeypatch, limit, member, said):
    monkeypatch.setattr(limits, limit, 10_000)
    book = pack(io.BytesIO(), {**workbook_members([]), member: "<t>" + "x" * 10**6})
    assert said in refusal({"v.xlsx": book.getvalue()})


def test_a_record_of_a_log(refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_RECORD_CHARACTERS", 100)
    log = pack(io.BytesIO(), {"header.json": "{}", "samples/1.json": " " * 101})
    assert "the record 'samples/1.json' passes the limit of 100" in refusal({"v.eval": log.getvalue()})


def test_memory_that_runs_out_while_joining_is_told_with_the_file(refusal, monkeypatch):
    monkeypatch.setattr(join, "deduplicate", mock.Mock(side_effect=MemoryError))
    assert "votes.csv:1: the table does not fit in memory" in refusal(LONG)


def test_columns(refusal):
    assert "limit of 16,384 columns" in refusal("item" + ",x" * 20_000 + "\n")


def test_objects_with_few_of_many_keys_are_read_like_their_table(read):
    # Judges come in turns, so that some are new, and some absent, in each run of rows.
    votes = {(f"q{n}", f"j{n // 100 + j}"): "pf"[n * j % 2] for n in range(2500) for j in (0, 1, n % 7)}
    rows = {item: {"item": item} for item, _ in votes}
    for (item, judge), label in votes.items():
        rows[item][judge] = label
    assert read({"v.json": json.dumps(list(rows.values()))}).votes == votes


def test_sparse_votes_take_room_by_the_vote(read):
    table = read(long((n, f"j{n % 400}", "p") for n in range(4000))).table
    assert table.item.shape == table.label.shape == (4000,)
    assert table.cost_usd.strides == table.run.strides == (0,)


def test_many_columns_are_read_only_if_they_share_their_labels(read, refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNLIKE_COLUMNS", 5)
    header = "item," + ",".join(f"j{n}" for n in range(8))
    alike, unlike = (
        [",".join([f"q{r}", *(f"w{r % 4}x{n * own}" for n in range(8))]) for r in range(12)] for own in (0, 1)
    )
    assert len(read("\n".join([header, *alike])).judges) == 8
    assert "5 columns with unlike labels" in refusal("\n".join([header, *unlike]))
