"""People's tables."""

from site_builder import report

TABLES = {
    "long.csv": "item,judge,label,run,cost_usd,slice\n"
    "1,a,2,1,0.1,s\n1,b,3,1,,s\n1,truth,2,,,s\n2,a,1,1,0.2,t\n2,b,,2,0,t\n",
    "wide.csv": "Round 2;;\nid;question;gold;a;b\n"
    '1;"Why; so?";yes;yes;no\n2;How?;no;no;no\n3;Who?;yes;;yes\n',
    "rows.jsonl": '{"item": 1, "judge": "a", "label": true}\n{"item": 1, "judge": "b", "label": false}\n',
    "rows.json": '[{"id": 1, "a": 0.5, "b": 1.5}, {"id": 2, "a": 2, "b": null}, {"id": 3, "a": 2, "b": 2}]',
}


def seeds(folder):
    for name, text in TABLES.items():
        (path := folder / name).write_text(text, "utf-8")
        yield path, lambda path=path: report(path)
