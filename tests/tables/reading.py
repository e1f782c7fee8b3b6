"""Reading a table in a test, and its votes as plain values."""

from site_builder.core.problems import Problems
from site_builder.tables import FAILED, TableOptions, read_votes

LONG = "item,judge,label\n1,a,pass\n1,b,pass\n2,a,fail\n2,b,pass\n3,a,fail\n3,b,fail\n"
WIDE = "item,a,b\n1,pass,pass\n2,fail,pass\n3,fail,fail\n"
VOTES = {
    ("1", "a"): "pass",
    ("1", "b"): "pass",
    ("2", "a"): "fail",
    ("2", "b"): "pass",
    ("3", "a"): "fail",
    ("3", "b"): "fail",
}


class Read:
    def __init__(self, *sources, keep=(), awaited=(), **options):
        problems = Problems()
        self.table = read_votes(sources, TableOptions(**options), problems, keep=keep, awaited=awaited)
        self.said = "\n".join(map(str, problems))
        self.account = " ".join(self.table.account(names=True))
        self.judges = self.table.judges

    @property
    def scale(self):
        return self.table.scales[0]

    def label(self, criterion, code):
        return None if code == FAILED else self.table.scales[criterion].labels[code]

    @property
    def votes(self):
        """By item and judge, then by whichever of criterion, run and order the table has."""
        t = self.table
        parts = [(t.items, t.item), (t.judges, t.judge)]
        optional = [(t.criteria, t.criterion), (t.runs, t.run), (t.orders, t.order)]
        parts += [(names, codes) for names, codes in optional if names not in (("",), ("1",))]
        return {
            tuple(names[codes[v]] for names, codes in parts): self.label(t.criterion[v], t.label[v])
            for v in range(len(t))
        }

    @property
    def truth(self):
        t, truth = self.table, self.table.truth
        return {
            t.items[truth.item[e]]
            if t.criteria == ("",)
            else (t.items[truth.item[e]], t.criteria[truth.criterion[e]]): self.label(
                truth.criterion[e], truth.label[e]
            )
            for e in range(len(truth) if truth else 0)
        }
