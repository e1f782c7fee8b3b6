"""Rubrics: a standard's scoring rules as data, and the audit of one JSON object by them.

An audit makes one pass: inputs, named values and keywords, parts, the rounded score, caps, tier, outputs.
"""

from site_builder.rubrics.auditing import Audit, RuleCache, Subject, Unscorable, audit
from site_builder.rubrics.compiler import EXPLANATION
from site_builder.rubrics.explain import conclusion, explanation, working
from site_builder.rubrics.extends import changes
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
from site_builder.rubrics.prompt import description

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
    "changes",
    "conclusion",
    "description",
    "explanation",
    "load_rubric",
    "load_rubrics",
    "near_misses",
    "rubric_ids",
    "working",
]
