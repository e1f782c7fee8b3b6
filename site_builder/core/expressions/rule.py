"""Parses and checks a rule when it is loaded, and evaluates it later."""

from __future__ import annotations

import ast
import decimal
import functools
import inspect
import re
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, cast

from site_builder.core.expressions.evaluator import MAX_DEPTH, Evaluator, Names
from site_builder.core.expressions.operations import FUNCTIONS, OPERATORS, Aggregate, Undefined, number, truth
from site_builder.core.phrasing import listed
from site_builder.core.problems import ContentError, Location, Problems, quoted, suggest
from site_builder.core.values import settled

MAX_RULE_LENGTH = 2_000
# Every result fits a float, since statistics and JSON readers take it as one.
_ARITHMETIC = decimal.Context(prec=34, Emax=307, Emin=-400)
# Setting up an evaluator takes longer than most rules do, so each is used again.
_IDLE_EVALUATORS: list[Evaluator] = []
_LARGEST = 10**_ARITHMETIC.Emax
_TEXTS = re.compile(r"""(['"])(?:\\.|(?!\1)[^\\])*\1""")
_signature = functools.cache(inspect.signature)
_CONSTANTS = {"true": True, "false": False, "null": None}
_PLAIN_NODES: tuple[type[ast.AST], ...] = (
    *(ast.BinOp, ast.UnaryOp, ast.Compare, ast.BoolOp, ast.And, ast.Or, ast.IfExp),
    *(ast.Subscript, ast.List, ast.Tuple, ast.Load, *OPERATORS),
)
_REFUSED: dict[type[ast.AST], tuple[str, str]] = {
    ast.Attribute: ("a dot", "write object['field']"),
    ast.Pow: ("a power", "multiply, or use sqrt()"),
    ast.Is: ("'is'", "use == or known()"),
    ast.IsNot: ("'is not'", "use != or known()"),
}


@dataclass(frozen=True)
class Rule:
    """A parsed rule, which reads the variables in `names`. Misusing a value raises a `ContentError`.

    A lookup such as `judge('a', 'match')` is one of those variables, and `lookups` gives its arguments.
    """

    text: str
    location: Location
    names: frozenset[str]
    tree: ast.expr = field(repr=False, compare=False)
    aggregates: Mapping[str, Aggregate] = field(repr=False, compare=False)
    lookups: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False, compare=False)

    def evaluate(self, names: Names, rows: Sequence[Names] = ()) -> Any:
        """Evaluate the rule. Returns None if it yields an unknown value without computing with it."""
        return self._run(lambda value: settled(value) if isinstance(value, float) else value, names, rows)

    def holds(self, names: Names, rows: Sequence[Names] = ()) -> bool:
        return bool(self._run(truth, names, rows))

    def number(self, names: Names, rows: Sequence[Names] = ()) -> decimal.Decimal:
        return decimal.Decimal(self._run(number, names, rows))

    def shortened(self) -> Iterator[tuple[str, Rule]]:
        """For mutation tests: each clause of the outermost `and` or `or`, and the rule without it."""
        if not isinstance(tree := self.tree, ast.BoolOp):
            return
        word = " and " if isinstance(tree.op, ast.And) else " or "
        for dropped in tree.values:
            kept = [clause for clause in tree.values if clause is not dropped]
            text = word.join(f"({_written(self.text, clause)})" for clause in kept)
            yield _written(self.text, dropped), replace(self, text=text, tree=ast.BoolOp(tree.op, kept))

    def _run(self, wanted: Callable[[Any], Any], names: Names, rows: Sequence[Names]) -> Any:
        try:
            evaluator = _IDLE_EVALUATORS.pop()
        except IndexError:
            evaluator = Evaluator()
        evaluator.begin(names, self.aggregates, rows)
        try:
            with decimal.localcontext(_ARITHMETIC):
                return wanted(evaluator.eval(self.text, self.tree))
        except Undefined:
            if unknown := list(evaluator.unknown_names):
                raise Undefined(f"{listed(unknown)} {'is' if len(unknown) == 1 else 'are'} unknown") from None
            raise
        except ArithmeticError:
            raise Undefined("it divides by zero, or its result is no finite number") from None
        except TypeError as error:
            message = f"the rule {quoted(self.text)} cannot be evaluated: {error}"
            raise ContentError.at(self.location, message, "mend the rule") from None
        finally:
            _IDLE_EVALUATORS.append(evaluator)


def parse_rule(
    text: str,
    location: Location,
    names: Collection[str],
    *,
    aggregates: Mapping[str, Aggregate] | None = None,
    row_names: Collection[str] = (),
    lookups: Mapping[str, Sequence[str]] | None = None,
) -> Rule:
    """Parse and check a rule. It may use `names` anywhere, and `row_names` inside a call to an aggregate.

    `lookups` maps function names to their parameter names. These functions take only string literals, and the
    caller supplies their results when the rule is evaluated.
    """
    if len(text) > MAX_RULE_LENGTH:
        message = f"the rule passes the limit of {MAX_RULE_LENGTH:,} characters"
        raise ContentError.at(location, message, "split it")
    source = " ".join(line.strip() for line in text.strip().splitlines())
    # The lines are joined, here or by YAML, so a comment would take the rest of the rule with it.
    if "#" in _TEXTS.sub("", source):
        raise ContentError.at(location, f"the rule {quoted(source)} holds a comment", "put it above the rule")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        hint = "write one expression, such as: match >= 0.8 and items > 30"
        raise ContentError.at(location, f"the rule {quoted(source)} cannot be read", hint) from None
    checker = _Checker(source, location, aggregates or {}, frozenset(row_names), lookups or {})
    tree = checker.checked(tree, frozenset(names), frozenset(), 0)
    checker.problems.raise_errors()
    return Rule(source, location, frozenset(checker.read), tree, aggregates or {}, checker.looked_up)


