import csv
import io
import json

import pytest

from site_builder.tables import joining, limits
from tests.tables.archives import pack, workbook_members

# Any reader that comes this far refuses the file for another reason.
BROKEN_END = '"never closed\n'


@pytest.fixture(autouse=True)
def every_file_is_large(monkeypatch):
    monkeypatch.setattr(limits, "LARGE_BYTES", 0)
    monkeypatch.setattr(joining, "FIRST_CELLS", 4000)


def long(row):
    return "item,judge,label\n" + "".join(f"{row(n)}\n" for n in range(9000))


def wide(cells):
    return "item,a,b,c,d\n" + "".join(f"item-{n:05},{cells(n)}\n" for n in range(9000))


def test_too_many_judges_are_refused_before_the_end_is_read(refusal):
    assert "limit of 500 judges" in refusal(long(lambda n: f"q{n // 600},j{n % 600},p") + BROKEN_END)
    lines = "".join(json.dumps({"item": 1, "judge": f"j{n}", "label": "p"}) + "\n" for n in range(4000))
    assert "limit of 500 judges" in refusal({"votes.jsonl": lines + BROKEN_END})


def test_too_many_labels_are_refused_before_the_end_is_read(refusal):
    assert "limit of 1,000 labels" in refusal(long(lambda n: f"q{n},a,l{n}") + BROKEN_END)


@pytest.mark.parametrize(
    ("cells", "most"),
    [(lambda n: "p,p,p,p", 35_990), (lambda n: ("p,p,,", ",p,p,", ",,p,p")[n % 3], 12_000)],
    ids=["full", "sparse"],
)
def test_a_wide_table_is_not_read_far_past_the_limit(refusal, monkeypatch, cells, most):
    monkeypatch.setattr(limits, "MAX_VOTES", most)
    assert "million votes" in refusal(wide(cells) + BROKEN_END)


