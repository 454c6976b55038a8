"""Running a kernel's source on symbols. What Python can work out is worked out, and the rest is written as WGSL.

Helpers are inlined. Records are never copied but by `gather`, so a name stands for a place, as it does in numba.
"""

from __future__ import annotations

import ast
import inspect
import operator
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, reduce
from typing import Any

from ...runtime import decorators, intrinsics
from ...runtime.maths import maximum, minimum
from .memory import WORD, Table
from .symbols import FLOAT, INT, Body, Symbol, is_number, kind_of, rebuilt, spelled

OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: operator.mod,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.USub: operator.neg,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
INTRINSICS: dict[Any, Callable[..., Any]] = {
    intrinsics.gather: Table.gather,
    intrinsics.scatter: Table.scatter,
    intrinsics.at_byte: lambda table, offset: table.at_word(offset // WORD),
    intrinsics.part: lambda table, first, count: replace(table, first=table.first + first),
    intrinsics.bits: lambda mask: mask,  # it only skips work that would change nothing, so a lane may go by its own
    intrinsics.fetch_add: lambda counter, amount: counter.write(amount),
    len: Table.length,
}
FORMULAS: dict[Any, Callable[..., Any]] = {min: minimum, max: maximum}
RESULT = "return"  # a name that no variable has


@cache
def definition_of(function: Callable[..., Any]) -> ast.FunctionDef:
    [definition] = ast.parse(inspect.getsource(function)).body
    assert isinstance(definition, ast.FunctionDef)
    return definition


@cache
def _reassigned(function: Callable[..., Any]) -> set[str]:
    """The names that need a variable. Any other keeps the one value that it is given."""
    nodes = list(ast.walk(definition_of(function)))
    counters = {node.target for node in nodes if isinstance(node, ast.For)}
    stored = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store) and n not in counters]
    stored += [node.arg for node in nodes if isinstance(node, ast.arg)]
    stored += [RESULT for node in nodes if isinstance(node, ast.Return)]
    return {name for name, times in Counter(stored).items() if times > 1}


def _truth(value: Any) -> Symbol | bool:
    return value.truth() if isinstance(value, Symbol) else bool(value)


class Variable(Symbol):
    """What a reassigned name holds. It is copied when it is read, as it may change."""


