"""Check the string literals in rules that refer to a field, part, cap, tier or input choice.

Without this check, a misspelt `parts['x']` would silently be unknown and a misspelt `build == 'x'` would
silently be false.
"""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from site_builder.core.expressions import Rule
from site_builder.core.problems import Problem, quoted, suggest
from site_builder.rubrics.inputs import BARE, Input
from site_builder.rubrics.model import Rubric, Value


@dataclass(frozen=True)
class _Shape:
    """The statically known structure of a value: its fields, its possible strings, or its list items.

    `noun` is what an error message calls one of the fields or choices.
    """

    noun: str = ""
    fields: Mapping[str, _Shape] | None = None
    choices: Collection[str] | None = None
    entry: _Shape | None = None


_ANY = _Shape()
_Scope = Mapping[str, _Shape]
# A literal in a rule, the noun for it in messages, and the valid values.
_Reference = tuple[str, str, Collection[str]]


def misspellings(rubric: Rubric, rules: Iterable[Rule]) -> Iterator[Problem]:
    """Yield an error for each literal in `rules` that can never match."""
    scope = _scope(rubric)
    for rule in rules:
        for name, noun, known in _references(rule.tree, scope):
            if name not in known:
                yield Problem(rule.location, f"there is no {noun} {quoted(name)}", suggest(name, known))


def _scope(rubric: Rubric) -> _Scope:
    scope = {name: _input_shape(spec) for name, spec in rubric.inputs.items()}
    for value in rubric.values:
        if isinstance(value, Value):
            scope[value.name] = _infer_shape(value.rule.tree, scope)
    return scope | {
        "parts": _Shape("part", fields={part.name: _ANY for part in rubric.parts}),
        "caps": _Shape(entry=_Shape("cap", choices=[cap.name for cap in rubric.caps])),
        "tier": _Shape("tier", choices=[tier.value for tier in rubric.tiers if isinstance(tier.value, str)]),
    }


def _input_shape(spec: Input) -> _Shape:
    if spec.fields is not None:
        fields = {name: _input_shape(field) for name, field in spec.fields.items()}
        return _Shape("field", fields=fields | ({BARE: _ANY} if spec.shorthand else {}))
    return _Shape("choice", choices=spec.choices, entry=_input_shape(spec.of) if spec.of else None)


def _infer_shape(node: ast.expr, scope: _Scope) -> _Shape:
    match node:
        case ast.Name(name):
            return scope.get(name, _ANY)
        case ast.Subscript(whole, ast.Constant(str(name))):
            return (_infer_shape(whole, scope).fields or {}).get(name, _ANY)
        case ast.Subscript(whole):
            return _infer_shape(whole, scope).entry or _ANY
        case ast.ListComp(entry, [loop]) | ast.GeneratorExp(entry, [loop]):
            return _Shape(entry=_infer_shape(entry, _loop_scope(loop, scope)))
    return _ANY


def _loop_scope(loop: ast.comprehension, scope: _Scope) -> _Scope:
    assert isinstance(loop.target, ast.Name)
    return {**scope, loop.target.id: _infer_shape(loop.iter, scope).entry or _ANY}


def _references(node: ast.AST, scope: _Scope) -> Iterator[_Reference]:
    match node:
        case ast.ListComp(entry, [loop]) | ast.GeneratorExp(entry, [loop]):
            yield from _references(loop.iter, scope)
            for inner in (entry, *loop.ifs):
                yield from _references(inner, _loop_scope(loop, scope))
            return
        case ast.Subscript(whole, ast.Constant(name)):
            if (shape := _infer_shape(whole, scope)).fields is not None:
                yield str(name), shape.noun, shape.fields
        case ast.Compare(first, operators, others):
            for operator, (left, right) in zip(operators, pairwise([first, *others]), strict=True):
                yield from _compared(left, operator, right, scope)
    for child in ast.iter_child_nodes(node):
        yield from _references(child, scope)


def _compared(left: ast.expr, operator: ast.cmpop, right: ast.expr, scope: _Scope) -> Iterator[_Reference]:
    if isinstance(operator, ast.Eq | ast.NotEq):
        yield from _choices([right], _infer_shape(left, scope))
        yield from _choices([left], _infer_shape(right, scope))
    elif isinstance(right, ast.List | ast.Tuple):
        yield from _choices(right.elts, _infer_shape(left, scope))
    else:
        yield from _choices([left], _infer_shape(right, scope).entry or _ANY)


def _choices(nodes: Iterable[ast.expr], shape: _Shape) -> Iterator[_Reference]:
    for node in nodes:
        if shape.choices is not None and isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value, shape.noun, shape.choices
