"""Rubrics: a standard's scoring rules as data. Scoring one JSON object by a rubric is called an audit.

An audit runs in this order: inputs, named values and keywords, weighted parts, the rounded score, caps, the
tier, outputs.
"""

from site_builder.rubrics.auditing import Audit, RuleCache, Subject, Unscorable, audit
from site_builder.rubrics.compiler import EXPLANATION
from site_builder.rubrics.explain import explain_part, explain_score, explanation
from site_builder.rubrics.extends import changed_rules
from site_builder.rubrics.inputs import Input, near_misses
from site_builder.rubrics.loading import load_rubric, load_rubrics, rubric_ids
from site_builder.rubrics.model import (
    Boost,
    Cap,
    Credit,
    Keywords,
    NamedRule,
    Output,
    Part,
    Rubric,
    Step,
    Value,
)
from site_builder.rubrics.prompt import prompt_text

__all__ = [
    "EXPLANATION",
    "Audit",
    "Boost",
    "Cap",
    "Credit",
    "Input",
    "Keywords",
    "NamedRule",
    "Output",
    "Part",
    "Rubric",
    "RuleCache",
    "Step",
    "Subject",
    "Unscorable",
    "Value",
    "audit",
    "changed_rules",
    "explain_part",
    "explain_score",
    "explanation",
    "load_rubric",
    "load_rubrics",
    "near_misses",
    "prompt_text",
    "rubric_ids",
]
