"""Elementary functions with the same bits everywhere, which those of a system's maths library lack.

Each reduces its argument and sums a Taylor series, with only operations that IEEE 754 defines exactly. They are good to
a few roundings, and serve kernels' float64 and numpy's arrays alike.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import factorial, pi
from typing import Any

from .decorators import formula
from .maths import clamp, exponent, floored, maximum, minimum, nearest_whole, power_of_two, where

Real = Any  # a float, or an array of them

# In parts, of which all but the last are short, so that their whole multiples are exact (Cody and Waite).
QUARTER_TURN = 1.5707963267341256, 6.077100506303966e-11, 2.0222662487959506e-21
LN_2 = 0.6931471803691238, 1.9082149292705877e-10
ROOT_2 = 1.4142135623730951
MAX_LOGARITHM = 708.0  # of a float64, nearly
SMALLEST = 2.2250738585072014e-308  # float64 that is not subnormal

SINE = [(-1) ** n / factorial(2 * n + 1) for n in range(9)]
COSINE = [(-1) ** n / factorial(2 * n) for n in range(9)]
ARCTANGENT = [(-1) ** n / (2 * n + 1) for n in range(21)]
AREA_TANGENT = [1 / (2 * n + 1) for n in range(11)]
EXPONENTIAL = [1 / factorial(n + 1) for n in range(13)]


def _horner(coefficients: Sequence[float], x: Real) -> Real:
    total = coefficients[-1]
    for coefficient in coefficients[-2::-1]:
        total = total * x + coefficient
    return total


def _reduced(x: Real, period: Sequence[float]) -> tuple[Real, Real]:
    """The nearest whole number of periods, and the remainder."""
    count = nearest_whole(x / (period[0] + period[1]))
    for part in period:
        x = x - count * part
    return count, x


def _sine(quarters: Real, x: Real) -> Real:
    """Of a small angle and some quarter turns."""
    halves = floored(quarters * 0.5)
    value = where(quarters > 2.0 * halves, _horner(COSINE, x * x), x * _horner(SINE, x * x))
    return where(halves > 2.0 * floored(halves * 0.5), -value, value)


@formula
def sin(angle: Real) -> Real:
    return _sine(*_reduced(angle, QUARTER_TURN))


@formula
def cos(angle: Real) -> Real:
    quarters, rest = _reduced(angle, QUARTER_TURN)
    return _sine(quarters + 1.0, rest)


@formula
def atan2(y: Real, x: Real) -> Real:
    """A negative zero counts as zero."""
    tangent = minimum(abs(x), abs(y)) / maximum(maximum(abs(x), abs(y)), SMALLEST)
    is_wide = tangent > ROOT_2 - 1.0
    t = where(is_wide, (tangent - 1.0) / (tangent + 1.0), tangent)
    angle = where(is_wide, pi / 4.0, 0.0) + t * _horner(ARCTANGENT, t * t)
    angle = where(abs(y) > abs(x), pi / 2.0 - angle, angle)
    angle = where(x < 0.0, pi - angle, angle)
    return where(y < 0.0, -angle, angle)


def _exponential(x: Real) -> tuple[Real, Real]:
    """s and r, such that exp x = s (1 + r)."""
    doublings, rest = _reduced(clamp(x, -MAX_LOGARITHM, MAX_LOGARITHM), LN_2)
    return where(x < -MAX_LOGARITHM, 0.0, power_of_two(doublings)), rest * _horner(EXPONENTIAL, rest)


@formula
def exp(x: Real) -> Real:
    """It never overflows, but stops growing."""
    scale, rest = _exponential(x)
    return scale + scale * rest


@formula
def expm1(x: Real) -> Real:
    scale, rest = _exponential(x)
    return (scale - 1.0) + scale * rest


@formula
def log(x: Real) -> Real:
    """Of a positive number."""
    x = maximum(x, SMALLEST)
    doublings = exponent(x * ROOT_2)
    x = x / power_of_two(doublings)
    s = (x - 1.0) / (x + 1.0)
    return doublings * LN_2[0] + (doublings * LN_2[1] + 2.0 * s * _horner(AREA_TANGENT, s * s))


@formula
def power(x: Real, y: Real) -> Real:
    """x to the y, for x > 0, or for x = 0 and y > 0."""
    return where(x > 0.0, exp(y * log(x)), 0.0)
