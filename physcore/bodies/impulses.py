"""Forces and impulses on bodies."""

from __future__ import annotations

import numpy as np

from ..common.arrays import Floats, Ints
from ..common.linalg import inner, inv, matmul
from ..geometry import rotations
from ..storage.storage import TENSOR_COLUMNS, TENSOR_ROWS, Storage


def add_forces(storage: Storage, indices: Ints, forces: Floats | float, torques: Floats) -> None:
    np.add.at(storage.bodies["force"], indices, forces)
    np.add.at(storage.bodies["torque"], indices, torques)
    storage.release(indices)


def add_impulses(storage: Storage, indices: Ints, linear: Floats | float, angular: Floats) -> None:
    """Δv = J / m and Δω = I⁻¹ L, within the axes that are not locked."""
    bodies = storage.bodies[indices]
    np.add.at(storage.bodies["linear_velocity"], indices, linear * bodies["linear_freedom"] / bodies["mass"][:, None])
    if angular.any():
        free = bodies["angular_freedom"].astype(np.float64)
        locked = np.eye(3) * (1 - free)[:, None]
        inertia = world_inertia(storage, indices) * free[:, None] * free[..., None] + locked
        spins = inner(inv(inertia), (angular * free)[:, None])
        np.add.at(storage.bodies["angular_velocity"], indices, spins)
    storage.release(indices)


def local_inertia(storage: Storage, indices: Ints) -> Floats:
    parts = storage.read("unit_inertia", indices) * storage.read("mass", indices)[:, None]
    tensors = np.empty((len(indices), 3, 3))
    tensors[:, TENSOR_ROWS, TENSOR_COLUMNS] = tensors[:, TENSOR_COLUMNS, TENSOR_ROWS] = parts
    return tensors


def world_inertia(storage: Storage, indices: Ints) -> Floats:
    """R I Rᵀ, in kg·m²."""
    axes = rotations.rotate(storage.read("rotation", indices)[:, None], np.eye(3))  # by rows
    return matmul(axes.transpose(0, 2, 1), local_inertia(storage, indices), axes)
