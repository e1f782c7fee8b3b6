"""The rule language: alone, over the rows of a trial, and in each place of a rubric.

Most damage swaps a part of a rule for another of the same type, so that it is evaluated and not only parsed.
"""

import ast
import json
from contextlib import suppress
from decimal import Decimal
from functools import cache

from hypothesis import strategies as st

from site_builder.core.documents import dump_json
from site_builder.core.expressions import Undefined, parse_rule
from site_builder.core.problems import ContentError, Location, Problems
from site_builder.rubrics import (
    Subject,
    Unscorable,
    audit,
    explain_part,
    explain_score,
    explanation,
    load_rubric,
)
from site_builder.studies.proposals.trials.aggregates import AGGREGATES
from site_builder.studies.suites.faults import faults
from tests.fuzz import damage

GIVEN = {"x": Decimal("0.5"), "n": 3, "gap": None, "name": "Ab", "things": [{"type": "a"}, {}]}
ROWS = [{"x": 0.25, "n": 1}, {"x": 1e300, "n": 0}, {"x": -2.5, "n": 7}]
INPUTS = {
    "x": "number",
    "n": "integer",
    "gap": {"type": "number", "optional": True},
    "name": "text",
    "things": "list",
}

# For each type, its plain values and then its forms. A capital stands for a part of that type.
GRAMMAR = {
    "N": (
        f"x; n; gap; 0; 1; -1; 0.5; -0.0; 35; 999; 1e-400; 9e307; 1e300; {'9' * 307}; 0x10",
        "N + N; N - N; N * N; N / N; -N; +N; abs(N); ceil(N); floor(N); sqrt(N); log10(N); round(N); "
        "round(N, N); clamp(N, N, N); min(N, N); max(V); sum(V); len(L); len(T); V[N]; N if B else N",
    ),
    "B": (
        "true; false; null",
        "N < N; N <= N <= N; N > N; N >= N; N == N; T != T; L == L; T in T; N in V; T not in L; T in O; "
        "not B; B and B; B or B or B; known(N); known(O); any(B for x in V); all([B, B])",
    ),
    "T": (r"name; ''; 'type'; 'İß'; '#'; '\0'; '\ud800'", "T + T; lower(T); O[T]; T if B else T"),
    "V": ("[]; [1, 2.5]; (n, x)", "[N]; [N, N, N]; V + V; [N for x in V]; [n for n in V if B]"),
    "L": ("things; []", "V; [L, L]; [T, O, B]; L + L; [[i, i] for i in L]; [L for i in L]"),
    "O": ("things[0]; things[1]; null", "things[N]"),
}
OVER_ROWS = (
    "count(B); share(B); total(N); mean(N); median(N); sd(N); lowest(N); highest(N); "
    "mann_whitney_p(N, N); mann_whitney_u(N, N)"
)
NUMBER = "round(clamp(log10(n) / sqrt(x), 0, 1) * 0.45, 2)"
CONDITION = "any(lower(t['type']) in name + 'a' for t in things if known(t['type'])) and not known(gap)"
LIST = "[sum([floor(x), ceil(x), abs(n)]), name] if len(things) > 1 else [min([1.5, 2])]"
TRIAL = "share(x > 0) >= 0.5 and mean(n * 2) - sd(n) < max(1, -n) or mann_whitney_p(x, n) < 0.05"


def seeds(folder):
    for place, (text, use) in enumerate(
        [
            *((text, _alone) for text in (NUMBER, CONDITION, LIST, TRIAL, TRIAL)),
            (f"clamp({NUMBER}, 0, 1)", _as("share")),
            (CONDITION, _as("condition")),
            (LIST, _as("output")),
        ]
    ):
        (path := folder / f"{place}.txt").write_text(text, "utf-8")
        yield path, lambda path=path, use=use: use(path.read_bytes().decode(errors="replace"), folder)


def _parsed(text):
    return parse_rule(text, Location("rule"), GIVEN, aggregates=AGGREGATES)


def _alone(text, _):
    with suppress(Undefined):
        dump_json(_parsed(text).evaluate(GIVEN, ROWS))


def _as(role):
    def use(text, folder):
        rules = {"share": "x", "condition": "n > 1", "output": "n", role: text}
        part = {
            "weight": 90,
            "rule": rules["share"],
            "boosts": {"b": {"add": 0.1, "when": rules["condition"]}},
        }
        file = {
            "inputs": INPUTS,
            "values": {"v": rules["output"]},
            "parts": {"p": part},
            "caps": {"c": {"at": 9, "when": rules["condition"]}},
            "outputs": {"score": "score", "v": "v"},
        }
        (path := folder / "rubric.json").write_text(json.dumps(file), "utf-8")
        rubric = load_rubric(path, Problems())
        with suppress(Unscorable):
            done = audit(rubric, Subject(rubric, GIVEN))
            dump_json(
                [done.output, explanation(done), explain_score(done), explain_part(done, done.parts[0])]
            )
            for fault in faults(rubric):
                done.output_by(fault.rubric, fault.entry)

    return use


def damaged(data, sound):
    if data.draw(st.integers(0, 9)) == 9:
        return damage.damaged(data, sound)
    start, end, kind = data.draw(st.sampled_from(_parts(sound)))
    new = _grown(data, kind, data.draw(st.integers(1, 4)), over_rows=sound == TRIAL.encode())
    return sound[:start] + new.encode() + sound[end:]


@cache
def _parts(sound):
    """Where each part of a rule that has a value of its own stands, and its type."""
    kinds, parts = {bool: "B", str: "T", list: "L", dict: "O"}, []
    for node in ast.walk(ast.parse(sound, mode="eval")):
        if isinstance(node, ast.expr):
            start, end = node.col_offset, node.end_col_offset
            with suppress(ContentError):  # A function's name, or a part that reads its loop's variable.
                value = _parsed(sound[start:end].decode()).evaluate(GIVEN, ROWS)
                parts += (
                    [] if isinstance(node, ast.GeneratorExp) else [(start, end, kinds.get(type(value), "N"))]
                )
    return parts


def _grown(data, kind, depth, *, over_rows):
    """A random rule of one type, in which one part in thirty is of any type."""
    if data.draw(st.integers(0, 29)) == 29:
        kind = data.draw(st.sampled_from(list(GRAMMAR)))
    plain, forms = (written.split("; ") for written in GRAMMAR[kind])
    if over_rows and kind == "N" and data.draw(st.booleans()):
        forms, over_rows = OVER_ROWS.split("; "), False
    if depth == 0:
        return f"({data.draw(st.sampled_from(plain))})"
    form = data.draw(st.sampled_from(forms))
    grown = (
        _grown(data, c, data.draw(st.integers(0, depth - 1)), over_rows=over_rows) if c in GRAMMAR else c
        for c in form
    )
    return f"({''.join(grown)})"
