"""Stand-ins for numbers, whose operators write WGSL. A formula runs on them as it is."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from ...runtime import maths

FLOAT, INT, BOOL = "f32", "i32", "bool"


def kind_of(value: Any) -> str:
    return value.kind if isinstance(value, Symbol) else {float: FLOAT, int: INT, bool: BOOL}[type(value)]


def is_number(value: Any) -> bool:
    return isinstance(value, Symbol | float | int)


def spelled(value: Any, kind: str) -> str:
    """A symbol or a Python number, as an expression of that kind."""
    if isinstance(value, Symbol):
        return value.name if value.kind == kind else f"{kind}({value.name})"
    return f"({float(value)!r}f)" if kind == FLOAT else f"({int(value)}i)" if kind == INT else str(bool(value)).lower()


def rebuilt(old: tuple[Any, ...], parts: Any) -> tuple[Any, ...]:
    """A tuple of the same type."""
    return tuple(parts) if type(old) is tuple else type(old)(*parts)


class Body:
    """The text of a function, as it is written."""

    def __init__(self) -> None:
        self._variables: list[str] = []
        self._lines: list[str] = []
        self._numbers, self._depth = count(), 1

    def __str__(self) -> str:
        return "\n".join([*self._variables, *self._lines])

    def write(self, line: str) -> None:
        self._lines.append("  " * self._depth + line)

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        self.write(header + " {")
        self._depth += 1
        yield
        self._depth -= 1
        self.write("}")

    def let(self, kind: str, expression: str) -> Symbol:
        symbol = Symbol(self, kind, f"t{next(self._numbers)}")
        self.write(f"let {symbol.name} = {expression};")
        return symbol

    def variable(self, kind: str) -> str:
        """One that the whole function sees."""
        name = f"v{next(self._numbers)}"
        self._variables.append(f"  var {name}: {kind};")
        return name

    def entered(self, value: Any) -> Any:
        """With symbols for its Python numbers, which is how a formula takes its arguments."""
        if isinstance(value, tuple):
            return rebuilt(value, map(self.entered, value))
        return value if isinstance(value, Symbol) else self.let(kind_of(value), spelled(value, kind_of(value)))


def _common_kind(*operands: Any) -> str:
    return min(map(kind_of, operands), key=(FLOAT, INT, BOOL).index)


def _operator(sign: str, least: Any = 0, result: str | None = None, reflected: bool = False) -> Any:
    """The operands are promoted as in Python, and at least to the kind of `least`."""

    def method(self: Symbol, other: Any) -> Any:
        if isinstance(other, tuple):
            return NotImplemented
        kind, (a, b) = _common_kind(self, other, least), (other, self) if reflected else (self, other)
        return self.body.let(result or kind, f"{spelled(a, kind)} {sign} {spelled(b, kind)}")

    return method


class Symbol:
    """A value that only the GPU will know."""

    def __init__(self, body: Body, kind: str, name: str) -> None:
        self.body, self.kind, self.name = body, kind, name

    __add__, __radd__ = _operator("+"), _operator("+", reflected=True)
    __sub__, __rsub__ = _operator("-"), _operator("-", reflected=True)
    __mul__, __rmul__ = _operator("*"), _operator("*", reflected=True)
    __truediv__, __rtruediv__ = _operator("/", 0.0), _operator("/", 0.0, reflected=True)
    __floordiv__, __mod__ = _operator("/"), _operator("%")  # of whole numbers that are not negative
    __lt__, __le__ = _operator("<", result=BOOL), _operator("<=", result=BOOL)
    __gt__, __ge__ = _operator(">", result=BOOL), _operator(">=", result=BOOL)
    __eq__, __ne__ = _operator("==", result=BOOL), _operator("!=", result=BOOL)
    __and__ = __rand__ = _operator("&", False)
    __or__ = __ror__ = _operator("|", False)
    __hash__ = object.__hash__

    def __neg__(self) -> Symbol:
        return self.call("-")

    def __abs__(self) -> Symbol:
        return self.call("abs")

    def __bool__(self) -> bool:
        raise TypeError("a formula cannot branch; use where()")

    def call(self, function: str) -> Symbol:
        return self.body.let(self.kind, f"{function}({self.name})")

    def truth(self) -> Symbol:
        return self if self.kind == BOOL else self.body.let(BOOL, spelled(self, BOOL))

    def select(self, then: Any, otherwise: Any) -> Any:
        if isinstance(then, tuple):
            return rebuilt(then, map(self.select, then, otherwise))
        kind = _common_kind(then, otherwise)
        return self.body.let(kind, f"select({spelled(otherwise, kind)}, {spelled(then, kind)}, {spelled(self, BOOL)})")

    def widened(self) -> Symbol:
        return self


maths.where.register(Symbol, Symbol.select)  # type: ignore[attr-defined]
maths.sqrt.register(Symbol, lambda x: x.call("sqrt"))  # type: ignore[attr-defined]
maths.floored.register(Symbol, lambda x: x.call("floor"))  # type: ignore[attr-defined]
maths.power_of_two.register(Symbol, lambda k: k.call("exp2"))
