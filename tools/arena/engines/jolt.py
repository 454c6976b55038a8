"""Jolt, through culverin, which fixes damping at 0.05 and has no switch for sleep: bodies are woken instead."""

from itertools import count
from typing import Any

import numpy as np

from ..scene import Body, Box, Hull, Mesh, Scene, Sphere
from .adapter import Poses, Simulation, Unsupported

MAX_JOINTS = 1024
WAKE_EVERY = 25  # steps; Jolt sleeps after 30 still ones


def add_body(world: Any, body: Body, scene: Scene) -> int:
    import culverin as cv

    pose = {"pos": body.position, "rot": (*body.rotation[1:], body.rotation[0])}
    physics = {
        "motion": 2 if body.mass else 0,
        "mass": body.mass or -1.0,
        "friction": scene.friction,
        "restitution": scene.restitution,
    }
    match body.shape:
        case Box(size):
            return world.create_body(**pose, shape=cv.SHAPE_BOX, size=tuple(np.divide(size, 2)), **physics)
        case Sphere(radius):
            return world.create_body(**pose, shape=cv.SHAPE_SPHERE, size=radius, **physics)
        case Hull(points):
            return world.create_convex_hull(**pose, points=points.astype("f4").tobytes(), **physics)
        case Mesh(vertices, triangles):
            if scene.friction == 0:
                raise Unsupported("culverin cannot set a mesh's friction")
            return world.create_mesh_body(
                **pose, vertices=vertices.astype("f4").tobytes(), indices=triangles.astype("u4").tobytes()
            )


def start(scene: Scene, threads: int, sleep: bool) -> Simulation:
    import culverin as cv

    if len(scene.ball_joints) > MAX_JOINTS:
        raise Unsupported("too many joints for culverin")
    capacity = {
        "max_bodies": len(scene.bodies) + 16,
        "max_pairs": 500_000,
        "max_contact_constraints": 200_000,
        "temp_allocator_size": 400_000_000,
    }
    world = cv.PhysicsWorld({"gravity": scene.gravity, "num_threads": threads, **capacity})
    handles = [add_body(world, body, scene) for body in scene.bodies]
    world.step(0.0)  # bodies exist only after a step
    for handle, body in zip(handles, scene.bodies, strict=True):
        if body.starts_moving:
            world.set_linear_velocity(handle, *body.velocity)
            world.set_angular_velocity(handle, *body.spin)
    for a, b, anchor in scene.ball_joints:
        world.create_constraint(cv.CONSTRAINT_POINT, handles[a], handles[b], (anchor,))
    dynamic = [handle for handle, body in zip(handles, scene.bodies, strict=True) if body.mass]
    steps = count(1)

    def step() -> None:
        if not sleep and next(steps) % WAKE_EVERY == 0:
            for handle in dynamic:
                world.activate(handle)
        world.step(scene.timestep)

    def poses() -> Poses:
        rotations = np.roll([world.get_rotation(handle) for handle in handles], 1, axis=1)
        return np.array([world.get_position(handle) for handle in handles]), rotations

    return Simulation(step, poses)
