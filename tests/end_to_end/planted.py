"""A made-up project of every kind of content, with each field that a user controls filled by a function."""

import csv
import json
import sys

AXES = ["specificity", "falsifier", "solo_feasible", "blast_radius", "composability", "reversibility"]
AGENT = """
import json, sys
rationale, error = json.load(open("agent.json", encoding="utf-8"))
if json.load(sys.stdin)["broken"]:
    sys.exit(error)
print(json.dumps({"rationale": rationale, "label": "yes"}))
"""


def plant(root, text, *, name=str, publish="evidence", anonymous=False):
    """`text(field)` gives the words for a field, and `name(stem)` the name of a file or folder."""
    files = {
        **_site(text, name, anonymous),
        **_ensembles(text, name, publish),
        **_suite(text, name, publish),
        **_drill(text, name, publish, anonymous),
        **_scoring(text, name, publish),
        **_proposal(text, name),
    }
    for path, content in files.items():
        _write(root / "content" / path, content)
    _write(root / "agent.py", AGENT)
    _write(root / "agent.json", [text("rationale-live"), text("error-live")])


def _write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerows(content)
        elif path.suffix == ".jsonl":
            file.writelines(json.dumps(line) + "\n" for line in content)
        else:
            file.write(content if isinstance(content, str) else json.dumps(content, indent=1))


def _site(text, name, anonymous):
    person = {"name": text("person-name"), "kind": "human", "description": text("person-about")}
    model = {"name": text("model-name"), "family": text("family"), "description": text("model-about")}
    return {
        "site.yaml": {"title": text("title-site"), "description": text("about-site"), "salt": text("salt")},
        "auditors.yaml": {
            text("person"): {**person, "anonymous": anonymous},
            text("judge-a"): {**model, "kind": "model"},
            "agent": {"command": [sys.executable, "agent.py", text("command")]},
            "unused": {"http": f"http://127.0.0.1:9/{text('endpoint').split()[-1]}"},
            "marker": {"name": text("marker-name"), "rubric": name("rubric")},
        },
        f"pages/{name('about')}.md": f"---\n{json.dumps({'title': text('title-page')})}\n---\n{text('page')}",
    }


def _ensembles(text, name, publish):
    judges = [text("judge-a"), text("judge-b"), text("person")]
    labels = [text("label-a"), text("label-b"), text("label-c")]
    # Truth first. Each item has a miss, so that it is shown; one is suspect, and two are ties.
    patterns = ["0001", "1110", "0010", "0110", "0012", "1210", "2202", "1101"]
    rows = [["item", "judge", "label", "failure_mode", "rationale", "slice", "criterion", "question"]]
    for number, pattern in enumerate(patterns):
        for judge, code in zip(["truth", *judges], pattern, strict=True):
            mode = text("mode") if code == "1" else ""
            said = "" if judge == "truth" else text("rationale")
            about = [text(f"slice-{number % 2}"), text("criterion"), text(f"item-text-{number}")]
            rows.append([text(f"id-{number}"), judge, labels[int(code)], mode, said, *about])
    settings = {
        "title": text("title-ensemble"),
        "labels_source": text("labels-source"),
        "judges": judges,
        "tie_break": "escalate",
        "bands": [{"name": text("band-a"), "from": 0.5, "action": text("action")}, {"name": text("band-b")}],
        "acceptance": [{"says": text("says-acceptance"), "that": "items > 99"}],
        "publish": publish,
    }
    live = {"title": text("title-live"), "judges": ["agent"], "labels": ["yes", "no"], "publish": publish}
    items = [{"id": n, "truth": "no", "q": text("item-text-live"), "broken": n == 2} for n in (1, 2)]
    folder = f"ensembles/{name('panel')}"
    return {
        f"{folder}/ensemble.yaml": settings,
        f"{folder}/votes.csv": rows,
        f"{folder}/rulings.csv": [
            ["item", "label", "note"],
            [text("id-4"), labels[0], text("rationale-ruling")],
        ],
        f"{folder}/notes.md": text("notes"),
        "ensembles/live/ensemble.yaml": live,
        "ensembles/live/items.jsonl": items,
    }


def _suite(text, name, publish):
    rubric = {
        "name": text("title-rubric"),
        "version": text("version"),
        "description": text("about-rubric"),
        "credit": {"by": text("credit"), "license": text("licence")},
        "inputs": {"words": {"type": "text", "says": text("says-input")}},
        "keywords": {
            "found": {
                "in": "words",
                "tiers": {"strong": 1},
                "lexicons": {"any": {"strong": [text("keyword")]}},
            }
        },
        "parts": {
            "all": {"weight": 100, "rule": "found", "says": text("says-part"), "reading": text("reading")}
        },
        "tiers": [{"value": text("tier"), "from": 0}],
    }
    case = {
        "id": text("id-case"),
        "description": text("item-text-about"),
        "note": text("item-text-note"),
        "input": {"words": text("item-text-input"), text("item-text-key"): [1]},
        "expected": {"score": 0, text("field"): text("item-text-expected")},
    }
    suite = {"title": text("title-suite"), "description": text("about-suite"), "standard": text("standard")}
    head = {"name": text("entrant"), "family": text("family")}
    folder = f"suites/{name('suite')}"
    return {
        f"rubrics/{name('rubric')}.yaml": rubric,
        f"{folder}/suite.yaml": {
            **suite,
            "reference": "marker",
            "publish": publish,
            "tests": [case, {**case, "id": "other"}],
        },
        f"{folder}/answers/{name('entrant')}.jsonl": [
            head,
            {"id": case["id"], "output": {"score": 0, text("field"): text("item-text-answer")}},
            {"id": "other", "error": text("error-answer")},
        ],
    }