class Call:
    """One call of a function. A job's loop over its range runs once, for the index that `loops` gives its source."""

    def __init__(self, body: Body, function: Callable[..., Any], arguments: Sequence[Any], loops: dict[str, Symbol]):
        self._body, self._function, self._loops = body, function, loops
        self._names: dict[str, Any] = {}
        self._variables: dict[tuple[Any, ...], Variable] = {}
        for parameter, argument in zip(definition_of(function).args.args, arguments, strict=True):
            self._bind(parameter.arg, argument)

    def run(self) -> Any:
        self._statements(definition_of(self._function).body, ast.Return)
        return self._copied(self._names.get(RESULT))

    def _statements(self, nodes: Sequence[ast.stmt], jump: type | None = None) -> None:
        """`jump` is the statement that skips the rest of these and nothing else, if there is one."""
        for place, node in enumerate(nodes):
            match node:
                case ast.If():
                    return self._branch(node, nodes[place + 1 :], jump)
                case ast.Return() | ast.Continue() if type(node) is jump:
                    if isinstance(node, ast.Return) and node.value:
                        self._bind(RESULT, self._value(node.value))
                    break
                case ast.For(target=ast.Name(id=name)):
                    self._loop(name, node)
                case ast.Assign():
                    value = self._value(node.value)
                    for target in node.targets:
                        self._assign(target, value)
                case ast.AugAssign():
                    self._assign(node.target, self._operation(node.op, node.target, node.value))
                case ast.Expr():
                    self._value(node.value)
                case _:
                    raise self._unsupported(node)
        return None

    def _branch(self, node: ast.If, rest: Sequence[ast.stmt], jump: type | None) -> None:
        """What follows a branch that jumps away becomes a part of the other."""
        condition = _truth(self._value(node.test))
        if not isinstance(condition, Symbol):
            self._statements([*(node.body if condition else node.orelse), *rest], jump)
            return
        jumps = type(node.body[-1]) is jump
        with self._body.block(f"if {condition.name}"):
            self._statements(node.body, jump if jumps else None)
        if jumps or node.orelse:
            with self._body.block("else"):
                self._statements([*node.orelse, *rest] if jumps else node.orelse, jump if jumps else None)
        if not jumps:
            self._statements(rest, jump)

    def _loop(self, name: str, node: ast.For) -> None:
        if index := [own for source, own in self._loops.items() if source == ast.unparse(node.iter)]:
            self._names[name] = index[0]
            self._statements(node.body, ast.Continue)
            return
        if not isinstance(node.iter, ast.Call) or self._value(node.iter.func) is not range:
            raise self._unsupported(node)
        bounds = [self._value(argument) for argument in node.iter.args]
        first, end, step = [0, *bounds, 1] if len(bounds) == 1 else [*bounds, 1][:3]
        if isinstance(first, int) and isinstance(end, int) and first >= end:
            return
        i = self._body.variable(INT)
        with self._body.block(f"for ({i} = {spelled(first, INT)}; {i} < {spelled(end, INT)}; {i} += {step})"):
            self._names[name] = self._body.let(INT, i)
            self._statements(node.body, ast.Continue)

    def _assign(self, target: ast.expr, value: Any) -> None:
        match target:
            case ast.Name():
                self._bind(target.id, value)
            case ast.Tuple():
                for inner, part in zip(target.elts, value, strict=True):
                    self._assign(inner, part)
            case ast.Attribute():
                self._value(target.value).field(target.attr).write(value)
            case ast.Subscript():
                self._value(target.value).element(self._value(target.slice)).write(value)
            case _:
                raise self._unsupported(target)

    def _bind(self, name: str, value: Any) -> None:
        self._names[name] = self._stored((name,), value) if name in _reassigned(self._function) else value

    def _stored(self, key: tuple[Any, ...], value: Any) -> Any:
        if isinstance(value, tuple):
            return rebuilt(value, (self._stored((*key, place), part) for place, part in enumerate(value)))
        if not is_number(value):
            return value
        if key not in self._variables:
            self._variables[key] = Variable(self._body, kind_of(value), self._body.variable(kind_of(value)))
        variable = self._variables[key]
        if variable.kind not in (kind_of(value), FLOAT):
            raise TypeError(f"{key[0]} changes its type in {self._function.__name__}")
        self._body.write(f"{variable.name} = {spelled(value, variable.kind)};")
        return variable

    def _copied(self, value: Any) -> Any:
        if isinstance(value, tuple):
            return rebuilt(value, map(self._copied, value))
        return self._body.let(value.kind, value.name) if isinstance(value, Variable) else value

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant():
                return node.value
            case ast.Name() if node.id in self._names:
                return self._copied(self._names[node.id])
            case ast.Name():
                return (self._function.__builtins__ | self._function.__globals__)[node.id]  # type: ignore[attr-defined]
            case ast.Tuple():
                return tuple(map(self._value, node.elts))
            case ast.Attribute():
                owner = self._value(node.value)
                return getattr(owner, node.attr) if isinstance(owner, tuple) else owner.field(node.attr).read()
            case ast.Subscript():
                owner, index = self._value(node.value), self._value(node.slice)
                return owner[index] if isinstance(owner, tuple) else owner.element(index).read()
            case ast.UnaryOp(op=ast.Not()):
                truth = _truth(self._value(node.operand))
                return truth.call("!") if isinstance(truth, Symbol) else not truth
            case ast.UnaryOp():
                return self._operation(node.op, node.operand)
            case ast.BinOp():
                return self._operation(node.op, node.left, node.right)
            case ast.Compare(ops=[comparison], comparators=[right]):
                return self._operation(comparison, node.left, right)
            case ast.BoolOp():
                return self._connective(node)
            case ast.IfExp():
                truth = _truth(self._value(node.test))
                if isinstance(truth, Symbol):
                    return truth.select(self._value(node.body), self._value(node.orelse))
                return self._value(node.body if truth else node.orelse)
            case ast.Call(func=ast.Name(id=name)) if name.startswith("prefetch"):
                return None
            case ast.Call(keywords=[]):
                return self._call(self._value(node.func), [self._value(argument) for argument in node.args])
        raise self._unsupported(node)

    def _operation(self, sign: ast.AST, *operands: ast.expr) -> Any:
        return OPERATORS[type(sign)](*map(self._value, operands))

    def _connective(self, node: ast.BoolOp) -> Symbol | bool:
        """A truth value. No operand has a side effect, so all are worked out."""
        is_or, truths = isinstance(node.op, ast.Or), [_truth(self._value(each)) for each in node.values]
        if any(truth is is_or for truth in truths):
            return is_or
        return reduce(operator.or_ if is_or else operator.and_, truths)

    def _call(self, function: Any, arguments: list[Any]) -> Any:
        if function in INTRINSICS:
            return INTRINSICS[function](*arguments)
        if function in decorators.INLINES:
            return Call(self._body, function, arguments, self._loops).run()
        if function in decorators.FORMULAS or function in FORMULAS:
            return FORMULAS.get(function, function)(*map(self._body.entered, arguments))
        return function(*arguments)  # `abs`, or a tuple's class

    def _unsupported(self, node: ast.AST) -> Exception:
        return NotImplementedError(f"{self._function.__name__} cannot run on a GPU: {ast.unparse(node)}")
