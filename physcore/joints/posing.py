"""Forward kinematics: moving all that hangs on a hinge or a slider along its axis."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from .._engine import state
from ..bodies import properties
from ..common.arrays import Floats, Ints
from ..common.errors import InvalidValueError
from ..geometry import rotations
from ..storage.storage import Storage
from . import rows
from .coordinates import measure
from .named import HingeJoint, SliderJoint
from .transmissions import GearJoint

Axial = HingeJoint | SliderJoint
Changes = dict[Axial, float]


def move(changes: Changes) -> None:
    """By so many rad or m. A rigid motion of each branch leaves the other joints as they are."""
    for storage, joint, change, branch, sign in _branches(changes):
        position, _, _, anchor, axis = _measured(storage, joint)
        positions, turns = storage.bodies["position"][branch], storage.bodies["rotation"][branch]
        turn, shift = rotations.IDENTITY, axis * (sign * change)
        if isinstance(joint, HingeJoint):
            turn, shift = rotations.from_vector(shift), np.zeros(3)
            load, twist = storage.tables["joint_loads"][joint._row], math.remainder(position + change, math.tau)
            load["twist"], load["turns"] = twist, np.round((position + change - twist) / math.tau)
        properties.POSITION.store(storage, branch, anchor + rotations.rotate(turn, positions - anchor) + shift)
        properties.ROTATION.store(storage, branch, rotations.normalized(rotations.products(turn, turns)))
        for each in (joint, *_gears(joint)):
            rows.clear_loads(storage, each._row)


def change_speeds(changes: Changes) -> None:
    """By so many rad/s or m/s."""
    for storage, joint, change, branch, sign in _branches(changes):
        *_, anchor, axis = _measured(storage, joint)
        bodies, linear = storage.bodies[branch], axis * (sign * change)
        if isinstance(joint, HingeJoint):
            properties.ANGULAR_VELOCITY.store(storage, branch, bodies["angular_velocity"] + linear)
            linear = np.cross(linear, bodies["center"] - anchor)
        properties.LINEAR_VELOCITY.store(storage, branch, bodies["linear_velocity"] + linear)


def _measured(storage: Storage, joint: Axial) -> list[Floats]:
    return [each[0] for each in measure(storage, np.array([joint._row]), np.array([isinstance(joint, HingeJoint)]))]


def _branches(changes: Changes) -> list[tuple[Storage, Axial, float, Ints, int]]:
    """All are found before any is moved, since one may be refused."""
    return [
        (storage, joint, change, *_branch(storage, joint))
        for joint, change in _with_geared(changes)
        if change and (storage := joint._storage)
    ]


def _gears(joint: Axial) -> list[GearJoint]:
    return [each for each in joint._siblings if isinstance(each, GearJoint) and joint in each._joints and _holds(each)]


def _holds(gear: GearJoint) -> bool:
    return gear.enabled and not (gear.is_broken or gear.joint_a.is_removed or gear.joint_b.is_removed)


def _with_geared(given: Changes) -> Iterator[tuple[Axial, float]]:
    changes, waiting = dict(given), list(given)
    for joint in waiting:
        yield joint, changes[joint]
        for gear in _gears(joint):
            other, ratio = (gear.joint_b, gear.ratio) if joint is gear.joint_a else (gear.joint_a, 1 / gear.ratio)
            if other not in changes:
                changes[other] = ratio * changes[joint]
                waiting.append(other)


def _branch(storage: Storage, joint: Axial) -> tuple[Ints, int]:
    """The bodies on its second side, or on its first if those are held, and which way they go."""
    ends = storage.tables["joints"][joint._row]
    for side, sign in (1, 1), (0, -1):
        branch = None if ends["grounded"][side] else _hanging_on(storage, int(ends["bodies"][side]), joint._row)
        if branch and (ends["grounded"][1 - side] or ends["bodies"][1 - side] not in branch):
            return np.array(sorted(branch)), sign
    raise InvalidValueError(f"{joint} is in a loop, or held at both ends, so it cannot be set; give it a target")


def _hanging_on(storage: Storage, root: int, cut: int) -> set[int] | None:
    """What other joints connect to a body. None if they hold it to the world."""
    joints, found, waiting = storage.tables["joints"], {root}, [root]
    for body in waiting:
        if storage.bodies["kind"][body] != state.DYNAMIC:
            return None
        for row in storage.joint_rows.get(body, ()):
            other = joints[row]
            if row == cut or not (other["constrains"] and other["enabled"]) or other["broken"] or other["transmission"]:
                continue
            if other["grounded"].any():
                return None
            waiting += sorted({*other["bodies"].tolist()} - found)
            found.update(other["bodies"].tolist())
    return found
