"""What users stored with an earlier version builds to the same figures, and its records stay current."""

import json

import pytest

from site_builder import build
from site_builder.core.problems import Problems
from site_builder.live import Backlog, plan
from site_builder.project import load_project
from tests.conftest import ROOT

FROZEN = ROOT / "tests" / "frozen"
WORDING = {"reason", "missed"}
# Interval ends are drawn at random, and numpy may change how a seed is turned into draws.
DRAWN = {"low": 0.03, "high": 0.03}


def leaves(value, path=()):
    if not isinstance(value, dict | list):
        yield path, value
        return
    if isinstance(value, list):
        yield (*path, "length"), len(value)
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        if key not in WORDING:
            yield from leaves(inner, (*path, key))


def test_every_name_keeps_its_value(tmp_path):
    results = build(FROZEN, tmp_path).results
    for study in results["ensembles"].values():
        # A newer rule comes last, so the earlier ones keep their places.
        if study["policies"] and study["policies"][-1]["rule"] == "dawid-skene":
            study["policies"].pop()
    now = dict(leaves(results))
    then = dict(leaves(json.loads((FROZEN / "results.json").read_bytes())))
    assert len(then) > 1000
    close = {
        path: pytest.approx(value, abs=DRAWN.get(path[-1], 1e-9)) if isinstance(value, float) else value
        for path, value in then.items()
    }
    assert {path: now.get(path, "gone") for path in then if now.get(path, "gone") != close[path]} == {}


def test_no_record_has_gone_stale():
    project = load_project(FROZEN, Problems())
    studies = [
        Backlog(askable, project.auditors, None)
        for askable in project.askables()
        if askable.key in project.studies
    ]
    assert [(part.askable.key, part.auditor) for part in plan(studies) if part.stale] == []
