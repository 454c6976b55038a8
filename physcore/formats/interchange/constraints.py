"""Between a `Constraint`, with its six axes, and Physcore's named joints."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..._engine import state
from ...bodies.body import Body
from ...common.arrays import Floats
from ...common.linalg import inner, matmul
from ...joints import (
    BallJoint,
    DistanceJoint,
    FixedJoint,
    Frame,
    GenericJoint,
    HingeJoint,
    Joint,
    PistonJoint,
    SliderJoint,
)
from ...joints.axes import FREE, LOCKED, Axis, Spring
from ..common.documents import Table, changed, parameters
from . import transforms
from .model import Constraint, Model

NAMES = ("x", "y", "z", "turn_x", "turn_y", "turn_z")
OPTIONS = ("enabled", "break_force", "break_torque", "friction")
MOTOR_GAIN, SERVO_RATE = 1e6, 15.0  # N s/m and 1/s: of the drive that stands in for a motor


def joints_of(model: Model, constraint: Constraint, bodies: Sequence[Body]) -> Iterator[Joint]:
    """The simplest that do what it says. One that holds nothing has none."""
    a, b = (None if end is None else bodies[end] for end in constraint.bodies)
    axes = [LOCKED if axis.limits == (0, 0) else axis for axis in constraint.axes]
    for i in constraint.per_mass:
        axes[i] = _by_mass(axes[i], _effective_mass(constraint, (a, b), i))

    def keywords(axis: int) -> Table:
        frames = (Frame(*transforms.decompose(matmul(frame, transforms.ROLLS[axis]))) for frame in constraint.frames)
        return dict(zip(("frame_a", "frame_b"), frames, strict=True)) | {"name": constraint.name} | constraint.options

    if constraint.distance is not None:
        yield DistanceJoint(a, b, **Table(collide=False) | keywords(0) | constraint.distance)
    if constraint.cone:
        along, angle = constraint.cone
        if axes[:3] == [LOCKED] * 3:
            yield BallJoint(a, b, cone=angle, twist=axes[3 + along].limits, **keywords(along))
            if all(axis == FREE or (i == along and axis == Axis(axis.limits)) for i, axis in enumerate(axes[3:])):
                return
            axes[:3] = [FREE] * 3
        else:
            model.omit("A cone on a joint that also slides limits each turn by itself", constraint.name)
            for i in {3, 4, 5} - {3 + along}:
                axes[i] = replace(axes[i], limits=(-angle, angle))
    moving = [i for i, axis in enumerate(axes) if axis != LOCKED]
    if not moving:
        yield FixedJoint(a, b, **keywords(0))
    elif len(moving) == 1:
        yield (HingeJoint if moving[0] > 2 else SliderJoint)(a, b, **vars(axes[moving[0]]), **keywords(moving[0] % 3))
    elif moving == [moving[0], moving[0] + 3]:
        yield PistonJoint(a, b, twist=axes[moving[1]], **vars(axes[moving[0]]), **keywords(moving[0]))
    elif moving == [3, 4, 5] and axes[3] == Axis(axes[3].limits) and axes[4:] == [FREE] * 2:
        yield BallJoint(a, b, twist=axes[3].limits, **keywords(0))
    elif axes != [FREE] * 6:
        yield GenericJoint(a, b, **dict(zip(NAMES, axes, strict=True)), **keywords(0))  # type: ignore[arg-type]


def _effective_mass(constraint: Constraint, ends: tuple[Body | None, Body | None], i: int) -> float:
    """Of its two bodies alone, along or about one axis."""
    mobility = 0.0
    for body, frame in zip(ends, constraint.frames, strict=True):
        if body and body.kind == "dynamic":
            axis = frame[:3, i % 3]
            lever = np.cross(frame[:3, 3] - body.center_of_mass, axis)
            mobility += 1 / (body.mass if i < 3 else matmul(axis, body.inertia, axis) + body.mass * inner(lever, lever))
    return 1 / mobility if mobility else 0.0


def _by_mass(axis: Axis, mass: float) -> Axis:
    spring = axis.spring and replace(
        axis.spring, stiffness=axis.spring.stiffness * mass, damping=axis.spring.damping * mass
    )
    return replace(axis, spring=spring)


def with_limits(axis: Axis, lower: float, upper: float) -> Axis:
    """Within these, and any that it has."""
    old = axis.limits or (-math.inf, math.inf)
    limits = max(lower, old[0]), min(upper, old[1])
    return replace(axis, limits=None if limits == (-math.inf, math.inf) else limits)


def with_spring(axis: Axis, spring: Spring) -> Axis:
    """Side by side with any that it has."""
    if old := axis.spring:
        stiffness, damping = old.stiffness + spring.stiffness, old.damping + spring.damping
        spring = Spring(
            stiffness,
            damping,
            (old.stiffness * old.rest + spring.stiffness * spring.rest) / (stiffness or 1),
            speed=(old.damping * old.speed + spring.damping * spring.speed) / (damping or 1),
            max_force=old.max_force + spring.max_force,
        )
    return replace(axis, spring=spring) if spring.stiffness or spring.damping else axis


def drive_of(axis: Axis) -> Spring | None:
    """Other formats have no motor, so a stiff spring stands in for one."""
    if (motor := axis.motor) is None:
        return axis.spring
    if motor.target is None:
        return Spring(0, MOTOR_GAIN, speed=motor.speed or 0, max_force=motor.max_force)
    return Spring(MOTOR_GAIN * SERVO_RATE, MOTOR_GAIN, motor.target, max_force=motor.max_force)


def constraint_of(model: Model, joint: Joint, places: Mapping[Body, int]) -> Constraint:
    """Its twist, or its one axis, is x."""
    definition, label = joint._definition(), joint.name or joint._label
    roll = transforms.ROLLS[definition.twist_axis]
    one, other = (matmul(_frame(joint, side), roll) for side in range(2))
    a, b = (None if body is None else places[body] for body in joint._bodies)
    options = changed({name: getattr(joint, name) for name in OPTIONS}, parameters(Joint)) | {"collide": joint.collide}
    constraint = Constraint(joint.name, (a, b), (one, other), options=options)
    if isinstance(joint, DistanceJoint):
        constraint.distance = {key: getattr(joint, key) for key in ("length", "min_length", "compliance", "damping")}
        constraint.distance["rope"] = joint.rope
        return constraint
    constraint.axes = list(definition.axes)
    if definition.has_cone and (swing := constraint.axes[4].limits):
        constraint.cone, constraint.axes[4] = (0, swing[1]), FREE
    if definition.angles != state.SWING_TWIST:
        model.omit("Euler angles become a swing and a twist", label)
    return constraint


def _frame(joint: Joint, side: int) -> Floats:
    body = joint._bodies[side]
    return transforms.compose(
        joint._local_anchors[side] + (body.center_of_mass if body else 0), joint._local_frames[side]
    )
