"""What every adapter has in common."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple, TypeVar

import numpy as np

from ..scene import Scene, Shape

T = TypeVar("T")
Poses = tuple[np.ndarray, np.ndarray]  # positions[body, 3], rotations[body, 4]


class Simulation(NamedTuple):
    step: Callable[[], object]
    poses: Callable[[], Poses]


Adapter = Callable[[Scene, int, bool], Simulation]  # (scene, threads, sleep)


class Unsupported(Exception):
    """The engine cannot express this scene."""


def convert_shapes(scene: Scene, convert: Callable[[Shape], T]) -> list[T]:
    """Every body's shape in the engine's terms. Bodies of one shape share it."""
    once = cache(convert)
    return [once(body.shape) for body in scene.bodies]
