"""Physcore, through its public API."""

import numpy as np

import physcore as pc

from ..scene import Box, Hull, Mesh, Scene, Shape, Sphere
from .adapter import Poses, Simulation, convert_shapes


def convert(shape: Shape) -> pc.Shape:
    match shape:
        case Box(size):
            return pc.Box(size)
        case Sphere(radius):
            return pc.Sphere(radius)
        case Hull(points):
            return pc.ConvexHull(points)
        case Mesh(vertices, triangles):
            return pc.TriangleMesh(vertices, triangles)


def build(scene: Scene, threads: int, sleep: bool, settings: pc.Settings | None = None) -> pc.World:
    world = pc.World(gravity=scene.gravity, timestep=scene.timestep, threads=threads, sleeping=sleep, settings=settings)
    for body, shape in zip(scene.bodies, convert_shapes(scene, convert), strict=True):
        world.add_body(
            shape,
            position=body.position,
            rotation=body.rotation,
            kind="dynamic" if body.mass else "static",
            mass=body.mass or None,
            friction=scene.friction,
            restitution=scene.restitution,
            linear_velocity=body.velocity,
            angular_velocity=body.spin,
        )
    bodies = world.bodies
    for a, b, anchor in scene.ball_joints:
        world.add_joint(pc.BallJoint(bodies[a], bodies[b], anchor=anchor))
    return world


def poses_of(world: pc.World) -> Poses:
    return np.array(world.positions), np.array(world.rotations)


def start(scene: Scene, threads: int, sleep: bool, settings: pc.Settings | None = None) -> Simulation:
    pc.warm_up()
    world = build(scene, threads, sleep, settings)
    return Simulation(world.step, lambda: poses_of(world))


def start_draft(scene: Scene, threads: int, sleep: bool) -> Simulation:
    return start(scene, threads, sleep, pc.Settings(quality="draft"))


def start_high(scene: Scene, threads: int, sleep: bool) -> Simulation:
    return start(scene, threads, sleep, pc.Settings(quality="high"))


def start_without_passes(scene: Scene, threads: int, sleep: bool) -> Simulation:
    return start(scene, threads, sleep, pc.Settings(max_overlap=np.inf))
