"""A project with one large, made-up suite for the example's code-review rubric."""

import json
import random
import shutil

from site_builder.core.documents import dump_json
from site_builder.core.problems import Problems
from site_builder.rubrics import RuleCache, Subject, audit, load_rubrics
from tests.benchmarks.peers import ROOT

RUBRIC = "change-review"


def write_suite(root, cases, entrants):
    """The reference is the rubric. The others hand in answers, of which none to 40% are wrong."""
    rng, content = random.Random(1), root / "content"
    (folder := content / "suites" / "large").joinpath("answers").mkdir(parents=True)
    (content / "rubrics").mkdir(exist_ok=True)
    shutil.copy(ROOT / "content" / "rubrics" / f"{RUBRIC}.yaml", content / "rubrics")
    (content / "site.yaml").write_text("title: A made-up suite\n", "utf-8")
    (content / "auditors.yaml").write_text(f"reference: {{kind: program, rubric: {RUBRIC}}}\n", "utf-8")

    rubric, tests = load_rubrics(content / "rubrics", Problems())[RUBRIC], []
    for number in range(cases):
        change = _change(rng)
        expected = json.loads(dump_json(audit(rubric, Subject(rubric, change, RuleCache())).output))
        case = {"id": f"change-{number:04d}", "description": f"Made-up change number {number}."}
        tests.append({**case, "input": change, "expected": expected})
    settings = "title: Made-up changes\nreference: reference\ntolerances: {score: 1}\ntests:\n"
    (folder / "suite.yaml").write_text(settings + "".join(f"  - {json.dumps(t)}\n" for t in tests), "utf-8")

    for number in range(1, entrants):
        share_wrong = 0.4 * (number - 1) / entrants
        lines = (json.dumps(_answer(test, share_wrong, rng)) + "\n" for test in tests)
        (folder / "answers" / f"entrant-{number:02d}.jsonl").write_text("".join(lines), "utf-8")


def _change(rng):
    lines = rng.randint(1, 600)
    severities = rng.choices(["blocker", "major", "minor"], [1, 2, 5], k=rng.randint(0, 3))
    return {
        "lines_changed": lines,
        "lines_tested": rng.randint(0, lines),
        "build": rng.choices(["passing", "failing"], [4, 1])[0],
        "waiver": rng.random() < 0.2,
        "findings": [{"severity": severity, "resolved": rng.random() < 0.5} for severity in severities],
    }


def _answer(test, share_wrong, rng):
    """Three in ten right answers have a score of their own, within the tolerance."""
    output = dict(test["expected"])
    if rng.random() >= share_wrong:
        output["score"] += rng.choices([0, -1, 1], [70, 15, 15])[0]
    elif rng.random() < 0.1:
        return {"id": test["id"], "error": "timed out"}
    else:
        output["score"] += rng.choice([-1, 1]) * rng.randint(2, 20)
        output["decision"] = rng.choice(["rework", "revise", "merge"])
    return {"id": test["id"], "output": output}
