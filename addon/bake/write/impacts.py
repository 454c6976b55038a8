"""Impacts as a cloud of points."""

import numpy as np

from ...blender.attributes import point_mesh, write_attribute
from .outputs import OutputContent
from .transaction import Transaction

NAME = "Physcore Impacts"


def write_impacts(transaction: Transaction, impacts: np.ndarray, unit: float) -> OutputContent:
    """`impacts` are as `Recording.impacts` gives them, with the scene's frames."""
    mesh = transaction.adopt(point_mesh(NAME, len(impacts)), NAME)
    write_attribute(mesh, "position", "FLOAT_VECTOR", impacts["position"] / unit)
    write_attribute(mesh, "normal", "FLOAT_VECTOR", impacts["normal"])
    for name in ("frame", "impulse", "speed"):
        write_attribute(mesh, name, "FLOAT", impacts[name])
    return OutputContent(NAME, mesh)
