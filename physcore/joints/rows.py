"""The engine's rows for joints."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from math import inf
from typing import Any

import numpy as np

from .._engine import state
from .._engine.state import capacity
from ..common import checks
from ..common.arrays import Ints, Rows
from ..storage.storage import Storage
from .axes import FREE, LOCKED, Axis, Friction, Motor, Spring

POINT = (LOCKED,) * 3 + (FREE,) * 3
TURNS = set(range(state.TWIST, state.AXES))


def add(storage: Storage, body_a: int, body_b: int) -> int:
    """A row that does nothing yet but keep two bodies from colliding."""
    tables = storage.tables
    rows = np.zeros(1 if tables.head["joint_count"] else 2, state.Joint.dtype)  # row 0 fills empty lanes
    rows["grounded"][:-1], rows["bodies"][-1], rows["serial"] = True, (body_a, body_b), state.NONE
    count = storage.append("joints", "joint_count", rows) + len(rows)
    capacity.for_joints(tables, count)
    for body in {body_a, body_b}:
        storage.joint_rows[body].append(count - 1)
    return count - 1


def add_transmission(storage: Storage, row: int) -> None:
    """Make a joint's row stand for a new transmission."""
    rows = np.zeros(1 if storage.tables.head["transmission_count"] else 2, state.Transmission.dtype)  # 0 means none
    rows["joint"] = row
    count = storage.append("transmissions", "transmission_count", rows) + len(rows)
    storage.tables.reserve("awake_transmissions", count)
    write(storage, row, transmission=count - 1)


def transmission_of(storage: Storage, row: int) -> Rows:
    return storage.tables["transmissions"][storage.tables["joints"]["transmission"][row]]


def write(storage: Storage, row: int, **values: Any) -> None:
    joint = storage.tables["joints"][row]
    for field, value in values.items():
        joint[field] = value
    if not joint["edited"]:
        joint["edited"] = True
        storage.append("edited_joints", "edited_joint_count", np.array([row]))
    storage.mark_edited(joint["bodies"], state.WOKEN)


def frictions(axes: Sequence[Axis], rubbing: Sequence[int], friction: Friction) -> tuple[float, ...]:
    """Of each axis. Two free turns lie askew to the frame that friction acts in, so then all three have it."""
    force, torque = friction if isinstance(friction, tuple) else (friction, friction)
    moving = {i for i in rubbing if axes[i].span > 0}
    moving |= TURNS if len(moving & TURNS) > 1 else set()
    return tuple((torque if i in TURNS else force) * (i in moving) for i in range(state.AXES))


def write_axes(storage: Storage, row: int, axes: Sequence[Axis], only_pulls: bool, rubs: tuple[float, ...]) -> None:
    old, new = _axes_of(storage.tables["joint_axes"], row), _axis_rows(tuple(axes), only_pulls, rubs)
    if _constraints(old) != _constraints(new):  # a force that nothing solves for any more would act for ever
        _axes_of(storage.tables["axis_forces"], row)[:] = 0
    old[:] = new
    form = state.POINT_JOINT if tuple(axes) == POINT and not any(rubs) else state.GENERAL_JOINT
    write(storage, row, is_weld=any(axis.span == 0 for axis in axes[3:]), form=form)


def clear_loads(storage: Storage, row: int) -> None:
    """Zero the measured loads and the warm start, for a joint that starts again."""
    _axes_of(storage.tables["axis_forces"], row)[:] = 0
    for field in ("force", "torque", "mean_force", "mean_torque", "is_broken", "gap", "bend", "age", "jam_time"):
        storage.tables["joint_loads"][field][row] = 0


def disable_all(storage: Storage, bodies: Ints) -> list[int]:
    """Switch off every joint of these bodies, and return the serial numbers of those that users made."""
    rows = [row for body in bodies.tolist() for row in storage.joint_rows.pop(body, ())]
    for row in rows:
        write(storage, row, enabled=False)
    return [serial for serial in storage.tables["joints"]["serial"][rows].tolist() if serial != state.NONE]


def _axes_of(table: Rows, row: int) -> Rows:
    return table[state.AXES * row : state.AXES * (row + 1)]


def _constraints(axes: Rows) -> bytes:
    """Which axes have a lock, limits, a spring, a motor or friction."""
    limits = np.isfinite(axes["lower"]), np.isfinite(axes["upper"])
    amounts = axes["locked"], axes["stiffness"] + axes["damping"], axes["motor_force"], axes["friction"]
    return np.array([*limits, *(amount > 0 for amount in amounts)]).tobytes()


@lru_cache(maxsize=64)
def _axis_rows(axes: tuple[Axis, ...], only_pulls: bool, rubs: tuple[float, ...]) -> Rows:
    rows = np.zeros(state.AXES, state.JointAxis.dtype)
    rows["friction"] = rubs
    for row, axis in zip(rows, axes, strict=True):
        spring, motor = axis.spring or Spring(0), axis.motor or Motor(max_force=0)
        row["lower"], row["upper"] = axis.limits or (-inf, inf)
        row["locked"], row["rest_speed"] = axis.span == 0, spring.speed
        row["min_spring_force"], row["max_spring_force"] = -spring.max_force, 0 if only_pulls else spring.max_force
        row["stiffness"], row["damping"], row["rest"] = spring.stiffness, spring.damping, spring.rest
        row["return_rate"] = spring.return_rate if spring.return_rate < checks.LARGEST else inf
        row["true_rest"] = spring.rest
        row["motor_force"], row["motor_target"] = motor.max_force, motor.target or 0
        row["is_servo"] = motor.target is not None
        row["motor_speed"] = motor.speed if motor.speed is not None else inf if row["is_servo"] else 0
    return rows
