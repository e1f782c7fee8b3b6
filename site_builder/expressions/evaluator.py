"""simpleeval, narrowed to the rule language."""

import ast
from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from simpleeval import SimpleEval

from site_builder.expressions.operations import (
    FUNCTIONS,
    OPERATORS,
    Aggregate,
    Undefined,
    entries,
    entry,
    truth,
)
from site_builder.values import settled

Names = Mapping[str, Any]

MAX_LOOP_STEPS = 100_000
_KEPT_NODES = (ast.Constant, ast.UnaryOp, ast.BinOp, ast.Compare)


class Evaluator(SimpleEval):  # type: ignore[misc]
    nodes: dict[type[ast.AST], Callable[[Any], Any]]

    def __init__(self) -> None:
        super().__init__(OPERATORS, FUNCTIONS, {})
        self.nodes = {node: self.nodes[node] for node in _KEPT_NODES} | {
            ast.Name: self._name,
            ast.BoolOp: self._and_or,
            ast.IfExp: lambda node: self._eval(node.body if truth(self._eval(node.test)) else node.orelse),
            ast.Call: self._call,
            ast.Subscript: lambda node: entry(self._eval(node.value), self._eval(node.slice)),
            ast.List: self._list,
            ast.Tuple: self._list,
            ast.ListComp: self._loop,
            ast.GeneratorExp: self._loop,
        }

    def begin(self, names: Names, aggregates: Mapping[str, Aggregate], rows: Sequence[Names]) -> None:
        self.names: Names = names
        self.unknown_names: dict[str, None] = {}
        self._aggregates = aggregates
        self._rows = rows
        self._steps = 0

    def _check_disallowed_items(self, item: object) -> None:
        """Rules are given plain data only, so the walk through every list for modules is spared."""

    def _name(self, node: ast.Name) -> Any:
        value = self.names[node.id]
        if value is None:
            self.unknown_names[node.id] = None
        return settled(value) if isinstance(value, float) else value

    def _list(self, node: ast.List) -> list[Any]:
        return [self._eval(element) for element in node.elts]

    def _and_or(self, node: ast.BoolOp) -> bool:
        """Three-valued: one decisive side settles it, even where the other is undefined."""
        decisive = isinstance(node.op, ast.Or)
        undefined = None
        for side in node.values:
            try:
                if truth(self._eval(side)) == decisive:
                    return decisive
            except Undefined as error:
                undefined = error
        if undefined:
            raise undefined
        return not decisive

    def _call(self, node: ast.Call) -> Any:
        assert isinstance(node.func, ast.Name)
        if aggregate := self._aggregates.get(node.func.id):
            return aggregate(*([self._with(row, argument) for row in self._rows] for argument in node.args))
        return self._eval_call(node)

    def _loop(self, node: ast.ListComp) -> list[Any]:
        (loop,) = node.generators
        assert isinstance(loop.target, ast.Name)
        values = entries(self._eval(loop.iter))
        self._steps += len(values)
        if self._steps > MAX_LOOP_STEPS:
            raise TypeError(f"its loops pass the limit of {MAX_LOOP_STEPS:,} steps")
        scopes = ({loop.target.id: value} for value in values)
        kept = (scope for scope in scopes if all(truth(self._with(scope, test)) for test in loop.ifs))
        return [self._with(scope, node.elt) for scope in kept]

    def _with(self, inner: Names, node: ast.expr) -> Any:
        outer = self.names
        self.names = ChainMap(inner, outer)  # type: ignore[arg-type]
        try:
            return self._eval(node)
        finally:
            self.names = outer
