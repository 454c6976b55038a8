"""Rigid body constraints as joints. Blender counts some turns and its motors backwards; so do these."""

import math
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Object, Scene
from mathutils import Matrix

import physcore as pc

from .channels import Channel, Values
from .conventions import Conventions, own_settings
from .members import by_name, inside_world, outside_world
from .poses import constraint_pose, pose_of, quaternions, rotation_matrices
from .timing import substep_of
from .warnings import Warnings

Limits = tuple[float, float] | None
Geared = pc.HingeJoint | pc.SliderJoint
SOLVER_SETTINGS = tuple(f"rigidbody_world.{name}" for name in ("time_scale", "substeps_per_frame", "solver_iterations"))
SLACK = 1e-5  # rad; Blender's angles are float32
MIN_RATIO = 1e-6


def constraint_objects(scene: Scene, warnings: Warnings) -> list[Object]:
    outside = outside_world(scene, "rigid_body_constraint")
    warnings.add("Left out, being outside the rigid body world's Constraints collection (link them to it)", outside)
    return by_name(obj for obj in inside_world(scene, "rigid_body_constraint") if obj.rigid_body_constraint)


def frame_offsets(holder: Object) -> list[Matrix]:
    """Of a constraint's frames on its two bodies, from the object that holds it."""
    own = own_settings(holder).joint
    return [
        Matrix.LocRotScale(own.location_a, own.rotation_a, None),
        Matrix.LocRotScale(own.location_b, own.rotation_b, None),
    ]


