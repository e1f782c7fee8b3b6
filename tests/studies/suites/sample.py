"""Small projects with one suite, for tests."""

import json

from site_builder.auditors import load_auditors
from site_builder.core.problems import Problems
from site_builder.rubrics import load_rubrics
from site_builder.studies import suites
from site_builder.studies.summary import Context
from tests.rubrics.sample import ESSAY

SUITE = """\
version: "1.10"
tolerances: {score: 2, caps: order-insensitive}
tests:
  - id: best
    description: Full marks are due.
    input: {argument: 4, cited: true}
    expected: {score: 100, tier: pass}
  - id: weak
    input: {argument: 1}
    expected: {score_range: [0, 49], tier: fail}
  - id: copied
    input: {argument: 4, copied: true}
    expected: {score: 49, caps: [copied_text]}
  - id: owned-up
    input: {argument: 3, copied: true, owned_up: true}
    expected: {tier: pass, caps: []}
"""
RIGHT = {
    "best": {"score": 100, "tier": "pass"},
    "weak": {"score": 20, "tier": "fail"},
    "copied": {"score": 49, "caps": ["copied_text"]},
    "owned-up": {"score": 60, "tier": "pass", "caps": []},
}
AUDITORS = """\
marker: {name: The Marker, kind: program, rubric: essay}
agent: {kind: program, command: [agent]}
model: {kind: model, chat: {base_url: "http://127.0.0.1:9/v1", model: m}}
alice: {kind: human, anonymous: true}
"""


class Project:
    def __init__(self, write, settings="", suite=SUITE):
        self.write = lambda name, text: write(f"content/{name}", text)
        self.content = self.write("site.yaml", "title: Test").parent
        self.write("auditors.yaml", AUDITORS)
        self.write("rubrics/essay.yaml", ESSAY)
        self.write("suites/s/suite.yaml", f"{suite}{settings}\n")

    def hand_in(self, name, outputs=RIGHT, header=None, more=()):
        lines = [*([header] if header else []), *({"id": k, "output": v} for k, v in outputs.items()), *more]
        self.write(f"suites/s/answers/{name}.jsonl", "".join(json.dumps(line) + "\n" for line in lines))

    def edit(self, name, old, new):
        text = (self.content / name).read_text("utf-8")
        assert old in text
        self.write(name, text.replace(old, new))

    def load(self, private=False):
        self.problems = Problems()
        self.auditors = load_auditors(self.content / "auditors.yaml", self.problems, private=private)
        rubrics = load_rubrics(self.content / "rubrics", self.problems)
        return suites.load(self.content / "suites/s", Context(self.auditors, self.problems), rubrics)

    def evaluate(self, private=False):
        return suites.evaluate(self.load(private))

    def entrant(self, name):
        return next(entrant for entrant in self.evaluate().entrants if entrant.auditor.id == name)
