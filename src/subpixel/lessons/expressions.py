"""The small language that a lesson measures in: Python's syntax, over whole traces at once.

A text is parsed by `ast`, refused if it holds anything that is not listed here, and then walked.
It is never run as Python.
"""

import ast
import inspect
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from typing import Protocol

from subpixel.errors import InputError
from subpixel.lessons import limits, operators
from subpixel.lessons.functions import FUNCTIONS
from subpixel.lessons.values import LARGEST, Series, Value, as_tuple, as_whole, plain
from subpixel.wording import did_you_mean

_OPERATORS = {
    *operators.ARITHMETIC,
    *operators.BITS,
    *operators.SHIFTS,
    *operators.COMPARISONS,
    *(ast.USub, ast.UAdd, ast.Not),
}
_SYNTAX = "Use numbers, names, + - * / // % & | ^ << >>, comparisons, and, or, not, and [...]."


class Scope(Protocol):
    def lookup(self, name: str) -> Value: ...

    def of(self, run: str, variant: str | None) -> "Scope":
        """The same names in another run. A variant of None is the present one."""


@dataclass(frozen=True)
class Expression:
    text: str
    tree: ast.expr = field(repr=False, compare=False)
    names: tuple[str, ...]
    """The names that it reads, less those of functions."""
    others: tuple[tuple[str, str | None], ...]
    """The run and the variant of each `of(...)`."""

    def evaluate(self, scope: Scope) -> Value:
        return _value(self.tree, scope)


@lru_cache(maxsize=1024)
def parse(text: str) -> Expression:
    """Raises InputError, with no place, for a text that is not in the language."""
    text = " ".join(text.split())
    if len(text) > limits.EXPRESSION_LENGTH:
        raise InputError(
            f"this expression is longer than {limits.EXPRESSION_LENGTH:,} characters",
            mend="Name its parts under [series].",
        )
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise InputError(f"`{text}` is not an expression", mend=_advice(text)) from None
    nodes = list(_checked(tree, depth=1))
    names = dict.fromkeys(node.id for node in nodes if isinstance(node, ast.Name))
    others = (_other_run(node) for node in nodes if isinstance(node, ast.Call) and _is_of(node))
    return Expression(text, tree, tuple(names), tuple(others))


def _advice(text: str) -> str:
    if "$" in text:
        return "Write hex as in Python here: 0x20, not $20."
    if re.search(r"(?<![=!<>])=(?!=)", text):
        return "Compare with ==."
    return "Write it as in Python, such as max(height) or count(speed > 0), and check the brackets."


def _checked(node: ast.expr, depth: int) -> Iterator[ast.expr]:
    if depth > limits.EXPRESSION_DEPTH:
        raise InputError(
            f"this expression is more than {limits.EXPRESSION_DEPTH} levels deep",
            mend="Name its parts under [series].",
        )
    yield node
    for part in _parts(node):
        yield from _checked(part, depth + 1)


def _parts(node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.Name():
            return []
        case ast.Constant(int() | float() as number) if abs(number) < LARGEST:
            return []
        case ast.Tuple(parts) | ast.BoolOp(_, parts):
            return parts
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return [operand]
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return [left, right]
        case ast.Compare(left, ops, rights) if _OPERATORS.issuperset(map(type, ops)):
            return [left, *rights]
        case ast.Subscript(value, ast.Slice(lower, upper, None)):
            return [each for each in (value, lower, upper) if each]
        case ast.Subscript(value, index):
            return [value, index]
        case ast.Call(ast.Name(name), arguments, []):
            return _arguments(node, name, arguments)
    raise InputError(f"`{ast.unparse(node)}` cannot be used in an expression", mend=_SYNTAX)


def _arguments(call: ast.Call, name: str, arguments: list[ast.expr]) -> list[ast.expr]:
    if _is_of(call):
        _other_run(call)
        return [arguments[1]]
    if name not in FUNCTIONS:
        known = [*FUNCTIONS, "of"]
        mend = did_you_mean(name, known) or f"The functions are {', '.join(known)}."
        raise InputError(f"there is no function `{name}`", mend=mend)
    signature = inspect.signature(FUNCTIONS[name])
    try:
        signature.bind(*arguments)
    except TypeError:
        raise InputError(
            f"`{ast.unparse(call)}` has the wrong number of arguments",
            mend=f"Write {name}({', '.join(signature.parameters)}).",
        ) from None
    return arguments


def _is_of(call: ast.Call) -> bool:
    return isinstance(call.func, ast.Name) and call.func.id == "of"


def _other_run(call: ast.Call) -> tuple[str, str | None]:
    match call.args:
        case [ast.Constant(str(run)), _]:
            return run, None
        case [ast.Constant(str(run)), _, ast.Constant(str(variant))]:
            return run, variant
    raise InputError(
        f"`{ast.unparse(call)}` does not name a run",
        mend='Write of("run", expression) or of("run", expression, "variant").',
    )


def _value(node: ast.expr, scope: Scope) -> Value:
    match node:
        case ast.Name(name):
            return scope.lookup(name)
        case ast.Constant(int() | float() as number):
            return plain(number)
        case ast.Tuple(parts):
            return as_tuple(tuple(_value(part, scope) for part in parts))
        case ast.UnaryOp(op, operand):
            as_binary = {ast.USub: ast.Sub, ast.UAdd: ast.Add}.get(type(op), ast.Eq)
            return operators.apply(as_binary, 0, _value(operand, scope))
        case ast.BinOp(left, op, right):
            return operators.apply(type(op), _value(left, scope), _value(right, scope))
        case ast.BoolOp():
            return _logic(node, scope)
        case ast.Compare(left, ops, rights):
            sides = [_value(side, scope) for side in (left, *rights)]
            links = map(operators.apply, map(type, ops), sides, sides[1:])
            return reduce(lambda one, other: operators.apply(ast.And, one, other), links)
        case ast.Subscript():
            return _subscript(node, scope)
    assert isinstance(node, ast.Call)
    return _call(node, scope)


def _logic(node: ast.BoolOp, scope: Scope) -> Value:
    """A single truth that decides it ends it, so `any(c) and first(c) < 9` is safe."""
    undecided = isinstance(node.op, ast.And)
    result: Value = undecided
    for part in node.values:
        result = operators.apply(type(node.op), result, _value(part, scope))
        if not isinstance(result, Series) and result != undecided:
            break
    return result


def _subscript(node: ast.Subscript, scope: Scope) -> Value:
    value = _value(node.value, scope)

    def place(index: ast.expr) -> int:
        # Only a written -1 counts from the end. One that was worked out is a slip.
        number = as_whole(_value(index, scope))
        is_written = isinstance(index, ast.UnaryOp) and isinstance(index.operand, ast.Constant)
        return number + operators.bounds(value).stop if is_written and number < 0 else number

    if isinstance(part := node.slice, ast.Slice):
        start, stop = (place(each) if each else None for each in (part.lower, part.upper))
        return operators.cut(value, start, stop)
    return operators.pick(value, place(part))


def _call(node: ast.Call, scope: Scope) -> Value:
    if _is_of(node):
        return _value(node.args[1], scope.of(*_other_run(node)))
    assert isinstance(node.func, ast.Name)
    arguments = [_value(argument, scope) for argument in node.args]
    try:
        return FUNCTIONS[node.func.id](*arguments)
    except InputError as error:
        raise InputError(f"`{ast.unparse(node)}`: {error.cause}", mend=error.mend) from None