class JointReader:
    def __init__(self, holder: Object, scene: Scene, depsgraph: Depsgraph, conventions: Conventions) -> None:
        self.obj, self._settings, self._scene = holder, holder.rigid_body_constraint, scene
        self._conventions, self._unit = conventions, (unit := conventions.unit)
        self._pose, own = constraint_pose(holder, depsgraph), own_settings(holder).joint
        self.ends = self._settings.object1, self._settings.object2
        pulleys = (own.pulley_a, own.pulley_b) if own.use_pulley else ()
        self._pulleys = [pose_of(obj or holder, depsgraph).position * unit for obj in pulleys]
        watched = {holder: ("rigid_body_constraint.", "physcore.joint."), scene: SOLVER_SETTINGS}
        self.channel = Channel(self._values, watched, held=lambda name: name.startswith("break_"))

    @property
    def keeps_apart(self) -> bool:
        """Whether its bodies pass through each other even while it does not hold. In Blender they always do."""
        if self.channel.ever("collide", True):
            return False
        may_let_go = self.channel.ever("enabled", False) or any(
            s["break_force"] < math.inf for s in self.channel.samples
        )
        return may_let_go if self._conventions.match_blender else not self.channel.ever("enabled", True)

    def joint(self, bodies: dict[Object, pc.Body], warnings: Warnings) -> pc.Joint | None:
        settings = self._settings
        a, b = bodies.get(settings.object1), bodies.get(settings.object2)
        if a is None or b is None or a == b:
            if self.channel.ever("enabled", True):
                warnings.add("Left out, as a constraint needs two different rigid bodies", [self.obj])
            return None
        common, own = {"name": self.obj.name_full, **self.channel.samples[0]}, own_settings(self.obj).joint
        if self._pulleys:
            pulley_a, pulley_b = self._pulleys
            return pc.PulleyJoint(a, b, pulley_a=pulley_a, pulley_b=pulley_b, ratio=own.pulley_ratio, **common)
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
        common |= {} if settings.type in kinds else {"order": "xyz"}
        offsets = frame_offsets(self.obj)
        if all(offset == Matrix() for offset in offsets):
            return kind(a, b, anchor=self._pose.position * self._unit, **frame, **common)
        return kind(a, b, frame_a=self._frame(a, offsets[0]), frame_b=self._frame(b, offsets[1]), **common)

    def _frame(self, body: pc.Body, offset: Matrix) -> pc.Frame:
        """A hinge turns about its object's Z, and a joint about its frame's x."""
        moved, back = np.array(offset), rotation_matrices(body.rotation[None])[0].T
        place = (self._pose.position + self._pose.axes @ moved[:3, 3]) * self._unit
        axes = np.roll(self._pose.axes @ moved[:3, :3], int(self._settings.type == "HINGE"), axis=1)
        return pc.Frame(back @ (place - body.position), quaternions(back @ axes))

    def _values(self, depsgraph: Depsgraph) -> Values:
        settings = self._settings
        strength = (
            max(settings.breaking_threshold / substep_of(self._scene), 1e-12) if settings.use_breaking else math.inf
        )
        strength = strength if strength < 1e15 else math.inf
        values = {"enabled": settings.enabled, "collide": not settings.disable_collisions}
        own = own_settings(self.obj).joint
        values["friction"] = own.friction_force, own.friction_torque
        return values | {"break_force": strength, "break_torque": strength} | self._freedoms()

    def _freedoms(self) -> Values:
        match "PULLEY" if self._pulleys else self._settings.type:
            case "FIXED" | "POINT" | "PULLEY":
                return {}
            case "HINGE":
                return {"limits": self._angles("ang_z", -1)}
            case "SLIDER":
                return {"limits": self._limits("lin_x", self._unit)}
            case "PISTON":
                return {"limits": self._limits("lin_x", self._unit), "twist": pc.Axis(self._angles("ang_x", 1))}
            case "MOTOR":
                return {"linear": self._motor("lin", self._unit), "angular": self._motor("ang", 1)}
        slides = {axis: pc.Axis(self._limits(f"lin_{axis}", self._unit), self._spring(axis)) for axis in "xyz"}
        turns = {axis: pc.Axis(self._angles(f"ang_{axis}", -1), self._spring(f"ang_{axis}")) for axis in "xyz"}
        return slides | {f"turn_{axis}": turn for axis, turn in turns.items()}

    def _limits(self, axis: str, factor: float) -> Limits:
        """To Blender, limits in the wrong order are none."""
        lower, upper = (getattr(self._settings, f"limit_{axis}_{end}") for end in ("lower", "upper"))
        if not getattr(self._settings, f"use_limit_{axis}") or lower > upper:
            return None
        return min(lower * factor, upper * factor), max(lower * factor, upper * factor)

    def _angles(self, axis: str, sign: int) -> Limits:
        """Blender's angles run from −180° to 180°, so limits that span a whole turn are none."""
        if (limits := self._limits(axis, sign)) is None:
            return None
        lower, upper = limits
        if self._conventions.match_blender and self._settings.type != "HINGE":  # it wraps each end by itself
            lower, upper = (round(math.remainder(x, math.tau), 6) if abs(x) > math.pi + SLACK else x for x in limits)
        if not 0 <= upper - lower < math.tau - SLACK:
            return None
        laps = round((lower + upper) / 2 / math.tau) * math.tau
        return lower - laps, upper - laps

    def _spring(self, axis: str) -> pc.Spring | None:
        if self._settings.type != "GENERIC_SPRING" or not getattr(self._settings, f"use_spring_{axis}"):
            return None
        stiffness, damping = (getattr(self._settings, f"spring_{name}_{axis}") for name in ("stiffness", "damping"))
        if self._settings.spring_type == "SPRING2":
            return pc.Spring(stiffness, damping)
        # The 2.7 type is a motor with Hooke's force as its limit, and its damping lowers the speed that it aims for.
        sweep = substep_of(self._scene) * self._scene.rigidbody_world.solver_iterations
        return pc.Spring(stiffness, return_rate=max(1 - damping, 0) * stiffness / sweep)

    def _motor(self, way: str, factor: float) -> pc.Motor | None:
        """What Blender calls its Max Impulse acts as a force."""
        if not getattr(self._settings, f"use_motor_{way}"):
            return None
        speed, force = (getattr(self._settings, f"motor_{way}_{name}") for name in ("target_velocity", "max_impulse"))
        return pc.Motor(speed=-speed * factor, max_force=force)


class GearReader:
    """A constraint that is geared to another."""

    def __init__(self, holder: Object, unit: float) -> None:
        self.obj, self._driver, self._unit = holder, own_settings(holder).joint.geared_to, unit
        self.channel = Channel(self._values, {holder: ("physcore.joint.gear_ratio",)})

    def gear(self, joints: dict[Object, pc.Joint], warnings: Warnings) -> pc.GearJoint | None:
        a, b = joints.get(self._driver), joints.get(self.obj)
        if a is not b and isinstance(a, Geared) and isinstance(b, Geared):
            return pc.GearJoint(a, b, name=self.obj.name_full, **self.channel.samples[0])
        warnings.add("Not geared, as that takes two Hinge or Slider constraints that are in use", [self.obj])
        return None

    def _values(self, depsgraph: Depsgraph) -> Values:
        """A ratio of zero holds it still."""
        kinds = (getattr(obj.rigid_body_constraint, "type", None) for obj in (self._driver, self.obj))
        per, units = (self._unit if kind == "SLIDER" else 1.0 for kind in kinds)
        ratio = own_settings(self.obj).joint.gear_ratio * units / per
        return {"ratio": math.copysign(max(abs(ratio), MIN_RATIO), ratio)}
