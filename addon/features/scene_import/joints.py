"""Joints as rigid body constraints. One may take several: Blender's motor is a constraint of its own."""

import math
from functools import cached_property
from typing import Any

import numpy as np
from bpy.types import Object
from mathutils import Quaternion, Vector

import physcore as pc

from ...bake.read.poses import ROUNDING
from .building import Builder, SampledTrack, Settings, pose, under

FREE, LOCKED = pc.Axis(), pc.Axis((0, 0))
AXES = ("x", "y", "z", "ang_x", "ang_y", "ang_z")
ROLLS = Quaternion(), Quaternion((0.5, 0.5, 0.5, 0.5)), Quaternion((0.5, -0.5, -0.5, -0.5))  # whose x is x, y or z
OWN = "physcore.joint"
ROPE_KEYS = "Keys that change a rope are left out"
UNLIMITED = 1e6  # m or N, for a limit that Blender cannot leave open
LINK_MASS = 0.005  # of the lighter body's
LINK_WIDTH = 0.01  # of the joint's length
NO_COLLECTIONS = (False,) * 20  # collision collections

Holders = dict[tuple[str, int], Settings]  # by their type, and which of `ROLLS` their frame has


class JointMaker:
    """`substep` is Blender's, in seconds: its breaking threshold is an impulse in one."""

    def __init__(self, builder: Builder, objects: dict[pc.Body, Object], substep: float) -> None:
        self._builder, self._objects, self._substep = builder, objects, substep
        self._axial: dict[pc.Joint, Object] = {}  # the Hinge and Slider constraints
        self._geared: set[Object] = set()

    def make_all(self) -> None:
        for joint in self._builder.world.joints:
            if joint.is_removed:
                continue
            ends = [self._objects[body] if body else self._ground for body in (joint.body_a, joint.body_b)]
            name = joint.name or f"{type(joint).__name__} {joint.index}"
            if isinstance(joint, pc.DistanceJoint):
                self._make_links(joint, name, ends)
            elif isinstance(joint, pc.GearJoint):
                self._gear(joint, ends[1])
            elif isinstance(joint, pc.PulleyJoint):
                self._make_pulley(joint, name, ends)
            else:
                self._make(joint, name, ends)
        for one, other in self._builder.world.collision_exceptions:
            ends = [self._objects[one], self._objects[other]]
            self._holder(
                "No Collision", "GENERIC", ends, pose(one.position, Quaternion()), {"disable_collisions": True}
            )

    @cached_property
    def _ground(self) -> Object:
        """A constraint needs two bodies."""
        settings = under("rigid_body", {"type": "PASSIVE", "collision_collections": NO_COLLECTIONS})
        hidden = {"hide_render": True, "display_type": "WIRE"}
        mesh = self._builder.new_mesh("World", *pc.Box((0.01,) * 3).surface())
        return self._builder.new_object("World", mesh, settings | hidden)

    def _make(self, joint: pc.Joint, name: str, ends: list[Object]) -> None:
        anchors, frames, first = joint.anchors, joint.frames, self._holders(joint)
        tracks, frame = self._builder.sample_tracks(joint, lambda: self._holders(joint)), Quaternion(frames[0])
        every = {
            key: own for state in (*(s for track in tracks for s in track.states), first) for key, own in state.items()
        }
        for (kind, roll), own in every.items():
            off = own | {"enabled": False}
            keys = [
                SampledTrack(frames_, [_constraint(state.get((kind, roll), off)) for state in states], is_smooth)
                for frames_, states, is_smooth in tracks
            ]
            placed = pose(anchors[0], frame @ ROLLS[roll]) | _second_frame(anchors, frames, ROLLS[roll])
            holder = self._holder(name, kind, ends, placed, first.get((kind, roll), off), keys)
            if kind in ("HINGE", "SLIDER"):
                self._axial[joint] = holder
        axes = _axes(joint)
        losses = {
            "A ball joint's cone becomes a limit on each of two turns": getattr(joint, "cone", None),
            "Limits that span a whole turn are none to Blender": any(
                math.tau <= axis.span < math.inf for axis in axes[3:]
            ),
            "A limb joint keeps its limits and its friction, but has no muscle": isinstance(joint, pc.LimbJoint),
            "Springs come back at any speed": any(axis.spring and axis.spring.return_rate < math.inf for axis in axes),
            "Springs have no speed and no most force": any(
                axis.spring and (axis.spring.speed or axis.spring.max_force < math.inf) for axis in axes
            ),
            "Springs rest at zero": any(axis.spring and axis.spring.rest for axis in axes),
            "Motors with a target are left out": any(axis.motor and axis.motor.target is not None for axis in axes),
            "A constraint breaks at one load, for both force and torque": joint.break_force != joint.break_torque,
        }
        self._builder.warn(holder, losses)

    def _holders(self, joint: pc.Joint) -> Holders:
        axes, common = _axes(joint), self._common(joint)
        holders: Holders = {} if isinstance(joint, pc.MotorJoint) else dict([_holding(joint, axes)])
        for roll in range(3):
            motors = _motor("lin", axes[roll].motor) | _motor("ang", axes[3 + roll].motor)
            if motors["use_motor_lin"] or motors["use_motor_ang"] or not holders:
                holders["MOTOR", roll] = motors
        holders[next(iter(holders))] |= _friction(joint)
        return {key: common | own for key, own in holders.items()}

    def _gear(self, gear: pc.GearJoint, body: Object) -> None:
        """A constraint names one other, so the first of the two does if the second already has."""
        a, b = self._axial.get(gear.joint_a), self._axial.get(gear.joint_b)
        driver, holder, power = (b, a, -1) if b in self._geared else (a, b, 1)
        if not (driver and holder) or holder in self._geared or not gear.enabled or gear.is_broken:
            self._builder.warn(body, {"Gears are left out that are off, have a spring, or close a second loop": True})
            return
        self._geared.add(holder)
        tracks = self._builder.sample_tracks(gear, lambda: {f"{OWN}.gear_ratio": gear.ratio**power})
        self._builder.add_settings(holder, under(OWN, {"geared_to": driver, "gear_ratio": gear.ratio**power}), tracks)
        is_breakable = min(gear.break_force, gear.break_torque) < math.inf
        self._builder.warn(holder, {"A gear has no friction, and does not break": gear.friction or is_breakable})
        self._builder.warn(
            holder, {"A gear's keys are left out, but for its ratio": self._builder.keyed(gear) - {"ratio"}}
        )

    def _make_pulley(self, joint: pc.PulleyJoint, name: str, ends: list[Object]) -> None:
        builder, level = self._builder, Quaternion()
        other = builder.new_object(
            f"{name} Over Second", None, pose(joint.pulley_b, level) | {"empty_display_size": 0.2}
        )
        own = under(OWN, {"use_pulley": True, "pulley_b": other, "pulley_ratio": joint.ratio})
        tracks = builder.sample_tracks(joint, lambda: _constraint(self._common(joint) | _friction(joint)))
        settings = self._common(joint) | _friction(joint) | own
        holder = self._holder(name, "GENERIC", ends, pose(joint.pulley_a, level), settings, tracks)
        bodies = joint.body_a, joint.body_b
        centers = [b.position + Quaternion(b.rotation) @ Vector(b.center_of_mass) if b else np.zeros(3) for b in bodies]
        is_plain = np.allclose(
            [*joint.anchors.ravel(), joint.length], [*np.ravel(centers), joint.spans @ (1, joint.ratio)], atol=1e-3
        )
        builder.warn(holder, {"A pulley's rope starts taut, and ends at the bodies' centers": not is_plain})
        builder.warn(holder, {ROPE_KEYS: builder.keyed(joint) & {"length", "ratio", "pulley_a", "pulley_b"}})

    def _common(self, joint: pc.Joint) -> Settings:
        strength = min(joint.break_force, joint.break_torque)
        is_idle = joint.is_broken or not (joint.enabled or "enabled" in self._builder.keyed(joint))
        return {
            "enabled": joint.enabled and not joint.is_broken,
            "disable_collisions": not joint.collide and not is_idle,
            "use_breaking": strength < math.inf,
            "breaking_threshold": strength * self._substep if strength < math.inf else 10.0,
        }

    def _make_links(self, joint: pc.DistanceJoint, name: str, ends: list[Object]) -> None:
        """Two light rods that touch nothing: fixed to each other, folding for a rope, or sliding on a spring."""
        (start, end), common, builder = joint.anchors, self._common(joint), self._builder
        length = max(joint.distance, 1e-3)
        turn = Vector((1, 0, 0)).rotation_difference(Vector(end - start))
        masses = [body.mass for body in (joint.body_a, joint.body_b) if body and body.kind == "dynamic"]
        native = {"mass": max(LINK_MASS * min(masses, default=1), 0.001), "collision_collections": NO_COLLECTIONS}
        native |= {"collision_shape": "BOX", "linear_damping": 0.0, "angular_damping": 0.0}
        mesh = builder.new_mesh(name, *pc.Box(length * np.array([0.5, LINK_WIDTH, LINK_WIDTH])).surface())
        links = [
            builder.new_object(
                f"{name} Link", mesh, pose(start + fraction * (end - start), turn) | under("rigid_body", native)
            )
            for fraction in (0.25, 0.75)
        ]
        kind, own = "POINT" if joint.rope else "FIXED", Settings()
        if joint.compliance:
            along = pc.Axis(spring=pc.Spring(1 / joint.compliance, joint.damping))
            (kind, _), own = _holding(joint, [along, *[LOCKED] * 5])
        tracks = builder.sample_tracks(joint, lambda: _constraint(self._common(joint)))
        own |= under(OWN, {"friction_force": _friction(joint)[f"{OWN}.friction_force"]})
        holder = self._holder(name, kind, links, pose((start + end) / 2, turn), common | own, tracks)
        for body, link, point in zip(ends, links, (start, end), strict=True):
            self._holder(f"{name} End", "POINT", [body, link], pose(point, turn), {})
        if not joint.collide:
            self._holder("No Collision", "GENERIC", ends, pose(start, turn), {"disable_collisions": True})
        builder.warn(holder, {"A rope has no least length": joint.min_length})
        builder.warn(holder, {"A distance joint becomes two light links, as long as it is now": True})
        builder.warn(holder, {ROPE_KEYS: "length" in builder.keyed(joint)})

    def _holder(
        self, name: str, kind: str, ends: list[Object], placed: Settings, own: Settings, tracks: Any = ()
    ) -> Object:
        settings = _constraint({"type": kind, "object1": ends[0], "object2": ends[1]} | own)
        shown = {"empty_display_type": "ARROWS", "empty_display_size": 0.2}
        return self._builder.new_object(name, None, placed | shown | settings, tracks)