def _drill(text, name, publish, anonymous):
    scores = {"actual": 7, "potential": 6, "novelty_scale": 4, "novelty_milli": 400}
    candidate = {
        "id": text("key-id"),
        "title": text("key-title"),
        "short": text("key-short"),
        "content": text("key-content"),
        "unknown_fields": [text("key-unknown") + ": UNKNOWN"],
        **scores,
    }
    drill = {
        "title": text("title-drill"),
        "description": text("about-drill"),
        "scope_guardrail": text("scope"),
        "baseline": {"name": text("baseline"), "value": 55},
        "score_names": {"actual": text("score-name")},
        "candidates": [candidate],
        "publish": publish,
        "anonymous": anonymous,
    }
    header = "auditor candidate actual potential novelty blend baseline band rank convergence unknown"
    row = [text("person-rater"), candidate["id"], 7, 6, 4, 60, 55, "AGREE", 1, "no", "UNKNOWN"]
    folder = f"drills/{name('drill')}"
    return {f"{folder}/drill.yaml": drill, f"{folder}/attempts.csv": [header.split(), row]}


def _scoring(text, name, publish):
    high, low, third = text("judge-a"), text("person"), text("judge-b")
    settings = {
        "title": text("title-scoring"),
        "criteria": [text("criterion")],
        "scale": [0, 3],
        "high": high,
        "low": low,
        "runs": 2,
        "floor": 2,
        "tie_break": {"rule": "spread", "judge": third},
        "publish": publish,
    }
    rows = [
        [text(f"id-{item}"), judge, text("criterion"), run, score, text("rationale-scoring")]
        for item in range(3)
        for run in (1, 2)
        for judge, score in ((high, 3), (low, item), (third, 3))
    ]
    folder = f"scorings/{name('scoring')}"
    return {
        f"{folder}/scoring.yaml": settings,
        f"{folder}/scores.csv": [["item", "judge", "criterion", "run", "label", "rationale"], *rows],
        f"{folder}/items.jsonl": [{"id": text(f"id-{n}"), "idea": text("item-text-idea")} for n in range(3)],
    }


def _proposal(text, name):
    front = {
        **{key: text(key) for key in ("kind", "reversibility", "effort", "source")},
        "title": text("title-proposal"),
        "target_files": [text("target")],
        "evidence": [{"E": text("evidence")}],
        "self_score": dict.fromkeys(AXES, 2),
        "history": [
            {"at": "2026-06-18", "move": "meta_genesis", "by": text("person"), "reason": text("reason")}
        ],
        "trial": {
            "study": f"scorings/{name('scoring')}",
            "change": {"tie_break": {"rule": "third-judge", "judge": text("judge-b")}},
            "baseline": {"high": text("person"), "low": text("judge-a")},
            "falsified_if": [{"says": text("says-falsifier"), "that": "count(flipped) == 0"}],
        },
    }
    body = "".join(f"\n## {part}\n\n{text('card')}\n" for part in ("Change", "Expected effect", "Falsifier"))
    return {f"proposals/{name('card')}.md": f"---\n{json.dumps(front)}\n---\n{body}"}


