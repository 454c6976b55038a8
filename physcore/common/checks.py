"""Turning what users pass into clean arrays, or into an error that names the object, the value and the fix."""

from __future__ import annotations

import difflib
import operator
import reprlib
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from .arrays import Floats, Ints, frozen
from .errors import InvalidIndexError, InvalidTypeError, InvalidValueError
from .linalg import norm

LARGEST = 1e15  # of any number; the solver's float32 must hold its square
SMALLEST_LENGTH, LARGEST_LENGTH = 1e-6, 1e7  # m, of a shape

UNIT_ROUNDING = 1e-14  # a vector this near to length 1 is left as it is, so normalising twice changes no bit
ALL_LAYERS = 2**32 - 1

Owner = str | Callable[[int], str]  # who a value is for; for many, by row


def shown(value: object) -> str:
    return reprlib.repr(value.tolist() if isinstance(value, np.ndarray | np.generic) and value.size < 99 else value)


def _numbers(value: Any, label: str, advice: str) -> Floats:
    try:
        array = np.asarray(value)
    except ValueError:
        raise InvalidValueError(f"{label} is {shown(value)}, which is ragged; give {advice}") from None
    if array.dtype.kind not in "biuf":
        raise InvalidTypeError(f"{label} is {shown(value)}; give {advice}")
    return array.astype(np.float64)


def shape_of(value: Any, label: str, advice: str) -> tuple[int, ...]:
    """Of an array of numbers."""
    return value.shape if isinstance(value, np.ndarray) else _numbers(value, label, advice).shape


@dataclass(frozen=True)
class Quantity:
    """The shape and range of one kind of value."""

    shape: tuple[int, ...]
    advice: str
    low: float = -LARGEST
    high: float = LARGEST
    holds: ClassVar[type] = float

    def one(self, value: Any, owner: str, name: str) -> Floats:
        array = _numbers(value, f"{owner}: {name}", self.advice)
        if array.shape != self.shape:
            raise InvalidValueError(f"{owner}: {name} is {shown(value)}, of shape {array.shape}; give {self.advice}")
        return self._checked(array[None], owner, name)[0]

    def number(self, value: Any, owner: str, name: str) -> float:
        return float(self.one(value, owner, name))

    def value(self, value: Any, owner: str, name: str) -> Any:
        """As a property holds it: a Python number or truth value, or a read-only array."""
        array = self.one(value, owner, name)
        return frozen(array.astype(self.holds)) if self.shape else self.holds(array)

    def rows(self, value: Any, owner: Owner, name: str, count: int | None = None) -> Floats:
        """A value for each row. Given a `count`, one value serves all."""
        group = owner if isinstance(owner, str) else owner(0) if count == 1 else "bodies"
        array = _numbers(value, f"{group}: {name}", self.advice)
        if count is not None and array.shape == self.shape:
            return np.broadcast_to(self._checked(array[None], group, name), (count, *self.shape))
        if array.shape == (0,) and not count:
            return np.zeros((0, *self.shape))
        if not array.ndim or array.shape[1:] != self.shape or count not in (None, len(array)):
            wanted = str(("n" if count is None else count, *self.shape)).replace("'", "")
            either = "" if count is None else f"{self.advice}, or "
            raise InvalidValueError(f"{group}: {name} has shape {array.shape}; give {either}an array of shape {wanted}")
        return self._checked(array, owner, name)

    def _checked(self, rows: Floats, owner: Owner, name: str) -> Floats:
        good = self._allowed(rows)
        if not good.all():
            row = int(np.argwhere(~good)[0, 0])
            suffix = f"[{row}]" if len(rows) > 1 else ""
            where = f"{owner(row)}: {name}" if callable(owner) else f"{owner}: {name}{suffix}"
            raise InvalidValueError(f"{where} is {shown(rows[row])}; give {self.advice}")
        return self._cleaned(rows)

    def _allowed(self, rows: Floats) -> Any:
        return (rows >= self.low) & (rows <= self.high)

    def _cleaned(self, rows: Floats) -> Floats:
        return rows


class _Unit(Quantity):
    def _allowed(self, rows: Floats) -> Any:
        return super()._allowed(rows) & (np.abs(rows).max(axis=1, keepdims=True) > 1 / LARGEST)

    def _cleaned(self, rows: Floats) -> Floats:
        lengths = norm(rows, keepdims=True)
        return rows / np.where(np.abs(lengths - 1) < UNIT_ROUNDING, 1, lengths)


class _Whole(Quantity):
    holds = int

    def _allowed(self, rows: Floats) -> Any:
        return super()._allowed(rows) & (rows == np.floor(rows))


