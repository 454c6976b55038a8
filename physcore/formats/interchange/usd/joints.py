"""UsdPhysics joints, to and from a `Constraint`. Their angles are in degrees, and their gains are per degree."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from pxr import Gf, UsdPhysics

from ....common import checks
from ....joints.axes import FREE, LOCKED, Axis, Spring
from .. import transforms
from ..constraints import drive_of, with_limits, with_spring
from ..model import Constraint, Model
from .gprims import get

DOFS = ("transX", "transY", "transZ", "rotX", "rotY", "rotZ")
DEGREE = math.pi / 180


class Units(NamedTuple):
    metres: float
    kilograms: float

    def of_axis(self, i: int) -> tuple[float, float]:
        """Of its position, and of its force or torque."""
        return (self.metres, self.force) if i < 3 else (DEGREE, self.force * self.metres)

    @property
    def force(self) -> float:
        return self.kilograms * self.metres


def _bounded(value: float) -> float:
    return value if abs(value) < checks.LARGEST else value * math.inf


def read(model: Model, constraint: Constraint, prim: Any, units: Units) -> None:
    kind, along = prim.GetTypeName(), "XYZ".index(checks.choice(get(prim, "physics:axis", "X"), "USD", "axis", "XYZ"))
    constraint.options |= {"collide": get(prim, "physics:collisionEnabled", False)}
    constraint.options["enabled"] = get(prim, "physics:jointEnabled", True)
    for key, i in ("Force", 0), ("Torque", 3):
        constraint.options[f"break_{key.lower()}"] = _bounded(
            get(prim, f"physics:break{key}", math.inf) * units.of_axis(i)[1]
        )
    if kind in ("PhysicsRevoluteJoint", "PhysicsPrismaticJoint"):
        i, drive = (along + 3, "angular") if kind == "PhysicsRevoluteJoint" else (along, "linear")
        constraint.axes = [FREE if other == i else LOCKED for other in range(6)]
        _limit(
            constraint, i, get(prim, "physics:lowerLimit", -math.inf), get(prim, "physics:upperLimit", math.inf), units
        )
        _drive(constraint, i, prim, drive, units)
    elif kind == "PhysicsSphericalJoint":
        constraint.axes[:3] = [LOCKED] * 3
        _cone(model, constraint, along, [get(prim, f"physics:coneAngle{k}Limit", -1.0) for k in range(2)], units)
    elif kind == "PhysicsDistanceJoint":
        _distance(constraint, get(prim, "physics:minDistance", -1.0), get(prim, "physics:maxDistance", -1.0), units)
    elif kind == "PhysicsFixedJoint":
        constraint.axes = [LOCKED] * 6
    for i, dof in enumerate((*DOFS, "distance")):
        if prim.HasAPI(UsdPhysics.LimitAPI, dof):
            low, high = (
                get(prim, f"limit:{dof}:physics:low", -math.inf),
                get(prim, f"limit:{dof}:physics:high", math.inf),
            )
            _limit(constraint, i, low, high, units) if i < len(DOFS) else _distance(constraint, low, high, units)
        if i < len(DOFS):
            _drive(constraint, i, prim, dof, units)


def _limit(constraint: Constraint, i: int, low: float, high: float, units: Units) -> None:
    """A low above the high locks it."""
    bounds = (0.0, 0.0) if low > high else (_bounded(bound * units.of_axis(i)[0]) for bound in (low, high))
    constraint.axes[i] = with_limits(constraint.axes[i], *bounds)


def _cone(model: Model, constraint: Constraint, along: int, angles: list[float], units: Units) -> None:
    """Each is towards one of the next two axes, and so about the other. A negative one is none."""
    if angles[0] == angles[1] and 0 < angles[0] < 179.99:
        constraint.cone = along, angles[0] * DEGREE
        return
    for turn, angle in zip((along + 2, along + 1), angles, strict=True):
        if 0 <= angle < 180:
            _limit(constraint, 3 + turn % 3, -angle, angle, units)
    if min(angles) > 0 and max(angles) < 180:
        model.omit("An elliptic cone limits each turn by itself", constraint.name)


def _distance(constraint: Constraint, least: float, most: float, units: Units) -> None:
    least, most = max(least, 0) * units.metres, most * units.metres if most >= 0 else math.inf
    if least or most < math.inf:
        is_rope = least != most
        constraint.distance = {
            "length": min(most, checks.LARGEST_LENGTH),
            "rope": is_rope,
            "min_length": least * is_rope,
        }


def _drive(constraint: Constraint, i: int, prim: Any, name: str, units: Units) -> None:
    if not prim.HasAPI(UsdPhysics.DriveAPI, name):
        return

    def number(key: str, default: float = 0.0) -> float:
        return get(prim, f"drive:{name}:physics:{key}", default)

    (length, force), is_per_mass = units.of_axis(i), get(prim, f"drive:{name}:physics:type", "") == "acceleration"
    stiffness, damping = (
        min(number(key) * (1.0 if is_per_mass else force / length), checks.LARGEST) for key in ("stiffness", "damping")
    )
    targets = {"rest": number("targetPosition") * length, "speed": number("targetVelocity") * length}
    spring = Spring(stiffness, damping, **targets, max_force=_bounded(number("maxForce", math.inf) * force))
    constraint.axes[i] = with_spring(constraint.axes[i], spring)
    constraint.per_mass |= {i} if is_per_mass else set()


def define(stage: Any, path: Any, constraint: Constraint, bodies: list[Any]) -> tuple[Any, dict[str, Any]]:
    """In SI units. Returns the prim, and what it cannot say."""
    axes, unsaid = constraint.axes, {}
    moving = [i for i, axis in enumerate(axes) if axis != LOCKED]
    if distance := constraint.distance:
        joint = UsdPhysics.DistanceJoint.Define(stage, path)
        least = min(distance["min_length"], distance["length"]) if distance["rope"] else distance["length"]
        joint.CreateMinDistanceAttr(least)
        joint.CreateMaxDistanceAttr(distance["length"])
        unsaid = {key: distance[key] for key in ("compliance", "damping") if distance[key]}
    elif constraint.cone or axes == [LOCKED] * 3 + [FREE] * 3:
        joint = UsdPhysics.SphericalJoint.Define(stage, path)
        for create in joint.CreateConeAngle0LimitAttr, joint.CreateConeAngle1LimitAttr:
            create(constraint.cone[1] / DEGREE if constraint.cone else -1)
        unsaid = {"turn_x": axes[3]} if axes[3] != FREE else {}
    elif moving in ([0], [3]):
        joint = (UsdPhysics.RevoluteJoint if moving[0] else UsdPhysics.PrismaticJoint).Define(stage, path)
        _write_limits(axes[moving[0]], moving[0], joint.CreateLowerLimitAttr, joint.CreateUpperLimitAttr)
        _write_drive(joint.GetPrim(), "angular" if moving[0] else "linear", axes[moving[0]], moving[0])
    else:
        joint = (UsdPhysics.Joint if moving else UsdPhysics.FixedJoint).Define(stage, path)
        for i, axis in enumerate(axes if moving else ()):
            if axis.limits:
                limit = UsdPhysics.LimitAPI.Apply(joint.GetPrim(), DOFS[i])
                _write_limits(axis, i, limit.CreateLowAttr, limit.CreateHighAttr)
            _write_drive(joint.GetPrim(), DOFS[i], axis, i)
    for side, (end, frame) in enumerate(zip(constraint.bodies, constraint.frames, strict=True)):
        position, rotation = transforms.decompose(frame)
        getattr(joint, f"CreateBody{side}Rel")().SetTargets([] if end is None else [bodies[end].GetPath()])
        getattr(joint, f"CreateLocalPos{side}Attr")(Gf.Vec3f(*position))
        getattr(joint, f"CreateLocalRot{side}Attr")(Gf.Quatf(*rotation))
    options = constraint.options
    joint.CreateCollisionEnabledAttr(options["collide"])
    joint.CreateJointEnabledAttr(options.get("enabled", True))
    joint.CreateBreakForceAttr(options.get("break_force", math.inf))
    joint.CreateBreakTorqueAttr(options.get("break_torque", math.inf))
    return joint.GetPrim(), unsaid


def _write_limits(axis: Axis, i: int, low: Any, high: Any) -> None:
    if axis.limits:
        bounds = (1, -1) if axis.limits == (0, 0) else np.divide(axis.limits, Units(1, 1).of_axis(i)[0])
        low(float(bounds[0]))
        high(float(bounds[1]))


def _write_drive(prim: Any, name: str, axis: Axis, i: int) -> None:
    if spring := drive_of(axis):
        drive, length = UsdPhysics.DriveAPI.Apply(prim, name), Units(1, 1).of_axis(i)[0]
        drive.CreateStiffnessAttr(spring.stiffness * length)
        drive.CreateDampingAttr(spring.damping * length)
        drive.CreateTargetPositionAttr(spring.rest / length)
        drive.CreateTargetVelocityAttr(spring.speed / length)
        drive.CreateMaxForceAttr(spring.max_force)
