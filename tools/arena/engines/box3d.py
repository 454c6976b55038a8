"""Box3D, through robox3d, which has no meshes or ball joints."""

import math

import numpy as np

from ..scene import Box, Hull, Mesh, Scene, Shape, Sphere
from .adapter import Poses, Simulation, Unsupported, convert_shapes


def convert(shape: Shape) -> tuple[str, object, float]:
    """The body's method that adds it, its argument, and the volume, since a mass is given as a density."""
    from scipy.spatial import ConvexHull

    match shape:
        case Box(size):
            return "add_box", np.divide(size, 2), math.prod(size)
        case Sphere(radius):
            return "add_sphere", radius, 4 / 3 * math.pi * radius**3
        case Hull(points):
            return "add_hull", points, ConvexHull(points).volume
        case Mesh():
            raise Unsupported("no meshes")


def start(scene: Scene, threads: int, sleep: bool) -> Simulation:
    import robox3d

    if scene.ball_joints:
        raise Unsupported("no ball joints")
    world, made = robox3d.World(scene.gravity, worker_count=threads, enable_sleep=sleep), []
    material = {"friction": scene.friction, "restitution": scene.restitution}
    for body, (method, argument, volume) in zip(scene.bodies, convert_shapes(scene, convert), strict=True):
        made.append(world.create_body(body.position, np.roll(body.rotation, -1), "dynamic" if body.mass else "static"))
        getattr(made[-1], method)(argument, density=(body.mass or 1.0) / volume, **material)
        if body.mass:
            made[-1].linear_velocity, made[-1].angular_velocity = body.velocity, body.spin

    def poses() -> Poses:
        return np.array([each.position for each in made]), np.roll([each.rotation for each in made], 1, axis=1)

    return Simulation(lambda: world.step(scene.timestep), poses)
