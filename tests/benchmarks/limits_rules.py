"""Rules and rubrics that are huge, deeply nested or explosive. Each ends in a result or a located error."""

import json
from collections.abc import Callable
from pathlib import Path

Case = Callable[[Path], tuple[list[str], str]]

STEPS = "passes the limit of 1,000,000 steps"
_INPUT = {"n": 3, "many": list(range(1, 50_001)), "text": "É" * 1_000_000}


def _audit(values: dict[str, str], wanted: str) -> Case:
    """A rubric that prints the last of `values` as `result`."""

    def case(folder: Path) -> tuple[list[str], str]:
        rubric = {
            "inputs": {"n": "number", "many": "list", "text": "text"},
            "values": values,
            "parts": {"all": {"weight": 100, "rule": "1"}},
            "outputs": {"result": list(values)[-1]},
        }
        (folder / "rubric.json").write_text(json.dumps(rubric, indent=1), "utf-8")
        (folder / "input.json").write_text(json.dumps(_INPUT), "utf-8")
        return ["audit", "rubric.json", "input.json"], wanted

    return case


def _rule(text: str, wanted: str) -> Case:
    return _audit({"v": text}, wanted)


def _chain(first: str, step: str, length: int, wanted: str) -> Case:
    """Each value is `step` of the one before, which it calls @."""
    steps = {f"v{place + 1}": step.replace("@", f"v{place}") for place in range(length)}
    return _audit({"v0": first, **steps}, wanted)


def _nested(form: str, core: str, levels: int) -> str:
    for _ in range(levels):
        core = form.replace("@", core)
    return core


def _ancestors(folder: Path) -> tuple[list[str], str]:
    for place in range(1_000):
        (folder / f"r{place}.yaml").write_text(f"extends: r{place + 1}\n", "utf-8")
    return ["audit", "r0.yaml"], "limit of 50 rubrics"


def _many_caps(folder: Path) -> tuple[list[str], str]:
    caps = {f"c{place}": {"at": 50, "when": f"n == {place} and n >= 0"} for place in range(300)}
    files = {
        "site.yaml": {"title": "Caps"},
        "auditors.yaml": {"marker": {"rubric": "r"}},
        "rubrics/r.yaml": {"inputs": {"n": "number"}, "parts": {"all": {"weight": 100, "rule": "1"}}},
        "suites/s/suite.yaml": {
            "reference": "marker",
            "tests": [{"id": n, "input": {"n": n}, "expected": {"score": 50}} for n in range(50)],
        },
    }
    files["rubrics/r.yaml"]["caps"] = caps
    for name, value in files.items():
        (path := folder / "content" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(value), "utf-8")
    return ["build"], "of 1,501 faults planted"


CASES: dict[str, Case] = {
    "a rule of 10 MB": _rule("n+" * 5_000_000 + "n", "limit of 2,000 characters"),
    "a rule in 900 brackets": _rule(_nested("(@)", "n", 900), "cannot be read"),
    "a rule under 1,900 signs": _rule("-" * 1_900 + "n", "limit of 100 levels"),
    "a tower of powers": _rule("9 ** 9 ** 9 ** 9", "may not use a power"),
    "a number of 1,900 digits": _rule("9" * 1_900, "may not use"),
    "a number squared 100 times": _chain("n", "@ * @", 100, '"result": null'),
    "rounding to 1e300 places": _rule("round(n, 1e300)", '"result": null'),
    "a text times a billion": _rule("text * 1000000000", "is not a number"),
    "a text doubled 100 times": _chain("'ab'", "@ + @", 100, "limit of 100,000 in length"),
    "a list doubled 100 times": _chain("[n]", "[@, @]", 100, STEPS),
    "a list doubled 60 times in one rule": _rule(_nested("[[a, a] for a in @]", "[n]", 60), STEPS),
    "a list wrapped 3,000 times": _chain("n", "[@]", 3_000, "limit of 100 levels"),
    "loops 20 deep": _rule(_nested("[@ for i in [1, 2, 3, 4, 5, 6, 7, 8, 9]]", "n", 20), STEPS),
    "a long rule in a long loop": _rule(f"[{' + '.join(['max(i, n / 7)'] * 90)} for i in many]", STEPS),
    "logarithms in a long loop": _rule(f"[[{', '.join(['log10(i)'] * 150)}] for i in many]", STEPS),
    "a search in a long loop": _rule("[i in many for i in many]", STEPS),
    "a join in a long loop": _rule("[many + many for i in many]", STEPS),
    "a long text in a long loop": _rule("[lower(text) for i in many]", STEPS),
    "a rubric of 20,000 values": _chain("n", "@ + 1", 20_000, '"result": 20003'),
    "1,000 unknown names among 1,000": _audit({f"v{n}": f"w{n}" for n in range(1_000)}, "the name 'w999'"),
    "1,000 rubrics that extend each other": _ancestors,
    "faults planted in 300 caps, for 50 cases": _many_caps,
}