def plant_disguises(root):
    """A project in which private names and texts stand where no setting marks them as private.

    Each has "zq" in it, and nothing else does.
    """
    sentences = [f"Is zqtext number {n} right?" for n in range(8)]
    # The truth, then three judges. The first two of these tie on items 2, 3, 5 and 8.
    patterns = ["0001", "1100", "0010", "0110", "1011", "0111", "1110", "1101"]
    votes = [["yes" if code == "1" else "no" for code in pattern] for pattern in patterns]

    def table(header, ids, more=lambda row: ()):
        return [header, *([item, *row, *more(row)] for item, row in zip(ids, votes, strict=True))]

    def card(study, **trial):
        front = {
            "title": "A change",
            "kind": "panel",
            "self_score": dict.fromkeys(AXES, 2),
            "history": [{"at": "2026-06-18", "move": "meta_genesis", "by": "zqfull  NAME"}],
            "trial": {
                "study": study,
                **trial,
                "falsified_if": [{"says": "It flips", "that": "count(flipped) > 0"}],
            },
        }
        return (
            f"---\n{json.dumps(front)}\n---\n## Change\n\nA\n\n## Expected effect\n\nB\n\n## Falsifier\n\nC\n"
        )

    figures = {"title": "Figures", "publish": "figures"}
    pair = {
        **figures,
        "judges": ["b", "c", "ZQKEY"],
        "policy": {"rule": "majority", "judges": ["b", "c"]},
        "tie_break": "escalate",
    }
    left_off = [
        "item",
        "truth",
        "b",
        "c",
        "Zqkey",
        "zqkey_notes",
        "Comment (Zqfull Name)",
        "checked by",
        "slice",
    ]
    scores = [
        [sentences[item], judge, "depth", run, score]
        for item in range(3)
        for run in (1, 2)
        for judge, score in (("Zqfull Name", 3), ("b", item), ("ZQE\u0301", 3))
    ]
    scoring = {
        "criteria": ["depth"],
        "scale": [0, 3],
        "high": "zqfull name",
        "low": "b",
        "runs": 2,
        "floor": 2,
    }
    scoring["tie_break"] = {"rule": "spread", "judge": "Zqé"}
    case = {"id": "one", "input": {}, "expected": {"score": 0}}
    answer = {"id": "one", "output": {"score": 0}}
    candidate = {
        "id": "c",
        "title": "C",
        "actual": 7,
        "potential": 6,
        "novelty_scale": 4,
        "novelty_milli": 400,
    }
    attempt = "auditor,candidate,actual,potential,novelty,blend,baseline,band,rank,convergence,unknown\n"
    files = {
        "site.yaml": {"title": "Board", "salt": "pepper"},
        "auditors.yaml": {
            "zqkey": {"name": "Zqfull Name", "anonymous": True},
            "zqé": {"anonymous": True},
            **{
                name: {
                    "command": [
                        sys.executable,
                        "-c",
                        f"print('{json.dumps({'rationale': 'r', 'label': label})}')",
                    ]
                }
                for name, label in (("ayes", "yes"), ("noes", "no"), ("third", "yes"))
            },
        },
        "ensembles/spelled/ensemble.yaml": {"title": "Spellings"},
        "ensembles/spelled/votes.csv": table(
            ["item", "truth", "ZQKEY", "zqfull  name", "Zqe\u0301"], range(8)
        ),
        "ensembles/left-off/ensemble.yaml": {
            "title": "Left off",
            "judges": ["b", "c"],
            "tie_break": "escalate",
        },
        "ensembles/left-off/votes.csv": table(
            left_off, range(8), lambda row: [f"zqnote on {row}", f"zqremark on {row}", "Zqfull Name", "zqkey"]
        ),
        "ensembles/sentences/ensemble.yaml": pair,
        "ensembles/sentences/votes.csv": table(["question", "truth", "b", "c", "Zqkey"], sentences),
        "ensembles/sentences/rulings.csv": [
            ["item", "label", "by"],
            ["item-2", "yes", "zqkey"],
            [sentences[2], "no", "zqkey"],
        ],
        "ensembles/words/ensemble.yaml": figures,
        "ensembles/words/votes.csv": table(["term", "truth", "b", "c", "d"], [f"zq{c}" for c in "abcdefgh"]),
        "ensembles/live/ensemble.yaml": {
            **figures,
            "judges": ["ayes", "noes"],
            "labels": ["yes", "no"],
            "tie_break": "extra-judge:third",
        },
        "ensembles/live/items.jsonl": [{"id": sentence, "truth": "no"} for sentence in sentences[:2]],
        "scorings/sentences/scoring.yaml": {**figures, **scoring},
        "scorings/sentences/scores.csv": [["question", "judge", "criterion", "run", "label"], *scores],
        "scorings/fields/scoring.yaml": {"title": "Fields", **scoring},
        "scorings/fields/scores.csv": [
            ["item", "judge", "criterion", "run", "label"],
            *([sentences.index(row[0]), *row[1:]] for row in scores),
        ],
        "scorings/fields/items.jsonl": [{"id": 0, "zqkey_notes": "zqnote", "author": "Zqfull Name"}],
        "suites/suite/suite.yaml": {"title": "Suite", "tests": [case]},
        "suites/suite/answers/ZQKEY.jsonl": [{"family": "zqfamily"}, answer],
        "suites/suite/answers/zqfull name.jsonl": [answer],
        "drills/drill/drill.yaml": {
            "title": "Drill",
            "baseline": {"name": "B", "value": 55},
            "candidates": [candidate],
        },
        "drills/drill/attempts.csv": [
            attempt.strip().split(","),
            ["ｚｑｋｅｙ", "c", 7, 6, 4, 60, 55, "AGREE", 1, "no", ""],
        ],
        "proposals/panel.md": card(
            "ensembles/sentences", change={"policy": {"rule": "majority", "judges": ["zqkey"]}}
        ),
        "proposals/floor.md": card("scorings/sentences", change={"floor": 3.5, "high": "ZQFULL NAME"}),
    }
    for path, content in files.items():
        _write(root / "content" / path, content)
