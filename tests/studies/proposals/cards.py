"""Made-up cards, loaded as a project loads them."""

import json

from site_builder.core.problems import Problems
from site_builder.project import load_project
from site_builder.project.results import evaluate
from tests.studies.scorings.made_up import SPREAD, THIRD

BODY = "## Change\n\nDo it.\n\n## Expected effect\n\nIt helps.\n\n## Falsifier\n\nIt does not.\n"
CHANGES = {"third-judge": {"tie_break": THIRD}, "spread": {"tie_break": SPREAD}}


def write_card(write, name="card", body=BODY, **front):
    given = {"title": name, "kind": "GATE", **({} if "history" in front else {"date": "2026-06-01"}), **front}
    lines = []
    for key, value in given.items():
        entries = [f"  - {json.dumps(entry)}" for entry in value] if key == "history" else []
        lines += [f"{key}:", *entries] if entries else [f"{key}: {json.dumps(value)}"]
    path = write(f"content/proposals/{name}.md", "\n".join(["---", *lines, "---", body]))
    if not (path.parents[1] / "site.yaml").exists():
        write("content/site.yaml", "title: Board")
    return path.parents[2]


def moves(*steps):
    """A history from steps such as "meta_filter_score passed", a day apart."""
    return [
        {"at": f"2026-06-{day:02} 09:00", **dict(zip(("move", "outcome"), step.split(), strict=False))}
        for day, step in enumerate(steps, 1)
    ]


def results_of(root, private=False):
    problems = Problems()
    results = evaluate(load_project(root, problems, private=private), problems)
    return {proposal.id: proposal for proposal in results.proposals}


def tried(write, that, among=None, change=None, study="scorings/s", **trial):
    """The trial of a card with one falsifier."""
    falsifier = {"says": "It fails", "that": that, **({"among": among} if among else {})}
    given = {"study": study, "change": change or CHANGES["third-judge"], "falsified_if": [falsifier], **trial}
    return results_of(write_card(write, trial=given))["card"].trial


def example_trial(write, example, name, judge="third"):
    """The trial of one of the example's own cards, on the study `scorings/s`."""
    text = (example / "proposals" / f"{name}.md").read_text(encoding="utf-8")
    text = text.replace("scorings/idea-filter", "scorings/s")
    for model in ("smollm2-1.7b", "smollm2-360m"):
        text = text.replace(f"judge: {model},", f"judge: {judge},")
    return results_of(write(f"content/proposals/{name}.md", text).parents[2])[name].trial


def figures(finding):
    return {figure.text: float(figure.value) for figure in finding.figures}
