"""The shots suite: messy heaps of everyday things at their real sizes, which must stand a close look.

A scene's steps are the most it may take to come to rest. Its error only counts what is plainly wrong; `judge` does
the rest.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from .scene import DT, Body, Box, Hull, Scene, Shape, cube, dropped, ground


def shot(bodies: list[Body], seconds: int) -> Scene:
    """Error: the bodies that end below the floor, plus one if the heap has not come down."""
    loose = [i for i, body in enumerate(bodies) if body.mass]

    def error(p: np.ndarray, q: np.ndarray) -> float:
        start, end = p[0, loose, 2], p[-1, loose, 2]
        return float((end <= 0).sum() + (np.maximum(end, 0).mean() > 0.8 * start.mean()))

    return Scene(bodies, round(seconds / DT), error, 0.0, friction=0.5)


def binned(shape: Shape, span: float, mass: float, count: int, columns: int) -> list[Body]:
    """A bin, and in it layers of bodies about to fall. `span` is the diameter of a ball that holds one."""
    pitch = 1.05 * span
    loose = [replace(body, mass=mass) for body in dropped([shape] * count, columns, pitch, count, pitch)]
    half, height = (columns + 0.5) * pitch / 2, loose[-1].position[2] + 3 * pitch
    wall, middle = half / 2, 1.25 * half
    walls = [Body(Box((wall, 3 * half, height)), (side * middle, 0, height / 2), mass=0) for side in (-1, 1)]
    walls += [Body(Box((2 * half, wall, height)), (0, side * middle, height / 2), mass=0) for side in (-1, 1)]
    return [ground(8 * half, 2 * half), *walls, *loose]


def lump(*widths: float) -> Hull:
    """24 points on an ellipsoid, in opposite pairs so that its centre of mass is its origin."""
    points = np.random.default_rng(1).normal(size=(12, 3))
    points = points / np.linalg.norm(points, axis=1, keepdims=True) * widths / 2
    return Hull(np.vstack([points, -points]))


def bricks(courses: int = 18) -> Scene:
    """Three tonnes at 10 m/s hit a round tower of 216 bricks."""

    def brick(course: int, place: int) -> Body:
        angle = np.radians(30 * place + 15 * (course % 2))
        position = (0.88 * np.cos(angle), 0.88 * np.sin(angle), 0.2 * (course + 0.5))
        return Body(Box((0.2, 0.4, 0.2)), position, (np.cos(angle / 2), 0, 0, np.sin(angle / 2)), mass=32)

    ram = replace(cube(0.9, (-3, 0.1, 1), mass=3000), velocity=(10, 0, 0))
    return shot([ground(200, 4), *(brick(*index) for index in np.ndindex(courses, 12)), ram], 20)


def cube_of_cubes(side: int = 10, height: float = 6.0) -> Scene:
    """1,000 cubes of 1 m, loosely set in a block, fall 6 m."""
    rng = np.random.default_rng(side)
    places = [np.multiply(cell, 1.05) + rng.uniform(-0.02, 0.02, 3) for cell in np.ndindex(side, side, side)]
    return shot([ground(400, 4), *(cube(1, (x, y, z + height)) for x, y, z in places)], 40)


def slab(count: int = 800, mass: float = 400.0) -> Scene:
    """800 stones of 8 cm fall into a bin, and a slab of 400 kg follows them."""
    bodies = binned(lump(0.09, 0.08, 0.06), 0.09, 0.4, count, columns=10)
    return shot([*bodies, Body(Box((0.8, 0.8, 0.25)), (0, 0, bodies[-1].position[2] + 0.19), mass=mass)], 10)


def sweets(count: int = 1000) -> Scene:
    """1,000 sweets, 15 mm across, fall into a bin."""
    return shot(binned(lump(0.015, 0.015, 0.009), 0.015, 0.001, count, columns=6), 6)


def coins(count: int = 200) -> Scene:
    """200 coins of 16 sides, 24 mm across and 2 mm thick, fall into a bin."""
    rim = 0.012 * np.exp(2j * np.pi * np.arange(16) / 16)
    coin = Hull(np.array([(point.real, point.imag, z) for point in rim for z in (-0.001, 0.001)]))
    return shot(binned(coin, 0.0241, 0.007, count, columns=3), 6)


def cards(count: int = 52) -> Scene:
    """A pack of cards, each 0.3 mm thick, falls into a bin."""
    return shot(binned(Box((0.088, 0.063, 0.0003)), 0.109, 0.0018, count, columns=2), 8)


def planks(count: int = 300) -> Scene:
    """300 planks, 2 m long, fall into a bin."""
    return shot(binned(Box((2, 0.15, 0.025)), 2.01, 4, count, columns=5), 30)


def matches(count: int = 300) -> Scene:
    """300 matches, 45 mm long, fall into a bin."""
    return shot(binned(Box((0.045, 0.0022, 0.0022)), 0.0452, 0.0001, count, columns=3), 6)


SCENES: list[Callable[..., Scene]] = [bricks, cube_of_cubes, slab, sweets, coins, cards, planks, matches]
