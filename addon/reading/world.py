"""A scene's rigid body world as a Physcore World."""

import math
from collections.abc import Generator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from bpy.types import Context, Object, Scene

import physcore as pc

from ..errors import BakeError
from .colliders import Colliders
from .members import Member, find_members, world_objects
from .poses import Pose, evaluate_frame, pose_of
from .warnings import RESIZED, Warnings, check_settings

FULL_DAMPING = 1e4  # 1/s; stands in for the infinite rate of a damping of 1


class Mover(NamedTuple):
    """An object that the simulation moves."""

    obj: Object
    row: int  # in the world and its recordings
    inherited_scale: np.ndarray


@dataclass(frozen=True)
class Reading:
    world: pc.World
    movers: list[Mover]
    frame_start: int
    frames: int  # to simulate after frame_start
    fps: float  # frames in a second of simulated time
    warnings: list[str]
    unit: float = 1.0  # metres in a Blender unit; the world is in metres


def read_world(context: Context) -> Generator[float, None, Reading]:
    """Read the scene from its starting frame on. Moves the playhead, so Blender's solver must be muted.

    Yields the share that is done, often enough for a window to stay alive.
    """
    scene = context.scene
    frames = frame_range(scene)
    depsgraph = evaluate_frame(context, frames[0], world_objects(scene))
    fps, members = frame_rate(scene), find_members(scene)
    warnings = check_settings(scene, members)

    world, colliders = pc.World(gravity=gravity(scene)), Colliders(depsgraph)
    movers, animated = [], {}
    for member in members:
        pose = pose_of(member.obj, depsgraph)
        shape = colliders.shape_of(member, pose.scale)
        if shape is None:
            warnings.add("Left out, having no surface to collide with (check the mesh and its scale)", [member.obj])
            continue
        if pose.sheared:
            warnings.add("Shear from an unevenly scaled parent is dropped", [member.obj])
        body = add_body(world, member, shape, pose)
        if member.kind == "dynamic":
            movers.append(Mover(member.obj, body.index, pose.inherited_scale))
        elif member.kind == "kinematic":
            animated[member.obj] = body
    yield 0.5
    if not movers:
        cause = f"Scene '{scene.name}' has nothing to simulate. Add a body with Object > Rigid Body > Add Active."
        raise BakeError("\n".join([cause, *warnings.lines()]))
    if animated:
        follow_animation(context, animated, frames, fps, warnings)
    return Reading(world, movers, frames[0], len(frames) - 1, fps, warnings.lines())


def frame_range(scene: Scene) -> range:
    start = scene.rigidbody_world.point_cache.frame_start
    if scene.frame_end <= start:
        raise BakeError(
            f"Scene '{scene.name}' ends on frame {scene.frame_end}, and its simulation only starts on {start}. "
            "Raise End, or lower Simulation Start under Rigid Body World > Cache."
        )
    return range(start, scene.frame_end + 1)


def frame_rate(scene: Scene) -> float:
    speed = scene.rigidbody_world.time_scale
    if speed <= 0:
        raise BakeError(f"Scene '{scene.name}' has a Speed of 0, so nothing moves. Raise it under Rigid Body World.")
    return scene.render.fps / scene.render.fps_base / speed


def gravity(scene: Scene) -> np.ndarray:
    weights = scene.rigidbody_world.effector_weights
    return np.array(scene.gravity) * weights.gravity * weights.all * scene.use_gravity


def damping_rate(lost_per_second: float) -> float:
    return -math.log1p(-lost_per_second) if lost_per_second < 1 else FULL_DAMPING


def add_body(world: pc.World, member: Member, shape: pc.Shape, pose: Pose) -> pc.Body:
    obj, settings = member.obj, member.obj.rigid_body
    return world.add_body(
        shape,
        name=obj.name_full,
        kind=member.kind,
        position=pose.position,
        rotation=pose.rotation,
        mass=settings.mass,
        friction=settings.friction,
        restitution=min(settings.restitution, 1),
        linear_damping=damping_rate(settings.linear_damping),
        angular_damping=damping_rate(settings.angular_damping),
        lock_position=tuple(obj.lock_location),
        lock_rotation=tuple(obj.lock_rotation),
    )


def follow_animation(
    context: Context, bodies: dict[Object, pc.Body], frames: range, fps: float, warnings: Warnings
) -> None:
    """Play the scene through, and give each Animated body the path that its object takes."""
    tracks = np.empty((len(bodies), len(frames), 10))
    for column, frame in enumerate(frames):
        depsgraph = evaluate_frame(context, frame, bodies)
        for row, obj in enumerate(bodies):
            pose = pose_of(obj, depsgraph)
            tracks[row, column] = *pose.position, *pose.rotation, *pose.scale
    times = np.arange(len(frames)) / fps
    for (obj, body), track in zip(bodies.items(), tracks, strict=True):
        positions, rotations, scales = np.split(track, [3, 7], axis=1)
        body.follow(times, positions, rotations)
        if not np.allclose(scales, scales[0], rtol=1e-3):
            warnings.add(RESIZED, [obj])
