"""Rigid body constraints as joints. Blender counts some turns and its motors backwards; so do these."""

import math
from typing import Any

from bpy.types import Depsgraph, Object, Scene

import physcore as pc

from .channels import Channel, Values
from .members import by_name, inside_world, outside_world
from .poses import pose_of
from .warnings import Warnings

Limits = tuple[float, float] | None


def constraint_objects(scene: Scene, warnings: Warnings) -> list[Object]:
    outside = outside_world(scene, "rigid_body_constraint")
    warnings.add("Left out, being outside the rigid body world's Constraints collection (link them to it)", outside)
    return by_name(obj for obj in inside_world(scene, "rigid_body_constraint") if obj.rigid_body_constraint)


class JointReader:
    """`substep` is Blender's, in seconds: its breaking threshold is an impulse in one."""

    def __init__(self, holder: Object, depsgraph: Depsgraph, unit: float, substep: float) -> None:
        self.obj, self._settings, self._unit, self._substep = holder, holder.rigid_body_constraint, unit, substep
        self._pose = pose_of(holder, depsgraph)
        self.channel = Channel(self._values, {holder: ("rigid_body_constraint.",)})

    def joint(self, bodies: dict[Object, pc.Body], warnings: Warnings) -> pc.Joint | None:
        settings = self._settings
        a, b = bodies.get(settings.object1), bodies.get(settings.object2)
        if a is None or b is None or a == b:
            if self.channel.ever("enabled", True):
                warnings.add("Left out, as a constraint needs two different rigid bodies", [self.obj])
            return None
        if settings.type == "GENERIC_SPRING" and settings.spring_type == "SPRING1":
            warnings.add("Springs of the Blender 2.7 type are damped like the 2.8 type", [self.obj])
        x, _, z = self._pose.axes.T
        kinds: dict[str, tuple[Any, Values]] = {
            "FIXED": (pc.FixedJoint, {}),
            "POINT": (pc.BallJoint, {}),
            "HINGE": (pc.HingeJoint, {"axis": z}),
            "SLIDER": (pc.SliderJoint, {"axis": x}),
            "PISTON": (pc.PistonJoint, {"axis": x}),
            "MOTOR": (pc.MotorJoint, {"axis": x}),
        }
        kind, frame = kinds.get(settings.type) or (pc.GenericJoint, {"rotation": self._pose.rotation})
        anchor = self._pose.position * self._unit
        return kind(a, b, anchor=anchor, name=self.obj.name_full, **frame, **self.channel.samples[0])

    def _values(self, depsgraph: Depsgraph) -> Values:
        settings = self._settings
        strength = max(settings.breaking_threshold / self._substep, 1e-12) if settings.use_breaking else math.inf
        strength = strength if strength < 1e15 else math.inf
        values = {"enabled": settings.enabled, "collide": not settings.disable_collisions}
        return values | {"break_force": strength, "break_torque": strength} | self._freedoms()

    def _freedoms(self) -> Values:
        match self._settings.type:
            case "FIXED" | "POINT":
                return {}
            case "HINGE":
                return {"limits": self._limits("ang_z", -1)}
            case "SLIDER":
                return {"limits": self._limits("lin_x", self._unit)}
            case "PISTON":
                return {"limits": self._limits("lin_x", self._unit), "twist": pc.Axis(self._limits("ang_x", 1))}
            case "MOTOR":
                return {"linear": self._motor("lin", self._unit), "angular": self._motor("ang", 1)}
        slides = {axis: pc.Axis(self._limits(f"lin_{axis}", self._unit), self._spring(axis)) for axis in "xyz"}
        turns = {axis: pc.Axis(self._limits(f"ang_{axis}", -1), self._spring(f"ang_{axis}")) for axis in "xyz"}
        return slides | {f"turn_{axis}": turn for axis, turn in turns.items()}

    def _limits(self, axis: str, factor: float) -> Limits:
        """To Blender, limits in the wrong order are none."""
        lower, upper = (getattr(self._settings, f"limit_{axis}_{end}") for end in ("lower", "upper"))
        if not getattr(self._settings, f"use_limit_{axis}") or lower > upper:
            return None
        return min(lower * factor, upper * factor), max(lower * factor, upper * factor)

    def _spring(self, axis: str) -> pc.Spring | None:
        if self._settings.type != "GENERIC_SPRING" or not getattr(self._settings, f"use_spring_{axis}"):
            return None
        return pc.Spring(*(getattr(self._settings, f"spring_{name}_{axis}") for name in ("stiffness", "damping")))

    def _motor(self, way: str, factor: float) -> pc.Motor | None:
        """What Blender calls its Max Impulse acts as a force."""
        if not getattr(self._settings, f"use_motor_{way}"):
            return None
        speed, force = (getattr(self._settings, f"motor_{way}_{name}") for name in ("target_velocity", "max_impulse"))
        return pc.Motor(speed=-speed * factor, max_force=force)
