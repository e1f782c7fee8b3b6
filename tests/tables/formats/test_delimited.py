import pytest

from site_builder.tables.formats import delimited
from tests.tables.reading import LONG, VOTES, WIDE

SAVED = {
    "mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace(",", "\t").encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "doubled cr": lambda text: text.replace("\n", "\r\r\n"),
    "no last line end": str.rstrip,
    "dos end": lambda text: text + "\x1a",
    "semicolons": lambda text: text.replace(",", ";"),
    "bars": lambda text: text.replace(",", " | "),
    "sep line": lambda text: "sep=;\n" + text.replace(",", ";"),
    "quoted": lambda text: "".join('"' + line.replace(",", '", "') + '"\n' for line in text.split()),
    "trailing separators": lambda text: text.replace("\n", ",,\n"),
    "separators after rows only": lambda text: text.replace("s\n", "s,\n").replace("il\n", "il,\n"),
    "empty first column": lambda text: "".join(f",{line}\n" for line in text.split()),
    "empty rows": lambda text: "\n\n" + text.replace("\n2", "\n,,\n \n2") + ",,\n",
    "title": lambda text: "Round 2, second half, final\nExported:,2026-01-02\nModel,gpt-4\n\n" + text,
    "title over semicolons": lambda text: "Votes, round 2\n" + text.replace(",", ";"),
    "comment": lambda text: "# item, judge and label by hand\n" + text,
    "index": lambda text: "".join(f"{n - 1 if n else ''},{line}\n" for n, line in enumerate(text.split())),
    "index read back": lambda text: "".join(
        f"{n or 'Unnamed: 0'},{line}\n" for n, line in enumerate(text.split())
    ),
    "row names of R": lambda text: "".join(
        f"{f'{n},' * bool(n)}{line}\n" for n, line in enumerate(text.split())
    ),
    "markdown": lambda text: "".join(
        f"| {line.replace(',', ' | ')} |\n" + "|---|---|---|\n" * (not n)
        for n, line in enumerate(text.split())
    ),
    "joined files": lambda text: text.replace("\n3", f"\n\ufeff{text.split()[0]}\n3", 1),
    "totals": lambda text: text + "\nTotal,2,3\n",
    "note below": lambda text: text + "\nExported on Monday,,\n",
    "code fence": lambda text: f"```csv\n{text}```\n",
    "guarded ids": lambda text: text.replace("\n1,", '\n="1",'),
}


@pytest.mark.parametrize("text", [LONG, WIDE], ids=["long", "wide"])
@pytest.mark.parametrize("way", SAVED)
def test_a_table_saved_another_way_has_the_same_votes(read, text, way):
    found = read(SAVED[way](text))
    assert found.votes == VOTES
    assert "warning" not in found.said


def test_windows_1252_is_read_and_named(read):
    found = read(WIDE.replace(",a,", ",José,").encode("cp1252"))
    assert found.judges == ("José", "b")
    assert "Windows-1252" in found.account


@pytest.mark.parametrize("block", [7, 40, 1 << 16])
def test_lines_are_counted_through_cells_of_several_lines(read, monkeypatch, block):
    monkeypatch.setattr(delimited, "_BLOCK", block)
    rows = 'item,judge,label,rationale\n1,a,p,"one\n\ntwo, ""three"""\n1,b,p,\n\n2,a,f,"x\ny"\n2,b,f,z\n'
    table = read("sep=,\n" + rows).table
    assert table.line.tolist() == [3, 6, 8, 10]
    assert table.rationale[0] == 'one\n\ntwo, "three"'


def test_an_unclosed_quote_names_the_line_where_it_opens(refusal):
    assert "votes.csv:3: a quote opens" in refusal(LONG.replace("1,b,pass", '1,b,"pass'))


def test_two_stray_quotes_never_swallow_rows_in_silence(read, refusal):
    head = "item,judge,label,rationale\n"
    assert "votes.csv:2: a quote opens" in refusal(head + '1,a,p,"so\n1,b,p,\n2,a,f,"no\n')
    assert (
        "votes.csv:2: warning: a quoted cell runs to line 4"
        in read(head + '1,a,p,"so\n1,b,p,\n2,a,f,5"\n').said
    )


def test_quotes_that_close_on_their_own_line_are_borne(read):
    assert read('item\tjudge\tlabel\trationale\n1\ta\tp\t"Yes" he said\n').table.rationale[0] == "Yes he said"


def test_every_row_with_too_many_cells_is_named(refusal):
    said = refusal(WIDE + "4,pass,well, no\n5,pass,no, well\n")
    assert "votes.csv:5: this row has 4 cells, and the header has 3" in said
    assert "votes.csv:6" in said


def test_a_short_row_is_warned_of(read):
    assert "votes.csv:5: warning: this row has 2 cells" in read(WIDE + "4,pass\n").said


def test_two_columns_with_one_header_are_refused(refusal):
    assert "columns 2 and 3 are both called 'A'" in refusal("item,a,A\n1,p,p\n")


def test_a_column_without_a_header_is_warned_of(read):
    assert "no header" in read("item,a,b,\n1,p,p,p\n2,f,f,p\n").said


@pytest.mark.parametrize("text", [LONG, WIDE], ids=["long", "wide"])
def test_a_table_without_a_header_is_refused(refusal, text):
    assert "votes.csv:1:" in refusal(text.partition("\n")[2])


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("", "votes.csv:1: the file is empty"),
        ("\ufeff\n,,\n", "votes.csv:1: the file is empty"),
        ("item,judge,label\n", "votes.csv:1: the table holds no votes"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "cannot be decoded"),
        (LONG + "4,a,\0\n", "votes.csv:8: there is a NUL character"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "an old Excel file"),
        (b"PK\x03\x04 and no more", "damaged"),
    ],
)
def test_what_is_no_table_says_what_it_is(refusal, content, says):
    assert says in refusal(content)
