"""Forces and impulses on bodies."""

from __future__ import annotations

from typing import Any

import numpy as np

from .._engine import state
from ..common import checks
from ..common.arrays import Floats, Ints
from ..common.errors import InvalidValueError
from ..geometry import rotations
from ..storage.storage import TENSOR_COLUMNS, TENSOR_ROWS, Storage
from .properties import KIND_NAMES, require_present


def checked(storage: Storage, indices: Ints, value: Any, name: str) -> Floats:
    require_present(storage, indices)
    for body in indices[storage.bodies["kind"][indices] != state.DYNAMIC][:1]:
        kind = KIND_NAMES[storage.bodies["kind"][body]]
        raise InvalidValueError(f"{storage.label(body)} is {kind}, so no {name} can move it; make it dynamic")
    return checks.VECTOR.rows(value, lambda row: storage.label(indices[row]), name, len(indices))


def moments(storage: Storage, indices: Ints, pushes: Floats, points: Any) -> Floats:
    """The moments about the centres of mass of pushes at world points, or at the centres if there are none."""
    if points is None:
        return np.zeros_like(pushes)
    return np.cross(checked(storage, indices, points, "point") - storage.bodies["center"][indices], pushes)


def add_forces(storage: Storage, indices: Ints, forces: Floats | float, torques: Floats) -> None:
    np.add.at(storage.bodies["force"], indices, forces)
    np.add.at(storage.bodies["torque"], indices, torques)
    storage.rouse(indices)


def add_impulses(storage: Storage, indices: Ints, linear: Floats | float, angular: Floats) -> None:
    bodies = storage.bodies[indices]
    np.add.at(storage.bodies["linear_velocity"], indices, linear * bodies["linear_freedom"] / bodies["mass"][:, None])
    if angular.any():
        free = bodies["angular_freedom"].astype(np.float64)
        held = np.eye(3) * (1 - free)[:, None]
        inertia = world_inertia(storage, indices) * free[:, None] * free[..., None] + held
        np.add.at(
            storage.bodies["angular_velocity"], indices, np.linalg.solve(inertia, (angular * free)[..., None])[..., 0]
        )
    storage.rouse(indices)


def local_inertia(storage: Storage, indices: Ints) -> Floats:
    parts = storage.read("unit_inertia", indices) * storage.read("mass", indices)[:, None]
    tensors = np.empty((len(indices), 3, 3))
    tensors[:, TENSOR_ROWS, TENSOR_COLUMNS] = tensors[:, TENSOR_COLUMNS, TENSOR_ROWS] = parts
    return tensors


def world_inertia(storage: Storage, indices: Ints) -> Floats:
    axes = rotations.rotate(storage.read("rotation", indices)[:, None], np.eye(3))  # by rows
    return axes.transpose(0, 2, 1) @ local_inertia(storage, indices) @ axes
