"""Which frames are baked, the simulated time of each, and the length of a step."""

import math

import numpy as np
from bpy.types import Scene

import physcore as pc

from ...common.errors import BakeError
from .conventions import own_settings

LONGEST_STEP, SHORTEST_STEP = 1 / 60, 1 / 2000  # s
FULL_SIZE = 0.2  # m: the least thickness that the longest step suits
THINNEST = 0.08  # of its length: a thinner body counts as this thick
SLOWEST = 1e-4  # a Speed that is keyed below this is taken as this, since time must pass


def start_frame(scene: Scene) -> int:
    own = own_settings(scene)
    return own.frame_start if own.use_range else scene.rigidbody_world.point_cache.frame_start


def frame_range(scene: Scene) -> range:
    start = start_frame(scene)
    own, stretch = own_settings(scene), scene.render.frame_map_old / scene.render.frame_map_new
    if own.use_range:
        end, advice = own.frame_end, "Widen Physcore's Frame Range."
    else:
        end = math.ceil(scene.frame_end * stretch)
        advice = "Raise End, or lower Simulation Start under Rigid Body World > Cache."
    if end <= start:
        raise BakeError(
            f"Scene '{scene.name}' ends on frame {end}, and its simulation only starts on {start}. {advice}"
        )
    return range(start, end + 1)


def frame_times(scene: Scene, speeds: list[float], frames: range, fps: float) -> np.ndarray:
    """From the Speed on every frame, or on the first alone if it never changes."""
    if max(speeds) <= 0:
        raise BakeError(f"Scene '{scene.name}' has a Speed of 0, so nothing moves. Raise it under Rigid Body World.")
    if len(set(speeds)) == 1:
        return np.arange(len(frames)) / (fps / speeds[0])
    return np.cumsum([0, *np.maximum(speeds[1:], SLOWEST)]) / fps


def timestep_for(shapes: list[pc.Shape]) -> float:
    """Small things live fast: they take the steps that a full-size copy of the scene would, in proportion.

    They need as many substeps either way, and with long steps a heap of them is slower to solve, and sinks in.
    """
    places = {shape: place for place, shape in enumerate(dict.fromkeys(shapes))}
    moments = np.linalg.eigvalsh([shape.unit_inertia for shape in places])
    sides = np.sqrt(12 * np.maximum(moments.sum(axis=1, keepdims=True) / 2 - moments, 0))  # of a box that turns alike
    thicknesses = np.maximum(sides.min(axis=1), THINNEST * sides.max(axis=1))
    typical = np.median(thicknesses[[places[shape] for shape in shapes]])
    return float(np.clip(LONGEST_STEP * np.sqrt(typical / FULL_SIZE), SHORTEST_STEP, LONGEST_STEP))