class _Scale(Quantity):
    def _allowed(self, rows: Floats) -> Any:
        return super()._allowed(np.abs(rows))


class _Range(Quantity):
    def _allowed(self, rows: Floats) -> Any:
        lower, upper = rows[:, :1], rows[:, 1:]
        return (lower <= upper) & (lower < LARGEST) & (upper > -LARGEST)


class _Switches(Quantity):
    holds = bool

    def _allowed(self, rows: Floats) -> Any:
        return (rows == 0) | (rows == 1)


NUMBER = Quantity((), "a finite number (under 1e15)")
POSITIVE = Quantity((), "a number above zero (1e-15 to 1e15)", low=1 / LARGEST)
NOT_NEGATIVE = Quantity((), "a finite number, zero or more", low=0)
FRACTION = Quantity((), "a number from 0 to 1", low=0, high=1)
LENGTH = Quantity((), "a length above zero (1e-6 to 1e7 m)", SMALLEST_LENGTH, LARGEST_LENGTH)
LENGTHS = Quantity((3,), "three lengths above zero (1e-6 to 1e7 m)", SMALLEST_LENGTH, LARGEST_LENGTH)
POINT = Quantity((3,), "three finite coordinates (within 1e7 m)", -LARGEST_LENGTH, LARGEST_LENGTH)
VECTOR = Quantity((3,), "three finite numbers (x, y, z), each under 1e15")
DIRECTION = _Unit((3,), "a direction (x, y, z) that is finite and not zero")
SCALE = _Scale((3,), "one factor or three, none of them zero (1e-9 to 1e9, of either sign)", 1e-9, 1e9)
RATIO = _Scale((), "a number that is not zero (1e-9 to 1e9, of either sign)", 1e-9, 1e9)
LIMIT = Quantity((), "a number above zero, or math.inf for no limit", 1 / LARGEST, np.inf)
CEILING = Quantity((), "a number, zero or more, or math.inf for no limit", 0, np.inf)
RANGE = _Range((2,), "(lower, upper), with lower no greater than upper; either may be infinite")
BITS = _Whole((), "a whole number with a bit for each of the 32 layers", -(2**32), 2**32 - 1)
ROTATION = _Unit((4,), "a finite quaternion (w, x, y, z) that is not zero")
SWITCH = _Switches((), "True or False")
SWITCHES = _Switches((3,), "three of True or False, for x, y and z")


def seed(value: Any, owner: str, name: str) -> int:
    return whole(value, owner, name, 0, 2**32 - 1)


def scale(value: Any, owner: str, name: str) -> Floats:
    """Three factors, from one or three."""
    return SCALE.one((value,) * 3 if np.isscalar(value) else value, owner, name)


def whole(value: Any, owner: str, name: str, low: int, high: int) -> int:
    advice = f"{owner}: {name} is {shown(value)}; give a whole number from {low} to {high:,}"
    try:
        number = operator.index(value)
    except TypeError:
        raise InvalidTypeError(advice) from None
    if not low <= number <= high:
        raise InvalidValueError(advice)
    return number


def choice(value: Any, owner: str, name: str, options: Collection[str]) -> str:
    if not isinstance(value, str) or value not in options:
        listed = ", ".join(map(repr, options))
        raise InvalidValueError(f"{owner}: {name} is {shown(value)}{nearest(value, options)}; give one of {listed}")
    return value


def nearest(word: object, options: Collection[str]) -> str:
    """The end of a message about a word that may be misspelt."""
    by_folded = {option.casefold(): option for option in options}
    close = difflib.get_close_matches(word[:200].casefold(), by_folded, 1, 0.5) if isinstance(word, str) else []
    return f" (did you mean {by_folded[close[0]]!r}?)" if close else ""


def triangles(value: Any, vertex_count: int, owner: str) -> Ints:
    indices = Quantity((3,), "three vertex indices").rows(value, owner, "triangles")
    if not len(indices):
        raise InvalidValueError(f"{owner}: there are no triangles; give at least one")
    good = ((indices >= 0) & (indices < vertex_count) & (indices == np.floor(indices))).all(axis=1)
    if not good.all():
        row = int(np.argmin(good))
        corners = ", ".join(f"{index:g}" for index in indices[row])
        raise InvalidIndexError(
            f"{owner}: triangles[{row}] is ({corners}); give whole indices from 0 to {vertex_count - 1}"
        )
    return indices.astype(np.int64)


def times(value: Any, owner: str) -> Floats:
    moments = NUMBER.rows(value, owner, "times")
    if not len(moments) or (np.diff(moments) <= 0).any():
        raise InvalidValueError(f"{owner}: times is {shown(moments)}; give at least one, each later than the last")
    return moments
