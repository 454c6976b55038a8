"""Stepping a world through the frames, and keeping what the keys need."""

import math
import warnings
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

import physcore as pc

from .compiling import on_compiling
from .subframes import fill_frame, turn_limits
from .tracks import Track, tracks_of

STILL = 2e-6  # of the scene's size, and of a quaternion; less than this is no reason for a key
ROUNDING = 1e-9  # as World.simulate counts its steps

Report = Callable[[float | None], object]  # takes the share that is done, or None while the engine is compiled


class Job(NamedTuple):
    world: pc.World
    rows: list[int]  # of the bodies to key
    frame_start: int
    rates: list[float]  # for each frame after the start: how many of its length make a second
    unit: float  # metres in a Blender unit


class Outcome(NamedTuple):
    warnings: list[str]
    tracks: Iterator[Track]  # in the order of `rows`


def simulate(job: Job, report: Report) -> Outcome:
    with (
        on_compiling(lambda: report(None)),
        warnings.catch_warnings(record=True, action="default", category=pc.PhyscoreWarning) as caught,
    ):
        tracks = record(job, report)
    return Outcome([str(w.message) for w in caught if issubclass(w.category, pc.PhyscoreWarning)], tracks)


def record(job: Job, report: Report) -> Iterator[Track]:
    world, rows = job.world, np.array(job.rows)
    bodies = list(world.bodies[job.rows])
    centers = np.array([body.center_of_mass for body in bodies])
    sizes = np.array([size_of(body) for body in bodies])
    limits = turn_limits(centers, sizes)
    poses = np.empty((len(job.rates) + 1, len(rows), 7))
    poses[0] = np.hstack([world.positions[rows], world.rotations[rows]])
    still = STILL * np.repeat([np.ptp(poses[0, :, :3], axis=0).max() + sizes.max(), 1], [3, 4])

    subframes = []
    for frame, fps in enumerate(job.rates):
        positions, rotations, spins = (states[:, rows] for states in step_frame(world, fps))
        subframes.append(fill_frame(frame, positions, rotations, spins, centers, limits))
        pose = np.hstack([positions[-1], rotations[-1]])
        poses[frame + 1] = np.where(abs(pose - poses[frame]) > still, pose, poses[frame])
        report((frame + 1) / len(job.rates))
    return tracks_of(poses, subframes, job.frame_start, job.unit)


def size_of(body: pc.Body) -> float:
    """About its radius, in m."""
    size = math.sqrt(np.trace(body.inertia) / body.mass) if body.mass else 0
    return size if 0 < size < math.inf else 1e-3  # a body may have no inertia while it is still Animated


def step_frame(world: pc.World, fps: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Take the very steps of `world.simulate(1, fps)`. Returns positions, rotations and rad a step, around each."""
    steps = math.ceil((1 - ROUNDING) / (fps * world.timestep))
    spins = [world.angular_velocities]
    recording = world.simulate(
        steps, fps * steps, progress=lambda *_: spins.append(world.angular_velocities), events=False
    )
    return recording.positions, recording.rotations, np.array(spins) / (fps * steps)
