"""Small rubrics for tests."""

import textwrap

import pytest

from site_builder.core.problems import ContentError, Problems
from site_builder.rubrics import Subject, audit, load_rubric

ESSAY = """\
name: Essay
version: "1.0"
inputs:
  argument: {type: integer, min: 0, max: 4}
  cited: {type: boolean, default: false}
  copied: {type: boolean, default: false}
  owned_up: {type: boolean, default: false}
parts:
  argument: {weight: 80, rule: argument / 4}
  research:
    weight: 20
    boosts:
      source: {add: 1, when: cited}
caps:
  copied_text: {at: 49, when: copied, unless: owned_up}
tiers:
  - {value: fail, from: 0}
  - {value: pass, from: 60}
"""


def rubric_of(folder, text, name="rubric"):
    path = folder / f"{name}.yaml"
    path.write_text(textwrap.dedent(text), encoding="utf-8")
    return load_rubric(path, Problems())


def audited(rubric, **given):
    return audit(rubric, Subject(rubric, given))


def refusals(work):
    """Each problem that `work` raises, without its folder."""
    with pytest.raises(ContentError) as raised:
        work()
    return [
        str(problem).replace(problem.location.file, problem.location.file.rpartition("/")[2], 1)
        for problem in raised.value.problems
    ]
