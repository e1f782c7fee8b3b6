"""The names that rules give as text: a field, a part, a cap, a tier or one of an input's choices.

A misspelt `parts['x']` would be unknown, and a misspelt `build == 'x'` false, without a word.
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
    """What is known of a value before any audit. `noun` is the word for one of its fields or choices."""

    noun: str = ""
    fields: Mapping[str, _Shape] | None = None
    choices: Collection[str] | None = None
    entry: _Shape | None = None


_ANY = _Shape()
_Scope = Mapping[str, _Shape]
# What a rule names, the word for it, and what it could have named.
_Mention = tuple[str, str, Collection[str]]


def misspellings(rubric: Rubric, rules: Iterable[Rule]) -> Iterator[Problem]:
    scope = _scope(rubric)
    for rule in rules:
        for name, noun, known in _mentions(rule.tree, scope):
            if name not in known:
                yield Problem(rule.location, f"there is no {noun} {quoted(name)}", suggest(name, known))


def _scope(rubric: Rubric) -> _Scope:
    scope = {name: _declared(spec) for name, spec in rubric.inputs.items()}
    for value in rubric.values:
        if isinstance(value, Value):
            scope[value.name] = _shape(value.rule.tree, scope)
    return scope | {
        "parts": _Shape("part", fields={part.name: _ANY for part in rubric.parts}),
        "caps": _Shape(entry=_Shape("cap", choices=[cap.name for cap in rubric.caps])),
        "tier": _Shape("tier", choices=[tier.value for tier in rubric.tiers if isinstance(tier.value, str)]),
    }


def _declared(spec: Input) -> _Shape:
    if spec.fields is not None:
        fields = {name: _declared(field) for name, field in spec.fields.items()}
        return _Shape("field", fields=fields | ({BARE: _ANY} if spec.shorthand else {}))
    return _Shape("choice", choices=spec.choices, entry=_declared(spec.of) if spec.of else None)


def _shape(node: ast.expr, scope: _Scope) -> _Shape:
    match node:
        case ast.Name(name):
            return scope.get(name, _ANY)
        case ast.Subscript(whole, ast.Constant(str(name))):
            return (_shape(whole, scope).fields or {}).get(name, _ANY)
        case ast.Subscript(whole):
            return _shape(whole, scope).entry or _ANY
        case ast.ListComp(entry, [loop]) | ast.GeneratorExp(entry, [loop]):
            return _Shape(entry=_shape(entry, _inside(loop, scope)))
    return _ANY


def _inside(loop: ast.comprehension, scope: _Scope) -> _Scope:
    assert isinstance(loop.target, ast.Name)
    return {**scope, loop.target.id: _shape(loop.iter, scope).entry or _ANY}


def _mentions(node: ast.AST, scope: _Scope) -> Iterator[_Mention]:
    match node:
        case ast.ListComp(entry, [loop]) | ast.GeneratorExp(entry, [loop]):
            yield from _mentions(loop.iter, scope)
            for inner in (entry, *loop.ifs):
                yield from _mentions(inner, _inside(loop, scope))
            return
        case ast.Subscript(whole, ast.Constant(name)):
            if (shape := _shape(whole, scope)).fields is not None:
                yield str(name), shape.noun, shape.fields
        case ast.Compare(first, signs, others):
            for sign, (left, right) in zip(signs, pairwise([first, *others]), strict=True):
                yield from _compared(left, sign, right, scope)
    for child in ast.iter_child_nodes(node):
        yield from _mentions(child, scope)


def _compared(left: ast.expr, sign: ast.cmpop, right: ast.expr, scope: _Scope) -> Iterator[_Mention]:
    if isinstance(sign, ast.Eq | ast.NotEq):
        yield from _choices([right], _shape(left, scope))
        yield from _choices([left], _shape(right, scope))
    elif isinstance(right, ast.List | ast.Tuple):
        yield from _choices(right.elts, _shape(left, scope))
    else:
        yield from _choices([left], _shape(right, scope).entry or _ANY)


def _choices(nodes: Iterable[ast.expr], shape: _Shape) -> Iterator[_Mention]:
    for node in nodes:
        if shape.choices is not None and isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value, shape.noun, shape.choices
