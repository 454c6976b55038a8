"""Which frames are baked, and the simulated time of each."""

import math

import numpy as np
from bpy.types import Scene

from ...common.errors import BakeError
from .conventions import own_settings

SLOWEST = 1e-4  # a Speed that is keyed below this is taken as this, since time must pass
CATCHING_UP = 4  # times its own speed, for an animated collider after a freeze


def start_frame(scene: Scene) -> int:
    own = own_settings(scene)
    world = scene.rigidbody_world
    return own.frame_start if own.use_range else world.point_cache.frame_start if world else scene.frame_start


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
    return range(start, end + 1 + own.use_loop)  # a loop comes back to its start on the frame after its last


def frame_times(scene: Scene, speeds: list[float], frames: range, fps: float) -> np.ndarray:
    """From the Speed on every frame, or on the first alone if it never changes."""
    if max(speeds) <= 0:
        raise BakeError(f"Scene '{scene.name}' has a Speed of 0, so nothing moves. Raise it under Rigid Body World.")
    if len(set(speeds)) == 1:
        return np.arange(len(frames)) / (fps / speeds[0])
    return np.cumsum([0, *np.maximum(speeds[1:], SLOWEST)]) / fps


def motion_times(times: np.ndarray) -> np.ndarray:
    """For the keys of colliders. They wait while Speed is 0, as in no time their motion would be a blow."""
    durations = np.diff(times, prepend=times[:1])
    is_frozen = durations < 10 * SLOWEST * durations.max()
    if not is_frozen[1:].any():
        return times
    soonest = np.append(0, np.cumsum(np.where(is_frozen, durations.max(), durations)[1:])) / CATCHING_UP
    return soonest + np.maximum.accumulate(times - soonest)


def frame_seconds(scene: Scene) -> float:
    """The simulated time of the present frame."""
    return max(scene.rigidbody_world.time_scale, SLOWEST) / (scene.render.fps / scene.render.fps_base)


def substep_of(scene: Scene) -> float:
    """Blender's on the present frame, in seconds. Its breaking threshold is an impulse in one."""
    return frame_seconds(scene) / scene.rigidbody_world.substeps_per_frame
