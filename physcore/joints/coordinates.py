"""The positions, speeds and torques of many hinges and sliders, from the engine's rows."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from .._engine import state
from .._engine.runtime.elementary import atan2
from ..common.arrays import Flags, Floats, Ints
from ..common.linalg import inner
from ..geometry.rotations import IDENTITY, inverse, products, rotate
from ..storage.storage import Storage


class Coordinates(NamedTuple):
    """In rad, rad/s and N·m for a hinge, and in m, m/s and N for a slider."""

    positions: Floats
    speeds: Floats
    torques: Floats
    anchors: Floats  # on the second body, in the world
    axes: Floats


def _end(storage: Storage, joints: np.ndarray, side: int) -> tuple[Floats, Floats, Floats, Floats, Floats]:
    """The frame, the centre of mass, the anchor, and the two velocities."""
    bodies, is_body = storage.bodies[joints["bodies"][:, side]], ~joints["grounded"][:, side, None]
    turns, centers = np.where(is_body, bodies["rotation"], IDENTITY), bodies["center"] * is_body
    frames, anchors = products(turns, joints[f"frame_{'ab'[side]}"]), rotate(turns, joints[f"anchor_{'ab'[side]}"])
    linear, angular = bodies["linear_velocity"] * is_body, bodies["angular_velocity"] * is_body
    return frames, centers, centers + anchors, linear, angular


def measure(storage: Storage, rows: Ints, turns: Flags) -> Coordinates:
    """`turns` says which are hinges."""
    joints, loads = storage.tables["joints"][rows], storage.tables["joint_loads"][rows]
    frame_a, center_a, on_a, linear_a, angular_a = _end(storage, joints, 0)
    frame_b, center_b, on_b, linear_b, angular_b = _end(storage, joints, 1)
    axes, (w, x, _, _) = rotate(frame_a, np.array([1.0, 0, 0])), products(inverse(frame_a), frame_b).T
    counted = loads["twist"] + math.tau * loads["turns"].astype(float)
    angles = 2 * atan2(x, w)
    angles += math.tau * np.round((counted - angles) / math.tau)
    slip = linear_b + np.cross(angular_b, on_b - center_b) - linear_a - np.cross(angular_a, on_b - center_a)
    forces = storage.tables["axis_forces"][state.AXES * rows + state.TWIST * turns]
    return Coordinates(
        np.where(turns, angles, inner(on_b - on_a, axes)),
        inner(np.where(turns[:, None], angular_b - angular_a, slip), axes),
        forces["motor"].astype(float) * (joints["enabled"] & ~joints["broken"]),
        on_b,
        axes,
    )