def test_a_full_table_may_reach_the_limit(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_VOTES", 36_000)
    assert len(read(wide(lambda n: "p,p,p,p")).table) == 36_000


@pytest.mark.parametrize("blanks", [",,,", ", , , ", ',"","",""'])
def test_a_full_beginning_does_not_condemn_a_sparse_table(read, monkeypatch, blanks):
    monkeypatch.setattr(limits, "MAX_VOTES", 22_000)
    assert len(read(wide(lambda n: "p,p,p,p" if n < 4000 else "p" + blanks)).table) == 21_000


def test_cells_that_are_said_to_be_missing_are_no_votes(read, refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_VOTES", 18_000)
    text = wide(lambda n: ("p,p,NA,NA", "NA,NA,p,p")[n % 2])
    assert "pass it to --missing" in refusal(text)
    assert len(read(text, missing=["NA"]).table) == 18_000


def test_rows_are_held_to_the_limit_exactly(read, refusal, monkeypatch):
    text = long(lambda n: f"q{n},a,p")
    monkeypatch.setattr(limits, "MAX_VOTES", 9000)
    assert len(read(text).table) == 9000
    assert "million votes" in refusal(text + "one more,a,p\n" + BROKEN_END)


def test_a_fault_of_the_beginning_alone_is_none(read):
    assert read(long(lambda n: f"q{n},{'a' if n < 8999 else 'b'},p"), judges=["b"]).judges == ("b",)


def late(row, count):
    return long(lambda n: f"q{n},a,p") + "".join(row.format(n) + "\n" for n in range(count))


def as_objects(text):
    return [{key: cell for key, cell in row.items() if cell} for row in csv.DictReader(io.StringIO(text))]


def as_workbook(text):
    def cells(line, row):
        for letter, cell in zip("ABCDE", row.split(","), strict=False):
            yield f'<c r="{letter}{line}" t="str"><v>{cell}</v></c>'

    rows = (f'<row r="{n}">{"".join(cells(n, row))}</row>' for n, row in enumerate(text.splitlines(), 1))
    return pack(io.BytesIO(), workbook_members([*rows, "<"])).getvalue()


BROKEN_FORMS = {
    "v.csv": lambda text: "Round 2\n\n" + text + BROKEN_END,
    "v.tsv": lambda text: (text.replace(",", "\t") + BROKEN_END).encode("utf-16"),
    "v.jsonl": lambda text: "".join(json.dumps(row) + "\n" for row in as_objects(text)) + "{",
    "v.json": lambda text: json.dumps(as_objects(text))[:-1],
    "v.xlsx": as_workbook,
}


@pytest.mark.parametrize("name", BROKEN_FORMS)
def test_each_form_is_counted_exactly(refusal, monkeypatch, name):
    def refused(text):
        return refusal({name: BROKEN_FORMS[name](text)})

    monkeypatch.setattr(limits, "MAX_JUDGES", 5)
    monkeypatch.setattr(limits, "MAX_LABELS", 5)
    assert "limit of 5 judges" in refused(late("z,j{},p", 5))
    assert "limit of 5 labels" in refused(late("z{0},a,l{0}", 5))
    assert "limit" not in refused(late("z,j{0},l{0}", 4))
    # Two of the judges have no vote in the beginning.
    turns = wide(lambda n: "p,p,," if n < 8000 else ",p,p,p")
    monkeypatch.setattr(limits, "MAX_VOTES", 19_000)
    assert "limit" not in refused(turns)
    monkeypatch.setattr(limits, "MAX_VOTES", 18_999)
    assert "million votes" in refused(turns)


def test_files_are_counted_together(refusal, monkeypatch):
    files = {f"{judge}.csv": long(lambda n, judge=judge: f"q{n},{judge},p") + BROKEN_END for judge in "abc"}
    monkeypatch.setattr(limits, "MAX_JUDGES", 2)
    assert "c.csv:1: the table passes the limit of 2 judges" in refusal(files)
    monkeypatch.setattr(limits, "MAX_VOTES", 17_999)
    assert "b.csv:1: the table passes the limit of 0 million votes" in refusal(files)


def test_what_is_no_vote_judge_or_label_is_not_counted(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_JUDGES", 2)
    monkeypatch.setattr(limits, "MAX_LABELS", 5)
    assert read(late("z{},A,P", 1) + "item,judge,label\nz0,b,p\nz0,gold,p\n").judges == ("a", "b")
    assert read(late("z,j{0},l{0}", 9), judges=["a"]).judges == ("a",)
    assert read(late("z{0},a,l{0}", 9), labels=["p"], invalid="failed").scale.labels == ("p",)
    assert read(late("q{0},reference,answer {0}", 9)).scale.labels == ("p",)
    assert read(long(lambda n: f'q{n},a,"{n // 1000},5"')).scale.level == "interval"
    monkeypatch.setattr(limits, "MAX_VOTES", 18_000)
    assert len(read(wide(lambda n: "p,p,," if n < 8000 else f"p,p,,it says {n}")).table) == 18_000
    truth = "id,label\n" + "".join(f"item-{n:05},p\n" for n in range(9000))
    assert len(read({"a.csv": wide(lambda n: "p,p,,"), "gold.csv": truth}).table) == 18_000
    rows = [{"id": n, "gpt-4.1": "p", "gpt-4.5": "p"} for n in range(9000)]
    assert len(read({"v.json": json.dumps(rows)}).table) == 18_000
    rows = [{"id": n, "vote": {"a": "p", "b": "p"}, "cost": {"a": 0.1234, "b": 0.1234}} for n in range(9000)]
    assert len(read({"v.json": json.dumps(rows)}, judges=["vote.a", "vote.b"]).table) == 18_000


def test_a_key_of_two_objects_in_a_row_is_not_counted_as_one_column(read):
    rows = [{"item": {"id": n}, "judge": {"id": "a"}, "label": "p"} for n in range(9000)]
    columns = {"item": "item.id", "judge": "judge.id"}
    assert read({"v.json": json.dumps(rows)}, columns=columns).judges == ("a",)
    rows = [{"item": n, "judge": "a", "label": "p", "source": {"label": f"page {n}"}} for n in range(9000)]
    assert read({"v.json": json.dumps(rows)}).scale.labels == ("p",)


@pytest.mark.parametrize("spaces", [0, 1, 2, 9])
def test_a_quote_opens_a_cell_after_any_number_of_spaces(read, spaces):
    rows = "".join(f'q{n},{" " * spaces}"one, two {n}, three",a,p\n' for n in range(9000))
    assert read("item,text,judge,label\n" + rows).judges == ("a",)


def test_what_stands_before_the_first_vote_is_not_taken_for_labels(read):
    answers = long(lambda n: f"q{n},reference,answer {n}")
    assert read(answers + "".join(f"q{n},a,p\n" for n in range(9000))).scale.labels == ("p",)
    rows = (f"q{n},u{n % 1100},{('p,f', 'f,f', 'p,p')[n % 3] if n > 8000 else ','}\n" for n in range(9000))
    assert read("id,author,a,b\n" + "".join(rows)).judges == ("a", "b")
