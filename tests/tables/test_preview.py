import json

import pytest

from site_builder.tables import limits, preview

# Any reader that comes this far refuses the file for another reason.
BROKEN_END = '"never closed\n'


@pytest.fixture(autouse=True)
def every_file_is_large(monkeypatch):
    monkeypatch.setattr(preview, "LARGE_BYTES", 0)
    monkeypatch.setattr(preview, "FIRST_CELLS", 4000)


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


def test_rows_are_held_to_the_limit_exactly(read, refusal, monkeypatch):
    text = long(lambda n: f"q{n},a,p")
    monkeypatch.setattr(limits, "MAX_VOTES", 9000)
    assert len(read(text).table) == 9000
    assert "million votes" in refusal(text + "one more,a,p\n" + BROKEN_END)


def test_a_fault_of_the_beginning_alone_is_none(read):
    assert read(long(lambda n: f"q{n},{'a' if n < 8999 else 'b'},p"), judges=["b"]).judges == ("b",)
