from typing import Literal

import pytest
from pydantic import Field

from site_builder.core.documents import Model, Number, Text, Whole, parse_yaml, validate
from site_builder.core.problems import ContentError, Location


class Rule(Model):
    judge: Text
    weight: Number = Field(1, le=10)


class Settings(Model):
    version: Text = ""
    runs: Whole = 1
    rules: list[Rule] = Field(default_factory=list)
    tie_break: Literal["escalate"] | Rule = "escalate"


def read(text):
    return validate(Settings, parse_yaml(text, Location("a.yaml")))


@pytest.mark.parametrize("spelling", ["1.10", "1e3", "007", "12", "true"])
def test_text_keeps_its_spelling(spelling):
    assert read(f"version: {spelling}").version == spelling


def test_every_fault_is_told_on_its_line():
    text = "runs: true\nrules:\n  - judge: a\n    weight: 11\n  - wieght: 2\ntie_break: {judge: a, weight: x}"
    with pytest.raises(ContentError) as raised:
        read(text)
    assert str(raised.value).splitlines() == [
        "a.yaml:1: 'runs': true is not a number; write a number",
        "a.yaml:4: 'weight' is 11; it must be at most 10",
        "a.yaml:5: 'judge' is missing; add it",
        "a.yaml:5: unknown key 'wieght'; did you mean 'weight'?",
        "a.yaml:6: 'weight': 'x' is not a number; write digits, with a point for decimals",
    ]
