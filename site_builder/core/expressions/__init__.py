"""The rule language of rubrics, acceptance criteria and falsifiers.

A rule is one Python-like expression in exact decimals, with no attributes, powers or statements. Its syntax
and names are checked when it is loaded. An unknown value (None) may be passed along and tested with `known`;
computing with it raises `Undefined`, so it is never mistaken for 0 or false.
"""

from site_builder.core.expressions.operations import Aggregate, Undefined, number
from site_builder.core.expressions.rule import Rule, parse_rule

__all__ = ["Aggregate", "Rule", "Undefined", "number", "parse_rule"]
