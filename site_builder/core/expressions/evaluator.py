"""simpleeval, narrowed to the rule language and bounded in the work that one rule can do."""

import ast
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from simpleeval import SimpleEval

from site_builder.core.expressions.operations import (
    FUNCTIONS,
    OPERATORS,
    Aggregate,
    Undefined,
    entries,
    entry,
    truth,
)
from site_builder.core.values import settled

Names = Mapping[str, Any]

MAX_DEPTH = 100
MAX_STEPS = 1_000_000
# A rule without loops cannot spend this on one row, so the size of a sample is no limit.
_STEPS_PER_ROW = 20_000
_CHARACTERS_PER_STEP = 50
_SLOW_FUNCTIONS = {"log10": 60, "sqrt": 5}
# These take constant time, so their argument's size is not charged.
_CONSTANT_TIME = ("len", "known")
_SIZED = frozenset((str, list, tuple, dict))
_KEPT_NODES = (ast.Constant, ast.UnaryOp, ast.BinOp, ast.Compare)


class Evaluator(SimpleEval):  # type: ignore[misc]
    """Evaluates a rule within a budget of steps. Each AST node, and each element of a value, costs one."""

    nodes: dict[type[ast.AST], Callable[[Any], Any]]

    def __init__(self) -> None:
        super().__init__(OPERATORS, FUNCTIONS, {})
        self.nodes = {node: self.nodes[node] for node in _KEPT_NODES} | {
            ast.Name: self._name,
            ast.BoolOp: self._and_or,
            ast.IfExp: lambda node: self._eval(node.body if truth(self._eval(node.test)) else node.orelse),
            ast.Call: self._call,
            ast.Subscript: self._entry,
            ast.List: self._list,
            ast.Tuple: self._list,
            ast.ListComp: self._loop,
            ast.GeneratorExp: self._loop,
        }

    def begin(self, names: Names, aggregates: Mapping[str, Aggregate], rows: Sequence[Names]) -> None:
        self.names: Names = names
        self.unknown_names: dict[str, None] = {}
        self._inner: Names = {}
        self._aggregates = aggregates
        self._rows = rows
        self._steps_left = MAX_STEPS + _STEPS_PER_ROW * len(rows)

    def _eval(self, node: ast.expr) -> Any:
        """Evaluate a node. Rules get only plain data, so simpleeval's scan for modules is skipped."""
        self._steps_left -= 1
        value = self.nodes[type(node)](node)
        if type(value) in _SIZED:
            self._charge_size(value, 1)
        return value

    def _charge_size(self, value: str | Collection[Any], depth: int) -> None:
        """Deduct a value's size from the step budget.

        A list that occurs twice within the value counts twice, since a comparison would walk it twice.
        """
        if isinstance(value, str):
            self._spend(len(value) // _CHARACTERS_PER_STEP)
            return
        if depth > MAX_DEPTH:
            raise TypeError(f"a value in it passes the limit of {MAX_DEPTH} levels")
        self._spend(len(value))
        for inner in (*value, *value.values()) if isinstance(value, dict) else value:
            if type(inner) in _SIZED:
                self._charge_size(inner, depth + 1)

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise TypeError(f"it passes the limit of {MAX_STEPS:,} steps")

    def _name(self, node: ast.Name) -> Any:
        value = (self._inner if node.id in self._inner else self.names)[node.id]
        if value is None:
            self.unknown_names[node.id] = None
        return settled(value) if isinstance(value, float) else value

    def _entry(self, node: ast.Subscript) -> Any:
        """Evaluate `a[b]`. Only the element's size is charged, since a lookup does not walk the container."""
        return entry(self._eval_uncharged(node.value), self._eval(node.slice))

    def _eval_uncharged(self, node: ast.expr) -> Any:
        self._steps_left -= 1
        return self.nodes[type(node)](node)

    def _list(self, node: ast.List) -> list[Any]:
        return [self._eval(element) for element in node.elts]

    def _and_or(self, node: ast.BoolOp) -> bool:
        """Three-valued logic: `false and x` is false and `true or x` is true, even if x is undefined."""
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
        name = node.func.id
        if aggregate := self._aggregates.get(name):
            return aggregate(*([self._with(row, argument) for row in self._rows] for argument in node.args))
        self._steps_left -= _SLOW_FUNCTIONS.get(name, 1)
        return FUNCTIONS[name](
            *map(self._eval_uncharged if name in _CONSTANT_TIME else self._eval, node.args)
        )

    def _loop(self, node: ast.ListComp) -> list[Any]:
        (loop,) = node.generators
        assert isinstance(loop.target, ast.Name)
        scopes = ({loop.target.id: value} for value in entries(self._eval(loop.iter)))
        kept = (scope for scope in scopes if all(truth(self._with(scope, test)) for test in loop.ifs))
        return [self._with(scope, node.elt) for scope in kept]

    def _with(self, names: Names, node: ast.expr) -> Any:
        self._spend(1)
        outer = self._inner
        self._inner = {**outer, **names} if outer else names
        try:
            return self._eval(node)
        finally:
            self._inner = outer
