"""A table just past each of its limits, in each form that is refused in a way of its own."""

import os
from collections.abc import Callable
from itertools import chain, repeat
from pathlib import Path

from tests.tables.archives import SHEET, pack, workbook_members

VOTES, JUDGES, LABELS = "20 million votes", "20,000 judges", "1,000 labels"
LONG = "item,judge,label\n"
OBJECT = '{{"item": "{}", "judge": "{}", "label": "{}"}}'


def report(limit, files):
    """A case from each file's name and a function that writes it to a path."""

    def case(folder):
        for name, write in files.items():
            write(folder / name)
        return ["report", *files, "--json"], f"passes the limit of {limit}"

    return case


def text(opening, block="", times=0, ending=""):
    """A file that repeats a block, with the repeat's number for each @ in it."""

    def write(path):
        with path.open("w", encoding="utf-8") as file:
            file.writelines(chain([opening], (block.replace("@", str(n)) for n in range(times)), [ending]))

    return write


def hollow(size):
    def write(path):
        path.write_text(LONG, "utf-8")
        os.truncate(path, size)

    return write


def padded(member, megabytes, opening=""):
    """An Inspect log or a workbook with one member of spaces."""

    def write(path):
        members = workbook_members([]) if path.suffix == ".xlsx" else {"header.json": "{}"}
        pack(path, {**members, member: chain([opening], repeat(b" " * 10**6, megabytes))})

    return write


def long_rows(judge="j"):
    """10,000 votes by 10 judges."""
    return "".join(f"q@-{n // 10},{judge}{n % 10},{'ppf'[n % 3]}\n" for n in range(10_000))


def wide_rows(judges):
    """100 rows, each with a vote by every judge."""
    rows = ([f"q@-{n}", *("ppf"[(n + j) % 3] for j in range(judges))] for n in range(100))
    return "".join(",".join(row) + "\n" for row in rows)


def wide_header(judges):
    return ",".join(["item", *(f"j{n}" for n in range(judges))]) + "\n"


def workbook(header, rows, cells):
    """Numbered items under a header, with no stated size. `cells(n)` are the numbers beside item n."""

    def write(path):
        letters = [*"ABCDEFGHIJKLMNOPQRSTUVWXYZ"][: len(header)]
        top = "".join(f'<c r="{letter}1" t="s"><v>{n}</v></c>' for n, letter in enumerate(letters))
        row = '<row r="{0}">%s</row>' % "".join(  # noqa: UP031
            f'<c r="{letter}{{0}}"><v>{{{n}}}</v></c>' for n, letter in enumerate(letters, 1)
        )
        body = (
            "".join(row.format(n + 2, n, *cells(n)) for n in range(run, run + 1000))
            for run in range(0, rows, 1000)
        )
        pack(path, workbook_members(chain([f'<row r="1">{top}</row>'], body), header, size=""))

    return write


def _sizes():
    yield "2 GB, one table", report("2 GB", {"v.csv": hollow(2_000_000_001)})
    yield "2 GB, two tables", report("2 GB", {f"{n}.csv": hollow(1_000_000_001) for n in "ab"})
    yield "2 GB unpacked, a workbook", report("2 GB", {"v.xlsx": padded(SHEET, 2001)})
    yield (
        "2 GB unpacked, two logs",
        report("2 GB", {f"{n}.eval": padded("samples/1.json", 1001) for n in "ab"}),
    )
    yield "a record, in a log", report("200,000,000", {"v.eval": padded("samples/1.json", 1900)})
    yield "a workbook's styles", report("100 MB", {"v.xlsx": padded("xl/styles.xml", 1900)})
    cell = '<worksheet><sheetData><row><c t="str"><v>'
    yield "a workbook's cell", report("20,000,000", {"v.xlsx": padded(SHEET, 1900, cell)})
    yield "a record, in JSON", report("200,000,000", {"v.json": text('[{"item": "', "x" * 10**6, 600)})
    yield "a line", report("20,000,000", {"v.csv": text(LONG, "x" * 10**6, 600)})
    yield "columns", report("16,384 columns", {"v.csv": text("item", ",j@", 16_384, "\n")})
    yield "a table's nesting", report("100 levels", {"v.json": text('[{"item": ', "[", 10**6)})


def _votes():
    """Only a table without quotes is refused from its line ends. Other forms take as long as reading them."""
    yield "votes, long", report(VOTES, {"v.csv": text(LONG, long_rows(), 2001)})
    yield "votes, wide", report(VOTES, {"v.csv": text(wide_header(40), wide_rows(40), 5001)})


def _names():
    files = {
        "long": {"v.csv": text(LONG, "q,j@,p\n", 20_001)},
        "in JSON Lines": {"v.jsonl": text("", OBJECT.format("q", "j@", "p") + "\n", 20_001)},
        "in 51 files": {f"{n}.csv": text(LONG, f"q,j{n}-@,p\n", 400) for n in range(51)},
        "in a workbook": {"v.xlsx": workbook(["item", "judge", "label"], 20_001, lambda n: [n, n % 2])},
    }
    yield from ((f"judges, {form}", report(JUDGES, written)) for form, written in files.items())
    yield "labels", report(LABELS, {"v.csv": text(LONG, "q@,a,word@\n", 1001)})
    yield (
        "criteria",
        report("500 criteria", {"v.csv": text("item,judge,label,criterion\n", "q,a,p,c@\n", 501)}),
    )


CASES: dict[str, Callable[[Path], tuple[list[str], str]]] = dict([*_sizes(), *_votes(), *_names()])
