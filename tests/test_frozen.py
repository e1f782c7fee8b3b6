"""What users stored with an earlier version builds to the same figures, and its records stay current."""

import json

import pytest

from site_builder import build
from site_builder.core.problems import Problems
from site_builder.live import Backlog, plan
from site_builder.project import load_project
from tests.conftest import ROOT

FIRST, SECOND = ROOT / "tests" / "frozen", ROOT / "tests" / "frozen_2"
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


@pytest.fixture(params=[FIRST, SECOND], ids=lambda folder: folder.name)
def frozen(request):
    return request.param


def test_every_name_keeps_its_value(frozen, tmp_path):
    results = build(frozen, tmp_path).results
    for study in results["ensembles"].values() if frozen == FIRST else ():
        # A newer rule comes last, so the earlier ones keep their places.
        if study["policies"] and study["policies"][-1]["rule"] == "dawid-skene":
            study["policies"].pop()
    now = dict(leaves(results))
    then = dict(leaves(json.loads((frozen / "results.json").read_bytes())))
    assert len(then) > 1000
    close = {
        path: pytest.approx(value, abs=DRAWN.get(path[-1], 1e-9)) if isinstance(value, float) else value
        for path, value in then.items()
    }
    assert {path: now.get(path, "gone") for path in then if now.get(path, "gone") != close[path]} == {}


def test_no_record_has_gone_stale(frozen):
    project = load_project(frozen, Problems())
    studies = [
        Backlog(askable, project.auditors, None)
        for askable in project.askables()
        if askable.key in project.studies
    ]
    assert [(part.askable.key, part.auditor) for part in plan(studies) if part.stale] == []


def test_the_acceptance_rule_the_comparisons_and_the_gate_are_still_checked(judgeboard):
    done = judgeboard("check", str(SECOND))
    assert done.exit_code == 0, done.output
    assert "proposals/lower-floor\n  pass" in done.stderr
    # The two histories are too short to rule a regression out.
    assert "3 passed, 2 failed" in judgeboard("check", str(SECOND), "--strict").stderr
