"""An inertia that is given, in place of a shape's."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from .._engine.runtime.elementary import power
from ..common import checks
from ..common.arrays import Floats
from ..common.errors import InvalidValueError
from ..common.linalg import eigh
from ..shapes.base import DENSITY

TENSOR = checks.Quantity((3, 3), "a 3 × 3 tensor in kg·m², such as np.diag((1, 2, 2))")
MAX_ASYMMETRY = 1e-6  # of the trace, as float32 may leave
MAX_SPREAD = 1e8  # of the principal moments
KEPT_BITS = 46  # so that × mass ÷ mass, as by saving and loading, gives the same again


def per_kilogram(value: Any, masses: Floats, label: Callable[[int], str]) -> Floats:
    """The checked tensors (n, 3, 3), in m²."""
    tensors = TENSOR.rows(value, label, "inertia", len(masses))
    mirrored = tensors.transpose(0, 2, 1)
    moments = eigh(symmetric := (tensors + mirrored) / 2)[0] / masses[:, None]
    faults = {
        "is not symmetric": np.abs(tensors - mirrored).max(axis=(1, 2))
        > MAX_ASYMMETRY * np.abs(moments).sum(axis=1) * masses,
        "has a principal moment that is not above zero (1e-8 of the greatest)": moments[:, 0]
        <= moments[:, 2] / MAX_SPREAD,
        "is too small or too large for its mass": (moments[:, 2] < 1e-13) | (moments[:, 2] > 1e13),
    }
    for fault, rows in faults.items():
        for row in np.flatnonzero(rows)[:1]:
            shown = checks.shown(tensors[row])
            raise InvalidValueError(f"{label(row)}: inertia is {shown}, which {fault}; give {TENSOR.advice}")
    fractions, exponents = np.frexp(symmetric / masses[:, None, None])
    return np.ldexp(np.round(np.ldexp(fractions, KEPT_BITS)), exponents - KEPT_BITS)


def ball_radii(masses: Floats, unit_inertias: Floats | None) -> Floats:
    """Of balls with those inertias, or else of water's density: the sizes of bodies that have no shape."""
    if unit_inertias is None:
        radii = power(masses / (DENSITY * 4 / 3 * np.pi), 1 / 3)
    else:
        radii = np.sqrt(np.trace(unit_inertias, axis1=1, axis2=2) * 5 / 6)
    return radii.clip(checks.SMALLEST_LENGTH, checks.LARGEST_LENGTH)