def _constraint(settings: Settings) -> Settings:
    """Physcore's own settings have their whole paths already."""
    return {name if "." in name else f"rigid_body_constraint.{name}": value for name, value in settings.items()}


def _friction(joint: pc.Joint) -> Settings:
    force, torque = joint.friction if isinstance(joint.friction, tuple) else (joint.friction,) * 2
    return under(OWN, {"friction_force": force, "friction_torque": torque})


def _second_frame(anchors: np.ndarray, frames: np.ndarray, roll: Quaternion) -> Settings:
    """From the first, where the constraint stands."""
    back = (Quaternion(frames[0]) @ roll).inverted()
    location, rotation = back @ Vector(anchors[1] - anchors[0]), (back @ Quaternion(frames[1]) @ roll).to_euler()
    is_apart = max(map(abs, (*location, *rotation))) > ROUNDING
    return under(OWN, {"location_b": location[:], "rotation_b": rotation[:]}) if is_apart else {}


def _axes(joint: Any) -> list[pc.Axis]:
    """Along the x, y and z of its frame, and then about them."""
    match joint:
        case pc.GenericJoint():
            return [joint.x, joint.y, joint.z, joint.turn_x, joint.turn_y, joint.turn_z]
        case pc.MotorJoint():
            return [pc.Axis(motor=joint.linear), FREE, FREE, pc.Axis(motor=joint.angular), FREE, FREE]
        case pc.BallJoint():
            swing = pc.Axis((-joint.cone, joint.cone)) if joint.cone else FREE
            return [LOCKED, LOCKED, LOCKED, pc.Axis(joint.twist), swing, swing]
        case pc.LimbJoint():
            return [LOCKED, LOCKED, LOCKED, *map(pc.Axis, (joint.twist, joint.swing_y, joint.swing_z))]
        case pc.FixedJoint():
            return [LOCKED] * 6
    own = pc.Axis(joint.limits, joint.spring, joint.motor)
    if isinstance(joint, pc.HingeJoint):
        return [LOCKED, LOCKED, LOCKED, own, LOCKED, LOCKED]
    return [own, LOCKED, LOCKED, getattr(joint, "twist", LOCKED), LOCKED, LOCKED]


