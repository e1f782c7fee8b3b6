"""People's tables."""

import json

from site_builder import report
from tests.tables.archives import SHEET, STRINGS, pack, workbook_members

TABLES = {
    "long.csv": "item,judge,label,run,cost_usd,slice\n"
    "1,a,2,1,0.1,s\n1,b,3,1,,s\n1,truth,2,,,s\n2,a,1,1,0.2,t\n2,b,,2,0,t\n",
    "wide.csv": "Round 2;;\nid;question;gold;a;b\n"
    '1;"Why; so?";yes;yes;no\n2;How?;no;no;no\n3;Who?;yes;;yes\n',
    "rows.jsonl": '{"item": 1, "judge": "a", "label": true}\n{"item": 1, "judge": "b", "label": false}\n',
    "sparse.json": json.dumps([{"id": n, f"j{n}": "p", f"j{n + 1}": 'say "f"'} for n in range(14)]),
    "rows.json": '[{"id": 1, "a": 0.5, "b": 1.5}, {"id": 2, "a": 2, "b": null}, {"id": 3, "a": 2, "b": 2}]',
}
WORDS = "Round 2", "item", "judge", "label", "a", "b"
ROWS = (
    '<row r="1"><c r="A1" t="s"><v>0</v></c></row>'
    '<row r="2"><c r="A2" t="s"><v>1</v></c><c r="B2" t="s"><v>2</v></c><c r="C2" t="s"><v>3</v></c></row>'
    '<row r="3"><c r="A3" s="1"><v>7</v></c><c r="B3" t="s"><v>4</v></c><c r="C3"><v>2</v></c></row>'
    '<row r="4"><c r="B4" t="s"><v>5</v></c><c r="C4"><f>C3+1</f><v>3</v></c></row>'
    '<row r="6"><c r="A6" s="2"><v>46000</v></c><c r="B6" t="inlineStr"><is><t>a</t></is></c>'
    '<c r="C6" t="e"><v>#N/A</v></c></row>'
    '<row><c t="b"><v>1</v></c><c t="str"><v>b</v></c><c><v>1.5</v></c></row>'
)


def seeds(folder):
    files = {name: text.encode() for name, text in TABLES.items()}
    files["marked.csv"] = TABLES["wide.csv"].encode("utf-16")
    files["unmarked.json"] = TABLES["rows.json"].encode("utf-16-be")
    book = workbook_members([ROWS], WORDS, merged="A1:C1 A3:A4")
    book[SHEET] = "".join(book[SHEET])
    files["book.xlsx"] = pack(folder / "book.xlsx", book).read_bytes()
    for name, data in files.items():
        (path := folder / name).write_bytes(data)
        yield path, lambda path=path: report(path)
    yield from member_seeds(folder / "repacked.xlsx", book, (SHEET, STRINGS, "xl/workbook.xml"))


def member_seeds(archive, members, names):
    """Members that are packed after their damage, since a checksum stops nearly all damage to an archive."""

    def pack_and_read(name, path):
        report(pack(archive, {**members, name: path.read_bytes()}))

    for name in names:
        (path := archive.with_name(name.rpartition("/")[2])).write_text(members[name], "utf-8")
        yield path, lambda name=name, path=path: pack_and_read(name, path)
