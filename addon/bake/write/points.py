"""Impacts and breaks as clouds of points."""

import numpy as np
from bpy.types import Mesh

from ...blender.attributes import point_mesh, write_attribute
from .outputs import OutputContent
from .transaction import Transaction

IMPACTS, BREAKS = "Physcore Impacts", "Physcore Breaks"


def write_impacts(transaction: Transaction, impacts: np.ndarray, unit: float) -> OutputContent:
    """`impacts` are as `Recording.impacts` gives them, with the scene's frames."""
    columns = {name: impacts[name] for name in ("normal", "frame", "impulse", "speed")}
    return OutputContent(IMPACTS, _points(transaction, IMPACTS, impacts["position"] / unit, columns))


def write_breaks(transaction: Transaction, breaks: np.ndarray, unit: float) -> OutputContent:
    """Not `velocity`, which would blur the points' motion in a render."""
    columns = {name: breaks[name] for name in ("normal", "frame", "area", "speed")} | {"drift": breaks["velocity"]}
    return OutputContent(BREAKS, _points(transaction, BREAKS, breaks["point"] / unit, columns), is_breaks=True)


def _points(transaction: Transaction, name: str, positions: np.ndarray, columns: dict[str, np.ndarray]) -> Mesh:
    mesh = transaction.adopt(point_mesh(name, len(positions)), name)
    for column, values in ({"position": positions} | columns).items():
        write_attribute(mesh, column, "FLOAT" if values.ndim == 1 else "FLOAT_VECTOR", values)
    return mesh