def _holding(joint: pc.Joint, axes: list[pc.Axis]) -> tuple[tuple[str, int], Settings]:
    """The constraint that does all but drive. Blender counts some turns backwards."""
    has_springs = any(axis.spring for axis in axes)
    match joint:
        case pc.FixedJoint():
            return ("FIXED", 0), {}
        case pc.BallJoint(cone=None, twist=None):
            return ("POINT", 0), {}
        case pc.HingeJoint() if not has_springs:
            return ("HINGE", 1), _limits("ang_z", axes[3], -1)  # this roll's z is the joint's x
        case pc.SliderJoint() if not has_springs:
            return ("SLIDER", 0), _limits("x", axes[0], 1)
        case pc.PistonJoint() if not has_springs:
            return ("PISTON", 0), _limits("x", axes[0], 1) | _limits("ang_x", axes[3], 1)
    settings: Settings = {}
    for name, axis in zip(AXES, axes, strict=True):
        settings |= _limits(name, axis, -1 if name.startswith("ang") else 1)
        if has_springs:
            spring = axis.spring or pc.Spring(0)
            settings |= {f"use_spring_{name}": axis.spring is not None, "spring_type": "SPRING2"}
            settings |= {f"spring_stiffness_{name}": spring.stiffness, f"spring_damping_{name}": spring.damping}
    return ("GENERIC_SPRING" if has_springs else "GENERIC", 0), settings


def _limits(name: str, axis: pc.Axis, sign: int) -> Settings:
    name, widest = (name, math.tau) if name.startswith("ang") else (f"lin_{name}", UNLIMITED)
    ends = [end if math.isfinite(end) else math.copysign(widest, end) for end in axis.limits or (-1.0, 1.0)]
    lower, upper = sorted(sign * end for end in ends)
    return {f"use_limit_{name}": axis.limits is not None, f"limit_{name}_lower": lower, f"limit_{name}_upper": upper}


def _motor(way: str, motor: pc.Motor | None) -> Settings:
    is_used = motor is not None and motor.target is None
    speed, force = (motor.speed or 0.0, motor.max_force) if motor else (0.0, 0.0)
    return {
        f"use_motor_{way}": is_used,
        f"motor_{way}_target_velocity": -speed,
        f"motor_{way}_max_impulse": min(force, UNLIMITED**2),
    }
