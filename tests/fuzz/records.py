"""Fuzzes what `run` reads and records: record files, the replies in them, and chat completion bodies."""

import json
import shutil
from contextlib import suppress
from functools import partial

from site_builder.core.problems import Problems
from site_builder.live.callers import CallError
from site_builder.live.callers.chat_protocol import chat_reply
from site_builder.project import load_project
from site_builder.project.results import evaluate
from site_builder.site.site import Site
from site_builder.site.theme import Theme
from tests.conftest import ROOT

FROZEN = ROOT / "tests/frozen/content"
# What each small project takes of the frozen one, and the subjects that it keeps where it has items.
PROJECTS = {
    "ensemble": (["ensembles/answer-grading", "proposals/escalate-ties.md"], {"q04", "q05"}),
    "scoring": (["scorings/idea-filter", "proposals/spread.md"], {"quiet-room", "puzzle-table"}),
    "review": (["proposals/runs", "proposals/whole-range.md"], None),
    "drill": (["drills/triage"], None),
    "suite": (["suites/helader", *(f"rubrics/{path.name}" for path in FROZEN.glob("rubrics/hel*"))], None),
}
COMPLETION = {
    "choices": [{"message": {"content": [{"type": "text", "text": "{}"}]}, "finish_reason": "stop"}],
    "usage": {"prompt_tokens": 10, "total_tokens": 12, "prompt_tokens_details": {"cached_tokens": 5}},
}


def seeds(folder):
    for name, (parts, subjects) in PROJECTS.items():
        root = _project(folder / name, parts, subjects)
        render, steps = partial(_render, root, Theme(root)), set()
        render()
        for journal in sorted(root.rglob("runs/*.jsonl")):
            yield journal, render
            # A reply is escaped within its record, where most damage to it would only spoil the line.
            for record in map(json.loads, journal.read_bytes().splitlines()):
                if "reply" in record and record["step"] not in steps:
                    steps.add(record["step"])
                    reply = root / f"{name}-{record['step']}.txt"
                    reply.write_text(record["reply"], "utf-8")
                    yield reply, partial(_with_reply, journal, record, reply, render)
    response = folder / "completion.json"
    response.write_text(json.dumps(COMPLETION), "utf-8")
    yield response, partial(_receive, response)


def _project(root, parts, subjects):
    content = root / "content"
    for part in ("site.yaml", "auditors.yaml", *parts):
        (content / part).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (FROZEN / part).is_dir() else shutil.copyfile)(FROZEN / part, content / part)
    auditors = (content / "auditors.yaml").read_text("utf-8").splitlines(keepends=True)
    known = [
        line
        for line in auditors
        if not line.startswith("  rubric:") or (content / f"rubrics/{line.split()[-1]}.yaml").exists()
    ]
    (content / "auditors.yaml").write_text("".join(known), "utf-8")
    if (card := content / "proposals/whole-range.md").exists():
        text = card.read_text("utf-8")
        card.write_text(text[: text.index("trial:")] + text[text.rindex("---\n") :], "utf-8")
    for path in content.rglob("*.jsonl") if subjects else ():
        lines = path.read_bytes().splitlines(keepends=True)
        key = "id" if path.name == "items.jsonl" else "subject"
        path.write_bytes(b"".join(line for line in lines if json.loads(line)[key] in subjects))
    return root


def _render(root, theme):
    return Site(evaluate(load_project(root, Problems()), Problems()), theme).files


def _with_reply(journal, record, reply, render):
    sound = journal.read_bytes()
    changed = record | {"reply": reply.read_bytes().decode("utf-8", errors="replace")}
    records = [changed if found == record else found for found in map(json.loads, sound.splitlines())]
    journal.write_text("\n".join(map(json.dumps, records)), "utf-8")
    try:
        render()
    finally:
        journal.write_bytes(sound)


def _receive(response):
    with suppress(CallError):
        chat_reply(response.read_bytes())
