"""Rapier, through rapier3d."""

from typing import Any

import numpy as np

from ..scene import DT, Box, Hull, Mesh, Scene, Shape, Sphere, Vec
from .adapter import Poses, Simulation, convert_shapes


def convert(shape: Shape) -> Any:
    from rapier3d import Collider, TriMeshFlags

    match shape:
        case Box(size):
            return Collider.cuboid(*np.divide(size, 2))
        case Sphere(radius):
            return Collider.ball(radius)
        case Hull(points):
            return Collider.convex_hull(points.astype("f4"))
        case Mesh(vertices, triangles):
            return Collider.trimesh(vertices.astype("f4"), triangles.astype("u4"), TriMeshFlags.FIX_INTERNAL_EDGES)


def rotation_vector(quaternion: Vec) -> Vec:
    w, *axis = quaternion
    sine = float(np.linalg.norm(axis))
    return tuple(np.multiply(axis, 2 * np.arctan2(sine, w) / (sine or 1)))


def tune(parameters: Any, scene: Scene) -> None:
    """As a user who shortens the step would: tell it the bodies' scale, and stiffen its contacts to match."""
    from rapier3d import SpringCoefficients

    from ..overlap import Gauge

    corners = Gauge([body for body in scene.bodies if body.mass]).parts[0]
    parameters.dt = scene.timestep
    parameters.length_unit = 2 * float(np.median(np.linalg.norm(corners, axis=-1).max(axis=1)))
    parameters.contact_softness = SpringCoefficients(natural_frequency=0.5 / scene.timestep, damping_ratio=10)
    parameters.static_contact_softness = SpringCoefficients(natural_frequency=1 / scene.timestep, damping_ratio=10)


def start(scene: Scene, threads: int, sleep: bool) -> Simulation:
    import rapier3d as rp

    world = rp.PhysicsWorld(gravity=scene.gravity)
    world.set_num_threads(threads)
    if scene.timestep != DT:
        tune(world.integration_parameters, scene)
    handles = []
    for body, shape in zip(scene.bodies, convert_shapes(scene, convert), strict=True):
        builder = rp.RigidBody.dynamic() if body.mass else rp.RigidBody.fixed()
        builder = builder.translation(body.position).rotation(rotation_vector(body.rotation)).can_sleep(sleep)
        collider = shape.friction(scene.friction).restitution(scene.restitution).mass(body.mass or 1.0)
        handles.append(world.add_body(builder.linvel(body.velocity).angvel(body.spin), [collider]))
    for a, b, anchor in scene.ball_joints:
        on_a, on_b = (tuple(np.subtract(anchor, scene.bodies[i].position)) for i in (a, b))
        joint = rp.SphericalJointBuilder().local_anchor1(on_a).local_anchor2(on_b)
        world.impulse_joints.insert(handles[a], handles[b], joint.build())

    def poses() -> Poses:
        bodies = [world.rigid_bodies[handle] for handle in handles]
        rotations = np.roll([body.rotation.quaternion for body in bodies], 1, axis=1)
        return np.array([tuple(body.translation) for body in bodies]), rotations

    return Simulation(world.step, poses)