def _written(source: str, node: ast.expr | ast.keyword) -> str:
    return source.encode()[node.col_offset : node.end_col_offset].decode()


@dataclass
class _Checker:
    """Checks a rule's AST against the allowed syntax, and turns its float literals into Decimals."""

    source: str
    location: Location
    aggregates: Mapping[str, Aggregate]
    row_names: frozenset[str]
    lookups: Mapping[str, Sequence[str]]
    looked_up: dict[str, tuple[str, ...]] = field(default_factory=dict)
    problems: Problems = field(default_factory=Problems)
    read: set[str] = field(default_factory=set)
    in_aggregate: bool = False

    def checked(self, node: Any, names: frozenset[str], local: frozenset[str], depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise ContentError.at(
                self.location, f"the rule passes the limit of {MAX_DEPTH} levels", "split it"
            )
        if isinstance(node, list):
            return [self.checked(child, names, local, depth) for child in node]
        if isinstance(node, ast.Constant):
            return self._constant(node)
        if isinstance(node, ast.Name):
            return node if node.id in local else self._name(node, names)
        if isinstance(node, ast.Call):
            if isinstance(node.func, ast.Name) and node.func.id in self.lookups:
                return self._lookup(node, node.func.id)
            self._call(node, names, local, depth + 1)
        elif isinstance(node, ast.ListComp | ast.GeneratorExp):
            self._loop(node, names, local, depth + 1)
        elif isinstance(node, _PLAIN_NODES):
            for name, child in ast.iter_fields(node):
                setattr(node, name, self.checked(child, names, local, depth + 1))
        else:
            self._refuse(node)
        return node

    def _refuse(self, node: ast.AST) -> None:
        what = (
            quoted(_written(self.source, node))
            if isinstance(node, ast.expr | ast.keyword)
            else "this operator"
        )
        what, hint = _REFUSED.get(type(node), (what, "rewrite it"))
        self.problems.error(self.location, f"the rule {quoted(self.source)} may not use {what}", hint)

    def _constant(self, node: ast.Constant) -> ast.Constant:
        if isinstance(node.value, float):
            try:
                node.value = cast(Any, _ARITHMETIC.create_decimal(_written(self.source, node)))
            except ArithmeticError:
                self._refuse(node)
        elif not isinstance(node.value, str | int | None) or (
            isinstance(node.value, int) and node.value > _LARGEST
        ):
            self._refuse(node)
        return node

    def _name(self, node: ast.Name, names: frozenset[str]) -> ast.expr:
        if node.id in _CONSTANTS:
            return ast.copy_location(ast.Constant(_CONSTANTS[node.id]), node)
        if node.id not in names:
            hint = suggest(node.id, sorted(names | self.row_names))
            if node.id in self.row_names:
                hint = (
                    f"it has a value for each item, so use it inside {listed(sorted(self.aggregates), 'or')}"
                )
            self.problems.error(self.location, f"the rule cannot use the name {quoted(node.id)} here", hint)
        self.read.add(node.id)
        return node

    def _lookup(self, node: ast.Call, name: str) -> ast.expr:
        """Replace a lookup call with a variable whose name is the call's normalised text."""
        parameters = self.lookups[name]
        texts = tuple(a.value for a in node.args if isinstance(a, ast.Constant) and isinstance(a.value, str))
        if node.keywords or not len(texts) == len(node.args) == len(parameters):
            message = f"{name}() takes {len(parameters)} texts in quotes"
            self.problems.error(self.location, message, f"write {name}({', '.join(map(repr, parameters))})")
        call = f"{name}({', '.join(map(repr, texts))})"
        self.read.add(call)
        self.looked_up[call] = texts
        return ast.copy_location(ast.Name(call, ast.Load()), node)

    def _call(self, node: ast.Call, names: frozenset[str], local: frozenset[str], depth: int) -> None:
        if not isinstance(node.func, ast.Name) or node.keywords:
            self._refuse(node.keywords[0] if node.keywords else node.func)
            return
        name, functions = node.func.id, {**FUNCTIONS, **self.aggregates}
        if name not in functions:
            self.problems.error(
                self.location,
                f"there is no function {quoted(name)}",
                suggest(name, [*functions, *self.lookups]),
            )
            return
        signature = _signature(functions[name])
        try:
            signature.bind(*node.args)
        except TypeError:
            hint = f"write {name}({', '.join(signature.parameters)})"
            self.problems.error(self.location, f"{name}() is given the wrong number of values", hint)
        was_inside = self.in_aggregate
        if name in self.aggregates:
            if was_inside:
                self.problems.error(self.location, f"{name}() stands inside another aggregate", "move it out")
            self.in_aggregate, names = True, names | self.row_names
        node.args = self.checked(node.args, names, local, depth)
        self.in_aggregate = was_inside

    def _loop(
        self, node: ast.ListComp | ast.GeneratorExp, names: frozenset[str], local: frozenset[str], depth: int
    ) -> None:
        loop = node.generators[0]
        if len(node.generators) > 1 or loop.is_async or not isinstance(loop.target, ast.Name):
            self._refuse(node)
            return
        loop.iter = self.checked(loop.iter, names, local, depth)
        loop.ifs = self.checked(loop.ifs, names, local | {loop.target.id}, depth)
        node.elt = self.checked(node.elt, names, local | {loop.target.id}, depth)
