"""What an engine-neutral scene is made of. SI units, Z up, quaternions (w, x, y, z)."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

DT = 1 / 60  # s
G = 9.81  # m/s²

Vec = tuple[float, ...]
# (positions[step, body, 3], rotations[step, body, 4]) -> error, where 0 is exact.
Metric = Callable[[np.ndarray, np.ndarray], float]


@dataclass(frozen=True)
class Box:
    size: Vec


@dataclass(frozen=True)
class Sphere:
    radius: float


@dataclass(frozen=True, eq=False)
class Hull:
    points: np.ndarray


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: np.ndarray
    triangles: np.ndarray


Shape = Box | Sphere | Hull | Mesh


@dataclass
class Body:
    shape: Shape
    position: Vec
    rotation: Vec = (1.0, 0.0, 0.0, 0.0)
    mass: float = 1.0  # 0 is static
    velocity: Vec = (0.0, 0.0, 0.0)
    spin: Vec = (0.0, 0.0, 0.0)

    @property
    def starts_moving(self) -> bool:
        return any(self.velocity) or any(self.spin)


class BallJoint(NamedTuple):
    a: int
    b: int
    anchor: Vec  # in world space, at the start


@dataclass
class Scene:
    bodies: list[Body]
    steps: int
    error: Metric  # in the speed and shots suites it gets the first and last step only
    limit: float  # the largest error that passes
    ball_joints: list[BallJoint] = field(default_factory=list)
    gravity: Vec = (0.0, 0.0, -G)
    friction: float = 0.6  # of every touching pair
    restitution: float = 0.0
    timestep: float = DT  # s; Blender's solver ignores it


def cube(side: float, position: Iterable[float], mass: float = 1.0) -> Body:
    return Body(Box((side, side, side)), tuple(position), mass=mass)


def ground(side: float = 200.0, thickness: float = 2.0) -> Body:
    return Body(Box((side, side, thickness)), (0, 0, -thickness / 2), mass=0)


def height_field(cells: int, side: float, height: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> Body:
    """A static square of 2 * cells² triangles at z = height(x, y)."""
    ticks = np.linspace(-side / 2, side / 2, cells + 1)
    x, y = np.meshgrid(ticks, ticks, indexing="ij")
    corner = (np.arange(cells)[:, None] * (cells + 1) + np.arange(cells)).ravel()
    a, b, c, d = corner, corner + cells + 1, corner + cells + 2, corner + 1
    triangles = np.concatenate([np.stack([a, b, c], 1), np.stack([a, c, d], 1)])
    return Body(Mesh(np.stack([x, y, height(x, y)], -1).reshape(-1, 3), triangles), (0, 0, 0), mass=0)


def dropped(shapes: list[Shape], columns: int, lift: float, seed: int, pitch: float = 0.9) -> list[Body]:
    """Randomly turned bodies in square layers, the lowest at height `lift`."""
    rng = np.random.default_rng(seed)
    middle = (columns - 1) / 2
    bodies = []
    for i, shape in enumerate(shapes):
        cell = np.array([i % columns - middle, i // columns % columns - middle, i // columns**2])
        turn = rng.normal(size=4)
        position = cell * pitch + rng.uniform(-0.01, 0.01, 3) * (pitch / 0.9) + (0, 0, lift)
        bodies.append(Body(shape, tuple(position), tuple(turn / np.linalg.norm(turn))))
    return bodies
